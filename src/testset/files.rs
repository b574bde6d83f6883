//! One view of a folder or a zip: files by path, within stated limits, read on demand.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs;
use std::io::{self, BufReader, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, anyhow, bail, ensure};
use walkdir::WalkDir;
use whittle_checkers::text;
use zip::ZipArchive;

use super::bundle;
use crate::files::{self, Blob};
use crate::program::{Named, Source, cached_files, is_source};
use crate::units::MIB;

const MAX_FILES: usize = 50_000;
const MAX_UNPACKED_MIB: u64 = 4096;
const MAX_PATH_BYTES: usize = 512;

trait Seekable: Read + Seek + Send {}
impl<T: Read + Seek + Send> Seekable for T {}

type Archive = Arc<Mutex<ZipArchive<Box<dyn Seekable>>>>;

#[derive(Clone)]
pub struct File {
    /// As messages name it.
    pub(super) label: String,
    pub(super) size: u64,
    place: Place,
}

#[derive(Clone)]
enum Place {
    Disk(PathBuf),
    Zip(Archive, usize),
    Blob(Blob),
}

/// Paths are relative and joined by `/`.
#[derive(Default)]
pub struct Files {
    by_path: BTreeMap<String, File>,
    /// Windows ignores letter case, so a path in a settings file may not match.
    by_lower_case: BTreeMap<String, String>,
    inner_zips: Mutex<BTreeMap<String, Arc<Files>>>,
}

impl File {
    pub fn in_memory(bytes: Vec<u8>) -> Self {
        Self::of_blob(Blob::in_memory(bytes))
    }

    pub fn of_blob(blob: Blob) -> Self {
        Self {
            label: "a test".into(),
            size: blob.size,
            place: Place::Blob(blob),
        }
    }

    pub fn empty() -> Self {
        Self::in_memory(Vec::new())
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    /// With every link followed. `None` unless it is on disk.
    pub(super) fn real_path(&self) -> Option<PathBuf> {
        match &self.place {
            Place::Disk(path) => path.canonicalize().ok(),
            Place::Zip(..) | Place::Blob(_) => None,
        }
    }

    pub fn check_size(&self) -> Result<()> {
        files::refuse_if_too_large(&self.label, self.size)
    }

    pub fn read(&self) -> Result<Cow<'_, [u8]>> {
        self.check_size()?;
        let bytes = match &self.place {
            Place::Blob(blob) => return Ok(blob.bytes()?),
            Place::Disk(path) => fs::read(path).map_err(Into::into),
            Place::Zip(archive, index) => unzip(archive, *index),
        };
        let bytes = bytes.with_context(|| format!("cannot read {}", self.label))?;
        Ok(Cow::Owned(bytes))
    }

    /// For a file of any size, such as a zip of all the tests.
    fn stream<T>(&self, consume: impl FnOnce(&mut dyn Read) -> io::Result<T>) -> Result<T> {
        let stream = || match &self.place {
            Place::Blob(blob) => blob.stream(consume),
            Place::Disk(path) => consume(&mut fs::File::open(path)?),
            Place::Zip(archive, index) => {
                let mut zip = archive.lock().unwrap_or_else(PoisonError::into_inner);
                consume(&mut zip.by_index(*index)?.take(self.size + 1))
            }
        };
        stream().with_context(|| format!("cannot read {}", self.label))
    }
}

impl Files {
    pub fn open(path: &Path) -> Result<Self> {
        if fs::metadata(path)?.is_dir() {
            return Self::of_folder(path);
        }
        ensure!(path.is_file(), "it is neither a folder nor a zip");
        Self::of_zip(Box::new(BufReader::new(fs::File::open(path)?)))
    }

    /// The files of a zip that is itself one of the files.
    pub fn inner_zip(&self, path: &str) -> Result<Arc<Self>> {
        let mut opened = self
            .inner_zips
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if let Some(files) = opened.get(path) {
            return Ok(files.clone());
        }
        let file = self.require(path)?;
        let files = match &file.place {
            Place::Disk(path) => Self::open(path),
            _ => {
                let mut copy = tempfile::tempfile()?;
                file.stream(|source| io::copy(source, &mut copy))?;
                Self::of_zip(Box::new(BufReader::new(copy)))
            }
        };
        let files = Arc::new(files.with_context(|| format!("cannot read {path}"))?);
        opened.insert(path.to_owned(), files.clone());
        Ok(files)
    }

    fn of_folder(root: &Path) -> Result<Self> {
        let mut files = Self::default();
        let walk = WalkDir::new(root).follow_links(true).min_depth(1);
        let entries = walk
            .into_iter()
            .filter_entry(|entry| !is_litter(&entry.file_name().to_string_lossy()));
        for (count, entry) in entries.enumerate() {
            ensure!(
                count < MAX_FILES,
                "it holds more than the limit of {MAX_FILES} files; name the tests' own folder"
            );
            let entry = entry?;
            if entry.file_type().is_file() {
                let path = files::slashed(entry.path().strip_prefix(root)?);
                let file = File {
                    label: path.clone(),
                    size: entry.metadata()?.len(),
                    place: Place::Disk(std::path::absolute(entry.path())?),
                };
                files.insert(path, file);
            }
        }
        Ok(files)
    }

    fn of_zip(reader: Box<dyn Seekable>) -> Result<Self> {
        let zip = ZipArchive::new(reader).context("it is neither a folder nor a whole zip")?;
        let count = zip.len();
        ensure!(
            count <= MAX_FILES,
            "the zip has {count} entries, over the limit of {MAX_FILES}"
        );
        let archive = Arc::new(Mutex::new(zip));
        let (mut files, mut links, mut unpacked) = (Self::default(), Vec::new(), 0u64);
        for index in 0..count {
            let zip = archive.lock().unwrap_or_else(PoisonError::into_inner);
            let entry = zip.by_index_data(index)?;
            let name = entry.name()?.replace('\\', "/");
            let path = inside_path("", &name)?;
            if name.ends_with('/') || path.split('/').any(is_litter) {
                continue;
            }
            ensure!(
                !entry.encrypted(),
                "{path} needs a password; unzip it first"
            );
            unpacked = unpacked.saturating_add(entry.size());
            ensure!(
                unpacked <= MAX_UNPACKED_MIB * MIB,
                "the zip unpacks to more than the limit of {MAX_UNPACKED_MIB} MiB"
            );
            let file = File {
                label: path.clone(),
                size: entry.size(),
                place: Place::Zip(archive.clone(), index),
            };
            if entry.is_symlink() {
                links.push(file);
            } else {
                files.insert(path, file);
            }
        }
        links.iter().try_for_each(|link| files.follow(link))?;
        Ok(files)
    }

    /// Kattis packages share a test between groups with a symbolic link.
    fn follow(&mut self, link: &File) -> Result<()> {
        let target = String::from_utf8_lossy(&link.read()?).into_owned();
        let target = inside_path(split(&link.label).0, &target)
            .with_context(|| format!("cannot follow the link {}", link.label))?;
        if let Some(file) = self.get(&target).cloned() {
            self.insert(link.label.clone(), file);
        }
        Ok(())
    }

    fn insert(&mut self, path: String, file: File) {
        self.by_lower_case.insert(path.to_lowercase(), path.clone());
        self.by_path.insert(path, file);
    }

    /// Leaves out wrapping folders: down to the topmost of the `markers`, or else
    /// to the deepest folder that holds everything.
    pub fn narrowed_to_problem(&self, markers: &[&str]) -> Result<Self> {
        let is_marker = |name: &str| markers.iter().any(|it| it.eq_ignore_ascii_case(name));
        let marked = self.paths().filter(|path| is_marker(split(path).1));
        let mut roots: Vec<_> = marked.map(|path| split(path).0).collect();
        let topmost = roots.iter().map(|root| root.matches('/').count()).min();
        roots.retain(|root| Some(root.matches('/').count()) == topmost);
        roots.dedup();
        let root = match roots[..] {
            [] => self.common_folder(),
            [root] => root,
            _ => return Err(several_problems(&roots)),
        };
        Ok(self.under(root))
    }

    fn common_folder(&self) -> &str {
        let mut folder = self.paths().next().map_or("", |path| split(path).0);
        while !self.paths().all(|path| path.starts_with(folder)) {
            folder = split(folder.trim_end_matches('/')).0;
        }
        folder
    }

    /// The files below `folder`, which is empty or ends in `/`.
    pub fn under(&self, folder: &str) -> Self {
        let mut files = Self::default();
        for (path, file) in &self.by_path {
            if let Some((start, rest)) = path.split_at_checked(folder.len())
                && start.eq_ignore_ascii_case(folder)
            {
                files.insert(rest.to_owned(), file.clone());
            }
        }
        files
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.by_path.keys().map(String::as_str)
    }

    pub fn get(&self, path: &str) -> Option<&File> {
        let other_case = || {
            self.by_path
                .get(self.by_lower_case.get(&path.to_lowercase())?)
        };
        self.by_path.get(path).or_else(other_case)
    }

    pub fn has(&self, path: &str) -> bool {
        self.get(path).is_some()
    }

    pub fn require(&self, path: &str) -> Result<&File> {
        self.get(path).ok_or_else(|| anyhow!("{path} is missing"))
    }

    /// Like [`Files::get`], but the path may lead through a zip.
    pub fn find(&self, path: &str) -> Result<Option<File>> {
        Ok(match path.split_once(".zip/") {
            Some((stem, inner)) if self.has(&format!("{stem}.zip")) => {
                self.inner_zip(&format!("{stem}.zip"))?.get(inner).cloned()
            }
            _ => self.get(path).cloned(),
        })
    }

    /// `None` for a missing file.
    pub fn hash(&self, path: &str) -> Result<Option<String>> {
        let hash = |file: File| file.stream(files::hash_from);
        self.find(path)?.map(hash).transpose()
    }

    pub fn text(&self, path: &str) -> Result<String> {
        text::decode(&self.require(path)?.read()?).with_context(|| format!("cannot read {path}"))
    }

    /// The source files in `folder` itself whose stems, in lower case, are `wanted`.
    pub fn sources_in(&self, folder: &str, wanted: impl Fn(&str) -> bool) -> Vec<&str> {
        let is_wanted = |path: &&str| {
            let is_there = split(path).0.eq_ignore_ascii_case(folder);
            let path = Path::new(path);
            is_there && is_source(path) && wanted(&files::stem_of(path).to_lowercase())
        };
        self.paths().filter(is_wanted).collect()
    }

    /// A real file. From a zip it is unpacked, with the headers, modules or pictures beside it.
    pub fn on_disk(&self, path: &str) -> Result<PathBuf> {
        let file = self.require(path)?;
        if let Place::Disk(path) = &file.place {
            return Ok(path.clone());
        }
        let (folder, name) = split(path);
        self.among_companions(folder, name, file.read()?.into_owned())
    }

    /// A real file with these bytes, and beside it whatever in `folder` it may use.
    pub fn among_companions(&self, folder: &str, name: &str, bytes: Vec<u8>) -> Result<PathBuf> {
        let endings = companion_endings(name);
        let beside = self.under(folder);
        let mut unpacked = vec![(name, bytes)];
        for (path, file) in &beside.by_path {
            if path != name && endings.contains(&files::extension_of(path).as_str()) {
                unpacked.push((path, file.read()?.into_owned()));
            }
        }
        Ok(cached_files(&unpacked)?.join(name))
    }

    /// The program at `path`.
    pub fn program(&self, path: &str) -> Result<Named> {
        Ok(Named {
            name: path.to_owned(),
            source: Source::File(self.on_disk(path)?),
        })
    }
}

impl std::fmt::Debug for Files {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_list().entries(self.paths()).finish()
    }
}

/// Of the files that a program or a statement with this name may use.
pub fn companion_endings(name: &str) -> &'static [&'static str] {
    match files::extension_of(name).as_str() {
        "py" => &["py"],
        "md" | "tex" => &["png", "jpg", "jpeg", "svg", "gif", "pdf", "eps", "tex"],
        "pdf" => &[],
        _ => &["h", "hpp", "inc"],
    }
}

/// The folder, with its final `/`, and the name.
pub fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

pub fn several_problems(folders: &[&str]) -> anyhow::Error {
    anyhow!(
        "it holds several problems ({}); name the folder of one",
        folders.join(", ")
    )
}

fn is_litter(name: &str) -> bool {
    let is_from_windows = ["desktop.ini", "thumbs.db"].contains(&name.to_lowercase().as_str());
    let is_needed = [".timelimit", bundle::CPH_FOLDER].contains(&name) || bundle::is_bundle(name);
    is_from_windows || name == "__MACOSX" || (name.starts_with('.') && !is_needed)
}

/// `name` as seen from `folder`, unless it leaves the zip.
fn inside_path(folder: &str, name: &str) -> Result<String> {
    ensure!(
        name.len() <= MAX_PATH_BYTES,
        "a path in the zip is longer than the limit of {MAX_PATH_BYTES} bytes"
    );
    let mut parts: Vec<_> = folder.split_terminator('/').collect();
    let mut escapes = name.starts_with('/') || name.get(1..3) == Some(":/");
    for part in name.split('/') {
        match part {
            "" | "." => {}
            ".." => escapes |= parts.pop().is_none(),
            _ => parts.push(part),
        }
    }
    if escapes {
        bail!("the path {name:?} leads out of the zip");
    }
    Ok(Vec::from_iter(parts.into_iter().map(files::storable_name)).join("/"))
}

fn unzip(archive: &Archive, index: usize) -> Result<Vec<u8>> {
    let mut zip = archive.lock().unwrap_or_else(PoisonError::into_inner);
    let entry = zip.by_index(index)?;
    let size = entry.size();
    let mut bytes = Vec::with_capacity(size as usize);
    entry.take(size + 1).read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() as u64 == size,
        "it does not unpack to the size that the zip states"
    );
    Ok(bytes)
}
