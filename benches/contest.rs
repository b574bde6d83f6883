//! A contest of 4 tasks with 20 tests each. Linux only.
//!
//! | Row | Class | Aim |
//! |---|---|---|
//! | `school` | 200 people: C++ with `bits/stdc++.h`, Pascal, Python | at most 1.3 times the compilers' and the programs' own time |
//! | `tiny` | 200 people, in C | the same ratio where it is worst, as a run takes about 1 ms |
//! | `scale` | 200 and 20 people, in C | at most 11 times as much, in under 200 MiB; one changed file in under a twentieth of the time |
//!
//! Arguments choose rows, and a number sets the people: `cargo bench --bench contest -- school 40`.

#[path = "memory/peak.rs"]
mod peak;

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use tempfile::TempDir;

type Outcome<T> = Result<T, Box<dyn Error + Send + Sync>>;

const TASKS: [&str; 4] = ["A", "B", "C", "D"];
const TESTS: usize = 20;

/// Compiling a whole school's C++ takes the tools alone many minutes. Their time is the
/// same for each person, so it is taken on this many and scaled.
const SCHOOL_SAMPLE: usize = 20;

#[derive(Clone, Copy)]
enum Language {
    C,
    Cpp,
    Pascal,
    Python,
}

/// People take these in turn.
const SCHOOL: &[Language] = &[
    Language::Cpp,
    Language::Pascal,
    Language::Cpp,
    Language::Python,
];
const TINY: &[Language] = &[Language::C];

struct Contest {
    folder: TempDir,
    people: usize,
    languages: &'static [Language],
}

/// In seconds. CPU time is that of the processes that were waited for.
#[derive(Clone, Copy)]
struct Cost {
    wall: f64,
    cpu: f64,
}

fn main() -> Outcome<()> {
    let mut wanted = Vec::from_iter(std::env::args().skip(1));
    let people = wanted.iter().find_map(|it| it.parse().ok()).unwrap_or(200);
    wanted.retain(|word| word.starts_with(char::is_alphabetic));
    let is_wanted = |name: &str| wanted.is_empty() || wanted.iter().any(|it| it == name);
    let row = |name: &str, cost: Cost, base: Cost| {
        let (wall, cpu) = (cost.wall / base.wall, cost.cpu / base.cpu);
        println!(
            "{name:62}{:8.2}{:8.2}{wall:12.3}{cpu:12.3}",
            cost.wall, cost.cpu
        );
    };
    println!(
        "{:62}{:>8}{:>8}{:>12}{:>12}",
        "", "wall s", "CPU s", "wall ratio", "CPU ratio"
    );
    for (name, languages, sample) in [("school", SCHOOL, SCHOOL_SAMPLE), ("tiny", TINY, people)] {
        if is_wanted(name) {
            let own = Contest::new(sample.min(people), languages)?.tools_alone(people)?;
            let contest = Contest::new(people, languages)?;
            let (cost, peak) = contest.grade()?;
            row(
                &format!(
                    "{name}: {} people in {peak} MiB, against the tools alone",
                    contest.people
                ),
                cost,
                own,
            );
        }
    }
    if is_wanted("scale") {
        let (tenth, _) = Contest::new(people / 10, TINY)?.grade()?;
        let contest = Contest::new(people, TINY)?;
        let (whole, peak) = contest.grade()?;
        row(
            &format!("scale: {people} people in {peak} MiB, against a tenth of them"),
            whole,
            tenth,
        );
        fs::write(contest.source(0, "A"), Language::C.program(people, "A"))?;
        row(
            "scale: one changed file, against the whole",
            contest.grade()?.0,
            whole,
        );
    }
    Ok(())
}

impl Language {
    fn extension(self) -> &'static str {
        match self {
            Self::C => "c",
            Self::Cpp => "cpp",
            Self::Pascal => "pas",
            Self::Python => "py",
        }
    }

    /// It adds up numbers. No two are alike, so no build is shared.
    fn program(self, person: usize, task: &str) -> String {
        let in_c = |header: &str| {
            format!(
                r#"#include <{header}> // {person}
int main() {{
    freopen("{task}.INP", "r", stdin); freopen("{task}.OUT", "w", stdout);
    long long n, x, sum = 0;
    for (scanf("%lld", &n); n--; sum += x) scanf("%lld", &x);
    printf("%lld\n", sum);
}}"#
            )
        };
        match self {
            Self::C => in_c("stdio.h"),
            Self::Cpp => in_c("bits/stdc++.h"),
            Self::Pascal => format!(
                "var n, i: longint; x, sum: int64; // {person}
begin
  assign(input, '{task}.INP'); reset(input); assign(output, '{task}.OUT'); rewrite(output);
  read(n); sum := 0; for i := 1 to n do begin read(x); sum := sum + x end;
  writeln(sum); close(output)
end."
            ),
            Self::Python => format!(
                "numbers = open('{task}.INP').read().split()[1:] # {person}
open('{task}.OUT', 'w').write(str(sum(map(int, numbers))))"
            ),
        }
    }

    /// It makes `main` in the working folder.
    fn compiler(self) -> Option<&'static str> {
        match self {
            Self::C => Some("gcc -O2 -std=gnu11 -o main"),
            Self::Cpp => Some("g++ -O2 -std=gnu++17 -o main"),
            Self::Pascal => Some("fpc -O2 -XS -FE. -omain"),
            Self::Python => None,
        }
    }
}

impl Contest {
    fn new(people: usize, languages: &'static [Language]) -> Outcome<Self> {
        let folder = tempfile::tempdir()?;
        let contest = Self {
            folder,
            people,
            languages,
        };
        let write = |path: PathBuf, text: String| {
            fs::create_dir_all(path.with_file_name(""))?;
            fs::write(path, text)
        };
        for task in TASKS {
            for test in 1..=TESTS {
                let (input, count) = (contest.input(task, test), 1000 * test);
                let numbers = String::from_iter((1..=count).map(|it| format!("{it} ")));
                write(
                    input.with_extension("OUT"),
                    format!("{}\n", count * (count + 1) / 2),
                )?;
                write(input, format!("{count}\n{numbers}\n"))?;
            }
            for person in 0..people {
                write(
                    contest.source(person, task),
                    contest.language(person).program(person, task),
                )?;
            }
        }
        Ok(contest)
    }

    fn language(&self, person: usize) -> Language {
        self.languages[person % self.languages.len()]
    }

    fn source(&self, person: usize, task: &str) -> PathBuf {
        let extension = self.language(person).extension();
        self.folder
            .path()
            .join(format!("class/{person}/{task}.{extension}"))
    }

    fn input(&self, task: &str, test: usize) -> PathBuf {
        self.folder
            .path()
            .join(format!("Tasks/{task}/Test{test}/{task}.INP"))
    }

    /// With the peak in MiB. The cache starts empty.
    fn grade(&self) -> Outcome<(Cost, u64)> {
        let folder = self.folder.path();
        let mut whittle = Command::new(env!("CARGO_BIN_EXE_whittle"));
        whittle
            .args("test Tasks class --csv marks.csv --xlsx marks.xlsx".split(' '))
            .env("WHITTLE_CACHE_DIR", folder.join("cache"));
        let measured = cost_of(|| Ok(peak::of(whittle, folder, 0)?))?;
        let marks = fs::read_to_string(folder.join("marks.csv"))?;
        assert_eq!(marks.matches(",400\n").count(), self.people, "{marks}");
        Ok(measured)
    }

    /// Scaled to a class of so many.
    fn tools_alone(&self, people: usize) -> Outcome<Cost> {
        let (cost, ()) = cost_of(|| self.compile_and_run())?;
        let factor = people as f64 / self.people as f64;
        Ok(Cost {
            wall: cost.wall * factor,
            cpu: cost.cpu * factor,
        })
    }

    /// On as many threads as Whittle takes, with no limits, no sandbox and no checking.
    fn compile_and_run(&self) -> Outcome<()> {
        // A version manager's shim would slow every start.
        let python = Command::new("python3")
            .args(["-c", "import sys; print(sys.executable)"])
            .output()?;
        let python = str::from_utf8(&python.stdout)?.trim();
        let next = AtomicUsize::new(0);
        let worker = || -> Outcome<()> {
            let own = tempfile::tempdir()?;
            while let job = next.fetch_add(1, Relaxed)
                && let Some(task) = TASKS.get(job / self.people)
            {
                self.run_one(job % self.people, task, python, own.path())?;
            }
            Ok(())
        };
        let cores = std::thread::available_parallelism()?.get();
        std::thread::scope(|scope| {
            let workers = Vec::from_iter((0..cores).map(|_| scope.spawn(worker)));
            workers.into_iter().try_for_each(|it| it.join().unwrap())
        })
    }

    fn run_one(&self, person: usize, task: &str, python: &str, folder: &Path) -> Outcome<()> {
        let run = |command: &mut Command| -> Outcome<()> {
            command
                .current_dir(folder)
                .stdout(Stdio::null())
                .stderr(Stdio::null());
            assert!(command.status()?.success(), "{command:?}");
            Ok(())
        };
        let (source, mut program) = (self.source(person, task), Command::new(folder.join("main")));
        match self
            .language(person)
            .compiler()
            .and_then(|it| it.split_once(' '))
        {
            Some((compiler, flags)) => {
                run(Command::new(compiler).args(flags.split(' ')).arg(source))?
            }
            None => {
                program = Command::new(python);
                program.arg(source);
            }
        }
        let input = folder.join(format!("{task}.INP"));
        for test in 1..=TESTS {
            fs::hard_link(self.input(task, test), &input)?;
            run(&mut program)?;
            fs::remove_file(&input)?;
            fs::remove_file(input.with_extension("OUT"))?;
        }
        Ok(())
    }
}

fn cost_of<T>(work: impl FnOnce() -> Outcome<T>) -> Outcome<(Cost, T)> {
    // The user and system time of the children that have ended, in hundredths of a second.
    let children = || -> Outcome<f64> {
        let stat = fs::read_to_string("/proc/self/stat")?;
        let ticks = stat.split(' ').skip(15).take(2).map(str::parse::<f64>);
        Ok(ticks.sum::<Result<f64, _>>()? / 100.0)
    };
    let (started, before) = (Instant::now(), children()?);
    let result = work()?;
    let (wall, cpu) = (started.elapsed().as_secs_f64(), children()? - before);
    Ok((Cost { wall, cpu }, result))
}
