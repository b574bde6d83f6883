//! Reads a statement in TeX: Kattis's fragment, one for Polygon's `olymp.sty`, or a whole
//! document. No TeX is run. Formats that take no TeX get it as Markdown.

mod convert;
mod scan;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path};

use anyhow::{Context, Result, bail, ensure};
use regex_lite::Regex;

use crate::event::{Concern, Events};
use crate::files;
use crate::problem::StatementFile;
use scan::{argument, definition, next, skip_verbatim};

/// Bound what macros and `\input` may make of a small file.
const MOST_EXPANSIONS: usize = 5000;
const LONGEST: usize = 1 << 20;

/// The statement as it was written.
pub struct Source {
    pub text: String,
    /// The pictures and the `\input` files, by their paths from the statement.
    pub files: BTreeMap<String, Vec<u8>>,
    /// The commands that its Markdown shows as they are written.
    pub unknown: BTreeSet<String>,
}

impl Source {
    /// As a fragment that a judge wraps in its own document. `None` if it needs `olymp.sty`.
    pub fn fragment(&self) -> Option<String> {
        let text = &self.text;
        if text.contains(r"\begin{problem}") || text.contains(r"\InputFile") {
            return None;
        }
        let Some((preamble, body)) = text.split_once(r"\begin{document}") else {
            return Some(text.clone());
        };
        let is_macro = |line: &&str| line.starts_with(r"\newcommand") || line.starts_with(r"\def");
        let macros = String::from_iter(preamble.split_inclusive('\n').filter(is_macro));
        let (body, _) = body.split_once(r"\end{document}").unwrap_or((body, ""));
        Some(macros + &body.replace(r"\maketitle", ""))
    }
}

/// The statement as Markdown, and as it is.
pub fn read(file: &StatementFile, events: &Events) -> Result<(String, Source)> {
    let text = files::read_text(&file.path)?;
    let mut reader = Reader {
        file,
        events,
        source: Source {
            text: text.clone(),
            files: BTreeMap::new(),
            unknown: BTreeSet::new(),
        },
        depth: 0,
    };
    let expanded =
        (reader.expanded(&text)).with_context(|| format!("in {}", file.path.display()))?;
    let markdown = reader.markdown(&expanded);
    let gaps = Regex::new(r"\n{3,}").expect("the pattern is valid");
    Ok((gaps.replace_all(&markdown, "\n\n").into(), reader.source))
}

struct Reader<'a> {
    file: &'a StatementFile,
    events: &'a Events,
    source: Source,
    depth: usize,
}

impl Reader<'_> {
    /// Without comments, and with each macro and `\input` replaced by its text.
    fn expanded(&mut self, text: &str) -> Result<String> {
        let (mut done, mut pending) = (String::new(), text.to_owned());
        let mut macros = BTreeMap::<String, (usize, String)>::new();
        for _ in 0..MOST_EXPANSIONS {
            let mut rest = pending.as_str();
            let replacement = loop {
                let start = rest;
                let Some(token) = next(&mut rest) else {
                    return Ok(done);
                };
                match token {
                    "%" => {
                        rest = rest
                            .split_once('\n')
                            .map_or("", |it| it.1.trim_start_matches(' '))
                    }
                    r"\newcommand" | r"\renewcommand" | r"\providecommand" | r"\def" => {
                        let (name, definition) = definition(&mut rest);
                        macros.insert(name.to_owned(), definition);
                    }
                    r"\input" | r"\include" => break self.input(argument(&mut rest)),
                    _ if let Some((count, body)) = macros.get(token) => {
                        let fill = |body: String, number| {
                            body.replace(&format!("#{number}"), argument(&mut rest))
                        };
                        break (1..=*count).fold(body.clone(), fill);
                    }
                    _ => {
                        skip_verbatim(token, &mut rest);
                        done += &start[..start.len() - rest.len()];
                    }
                }
            };
            pending = replacement + rest;
            ensure!(
                done.len() + pending.len() <= LONGEST,
                "with its macros and inputs it is over the limit of {LONGEST} bytes"
            );
        }
        bail!("its macros or inputs go on past the limit of {MOST_EXPANSIONS} uses")
    }

    fn input(&mut self, name: &str) -> String {
        let found = self.attach(name, &["", ".tex"]);
        let text = found.and_then(|name| files::decode(&name, &self.source.files[&name]));
        text.unwrap_or_else(|error| {
            let text = format!(
                "in {}, {name} is left out: {error:#}",
                self.file.path.display()
            );
            self.events.warn(Concern::Statement, text);
            String::new()
        })
    }

    /// Keeps a file that the statement names, and gives its whole name.
    fn attach(&mut self, name: &str, endings: &[&str]) -> Result<String> {
        let name = name.trim().trim_start_matches("./");
        let is_below = (Path::new(name).components()).all(|it| matches!(it, Component::Normal(_)));
        ensure!(is_below, "it lies outside the statement's folder");
        let mut names = endings.iter().map(|ending| format!("{name}{ending}"));
        let name = (names.find(|it| self.file.beside(it).is_ok())).unwrap_or(name.into());
        let bytes = files::read(&self.file.beside(&name)?)?;
        self.source.files.insert(name.clone(), bytes);
        Ok(name)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn markdown(tex: &str) -> Result<String> {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("s.tex");
        std::fs::write(&path, tex)?;
        let file = StatementFile::new(path, folder.path())?;
        Ok(read(&file, &Events::new(|_| {}))?.0.trim().into())
    }

    #[test]
    fn text_lists_tables_and_formulas_become_markdown() {
        for (tex, expected) in [
            (
                "a % secret\n  b\n\nc~--- ``d'' 5\\% *",
                "a b\n\nc\u{a0}— “d” 5% \\*",
            ),
            (
                r"\textbf{a }b {\em c} \t{x\_y--} \verb|%{|",
                "**a** b *c* `x_y--` `%{`",
            ),
            (
                r"\newcommand{\f}[1]{#1^2}\def\n{10}$ \f{x} \le \n $",
                r"$x^2 \le 10$",
            ),
            (
                r"\begin{align*}a&=b\end{align*}",
                r"$$\begin{aligned}a&=b\end{aligned}$$",
            ),
            (
                r"\begin{enumerate}\item a \item b\end{enumerate}",
                "1. a\n1. b",
            ),
            (
                r"\begin{tabular}{|l|l|}\hline a & $|s|$ \\ \hline 1 & \& \\ \hline\end{tabular}",
                "| a | $\\|s\\|$ |\n| - | - |\n| 1 | \\& |",
            ),
            (
                r"\begin{problem}{Sum}{in}{out}{1 s}{1 MB} x \InputFile y \Examples\begin{example}\exmp{1}{2}\end{example}\end{problem}",
                "# Sum\n\nx \n\n## Input\n\ny",
            ),
            (r"\odd{x}", r"\\odd x"),
        ] {
            assert_eq!(markdown(tex).unwrap(), expected, "{tex}");
        }
    }

    #[test]
    fn macros_and_inputs_that_never_end_are_refused() {
        for tex in [r"\def\a{\a}\a", r"\def\a#1{\a{#1#1}}\a x", r"\input{s}"] {
            assert!(
                format!("{:#}", markdown(tex).unwrap_err()).contains("limit"),
                "{tex}"
            );
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_text_is_read_to_its_end(
            tex in r"(\\(begin|end)\{(itemize|tabular|verbatim|problem)\}|\\(item|verb|tt|href|\\|')|[{}\[\]$&%\\ệ \n]){0,40}"
        ) {
            prop_assert!(markdown(&tex).is_ok());
        }
    }
}
