//! Telling Python 2 from Python 3, which share an extension.

use super::language::{Family, Language, Languages};
use super::source::SourceFile;
use super::tokens::{self, Token};
use super::{BuildError, Outcome, Program};

const GONE_IN_PYTHON_3: [&str; 2] = ["raw_input", "xrange"];

/// Builds a `.py` file in the version that it is written in. `usual` is the one for its extension.
pub(super) fn build(
    source: &SourceFile,
    usual: &Language,
    languages: &Languages,
    build_as: impl Fn(&Language) -> Result<Outcome<Program>, BuildError>,
) -> Result<Outcome<Program>, BuildError> {
    if let Some(key) = named_by_shebang(&source.text) {
        return build_as(languages.built_in(key));
    }
    let as_python_2 = || build_as(languages.built_in("python2"));
    if looks_like_python_2(&tokens::scan(&source.text, Family::Python)) {
        match as_python_2() {
            Ok(Outcome::Ready(mut program)) => {
                program
                    .notes
                    .push("it is Python 2, and runs as that".to_owned());
                return Ok(Outcome::Ready(program));
            }
            Ok(Outcome::Refused(_)) => return build_as(usual),
            Err(error @ BuildError::MissingTool { .. }) => {
                let name = source.name();
                return Err(BuildError::Unusable(format!(
                    "{name} is written in Python 2. {error}"
                )));
            }
            Err(error) => return Err(error),
        }
    }
    // Python 2 also takes some mistakes of Python 3, such as mixed tabs, so it is only suggested.
    let mut outcome = build_as(usual)?;
    if let Outcome::Refused(error) = &mut outcome
        && let Ok(Outcome::Ready(_)) = as_python_2()
    {
        let name = source.name();
        error.hint = Some(format!("if this is Python 2, give it as 'python2 {name}'"));
    }
    Ok(outcome)
}

/// The key of the language that the first line asks for, if that is not plain Python 3.
fn named_by_shebang(text: &str) -> Option<&'static str> {
    let line = text.lines().next()?.strip_prefix("#!")?;
    [("python2", "python2"), ("pypy3", "pypy")]
        .into_iter()
        .find_map(|(sign, key)| line.contains(sign).then_some(key))
}

/// Whether it has a `print` statement, or calls what only Python 2 has without providing for 3.
fn looks_like_python_2(tokens: &[Token]) -> bool {
    let is_print_statement = |pair: &[Token]| {
        pair[0].is("print")
            && match &pair[1] {
                Token::Word(next) => {
                    !["if", "else", "and", "or", "for", "in", "is", "as"].contains(&next.as_str())
                }
                next => matches!(next, Token::Text(_) | Token::Mark('>')),
            }
    };
    let is_defined = |name: &str| {
        tokens.windows(2).any(|pair| {
            (pair[0].is(name) && pair[1] == Token::Mark('='))
                || (pair[0].is("def") && pair[1].is(name))
        })
    };
    let has = |word: &str| tokens.iter().any(|token| token.is(word));
    let provides_for_both = ["version_info", "version", "except", "six"]
        .into_iter()
        .any(has);
    tokens.windows(2).any(is_print_statement)
        || (!provides_for_both
            && GONE_IN_PYTHON_3
                .into_iter()
                .any(|name| has(name) && !is_defined(name)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_code_that_needs_python_2_is_taken_for_it() {
        let is_old = |text| looks_like_python_2(&tokens::scan(text, Family::Python));
        for text in [
            "print 'a'",
            "if x: print x",
            "print >>f, 1",
            "print(raw_input())",
        ] {
            assert!(is_old(text), "{text}");
        }
        for text in [
            "print('print x') # print y",
            "xrange = range\nxrange(3)",
            "p = print if x else f",
            "print\nx = 1",
        ] {
            assert!(!is_old(text), "{text}");
        }
    }
}
