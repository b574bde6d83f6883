//! Looks at the words that no phrase took: do they weaken a rule, or make one that was missed?

use std::sync::LazyLock;

use super::bind::Names;
use super::{Property, Rule};
use crate::draft::statement::language::{Atom, Operator, Pattern, Sentence, Term};
use crate::draft::statement::sections::Part;

/// Words that turn what stands near them into something other than a plain promise.
const HEDGES: &str = "if not no none never neither nor unless except otherwise when either or exist \
    some atleast atmost may can might could adjacent consecutive";

/// Words that show a promise, even in what looks like an explanation.
const SIGNS_OF_A_RULE: &str = "guaranteed distinct exactly atleast atmost no never none always \
    exist sorted order valid correct divisible multiple coincide intersect overlap permutation connected \
    reachable once twice convex collinear same must image blank random randomly uniformly except clockwise \
    counterclockwise consistent unique loop multiedge cycle";

/// Words that add nothing to a constraint.
const FILLERS: &str = "is all each and of in input value integer number given contain has with \
    that which it its they them their these this those there only guaranteed satisfying satisfy such here \
    letter character element sequence array graph edge form represent for any case as well so hold condition \
    english alphabet ith next line pair vertex query other where you note please also by to from on first list \
    described respectively then follow description data ie strictly length meet constraint additionally \
    point position coordinate segment name location numerical following kind type do structure moreover furthermore besides addition will total per using grid matrix cell road along through";

/// Where a sentence turns to explaining what a value means.
static EXPLANATION: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::new(
        "— | where | denote/denoting/denoted/represent/representing/describe/describing/indicate/indicating \
         | mean/meaning/stand/standing/correspond/corresponding/specifying/giving/showing | count | is ith",
    )
});

/// Sentences that rule nothing out, whatever else they say.
static REMARK: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::new(
        "$value bit | specificator/specifier/cin/cout/scanf | fast [ input ] | not bounded/limited/guaranteed/necessarily \
         | no [ additional ] constraint/limit/bound/restriction | may/might/can/could | it is possible that | see/refer [ to ] [ $word ] sample/example/note \
         | next format/form | is as follow | in format",
    )
});

static NO_PROMISE: LazyLock<Pattern> = LazyLock::new(|| Pattern::new("not guaranteed"));

/// A sentence, after its phrases have been read.
pub struct Review<'a> {
    pub names: &'a Names<'a>,
    pub sentence: &'a Sentence,
    /// Whether the layout has a field from it.
    pub introduces: bool,
    pub has_subject: bool,
    pub used: Vec<bool>,
    /// Where a formula could not be read.
    pub failed: Vec<usize>,
}

impl Review<'_> {
    /// The rules that stand, and whether they are all that the sentence says.
    /// Each rule comes with the atom that it starts at.
    pub fn verdict(&self, found: Vec<(usize, Rule)>) -> (Vec<Rule>, bool) {
        let atoms = &self.sentence.atoms;
        // "The graph may be disconnected", "it is not guaranteed that the values are distinct"
        let permits =
            self.leftovers().any(|(_, atom)| atom.is("may might could")) || NO_PROMISE.is_in(atoms);
        if permits
            && !self.introduces
            && !self.sentence.has("atmost atleast exactly only never")
            && self.sentence.compared_names().next().is_none()
        {
            let rules = found.into_iter().map(|(_, rule)| rule);
            return (
                rules.filter(|rule| self.is_alphabet(rule)).collect(),
                NO_PROMISE.is_in(atoms) || !self.sentence.has("guaranteed"),
            );
        }
        let clauses = clauses(atoms);
        let stands =
            |(at, rule): &(usize, Rule)| self.is_alphabet(rule) || !self.is_hedged(*at, &clauses);
        let (kept, dropped): (Vec<_>, Vec<_>) = found.into_iter().partition(stands);
        let kept: Vec<_> = kept.into_iter().map(|(_, rule)| rule).collect();
        let dropped: Vec<_> = dropped.into_iter().map(|(at, _)| at).collect();
        let is_understood =
            match self.sentence.part == Part::Input && !self.sentence.has("guaranteed") {
                true => self.is_description(&kept, &dropped),
                false => dropped.is_empty() && self.is_whole_promise(&kept),
            };
        (kept, is_understood)
    }

    fn leftovers(&self) -> impl Iterator<Item = (usize, &Atom)> {
        self.sentence
            .atoms
            .iter()
            .enumerate()
            .filter(|(at, _)| !self.used[*at])
    }

    /// A character that is mentioned belongs to the alphabet, under whatever condition.
    fn is_alphabet(&self, rule: &Rule) -> bool {
        match rule {
            Rule::Among(id, _) => self.names.is_text(*id),
            rule => matches!(rule, Rule::Letters(..) | Rule::Is(_, Property::Text)),
        }
    }

    fn is_hedged(&self, at: usize, clauses: &[usize]) -> bool {
        let mut hedges = self.leftovers().filter(|(_, atom)| atom.is(HEDGES));
        hedges.any(|(hedge, atom)| {
            let is_condition = atom.is("if when unless");
            let reaches_back = is_condition || (atom.is("or except") && !self.introduces);
            let is_near = clauses[hedge] == clauses[at] && (hedge < at + 2 || reaches_back);
            is_near || (is_condition && !self.introduces && clauses[hedge] == 0)
        })
    }

    fn explanation(&self) -> Option<usize> {
        let atoms = &self.sentence.atoms;
        (0..atoms.len()).find(|&at| EXPLANATION.at(atoms, at).is_some())
    }

    /// In a constraint or a guarantee, every word counts.
    fn is_whole_promise(&self, kept: &[Rule]) -> bool {
        let defines = |&from: &usize| self.sentence.atoms[from].is("where denote represent");
        let explanation = self.explanation().filter(defines);
        let has_graph = kept.iter().any(|rule| matches!(rule, Rule::Graph(_)));
        self.leftovers().all(|(at, atom)| {
            // The `G` of "the graph G is simple".
            let is_title = has_graph && matches!(atom.single(), Some(Term::Name(_)));
            let is_explained =
                explanation.is_some_and(|from| at >= from) && !atom.is(SIGNS_OF_A_RULE);
            is_filler(atom) || is_title || is_explained
        })
    }

    /// Most prose about the input tells what the values mean, in words that rule nothing out.
    fn is_description(&self, kept: &[Rule], dropped: &[usize]) -> bool {
        let atoms = &self.sentence.atoms;
        if !self.introduces && REMARK.is_in(atoms) && (kept.is_empty() || !self.sentence.has("not"))
        {
            return true;
        }
        // "if t = 1, the cell is black"
        let is_definition = |at: &usize| matches!(&atoms[*at], Atom::Chain(chain) if chain.relations == [Operator::Equal]);
        let shows_rule = |atom: &Atom| match self.introduces {
            true => atom.is(SIGNS_OF_A_RULE) && !atom.is("exactly"),
            false => {
                atom.is(SIGNS_OF_A_RULE)
                    || (atom.is("not") && !self.sentence.has("if otherwise mean"))
            }
        };
        let is_about_values = self.introduces
            || self.has_subject
            || !kept.is_empty()
            || self.explanation().is_some()
            || self.sentence.used.contains(&true)
            || self.sentence.has("follow case description ith format");
        self.failed.iter().chain(dropped).all(is_definition)
            && self
                .leftovers()
                .all(|(_, atom)| !shows_rule(atom) && (is_about_values || is_filler(atom)))
    }
}

fn is_filler(atom: &Atom) -> bool {
    atom.is(FILLERS) || atom.is_mark(".,:;()—")
}

/// For each atom, the number of its clause. A bracket is a clause of its own.
fn clauses(atoms: &[Atom]) -> Vec<usize> {
    let (mut open, mut current) = (Vec::new(), 0);
    let clause = |(at, atom): (usize, &Atom)| {
        match atom {
            Atom::Mark('(') => open.push(std::mem::replace(&mut current, at + 1)),
            Atom::Mark(')') => current = open.pop().unwrap_or(current),
            Atom::Mark('—' | ';') => current = at + 1,
            _ => {}
        }
        current
    };
    atoms.iter().enumerate().map(clause).collect()
}
