//! What a test set covers, and the signs that it is weak.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use whittle_generators::Coverage;

use crate::files;
use crate::jury::Jury;
use crate::testset::{Group, TestSet};
use crate::units;

pub struct Review {
    coverage: Vec<Coverage>,
    pub warnings: Vec<String>,
}

impl Review {
    pub fn of(jury: &Jury, set: &TestSet) -> Result<Self> {
        let mut review = Self {
            coverage: jury.problem().map_or(Vec::new(), |it| it.coverage(&[])),
            warnings: Vec::new(),
        };
        let (mut answers, mut first_with) = (Vec::new(), HashMap::new());
        let groups = set.groups();
        // A test is repeated on purpose to count in another subtask.
        let is_by_subtask = groups.iter().any(|group| group.tests.len() > 1);
        let are_apart = |a: &usize, b: &usize| {
            let holds_both = |group: &Group| group.tests.contains(a) && group.tests.contains(b);
            is_by_subtask && !groups.iter().any(holds_both)
        };
        for (index, test) in set.tests.iter().enumerate() {
            let input = test.input()?;
            let first = *first_with.entry(files::hash(&input)).or_insert(index);
            if first != index && !are_apart(&first, &index) {
                review.warnings.push(format!(
                    "tests {} and {} are the same",
                    set.tests[first].name, test.name
                ));
            }
            answers.push(
                test.answer()?
                    .map(|answer| files::hash(answer.trim_ascii())),
            );
            if let Some(problem) = jury.problem()
                && let Ok(input) = jury.validator.tidy(&test.name, &input)
            {
                for (total, own) in review.coverage.iter_mut().zip(problem.coverage(&[&input])) {
                    total.hits += own.hits;
                }
            }
        }

        let is_constant = |tests: &[usize]| {
            let distinct: HashSet<_> = tests.iter().map(|&test| &answers[test]).collect();
            // Printing the answer file gets no solution past a referee.
            let is_alike = jury.referee.is_none() && tests.len() > 1 && distinct.len() == 1;
            is_alike && answers[tests[0]].is_some()
        };
        if is_constant(&Vec::from_iter(0..set.tests.len())) {
            review
                .warnings
                .push("all answers are equal, so printing that passes every test".into());
        } else {
            let constant = groups.iter().filter(|group| is_constant(&group.tests));
            let warnings =
                constant.map(|group| format!("all answers in subtask {} are equal", group.name));
            review.warnings.extend(warnings);
        }

        let missed = Vec::from_iter(review.topics().filter_map(never_reached));
        review.warnings.extend(missed);
        Ok(review)
    }

    pub fn topics(&self) -> impl Iterator<Item = &[Coverage]> {
        self.coverage.chunk_by(|a, b| a.topic == b.topic)
    }
}

fn never_reached(topic: &[Coverage]) -> Option<String> {
    let missed = topic.iter().filter(|goal| goal.hits == 0);
    let labels: Vec<_> = missed.map(|goal| goal.label.as_str()).collect();
    let (topic, named) = (topic[0].topic.to_lowercase(), units::some_of(&labels, "; "));
    (!labels.is_empty()).then(|| format!("no test reaches, of {topic}: {named}"))
}
