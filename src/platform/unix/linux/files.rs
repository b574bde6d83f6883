//! Which files a confined program may read and write.

use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, Scope,
    path_beneath_rules,
};

use crate::platform::Confinement;

/// The first versions of Landlock that guard truncation and signals.
pub const GUARDS_TRUNCATION: i32 = 3;
pub const GUARDS_SIGNALS: i32 = 6;
const NEWEST_USED: i32 = GUARDS_SIGNALS;

/// What compilers and runtimes need. `/usr` and `/etc` are not here whole: containers keep
/// projects in `/usr/src`, and `/etc` holds secrets.
const SYSTEM_PATHS: &str = "
    /bin /sbin /lib /lib32 /lib64 /nix/store
    /usr/bin /usr/sbin /usr/lib /usr/lib32 /usr/lib64 /usr/libexec /usr/include /usr/share
    /usr/local/bin /usr/local/lib /usr/local/lib64 /usr/local/libexec /usr/local/include
    /etc/ld.so.cache /etc/localtime /etc/timezone /etc/ssl/openssl.cnf /etc/pki/tls/openssl.cnf
    /etc/crypto-policies /dev/zero /dev/random /dev/urandom
    /proc/self /proc/cpuinfo /proc/meminfo /proc/stat /proc/sys/vm
    /sys/devices/system/cpu /sys/kernel/mm/transparent_hugepage";

/// How the names of languages' settings in `/etc` begin.
const SETTINGS_PREFIXES: [&str; 4] = ["java", "fpc", "python", "pypy"];

/// 0 without Landlock. `WHITTLE_LANDLOCK` lowers it, to show how an older kernel behaves.
pub fn landlock_version() -> i32 {
    const ASK_VERSION: libc::c_uint = 1;
    // SAFETY: with this flag the call takes a null pointer and touches no memory.
    let version = unsafe {
        libc::syscall(
            libc::SYS_landlock_create_ruleset,
            std::ptr::null::<u8>(),
            0usize,
            ASK_VERSION,
        )
    };
    let ceiling = std::env::var("WHITTLE_LANDLOCK")
        .ok()
        .and_then(|text| text.parse().ok());
    (version as i32)
        .min(ceiling.unwrap_or(NEWEST_USED))
        .clamp(0, NEWEST_USED)
}

pub fn restrict(
    version: i32,
    confinement: &Confinement,
    scratch: &Path,
) -> Result<(), RulesetError> {
    let abi = ABI::from(version);
    let (all, read) = (AccessFs::from_all(abi), AccessFs::from_read(abi));
    let (guarded, readable) = match confinement {
        Confinement::Strict { readable } => (all, [readable.clone(), system_paths()].concat()),
        _ => (all & !read, Vec::new()),
    };
    let mut ruleset = Ruleset::default().handle_access(guarded)?;
    if version >= GUARDS_SIGNALS {
        ruleset = ruleset.scope(Scope::from_all(abi))?;
    }
    ruleset
        .create()?
        .add_rules(path_beneath_rules(
            [scratch, Path::new("/dev/null")],
            guarded,
        ))?
        .add_rules(path_beneath_rules(readable, read))?
        .restrict_self()?;
    Ok(())
}

fn system_paths() -> Vec<PathBuf> {
    let settings = std::fs::read_dir("/etc")
        .into_iter()
        .flatten()
        .flatten()
        .filter(|entry| {
            let name = entry.file_name();
            SETTINGS_PREFIXES
                .iter()
                .any(|prefix| name.to_string_lossy().starts_with(prefix))
        });
    let fixed = SYSTEM_PATHS.split_whitespace().map(PathBuf::from);
    fixed.chain(settings.map(|entry| entry.path())).collect()
}
