//! Finding compilers and interpreters, and telling when one has changed.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, OnceLock};

use super::BuildError;
use super::language::Language;
use super::source::{PYTHON_ON_WINDOWS, absolute};
use crate::files::name_of;
use crate::platform;

/// The parts of an installation, beside `bin`, that a confined tool may read.
const INSTALLED: [&str; 9] = [
    "bin",
    "lib",
    "lib64",
    "libexec",
    "include",
    "conf",
    "pyvenv.cfg",
    "release",
    "build.txt",
];
/// Go compiles its own library from source.
const INSTALLED_WITH_GO: [&str; 4] = ["pkg", "src", "VERSION", "go.env"];

#[derive(Debug, Clone)]
pub(super) struct Tool {
    /// Absolute, with links kept: a virtual environment and `clang++` both depend on their name.
    pub path: String,
    target: PathBuf,
}

/// Each tool is looked for once a process, as a shim can take a tenth of a second to answer.
static FOUND: Mutex<BTreeMap<String, Arc<OnceLock<Option<Tool>>>>> = Mutex::new(BTreeMap::new());

impl Tool {
    /// The first that works of `names`, which are separated by `|`.
    pub fn find(names: &str, language: &Language) -> Result<Tool, BuildError> {
        let any_python = PYTHON_ON_WINDOWS.join("|");
        let is_any_python = cfg!(windows) && PYTHON_ON_WINDOWS.contains(&names);
        let names = if is_any_python { &any_python } else { names };
        let slot = Arc::clone(FOUND.lock().unwrap().entry(names.to_owned()).or_default());
        let found = slot.get_or_init(|| {
            let on_path = names.split('|').flat_map(which::which_all).flatten();
            let in_folder = |folder| {
                names
                    .split('|')
                    .flat_map(move |name| which::which_in_global(name, Some(folder)))
            };
            let elsewhere = platform::tool_folders()
                .iter()
                .flat_map(in_folder)
                .flatten();
            let mut candidates = on_path
                .chain(elsewhere)
                .filter(|path| !is_pascals_gcc(path));
            candidates.find_map(|candidate| Tool::behind(&candidate, language))
        });
        if platform::interrupted() {
            return Err(BuildError::Interrupted);
        }
        found.clone().ok_or_else(|| BuildError::MissingTool {
            language: language.name.clone(),
            key: language.key.clone(),
            tool: names.split('|').next().unwrap_or(names).to_owned(),
        })
    }

    pub fn at(path: &Path) -> Option<Tool> {
        Some(Tool {
            path: absolute(path).ok()?,
            // A program from the Windows Store can be started, but not opened.
            target: (path.canonicalize().ok()).or(path
                .symlink_metadata()
                .ok()
                .filter(|_| cfg!(windows))
                .map(|_| path.to_owned()))?,
        })
    }

    fn behind(path: &Path, language: &Language) -> Option<Tool> {
        let path = &platform::plain_path(path.parent()?.to_owned()).join(path.file_name()?);
        let (tool, locate) = (Tool::at(path)?, &language.locate.0);
        if locate.is_empty() || !tool.may_be_shim() {
            return Some(tool);
        }
        let answer = Command::new(path)
            .args(locate)
            .envs(&language.environment)
            .stdin(Stdio::null())
            .output()
            .ok()?;
        let real = Path::new(str::from_utf8(&answer.stdout).ok()?.trim());
        if !answer.status.success() {
            None
        } else if real.is_dir() {
            Tool::at(&real.join("bin").join(name_of(path))).or(Some(tool))
        } else {
            Tool::at(real).or(Some(tool))
        }
    }

    fn may_be_shim(&self) -> bool {
        let is_renamed = !name_of(&self.target).starts_with(&name_of(self.path.as_ref()));
        // There `py` starts another program, and `python` may only be a way to the Store.
        cfg!(windows)
            || is_renamed
            || self.target.with_file_name("rustup").exists()
            || first_bytes(&self.target).starts_with(b"#!")
    }

    /// Changes whenever the tool is replaced, and costs no process to learn.
    pub fn identity(&self) -> String {
        let stamp = self
            .target
            .metadata()
            .ok()
            .map(|file| platform::change_stamp(&file));
        format!("{:?} {stamp:?}", self.target)
    }

    pub fn is_gcc(&self) -> bool {
        let name = name_of(&self.target);
        !cfg!(target_os = "macos")
            && !name.contains("clang")
            && (name.contains("g++") || name.contains("gcc"))
    }

    /// The first line of its `--version`.
    pub fn version(&self) -> String {
        let answer = Command::new(&self.path)
            .arg("--version")
            .stdin(Stdio::null())
            .output();
        let text = answer.map(|answer| answer.stdout).unwrap_or_default();
        String::from_utf8_lossy(&text)
            .lines()
            .next()
            .unwrap_or("unknown version")
            .to_owned()
    }

    /// What the strict sandbox must show for the tool to work.
    pub fn installation(&self) -> Vec<PathBuf> {
        let mut paths = vec![self.target.clone()];
        for executable in [Path::new(&self.path), &self.target] {
            let Some(home) = executable
                .parent()
                .filter(|folder| folder.ends_with("bin"))
                .and_then(Path::parent)
            else {
                continue;
            };
            paths.extend(INSTALLED.map(|part| home.join(part)));
            if home.join("pkg/tool").is_dir() {
                paths.extend(INSTALLED_WITH_GO.map(|part| home.join(part)));
            }
        }
        paths
    }
}

/// Free Pascal for Windows comes with a `gcc` that only preprocesses.
fn is_pascals_gcc(path: &Path) -> bool {
    path.ends_with("gcc.exe") && path.with_file_name("fpc.exe").exists()
}

/// Enough of a file to tell what kind it is; nothing if it cannot be read.
pub(super) fn first_bytes(path: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(4096).read_to_end(&mut bytes));
    read.map(|_| bytes).unwrap_or_default()
}
