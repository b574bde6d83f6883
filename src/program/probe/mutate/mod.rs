//! Rewriting C or C++ so that one build holds many mutants, of which a run chooses one.
//!
//! No types are known here. So each change is one that compiles for any type, with the help of
//! prelude.h; the few that still do not are dropped by their lines.

mod expressions;
mod tree;

use super::mutants::Mutant;
use tree::{Item, Kind};

const PRELUDE: &str = include_str!("prelude.h");

/// More make the build slow, and no budget would run them.
const MOST_MUTANTS: usize = 3000;

/// Statements that start so do nothing at run time, or only check the program itself.
const INERT: [&str; 12] = [
    "typedef",
    "using",
    "static",
    "constexpr",
    "static_assert",
    "assert",
    "goto",
    "struct",
    "class",
    "enum",
    "ios",
    "ios_base",
];

pub struct Rewrite<'a> {
    source: &'a str,
    /// Numbered from 1.
    pub mutants: Vec<Mutant>,
    /// Offsets and texts, each with its mutant's place. At one offset they are in the right order.
    insertions: Vec<(usize, String, usize)>,
}

/// The text that goes around some code, in which `#` is the mutant's number.
struct Wrap {
    before: String,
    after: String,
    /// What the mutant has in place of the code; empty if it drops it.
    becomes: String,
}

impl Wrap {
    fn new(before: &str, after: &str, becomes: impl Into<String>) -> Wrap {
        Wrap {
            before: before.to_owned(),
            after: after.to_owned(),
            becomes: becomes.into(),
        }
    }
}

impl<'a> Rewrite<'a> {
    pub fn of(source: &'a str) -> Rewrite<'a> {
        let mut rewrite = Rewrite {
            source,
            mutants: Vec::new(),
            insertions: Vec::new(),
        };
        rewrite.declarations(&tree::parse(source));
        rewrite.insertions.sort_by_key(|(offset, ..)| *offset);
        rewrite
    }

    /// The source with the mutants that are kept. Lines keep their numbers.
    pub fn text(&self, is_kept: impl Fn(&Mutant) -> bool) -> String {
        let (mut text, mut copied) = (format!("{PRELUDE}#line 1\n"), 0);
        for (offset, insertion, mutant) in &self.insertions {
            if is_kept(&self.mutants[*mutant]) {
                text += &self.source[std::mem::replace(&mut copied, *offset)..*offset];
                text += insertion;
            }
        }
        text + &self.source[copied..]
    }

    /// Adds a mutant of `code`, around those that `within` adds. The report shows `shown` changing.
    fn wrap(&mut self, code: &[Item], shown: &[Item], wrap: Wrap, within: impl FnOnce(&mut Self)) {
        let ([first, ..], [.., last], true) = (code, code, self.mutants.len() < MOST_MUTANTS)
        else {
            return;
        };
        // A copy of a literal that spans lines would move all the lines after it.
        if wrap.before.contains('\n') || wrap.after.contains('\n') {
            return within(self);
        }
        let line = self.source[..first.span.start].matches('\n').count() as u32 + 1;
        self.mutants.push(Mutant {
            line,
            from: self.spelled(shown),
            to: wrap.becomes,
        });
        let (mutant, number) = (self.mutants.len() - 1, format!("({}", self.mutants.len()));
        let [before, after] = [wrap.before, wrap.after].map(|it| it.replacen("(#", &number, 1));
        self.insertions
            .push((first.span.start, format!(" {before}"), mutant));
        within(self);
        self.insertions.push((last.span.end, after, mutant));
    }

    /// The code on one line, without its comments.
    fn spelled(&self, items: &[Item]) -> String {
        let mut text = String::new();
        for (at, item) in items.iter().enumerate() {
            if at > 0 && items[at - 1].span.end < item.span.start {
                text.push(' ');
            }
            text += item.text;
            if let Kind::Group(bracket) = item.kind {
                text += &self.spelled(&item.inner);
                text.push(char::from(
                    bracket as u8 + if bracket == '(' { 1 } else { 2 },
                ));
            }
        }
        text
    }

    /// Outside functions, where only their bodies are of interest.
    fn declarations(&mut self, items: &[Item]) {
        for declaration in items.split_inclusive(|it| it.is(";") || it.opens('{')) {
            let Some((body, head)) = declaration.split_last().filter(|it| it.0.opens('{')) else {
                continue;
            };
            let is_scope = |it: &Item| it.is_any(&["struct", "class", "namespace", "union"]);
            let is_function = head.iter().any(|it| it.opens('('))
                && !head.last().is_some_and(|it| it.is("="))
                && (head.last().is_some_and(|it| it.opens('(')) || !head.iter().any(is_scope));
            match is_function {
                true => self.statements(&body.inner),
                false => self.declarations(&body.inner),
            }
        }
    }

    fn statements(&mut self, mut items: &[Item]) {
        while !items.is_empty() {
            items = &items[self.statement(items).min(items.len())..];
        }
    }

    /// Takes the first statement, or only its head if it has a body. Returns how many items that was.
    fn statement(&mut self, items: &[Item]) -> usize {
        let through = |mark| {
            1 + items
                .iter()
                .position(|it| it.is(mark))
                .unwrap_or(items.len())
        };
        match items {
            [block, ..] if block.opens('{') => {
                self.statements(&block.inner);
                1
            }
            [word, ..] if word.is_any(&["else", "do", "try", ";"]) => 1,
            [word, second, ..] if word.is("case") || second.is(":") => through(":"),
            [word, second, ..] if word.is("if") && second.is("constexpr") => 3,
            [word, head, next, ..] if word.kind == Kind::Word && head.opens('(') => {
                let is_keyword = word.is_any(&["if", "while", "for", "switch", "catch"]);
                let has_body = next.opens('{') || next.kind == Kind::Word;
                if is_keyword || (has_body && !word.is("return")) {
                    self.head(word, &head.inner);
                    return 2;
                }
                self.simple(&items[..through(";") - 1]);
                through(";")
            }
            _ => {
                self.simple(&items[..through(";") - 1]);
                through(";")
            }
        }
    }

    /// What stands in brackets after a keyword, or after a macro such as `rep`.
    fn head(&mut self, word: &Item, items: &[Item]) {
        let parts: Vec<_> = items.split(|it| it.is(";")).collect();
        let declares = |items: &[Item]| is_declaration(items) && items.iter().any(|it| it.is("="));
        match (word.text, &parts[..]) {
            ("if", [.., condition]) if !declares(condition) => self.branch(condition),
            ("while", [condition]) if !declares(condition) => self.expression(condition),
            ("for", [start, condition, _]) => {
                self.initialisers(start);
                self.expression(condition);
            }
            ("if" | "while" | "for" | "switch" | "catch", _) => {}
            _ => {
                let bounds: Vec<_> = items.split(|it| it.is(",")).skip(1).collect();
                match bounds[..] {
                    [end] => self.nudge(end, &["lower"]),
                    [start, end] => {
                        self.nudge(start, &["raise"]);
                        self.nudge(end, &["lower"]);
                    }
                    _ => {}
                }
            }
        }
    }

    /// A statement that has no body, without its semicolon.
    fn simple(&mut self, items: &[Item]) {
        let is_setup = |it: &Item| it.is_any(&["tie", "sync_with_stdio", "reserve"]);
        match items {
            [] => {}
            [first, ..] if first.is_any(&INERT) => {}
            [_, rest @ ..] if rest.iter().any(is_setup) => {}
            [first, value @ ..] if first.is("return") && !value.is_empty() => self.value(value),
            _ if is_declaration(items) => self.initialisers(items),
            _ => {
                let dropped = Wrap::new("if (whittle_is(#, 1)) {} else ", "", "");
                self.wrap(items, items, dropped, |it| it.accumulation(items));
            }
        }
    }

    /// A total that is kept with `+=` may be kept in too few bits.
    fn accumulation(&mut self, items: &[Item]) {
        let place = items.split(|it| it.is_any(&["+=", "-=", "*="])).next();
        let is_plain = |place: &&[Item]| {
            place.len() < items.len()
                && expressions::is_pure(place)
                && !items.iter().any(|it| it.is_any(&[",", "?"]))
        };
        let Some(place) = place.filter(is_plain) else {
            return self.expression(items);
        };
        let name = self.spelled(place);
        let after = format!(", whittle_squeeze(#, {name})");
        let squeezed = Wrap::new("", &after, format!("{name}, kept in an int"));
        self.wrap(items, place, squeezed, |it| it.expression(items));
    }

    /// The values that a declaration gives with `=`.
    fn initialisers(&mut self, items: &[Item]) {
        let is_number = items.first().is_some_and(expressions::is_number_type);
        for declarator in items.split(|it| it.is(",")) {
            let Some(at) = declarator.iter().position(|it| it.is("=")) else {
                continue;
            };
            let is_pointer = declarator[..at].iter().any(|it| it.is("*"));
            match &declarator[at + 1..] {
                [zero] if zero.is("0") && is_number && !is_pointer => {
                    self.nudge_within(&declarator[at + 1..], declarator, &["raise", "lower"]);
                }
                value => self.value(value),
            }
        }
    }
}

/// Whether it starts with a type and then a name.
fn is_declaration(items: &[Item]) -> bool {
    let is_part_of_type = |it: &&Item| it.opens('<') || it.is_any(&["*", "&", "&&"]);
    match items {
        [first, ..] if first.is_any(&["auto", "const"]) => true,
        [first, scope, rest @ ..] if first.kind == Kind::Word && scope.is("::") => {
            is_declaration(rest)
        }
        [_, arguments, scope, rest @ ..] if arguments.opens('<') && scope.is("::") => {
            is_declaration(rest)
        }
        [first, rest @ ..] if first.kind == Kind::Word => {
            let marks = rest.iter().take_while(is_part_of_type).count();
            let is_name = |it: &Item| it.kind == Kind::Word && !it.is_any(&["and", "or", "xor"]);
            // `a * b > c` and `a && b` are conditions, but `Node *p = q` is not.
            let is_product = marks > 0
                && !rest[0].opens('<')
                && rest
                    .get(marks + 1)
                    .is_none_or(|it| !it.is_any(&["=", ",", "["]))
                && rest.len() > marks + 1;
            rest.get(marks).is_some_and(is_name) && !is_product && !first.is("not")
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn changes(body: &str) -> Vec<String> {
        let source = format!("int a[5 + 1]; struct S {{ void f() {{ {body} }} }};");
        let mutants = Rewrite::of(&source).mutants;
        Vec::from_iter(mutants.iter().map(|it| format!("{} => {}", it.from, it.to)))
    }

    #[test]
    fn each_kind_of_slip_is_made() {
        for (body, change) in [
            ("if (a[i] < b) f();", "a[i] < b => a[i] <= b"),
            ("if (a[i] < b) f();", "a[i] < b => false"),
            ("if (a[i] < b) f();", "f() => "),
            ("while (x && y.z) {}", "y.z => true"),
            ("return p or q;", "p => false"),
            ("ll y = a * b % M;", "a * b % M => a * b"),
            ("ll y = a * b % M;", "a * b => int(a * b)"),
            ("s += x;", "s => s, kept in an int"),
            ("return n - k;", "n - k => n + k"),
            ("return n - 1;", "n - 1 => n - 2"),
            ("ll best = 0;", "ll best = 0 => ll best = -1"),
            ("rep(i, 0, n) {}", "n => n - 1"),
            (
                "sort(all(v), [](P* a, P* b) { return a->x > b->x; });",
                "a->x > b->x => a->x >= b->x",
            ),
        ] {
            assert!(
                changes(body).contains(&change.to_owned()),
                "{:?}",
                changes(body)
            );
        }
    }

    #[test]
    fn types_comments_and_text_are_left_alone() {
        for body in [
            "std::vector<pair<int, int>> v(n); map<int, Node*>::iterator it; Node* p = 0, *q;",
            "// a < b\n /* x = 1; */ string s = \"a < b; }\"; char c = '}';",
            "\n#define F(a) a < 1; \\\n x = 2;\n assert(n > 0); cin.tie(0);",
        ] {
            assert_eq!(changes(body), [""; 0], "{body}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_text_keeps_its_lines(body in r#"(if|for|rep|return|int|[abé01 \n(){}\[\]<>=+*%&|?:;,"'/#\\R]){0,60}"#) {
            let source = format!("void f() {{ {body} }}");
            let rewrite = Rewrite::of(&source);
            prop_assert!(rewrite.text(|_| false).ends_with(&source));
            prop_assert_eq!(rewrite.text(|_| true).lines().count(), rewrite.text(|_| false).lines().count());
        }
    }
}
