//! Keeps a static executable from loading another glibc's plug-ins.
//!
//! With no `HOME`, the standard library asks the user database for the home folder. glibc would
//! `dlopen` each source that `/etc/nsswitch.conf` names, which crashes where the versions differ.

use std::ffi::{c_char, c_int};

unsafe extern "C" {
    /// From `<nss.h>`.
    fn __nss_configure_lookup(database: *const c_char, sources: *const c_char) -> c_int;
}

#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = read_users_from_files;

/// From glibc 2.34 on, `files` is built in.
extern "C" fn read_users_from_files() {
    // SAFETY: both are C strings, and no other thread exists yet.
    unsafe { __nss_configure_lookup(c"passwd".as_ptr(), c"files".as_ptr()) };
}
