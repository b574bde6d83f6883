//! Telling Python 2 from Python 3, which share an extension.

use super::tokens::Token;

const GONE_IN_PYTHON_3: [&str; 2] = ["raw_input", "xrange"];

/// The key of the language that the first line asks for, if that is not plain Python 3.
pub(super) fn named_by_shebang(text: &str) -> Option<&'static str> {
    let line = text.lines().next()?.strip_prefix("#!")?;
    [("python2", "python2"), ("pypy3", "pypy")]
        .into_iter()
        .find_map(|(sign, key)| line.contains(sign).then_some(key))
}

/// Whether it has a `print` statement, or calls what only Python 2 has without providing for 3.
pub(super) fn looks_like_python_2(tokens: &[Token]) -> bool {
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
    let provides_for_both = ["version_info", "version", "NameError", "six"]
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
    use crate::program::language::Family;
    use crate::program::tokens;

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
