//! From any judge's way of scoring to subtasks, with a check of what that changes.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::{Result, ensure};

use crate::package::design::Design;
use crate::package::model::PackedTest;
use crate::testset::manifest::{ScoredSubtask, Scoring};
use crate::testset::{FULL_SCORE, Group, Mark, Scheme, TestSet};

/// How many tests are failed one at a time to compare two ways of scoring.
const MOST_PROBES: usize = 400;

/// The tests of a set, where one that it holds several times is known by its first place.
pub struct Source<'a> {
    set: &'a TestSet,
    tests: &'a [PackedTest],
    first: Vec<usize>,
    /// Whether the checker may give a test a part of its points.
    has_fractions: bool,
}

impl<'a> Source<'a> {
    pub fn new(set: &'a TestSet, tests: &'a [PackedTest], has_fractions: bool) -> Self {
        let mut seen = HashMap::new();
        let first = tests.iter().enumerate().map(|(place, test)| {
            *seen
                .entry((&test.input.hash, &test.answer.hash))
                .or_insert(place)
        });
        Self {
            first: first.collect(),
            set,
            tests,
            has_fractions,
        }
    }

    pub fn pass_or_fail(&self) -> Design {
        let mut tests = self.samples();
        let rest = self.beyond_samples().into_iter();
        tests.extend(rest.map(|place| self.placed(place, None)));
        Design {
            tests,
            scoring: Scoring::default(),
        }
    }

    /// `losses` gets each way in which scores will differ.
    pub fn scored(&self, losses: &mut Vec<String>) -> Result<Design> {
        ensure!(
            self.set.max_score().is_finite(),
            "the package's scores have no upper bound, so no subtasks can stand for them; \
             --no-subtasks makes it pass or fail"
        );
        let mut groups = self.set.scheme.subtasks(&self.set.tests, &[]);
        groups.retain(|group| group.points > 0.0 && !group.tests.is_empty());
        if groups.is_empty() {
            return Ok(self.pass_or_fail());
        }
        for group in &mut groups {
            let distinct = BTreeSet::from_iter(group.tests.iter().map(|&it| self.first[it]));
            group.tests = distinct.into_iter().collect();
        }
        losses.extend(self.difference(&groups));
        losses.extend(make_points_whole(&mut groups));
        let counted = HashSet::<_>::from_iter(groups.iter().flat_map(|it| it.tests.clone()));
        let mut spare = self.beyond_samples();
        spare.retain(|place| !counted.contains(place));
        if !spare.is_empty() {
            groups.push(Group {
                name: "unscored".into(),
                points: 0.0,
                tests: spare,
            });
        }
        Ok(self.stored_once(&groups))
    }

    /// A subtask includes the earlier ones whose tests it holds. Judges pass a fraction on to an
    /// including subtask in different ways, so where there may be one, each has its own copies.
    fn stored_once(&self, groups: &[Group]) -> Design {
        let names = names(groups);
        let (mut tests, mut scoring) = (self.samples(), Scoring::default());
        for (index, group) in groups.iter().enumerate() {
            let whole = HashSet::<_>::from_iter(&group.tests);
            let (mut own, mut includes) = (group.tests.clone(), Vec::new());
            for earlier in (0..index).rev().filter(|_| !self.has_fractions) {
                let held = &groups[earlier].tests;
                let rest = Vec::from_iter(
                    own.iter()
                        .copied()
                        .filter(|it| held.binary_search(it).is_err()),
                );
                if (1..own.len()).contains(&rest.len()) && held.iter().all(|it| whole.contains(it))
                {
                    own = rest;
                    includes.insert(0, names[earlier].clone());
                }
            }
            tests.extend(own.into_iter().map(|it| self.placed(it, Some(index))));
            scoring.subtasks.push(ScoredSubtask {
                name: names[index].clone(),
                points: group.points as u32,
                bounds: String::new(),
                includes,
            });
        }
        let holds_all_earlier = |index| scoring.included_by(index).len() == index;
        scoring.nested = groups.len() > 1 && (0..groups.len()).all(holds_all_earlier);
        Design { tests, scoring }
    }

    /// A program that the package and these groups would score differently, if a few simple ones
    /// show any.
    fn difference(&self, groups: &[Group]) -> Option<String> {
        let count = self.tests.len();
        let members = |group: &Group| Group {
            // Not the name that stands for pass or fail.
            name: String::new(),
            ..group.clone()
        };
        let scheme = Scheme::of_groups(groups.iter().map(members).collect(), count);
        let compare = |what: String, fraction_of: &dyn Fn(usize) -> f64| {
            let mark = |&place: &usize| Mark {
                fraction: fraction_of(place),
                accepted: fraction_of(place) == 1.0
                    || (self.set.settings.credit_passes && fraction_of(place) > 0.0),
                points: None,
            };
            let marks = Vec::from_iter(self.first.iter().map(mark));
            let [before, after] = [&self.set.scheme, &scheme].map(|it| it.score(&marks).points);
            ((before - after).abs() > 1e-4).then(|| {
                format!(
                    "subtasks cannot score as the package does: a program that {what} got \
                     {before} points, and would get {after}"
                )
            })
        };
        let name = |place: usize| &self.set.tests[place].name;
        let distinct = Vec::from_iter((0..count).filter(|&it| self.first[it] == it));
        let probed = || {
            distinct
                .iter()
                .step_by(distinct.len().div_ceil(MOST_PROBES))
        };
        let failing_one = |&one: &usize| {
            let what = format!("fails only test {}", name(one));
            compare(what, &|it| f64::from(it != one))
        };
        let passing_one = |group: &Group| {
            let what = format!("passes only the tests of {}", group.name);
            compare(what, &|it| {
                f64::from(group.tests.binary_search(&it).is_ok())
            })
        };
        let halving = || compare("earns half of every test".into(), &|_| 0.5);
        compare("passes every test".into(), &|_| 1.0)
            .or_else(|| probed().find_map(failing_one))
            .or_else(|| groups.iter().take(MOST_PROBES).find_map(passing_one))
            .or_else(|| halving().filter(|_| self.has_fractions))
    }

    fn samples(&self) -> Vec<PackedTest> {
        Vec::from_iter(self.tests.iter().filter(|test| test.sample).cloned())
    }

    /// The distinct tests that repeat no sample.
    fn beyond_samples(&self) -> Vec<usize> {
        let places = 0..self.tests.len();
        let samples = places.clone().filter(|&it| self.tests[it].sample);
        let shown = HashSet::<_>::from_iter(samples.map(|it| self.first[it]));
        Vec::from_iter(places.filter(|&it| self.first[it] == it && !shown.contains(&it)))
    }

    fn placed(&self, place: usize, subtask: Option<usize>) -> PackedTest {
        PackedTest {
            sample: false,
            subtask,
            ..self.tests[place].clone()
        }
    }
}

/// Most judges take only whole points. Says how they changed, if they did.
fn make_points_whole(groups: &mut [Group]) -> Option<String> {
    let is_whole = |points: f64| (points - points.round()).abs() < 1e-6;
    let total: f64 = groups.iter().map(|group| group.points).sum();
    let least = groups.iter().map(|it| it.points).fold(total, f64::min);
    let mut scale = 1.0;
    if !groups.iter().all(|group| is_whole(group.points)) {
        scale = f64::from(FULL_SCORE) / total;
        while least * scale < 1.0 - 1e-6 && total * scale < 1e6 {
            scale *= 10.0;
        }
    }
    let is_exact = groups.iter().all(|group| is_whole(group.points * scale));
    // Rounding the running sum keeps the total.
    let mut sum = 0.0f64;
    for group in groups {
        let before = sum.round();
        sum += group.points * scale;
        group.points = sum.round() - before;
    }
    let scaled = format!(
        "scaled from {} to {}",
        (total * 1e6).round() / 1e6,
        sum.round()
    );
    let change = match (is_whole(scale) && scale.round() == 1.0, is_exact) {
        (true, true) => return None,
        (true, false) => "rounded".into(),
        (false, true) => scaled,
        (false, false) => scaled + " and rounded",
    };
    Some(format!(
        "subtasks have whole points, so the package's are {change}"
    ))
}

/// The groups' own, where those can be folders and differ; else their numbers.
fn names(groups: &[Group]) -> Vec<String> {
    let tidy = |group: &Group| {
        // `pack` numbers a Kattis group's folder itself.
        let unnumbered = group
            .name
            .trim_start_matches(|it: char| it.is_ascii_digit());
        let name = unnumbered.strip_prefix('-').unwrap_or(&group.name);
        let is_safe = |it: char| it.is_ascii_alphanumeric() || it == '_';
        let name = deunicode::deunicode(name).replace(|it| !is_safe(it), "-");
        name.trim_matches('-').to_owned()
    };
    let names = Vec::from_iter(groups.iter().map(tidy));
    let distinct = HashSet::<_>::from_iter(names.iter().map(|name| name.to_lowercase()));
    match distinct.len() == names.len() && !distinct.contains("") {
        true => names,
        false => (1..=names.len()).map(|it| it.to_string()).collect(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::{btree_set, vec};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::files::Blob;
    use crate::package::design::test_set;
    use crate::testset::Test;
    use crate::testset::manifest::Provenance;

    const TESTS: usize = 6;

    fn packed(number: usize) -> PackedTest {
        PackedTest {
            input: Blob::in_memory(vec![number as u8]),
            answer: Blob::in_memory(Vec::new()),
            origin: Provenance::File {
                name: String::new(),
            },
            sample: number == 0,
            subtask: None,
        }
    }

    fn group(points: f64, tests: Vec<usize>) -> Group {
        let name = "g".into();
        Group {
            name,
            points,
            tests,
        }
    }

    #[test]
    fn points_become_whole_and_keep_their_total() {
        let made_whole = |points: &[f64]| {
            let mut groups = Vec::from_iter(points.iter().map(|&it| group(it, Vec::new())));
            let said = make_points_whole(&mut groups).unwrap_or_default();
            let said = said.rsplit(" are ").next().unwrap().to_owned();
            (Vec::from_iter(groups.iter().map(|it| it.points)), said)
        };
        assert_eq!(made_whole(&[3.0, 7.0]), (vec![3.0, 7.0], "".into()));
        let thirds = made_whole(&[100.0 / 3.0; 3]);
        assert_eq!(thirds, (vec![33.0, 34.0, 33.0], "rounded".into()));
        let halves = made_whole(&[0.5, 1.5]);
        assert_eq!(halves, (vec![25.0, 75.0], "scaled from 2 to 100".into()));
        assert!(made_whole(&[0.25; 400]).0.iter().all(|&it| it >= 2.0));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_overlapping_groups_score_as_before(
            groups in vec((1..50u32, btree_set(0..TESTS, 1..=TESTS)), 1..5),
            halves in vec(0..=2u8, TESTS),
            has_fractions: bool,
        ) {
            let groups = groups.into_iter().map(|(points, tests)| group(points.into(), Vec::from_iter(tests)));
            let unread = (0..TESTS).map(|it| Test::new(it.to_string(), Vec::new(), None));
            let set = TestSet::new(unread.collect(), groups.collect());
            let (tests, mut losses) = (Vec::from_iter((0..TESTS).map(packed)), Vec::new());
            let design = Source::new(&set, &tests, has_fractions).scored(&mut losses).unwrap();
            prop_assert!(losses.is_empty());
            prop_assert!(design.tests.is_sorted_by_key(|test| test.subtask));

            let score = |scheme: &Scheme, tests: &[PackedTest]| {
                let mark = |test: &PackedTest| {
                    let fraction = f64::from(halves[usize::from(test.input.bytes().unwrap()[0])]) / 2.0;
                    Mark { accepted: fraction == 1.0, fraction, points: None }
                };
                scheme.score(&Vec::from_iter(tests.iter().map(mark))).points
            };
            let converted = test_set(&design.tests, &design.scoring).scheme;
            prop_assert_eq!(score(&converted, &design.tests), score(&set.scheme, &tests));
        }
    }
}
