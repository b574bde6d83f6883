//! Tells an inline spec from a generator's command.

/// Whether `text` begins like a spec, not like a command or a path.
pub fn looks_like_spec(text: &str) -> bool {
    let text = text.trim_start_matches('\u{feff}').trim_start();
    let is_name = |word: &str| {
        word.starts_with(char::is_alphabetic)
            && word
                .chars()
                .all(|next| next.is_alphanumeric() || next == '_')
    };
    let is_block = match text.split_once(char::is_whitespace) {
        Some(("repeat" | "tree" | "graph" | "polygon" | "one", rest)) => {
            rest.contains('{') && (rest.contains([':', '"']) || rest.contains("blank"))
        }
        Some(("parents" | "parents0" | "permutation" | "permutation0", rest)) => {
            !rest.contains('{')
        }
        Some(("grid", rest)) => rest.contains(" of "),
        _ => false,
    };
    // Literal tokens may come first, as in `"P", n: 1..9`.
    let fields = match text.strip_prefix('"').and_then(|rest| rest.split_once('"')) {
        Some((_, rest))
            if rest
                .trim_start_matches(' ')
                .starts_with([',', ';', '~', '\n']) =>
        {
            return rest.contains(':');
        }
        _ => text.split_once([':', '[']),
    };
    let is_field = fields.is_some_and(|(names, rest)| {
        let mut names = names
            .split([' ', '\t', ','])
            .filter(|name| !name.is_empty());
        names.next().is_some_and(is_name) && names.all(is_name) && !rest.starts_with(['/', '\\'])
    });
    text.starts_with('#') || is_block || is_field
}
