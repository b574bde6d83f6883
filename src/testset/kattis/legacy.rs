//! Legacy scoring: every folder is a group, which the default grader sums up as its flags say.

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;

use super::{Child, Tree, group_name, validator};
use crate::testset::keys::{Harmless, number, words};
use crate::testset::scheme::{Acceptance, Aggregation, Member, OnFailure, Scheme};

pub const GROUP: &str = "testdata.yaml";

const HARMLESS: Harmless = "input_validator_flags input_validator_args full_feedback";

/// What a folder leaves out, it inherits.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Rules {
    on_reject: Option<OnReject>,
    grading: Option<String>,
    grader_flags: Option<String>,
    accept_score: Option<Value>,
    reject_score: Option<Value>,
    #[serde(alias = "output_validator_args")]
    output_validator_flags: Option<Value>,
    /// Not inherited here: an ancestor's range says little of what a group can earn.
    range: Value,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum OnReject {
    Break,
    Continue,
}

impl Rules {
    fn within(self, outer: &Self) -> Self {
        Self {
            on_reject: self.on_reject.or(outer.on_reject),
            grading: self.grading.or(outer.grading.clone()),
            grader_flags: self.grader_flags.or(outer.grader_flags.clone()),
            accept_score: self.accept_score.or(outer.accept_score.clone()),
            reject_score: self.reject_score.or(outer.reject_score.clone()),
            output_validator_flags: (self.output_validator_flags)
                .or(outer.output_validator_flags.clone()),
            range: self.range,
        }
    }

    fn top_of_range(&self) -> Option<f64> {
        number(&words(&self.range).get(1)?.as_str().into())
    }
}

pub fn scheme(tree: &mut Tree) -> Result<Scheme> {
    let root = group(tree, "", &Rules::default())?;
    Ok(match tree.problem.is("scoring") {
        true => root,
        false => Scheme::pass_or_fail(vec![Member::Group(root)]),
    })
}

fn group(tree: &mut Tree, folder: &str, outer: &Rules) -> Result<Scheme> {
    let file = format!("{folder}{GROUP}");
    let rules = tree.yaml::<Rules>(&file, HARMLESS)?.within(outer);
    let mut scheme = graded(tree, folder, &rules);
    let score = |stated: &Option<Value>| stated.as_ref().and_then(number);
    let must_score = tree.problem.is("score");
    let may_score = must_score
        || !(tree.problem.is_legacy() || validator::own_files(tree.problem, tree.files).is_empty());
    scheme.most = rules.top_of_range().filter(|_| may_score);
    // Under a sum, the range does not say what one of several tests can earn.
    let is_shared = scheme.aggregation == Aggregation::Sum && tree.below(folder).len() > 1;
    let worth = scheme
        .most
        .filter(|&most| must_score && most > 0.0 && !is_shared);
    let flags = rules
        .output_validator_flags
        .as_ref()
        .unwrap_or(&Value::Null);
    let flags = if flags.is_object() {
        &flags["flags"]
    } else {
        flags
    };
    let arguments = [words(&tree.problem.validator_flags), words(flags)].concat();
    for child in tree.children(folder) {
        scheme.members.push(match child {
            Child::Folder(inner) => Member::Group(group(tree, &inner, &rules)?),
            Child::Test(index) => {
                tree.arguments[index] = arguments.clone();
                tree.set.tests[index].terms.worth = worth;
                if must_score {
                    scheme.most.get_or_insert(f64::INFINITY);
                }
                Member::Test {
                    index,
                    points: worth.or(score(&rules.accept_score)).unwrap_or(1.0),
                    if_rejected: score(&rules.reject_score).unwrap_or(0.0),
                }
            }
        });
    }
    Ok(scheme)
}

/// A group with no members yet. Of flags that conflict, the last counts.
fn graded(tree: &mut Tree, folder: &str, rules: &Rules) -> Scheme {
    let mut scheme = Scheme::new(group_name(folder), Aggregation::Sum, Vec::new());
    scheme.on_failure = match rules.on_reject.unwrap_or(OnReject::Break) {
        OnReject::Break => OnFailure::LeaveOutRest,
        OnReject::Continue => OnFailure::GoOn,
    };
    if let Some(grading) = rules.grading.as_ref().filter(|it| *it != "default") {
        tree.set
            .doubts
            .unheeded(GROUP, &format!("`grading: {grading}`"));
    }
    let (mut takes_any, mut takes_last) = (false, false);
    for flag in rules
        .grader_flags
        .iter()
        .flat_map(|it| it.split_whitespace())
    {
        match flag {
            "sum" => scheme.aggregation = Aggregation::Sum,
            "avg" => scheme.aggregation = Aggregation::Mean,
            "min" => scheme.aggregation = Aggregation::Min,
            "max" => scheme.aggregation = Aggregation::Max,
            "worst_error" | "first_error" | "no_errors" => scheme.acceptance = Acceptance::All,
            "always_accept" => scheme.acceptance = Acceptance::Always,
            "accept_if_any_accepted" => takes_any = true,
            // Below the root it is only there by inheritance.
            "ignore_sample" => takes_last = folder.is_empty(),
            _ => tree
                .set
                .doubts
                .unheeded(GROUP, &format!("`{flag}` in `grader_flags`")),
        }
    }
    if takes_last {
        scheme.aggregation = Aggregation::Last;
    }
    scheme.acceptance = match scheme.acceptance {
        Acceptance::All if takes_last => Acceptance::Last,
        Acceptance::All if takes_any => Acceptance::Any,
        stated => stated,
    };
    scheme
}
