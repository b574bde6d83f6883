//! Wider versions of a draft, the safest first.

use super::formula::{Atom, Id, Term};
use super::layout::readings::Kind;
use super::model::{Extent, Model};
use super::rules::{Finding, Rule, Weight};
use super::terms::Terms;

/// A spec that allows more than the samples show.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Widening {
    pub spec: String,
    /// What it gives up, such as `sizes down to 1`.
    pub relaxes: &'static str,
}

/// One assumption that can be given up.
#[derive(Debug, Clone, Copy)]
enum Step {
    /// Rules that weigh less than this go.
    Rules(Weight),
    /// Sizes and lone values fall to this; the values in lists fall to 1.
    Lower(i128),
    /// Sizes fall to 1, however firmly the samples keep them up.
    Shortest,
    /// Values rise to the next usual bound.
    RoundUp,
    /// Sizes rise to this.
    Longer(i128),
    /// Values rise to this.
    Larger(i128),
    Zero,
}

/// What is seldom wrong to give up. Every widening starts from it.
const SAFE: [Step; 4] = [
    Step::Rules(-2.0),
    Step::Lower(2),
    Step::RoundUp,
    Step::Longer(8),
];
const CHANCE: Step = Step::Rules(-0.7);
const ONE: Step = Step::Lower(1);
const LONGER: Step = Step::Longer(30);

/// A risk is taken alone before it is taken with others, so that a finding assumes little.
#[rustfmt::skip]
const WIDENINGS: [(&[Step], &str); 10] = [
    (&[], "ranges, to round numbers"),
    (&[CHANCE], "rules that the samples may keep by chance"),
    (&[CHANCE, ONE], "sizes and values down to 1"),
    (&[CHANCE, LONGER, Step::Larger(100)], "larger sizes and values"),
    (&[CHANCE, LONGER, Step::Larger(100_000)], "values up to 10^5"),
    (&[CHANCE, LONGER, Step::Larger(1_000_000_000)], "values up to 10^9"),
    (&[Step::Rules(0.7), Step::Larger(100)], "rules that the samples barely show"),
    (&[CHANCE, Step::Zero], "values down to 0"),
    (&[CHANCE, ONE, Step::Longer(100), Step::Larger(1_000_000_000)], "sizes from 1 to 100, with values up to 10^9"),
    (&[Step::Rules(3.0), ONE], "rules that the samples show only a few times"),
];

/// Versions that are the same as an earlier one are left out.
pub fn widenings(model: &Model) -> Vec<Widening> {
    let narrow = Terms::narrow(model);
    let (safe, narrow) = (narrow.after(&SAFE), narrow.spec());
    let mut all: Vec<Widening> = Vec::new();
    for (steps, relaxes) in WIDENINGS {
        let spec = safe.after(steps).spec();
        if spec != narrow && all.iter().all(|earlier| earlier.spec != spec) {
            all.push(Widening { spec, relaxes });
        }
    }
    all
}

/// Sizes and values may fall, and the rules that the samples may keep by chance are gone.
pub fn shrinkable(model: &Model) -> String {
    Terms::narrow(model)
        .after(&[CHANCE, ONE, Step::Shortest])
        .spec()
}

impl Extent {
    /// Whether so many values fall in the range that its end would have been passed if it could be.
    fn is_settled(self, at_end: usize) -> bool {
        let room = self.high - self.low + 1;
        at_end >= 3 && self.count as i128 >= (3 * room).clamp(8, 60)
    }
}

impl Terms<'_> {
    fn after(&self, steps: &[Step]) -> Self {
        let mut terms = self.clone();
        for &step in steps {
            if let Step::Rules(least) = step {
                terms.kept.retain(|finding| finding.weight >= least);
            }
            for id in self.model.shape.fields() {
                terms.spans[id] = terms.widened(id, step);
            }
            for (least, most) in terms.open_spans.iter_mut().flatten() {
                match step {
                    Step::Lower(size) => *least = size.min(*least),
                    Step::Longer(size) => *most = size.max(*most),
                    Step::Rules(_)
                    | Step::Shortest
                    | Step::RoundUp
                    | Step::Larger(_)
                    | Step::Zero => {}
                }
            }
        }
        terms
    }

    fn widened(&self, id: Id, step: Step) -> (i128, i128) {
        let model = self.model;
        let ((low, high), seen) = (self.spans[id], model.extents[id]);
        let (unit, is_text) = match model.kinds[id] {
            Kind::Number(places) => (10i128.pow(places), false),
            Kind::Text => (1, true),
        };
        let is_size = model.sizes[id] || is_text;
        // A short string of one length is a code or a row, whose length is the problem's.
        let is_code = is_text && low == high && high <= 20;
        if matches!(step, Step::Shortest) && is_size && !is_code {
            return (low.min(1), high);
        }
        let is_fixed =
            low == high && (seen.count >= 12 || (is_text && (seen.count >= 2 || low == 1)));
        let is_listed = self
            .of(id)
            .any(|finding| matches!(finding.rule, Rule::OneOf(_)));
        let counts_letters =
            |finding: &Finding| matches!(finding.rule, Rule::FirstLetters(_, count) if count == id);
        if model.findings.iter().any(counts_letters) && !matches!(step, Step::Lower(_)) {
            return (low, high);
        }
        if (is_fixed && !model.counts_tests(id)) || is_listed {
            return (low, high);
        }
        let may_fall = !seen.is_settled(seen.at_low);
        let may_rise = !seen.is_settled(seen.at_high) || model.sizes[id];
        let is_lone = !model.is_column(id);
        match step {
            // A lone value that starts high may be a year, or a letter's code.
            Step::Lower(2) if is_lone && !is_size && low > 50 && high < 100 * low => (low, high),
            Step::Lower(least) if may_fall && low > 0 => {
                (low.min(if is_lone || is_size { least } else { 1 }), high)
            }
            Step::Zero if may_fall && !is_size => (low.min(0), high),
            Step::RoundUp if !is_size => {
                let size = round_up(high.max(-low).max(unit));
                let low = if low < 0 && may_fall && low < -1 {
                    -size
                } else {
                    low
                };
                (low, if may_rise && high > 0 { size } else { high })
            }
            Step::Longer(size) if is_size && may_rise && !self.is_exponent(id) => {
                (low, high.max(size))
            }
            Step::Larger(size) if !is_size && may_rise && high > 0 => (
                if low < -1 { low.min(-size * unit) } else { low },
                high.max(size * unit),
            ),
            _ => (low, high),
        }
    }

    fn is_exponent(&self, id: Id) -> bool {
        let shape = &self.model.shape;
        let counts = (0..shape.variables.len())
            .filter_map(|other| shape.stated_count(other).or(self.model.length(other)));
        counts
            .into_iter()
            .any(|count| count.term == Term::PowerOfTwo(Atom::Value(id)))
    }
}

/// The least usual bound that is no less. Past 10^18, where 64 bits end, the value itself.
fn round_up(value: i128) -> i128 {
    let powers = (1..=18).map(|zeros| 10i128.pow(zeros));
    let mut bounds = powers.flat_map(|power| [1, 2, 3, 5].map(|digit| digit * power));
    let bound = bounds.find(|&bound| bound >= value);
    bound
        .filter(|&bound| bound <= 10i128.pow(18))
        .unwrap_or(value)
}
