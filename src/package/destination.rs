//! Puts a package in its place whole or not at all, and spares what is not Whittle's.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::archive;
use super::formats::Tree;
use crate::files::{Blob, Scratch};
use crate::platform;
use crate::problem::CONFIG_NAME;
use crate::program::RunError;
use crate::testset::Files;
use crate::testset::manifest::{self, Manifest};

pub struct Destination {
    path: PathBuf,
    force: bool,
}

impl Destination {
    /// Refuses at once a place that [`Destination::write`] would refuse.
    pub fn claim(path: &Path, force: bool) -> Result<Self> {
        let path = path.to_owned();
        let whole = std::path::absolute(&path)?;
        whole.ancestors().take(2).for_each(Scratch::sweep);
        let destination = Self { path, force };
        destination.check()?;
        Ok(destination)
    }

    pub fn is_zip(&self) -> bool {
        crate::files::extension_of(&self.path) == "zip"
    }

    /// A zip holds the files in the `wrapping` folder, if there is one.
    pub fn write(&self, tree: &Tree, wrapping: Option<&str>) -> Result<()> {
        self.check()?;
        let written = match self.is_zip() {
            true => self.write_zip(tree, &wrapping.map_or(String::new(), |it| format!("{it}/"))),
            false => self.write_folder(tree),
        };
        written.with_context(|| format!("cannot write {}", self.path.display()))
    }

    fn check(&self) -> Result<()> {
        let (path, name) = (&self.path, self.path.display());
        if path.symlink_metadata().is_err() {
            return Ok(());
        }
        match (self.is_zip(), path.is_dir()) {
            (true, true) => bail!("{name} is a folder; choose another name for the zip"),
            (false, false) => bail!("{name} is a file; for a zip, end the name in .zip"),
            _ => ensure!(
                !path.join(CONFIG_NAME).exists(),
                "{name} is a problem folder; write the package to a folder of its own"
            ),
        }
        let is_empty = path
            .read_dir()
            .is_ok_and(|mut entries| entries.next().is_none());
        if self.force || is_empty {
            return Ok(());
        }
        let foreign = match self.earlier_package() {
            Ok((manifest, files)) => match manifest.first_foreign_file(&files)? {
                Some(file) => format!("{file} in {name} is not as Whittle wrote it"),
                None => return Ok(()),
            },
            Err(_) => format!("{name} exists, and Whittle did not write it"),
        };
        bail!(
            "{foreign}; choose another --out, or add --force to replace it, with all that the package's folders hold"
        )
    }

    fn earlier_package(&self) -> Result<(Manifest, Files)> {
        let mut files = Files::open(&self.path)?;
        if self.is_zip() {
            // It may have a wrapping folder, but then nothing else.
            files = files.narrowed_to_problem(&[])?;
        }
        Ok((Manifest::read(&files)?, files))
    }

    fn write_zip(&self, tree: &Tree, folder: &str) -> Result<()> {
        let path = std::path::absolute(&self.path)?;
        // A link, a device or a pipe must be written to, and not replaced.
        if path.symlink_metadata().is_ok_and(|found| !found.is_file()) {
            let zip = Blob::written_by(|file| archive::zip(tree, folder, file))?;
            return Ok(zip.copy_to(File::create(&path)?)?);
        }
        let parent = path.parent().unwrap_or(&path);
        fs::create_dir_all(parent)?;
        let aside = Scratch::under(parent)?;
        let new = aside.path().join("zip");
        archive::zip(tree, folder, &mut File::create(&new)?)?;
        Ok(rename(&new, &path)?)
    }

    /// Everything is written aside first, and then only renamed.
    fn write_folder(&self, tree: &Tree) -> Result<()> {
        let path = std::path::absolute(&self.path)?;
        let exists = path.exists();
        let near = path.parent().filter(|_| !exists).unwrap_or(&path);
        fs::create_dir_all(near)?;
        let aside = Scratch::under(near)?;
        let (new, old) = (aside.path().join("new"), aside.path().join("old"));
        for (name, entry) in tree {
            if platform::interrupted() {
                return Err(RunError::Interrupted.into());
            }
            let file = new.join(name);
            fs::create_dir_all(file.parent().unwrap_or(&new))?;
            ensure!(
                !file.exists(),
                "{name} differs from another file only in letter case, which this disk ignores; rename one, or write a zip"
            );
            entry.content.copy_to(File::create(&file)?)?;
            if entry.executable {
                platform::make_executable(&file)?;
            }
        }
        if !exists {
            return Ok(rename(&new, &path)?);
        }
        // The folder itself stays, with whatever belongs to neither package.
        let earlier = self.earlier_package();
        let earlier = earlier.iter().flat_map(|(manifest, _)| manifest.paths());
        let incoming = top_names(tree.keys().map(String::as_str));
        let outgoing = top_names(earlier.chain(incoming.iter().copied()));
        fs::create_dir(&old)?;
        for name in outgoing {
            if path.join(name).symlink_metadata().is_ok() {
                rename(&path.join(name), &old.join(name))?;
            }
        }
        for name in incoming.into_iter().rev() {
            rename(&new.join(name), &path.join(name))?;
        }
        Ok(())
    }
}

fn rename(from: &Path, to: &Path) -> std::io::Result<()> {
    platform::patiently(|| fs::rename(from, to))
}

/// The manifest leads: it leaves first and arrives last, and so never stands in half a package.
fn top_names<'a>(paths: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let names: BTreeSet<_> = paths.filter_map(|path| path.split('/').next()).collect();
    let others = names
        .into_iter()
        .filter(|name| !["", ".", "..", manifest::NAME].contains(name));
    [manifest::NAME].into_iter().chain(others).collect()
}
