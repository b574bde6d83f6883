//! Why no input, or no further value, can be made.

use whittle_checkers::InputError;
use whittle_checkers::spec::{Condition, Place, Sum, Undefined};

use crate::Refusal;

/// The rule that cannot be met.
#[derive(Debug, Clone, Copy)]
pub struct Obstacle<'a> {
    pub place: Place,
    pub cause: Cause<'a>,
}

#[derive(Debug, Clone, Copy)]
pub enum Cause<'a> {
    EmptyRange(&'a str),
    FewValues(&'a str),
    Condition(&'a str),
    Sum(&'a str),
    Undefined(Undefined),
    Edges,
    Cells,
    Rounds,
    Polygon,
    /// A round reads as the line that ends the rounds.
    LastLine,
    /// The lines of one alternative read as those of another.
    Alternatives,
    /// The input outgrows the limit on its bytes.
    Size,
    /// The user interrupted.
    Stopped,
}

impl<'a> Obstacle<'a> {
    pub fn condition(condition: &'a Condition) -> Self {
        Cause::Condition(&condition.wording).at(condition.place)
    }

    pub fn sum(sum: &'a Sum) -> Self {
        Cause::Sum(&sum.wording).at(sum.place)
    }

    /// For a spec that has no input at all.
    pub fn error(self) -> InputError {
        let (message, help) = self.explain();
        self.place.error(message).with_help(help)
    }

    /// For one recipe that gave none.
    pub fn refusal(self) -> Refusal {
        let (message, help) = match self.cause {
            Cause::Condition(wording) => (
                format!("gave up on `{wording}`, which held for none of the values tried"),
                "say it with bounds instead, or loosen it",
            ),
            Cause::Size => (self.explain().0, "lower --size or the spec's bounds"),
            _ => self.explain(),
        };
        Refusal(format!(
            "line {} of the spec: {message}; {help}",
            self.place.line
        ))
    }

    /// What is wrong, and what to do about it.
    fn explain(self) -> (String, &'static str) {
        let loosen = "loosen it, or the bounds that it rests on";
        match self.cause {
            Cause::EmptyRange(name) => (
                format!("no value fits the range of `{name}`"),
                "write the lower bound first, and check the bounds that it rests on",
            ),
            Cause::FewValues(name) => (
                format!("`{name}` has too few values for all to differ"),
                "widen its range, or shorten it",
            ),
            Cause::Condition(wording) | Cause::Sum(wording) => {
                (format!("no input meets `{wording}`"), loosen)
            }
            Cause::Undefined(cause) => (format!("a rule here {cause}"), loosen),
            Cause::Edges => (
                "no graph of this kind has that many vertices and edges".into(),
                "a connected graph needs n-1 edges; a simple one has at most n*(n-1)/2",
            ),
            Cause::Cells => ("no grid of this size meets all its rules".into(), loosen),
            Cause::Rounds => (
                "there are too few different rounds to repeat".into(),
                loosen,
            ),
            Cause::Polygon => (
                "no polygon of this kind has that many corners within these bounds".into(),
                "a polygon has at least 3 corners, and a convex one needs wide ranges",
            ),
            Cause::LastLine => (
                "every round tried reads as the line that ends them".into(),
                loosen,
            ),
            Cause::Alternatives => (
                "the alternatives of `one of`, or the fields of a line, cannot be told apart"
                    .into(),
                "start each with a fixed token of its own",
            ),
            Cause::Stopped => ("generating was interrupted".into(), "run it again"),
            Cause::Size => (
                "this makes an input of more than 256 MB".into(),
                "lower the bound, or limit a total with `sum n <= 2e5` or `where n*m <= 1e6`",
            ),
        }
    }
}

impl<'a> Cause<'a> {
    pub fn at(self, place: Place) -> Obstacle<'a> {
        Obstacle { place, cause: self }
    }
}

pub type Met<'a, T> = Result<T, Obstacle<'a>>;
