//! Giving a new executable a stack for deep recursion.
//!
//! Its size is a field of the executable's header, which linkers set to 1 or 2 MiB. Changing the
//! field serves every compiler alike.

use std::path::Path;
use std::{fs, io};

use super::patiently;

/// Where the PE format puts the offset of its signature, and from there the optional header.
const SIGNATURE_OFFSET: usize = 0x3C;
const OPTIONAL_HEADER: usize = 24;
/// From the signature too: the flags, one of which gives a 32-bit program 4 GiB of addresses.
const CHARACTERISTICS: usize = 22;
const LARGE_ADDRESS_AWARE: u8 = 0x20;
/// Within the optional header.
const STACK_RESERVE: usize = 72;

/// Only addresses are reserved, so the memory limit still decides how deep a program may go.
const STACK_OF_64_BITS: [u8; 8] = (1u64 << 30).to_le_bytes();
/// Each of its threads takes as much, and the loader starts some.
const STACK_OF_32_BITS: [u8; 4] = (256u32 << 20).to_le_bytes();

/// Leaves any other kind of file as it is.
pub fn make_executable(path: &Path) -> io::Result<()> {
    let mut image = fs::read(path)?;
    match widen_stack(&mut image) {
        Some(()) => patiently(|| fs::write(path, &image)),
        None => Ok(()),
    }
}

fn widen_stack(image: &mut [u8]) -> Option<()> {
    let offset = image.strip_prefix(b"MZ")?.get(SIGNATURE_OFFSET - 2..)?;
    let signature = u32::from_le_bytes(*offset.first_chunk()?) as usize;
    let headers = image.get_mut(signature..)?;
    let size: &[u8] = match headers.get(OPTIONAL_HEADER..)?.first_chunk()? {
        _ if !headers.starts_with(b"PE\0\0") => return None,
        [0x0B, 0x01] => &STACK_OF_32_BITS,
        [0x0B, 0x02] => &STACK_OF_64_BITS,
        _ => return None,
    };
    let field = headers.get_mut(OPTIONAL_HEADER + STACK_RESERVE..)?;
    field.get_mut(..size.len())?.copy_from_slice(size);
    headers[CHARACTERISTICS] |= LARGE_ADDRESS_AWARE;
    Some(())
}
