//! Faults that need about a hundred items, each shrunk from 200,000 that only just show it.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::Result;

use crate::{Args, report_of};

const SPEC: &str = "n: 1..2e5; a[n]: 1..1e9";
const LENGTH: u64 = 200_000;
/// Every fault needs this many.
const LEAST: u64 = 101;

struct Fault {
    name: &'static str,
    /// C that sets `count` from `a[0]` to `a[n - 1]`. The wrong program lets it go no higher than 100.
    counting: &'static str,
    value: fn(u64) -> u64,
}

fn scrambled(at: u64) -> u64 {
    (at + 1).pow(2) % 999_999_937 * 7919 % 999_999_937 + 1
}

/// 101 places, spread over the whole list.
fn is_marked(at: u64) -> bool {
    at % 1990 == 700
}

const FAULTS: [Fault; 6] = [
    Fault {
        name: "equal",
        counting: "for (int i = 0; i < n; i++) count += a[i] == 123456789;",
        value: |at| {
            if is_marked(at) {
                123_456_789
            } else {
                scrambled(at)
            }
        },
    },
    Fault {
        name: "changes",
        counting: "for (int i = 0, top = 0; i < n; i++) if (a[i] > top) top = a[i], count++;",
        value: |at| 1 + (at + 1) / 1990,
    },
    Fault {
        name: "residue",
        counting: "for (int i = 0; i < n; i++) count += a[i] % 99991 == 77;",
        value: |at| {
            scrambled(at) % 10_000 * 99_991 + if is_marked(at) { 77 } else { 78 + at % 90_000 }
        },
    },
    Fault {
        name: "run",
        counting: "for (int i = 0, run = 0; i < n; i++) { run = i && a[i] > a[i - 1] ? run + 1 : 1; if (run > count) count = run; }",
        value: |at| {
            if (99_950..100_051).contains(&at) {
                at
            } else {
                scrambled(at)
            }
        },
    },
    Fault {
        name: "total",
        counting: "long long sum = 0; for (int i = 0; i < n; i++) sum += a[i]; count = (sum + 999999999) / 1000000000;",
        value: |at| scrambled(at) % 1_010_000 + 1,
    },
    Fault {
        name: "length",
        counting: "count = n;",
        value: scrambled,
    },
];

fn source(fault: &Fault, shown: &str) -> String {
    format!(
        "#include <stdio.h>\nint n, count, a[200000];\nint main(void) {{\n\
         scanf(\"%d\", &n); for (int i = 0; i < n; i++) scanf(\"%d\", a + i);\n\
         {}\nprintf(\"%d\\n\", {shown});\n}}\n",
        fault.counting
    )
}

pub fn measure(args: &Args) -> Result<()> {
    let released = std::env::var_os("WHITTLE_RELEASED");
    println!("From n = {LENGTH}; the least n is {LEAST}. Set WHITTLE_RELEASED to compare.\n");
    println!("| Fault | n | Seconds | Released: n | Seconds |\n|---|--:|--:|--:|--:|");
    for fault in FAULTS.iter().filter(|fault| args.wants(fault.name)) {
        let folder = tempfile::tempdir()?;
        let values = Vec::from_iter((0..LENGTH).map(|at| (fault.value)(at).to_string()));
        let write = |name: &str, text: String| fs::write(folder.path().join(name), text);
        write("big.in", format!("{LENGTH}\n{}\n", values.join(" ")))?;
        write("right.c", source(fault, "count"))?;
        write("wrong.c", source(fault, "count < 100 ? count : 100"))?;
        let shrink = |whittle: &Path| -> Result<String> {
            let mut command = Command::new(std::path::absolute(whittle)?);
            command
                .current_dir(&folder)
                .args(["shrink", SPEC, "wrong.c", "big.in", "--ref", "right.c"]);
            command.args(["--shrink-time", &args.time]);
            let started = Instant::now();
            let report = report_of(command)?;
            let length = report["results"][0]["input"]
                .as_str()
                .and_then(|it| it.lines().next());
            Ok(format!(
                "{} | {:.1}",
                length.unwrap_or("passes"),
                started.elapsed().as_secs_f64()
            ))
        };
        let ours = shrink(&args.whittle)?;
        let theirs = released
            .as_ref()
            .map(|it| shrink(it.as_ref()))
            .transpose()?;
        println!(
            "| {} | {ours} | {} |",
            fault.name,
            theirs.as_deref().unwrap_or("- | -")
        );
    }
    Ok(())
}
