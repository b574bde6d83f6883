//! Expressions and literals, in C++.

use crate::spec::*;

pub fn extent(extent: &Extent) -> String {
    format!("Extent({}, {})", expr(&extent.least), expr(extent.upper()))
}

pub fn constant(value: i128) -> String {
    match value.unsigned_abs() <= i64::MAX as u128 {
        true => format!("Int({value})"),
        false => format!("wide({}ULL, {}ULL)", (value >> 64) as u64, value as u64),
    }
}

pub fn expr(whole: &Expr) -> String {
    match whole {
        Expr::Constant(value) => constant(*value),
        Expr::Variable(id) => format!("v[{id}].value"),
        Expr::Element(id, index) => format!("v[{id}].element({})", expr(index)),
        Expr::Summary(Summary::Length, id) => format!("v[{id}].length()"),
        Expr::Summary(Summary::Sum, id) => format!("v[{id}].sum()"),
        Expr::Summary(Summary::Min, id) => format!("v[{id}].min()"),
        Expr::Summary(Summary::Max, id) => format!("v[{id}].max()"),
        Expr::Count(id, value) => format!("v[{id}].count({})", expr(value)),
        Expr::Same(left, right) => format!("Int(v[{left}].items == v[{right}].items)"),
        Expr::Unary(Unary::Abs, inner) => format!("absolute({})", expr(inner)),
        Expr::Unary(Unary::Prime, inner) => format!("prime({})", expr(inner)),
        Expr::Binary(operator, left, right) => {
            let (function, sign) = match operator {
                Binary::Add => ("add", ","),
                Binary::Subtract => ("subtract", ","),
                Binary::Multiply => ("multiply", ","),
                Binary::Divide => ("divide", ","),
                Binary::Remainder => ("modulo", ","),
                Binary::Power => ("power", ","),
                Binary::Min => ("smaller", ","),
                Binary::Max => ("larger", ","),
                Binary::Gcd => ("common_divisor", ","),
                Binary::Less => ("Int", " <"),
                Binary::AtMost => ("Int", " <="),
                Binary::Equal => ("Int", " =="),
                Binary::Unequal => ("Int", " !="),
                Binary::And => ("Int", " &&"),
                Binary::Or => ("Int", " ||"),
            };
            format!("{function}({}{sign} {})", expr(left), expr(right))
        }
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
