//! Writes an input by walking its spec. Each value starts as a wish, drawn in
//! the aim's style, and then moves to the nearest value that the rules allow.

mod arrange;
mod chain;
mod figure;
mod leaning;
mod list;
mod repeat;
mod sampler;
mod scalar;
mod shape;
mod size;
mod special;
mod whole_list;

use whittle_checkers::spec::*;

pub use self::arrange::{Arrangement, disturb};
pub use self::figure::Figure;
pub use self::leaning::{Filling, Leaning, Leanings, build_leaning};
pub use self::repeat::Column;
pub use self::sampler::{Mode, Sampler};
use self::scalar::History;
pub use self::shape::{Edge, Request, Shape, labels};
use super::aim::{Aim, TINY};
use super::analysis::{Analysis, MAX_BYTES};
use super::hostile::{Model, Progress};
use super::interval::Interval;
use super::lookahead::Lookahead;
use super::obstacle::{Cause, Met, Obstacle};
use super::strategy::{MIXED, Tier};
use super::writer::next_token;
use crate::Stream;

/// The work that may go to waste on one input, in values drawn, before it is given up.
const PATIENCE: i64 = 1_000_000;
/// After this many failures, only small sizes are tried.
const LARGE_TRIES: u32 = 12;

/// An input of at most `limit` bytes. When an aim gets stuck, looser ones follow.
pub fn build<'a>(
    analysis: &'a Analysis,
    aim: Aim,
    stream: Stream,
    limit: usize,
) -> Met<'a, String> {
    let mut builder = Builder::new(analysis, aim, stream, limit);
    builder.refuse_huge_size()?;
    let mut failures = 0;
    loop {
        let obstacle = match builder.whole_input() {
            Ok(()) => return Ok(builder.text),
            Err(obstacle) => obstacle,
        };
        // What is hard to meet at a large size is often easy at a small one, so that starts afresh.
        if builder.aim.size > TINY && failures < LARGE_TRIES {
            failures += if builder.patience < 0 { 3 } else { 0 };
            builder.patience = PATIENCE;
        }
        failures += 1;
        builder.patience -= 50 + builder.text.len().min(100_000) as i64 / 4;
        if !builder.may_retry(&Err(obstacle)) {
            return Err(obstacle);
        }
        builder.loosen(aim, failures);
    }
}

/// Like [`build`], where an input too long for `limit` is no fault: it gives `None`.
pub fn build_within<'a>(
    analysis: &'a Analysis,
    aim: Aim,
    stream: Stream,
    limit: usize,
) -> Met<'a, Option<String>> {
    match build(analysis, aim, stream, limit) {
        Err(obstacle) if matches!(obstacle.cause, Cause::Size) => Ok(None),
        built => built.map(Some),
    }
}

/// `None` if the rules leave no room for an input like the model.
pub fn build_like(analysis: &Analysis, aim: Aim, stream: Stream, model: &Model) -> Option<String> {
    let mut builder = Builder::new(analysis, aim, stream, usize::MAX);
    builder.model = Some(model);
    builder.whole_input().ok()?;
    Some(builder.text)
}

pub struct Builder<'a> {
    pub analysis: &'a Analysis,
    pub spec: &'a Spec,
    pub aim: Aim,
    pub leanings: Leanings<'a>,
    pub stream: Stream,
    pub memory: Memory,
    pub lookahead: Lookahead<'a>,
    pub text: String,
    pub limit: usize,
    pub patience: i64,
    /// How often the current round has been tried in vain. Bolder tries are more varied.
    pub boldness: u32,
    pub share: Share,
    /// The mode that most variables of the current test follow.
    pub theme: Mode,
    /// Whether values are drawn for the rows of a list, not on their own.
    pub is_in_rows: bool,
    pub states: Vec<State>,
    /// For each alternative, how likely it is; 0 until drawn.
    pub weights: Vec<u64>,
    /// Earlier numbers, lists and strings of the current test, for later ones to resemble.
    pub numbers: Vec<i128>,
    pub last_list: Vec<i128>,
    pub strings: Vec<Vec<u8>>,
    /// Decides which letters are favoured, alike for all strings.
    pub palette: u64,
    /// What the points of the current test lie on; drawn with the first of them.
    pub figure: Option<Figure>,
    /// How many edges beyond a tree's the rules on their ends left room for, once that was too few.
    pub spare_edges: Option<i128>,
    pub progress: Progress,
    /// An input of another size, for a plan to follow.
    pub model: Option<&'a Model>,
}

/// What the current round may use.
#[derive(Clone, Copy)]
pub struct Share {
    /// What its dimensions aim for.
    pub size: i128,
    /// The length that the text should not pass.
    pub end: i128,
    /// The part of each sum that is kept for later rounds.
    pub held: [i128; MAX_SUMS],
    /// Whether the round is one of several.
    pub has_siblings: bool,
}

/// What a variable remembers from one value to the next.
#[derive(Default)]
pub struct State {
    /// Drawn ahead, with the rest of its column or its pair.
    pub wish: Option<i128>,
    pub sampler: Option<Sampler>,
    /// How the pairs that it starts are drawn.
    pub pairing: Option<u64>,
    pub history: History,
}

impl<'a> Builder<'a> {
    fn new(analysis: &'a Analysis, aim: Aim, stream: Stream, limit: usize) -> Self {
        let spec = &analysis.spec;
        Self {
            analysis,
            spec,
            aim,
            leanings: Leanings::default(),
            stream,
            memory: Memory::new(spec),
            lookahead: analysis.lookahead(),
            text: String::new(),
            limit: limit.min(MAX_BYTES as usize),
            patience: PATIENCE,
            boldness: 0,

            share: Share::whole(&aim, analysis),
            theme: Mode::Uniform,
            is_in_rows: false,
            states: spec.variables.iter().map(|_| State::default()).collect(),
            weights: vec![0; spec.blocks.len()],
            numbers: Vec::new(),
            last_list: Vec::new(),
            strings: Vec::new(),
            palette: 0,
            figure: None,
            spare_edges: None,
            progress: Progress::default(),
            model: None,
        }
    }

    /// Saves writing 256 MB only to learn that `--size` asks for more.
    fn refuse_huge_size(&self) -> Met<'a, ()> {
        if self.aim.allowed.low <= TINY {
            return Ok(());
        }
        let mut lookahead = self.analysis.lookahead();
        lookahead.raise(self.aim.allowed.low, |_| true);
        match lookahead.block(ROOT) {
            Ok(needs) if needs.bytes > MAX_BYTES => Err(Cause::Size.at(Place::START)),
            _ => Ok(()),
        }
    }

    fn whole_input(&mut self) -> Met<'a, ()> {
        self.go_on()?;
        self.text.clear();
        self.share = Share::whole(&self.aim, self.analysis);
        if !self.leanings.each.is_empty() {
            self.share.end = self.limit as i128 * 3 / 4;
        }
        (self.boldness, self.is_in_rows, self.memory.totals) = (0, false, Default::default());
        self.numbers.clear();
        self.strings.clear();
        self.begin_test(ROOT);
        self.block(ROOT)?;
        match self.analysis.is_ambiguous && self.spec.validate(&self.text).is_err() {
            true => Err(Cause::Alternatives.at(Place::START)),
            false => Ok(()),
        }
    }

    /// First only the draws change; then the style; then the size; and last `--size` gives way.
    fn loosen(&mut self, first: Aim, failures: u32) {
        let style = if failures < 4 && !first.is_rigid() {
            first.style
        } else {
            &MIXED
        };
        let size = match failures {
            0..4 => first.size,
            _ if first.size > TINY && failures < LARGE_TRIES => {
                (first.size >> (2 * (failures - 3))).max(1)
            }
            _ => self
                .stream
                .integer(1, (TINY + i128::from(failures) / 8).min(60)),
        };
        let mut allowed = first.allowed;
        if failures > 8 + 2000 / first.size.clamp(1, 2000) as u32 {
            allowed.low = 0;
        }
        let tier = match first.tier {
            Tier::Full | Tier::Smallest if failures < 4 => first.tier,
            _ => Tier::Between(size, size),
        };
        self.aim = Aim::draw(self.analysis, style, tier, allowed, &mut self.stream);
        if failures < LARGE_TRIES {
            self.aim.reach = self
                .aim
                .reach
                .min(first.reach.saturating_mul(1 << failures));
        }
    }

    /// Draws a new style for everything inside the block.
    fn begin_test(&mut self, block: BlockId) {
        self.theme = *self.stream.pick(self.aim.style.modes);
        self.palette = self.stream.word();
        self.figure = None;
        self.progress = Progress::default();
        self.forget(block);
    }

    fn forget(&mut self, block: BlockId) {
        for (state, variable) in self.states.iter_mut().zip(&self.spec.variables) {
            if self.spec.is_within(variable.block, block) {
                (state.wish, state.sampler, state.pairing) = (None, None, None);
            }
        }
        for (inner, weight) in self.weights.iter_mut().enumerate() {
            if self.spec.is_within(inner, block) {
                *weight = 0;
            }
        }
    }

    fn block(&mut self, id: BlockId) -> Met<'a, ()> {
        let block = &self.spec.blocks[id];
        self.memory.enter(block);
        block.sums.iter().for_each(|&sum| self.share.held[sum] = 0);
        for statement in &block.statements {
            match statement {
                Statement::Line(fields) => self.line(fields)?,
                Statement::Table(id) => self.table(*id)?,
                Statement::Repeat(repeat) => self.repeat(repeat)?,
                Statement::OneOf(alternatives) => self.one_of(alternatives)?,
                Statement::If(choice) => self.block(self.memory.branch(choice))?,
                Statement::Where(condition) if self.memory.holds(condition) => {}
                Statement::Where(condition) => return Err(Obstacle::condition(condition)),
            }
        }
        self.memory.leave(block);
        self.keep_line_counts(block)?;
        let mut signed = self.memory.signed_sums(self.spec, block);
        let passed = signed.find(|(_, to_limit)| to_limit.is_gt());
        passed.map_or(Ok(()), |(sum, _)| Err(Obstacle::sum(&self.spec.sums[sum])))
    }

    fn line(&mut self, fields: &[Field]) -> Met<'a, ()> {
        let mut gluing = Gluing::default();
        for field in fields {
            let start = self.text.len();
            match *field {
                Field::Glue => {}
                Field::Literal(ref token) => self.token().push_str(token),
                Field::Variable(id) => self.field(id)?,
            }
            gluing.after(self.spec, field, &mut self.text, start);
        }
        self.text.push('\n');
        Ok(())
    }

    /// The text, ready for one more token.
    pub fn token(&mut self) -> &mut String {
        next_token(&mut self.text)
    }

    /// Runs `write`, and takes back what it wrote if it gets stuck.
    fn attempt(&mut self, write: impl FnOnce(&mut Self) -> Met<'a, ()>) -> Met<'a, ()> {
        let (length, totals, share, is_in_rows) = (
            self.text.len(),
            self.memory.totals,
            self.share,
            self.is_in_rows,
        );
        let outcome = write(self);
        if outcome.is_err() {
            self.patience -= 1 + (self.text.len() - length).min(400_000) as i64 / 8;
            self.text.truncate(length);
            (self.memory.totals, self.share, self.is_in_rows) = (totals, share, is_in_rows);
        }
        outcome
    }

    fn one_of(&mut self, alternatives: &[BlockId]) -> Met<'a, ()> {
        if self.weights[alternatives[0]] == 0 {
            let is_even = self.aim.is_rigid() || self.stream.chance(2, 3);
            for &block in alternatives {
                self.weights[block] = if is_even {
                    1
                } else {
                    *self.stream.pick(&[1, 3, 12])
                };
            }
        }
        let weights = alternatives.iter().map(|&block| self.weights[block]);
        let drawn = self.stream.weighted(weights);
        let first = self.planned_kind(alternatives.len()).unwrap_or(drawn);
        let mut outcome = Ok(());
        for &block in alternatives[first..].iter().chain(&alternatives[..first]) {
            outcome = self.attempt(|builder| builder.block(block));
            if !self.may_retry(&outcome) {
                break;
            }
        }
        outcome
    }

    /// Turns down a line of a kind that a later `where lines("2") <= k` has no more room for.
    fn keep_line_counts(&self, block: &Block) -> Met<'a, ()> {
        for &kind in &block.line_kinds {
            let body = self.spec.line_kinds[kind].body;
            let mut rules =
                self.spec.blocks[self.spec.blocks[body].parent.unwrap_or(ROOT)].conditions();
            let is_limit = |test: &Expr| {
                test.sides().is_some_and(|(count, limit, _)| {
                    *count == Expr::Lines(kind) && !limit.any(|part| matches!(part, Expr::Lines(_)))
                })
            };
            if let Some(broken) =
                rules.find(|rule| is_limit(&rule.test) && !self.memory.holds(rule))
            {
                return Err(Obstacle::condition(broken));
            }
        }
        Ok(())
    }

    pub fn may_retry(&self, outcome: &Met<'a, ()>) -> bool {
        outcome.is_err_and(|obstacle| {
            self.patience >= 0 && !matches!(obstacle.cause, Cause::Size | Cause::Stopped)
        })
    }

    pub fn go_on(&self) -> Met<'a, ()> {
        match (self.analysis.must_stop)() {
            true => Err(Cause::Stopped.at(Place::START)),
            false => Ok(()),
        }
    }

    /// Refuses before the memory is taken.
    pub fn make_room(&self, items: usize, width: i128, place: Place) -> Met<'a, ()> {
        self.go_on()?;
        let bytes = (items as i128)
            .saturating_mul(width)
            .saturating_add(self.text.len() as i128);
        match bytes > self.limit as i128 {
            true => Err(Cause::Size.at(place)),
            false => Ok(()),
        }
    }

    pub fn bounds(&self, id: VariableId) -> Met<'a, Interval> {
        let variable = &self.spec.variables[id];
        match defined(self.memory.bounds(variable), variable.place)? {
            (low, high) if low <= high => Ok(Interval::new(low, high)),
            _ => Err(Cause::EmptyRange(&variable.name).at(variable.place)),
        }
    }
}

pub fn defined<'a, T>(value: Result<T, Undefined>, place: Place) -> Met<'a, T> {
    value.map_err(|cause| Cause::Undefined(cause).at(place))
}
