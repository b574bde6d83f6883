//! What may come next in a layout, and what each choice costs.
//!
//! A cost is about ten times the bits of surprise: the commoner a form is in contests, the
//! cheaper it is.

use std::sync::Arc;

use super::sheet::Sheet;
use super::{Count, Cursor, Field, Item, Walk};
use crate::draft::samples::formula::{Atom, Formula, Id, Term};

pub type Cost = i32;

const LINE: Cost = 10;
pub const VALUE: Cost = 20;
pub const REPEAT: Cost = 20;
pub const SECOND_LINE: Cost = 30;
pub const CHOICE: Cost = 60;
const FIXED_COUNT: Cost = 85;
/// For a fixed count that only one sample shows, after a number that counts nothing.
const DOUBTFUL_COUNT: Cost = 90;
const OPEN_ARRAY: Cost = 100;

const MAX_SINGLES: usize = 10;
const MAX_COUNTS: usize = 14;
const MAX_BODIES: usize = 20;

/// The end of a partial layout: where it stands in each sample, and what it may refer to.
#[derive(Clone)]
pub struct Frontier {
    pub cursors: Vec<Cursor>,
    /// The single values in scope, each with the cost of counting by it.
    pub known: Vec<(Id, Cost)>,
    /// The `repeat` whose round may give an array's length.
    pub round: Option<Id>,
    pub next: Id,
}

#[derive(Clone)]
pub struct Move<T = Item> {
    pub cost: Cost,
    pub item: T,
    /// The first variable that is free after it.
    pub next: Id,
}

/// The items of one round of a `repeat`.
type Body = Move<Arc<[Item]>>;

impl Frontier {
    /// `None` if a sample does not go on like this. Adds the work done to `steps`.
    pub fn after(&self, step: &Move, sheet: &Sheet, steps: &mut usize) -> Option<Self> {
        let mut walk = Walk::new(sheet, ());
        let advance = |cursor: &Cursor| {
            let mut cursor = cursor.clone();
            walk.item(&step.item, &mut cursor).map(|()| cursor)
        };
        let cursors: Option<Vec<_>> = self.cursors.iter().map(advance).collect();
        *steps += walk.steps;
        let (cursors, mut known) = (cursors?, self.known.clone());
        let counts: Vec<_> = match &step.item {
            Item::Line(fields) => {
                let singles = fields.iter().filter(|field| field.length.is_none());
                let ranked = singles
                    .zip(0..)
                    .map(|(field, rank)| (field.id, rank.min(4)));
                known.extend(ranked);
                fields.iter().filter_map(|field| field.length).collect()
            }
            Item::Repeat { count, .. } => vec![*count],
            Item::Choice(..) => Vec::new(),
        };
        // Of two equal numbers, the one that has counted nothing yet is the likelier count.
        for formula in counts.into_iter().filter_map(Count::formula) {
            for (_, cost) in known.iter_mut().filter(|(id, _)| formula.mentions(*id)) {
                *cost = (*cost).max(3);
            }
        }
        known.retain(|&(id, _)| cursors.iter().all(|cursor| cursor.get(id).is_some()));
        Some(Self {
            cursors,
            known,
            round: self.round,
            next: step.next,
        })
    }

    /// `open` is the cost of a `repeat` that runs to the end, where one may stand.
    pub fn moves(&self, sheet: &Sheet, open: Option<Cost>, steps: &mut usize) -> Vec<Move> {
        let mut moves = self.lines(sheet, steps);
        let mut counts = self.repeat_counts(sheet);
        counts.extend(open.map(|cost| (cost, Count::Open)));
        // The bodies on offer depend only on which samples have a first round.
        let mut cache: Vec<(Vec<bool>, Vec<Body>)> = Vec::new();
        for (cost, count) in counts {
            let entered = self.entered(count);
            let cached = cache.iter().position(|(other, _)| *other == entered);
            let position = cached.unwrap_or_else(|| {
                let bodies = self.inside(&entered).bodies(sheet, steps);
                cache.push((entered, bodies));
                cache.len() - 1
            });
            let bodies = cache[position].1.iter();
            moves.extend(bodies.map(|body| self.repeat(cost, count, body)));
        }
        moves
    }

    fn repeat(&self, cost: Cost, count: Count, body: &Body) -> Move {
        Move {
            cost: REPEAT + cost + body.cost,
            item: Item::Repeat {
                block: self.next,
                count,
                body: body.item.clone(),
            },
            next: body.next,
        }
    }

    pub fn entered(&self, count: Count) -> Vec<bool> {
        let has_round = |cursor: &Cursor| match count {
            Count::Stated(formula) => cursor.count(formula) > Some(0),
            Count::Open => true,
        };
        self.cursors.iter().map(has_round).collect()
    }

    /// The start of the first round of a `repeat`, in the samples that enter it.
    pub fn inside(&self, entered: &[bool]) -> Self {
        let kept = self.cursors.iter().zip(entered).filter(|(_, is)| **is);
        let mut cursors: Vec<_> = kept.map(|(cursor, _)| cursor.clone()).collect();
        for cursor in &mut cursors {
            cursor.set(self.next, Some(1));
        }
        Self {
            cursors,
            known: self.known.clone(),
            round: Some(self.next),
            next: self.next + 1,
        }
    }

    /// Short bodies: a query, or a line, or a line and then a line or a `repeat` of one.
    fn bodies(&self, sheet: &Sheet, steps: &mut usize) -> Vec<Body> {
        let choice = Move {
            cost: CHOICE,
            item: Item::Choice(self.next, Vec::new()),
            next: self.next + 1,
        };
        let mut bodies = vec![body(&[&choice])];
        let nested = self.repeated_lines(sheet, steps);
        bodies.extend(nested.iter().map(|repeat| body(&[repeat])));
        for (rank, first) in self.lines(sheet, steps).iter().enumerate() {
            bodies.push(body(&[first]));
            if rank < 3
                && let Some(rest) = self.after(first, sheet, steps)
            {
                let seconds = [rest.lines(sheet, steps), rest.repeated_lines(sheet, steps)];
                bodies.extend(seconds.iter().flatten().map(|next| body(&[first, next])));
            }
        }
        // A first round of one value fits many bodies, so those of one line are all kept.
        bodies.sort_by_key(|body| (body.item.len(), body.cost));
        let short = bodies.partition_point(|body| body.item.len() == 1);
        bodies.truncate(MAX_BODIES.max(short + 6));
        bodies
    }

    fn repeated_lines(&self, sheet: &Sheet, steps: &mut usize) -> Vec<Move> {
        let mut moves = Vec::new();
        for (cost, count) in self.repeat_counts(sheet).into_iter().take(3) {
            let lines = self.inside(&self.entered(count)).lines(sheet, steps);
            let bodies = lines.iter().take(2).map(|line| body(&[line]));
            moves.extend(bodies.map(|body| self.repeat(cost + SECOND_LINE, count, &body)));
        }
        moves
    }

    /// The ways to read the next line of every sample, cheapest first.
    pub fn lines(&self, sheet: &Sheet, steps: &mut usize) -> Vec<Move> {
        *steps += 100;
        let width = |cursor: &Cursor| sheet.lines[cursor.line].width;
        let widths = self.cursors.iter().map(width);
        let (least, most) = (widths.clone().min().unwrap_or(0), widths.max().unwrap_or(0));
        let mut moves = Vec::new();
        if least == most && (1..=MAX_SINGLES).contains(&most) {
            moves.push(self.line(0, most, None, 0));
        }
        if least == most && most >= 5 {
            let count = Count::Stated(Formula::constant(most));
            let row = if self.round.is_some() { 40 } else { 0 };
            moves.push(self.line(self.fixed_count() + row, 0, Some(count), 0));
        }
        if least > 0 && (least < most || self.round.is_some() || self.cursors.len() == 1) {
            moves.push(self.line(OPEN_ARRAY, 0, Some(Count::Open), 0));
        }
        let formulas = self.formulas(true);
        for (before, after) in [(0, 0), (1, 0), (2, 0), (3, 0), (0, 1), (1, 1)] {
            let singles = before + after;
            if least < singles {
                continue;
            }
            let mut fitting = |cost, length: &dyn Fn(&Cursor) -> Option<usize>, formula| {
                let fits = |cursor| match length(cursor) {
                    Some(0) if singles == 0 => true,
                    length => length == Some(width(cursor) - singles),
                };
                // A list after its own length may be empty in a first round.
                let is_shown = before > 0 || self.cursors.iter().any(|at| length(at) > Some(0));
                if self.cursors.iter().all(fits) && is_shown {
                    moves.push(self.line(cost, before, Some(Count::Stated(formula)), after));
                }
            };
            let crowding = 30 * (before.min(1) + 2 * after) as Cost;
            for &(cost, formula) in &formulas {
                let cost = cost + crowding + self.coincidence(formula, most);
                fitting(cost, &|cursor| cursor.count(formula), formula);
            }
            for own in 0..before {
                let stated = |cursor: &Cursor| {
                    sheet.counts[sheet.lines[cursor.line].first + own].map(|count| count as usize)
                };
                let cost = 15 + 10 * (before - own - 1 + 3 * after) as Cost;
                fitting(cost, &stated, Formula::of(self.next + own));
            }
        }
        moves.sort_by_key(|step| step.cost);
        moves
    }

    /// Short lines of one width equal some formula by chance, unless that is the only one to hand.
    fn coincidence(&self, formula: Formula, width: usize) -> Cost {
        let is_shown = self
            .cursors
            .iter()
            .any(|at| at.count(formula) != Some(width));
        let is_plain = formula.base().is_some() && formula.plus == 0;
        match self.round {
            _ if is_shown => 0,
            Some(round) if formula.mentions(round) => 0,
            Some(_) if !is_plain => 90,
            Some(_) if self.known.len() > 2 && width <= 3 => 40,
            None if !is_plain && formula.base().is_none() => 30,
            _ => 0,
        }
    }

    fn line(&self, cost: Cost, before: usize, array: Option<Count>, after: usize) -> Move {
        let next = self.next + before + usize::from(array.is_some()) + after;
        let field = |id| match array {
            Some(count) if id == self.next + before => Field::array(id, count),
            _ => Field::single(id),
        };
        Move {
            cost: cost + LINE + VALUE * (next - self.next) as Cost,
            item: Item::Line((self.next..next).map(field).collect()),
            next,
        }
    }

    fn fixed_count(&self) -> Cost {
        let is_doubtful = self.cursors.len() == 1 && self.known.iter().any(|&(_, cost)| cost == 0);
        FIXED_COUNT + DOUBTFUL_COUNT * Cost::from(is_doubtful)
    }

    fn repeat_counts(&self, sheet: &Sheet) -> Vec<(Cost, Count)> {
        let room = |cursor: &Cursor| {
            let page = sheet.pages.partition_point(|&(_, end)| end < cursor.line);
            sheet.pages[page].1 - cursor.line
        };
        let rooms: Vec<_> = self.cursors.iter().map(room).collect();
        let mut counts = self.formulas(false);
        counts.retain(|&(_, formula)| {
            let mut rounds = self.cursors.iter().map(|cursor| cursor.count(formula));
            let fits = |(rounds, room): (Option<_>, &usize)| rounds.is_some_and(|n| n <= room + 1);
            rounds.clone().zip(&rooms).all(fits) && rounds.any(|rounds| rounds > Some(0))
        });
        counts.sort_by_key(|&(cost, _)| cost);
        counts.truncate(MAX_COUNTS);
        let alike = |cursor: &Cursor| run_of_like_lines(sheet, cursor.line);
        let run = self.cursors.iter().map(alike).min().unwrap_or(0);
        let fixed = (3..=run).rev().filter(|&rows| rows == run || rows <= 10);
        counts.extend(fixed.map(|rows| {
            let cost = self.fixed_count() + 15 * Cost::from(rows < run);
            (cost, Formula::constant(rows))
        }));
        let stated = |(cost, formula)| (cost, Count::Stated(formula));
        counts.into_iter().map(stated).collect()
    }

    /// The counts that the values in scope could state, for an array or for a `repeat`.
    fn formulas(&self, is_array: bool) -> Vec<(Cost, Formula)> {
        let known = &self.known[self.known.len().saturating_sub(MAX_SINGLES)..];
        let round = self.round.filter(|_| is_array).map(Atom::Value);
        // Twice n lines are more often two lists than one.
        let split = if is_array { 0 } else { 70 };
        let mut formulas = Vec::new();
        formulas.extend(round.map(|round| (45, round.plus(0))));
        formulas.extend(round.map(|round| (65, round.plus(1))));
        for (position, &(id, cost)) in known.iter().enumerate() {
            let n = Atom::Value(id);
            let mut offer = |extra: Cost, formula| formulas.push((cost + extra, formula));
            offer(5, n.plus(0));
            offer(25, n.plus(-1));
            offer(50 + split / 2, n.plus(1));
            offer(75, n.plus(-2));
            offer(50 + split, Term::Times(2, n).plus(0));
            offer(75 + split, Term::Times(2, n).plus(-1));
            offer(85 + split, Term::Times(2, n).plus(1));
            offer(85 + split, Term::Times(2, n).plus(-2));
            offer(75 + split, Term::Times(3, n).plus(0));
            offer(90 + split, Term::Times(4, n).plus(0));
            offer(95 + split, Term::Times(4, n).plus(-1));
            offer(65, Term::PowerOfTwo(n).plus(0));
            offer(80, Term::PowerOfTwo(n).plus(-1));
            offer(80, Term::Product(n, n).plus(0));
            offer(80, Term::Pairs(n).plus(0));
            offer(90, Term::Half(n).plus(0));
            if let Some(round) = round {
                offer(40, Term::Difference(1, n, round).plus(0));
                offer(55, Term::Difference(1, n, round).plus(1));
                offer(80, Term::Difference(2, n, round).plus(0));
            }
            for &(other, _) in &known[position.saturating_sub(3)..position] {
                let m = Atom::Value(other);
                offer(75, Term::Product(m, n).plus(0));
                if is_array {
                    offer(75, Term::Sum(m, n).plus(0));
                    offer(85, Term::Difference(1, m, n).plus(0));
                    offer(90, Term::Difference(1, m, n).plus(1));
                }
            }
        }
        formulas
    }
}

fn body(steps: &[&Move]) -> Body {
    let cost: Cost = steps.iter().map(|step| step.cost + SECOND_LINE).sum();
    Move {
        cost: cost - SECOND_LINE,
        item: steps.iter().map(|step| step.item.clone()).collect(),
        next: steps[steps.len() - 1].next,
    }
}

/// How many lines from `start` on have its width, up to an empty line. No fixed count is long.
fn run_of_like_lines(sheet: &Sheet, start: usize) -> usize {
    const LONGEST: usize = 100;
    let width = sheet.lines[start].width;
    let rest = sheet.lines[start + 1..].iter().take(LONGEST);
    let alike = rest.take_while(|line| line.width == width && line.blanks_before == 0);
    if width == 0 { 0 } else { 1 + alike.count() }
}
