//! Lines that prose draws in passing, as it does for each kind of query.

use std::sync::LazyLock;

use super::picture::Drawn;
use crate::draft::statement::language::{Atom, Operator, Pattern, Row, Sentence, Term};
use crate::draft::statement::sections::Part;

const MAX_FORMS: usize = 20;

/// The lines that a part's sentences show.
pub fn forms_in(sentences: &[Sentence], part: Part) -> Vec<Drawn> {
    let own = sentences.iter().enumerate().filter(|(_, sentence)| {
        sentence.part == part && (sentence.row.is_none() || part == Part::Story)
    });
    let forms = own.flat_map(|(number, sentence)| forms_of(sentence, number));
    forms.take(MAX_FORMS).collect()
}

/// The lines that a sentence is, spells out or quotes.
pub fn forms_of(sentence: &Sentence, number: usize) -> Vec<Drawn> {
    if let Some(row) = &sentence.row {
        return Vec::from_iter(Drawn::of(row, number));
    }
    // `PUSH x: add x`
    if let Some((label, _)) = sentence.text.split_once(':')
        && label.len() < 20
        && label.split(' ').next().is_some_and(|word| {
            word.len() > 2 && word.bytes().all(|letter| letter.is_ascii_uppercase())
        })
    {
        return Vec::from_iter(quoted_line(&Term::Literal(label.into()), number));
    }
    let atoms = &sentence.atoms;
    if let [label, mark, ..] = &atoms[..]
        && let Some(label) = label.single().filter(|_| mark.is_mark(":—("))
    {
        return match label {
            Term::Integer(_) => Vec::from_iter(drawn(vec![label.clone()], number)),
            _ => Vec::from_iter(quoted_line(label, number)),
        };
    }
    let runs = atoms.chunk_by(|one, other| one.single().is_some() && other.single().is_some());
    let is_announced = atoms.iter().any(|atom| atom.is("format form"));
    let is_form = |(at, run): &(usize, &[Atom])| {
        let is_name = |atom: &Atom| matches!(atom.single(), Some(Term::Name(_)));
        run.len() > 1
            && run[1..].iter().all(is_name)
            && (*at == 0 || is_announced || !is_name(&run[0]))
    };
    let spelled = runs.enumerate().filter(is_form).filter_map(|(_, run)| {
        drawn(
            run.iter().filter_map(Atom::single).cloned().collect(),
            number,
        )
    });
    let quoted = atoms
        .iter()
        .flat_map(Atom::terms)
        .filter_map(|term| quoted_line(term, number));
    spelled
        .chain(quoted.filter(Drawn::has_arguments))
        .take(MAX_FORMS)
        .collect()
}

/// The line in "if t = 1, two integers l and r follow".
pub fn branch_of(sentence: &Sentence, number: usize) -> Option<Drawn> {
    static CONDITION: LazyLock<Pattern> =
        LazyLock::new(|| Pattern::new("if $chain | if $terms is/equal $value"));
    static VALUES: LazyLock<Pattern> =
        LazyLock::new(|| Pattern::new("integer/number/string/character [ : ] $terms"));
    let atoms = &sentence.atoms;
    let condition = CONDITION.at(atoms, 0)?;
    let kind = match &atoms[condition.end - 1] {
        Atom::Chain(chain) if chain.relations == [Operator::Equal] => &chain.groups[1][0],
        atom => atom.single()?,
    };
    let values = (condition.end..atoms.len()).find_map(|at| VALUES.at(atoms, at));
    let names = values
        .into_iter()
        .flat_map(|values| atoms[values.captures[0]].terms());
    drawn(
        std::iter::once(kind).chain(names).cloned().collect(),
        number,
    )
}

fn drawn(cells: Vec<Term>, sentence: usize) -> Option<Drawn> {
    Drawn::of(
        &Row {
            cells,
            is_joined: false,
        },
        sentence,
    )
}

/// The line that a quotation draws, as in: each query is `1 x` or `2 y`.
fn quoted_line(term: &Term, sentence: usize) -> Option<Drawn> {
    let Term::Literal(text) = term else {
        return None;
    };
    let mut row = Row::read(text, true)?;
    // Only the first word is a command.
    for cell in row.cells.iter_mut().skip(1) {
        if let Term::Literal(word) = cell
            && word.chars().all(|letter| letter.is_ascii_lowercase())
        {
            *cell = Term::name(word);
        }
    }
    Drawn::of(&row, sentence)
}
