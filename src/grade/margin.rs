//! A time limit from evidence: between the slowest right solution and the fastest too-slow one.

use std::cmp::Reverse;
use std::fmt;
use std::time::Duration;

use anyhow::Result;

use super::Cell;
use crate::event::Concern;
use crate::judge::{Rules, Solution};
use crate::jury::{Attempt, Jury, Question};
use crate::problem::ListedSolution;
use crate::program::Limits;
use crate::testset::{Group, TestSet};
use crate::units::seconds;
use crate::verdict::{Expectation, Verdict};

/// The least margins, which are those of Kattis's format: above a right solution, and below a
/// too-slow one.
const LEAST_ABOVE: f64 = 2.0;
const LEAST_BELOW: f64 = 1.5;
/// What is suggested where nothing is too slow for it: room for contestants' slower code.
const EASY_ABOVE: u32 = 3;
const EASY_LEAST: Duration = Duration::from_secs(1);
/// How many times the limit a right solution, and a too-slow one, is left to run.
const RIGHT_PATIENCE: u32 = 10;
const SLOW_PATIENCE: u32 = 2;

/// A listed solution that is ready to run.
pub struct Witness<'a> {
    pub listed: &'a ListedSolution,
    pub solution: &'a Solution,
    /// One for each test if it has been graded, or else none.
    pub cells: &'a [Cell],
}

/// The longest that a solution takes on some tests, over its language's time factor.
#[derive(Debug, Clone, PartialEq)]
pub struct Reading {
    pub solution: String,
    pub test: String,
    pub time: Duration,
    /// Whether it was stopped there, and so needs more.
    pub is_cut_short: bool,
}

#[derive(Clone)]
pub struct Advice {
    pub limit: Duration,
    pub slowest_right: Reading,
    pub fastest_slow: Option<Reading>,
    /// `None` when no round limit has both margins.
    pub suggested: Option<Duration>,
}

/// Warns of each thin margin. `None` if no solution is listed as right.
/// `subtasks` is empty for a set that is not scored by them.
pub fn advise(
    jury: &Jury,
    set: &TestSet,
    subtasks: &[Group],
    witnesses: &[Witness],
) -> Result<Option<Advice>> {
    let limit = jury.setup.limits.time;
    let duties = Vec::from_iter(witnesses.iter().map(|it| it.duties(set, subtasks)));
    let mut right = Vec::new();
    for (witness, (due, _)) in witnesses.iter().zip(&duties) {
        right.extend(witness.longest(jury, set, due, limit * RIGHT_PATIENCE)?);
    }
    let Some(slowest_right) = right.into_iter().max_by_key(|it| it.time) else {
        return Ok(None);
    };
    let patience = limit.max(easy_limit(slowest_right.time)) * SLOW_PATIENCE;
    let mut slow = Vec::new();
    for (witness, (_, forbidden)) in witnesses.iter().zip(&duties) {
        for tests in forbidden {
            slow.extend(witness.longest(jury, set, tests, patience)?);
        }
    }
    let advice = Advice::new(
        limit,
        slowest_right,
        slow.into_iter().min_by_key(|it| it.time),
    );
    for warning in advice.warnings() {
        jury.events.warn(Concern::Limit, warning);
    }
    Ok(Some(advice))
}

impl Witness<'_> {
    /// The tests that it must pass in time, and the lists of tests of which one must be too slow.
    fn duties(&self, set: &TestSet, subtasks: &[Group]) -> (Vec<usize>, Vec<Vec<usize>>) {
        let all = Vec::from_iter(0..set.tests.len());
        let is_slow = self.listed.expected == Expectation::Verdict(Verdict::TimeLimit);
        match self.listed.passes.as_ref().filter(|_| !subtasks.is_empty()) {
            _ if self.listed.expected == Expectation::ACCEPTED => (all, Vec::new()),
            None => (Vec::new(), Vec::from_iter(is_slow.then_some(all))),
            Some(passes) => {
                let (due, others): (Vec<_>, Vec<_>) =
                    subtasks.iter().partition(|it| passes.contains(&it.name));
                let mut due = Vec::from_iter(due.iter().flat_map(|it| it.tests.clone()));
                due.sort_unstable();
                due.dedup();
                let forbidden = others.iter().filter(|_| is_slow).map(|it| it.tests.clone());
                (due, forbidden.collect())
            }
        }
    }

    /// `None` if there is no test, or if it fails one in another way, which no limit would mend.
    fn longest(
        &self,
        jury: &Jury,
        set: &TestSet,
        tests: &[usize],
        patience: Duration,
    ) -> Result<Option<Reading>> {
        // The largest first, since the first to use up the patience settles it.
        let mut tests = tests.to_vec();
        tests.sort_by_key(|&test| Reverse(set.tests[test].size()));
        let mut longest: Option<Reading> = None;
        for test in tests {
            let (verdict, cpu) = match self.cells.get(test) {
                Some(cell) if cell.verdict != Verdict::TimeLimit => (cell.verdict, cell.cpu),
                _ => self.run(jury, set, test, patience)?,
            };
            let reading = |time, is_cut_short| Reading {
                solution: self.listed.named.name.clone(),
                test: set.tests[test].name.clone(),
                time,
                is_cut_short,
            };
            let time = cpu.div_f64(self.solution.time_factor());
            match verdict {
                Verdict::TimeLimit => return Ok(Some(reading(patience, true))),
                Verdict::Accepted if longest.as_ref().is_some_and(|it| it.time >= time) => {}
                Verdict::Accepted => longest = Some(reading(time, false)),
                _ => return Ok(None),
            }
        }
        Ok(longest)
    }

    fn run(
        &self,
        jury: &Jury,
        set: &TestSet,
        test: usize,
        time: Duration,
    ) -> Result<(Verdict, Duration)> {
        let mut rules = Rules::of(jury);
        rules.limits = Limits {
            time,
            ..rules.limits
        };
        let (input, answer) = (set.tests[test].input()?, set.tests[test].answer()?);
        let question = Question::new(&input, answer.as_deref());
        let judgement = (self.solution).judge_under(jury, rules, question, Attempt::COLD)?;
        Ok((judgement.verdict, judgement.run.cpu))
    }
}

impl Advice {
    fn new(limit: Duration, slowest_right: Reading, fastest_slow: Option<Reading>) -> Self {
        let least = slowest_right.time.mul_f64(LEAST_ABOVE);
        let most = (fastest_slow.as_ref()).map_or(Duration::MAX, |it| it.time.div_f64(LEAST_BELOW));
        let most = most.min(easy_limit(slowest_right.time));
        let suggested = round_limits().take_while(|&it| it <= most).last();
        Self {
            limit,
            suggested: suggested.filter(|&it| it >= least && !slowest_right.is_cut_short),
            slowest_right,
            fastest_slow,
        }
    }

    fn warnings(&self) -> Vec<String> {
        let (limit, right) = (self.limit, &self.slowest_right);
        let tight = (limit < right.time.mul_f64(LEAST_ABOVE))
            .then(|| format!("{right}, so a slower judge may fail it"));
        let loose = (self.fastest_slow.iter())
            .filter(|slow| slow.time < limit.mul_f64(LEAST_BELOW))
            .map(|slow| format!("{slow}, so a faster judge may pass it"));
        let remedy = match self.suggested {
            Some(suggested) => format!("try time-limit = \"{}s\"", suggested.as_secs_f64()),
            None => "no limit has room on both sides, so change the bounds or the tests".into(),
        };
        let warning = |fault| {
            let limit = seconds(limit);
            format!("the time limit of {limit} leaves a thin margin: {fault}; {remedy}")
        };
        tight.into_iter().chain(loose).map(warning).collect()
    }

    pub fn is_thin(&self) -> bool {
        !self.warnings().is_empty()
    }
}

/// 0.1 to 0.5 s by tenths, then by halves to 3 s, then whole seconds.
fn round_limits() -> impl Iterator<Item = Duration> {
    let millis = (100..500).step_by(100).chain((500..3000).step_by(500));
    (millis.chain((3000..).step_by(1000))).map(Duration::from_millis)
}

fn easy_limit(right: Duration) -> Duration {
    let least = EASY_LEAST.max(right * EASY_ABOVE);
    round_limits().find(|&it| it >= least).unwrap_or(least)
}

impl fmt::Display for Reading {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { solution, test, .. } = self;
        let over = if self.is_cut_short { "over " } else { "" };
        let time = seconds(self.time);
        write!(formatter, "{solution} takes {over}{time} on test {test}")
    }
}

impl fmt::Display for Advice {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let suggested = self.suggested.map_or("none".into(), seconds);
        let limit = seconds(self.limit);
        writeln!(
            formatter,
            "Suggested time limit: {suggested} (it is {limit})."
        )?;
        writeln!(formatter, "  slowest right     {}", self.slowest_right)?;
        match &self.fastest_slow {
            Some(slow) => write!(formatter, "  fastest too slow  {slow}"),
            None => write!(formatter, "  fastest too slow  none is listed with TLE"),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn advice(limit: u64, right: u64, slow: Option<u64>) -> Advice {
        let reading = |millis| Reading {
            solution: "a.cpp".into(),
            test: "1".into(),
            time: Duration::from_millis(millis),
            is_cut_short: false,
        };
        Advice::new(
            Duration::from_millis(limit),
            reading(right),
            slow.map(reading),
        )
    }

    #[test]
    fn the_suggestion_is_round_and_gives_way_to_a_too_slow_solution() {
        let suggested = |right, slow| advice(1000, right, slow).suggested.map(|it| it.as_millis());
        assert_eq!(suggested(20, None), Some(1000));
        assert_eq!(suggested(700, None), Some(2500));
        assert_eq!(suggested(700, Some(2400)), Some(1500));
        assert_eq!(suggested(20, Some(500)), Some(300));
        assert_eq!(suggested(700, Some(1500)), None);
    }

    #[test]
    fn each_thin_side_is_warned_of() {
        assert!(!advice(1000, 500, Some(1500)).is_thin());
        let warnings = advice(1000, 501, Some(1499)).warnings();
        assert!(warnings[0].contains("0.501 s on test 1, so a slower judge may fail it"));
        assert!(warnings[1].contains("faster judge may pass it; no limit has room"));
        assert!(advice(1000, 700, None).warnings()[0].ends_with("try time-limit = \"2.5s\""));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_suggested_limit_draws_no_warning(right in 0..5000u64, slow in 1..20_000u64) {
            if let Some(limit) = advice(1000, right, Some(slow)).suggested {
                prop_assert!(!advice(limit.as_millis() as u64, right, Some(slow)).is_thin());
            }
        }
    }
}
