//! A checker earns trust by saying no to junk. That also shows which protocol it speaks:
//! called in another, it fails, or exits 0 whatever it is given.

use anyhow::Result;

use super::protocol::Caller;
use super::{Key, Question};
use crate::event::Concern;
use crate::testset::Protocol;

/// An honest checker may accept anything on some inputs, but not on this many in a row.
pub const MOST_LENIENT_CASES: usize = 64;

pub struct Trust {
    /// The protocols that it may yet speak; the first is used. Never empty.
    protocols: Vec<Protocol>,
    /// Whether there is no doubt of the protocol, since it was named or has shown itself.
    is_known: bool,
    is_settled: bool,
    lenient_cases: usize,
}

/// What a checker's replies in one protocol show.
#[derive(PartialEq)]
enum Showing {
    Discerning,
    Lenient,
    /// It fails, or rejects what is right.
    Senseless,
}

impl Trust {
    pub fn new(caller: &Caller, stated: Option<Protocol>) -> Self {
        let possible = || {
            Protocol::ALL
                .into_iter()
                .filter(|&it| caller.may_speak(it))
                .collect()
        };
        Self {
            protocols: stated.map_or_else(possible, |protocol| vec![protocol]),
            is_known: stated.is_some(),
            is_settled: false,
            lenient_cases: 0,
        }
    }

    /// The protocol for this case. Until that is settled, each case is used to try the checker.
    pub fn protocol(
        &mut self,
        caller: &Caller,
        question: Question,
        output: &[u8],
    ) -> Result<Protocol> {
        if !self.is_settled {
            self.examine(caller, question, output)?;
        }
        if self.lenient_cases >= MOST_LENIENT_CASES {
            self.vouch(caller)?;
            self.is_settled = true;
        }
        Ok(self.protocols[0])
    }

    /// It said no to a real output.
    pub fn saw_rejection(&mut self) {
        self.is_settled = true;
    }

    /// If it has accepted junk on every case, that is a fault, or a warning if its protocol is known.
    pub fn vouch(&self, caller: &Caller) -> Result<()> {
        if self.is_settled || self.lenient_cases == 0 {
            return Ok(());
        }
        let program = caller.program();
        if !self.is_known {
            return Err(program.fault(
                "accepts junk, so a pass would mean nothing. To say no, it must exit 1 (testlib) or \
                 43 (Kattis). If it is right as it is, state its protocol, as in testlib:check.cpp",
            ));
        }
        let name = &program.named.name;
        let text = format!("the checker {name} accepted junk on every case that it was tried on");
        program.events.warn(Concern::Checker, text);
        Ok(())
    }

    fn examine(&mut self, caller: &Caller, question: Question, output: &[u8]) -> Result<()> {
        let mut lenient = Vec::new();
        for protocol in self.protocols.clone() {
            let own = caller.call(protocol, question, question.key.bytes().unwrap_or(output))?;
            if protocol == Protocol::Kattis && own.score.is_some() {
                (self.protocols, self.is_known) = (vec![protocol], true);
            }
            match showing(caller, protocol, question, output, own.earns())? {
                Showing::Discerning => {
                    (self.protocols, self.is_settled) = (vec![protocol], true);
                    return try_edges(caller, protocol, question, own.earns());
                }
                Showing::Lenient => lenient.push(protocol),
                Showing::Senseless => {}
            }
            if self.is_known {
                break;
            }
        }
        if lenient.is_empty() {
            // What is wrong with it will show when it is used.
            if self.protocols.contains(&Protocol::Testlib) {
                self.protocols = vec![Protocol::Testlib];
            }
            self.is_settled = true;
        } else {
            self.protocols = lenient;
            self.lenient_cases += 1;
        }
        Ok(())
    }
}

/// `own` is whether the key, or for want of one the output, earns anything.
fn showing(
    caller: &Caller,
    protocol: Protocol,
    question: Question,
    output: &[u8],
    own: Option<bool>,
) -> Result<Showing> {
    if !matches!(question.key, Key::None) && own != Some(true) {
        return Ok(Showing::Senseless);
    }
    let mut is_lenient = false;
    for junk in junk_like(question.key.bytes().unwrap_or(output)) {
        match caller.call(protocol, question, &junk)?.earns() {
            Some(false) => return Ok(Showing::Discerning),
            Some(true) => is_lenient = true,
            // A checker written in a hurry crashes on junk, which is no pass either.
            None => {}
        }
    }
    Ok(match (own, is_lenient) {
        (_, true) => Showing::Lenient,
        (None, false) => Showing::Senseless,
        (Some(_), false) => Showing::Discerning,
    })
}

/// A word, and the model's own shape with absurd numbers, which gets past a checker's parsing.
pub fn junk_like(model: &[u8]) -> Vec<Vec<u8>> {
    let mut absurd = Vec::new();
    for run in model.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        absurd.extend(if run[0].is_ascii_digit() {
            b"987654319"
        } else {
            run
        });
    }
    let absurd = (absurd != model).then_some(absurd);
    [b"junk\n".to_vec()].into_iter().chain(absurd).collect()
}

/// Warns of what would one day fail a right program, pass a silent one, or stop a contest.
fn try_edges(
    caller: &Caller,
    protocol: Protocol,
    question: Question,
    own: Option<bool>,
) -> Result<()> {
    let program = caller.program();
    let warn = |what: &str| {
        let text = format!("the checker {} {what}", program.named.name);
        program.events.warn(Concern::Checker, text);
    };
    let earns =
        |output: &[u8]| Ok::<_, anyhow::Error>(caller.call(protocol, question, output)?.earns());
    let right = question.key.bytes().filter(|_| own == Some(true));
    let Some(right) = right
        .map(<[u8]>::trim_ascii_end)
        .filter(|it| !it.is_empty())
    else {
        return Ok(());
    };
    match earns(b"")? {
        Some(true) => warn("accepts an empty output"),
        None => warn("crashes on an empty output, where it should say no"),
        Some(false) => {}
    }
    let lines: Vec<_> = right.split(|&byte| byte == b'\n').collect();
    let harmless = [
        ("lacks the last newline", right.to_vec()),
        (
            "has a space at the end of each line",
            [&lines.join(&b" \n"[..]), &b" \n"[..]].concat(),
        ),
        ("ends in an empty line", [right, b"\n\n"].concat()),
    ];
    let mut refused = Vec::new();
    for (change, output) in harmless {
        refused.extend((earns(&output)? != Some(true)).then_some(change));
    }
    if !refused.is_empty() {
        warn(&format!(
            "rejects right output that {}",
            refused.join(", or ")
        ));
    }
    Ok(())
}
