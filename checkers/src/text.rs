//! From the bytes that editors save to plain UTF-8 with LF line ends.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

use crate::InputError;

/// Reads a file as people save it: with a BOM, in UTF-16, with CRLF or CR.
pub fn decode(bytes: &[u8]) -> Result<String, InputError> {
    let clean = clean(bytes);
    utf8(&clean).map(str::to_owned)
}

/// Like [`decode`], but bytes in no known encoding pass through unchanged.
pub fn clean(bytes: &[u8]) -> Cow<'_, [u8]> {
    let mut text = match UTF_8.decode(bytes) {
        (_, _, true) => Cow::Borrowed(bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes)),
        (Cow::Owned(text), ..) => Cow::Owned(text.into_bytes()),
        (Cow::Borrowed(text), ..) => Cow::Borrowed(text.as_bytes()),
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
    if let Some((encoding, _)) = Encoding::for_bom(bytes) {
        let cause = match encoding == UTF_8 {
            true => "the file starts with a byte order mark (BOM)",
            false => "the file is UTF-16, not UTF-8",
        };
        return Err(InputError::new(1, 1, cause));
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

/// The known word that `word` is most likely a slip for: what "did you mean" offers.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let lower = word.to_lowercase();
    let distance = |known: &str| strsim::osa_distance(&lower, &known.to_lowercase());
    known
        .into_iter()
        .filter(|known| distance(known) <= word.len() / 3)
        .min_by_key(|known| distance(known))
}

fn utf8(bytes: &[u8]) -> Result<&str, InputError> {
    let (at, cause) = match str::from_utf8(bytes).map(|text| (text, text.find('\0'))) {
        Ok((text, None)) => return Ok(text),
        Ok((_, Some(at))) => (at, "is not text; the file may be UTF-16 with no BOM"),
        Err(error) => (error.valid_up_to(), "is not UTF-8 text"),
    };
    let (before, byte) = (String::from_utf8_lossy(&bytes[..at]), bytes[at]);
    let error = InputError::at(&before, at, format!("byte 0x{byte:02X} {cause}"));
    Err(error.with_help("save the file as UTF-8"))
}

/// Any run of CRs before an LF goes: text mode applied twice writes CR CR LF.
fn with_lf_line_ends(bytes: &[u8]) -> Vec<u8> {
    let mut text = Vec::with_capacity(bytes.len());
    for run in bytes.split_inclusive(|&byte| byte != b'\r') {
        let kept = if run.ends_with(b"\n") { b"\n" } else { run };
        text.extend(kept.iter().map(|&it| if it == b'\r' { b'\n' } else { it }));
    }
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
        ];
        for (bytes, cause) in forms {
            assert_eq!(decode(&bytes).unwrap(), "1 2\n3\n");
            assert!(strict(&bytes).unwrap_err().message.contains(cause));
        }
    }

    #[test]
    fn utf16_with_no_bom_is_refused_by_name() {
        let bytes = utf16("1 2\n3\n", u16::to_le_bytes);
        assert!(decode(&bytes).unwrap_err().message.contains("UTF-16"));
        assert!(strict(&bytes).unwrap_err().message.contains("UTF-16"));
    }

    #[test]
    fn a_stray_byte_is_placed() {
        let error = decode(b"ab\n\xC3\xA9c\xFF").unwrap_err();
        assert_eq!((error.line, error.column), (2, 3));
        assert_eq!(clean(b"a\xFF\r\n").as_ref(), b"a\xFF\n");
    }
}
