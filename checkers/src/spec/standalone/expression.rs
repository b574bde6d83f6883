//! Expressions and literals, in C++.

use super::Code;
use crate::spec::*;

pub fn constant(value: i128) -> String {
    match value.unsigned_abs() <= i64::MAX as u128 {
        true => format!("Int({value})"),
        false => format!("wide({}ULL, {}ULL)", (value >> 64) as u64, value as u64),
    }
}

/// A C++ string literal. `?` is escaped as well, for the sake of trigraphs.
pub fn quoted(text: &str) -> String {
    let escaped = text.bytes().map(|byte| match byte {
        b'"' | b'\\' | b'?' => format!("\\{}", char::from(byte)),
        b' '..=b'~' => char::from(byte).into(),
        _ => format!("\\{byte:03o}"),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

impl Code<'_> {
    pub fn extent(&self, extent: &Extent) -> String {
        format!(
            "Extent({}, {})",
            self.expr(&extent.least),
            self.expr(extent.upper())
        )
    }

    pub fn within(&self, value: &str, low: &Expr, high: &Expr) -> String {
        let (low, high) = (self.expr(low), self.expr(high));
        format!("{low} <= {value} && {value} <= {high}")
    }

    /// Of type `Int`. It is worked out in `Big` if a step may pass 128 bits.
    pub fn expr(&self, whole: &Expr) -> String {
        match whole.any(|part| self.may_overflow(part)) {
            true => format!("narrow({})", self.part(whole, true)),
            false => self.part(whole, false),
        }
    }

    fn may_overflow(&self, part: &Expr) -> bool {
        matches!(
            part,
            Expr::Binary(..) | Expr::Unary(..) | Expr::Summary(Summary::Sum, _)
        ) && !self.ranges.of(self.spec, part).is_bounded()
    }

    fn part(&self, part: &Expr, is_big: bool) -> String {
        let int = match part {
            Expr::Constant(value) => constant(*value),
            Expr::Variable(id) => format!("v[{id}].value"),
            Expr::Element(id, index) => format!("v[{id}].element({})", self.expr(index)),
            Expr::Previous(id) => format!("previous(v[{id}])"),
            Expr::Summary(Summary::Sum, id) if is_big => return format!("exact_sum(v[{id}])"),
            Expr::Summary(Summary::Length, id) => format!("v[{id}].length()"),
            Expr::Summary(Summary::Sum, id) => format!("v[{id}].sum()"),
            Expr::Summary(Summary::Min, id) => format!("v[{id}].min()"),
            Expr::Summary(Summary::Max, id) => format!("v[{id}].max()"),
            Expr::Summary(Summary::Gcd, id) => format!("table_of(v[{id}]).divisor"),
            Expr::Count(id, value) if self.has_table[*id] => {
                format!("occurrences(v[{id}], {})", self.expr(value))
            }
            Expr::Count(id, value) => format!("v[{id}].count({})", self.expr(value)),
            Expr::IsNew(id) => format!("Int(occurrences(v[{id}], v[{id}].value) == 0)"),
            Expr::Summary(Summary::Xor, id) => format!("table_of(v[{id}]).bits"),
            Expr::Precedes(left, right) => format!("Int(v[{left}].items < v[{right}].items)"),
            Expr::Lines(kind) => format!("totals[{}]", self.spec.sums.len() + kind),
            Expr::Among(value, parts) => {
                let value = self.expr(value);
                let test =
                    |[low, high]: &[Expr; 2]| format!("({})", self.within(&value, low, high));
                let tests: Vec<_> = parts.iter().map(test).collect();
                format!("Int({})", tests.join(" || "))
            }
            Expr::Row(cells) => {
                let cell = |(id, value): &(_, _)| format!("{{&v[{id}], {}}}", self.expr(value));
                format!(
                    "share_a_row({{{}}})",
                    cells.iter().map(cell).collect::<Vec<_>>().join(", ")
                )
            }
            Expr::Same(left, right) => format!("Int(v[{left}].items == v[{right}].items)"),
            Expr::Unary(Unary::Abs, inner) => {
                return format!("absolute({})", self.part(inner, is_big));
            }
            Expr::Unary(Unary::Prime, inner) => format!("prime({})", self.expr(inner)),
            Expr::Binary(
                operator @ (Binary::BitAnd | Binary::BitOr | Binary::Xor),
                left,
                right,
            ) if is_big => {
                let [left, right] =
                    [left, right].map(|side| format!("fitted({})", self.part(side, true)));
                format!("{left}{} {right}", spelling(*operator).1)
            }
            Expr::Binary(operator, left, right) => {
                let (function, sign) = spelling(*operator);
                format!(
                    "{function}({}{sign} {})",
                    self.part(left, is_big),
                    self.part(right, is_big)
                )
            }
        };
        if is_big { format!("Big({int})") } else { int }
    }
}

/// The function, and what stands between its operands.
fn spelling(operator: Binary) -> (&'static str, &'static str) {
    match operator {
        Binary::Add => ("add", ","),
        Binary::Subtract => ("subtract", ","),
        Binary::Multiply => ("multiply", ","),
        Binary::Divide => ("divide", ","),
        Binary::Remainder => ("modulo", ","),
        Binary::Power => ("power", ","),
        Binary::Min => ("smaller", ","),
        Binary::Max => ("larger", ","),
        Binary::Gcd => ("common_divisor", ","),
        Binary::BitAnd => ("Int", " &"),
        Binary::BitOr => ("Int", " |"),
        Binary::Xor => ("Int", " ^"),
        Binary::Less => ("Int", " <"),
        Binary::AtMost => ("Int", " <="),
        Binary::Equal => ("Int", " =="),
        Binary::Unequal => ("Int", " !="),
        Binary::And => ("Int", " &&"),
        Binary::Or => ("Int", " ||"),
    }
}

/// Whether a list may be searched or summed up so often that it needs a table.
pub fn needs_table(spec: &Spec, id: VariableId) -> bool {
    let variable = &spec.variables[id];
    let is_rechecked = !variable.rechecks.is_empty() || spec.is_column(id);
    let needs = |part: &Expr| match *part {
        Expr::Count(list, ref value) => {
            list == id && variable.text().is_none() && (is_rechecked || value.constant().is_none())
        }
        Expr::Summary(Summary::Gcd | Summary::Xor, list) | Expr::IsNew(list) => list == id,
        Expr::Row(ref cells) => cells.iter().any(|cell| cell.0 == id),
        _ => false,
    };
    variable.is_inspected && spec.expressions().into_iter().any(|expr| expr.any(needs))
}
