//! Takes an input of many tests apart, and puts one together.

use whittle_checkers::spec::*;

use super::playback::Playback;
use crate::spec::analysis::Analysis;
use crate::spec::writer::write;

/// The shape of a spec that is a first line of single values, or none, and then one `repeat`.
pub struct Tests<'a> {
    analysis: &'a Analysis,
    pub repeat: &'a Repeat,
    /// How many values the first line has.
    header: usize,
    /// Which of them counts the tests, if the input states that.
    count: Option<usize>,
}

impl<'a> Tests<'a> {
    /// `None` also when a round says something of another, as edges and sorted rows do.
    pub fn of(analysis: &'a Analysis) -> Option<Self> {
        let spec = &analysis.spec;
        let statements = spec.blocks[ROOT].statements.iter();
        let mut statements = statements
            .filter(|it| !matches!(it, Statement::Where(_)))
            .peekable();
        let first_line = statements.next_if(|it| matches!(it, Statement::Line(_)));
        let header: Vec<_> = first_line
            .into_iter()
            .flat_map(Statement::variables)
            .collect();
        let Statement::Repeat(repeat) = statements.next()? else {
            return None;
        };
        let count = header
            .iter()
            .position(|&id| repeat.extent.least == Expr::Variable(id));
        let is_single = |&id: &VariableId| {
            spec.variables[id].axes.is_empty() && spec.variables[id].text().is_none()
        };
        let is_plain = header.iter().all(is_single)
            && (count.is_some() || repeat.extent.most.is_some())
            && statements
                .all(|it| matches!(it, Statement::Line(_)) && it.variables().next().is_none());
        let are_independent = matches!(repeat.structure, Structure::Plain)
            && !repeat.distinct
            && spec.blocks[repeat.body].listed.is_empty()
            && spec.line_kinds.iter().all(|kind| kind.body != repeat.body)
            && spec
                .columns(repeat.body)
                .all(|id| spec.variables[id].order.is_free());
        (is_plain && are_independent).then_some(Self {
            analysis,
            repeat,
            header: header.len(),
            count,
        })
    }

    pub fn split(&self, input: &str) -> Option<Vec<String>> {
        let pieces = self.analysis.spec.pieces(input).ok()?;
        let (header, rounds) = self.parts(&pieces);
        rounds
            .chunks(1)
            .map(|round| self.print(header, round))
            .collect()
    }

    pub fn join(&self, inputs: &[&str]) -> Option<String> {
        let read = inputs
            .iter()
            .map(|input| self.analysis.spec.pieces(input).ok());
        let read = read.collect::<Option<Vec<_>>>()?;
        let parts: Vec<_> = read.iter().map(|pieces| self.parts(pieces)).collect();
        let header = parts.first()?.0;
        let is_alike = |other: &[Piece]| {
            (0..self.header).all(|at| Some(at) == self.count || other[at] == header[at])
        };
        parts
            .iter()
            .all(|(other, _)| is_alike(other))
            .then_some(())?;
        let rounds: Vec<_> = parts.into_iter().flat_map(|(_, rounds)| rounds).collect();
        self.print(header, &rounds)
    }

    /// The first line, and each round.
    fn parts<'p>(&self, pieces: &'p [Piece]) -> (&'p [Piece], Vec<&'p [Piece]>) {
        let (header, list) = pieces.split_at(self.header);
        let mut depth = 0;
        let rounds = list[1..list.len() - 1].split_inclusive(|piece| {
            depth += i32::from(*piece == Piece::Open) - i32::from(*piece == Piece::Close);
            depth == 0
        });
        (header, rounds.collect())
    }

    /// `None` unless just these values make a valid input.
    fn print(&self, header: &[Piece], rounds: &[&[Piece]]) -> Option<String> {
        let mut pieces = [header, &[Piece::Open], &rounds.concat(), &[Piece::Close]].concat();
        if let Some(at) = self.count {
            pieces[at] = Piece::Value(rounds.len() as i128);
        }
        let spec = &self.analysis.spec;
        // A bound on the count must not make the writer pad the input out.
        let limit = 64 * pieces.len() + self.analysis.heaviest as usize + (1 << 20);
        let text = write(
            spec,
            &mut Playback::new(self.analysis, &pieces, None),
            limit,
        )?;
        (spec.pieces(&text).ok()? == pieces).then_some(text)
    }
}
