//! Tokens and line ends of an input, read as strictly as asked.

/// A broken rule, at a byte offset of the input.
pub struct Fault {
    pub offset: usize,
    pub message: String,
}

pub type Read<T> = Result<T, Box<Fault>>;

pub fn fault<T>(offset: usize, message: impl Into<String>) -> Read<T> {
    let message = message.into();
    Err(Box::new(Fault { offset, message }))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// Single spaces, and every line end.
    Strict,
    /// Any blanks and empty lines, but lines break where the spec says.
    Lines,
    /// Any white space between tokens.
    Tokens,
}

#[derive(Clone, Copy)]
pub struct Scanner<'a> {
    pub text: &'a str,
    pub layout: Layout,
    pub offset: usize,
    /// Where the last token began.
    pub start: usize,
    /// Whether this line has had a token.
    pub is_mid_line: bool,
    /// Whether the next token starts right here.
    pub is_glued: bool,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str, layout: Layout) -> Self {
        Self {
            text,
            layout,
            offset: 0,
            start: 0,
            is_mid_line: false,
            is_glued: false,
        }
    }

    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.offset).copied()
    }

    fn skip_blanks(&mut self, across_lines: bool) {
        let is_blank = |next: char| next.is_whitespace() && (across_lines || next != '\n');
        self.offset = self.text.len() - self.text[self.offset..].trim_start_matches(is_blank).len();
    }

    /// The next token. `name` says what it is, should it be missing.
    #[inline]
    pub fn token(&mut self, name: impl Fn() -> String) -> Read<&'a str> {
        self.part(name, |_| 0)
    }

    /// As many bytes as `length` finds at the start of the next token; or, if none, all of it.
    #[inline]
    pub fn part(
        &mut self,
        name: impl Fn() -> String,
        length: impl FnOnce(&str) -> usize,
    ) -> Read<&'a str> {
        let before = self.offset;
        match self.layout {
            _ if std::mem::take(&mut self.is_glued) => {}
            Layout::Strict if self.is_mid_line && self.peek() == Some(b' ') => self.offset += 1,
            Layout::Strict if self.is_mid_line => return self.missing(&name()),
            Layout::Strict => {}
            Layout::Lines => self.skip_blanks(!self.is_mid_line),
            Layout::Tokens => self.skip_blanks(true),
        }
        let rest = &self.text[self.offset..];
        let length = match (length(rest), self.layout) {
            (found @ 1.., _) => Some(found),
            (_, Layout::Strict) => rest.bytes().position(|byte| byte <= b' '),
            _ => rest.find(char::is_whitespace),
        };
        let token = &rest[..length.unwrap_or(rest.len())];
        if token.is_empty() {
            if self.peek().is_none() && self.layout != Layout::Strict {
                self.offset = before;
                return fault(
                    before,
                    format!("expected {}, found the end of the input", name()),
                );
            }
            return self.missing(&name());
        }
        (self.start, self.is_mid_line) = (self.offset, true);
        self.offset += token.len();
        Ok(token)
    }

    #[cold]
    fn missing<T>(&self, what: &str) -> Read<T> {
        let rest = &self.text[self.offset..];
        let found = match rest.as_bytes() {
            [] => "the end of the input".into(),
            [b'\n', ..] if self.is_mid_line => "the end of the line".into(),
            [b'\n', ..] => "an empty line".into(),
            [b'\r', ..] => "a carriage return (CR)".into(),
            [b'\t', ..] => "a tab".into(),
            _ => {
                // One space after a token is in order; what follows it is not.
                let is_parted = self.is_mid_line && !self.text[..self.offset].ends_with(' ');
                let rest = rest.strip_prefix(' ').filter(|_| is_parted).unwrap_or(rest);
                match rest.split([' ', '\n']).next() {
                    None | Some("") => "an extra space".into(),
                    Some(token) => quote(token),
                }
            }
        };
        fault(self.offset, format!("expected {what}, found {found}"))
    }

    pub fn is_at_line_end(&self) -> bool {
        let mut ahead = *self;
        if self.layout != Layout::Strict {
            ahead.skip_blanks(false);
        }
        matches!(ahead.peek(), None | Some(b'\n'))
    }

    /// If these tokens come next, a scanner that has passed them.
    pub fn past(&self, tokens: &str) -> Option<Self> {
        let mut ahead = *self;
        let is_next = |wanted| ahead.token(String::new).is_ok_and(|found| found == wanted);
        tokens.split(' ').all(is_next).then_some(ahead)
    }

    pub fn is_before_line(&self, line: &str) -> bool {
        self.past(line)
            .is_some_and(|ahead| self.layout == Layout::Tokens || ahead.is_at_line_end())
    }

    pub fn is_at_end(&self) -> bool {
        match self.layout {
            Layout::Strict => self.peek().is_none(),
            _ => self.text[self.offset..].trim_start().is_empty(),
        }
    }

    #[inline]
    pub fn end_line(&mut self) -> Read<()> {
        if self.layout != Layout::Strict {
            self.skip_blanks(false);
        }
        match (self.peek(), self.layout) {
            (Some(b'\n'), _) => self.offset += 1,
            (None, Layout::Strict) if self.is_mid_line => {
                return fault(self.offset, "the last line does not end with a line break");
            }
            (_, Layout::Strict) if !self.is_mid_line => return self.missing("an empty line"),
            (Some(_), Layout::Strict | Layout::Lines) if self.is_mid_line => {
                return self.missing("the end of the line");
            }
            _ => {}
        }
        (self.is_mid_line, self.is_glued) = (false, false);
        Ok(())
    }

    pub fn end_input(&mut self) -> Read<()> {
        if self.layout != Layout::Strict {
            self.skip_blanks(true);
        }
        match self.peek() {
            None => Ok(()),
            Some(_) => self.missing("the end of the input"),
        }
    }
}

/// A token for a message: cut short, with invisible characters shown.
pub fn quote(token: &str) -> String {
    let shown = token.chars().take(30).flat_map(|next| match next {
        '\'' | '"' | '\\' => vec![next],
        _ => next.escape_debug().collect(),
    });
    let more = if token.chars().nth(30).is_some() {
        "..."
    } else {
        ""
    };
    format!("`{}{more}`", shown.collect::<String>())
}
