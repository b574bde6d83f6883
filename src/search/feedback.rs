//! The smallest form of a failed test, for a pupil to learn from.

use std::time::Duration;

use super::shrink::{Options, shrink};
use super::{Finding, Origin};
use crate::judge::{Solution, Trial};
use crate::jury::Jury;

/// A guessed format will not do: the pupil would be shown an input that the task may not allow.
pub fn can_shrink(jury: &Jury) -> bool {
    jury.problem().is_some() && jury.setup.drafted.is_none() && jury.reference.exists()
}

/// `None` unless a smaller input surely fails in the same way.
pub fn smallest(jury: &Jury, solution: &Solution, trial: Trial, time: Duration) -> Option<Trial> {
    let options = Options {
        time: Some(time),
        subtask: None,
        jobs: 1,
    };
    let mut finding = Finding::new(Origin::File(String::new()), None, trial);
    shrink(jury, solution, &mut finding, &options).ok()?;
    (!finding.flaky && finding.trial.input != finding.original).then_some(finding.trial)
}
