//! Numbers that point at items: `index`, `range`, `edge`, `parents` and `permutation`.

use disjoint::DisjointSet;

use crate::spec::parse::{Parsed, Parser, Target};
use crate::spec::read::{Read, fault};
use crate::spec::*;

/// Marks a number as a position among `count` items.
#[derive(Debug, Clone)]
pub struct Reference {
    pub count: Expr,
    pub first: i128,
    pub role: Role,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Index,
    Edge,
    /// The parent of each vertex but the first; it comes earlier unless `shuffled`.
    Parent {
        shuffled: bool,
    },
}

impl Parser {
    pub fn positions(&mut self, first: i128, role: Role) -> Parsed<Kind> {
        let start = self.cursor.position;
        let count = self.integer()?;
        let wording = self.cursor.wording_since(start);
        let wording = match first {
            0 => format!("0..{wording}-1"),
            _ => format!("1..{wording}"),
        };
        Ok(reference(Reference { count, first, role }, wording))
    }

    pub fn edge(&mut self, first: i128) -> Parsed<Kind> {
        let Some(count) = self.vertices.take() else {
            self.cursor.position -= 1;
            return Err(self
                .cursor
                .place()
                .error("`edge` stands once, directly in a `tree` or `graph` block")
                .with_help("write `tree n { u v: edge }`; any two vertices are `u v: index n`"));
        };
        let role = Role::Edge;
        Ok(reference(
            Reference { count, first, role },
            "the vertices".into(),
        ))
    }

    /// Gives `p: parents n` its axis, `i in 2..n`, and its bound, `i - 1`.
    pub fn shape_parents(&mut self, target: &mut Target, number: &mut Number) -> Parsed<()> {
        let Some(Reference {
            count,
            first,
            role: Role::Parent { shuffled },
        }) = &number.reference
        else {
            return Ok(());
        };
        let written = count.clone().with(Binary::Subtract, Expr::Constant(1));
        if target.axes.len() > 1 || target.axes.iter().any(|axis| axis.least != written) {
            return Err(target
                .place
                .error("`parents n` gives n-1 values: the root has none")
                .with_help("write `p: parents n`, or `\"0\", p: parents n` to mark the root"));
        }
        let variable = self.declare("", target.place, Kind::Counter)?;
        let first = Expr::Constant(first + 1);
        target.axes = vec![Extent {
            counter: Some(Counter { variable, first }),
            ..Extent::exactly(written)
        }];
        if !shuffled {
            number.high = Expr::Variable(variable).plus(-1);
            number.wording = "the earlier vertices".into();
        }
        Ok(())
    }
}

fn reference(reference: Reference, wording: String) -> Kind {
    let (low, high) = (
        Expr::Constant(reference.first),
        reference.count.clone().plus(reference.first - 1),
    );
    Kind::Number(Number {
        reference: Some(reference),
        ..Number::new(low, high, 0, wording)
    })
}

/// Gives `p: permutation n` its axis: it is `p[n]: index n distinct`.
pub fn shape_permutation(target: &mut Target, kind: &Kind) -> Parsed<()> {
    let Kind::Number(Number {
        reference: Some(Reference { count, .. }),
        ..
    }) = kind
    else {
        return Ok(());
    };
    match target.axes.as_slice() {
        [] => target.axes.push(Extent::exactly(count.clone())),
        [axis] if axis.least.with_offset() == count.with_offset() && axis.most.is_none() => {}
        _ => {
            let error = target.place.error("`permutation n` gives n values");
            return Err(error
                .with_help("write `p: permutation n`; a part of one is `p[k]: index n distinct`"));
        }
    }
    Ok(())
}

/// `parents` holds the parent of each vertex but the first, and where it is written.
pub fn check_parents(variable: &Variable, parents: &[(i128, usize)]) -> Read<()> {
    let Some(reference) = variable.reference() else {
        return Ok(());
    };
    let mut components = DisjointSet::with_len(parents.len() + 1);
    for (position, &(parent, offset)) in parents.iter().enumerate() {
        if !components.join(position + 1, (parent - reference.first) as usize) {
            let (name, vertex) = (&variable.name, position as i128 + 1 + reference.first);
            return fault(
                offset,
                format!("{name}[{vertex}] = {parent} closes a cycle in a tree"),
            );
        }
    }
    Ok(())
}
