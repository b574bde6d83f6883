//! The places that a spec has for hostile content.

use whittle_checkers::spec::*;

use crate::spec::analysis::{Analysis, Counted, MAX_UNLISTED_DIMENSION};
use crate::spec::interval::Interval;

/// A first column with no more values than this tells the kind of its row.
const MAX_KINDS: i128 = 4;

pub struct Roles<'a> {
    pub analysis: &'a Analysis,
    /// Arrays and columns of numbers or words, but for sizes, vertices and kinds of row.
    pub lists: Vec<VariableId>,
    /// Numbers that occur once in a test, but for sizes.
    pub lones: Vec<VariableId>,
    /// Columns that point at items or vertices, but for the ends of a graph's edges.
    pub positions: Vec<VariableId>,
    pub strings: Vec<VariableId>,
    pub tables: Vec<VariableId>,
    /// But for counts of tests.
    pub dimensions: Vec<VariableId>,
    /// How many kinds of row there are, up to [`MAX_KINDS`].
    pub kinds: usize,
}

impl<'a> Roles<'a> {
    pub fn of(analysis: &'a Analysis) -> Self {
        let spec = &analysis.spec;
        let all = |test: &dyn Fn(VariableId, &Variable) -> bool| -> Vec<_> {
            let ids = 0..spec.variables.len();
            ids.filter(|&id| test(id, &spec.variables[id])).collect()
        };
        let is_content = |id: VariableId, variable: &Variable| {
            matches!(variable.kind, Kind::Number(_) | Kind::Word(_))
                && !analysis.traits[id].is_dimension
                && matches!(variable.role(), None | Some(Role::Index))
                && !is_kind(analysis, id)
                && !is_unlisted_count(analysis, id)
        };
        let alternatives = spec.statements().filter_map(|statement| match statement {
            Statement::OneOf(alternatives) => Some(alternatives.len() as i128),
            _ => None,
        });
        let kind_columns = all(&|id, _| is_kind(analysis, id));
        let kinds = (kind_columns.iter()).map(|&id| analysis.traits[id].range.count());
        Self {
            analysis,
            lists: all(&|id, it| {
                let is_listed = !it.axes.is_empty() || is_in_rows(analysis, id);
                is_content(id, it) && is_listed && !is_position(analysis, id) && !it.table.joined
            }),
            lones: all(&|id, it| {
                let is_single = it.axes.is_empty() && !is_in_rows(analysis, id);
                is_content(id, it) && is_single && it.number().is_some()
            }),
            positions: all(&|id, _| is_position(analysis, id)),
            strings: all(&|_, it| it.text().is_some_and(|text| text.form != Form::Unique)),
            tables: all(&|_, it| it.axes.len() == 2),
            dimensions: all(&|id, _| {
                let traits = &analysis.traits[id];
                traits.is_dimension && !matches!(traits.counts, Counted::Tests(_))
            }),
            kinds: (alternatives.chain(kinds).max()).map_or(1, |it| it.min(MAX_KINDS) as usize),
        }
    }

    pub fn range(&self, id: VariableId) -> Interval {
        self.analysis.traits[id].range
    }

    /// Whether some list, or the rows of many tests, can hold so large a number.
    pub fn lists_reach(&self, value: i128) -> bool {
        self.lists.iter().any(|&id| self.range(id).high >= value)
    }

    /// The rows that are the edges of a graph: by the spec's word, or else by their look.
    pub fn edges(&self) -> Option<(&'a Repeat, [VariableId; 2])> {
        edge_rows(self.analysis)
    }

    pub fn has_position_pair(&self) -> bool {
        self.positions.windows(2).any(|pair| pair[0] + 1 == pair[1])
    }

    pub fn has_parents(&self) -> bool {
        let mut variables = self.analysis.spec.variables.iter();
        variables.any(|it| matches!(it.role(), Some(Role::Parent { .. })))
    }

    /// The dimension that a string's length is.
    pub fn length_of(&self, id: VariableId) -> Option<VariableId> {
        match self.analysis.traits[id].is_dimension {
            true => Some(id),
            false => (self.analysis.spec.variables[id]
                .text()?
                .length
                .least
                .variables())
            .pop(),
        }
    }
}

pub fn edge_rows(analysis: &Analysis) -> Option<(&Repeat, [VariableId; 2])> {
    let repeats = || analysis.spec.repeats();
    let stated = repeats().find_map(|repeat| Some((repeat, repeat.graph()?.ends)));
    stated.or_else(|| {
        repeats()
            .filter(|_| !analysis.has_graph())
            .find_map(|repeat| {
                let columns = analysis.spec.columns(repeat.body);
                let ends: Vec<_> = columns.filter(|&id| is_position(analysis, id)).collect();
                let [from, to] = ends[..] else { return None };
                let is_alike = analysis.traits[from].among == analysis.traits[to].among;
                let has_kinds = from > 0 && is_kind(analysis, from - 1);
                let is_range = analysis.traits[from].partner.is_some();
                (is_alike && !has_kinds && !is_range).then_some((repeat, [from, to]))
            })
    })
}

/// Whether the rounds of this body are whole tests, and no rows of a list.
pub fn holds_tests(analysis: &Analysis, body: BlockId) -> bool {
    analysis.inner_sizes[body] > 0 && analysis.spec.blocks[body].statements.len() > 1
}

pub fn is_in_rows(analysis: &Analysis, id: VariableId) -> bool {
    let spec = &analysis.spec;
    let body = spec.body_around(spec.variables[id].block);
    body.is_some_and(|body| !holds_tests(analysis, body))
}

/// As the `n` of `repeat m { u v: 1..n }`: no list has its length, but pairs point among so many.
pub fn is_unlisted_count(analysis: &Analysis, id: VariableId) -> bool {
    let traits = &analysis.traits;
    let points = |at: VariableId| {
        traits[at].among == Some(id)
            && analysis.spec.variables[at].axes.is_empty()
            && is_in_rows(analysis, at)
    };
    !traits[id].is_dimension
        && traits[id].range.high <= MAX_UNLISTED_DIMENSION
        && !is_in_rows(analysis, id)
        && (id + 2..traits.len()).any(|at| points(at - 1) && points(at))
}

pub fn is_among_items(analysis: &Analysis, id: VariableId) -> bool {
    let among = analysis.traits[id].among;
    !analysis.is_value(id) || among.is_some_and(|count| is_unlisted_count(analysis, count))
}

pub fn is_position(analysis: &Analysis, id: VariableId) -> bool {
    let variable = &analysis.spec.variables[id];
    variable.number().is_some()
        && variable.axes.is_empty()
        && (variable.reference().is_some() || is_among_items(analysis, id))
        && !analysis.traits[id].is_dimension
        && variable.role() != Some(Role::Edge)
        && is_in_rows(analysis, id)
}

/// As the `t` of `t: 1..2, x: 1..1e9`.
pub fn is_kind(analysis: &Analysis, id: VariableId) -> bool {
    let spec = &analysis.spec;
    let body = spec.variables[id].block;
    let has_more =
        (spec.variables.get(id + 1)).is_some_and(|next| spec.is_within(next.block, body));
    spec.is_column(id)
        && spec.columns(body).next() == Some(id)
        && has_more
        && is_in_rows(analysis, id)
        && !analysis.traits[id].is_dimension
        && analysis.traits[id].among.is_none()
        && (2..=MAX_KINDS).contains(&analysis.traits[id].range.count())
}
