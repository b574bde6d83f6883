//! Bytes that may be too many to keep in memory.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};

/// Cheap to clone.
#[derive(Clone)]
pub struct Blob {
    pub size: u64,
    /// The SHA-256, in hexadecimal.
    pub hash: String,
    place: Place,
}

#[derive(Clone)]
enum Place {
    Memory(Arc<Vec<u8>>),
    /// With the offset of the first byte.
    Disk(Arc<Mutex<File>>, u64),
}

/// One temporary file for many blobs. It has no name, so it goes however the process ends.
pub struct Spool {
    file: Arc<Mutex<File>>,
    largest: AtomicU64,
}

impl Spool {
    pub fn new() -> Result<Self> {
        let file = tempfile::tempfile().context("cannot make a temporary file")?;
        Ok(Self {
            file: Arc::new(Mutex::new(file)),
            largest: AtomicU64::new(0),
        })
    }

    pub fn store(&self, bytes: &[u8]) -> Result<Blob> {
        let (size, hash) = (bytes.len() as u64, super::hash(bytes));
        self.largest.fetch_max(size, Relaxed);
        let mut file = locked(&self.file);
        let start = file.seek(SeekFrom::End(0))?;
        file.write_all(bytes).with_context(|| {
            let folder = std::env::temp_dir();
            format!("cannot keep the tests in {}", folder.display())
        })?;
        let place = Place::Disk(self.file.clone(), start);
        Ok(Blob { size, hash, place })
    }

    /// The size of the largest blob so far.
    pub fn largest(&self) -> u64 {
        self.largest.load(Relaxed)
    }
}

impl Blob {
    pub fn in_memory(bytes: Vec<u8>) -> Self {
        Self {
            size: bytes.len() as u64,
            hash: super::hash(&bytes),
            place: Place::Memory(Arc::new(bytes)),
        }
    }

    /// What `write` puts into a temporary file.
    pub fn written_by(write: impl FnOnce(&mut File) -> Result<()>) -> Result<Self> {
        let mut file = tempfile::tempfile().context("cannot make a temporary file")?;
        write(&mut file)?;
        file.rewind()?;
        Ok(Self {
            size: file.metadata()?.len(),
            hash: super::hash_from(&mut file)?,
            place: Place::Disk(Arc::new(Mutex::new(file)), 0),
        })
    }

    /// `consume` must not read another blob, which may be in the same file.
    pub fn stream<T>(&self, consume: impl FnOnce(&mut dyn Read) -> io::Result<T>) -> io::Result<T> {
        match &self.place {
            Place::Memory(bytes) => consume(&mut &bytes[..]),
            Place::Disk(file, start) => {
                let mut file = locked(file);
                file.seek(SeekFrom::Start(*start))?;
                consume(&mut (&*file).take(self.size))
            }
        }
    }

    pub fn copy_to(&self, mut target: impl Write) -> io::Result<()> {
        self.stream(|source| io::copy(source, &mut target).map(drop))
    }

    pub fn bytes(&self) -> io::Result<Cow<'_, [u8]>> {
        if let Place::Memory(bytes) = &self.place {
            return Ok(Cow::Borrowed(bytes));
        }
        let mut bytes = Vec::with_capacity(self.size as usize);
        self.stream(|source| source.read_to_end(&mut bytes))?;
        Ok(Cow::Owned(bytes))
    }

    /// For a blob that was text when it was stored.
    pub fn text(&self) -> Result<String> {
        Ok(String::from_utf8(self.bytes()?.into_owned())?)
    }
}

fn locked(file: &Mutex<File>) -> MutexGuard<'_, File> {
    file.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn blobs_read_back_between_one_store_and_the_next(texts in vec(vec(any::<u8>(), 0..300), 1..6)) {
            let (spool, mut blobs) = (Spool::new().unwrap(), Vec::new());
            for text in &texts {
                blobs.push(spool.store(text).unwrap());
                for (blob, text) in blobs.iter().zip(&texts).rev() {
                    let copy = Blob::written_by(|file| Ok(blob.copy_to(file)?)).unwrap();
                    prop_assert_eq!(&copy.bytes().unwrap()[..], text);
                    prop_assert_eq!(&copy.hash, &blob.hash);
                }
            }
        }
    }
}
