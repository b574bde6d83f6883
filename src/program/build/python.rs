//! Telling Python 3, PyPy and Python 2 apart, which share an extension.

use super::language::{Family, Language, Languages};
use super::source::SourceFile;
use super::tokens::{self, Token};
use super::{BuildError, Outcome, Program};

const GONE_IN_PYTHON_3: [&str; 2] = ["raw_input", "xrange"];

const ONLY_IN_PYPY: [&str; 2] = ["pypyjit", "__pypy__"];

/// Builds a `.py` file in the version that it is written in. `usual` is the one for its extension.
pub(super) fn build(
    source: &SourceFile,
    usual: &Language,
    languages: &Languages,
    build_as: impl Fn(&Language) -> Result<Outcome<Program>, BuildError>,
) -> Result<Outcome<Program>, BuildError> {
    let build_as = |language: &Language| match line_not_in_utf8(source) {
        Some(line) if language.family == Family::Python => Ok(Outcome::refused(format!(
            "{}:{line}: the file is not UTF-8, and Python refuses it even in a comment. Save it as UTF-8",
            source.name()
        ))),
        _ => build_as(language),
    };
    if let Some(key) = named_by_shebang(&source.text) {
        return build_as(languages.built_in(key));
    }
    let tokens = tokens::scan(&source.text, Family::Python);
    let dialect = if looks_like_python_2(&tokens) {
        Some((
            "python2",
            "is written in Python 2",
            "it is Python 2, and runs as that",
        ))
    } else {
        (usual.key != "pypy" && needs_pypy(&source.text, &tokens)).then_some((
            "pypy",
            "imports what only PyPy has",
            "it imports what only PyPy has, and runs under that",
        ))
    };
    if let Some((key, reason, note)) = dialect {
        return match build_as(languages.built_in(key)) {
            Ok(Outcome::Ready(mut program)) => {
                program.notes.push(note.to_owned());
                Ok(Outcome::Ready(program))
            }
            Ok(Outcome::Refused(_)) => build_as(usual),
            Err(error @ BuildError::MissingTool { .. }) => Err(BuildError::Unusable(format!(
                "{} {reason}. {error}",
                source.name()
            ))),
            Err(error) => Err(error),
        };
    }
    // Python 2 also takes some mistakes of Python 3, such as mixed tabs, so it is only suggested.
    let mut outcome = build_as(usual)?;
    if let Outcome::Refused(error) = &mut outcome
        && let Ok(Outcome::Ready(_)) = build_as(languages.built_in("python2"))
    {
        let name = source.name();
        error.hint = Some(format!("if this is Python 2, give it as 'python2 {name}'"));
    }
    Ok(outcome)
}

/// The first line that Python 3 cannot read, in a file that declares no encoding. Only a plain
/// start would object, and only as it ran.
fn line_not_in_utf8(source: &SourceFile) -> Option<usize> {
    let good = str::from_utf8(&source.bytes).err()?.valid_up_to();
    let declares = |line: &str| {
        line.trim_start().starts_with('#') && (line.contains("coding:") || line.contains("coding="))
    };
    let is_declared = source.bytes.starts_with("\u{feff}".as_bytes())
        || source.text.lines().take(2).any(declares);
    (!is_declared && !source.needs_cleaning())
        .then(|| source.bytes[..good].split(|&byte| byte == b'\n').count())
}

/// Whether it imports a module of PyPy's without providing for its absence.
fn needs_pypy(text: &str, tokens: &[Token]) -> bool {
    let has = |words: &[&str]| {
        tokens
            .iter()
            .any(|token| words.iter().any(|word| token.is(word)))
    };
    let may_provide = has(&[
        "except",
        "suppress",
        "implementation",
        "python_implementation",
        "version",
        "builtin_module_names",
    ]);
    let imports_it = |line: &str| {
        let line = if may_provide { line } else { line.trim_start() };
        let code = line.split('#').next().unwrap_or(line);
        (code.starts_with("import ") || code.starts_with("from "))
            && ONLY_IN_PYPY.iter().any(|name| code.contains(name))
    };
    has(&ONLY_IN_PYPY) && text.lines().any(imports_it)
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
    // A mere name may be a parameter's.
    let is_used = |name: &str| {
        tokens.windows(2).any(|pair| {
            (pair[0].is(name) && pair[1] == Token::Mark('('))
                || (pair[0] == Token::Mark('=') && pair[1].is(name))
        })
    };
    let provides_for_both = ["version_info", "version", "except", "six"]
        .into_iter()
        .any(has);
    tokens.windows(2).any(is_print_statement)
        || (!provides_for_both
            && GONE_IN_PYTHON_3
                .into_iter()
                .any(|name| is_used(name) && !is_defined(name)))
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
            "def solve(raw_input): return len(raw_input)",
        ] {
            assert!(!is_old(text), "{text}");
        }
    }
}
