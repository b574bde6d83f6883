//! Whittle's own peak memory.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, io};

/// In MiB, for a command that must exit with `code`. It reads the kernel's high-water mark while
/// Whittle runs: the usage that comes with its exit would count the compilers and the programs too.
pub fn of(mut whittle: Command, folder: &Path, code: i32) -> io::Result<u64> {
    let mut child = whittle
        .current_dir(folder)
        .stdout(Stdio::null())
        .stderr(fs::File::create(folder.join("log"))?)
        .spawn()?;
    let mut peak_kib: u64 = 0;
    while child.try_wait()?.is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id()))?;
        if let Some(mark) = status.lines().find_map(|line| line.strip_prefix("VmHWM:")) {
            let kib = mark.trim_end_matches("kB").trim().parse();
            peak_kib = kib.map_err(io::Error::other)?;
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    if child.wait()?.code() != Some(code) {
        return Err(io::Error::other(fs::read_to_string(folder.join("log"))?));
    }
    Ok(peak_kib.div_ceil(1024))
}
