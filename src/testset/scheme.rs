//! How the tests' results add up to a score: one tree of groups that serves every judge.

use std::collections::BTreeSet;

use super::{FULL_SCORE, Test};

/// What a program made of one test.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Mark {
    /// Whether the judge goes on as after a pass. Some do after partial credit.
    pub accepted: bool,
    pub fraction: f64,
    /// A checker's own score, which stands in for the test's points.
    pub points: Option<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Score {
    pub points: f64,
    pub accepted: bool,
}

/// A group of tests and of other groups. A test may be in several groups, or in none.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Scheme {
    pub name: String,
    /// In the order in which the judge takes them.
    pub members: Vec<Member>,
    pub aggregation: Aggregation,
    pub acceptance: Acceptance,
    pub on_failure: OnFailure,
    pub rounding: Rounding,
    /// Tests that must be accepted, or else the group is not judged.
    pub requires: Vec<usize>,
    /// The best score, where only the checker knows what the members are worth.
    pub most: Option<f64>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Member {
    Test {
        index: usize,
        points: f64,
        if_rejected: f64,
    },
    Group(Scheme),
}

/// A group's score, from those of its members.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Aggregation {
    #[default]
    Sum,
    Mean,
    Min,
    Max,
    Last,
    /// These points times every member's score.
    Product(f64),
    /// These points if the group is accepted.
    AllOrNothing(f64),
}

/// Which members must be accepted for the group to be.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Acceptance {
    #[default]
    All,
    Any,
    Last,
    Always,
}

/// What a failed member does to those after it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum OnFailure {
    #[default]
    GoOn,
    LeaveOutRest,
    ZeroRest,
    ZeroRestIfWorthless,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Rounding {
    #[default]
    None,
    /// Each member's score, down to a whole number.
    MembersDown,
    /// The group's score, to this many decimals.
    Decimals(u8),
}

/// The plain case of a group, and how any is shown: its worst test decides its share of the points.
#[derive(Debug, Clone, PartialEq)]
pub struct Group {
    pub name: String,
    pub points: f64,
    /// Indices into the set's tests.
    pub tests: Vec<usize>,
}

/// Few enough that three thirds of 100 make 100.
const SHOWN_DECIMALS: u8 = 6;

const NOTHING: Score = Score {
    points: 0.0,
    accepted: false,
};

impl Scheme {
    pub(super) fn new(
        name: impl Into<String>,
        aggregation: Aggregation,
        members: Vec<Member>,
    ) -> Self {
        Self {
            name: name.into(),
            aggregation,
            members,
            ..Self::default()
        }
    }

    pub(super) fn sum(members: Vec<Member>) -> Self {
        Self::new("", Aggregation::Sum, members)
    }

    pub(super) fn pass_or_fail(members: Vec<Member>) -> Self {
        Self::new("all", Aggregation::AllOrNothing(FULL_SCORE.into()), members)
    }

    pub fn of_groups(groups: Vec<Group>, test_count: usize) -> Self {
        if groups == [Group::of_all(test_count)] {
            return Self::pass_or_fail(Member::tests(0..test_count, 1.0));
        }
        let member = |group: Group| {
            let members = Member::tests(group.tests, group.points);
            Member::Group(Self::worst_of(group.name, group.points, members))
        };
        Self::sum(groups.into_iter().map(member).collect())
    }

    /// With no member there is no way to lose the `points`.
    pub(super) fn worst_of(name: String, points: f64, members: Vec<Member>) -> Self {
        match members.is_empty() {
            true => Self::new(name, Aggregation::AllOrNothing(points), members),
            false => Self::new(name, Aggregation::Min, members),
        }
    }

    pub fn score(&self, marks: &[Mark]) -> Score {
        let score = self.judged(marks).unwrap_or(NOTHING);
        Score {
            points: rounded(score.points, SHOWN_DECIMALS),
            ..score
        }
    }

    /// Infinite when the checker's scores have no bound.
    pub fn max_score(&self) -> f64 {
        rounded(self.best(), SHOWN_DECIMALS)
    }

    fn best(&self) -> f64 {
        let each = || Vec::from_iter(self.members.iter().map(Member::best));
        self.most.unwrap_or_else(|| self.aggregate(&each(), true))
    }

    /// `None` when it is not judged.
    fn judged(&self, marks: &[Mark]) -> Option<Score> {
        if !self.requires.iter().all(|&test| marks[test].accepted) {
            return None;
        }
        let mut scores = Vec::new();
        for member in &self.members {
            let score = member.judged(marks);
            scores.push(score.unwrap_or(NOTHING));
            if score.is_none_or(|score| score.accepted) {
                continue;
            }
            match self.on_failure {
                OnFailure::GoOn => continue,
                OnFailure::ZeroRestIfWorthless if member.best() > 0.0 => continue,
                OnFailure::LeaveOutRest => {}
                OnFailure::ZeroRest | OnFailure::ZeroRestIfWorthless => {
                    scores.resize(self.members.len(), NOTHING);
                }
            }
            break;
        }
        let accepted = match self.acceptance {
            Acceptance::All => scores.iter().all(|score| score.accepted),
            Acceptance::Any => scores.iter().any(|score| score.accepted),
            Acceptance::Last => scores.last().is_none_or(|score| score.accepted),
            Acceptance::Always => true,
        };
        let points = Vec::from_iter(scores.iter().map(|score| score.points));
        let points = self.aggregate(&points, accepted);
        Some(Score { points, accepted })
    }

    fn aggregate(&self, scores: &[f64], accepted: bool) -> f64 {
        let each = scores.iter().map(|&score| match self.rounding {
            Rounding::MembersDown => rounded(score, SHOWN_DECIMALS).floor(),
            Rounding::None | Rounding::Decimals(_) => score,
        });
        let score = match self.aggregation {
            Aggregation::Sum => each.sum(),
            Aggregation::Mean => each.sum::<f64>() / scores.len().max(1) as f64,
            Aggregation::Min => each.reduce(f64::min).unwrap_or(0.0),
            Aggregation::Max => each.reduce(f64::max).unwrap_or(0.0),
            Aggregation::Last => scores.last().copied().unwrap_or(0.0),
            Aggregation::Product(points) => points * each.product::<f64>(),
            Aggregation::AllOrNothing(points) => points * f64::from(accepted),
        };
        match self.rounding {
            Rounding::Decimals(decimals) => rounded(score, decimals),
            Rounding::None | Rounding::MembersDown => score,
        }
    }

    /// The parts whose points add up to the whole.
    pub fn groups(&self, tests: &[Test]) -> Vec<Group> {
        let parts = match self.aggregation {
            Aggregation::Sum => &self.members[..],
            Aggregation::Last => &self.members[self.members.len().saturating_sub(1)..],
            _ => {
                return vec![Group {
                    name: self.name.clone(),
                    points: self.max_score(),
                    tests: self.tests(),
                }];
            }
        };
        let groups = |member: &Member| match *member {
            Member::Group(ref group) => group.groups(tests),
            Member::Test { index, points, .. } => vec![Group {
                name: tests[index].name.clone(),
                points,
                tests: vec![index],
            }],
        };
        parts.iter().flat_map(groups).collect()
    }

    /// As [`Scheme::groups`], with each group's tests joined by those that it cannot do without:
    /// the ones that it requires, and the ones whose failure keeps the judge from reaching it.
    pub fn subtasks(&self, tests: &[Test], outer_needs: &[usize]) -> Vec<Group> {
        let mut needs = [outer_needs, &self.requires].concat();
        let (first_counted, share) = match self.aggregation {
            Aggregation::Sum => (0, 1.0),
            Aggregation::Mean => (0, 1.0 / self.members.len() as f64),
            Aggregation::Last => (self.members.len().saturating_sub(1), 1.0),
            _ => {
                let mut groups = self.groups(tests);
                groups[0].tests.extend(needs);
                return groups;
            }
        };
        let mut groups = Vec::new();
        for (place, member) in self.members.iter().enumerate() {
            let (own, own_tests) = match *member {
                Member::Group(ref group) => (group.subtasks(tests, &needs), group.tests()),
                Member::Test { index, points, .. } => {
                    let (name, tests) =
                        (tests[index].name.clone(), [&[index], &needs[..]].concat());
                    (
                        vec![Group {
                            name,
                            points,
                            tests,
                        }],
                        vec![index],
                    )
                }
            };
            if place >= first_counted {
                groups.extend(own);
            }
            match self.on_failure {
                OnFailure::GoOn => {}
                OnFailure::ZeroRestIfWorthless if member.best() > 0.0 => {}
                _ => needs.extend(own_tests),
            }
        }
        groups.iter_mut().for_each(|group| group.points *= share);
        groups
    }

    /// Whether a program passes every test or earns nothing.
    pub fn is_pass_or_fail(&self) -> bool {
        matches!(self.aggregation, Aggregation::AllOrNothing(_))
    }

    /// Its own tests, at any depth.
    pub(super) fn tests(&self) -> Vec<usize> {
        let tests = |member: &Member| match member {
            Member::Test { index, .. } => vec![*index],
            Member::Group(group) => group.tests(),
        };
        self.members.iter().flat_map(tests).collect()
    }
}

impl Member {
    pub(super) fn test(index: usize, points: f64) -> Self {
        Self::Test {
            index,
            points,
            if_rejected: 0.0,
        }
    }

    pub(super) fn tests(indices: impl IntoIterator<Item = usize>, points: f64) -> Vec<Self> {
        let member = |index| Self::test(index, points);
        indices.into_iter().map(member).collect()
    }

    fn judged(&self, marks: &[Mark]) -> Option<Score> {
        match *self {
            Self::Group(ref group) => group.judged(marks),
            Self::Test {
                index,
                points,
                if_rejected,
            } => {
                let mark = marks[index];
                let points = match mark.accepted || mark.fraction > 0.0 {
                    true => mark.points.unwrap_or(points * mark.fraction),
                    false => if_rejected,
                };
                let accepted = mark.accepted;
                Some(Score { points, accepted })
            }
        }
    }

    fn best(&self) -> f64 {
        match self {
            Self::Test { points, .. } => *points,
            Self::Group(group) => group.best(),
        }
    }
}

impl Group {
    /// The one group of a pass-or-fail problem.
    pub fn of_all(test_count: usize) -> Self {
        Self {
            name: "all".into(),
            points: FULL_SCORE.into(),
            tests: (0..test_count).collect(),
        }
    }
}

/// Makes each group require the tests of those that it depends on, however indirectly, and
/// whatever they require. `depends[i]` holds places in `groups`.
pub(super) fn require_chains(groups: &mut [Scheme], depends: &[Vec<usize>]) {
    let needs = |group: &Scheme| [group.tests(), group.requires.clone()].concat();
    let needs: Vec<_> = groups.iter().map(needs).collect();
    for (group, direct) in groups.iter_mut().zip(depends) {
        let (mut due, mut seen) = (direct.clone(), BTreeSet::new());
        while let Some(place) = due.pop() {
            if seen.insert(place) {
                group.requires.extend(&needs[place]);
                due.extend(&depends[place]);
            }
        }
    }
}

fn rounded(score: f64, decimals: u8) -> f64 {
    let unit = 10f64.powi(decimals.min(SHOWN_DECIMALS).into());
    // An empty sum is -0, which adding 0 mends.
    (score * unit).round() / unit + 0.0
}
