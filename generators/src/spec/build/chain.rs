//! Values that must pass those of the round before, as in `l r: 1..1e9 sorted where l > previous(r)`.
//! Drawn one by one, they would use up their range in a few rounds, so all are drawn as one sorted list.

use whittle_checkers::spec::*;

use super::{Builder, Column};
use crate::spec::obstacle::{Cause, Met};

pub struct Chain {
    /// It must pass the previous round's `last`, which may be itself.
    pub first: VariableId,
    pub last: VariableId,
    pub direction: Direction,
    /// By how much at least.
    gap: i128,
}

impl<'a> Builder<'a> {
    /// The rule that keeps the variable going one way, if there is just one.
    pub fn chain(&self, id: VariableId) -> Option<Chain> {
        let conditions = self.spec.variables[id].conditions.iter();
        let mut chains = conditions.filter_map(|condition| self.link(id, &condition.test));
        chains.next().filter(|_| chains.next().is_none())
    }

    fn link(&self, first: VariableId, test: &Expr) -> Option<Chain> {
        let (last, (lesser, greater, gap)) = (test.looks_back()?, test.sides()?);
        let difference = greater.clone().with(Binary::Subtract, lesser.clone());
        let slack = |own: i128, previous: i128| {
            let filled = difference.replaced(&|part| match *part {
                Expr::Variable(id) if id == first => Some(Expr::Constant(own)),
                Expr::Previous(_) => Some(Expr::Constant(previous)),
                _ => None,
            });
            self.memory.evaluate(&filled).ok()?.checked_sub(gap)
        };
        let level = slack(0, 0)?;
        let direction = match [slack(1, 0)?, slack(0, 1)?].map(|slack| slack.checked_sub(level)) {
            [Some(1), Some(-1)] => Direction::Rising,
            [Some(-1), Some(1)] => Direction::Falling,
            _ => return None,
        };
        let gap = level.checked_neg().filter(|&gap| gap >= 0)?;
        Some(Chain {
            first,
            last,
            direction,
            gap,
        })
    }

    /// The values of `first`; or of `first` and `last` in turn, if they are two.
    pub fn chained(&mut self, chain: &Chain, rounds: usize) -> Met<'a, Vec<i128>> {
        let (earlier, later) = (chain.first.min(chain.last), chain.first.max(chain.last));
        let variable = &self.spec.variables[later];
        let bounds = variable
            .number()
            .into_iter()
            .flat_map(|number| [&number.low, &number.high]);
        let steps = bounds
            .map(Expr::with_offset)
            .filter(|(base, _)| **base == Expr::Variable(earlier));
        let inner_gap = steps
            .map(|(_, step)| step.saturating_abs())
            .min()
            .unwrap_or(0);
        let gaps = if earlier == later {
            vec![chain.gap]
        } else {
            vec![inner_gap, chain.gap]
        };
        let offsets = gaps.iter().cycle().scan(0i128, |offset, &gap| {
            Some(std::mem::replace(offset, offset.saturating_add(gap)))
        });
        let offsets: Vec<_> = offsets.take(rounds * gaps.len()).collect();
        let own = self.bounds(earlier)?;
        let other = if earlier == later {
            own
        } else {
            self.analysis.traits[later].range
        };
        let range = Interval::new(own.low.min(other.low), own.high.max(other.high));
        let spare = Interval::new(
            range.low,
            range.high.saturating_sub(*offsets.last().unwrap_or(&0)),
        );
        if spare.is_empty() {
            return Err(Cause::FewValues(&variable.name).at(variable.place));
        }
        let sorted = Order {
            distinct: false,
            direction: Some(Direction::Rising),
        };
        let drawn = self.drawn(earlier, offsets.len(), spare, sorted)?;
        let rising = drawn
            .into_iter()
            .zip(&offsets)
            .map(|(value, offset)| value.saturating_add(*offset));
        let mut values: Vec<_> = rising.collect();
        if chain.direction == Direction::Falling {
            values.reverse();
        }
        Ok(values)
    }

    /// The wishes of each two columns that form a chain.
    pub fn chained_columns(&mut self, body: BlockId, rounds: usize) -> Met<'a, Vec<Column>> {
        let mut columns = Vec::new();
        for id in self.spec.columns(body).filter(|_| rounds > 0) {
            let Some(chain) = self.chain(id) else {
                continue;
            };
            let is_beside = self.spec.variables[chain.last].block == body && chain.last != id;
            let is_edge = |id: VariableId| self.spec.variables[id].role() == Some(Role::Edge);
            if is_beside
                && !self.analysis.traits[id.min(chain.last)].varies
                && !is_edge(id)
                && !is_edge(chain.last)
            {
                let values = self.chained(&chain, rounds)?;
                let column = |skip| values.iter().copied().skip(skip).step_by(2).collect();
                columns.extend([(id, column(0)), (chain.last, column(1))]);
            }
        }
        Ok(columns)
    }
}
