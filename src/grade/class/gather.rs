//! Collects the source files from people's folders and zips, and notes all else that is there.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use super::names::{self, composed};
use super::{Fate, Paper, Person, Remark};
use crate::files::{self, Scratch};
use crate::program::{Source, is_source};
use crate::testset::Files;
use crate::units::MIB;

/// How far below a person's folder their file may lie.
const DEEPEST: usize = 8;
const MOST_ZIPS_IN_ZIPS: usize = 2;
const OTHER_ARCHIVES: [&str; 6] = ["rar", "7z", "tar", "gz", "tgz", "xz"];

/// What may yet be looked at and unpacked. Of a zip, only sources and zips count in bytes.
#[derive(Clone, Copy)]
struct Allowance {
    files: usize,
    bytes: u64,
}

const FOR_A_PERSON: Allowance = Allowance {
    files: 5000,
    bytes: 64 * MIB,
};
const FOR_A_CLASS: Allowance = Allowance {
    files: 50_000,
    bytes: 1024 * MIB,
};

pub struct Gatherer<'a> {
    scratch: &'a mut Option<Scratch>,
    left: Allowance,
    person: Person,
}

/// A file or a folder, which may have come out of a zip.
struct Place {
    path: PathBuf,
    /// As for a [`Paper`].
    label: String,
    origin: String,
    /// How many of the person's own zips it lies in.
    zips: usize,
    is_copy: bool,
}

impl Place {
    fn below(&self, path: &Path) -> Self {
        let parts = path.strip_prefix(&self.path).unwrap_or(path).iter();
        let within = Vec::from_iter(parts.map(|it| it.to_string_lossy())).join("/");
        let label = composed(&format!("{}/{within}", self.label));
        Self {
            path: path.to_owned(),
            label: label.trim_start_matches('/').to_owned(),
            origin: format!("{}/{within}", self.origin),
            ..*self
        }
    }
}

impl<'a> Gatherer<'a> {
    pub fn new(scratch: &'a mut Option<Scratch>) -> Self {
        Self {
            scratch,
            left: FOR_A_CLASS,
            person: Person::default(),
        }
    }

    pub fn people(mut self, class: &Path, ignored: &[PathBuf]) -> Result<Vec<Person>> {
        let whole = class.canonicalize()?;
        let mut root = Place {
            path: class.to_owned(),
            label: String::new(),
            origin: whole.display().to_string(),
            zips: 0,
            is_copy: !class.is_dir(),
        };
        if root.is_copy {
            let unpacked = self.unpack(class, FOR_A_CLASS);
            root.path = unpacked.with_context(|| format!("cannot read {}", class.display()))?;
            // Zipping a folder puts that folder around everyone.
            if let [only] = &files::list(&root.path)?[..]
                && let Ok(inside) = files::list(only)
                && (inside.iter().any(|it| it.is_dir() || is_zip(it))
                    || names::is_same(&files::name_of(only), &files::stem_of(class)))
            {
                root.path = only.clone();
            }
        }
        let mut people = self.people_in(&root, &whole, ignored)?;
        if let ([person], true) = (&mut people[..], root.is_copy)
            && let [only] = &files::list(&root.path)?[..]
            && only.is_dir()
        {
            let folder = Place {
                label: String::new(),
                ..root.below(only)
            };
            person.members = self.people_in(&folder, &whole, &[])?;
        }
        Ok(people)
    }

    fn people_in(
        &mut self,
        folder: &Place,
        class: &Path,
        ignored: &[PathBuf],
    ) -> Result<Vec<Person>> {
        let mut people = Vec::new();
        for entry in files::list(&folder.path)? {
            ensure!(!crate::platform::interrupted(), "interrupted");
            let is_work = entry.is_dir() || is_archive(&entry) || source_name(&entry).is_some();
            if is_work && !ignored.contains(&class.join(files::name_of(&entry))) {
                people.push(self.one_person(folder.below(&entry), class));
            }
        }
        Ok(people)
    }

    fn one_person(&mut self, place: Place, class: &Path) -> Person {
        self.left = FOR_A_PERSON;
        self.person.name = place.label.clone();
        self.person.home = class.to_owned();
        if place.path.is_symlink() {
            self.remark(&place, Fate::Link);
        } else if place.path.is_dir() {
            self.walk(&Place {
                label: String::new(),
                ..place
            });
        } else {
            match is_archive(&place.path) {
                true => self.person.name = composed(&files::stem_of(&place.path)),
                false => self.person.loose_in = Some(composed(&files::stem_of(class))),
            }
            self.take(&place);
        }
        // Of equally good files, the one nearest the top counts.
        (self.person.papers).sort_by_key(|it| it.label.matches('/').count());
        std::mem::take(&mut self.person)
    }

    /// Links are not followed: they could lead to someone else's work, or to the answers.
    fn walk(&mut self, folder: &Place) {
        let walk = WalkDir::new(&folder.path).min_depth(1).max_depth(DEEPEST);
        let entries = walk.sort_by_file_name().into_iter();
        for entry in entries.filter_entry(|entry| !files::is_hidden(entry.path())) {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    let place = folder.below(error.path().unwrap_or(&folder.path));
                    let reason = std::io::Error::from(error).kind().to_string();
                    self.remark(&place, Fate::Unreadable(reason));
                    continue;
                }
            };
            let place = folder.below(entry.path());
            if self.left.files == 0 {
                let reason = format!("it and the rest come after {} files", FOR_A_PERSON.files);
                return self.remark(&place, Fate::Unreadable(reason));
            } else if entry.path_is_symlink() {
                self.remark(&place, Fate::Link);
            } else if entry.file_type().is_file() {
                self.left.files -= 1;
                self.take(&place);
            } else if entry.depth() == DEEPEST {
                let reason = format!("it lies {DEEPEST} folders deep");
                self.remark(&place, Fate::Unreadable(reason));
            }
        }
    }

    fn take(&mut self, file: &Place) {
        let outcome = match source_name(&file.path) {
            Some(name) => self.take_source(file, &name),
            None if is_zip(&file.path) => self.take_zip(file),
            None if is_archive(&file.path) => return self.remark(file, Fate::Packed),
            None => return self.remark(file, Fate::NoSource),
        };
        if let Err(error) = outcome {
            self.remark(file, Fate::Unreadable(format!("{error:#}")));
        }
    }

    fn take_source(&mut self, file: &Place, name: &str) -> Result<()> {
        ensure!(file.path.is_file(), "it is no ordinary file");
        let mut path = file.path.clone();
        // Compilers go by the extension, and are given only paths in UTF-8.
        let needs_copy = name != files::name_of(&path) || path.to_str().is_none();
        if needs_copy {
            self.spend(path.metadata()?.len(), FOR_A_PERSON)?;
            path = self.new_folder()?.join(name);
            fs::copy(&file.path, &path)?;
        }
        self.person.papers.push(Paper {
            label: file.label.clone(),
            stem: composed(&files::stem_of(&path)),
            source: Source::File(path),
            origin: file.origin.clone(),
            is_copy: needs_copy || file.is_copy,
        });
        Ok(())
    }

    fn take_zip(&mut self, zip: &Place) -> Result<()> {
        ensure!(
            zip.zips <= MOST_ZIPS_IN_ZIPS,
            "it lies within {} other zips",
            zip.zips
        );
        let path = self.unpack(&zip.path, FOR_A_PERSON)?;
        self.walk(&Place {
            path,
            label: zip.label.clone(),
            origin: zip.origin.clone(),
            zips: zip.zips + 1,
            is_copy: true,
        });
        Ok(())
    }

    /// Into a new folder. A file that could hold no source is left empty.
    fn unpack(&mut self, zip: &Path, whole: Allowance) -> Result<PathBuf> {
        let inside = Files::open(zip)?;
        ensure!(
            inside.paths().count() <= self.left.files,
            "it holds more than the limit of {} files",
            whole.files
        );
        let is_wanted = |path: &&str| source_name(path.as_ref()).is_some() || is_zip(path.as_ref());
        for path in inside.paths().filter(is_wanted) {
            self.spend(inside.require(path)?.size(), whole)?;
        }
        let folder = self.new_folder()?;
        for path in inside.paths() {
            let bytes = match is_wanted(&path) {
                true => inside.require(path)?.read()?,
                false => Default::default(),
            };
            let mut target = folder.join(path);
            // Where letter case is ignored, `Sum.cpp` would replace `sum.cpp`.
            while target.is_file() {
                let stem = files::stem_of(&target);
                target.set_file_name(format!("{stem} (2).{}", files::extension_of(&target)));
            }
            fs::create_dir_all(target.parent().unwrap_or(&folder))
                .and_then(|()| fs::write(&target, bytes))
                .with_context(|| format!("cannot unpack {path}"))?;
        }
        Ok(folder)
    }

    fn spend(&mut self, bytes: u64, whole: Allowance) -> Result<()> {
        let most = whole.bytes / MIB;
        let left = self.left.bytes.checked_sub(bytes);
        self.left.bytes =
            left.with_context(|| format!("it holds more than the limit of {most} MiB of source"))?;
        Ok(())
    }

    fn new_folder(&mut self) -> Result<PathBuf> {
        let scratch = match self.scratch {
            Some(scratch) => scratch,
            None => self.scratch.insert(Scratch::new()?),
        };
        Ok(tempfile::TempDir::with_prefix_in("work", scratch.path())?.keep())
    }

    fn remark(&mut self, place: &Place, fate: Fate) {
        let file = place.label.clone();
        self.person.remarks.push(Remark { file, fate });
    }
}

/// Without the extension that Notepad adds. `None` if the file is no source.
fn source_name(path: &Path) -> Option<String> {
    let name = match files::extension_of(path).as_str() {
        "txt" => files::stem_of(path),
        _ => files::name_of(path),
    };
    is_source(name.as_ref()).then_some(name)
}

fn is_zip(path: &Path) -> bool {
    files::extension_of(path) == "zip"
}

fn is_archive(path: &Path) -> bool {
    is_zip(path) || OTHER_ARCHIVES.contains(&files::extension_of(path).as_str())
}
