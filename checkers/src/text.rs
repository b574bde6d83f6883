//! From the bytes that editors save to plain UTF-8 with LF line ends.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::InputError;

/// Reads a file as people save it: with a BOM, in UTF-16, with CRLF or CR.
pub fn decode(bytes: &[u8]) -> Result<String, InputError> {
    let clean = clean(bytes);
    utf8(&clean).map(str::to_owned)
}

/// Like [`decode`], but bytes in no known encoding pass through unchanged.
pub fn clean(bytes: &[u8]) -> Cow<'_, [u8]> {
    let (encoding, bom_length) = sniff(bytes);
    let body = &bytes[bom_length..];
    let mut text = match encoding.decode_without_bom_handling_and_without_replacement(body) {
        Some(Cow::Owned(text)) => Cow::Owned(text.into_bytes()),
        Some(Cow::Borrowed(text)) => Cow::Borrowed(text.as_bytes()),
        None => Cow::Borrowed(body),
    };
    // DOS editors, such as Turbo Pascal's, end a file with Ctrl-Z.
    if text.ends_with(b"\x1a") {
        text.to_mut().pop();
    }
    if text.contains(&b'\r') {
        text = Cow::Owned(with_lf_line_ends(&text));
    }
    text
}

/// Reads a file as a judge does: UTF-8 with LF and no BOM, or the cause of the refusal.
pub fn strict(bytes: &[u8]) -> Result<&str, InputError> {
    let (encoding, bom_length) = sniff(bytes);
    if encoding != UTF_8 {
        return Err(InputError::new(1, 1, "the file is UTF-16, not UTF-8"));
    }
    if bom_length > 0 {
        return Err(InputError::new(
            1,
            1,
            "the file starts with a byte order mark (BOM)",
        ));
    }
    let text = utf8(bytes)?;
    match text.find('\r') {
        None => Ok(text),
        Some(at) if text[at..].starts_with("\r\n") => Err(InputError::at(
            text,
            at,
            "the line ends in CRLF (Windows), not LF",
        )),
        Some(at) => Err(InputError::at(
            text,
            at,
            "a carriage return (CR) stands where LF should",
        )),
    }
}

/// Any bytes as one line that a terminal shows whole, with escapes for what it would hide or obey.
pub fn visible(bytes: &[u8]) -> String {
    let mut shown = String::new();
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '"' | '\'' | '\\' => shown.push(character),
                // Accents that Vietnamese keyboards put after their letter.
                '\u{300}'..='\u{323}' => shown.push(character),
                _ => shown.extend(character.escape_debug()),
            }
        }
        shown.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02X}")));
    }
    shown
}

/// The encoding, and the length of its BOM.
fn sniff(bytes: &[u8]) -> (&'static Encoding, usize) {
    Encoding::for_bom(bytes).unwrap_or(match bytes {
        [1..=127, 0] | [1..=127, 0, 1..=127, 0, ..] => (UTF_16LE, 0),
        [0, 1..=127] | [0, 1..=127, 0, 1..=127, ..] => (UTF_16BE, 0),
        _ => (UTF_8, 0),
    })
}

fn utf8(bytes: &[u8]) -> Result<&str, InputError> {
    str::from_utf8(bytes).map_err(|error| {
        let at = error.valid_up_to();
        let message = format!("byte 0x{:02X} is not UTF-8 text", bytes[at]);
        InputError::at(&String::from_utf8_lossy(&bytes[..at]), at, message)
            .with_help("save the file as UTF-8")
    })
}

/// Any run of CRs before an LF goes: text mode applied twice writes CR CR LF.
fn with_lf_line_ends(bytes: &[u8]) -> Vec<u8> {
    let mut text = Vec::with_capacity(bytes.len());
    let mut pending_returns = 0;
    for &byte in bytes {
        if byte == b'\r' {
            pending_returns += 1;
            continue;
        }
        if byte != b'\n' {
            text.resize(text.len() + pending_returns, b'\n');
        }
        pending_returns = 0;
        text.push(byte);
    }
    text.resize(text.len() + pending_returns, b'\n');
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(to_bytes).collect()
    }

    #[test]
    fn saved_forms_decode_alike_and_strict_names_each() {
        let forms = [
            (b"1 2\r\n3\r\n".to_vec(), "CRLF"),
            (b"1 2\r3\r".to_vec(), "CR"),
            (b"1 2\r\r\n3\r\r\n\x1a".to_vec(), "CR"),
            (b"\xEF\xBB\xBF1 2\n3\n".to_vec(), "BOM"),
            (utf16("\u{feff}1 2\r\n3\r\n", u16::to_le_bytes), "UTF-16"),
            (utf16("\u{feff}1 2\n3\n", u16::to_be_bytes), "UTF-16"),
            (utf16("1 2\n3\n", u16::to_le_bytes), "UTF-16"),
        ];
        for (bytes, cause) in forms {
            assert_eq!(decode(&bytes).unwrap(), "1 2\n3\n");
            assert!(strict(&bytes).unwrap_err().message.contains(cause));
        }
    }

    #[test]
    fn a_stray_byte_is_placed() {
        let error = decode(b"ab\n\xC3\xA9c\xFF").unwrap_err();
        assert_eq!((error.line, error.column), (2, 3));
        assert_eq!(clean(b"a\xFF\r\n").as_ref(), b"a\xFF\n");
    }
}
