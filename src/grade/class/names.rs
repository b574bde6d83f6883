//! Comparing and sorting the names of people, tasks and files.

use std::cmp::Ordering;

use unicode_normalization::UnicodeNormalization;

/// In the order of a Vietnamese dictionary: grave, hook, tilde, acute, dot.
const TONES: [char; 5] = ['\u{300}', '\u{309}', '\u{303}', '\u{301}', '\u{323}'];
/// Breve, circumflex and horn, which make letters of their own: a, ă, â; o, ô, ơ.
const SHAPES: [char; 3] = ['\u{306}', '\u{302}', '\u{31b}'];

/// macOS stores a letter apart from its accents, and Windows joins them.
pub fn composed(name: &str) -> String {
    name.nfc().collect()
}

/// As Windows compares file names.
pub fn is_same(a: &str, b: &str) -> bool {
    composed(a).to_lowercase() == composed(b).to_lowercase()
}

/// Without letter case, accents and punctuation.
pub fn key(name: &str) -> String {
    let plain = deunicode::deunicode(&composed(name)).to_lowercase();
    let key: String = plain.matches(char::is_alphanumeric).collect();
    if key.is_empty() { plain } else { key }
}

/// `name` must be [`composed`].
pub fn words(name: &str) -> Vec<&str> {
    let words = name.split(|c: char| !c.is_alphanumeric());
    words.filter(|word| !word.is_empty()).collect()
}

/// Whether some of the words in a row spell the key, as those of `an_SUM (2)` spell `sum`.
pub fn holds(name: &str, wanted: &str) -> bool {
    let keys = Vec::from_iter(words(name).into_iter().map(key));
    let spells_it = |start: usize| {
        let mut rests = keys[start..].iter().scan(wanted, |rest, key| {
            *rest = rest.strip_prefix(key.as_str())?;
            Some(*rest)
        });
        rests.any(str::is_empty)
    };
    (0..keys.len()).any(spells_it)
}

/// Vietnamese alphabetical order, with numbers by value. Tones only break ties.
pub fn order(a: &str, b: &str) -> Ordering {
    spelling(a).cmp(&spelling(b)).then_with(|| a.cmp(b))
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Sign {
    Gap,
    /// Its length without leading zeros, and those digits.
    Number(usize, String),
    /// The Latin letter, and which of its forms.
    Letter(char, usize),
}

/// The signs, and the tones with their places, counted from the end.
fn spelling(name: &str) -> (Vec<Sign>, Vec<(isize, usize)>) {
    let (mut signs, mut tones) = (Vec::new(), Vec::new());
    for c in name.to_lowercase().nfd() {
        let shape = SHAPES.iter().position(|&it| it == c);
        if let Some(tone) = TONES.iter().position(|&it| it == c) {
            tones.push((-(signs.len() as isize), tone));
        } else if let (Some(shape), Some(Sign::Letter(_, form))) = (shape, signs.last_mut()) {
            *form = shape + 1;
        } else if c.is_ascii_digit() {
            if !matches!(signs.last(), Some(Sign::Number(..))) {
                signs.push(Sign::Number(0, String::new()));
            }
            if let Some(Sign::Number(length, digits)) = signs.last_mut()
                && (c != '0' || *length > 0)
            {
                digits.push(c);
                *length += 1;
            }
        } else if c == 'đ' || c == 'ð' {
            signs.push(Sign::Letter('d', 1));
        } else if c.is_alphanumeric() {
            signs.push(Sign::Letter(c, 0));
        } else if !unicode_normalization::char::is_combining_mark(c) {
            signs.push(Sign::Gap);
        }
    }
    (signs, tones)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn names_sort_as_in_a_vietnamese_dictionary() {
        let sorted = "2,hs2,hs03,hs10|An,Anh,Ánh,Ăn,Ân,Dũng,Dương,Đào,Đặng,Đỗ,Em,Êm|\
            La,Là,Lả,Lã,Lá,Lạ,Lan,Lê Văn,Lên,Lý,Oanh,Ông,Ơn,Uyên,Ưng,Võ,vũ,Vương";
        for list in sorted.split('|') {
            let sorted = Vec::from_iter(list.split(','));
            let mut names = Vec::from_iter(sorted.iter().rev().copied());
            names.sort_by(|a, b| order(a, b));
            assert_eq!(names, sorted);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn case_and_unicode_form_make_no_other_name(name in "[a-zđăâêôơưàảãáạặễộớự0-9 _]{1,12}") {
            let other: String = name.to_uppercase().nfd().collect();
            prop_assert!(is_same(&name, &other));
            prop_assert_eq!(key(&name), key(&other));
            prop_assert!(spelling(&name) == spelling(&other));
        }
    }
}
