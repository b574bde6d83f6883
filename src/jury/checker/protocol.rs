//! How each judge calls a checker, and reads its reply.

use std::collections::BTreeSet;

use anyhow::{Error, Result};

use super::Question;
use crate::files::{self, excerpt};
use crate::jury::official::{Appointer, Official, Role, said_no_plainly};
use crate::problem::Setup;
use crate::program::{Ending, Job, Named, Run, Source};
use crate::testset::{CheckerProgram, Protocol};

/// Calls `check` in a DMOJ module, and replies as a CMS checker does.
pub const DMOJ_HOST: &str = include_str!("dmoj_host.py");

/// Asks for another run of the solution, and is its input.
pub const NEXT_INPUT: &str = "nextpass.in";

/// What a Kattis validator may leave in its feedback folder.
pub const KATTIS_FILES: [&str; 4] = [
    "judgemessage.txt",
    "score.txt",
    "score_multiplier.txt",
    NEXT_INPUT,
];

/// What Lemon's checkers are told that a test is worth. They give whole points.
const LEMON_FULL_SCORE: f64 = 100.0;

/// One checker, which can be called in any protocol.
pub struct Caller {
    program: Official,
    /// For a Python source, which may be a DMOJ module and not a script.
    module_host: Option<Official>,
    arguments: Vec<String>,
    themis_names: [BTreeSet<String>; 2],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Score {
    Fraction(f64),
    /// Out of what the test is worth.
    Points(f64),
    /// testlib's `quitp`, whose unit each judge reads in its own way.
    Stated(f64),
}

pub struct Reply {
    /// `None` when the checker failed, or speaks another protocol.
    pub score: Option<Score>,
    pub run: Run,
}

impl Caller {
    pub fn new(appointer: &Appointer, checker: &CheckerProgram) -> Self {
        let module = match &checker.named.source {
            Source::File(path) if files::extension_of(path) == "py" => {
                std::path::absolute(path).ok()
            }
            Source::File(_) | Source::Command(_) => None,
        };
        let host = module.map(|module| Named {
            name: checker.named.name.clone(),
            source: Source::Command(
                ["python3", "-c", DMOJ_HOST, &module.to_string_lossy()]
                    .map(String::from)
                    .into(),
            ),
        });
        Self {
            program: appointer.appoint(Role::Checker, &checker.named),
            module_host: host.map(|host| appointer.appoint(Role::Checker, &host)),
            arguments: checker.arguments.clone(),
            themis_names: themis_names(appointer.setup),
        }
    }

    pub fn program(&self) -> &Official {
        &self.program
    }

    pub fn may_speak(&self, protocol: Protocol) -> bool {
        protocol != Protocol::Dmoj || self.module_host.is_some()
    }

    pub fn call(&self, protocol: Protocol, question: Question, output: &[u8]) -> Result<Reply> {
        let answer = question.key.bytes().unwrap_or_default();
        let named = [
            ("input", question.input),
            ("answer", answer),
            ("output", output),
        ];
        let worth = question.worth.unwrap_or(1.0).to_string();
        let full_score = LEMON_FULL_SCORE.to_string();
        let (themis_paths, themis_files): (Vec<_>, Vec<_>);
        let plain = Job {
            files: &named,
            ..Job::default()
        };
        let (args, job): (&[&str], _) = match protocol {
            Protocol::Testlib => (&["input", "output", "answer"], plain),
            Protocol::Cms => (&["input", "answer", "output"], plain),
            Protocol::Dmoj => (&["input", "answer", "output", &worth], plain),
            Protocol::Kattis => (
                &["input", "answer", "./"],
                Job {
                    files: &named[..2],
                    input: output,
                    collect: &KATTIS_FILES,
                    ..plain
                },
            ),
            Protocol::Lemon => (
                &["input", "output", "answer", &full_score, "score", "message"],
                Job {
                    collect: &["message", "score"],
                    ..plain
                },
            ),
            Protocol::Themis => {
                themis_paths = self.themis_layout(question.input, answer, output);
                themis_files = themis_paths
                    .iter()
                    .map(|(path, bytes)| (&**path, *bytes))
                    .collect();
                (
                    &[],
                    Job {
                        files: &themis_files,
                        input: b"test/\nwork/\n",
                        ..plain
                    },
                )
            }
        };
        let args = args.iter().map(|&word| word.to_owned());
        let args: Vec<_> = args
            .chain(
                question
                    .arguments
                    .unwrap_or(&self.arguments)
                    .iter()
                    .cloned(),
            )
            .collect();
        let program = match (protocol, &self.module_host) {
            (Protocol::Dmoj, Some(host)) => host,
            (Protocol::Dmoj, None) => {
                return Err(self.program.fault("is no Python source, as DMOJ's are"));
            }
            _ => &self.program,
        };
        let job = Job { args: &args, ..job };
        let run = program.run_expecting(&job, |run| score(protocol, run).is_some())?;
        Ok(Reply {
            score: score(protocol, &run),
            run,
        })
    }

    /// The checker broke on this output, which its author will want to see.
    pub fn failure(&self, reply: &Reply, question: Question, output: &[u8]) -> Error {
        let shown = [("on the input", question.input), ("and the output", output)];
        let shown = shown.map(|(heading, text)| excerpt::quoted(heading, text));
        let failure = self.program.failure(&reply.run);
        crate::jury::JuryError(format!("{failure}\n{}", shown.join("\n"))).into()
    }

    fn themis_layout<'a>(
        &self,
        input: &'a [u8],
        answer: &'a [u8],
        output: &'a [u8],
    ) -> Vec<(String, &'a [u8])> {
        let [inputs, outputs] = &self.themis_names;
        let places = [
            ("test", inputs, input),
            ("work", inputs, input),
            ("test", outputs, answer),
            ("work", outputs, output),
        ];
        let files = places.into_iter().flat_map(|(folder, names, bytes)| {
            names
                .iter()
                .map(move |name| (format!("{folder}/{name}"), bytes))
        });
        files.collect()
    }
}

/// The names under which a Themis checker looks for the input, and for the outputs.
pub fn themis_names(setup: &Setup) -> [BTreeSet<String>; 2] {
    let io = setup.io.as_ref();
    let name = |file: Option<&str>, ending| {
        windows_paths(file.unwrap_or(&format!("{}.{ending}", setup.name)))
    };
    [
        name(io.and_then(|io| io.input.file()), "INP"),
        name(io.and_then(|io| io.output.file()), "OUT"),
    ]
}

/// Themis's checkers are written for Windows, where case is ignored and `\` joins a path.
fn windows_paths(name: &str) -> BTreeSet<String> {
    let mut names = files::spellings(name);
    let joined: Vec<_> = names.iter().map(|name| format!("\\{name}")).collect();
    names.extend(joined);
    names
}

impl Reply {
    /// Whether the output earns anything. `None` when the checker failed.
    pub fn earns(&self) -> Option<bool> {
        self.score.map(Score::earns)
    }
}

impl Score {
    pub fn earns(self) -> bool {
        match self {
            // Kattis accepts with any score.
            Score::Points(_) => true,
            Score::Fraction(value) | Score::Stated(value) => value > 0.0,
        }
    }
}

pub fn score(protocol: Protocol, run: &Run) -> Option<Score> {
    let collected = |index: usize| run.collected.get(index)?.as_deref();
    let fraction = |value: f64| (value <= 1.0 + 1e-9).then_some(Score::Fraction(value.min(1.0)));
    let lines = || run.output.trim_ascii().split(|&byte| byte == b'\n');
    match (protocol, &run.ending) {
        (Protocol::Testlib, _) => testlib_score(run),
        (Protocol::Kattis, Ending::Exited(43)) => Some(Score::Fraction(0.0)),
        (Protocol::Kattis, Ending::Exited(42)) => match (collected(1), collected(2)) {
            (Some(points), _) => number(points).map(Score::Points),
            (None, Some(multiplier)) => fraction(number(multiplier)?),
            (None, None) => Some(Score::Fraction(1.0)),
        },
        (Protocol::Cms | Protocol::Dmoj, Ending::Exited(0)) => {
            Some(match number(lines().next()?)? {
                // No bonus is so large: the checker counts in points.
                points @ 2.0.. if protocol == Protocol::Cms => Score::Stated(points),
                value => Score::Fraction(value.min(1.0)),
            })
        }
        (Protocol::Themis, Ending::Exited(0)) => fraction(number(lines().next_back()?)?),
        (Protocol::Lemon, Ending::Exited(0)) => fraction(number(collected(1)?)? / LEMON_FULL_SCORE),
        _ => None,
    }
}

fn testlib_score(run: &Run) -> Option<Score> {
    let said = String::from_utf8_lossy(&run.stderr_tail);
    let after = |mark: &str, end: fn(char) -> bool| {
        let rest = said.lines().find_map(|line| line.strip_prefix(mark))?;
        number(rest.split(end).next()?.as_bytes())
    };
    // `_pc(n)` exits with n, which may be any other verdict's code.
    if let (Ending::Exited(_), Some(percent)) =
        (&run.ending, after("partially correct (", |it| it == ')'))
    {
        return Some(Score::Fraction((percent / 100.0).min(1.0)));
    }
    match run.ending {
        Ending::Exited(0) => Some(Score::Fraction(1.0)),
        Ending::Exited(7) => {
            // COCI's checkers say `partial 2/3`.
            let ratio = said.lines().find_map(|line| {
                let (earned, of) = line.strip_prefix("partial ")?.split_once('/')?;
                Some(number(earned.as_bytes())? / number(of.as_bytes()).filter(|&of| of > 0.0)?)
            });
            let ratio = ratio.map(|ratio| Score::Fraction(ratio.min(1.0)));
            let stated = after("points ", char::is_whitespace).map(Score::Stated);
            Some(ratio.or(stated).unwrap_or(Score::Fraction(0.0)))
        }
        Ending::Exited(2 | 4 | 8) => Some(Score::Fraction(0.0)),
        _ => said_no_plainly(run).then_some(Score::Fraction(0.0)),
    }
}

fn number(text: &[u8]) -> Option<f64> {
    let value: f64 = str::from_utf8(text).ok()?.trim().parse().ok()?;
    (value.is_finite() && value >= 0.0).then_some(value)
}
