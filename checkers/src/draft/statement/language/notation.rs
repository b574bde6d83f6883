//! From TeX, quotes and Unicode's look-alikes to one plain notation.

use unicode_normalization::UnicodeNormalization;

/// Stands at both ends of a formula.
pub const FORMULA: char = '\u{1}';
/// Stands at both ends of a text that appears in the input as it is.
pub const LITERAL: char = '\u{2}';

/// Other commands keep their name, as `\max` and `\alpha` should.
const COMMANDS: &[(&str, &str)] = &[
    ("Rightarrow implies Longrightarrow", " then "),
    ("lor vee", " or "),
    ("land wedge", " and "),
    ("forall", " for all "),
    ("lceil", "⌈"),
    ("rceil", "⌉"),
    ("le leq leqq leqslant", "≤"),
    ("ge geq geqq geqslant", "≥"),
    ("lt", "<"),
    ("gt", ">"),
    ("ne neq", "≠"),
    ("in", "∈"),
    ("times cdot ast", "*"),
    ("dots ldots cdots vdots ddots dotsc dotsb", "…"),
    ("sum Sigma", "∑"),
    ("bmod mod", " mod "),
    ("{ lbrace", "("),
    ("} rbrace", ")"),
    ("lvert rvert vert |", "|"),
    ("lfloor", "⌊"),
    ("rfloor", "⌋"),
    (", ; : quad qquad \\ enspace thinspace space", " "),
    (
        "left right big Big bigl bigr Bigl Bigr displaystyle limits ! nobreak noindent",
        "",
    ),
];
/// Commands that only style their argument.
const STYLES: &str = "text textrm textbf textit emph mathrm mathit mathbf mathsf operatorname \
                      boldsymbol bm mbox underline textnormal pmb rm it bf";
const SPELLINGS: &[(&str, &str)] = &[
    ("i.e.", "that is,"),
    ("i. e.", "that is,"),
    ("e.g.", "for example"),
    ("e. g.", "for example"),
    ("⇒", " then "),
    ("{}", " "),
    ("<=", "≤"),
    (">=", "≥"),
    ("!=", "≠"),
    ("\u{338}=", "≠"),
    ("\u{e020}=", "≠"),
    ("≦", "≤"),
    ("⩽", "≤"),
    ("≧", "≥"),
    ("⩾", "≥"),
    ("−", "-"),
    ("–", "-"),
    ("×", "*"),
    ("·", "*"),
    ("⋅", "*"),
    ("∗", "*"),
    ("⋯", "…"),
    ("⋮", "…"),
    ("∣", "|"),
    ("’", "'"),
    ("\u{200b}", ""),
];
const MAX_NESTING: usize = 8;

pub fn plain(text: &str) -> String {
    let mut text: String = with_scripts(text).nfkc().collect();
    text.retain(|sign| !sign.is_control() || sign == '\t');
    for (spelling, plain) in SPELLINGS {
        text = text.replace(spelling, plain);
    }
    convert(&text, 0)
}

/// Puts the comma into `A_{11}` and `A_{HW}`.
pub fn with_parted_subscripts(plain: &str) -> String {
    let part = |after: &str| match after.as_bytes() {
        [one, other, ..] if one.is_ascii_alphanumeric() && other.is_ascii_alphanumeric() => {
            format!("{},{}", &after[..1], &after[1..])
        }
        _ => after.to_owned(),
    };
    let mut pieces = plain.split("_{");
    let first = pieces.next().map(String::from);
    first
        .into_iter()
        .chain(pieces.map(part))
        .collect::<Vec<_>>()
        .join("_{")
}

/// The notation as a person reads it.
pub fn readable(plain: &str) -> String {
    let text = plain.replace(FORMULA, "").replace(LITERAL, "\"");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Spells `10⁵` and `aᵢ` with `^` and `_`, before normalising loses them.
fn with_scripts(text: &str) -> String {
    let mark = |sign: char| match sign {
        '⁰' | '¹' | '²' | '³' | '⁴'..='⁻' | 'ⁿ' => Some('^'),
        '₀'..='ₜ' | 'ᵢ' | 'ⱼ' => Some('_'),
        _ => None,
    };
    let signs: Vec<_> = text.chars().collect();
    let runs = signs.chunk_by(|&left, &right| mark(left) == mark(right));
    runs.map(|run| match mark(run[0]) {
        Some(mark) => format!("{mark}{{{}}}", String::from_iter(run)),
        None => String::from_iter(run),
    })
    .collect()
}

fn convert(mut rest: &str, nesting: usize) -> String {
    let (mut plain, mut dollars) = (String::new(), 0);
    while let Some(sign) = rest.chars().next() {
        rest = &rest[sign.len_utf8()..];
        match sign {
            '$' => {
                // As many dollars close a formula as opened it.
                let run = 1 + rest.len() - rest.trim_start_matches('$').len();
                let taken = if dollars == 0 { run } else { run.min(dollars) };
                (rest, dollars) = (&rest[taken - 1..], if dollars == 0 { run } else { 0 });
                plain.push(FORMULA);
            }
            '\\' if nesting < MAX_NESTING => plain.push_str(&command(&mut rest, nesting + 1)),
            '~' => plain.push(' '),
            _ => match quotation(sign, &plain, &mut rest) {
                Some(quoted) if nesting < MAX_NESTING => plain.push_str(&literal(quoted, nesting)),
                Some(quoted) => plain.push_str(quoted),
                None => plain.push(sign),
            },
        }
    }
    plain
}

/// Takes the rest of a short quotation that `sign` opens.
fn quotation<'a>(sign: char, before: &str, rest: &mut &'a str) -> Option<&'a str> {
    let close = match sign {
        '`' => '`',
        _ if before
            .ends_with(|last: char| last.is_alphanumeric() || "})\u{1}\u{2}".contains(last)) =>
        {
            return None;
        }
        '"' | '\'' => sign,
        '‘' => '\'',
        '“' => '”',
        '«' => '»',
        _ => return None,
    };
    let mut inside = rest.char_indices().skip(1).take(100);
    let (end, _) = inside.find(|&(_, sign)| sign == close)?;
    let quoted = &rest[..end];
    *rest = &rest[end + close.len_utf8()..];
    Some(quoted)
}

fn literal(quoted: &str, nesting: usize) -> String {
    let text = match quoted.chars().count() {
        1 => quoted.to_owned(),
        _ => convert(quoted, nesting + 1).replace([FORMULA, LITERAL], ""),
    };
    format!("{LITERAL}{}{LITERAL}", text.trim())
}

fn command(rest: &mut &str, nesting: usize) -> String {
    let name = command_name(rest);
    let is_among = |names: &str| names.split_whitespace().any(|known| known == name);
    let mut next = || convert(argument(rest), nesting);
    match name {
        "(" | ")" | "[" | "]" => FORMULA.into(),
        "frac" | "dfrac" | "tfrac" => format!("({})/({})", next(), next()),
        "binom" => format!("binom({},{})", next(), next()),
        "texttt" | "mathtt" | "t" | "tt" => literal(argument(rest), nesting),
        "hspace" | "vspace" | "color" | "textcolor" | "phantom" => {
            argument(rest);
            " ".into()
        }
        "not" => {
            *rest = rest.trim_start_matches([' ', '=']);
            "≠".into()
        }
        "rm" | "it" | "bf" if !rest.starts_with('{') => String::new(),
        _ if is_among(STYLES) => convert(argument(rest), nesting),
        _ => match COMMANDS.iter().find(|(names, _)| is_among(names)) {
            Some((_, plain)) => (*plain).into(),
            None if name.len() > 1 => format!(" {name}"),
            None => name.into(),
        },
    }
}

/// Takes the name that follows a backslash.
pub fn command_name<'a>(rest: &mut &'a str) -> &'a str {
    let after = rest.trim_start_matches(|sign: char| sign.is_ascii_alphabetic());
    let (name, after) = rest.split_at((rest.len() - after.len()).max(rest.ceil_char_boundary(1)));
    *rest = after;
    name
}

/// Takes a group in braces, or else one character.
pub fn argument<'a>(rest: &mut &'a str) -> &'a str {
    let text = rest.trim_start();
    let Some(inside) = text.strip_prefix('{') else {
        let (sign, after) = text.split_at(text.ceil_char_boundary(1));
        *rest = after;
        return sign;
    };
    let mut depth = 1;
    let end = inside.find(|sign| {
        depth += i32::from(sign == '{') - i32::from(sign == '}');
        depth == 0
    });
    *rest = end.map_or("", |end| &inside[end + 1..]);
    &inside[..end.unwrap_or(inside.len())]
}
