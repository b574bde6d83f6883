use std::fmt;

/// A piece of an output, with its place.
#[derive(Debug, Clone, Copy)]
pub(super) struct Token<'a> {
    pub offset: usize,
    pub text: &'a [u8],
}

pub(super) fn tokens(text: &[u8]) -> impl Iterator<Item = Token<'_>> {
    split(text, u8::is_ascii_whitespace).filter(|token| !token.text.is_empty())
}

/// Lines without their trailing blanks, up to the last that holds anything.
pub(super) fn lines(text: &[u8]) -> impl Iterator<Item = Token<'_>> {
    let text = text.trim_ascii_end();
    split(text, |&byte| byte == b'\n')
        .filter(|_| !text.is_empty())
        .map(|line| Token {
            text: line.text.trim_ascii_end(),
            ..line
        })
}

/// Counted from 1.
pub(super) fn line_of(text: &[u8], offset: usize) -> usize {
    text[..offset].iter().filter(|&&byte| byte == b'\n').count() + 1
}

pub(super) fn split(
    text: &[u8],
    is_separator: impl Fn(&u8) -> bool,
) -> impl Iterator<Item = Token<'_>> {
    text.split(move |byte| is_separator(byte))
        .scan(0, |next, text| {
            let offset = *next;
            *next += text.len() + 1;
            Some(Token { offset, text })
        })
}

/// Quoted, cut to length, and with nothing left invisible.
impl fmt::Display for Token<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 40;
        let shown = crate::text::visible(&self.text[..self.text.len().min(SHOWN)]);
        let more = if self.text.len() > SHOWN { "..." } else { "" };
        write!(formatter, "\"{shown}{more}\"")
    }
}
