//! A formula on its way into a TeX file, where it must do nothing but be a formula.

use pulldown_latex::{Parser, Storage};

/// They would let a formula give other commands a meaning. `\char` can make the parser panic.
const REFUSED: &str = "def edef gdef xdef let futurelet global long outer protected newcommand \
    renewcommand providecommand char";

/// Harmless commands of LaTeX that the parser does not know.
const ALSO_KNOWN: &str = "over choose atop boxed phantom hphantom vphantom mbox hbox textnormal \
    textup textsc emph t space nonumber notag tag textbackslash hline end right middle limits \
    nolimits cr smash xrightarrow xleftarrow";

/// `\begin{x}` runs `\x`, so environments are listed too.
const ENVIRONMENTS: &str = "array matrix pmatrix bmatrix Bmatrix vmatrix Vmatrix smallmatrix \
    cases dcases rcases aligned alignedat gathered split subarray";

/// Each command with its backslash, and each other letter alone.
pub fn tokens(mut source: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let mut length = source.chars().next()?.len_utf8();
        if let Some(name) = source.strip_prefix('\\') {
            let word = name.len()
                - name
                    .trim_start_matches(|it: char| it.is_ascii_alphabetic())
                    .len();
            length += word.max(name.chars().next().map_or(0, char::len_utf8));
        }
        let (token, rest) = source.split_at(length);
        source = rest;
        Some(token)
    })
}

/// With the signs escaped that TeX would not print: `%`, `#`, and `&` where nothing aligns.
pub fn with_signs_escaped(source: &str) -> String {
    let is_aligned = source.contains(r"\begin");
    let escaped = |token| match token {
        "%" => r"\%",
        "#" => r"\#",
        "&" if !is_aligned => r"\&",
        token => token,
    };
    tokens(source).map(escaped).collect()
}

/// `None` if it has a command that is not known to be harmless, or leaves a brace open.
pub fn safe(source: &str) -> Option<String> {
    let source = with_signs_escaped(source);
    let (mut depth, mut rest) = (0usize, source.as_str());
    for token in tokens(&source) {
        rest = &rest[token.len()..];
        match token {
            "{" => depth += 1,
            "}" => depth = depth.checked_sub(1)?,
            "$" if depth == 0 => return None,
            // `^^5c` is a backslash.
            "^" if rest.starts_with('^') => return None,
            r"\begin" | r"\end" => {
                let (name, _) = rest.trim_start().strip_prefix('{')?.split_once('}')?;
                is_among(ENVIRONMENTS, name).then_some(())?;
            }
            _ if token.starts_with('\\') && !is_harmless(token) => return None,
            _ => {}
        }
    }
    (depth == 0).then_some(source)
}

fn is_harmless(command: &str) -> bool {
    let name = &command[1..];
    let is_known = || {
        let storage = Storage::new();
        let first = Parser::new(command, &storage).next();
        !matches!(first, Some(Err(error)) if error.to_string().contains("unknown primitive"))
    };
    !name.is_empty() && !is_among(REFUSED, name) && (is_among(ALSO_KNOWN, name) || is_known())
}

fn is_among(names: &str, name: &str) -> bool {
    names.split_whitespace().any(|it| it == name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mathematics_passes_with_its_signs_escaped() {
        assert_eq!(safe(r"x % 2 \% a & #b").unwrap(), r"x \% 2 \% a \& \#b");
        for source in [
            r"\left\lfloor \frac{a}{b} \right\rfloor \le \sum\limits_i \{x\}\,\|y\|",
            r"\begin{cases} 1 & \text{if $n$ is odd} \\ {n \choose 2} \end{cases}",
        ] {
            assert_eq!(safe(source).as_deref(), Some(source));
        }
    }

    #[test]
    fn what_could_read_a_file_or_leave_the_formula_does_not() {
        for source in [
            r"\input{x}",
            r"\text{\include{x}}",
            r"\begin{input}{x}\end{input}",
            r"\end{document}",
            r"\csname input\endcsname",
            r"\def\le{>}",
            r"\text{^^5cinput x}",
            r"\includegraphics{x}",
            r"x\) y",
            "x}{",
            "{x",
            "x$y",
            "x\\",
        ] {
            assert_eq!(safe(source), None, "{source}");
        }
    }
}
