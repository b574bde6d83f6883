//! Zips whose bytes depend on nothing but the files in them.

use std::fs::File;
use std::io::{BufWriter, Write};

use anyhow::Result;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

use super::formats::Tree;
use crate::platform;
use crate::program::RunError;

/// `folder` wraps the files. It is empty or ends in `/`.
pub fn zip(files: &Tree, folder: &str, target: &mut File) -> Result<()> {
    let mut zip = ZipWriter::new(BufWriter::new(target));
    for (path, file) in files {
        if platform::interrupted() {
            return Err(RunError::Interrupted.into());
        }
        let method = match path.ends_with(".zip") {
            true => CompressionMethod::Stored,
            false => CompressionMethod::Deflated,
        };
        let options = SimpleFileOptions::default()
            .compression_method(method)
            .large_file(file.content.size >= u32::MAX.into())
            .last_modified_time(DateTime::default())
            .unix_permissions(if file.executable { 0o755 } else { 0o644 });
        zip.start_file(format!("{folder}{path}"), options)?;
        file.content.copy_to(&mut zip)?;
    }
    Ok(zip.finish()?.flush()?)
}
