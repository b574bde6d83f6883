//! Expressions whose steps pass 128 bits, as `x*y*z >= p*q*r` may. `standalone/exact.hpp` mirrors this.

use num_bigint::{BigInt, Sign};
use num_integer::Integer;

use super::{Binary, Expr, Memory, Summary, Unary, Undefined};

/// A power is cut off at this many bits. A number so large is known only to be vast: it can be
/// compared with, added to and multiplied by one of half the length, and nothing else.
const VAST_BITS: u64 = 4096;

impl Memory {
    /// The exact value, or the nearest that 128 bits hold.
    #[cold]
    pub(super) fn evaluate_exactly(&self, expr: &Expr) -> Result<i128, Undefined> {
        self.exact(expr).map(|value| narrow(&value))
    }

    fn exact(&self, expr: &Expr) -> Result<BigInt, Undefined> {
        Ok(match expr {
            Expr::Binary(operator, left, right) => match (operator, self.exact(left)?) {
                (Binary::And, left) if left == BigInt::ZERO => left,
                (Binary::Or, left) if left != BigInt::ZERO => 1.into(),
                (_, left) => apply(*operator, left, self.exact(right)?)?,
            },
            Expr::Unary(Unary::Abs, inner) => self.exact(inner)?.into_parts().1.into(),
            Expr::Summary(Summary::Sum, id) => self.items(*id).iter().sum(),
            _ => self.checked(expr, Self::evaluate)?.into(),
        })
    }
}

fn narrow(value: &BigInt) -> i128 {
    value.try_into().unwrap_or(match value.sign() {
        Sign::Minus => i128::MIN,
        Sign::NoSign | Sign::Plus => i128::MAX,
    })
}

fn apply(operator: Binary, left: BigInt, right: BigInt) -> Result<BigInt, Undefined> {
    use Binary::*;
    let (short, long) = (left.bits().min(right.bits()), left.bits().max(right.bits()));
    let needs_digits = matches!(operator, Divide | Remainder | Power | Gcd);
    if long >= VAST_BITS && (needs_digits || short > VAST_BITS / 2) {
        return Err(Undefined::Overflow);
    }
    Ok(match operator {
        Divide | Remainder if right == BigInt::ZERO => return Err(Undefined::DivisionByZero),
        Power if right < BigInt::ZERO => return Err(Undefined::NegativePower),
        Add => left + right,
        Subtract => left - right,
        Multiply => left * right,
        Divide => left.div_floor(&right),
        Remainder => left.mod_floor(&right),
        Power => power(left, &right),
        Min => left.min(right),
        Max => left.max(right),
        Gcd => left.gcd(&right),
        BitAnd | BitOr | Xor if long > 127 => return Err(Undefined::Overflow),
        Less | AtMost | Equal | Unequal => operator.apply(left.cmp(&right) as i128, 0)?.into(),
        And | Or | BitAnd | BitOr | Xor => operator.apply(narrow(&left), narrow(&right))?.into(),
    })
}

fn power(base: BigInt, exponent: &BigInt) -> BigInt {
    let parity = u64::from(exponent.is_odd());
    let exponent = narrow(exponent).min((VAST_BITS + parity).into()) as u32;
    match base.bits().saturating_sub(1) * u64::from(exponent) {
        ..VAST_BITS => base.pow(exponent),
        _ if base.sign() == Sign::Minus && parity == 1 => BigInt::from(-1) << VAST_BITS,
        _ => BigInt::from(1) << VAST_BITS,
    }
}
