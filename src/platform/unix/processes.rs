//! A look at the live processes below a launcher.

use std::fs;
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;

use super::is_full_linux;
use crate::platform::meter::MOST_PROCESSES;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Process {
    pub id: u32,
    parent: u32,
    /// On Linux, with that of the children it has waited for.
    pub cpu: Duration,
    pub resident_bytes: u64,
    /// Whether a thread is running, or waiting for a processor or the disk.
    pub busy: bool,
}

/// How often [`descendants`] can be called without slowing the programs.
pub(super) fn sampling_period() -> Duration {
    Duration::from_millis(if lists_children() { 10 } else { 50 })
}

pub(super) fn descendants(root: u32) -> Vec<Process> {
    if lists_children() {
        return below(root, children_from_proc);
    }
    let all = if is_full_linux() {
        all_from_proc()
    } else {
        all_from_ps()
    };
    below(root, |parent| {
        all.iter()
            .filter(|process| process.parent == parent)
            .cloned()
            .collect()
    })
}

/// Whether the process wants a processor. Only Linux is asked, where that is cheap.
pub(super) fn is_running(id: u32) -> bool {
    is_full_linux() && from_proc(id).is_some_and(|process| process.busy)
}

fn below(root: u32, children: impl Fn(u32) -> Vec<Process>) -> Vec<Process> {
    let mut found = children(root);
    let mut next = 0;
    while next < found.len() && found.len() <= MOST_PROCESSES {
        found.extend(children(found[next].id));
        next += 1;
    }
    found
}

fn lists_children() -> bool {
    static LISTS: LazyLock<bool> = LazyLock::new(|| {
        is_full_linux() && fs::exists("/proc/thread-self/children").unwrap_or(false)
    });
    *LISTS
}

fn numbered_entries(folder: &str) -> impl Iterator<Item = u32> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

pub(super) fn threads(id: u32) -> impl Iterator<Item = u32> {
    numbered_entries(&format!("/proc/{id}/task"))
}

fn children_from_proc(id: u32) -> Vec<Process> {
    let mut children = Vec::new();
    for thread in threads(id) {
        let list = fs::read_to_string(format!("/proc/{id}/task/{thread}/children"));
        let list = list.unwrap_or_default();
        children.extend(
            list.split(' ')
                .filter_map(|child| from_proc(child.parse().ok()?)),
        );
    }
    children
}

fn all_from_proc() -> Vec<Process> {
    numbered_entries("/proc").filter_map(from_proc).collect()
}

/// The fields of a `stat` file after the name, which may itself hold anything.
fn stat_fields(path: &str) -> Option<String> {
    let stat = fs::read(path).ok()?;
    let name_end = stat.iter().rposition(|&byte| byte == b')')?;
    String::from_utf8(stat.get(name_end + 2..)?.to_vec()).ok()
}

fn from_proc(id: u32) -> Option<Process> {
    let stat = stat_fields(&format!("/proc/{id}/stat"))?;
    let fields: Vec<&str> = stat.split(' ').collect();
    // Numbered as in proc_pid_stat(5).
    let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
    let ticks = field(14)? + field(15)? + field(16)? + field(17)?;
    let thread_is_busy = |thread| {
        stat_fields(&format!("/proc/{id}/task/{thread}/stat")).is_some_and(|stat| is_busy(&stat))
    };
    Some(Process {
        id,
        parent: field(4)? as u32,
        cpu: Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second()),
        resident_bytes: field(24)? * rustix::param::page_size() as u64,
        busy: is_busy(&stat) || (field(20)? > 1 && threads(id).any(thread_is_busy)),
    })
}

fn is_busy(state: &str) -> bool {
    state.starts_with(['R', 'D', 'U'])
}

fn all_from_ps() -> Vec<Process> {
    let columns = ["pid=", "ppid=", "rss=", "time=", "state="];
    let mut ps = Command::new("/bin/ps");
    ps.arg("-A")
        .args(columns.iter().flat_map(|column| ["-o", column]));
    let listing = ps.output().map(|output| output.stdout).unwrap_or_default();
    String::from_utf8_lossy(&listing)
        .lines()
        .filter_map(from_ps_line)
        .collect()
}

fn from_ps_line(line: &str) -> Option<Process> {
    let [id, parent, resident_kib, time, state] = line.split_whitespace().collect::<Vec<_>>()[..]
    else {
        return None;
    };
    let seconds = time.split(':').try_fold(0.0, |sum, part| {
        Some(sum * 60.0 + part.parse::<f64>().ok()?)
    })?;
    Some(Process {
        id: id.parse().ok()?,
        parent: parent.parse().ok()?,
        cpu: Duration::try_from_secs_f64(seconds).ok()?,
        resident_bytes: resident_kib.parse::<u64>().ok()? * 1024,
        busy: is_busy(state),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ps_lines_of_linux_and_macos_are_read_alike() {
        let linux = from_ps_line("  41     7  2048 00:01:02 R").unwrap();
        assert_eq!(from_ps_line("41 7 2048   1:02.00 R+"), Some(linux.clone()));
        assert_eq!(
            (linux.cpu.as_secs(), linux.resident_bytes, linux.busy),
            (62, 2 << 20, true)
        );
    }
}
