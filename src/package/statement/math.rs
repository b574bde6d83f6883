//! The TeX that statements use, as one line of Unicode with raised and lowered parts.

use std::iter::Peekable;
use std::str::Chars;

const SYMBOLS: &str = "le ≤ leq ≤ ge ≥ geq ≥ ne ≠ neq ≠ lt < gt > times × cdot · div ÷ pm ± \
    dots … ldots … cdots ⋯ to → rightarrow → leftarrow ← Rightarrow ⇒ leftrightarrow ↔ in ∈ \
    notin ∉ subset ⊂ subseteq ⊆ cup ∪ cap ∩ sum ∑ prod ∏ infty ∞ approx ≈ equiv ≡ oplus ⊕ \
    land ∧ lor ∨ neg ¬ forall ∀ exists ∃ emptyset ∅ mid | lvert | rvert | lfloor ⌊ rfloor ⌋ \
    lceil ⌈ rceil ⌉ langle ⟨ rangle ⟩ circ ∘ ell ℓ alpha α beta β gamma γ delta δ Delta Δ \
    epsilon ε varepsilon ε theta θ lambda λ mu μ pi π sigma σ Sigma Σ phi φ varphi φ omega ω \
    bmod mod mod mod min min max max gcd gcd log log ln ln sin sin cos cos";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Symbol {
    pub letter: char,
    /// 1 in an exponent, -1 in an index.
    pub level: i8,
    pub is_variable: bool,
}

pub fn symbols(tex: &str) -> Vec<Symbol> {
    let mut reader = Reader {
        rest: tex.chars().peekable(),
        symbols: Vec::new(),
        depth: 0,
    };
    while reader.rest.peek().is_some() {
        reader.atom(0, true);
    }
    reader.symbols
}

struct Reader<'a> {
    rest: Peekable<Chars<'a>>,
    symbols: Vec<Symbol>,
    depth: usize,
}

impl Reader<'_> {
    /// One letter, command or group in braces.
    fn atom(&mut self, level: i8, italic: bool) {
        const DEEPEST: usize = 32;
        self.depth += 1;
        match self.rest.next() {
            _ if self.depth > DEEPEST => {}
            Some('{') => {
                while self.rest.peek().is_some_and(|&letter| letter != '}') {
                    self.atom(level, italic);
                }
                self.rest.next();
            }
            Some('^') => self.atom(1, italic),
            Some('_') => self.atom(if level == 0 { -1 } else { level }, italic),
            Some('\\') => self.command(level),
            Some('~' | '\n') => self.push(" ", level),
            Some('-') if italic => self.push("−", level),
            Some(letter) => self.symbols.push(Symbol {
                letter,
                level,
                is_variable: italic && letter.is_alphabetic(),
            }),
            None => {}
        }
        self.depth -= 1;
    }

    fn command(&mut self, level: i8) {
        let letters = std::iter::from_fn(|| self.rest.next_if(char::is_ascii_alphabetic));
        let mut name = String::from_iter(letters);
        if name.is_empty() {
            name.extend(self.rest.next());
        }
        let words: Vec<_> = SYMBOLS.split_whitespace().collect();
        match name.as_str() {
            "left" | "right" | "displaystyle" | "limits" | "!" => {}
            "," | ";" | "\\" | "quad" | "qquad" => self.push(" ", level),
            "text" | "texttt" | "textbf" | "mathrm" | "mathtt" | "mathbf" | "mathbb"
            | "operatorname" => self.atom(level, false),
            "frac" | "dfrac" | "tfrac" => {
                self.operand(level);
                self.push("/", level);
                self.operand(level);
            }
            "sqrt" => {
                self.push("√", level);
                self.operand(level);
            }
            _ => match words.chunks(2).find(|pair| pair[0] == name) {
                Some(pair) => self.push(pair[1], level),
                None if name.len() == 1 => self.push(&name, level),
                None => self.unknown(&name, level),
            },
        }
    }

    /// Shown as it was written, so that its meaning is not lost.
    fn unknown(&mut self, name: &str, level: i8) {
        self.push(&format!("\\{name}"), level);
        while self.rest.peek() == Some(&'{') {
            self.push("{", level);
            self.atom(level, true);
            self.push("}", level);
        }
    }

    /// In brackets, unless it is one word or number.
    fn operand(&mut self, level: i8) {
        while self.rest.next_if_eq(&' ').is_some() {}
        let start = self.symbols.len();
        self.atom(level, true);
        if (self.symbols[start..].iter()).any(|symbol| !symbol.letter.is_alphanumeric()) {
            self.push("(", level);
            self.symbols[start..].rotate_right(1);
            self.push(")", level);
        }
    }

    fn push(&mut self, text: &str, level: i8) {
        self.symbols.extend(text.chars().map(|letter| Symbol {
            letter,
            level,
            is_variable: false,
        }));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn shown(tex: &str) -> String {
        let mark = |symbol: Symbol| {
            let mark = ["_", "", "^"][(symbol.level + 1) as usize];
            format!("{mark}{}", symbol.letter)
        };
        symbols(tex).into_iter().map(mark).collect()
    }

    #[test]
    fn common_tex_reads_as_it_was_meant() {
        assert_eq!(shown(r"-1 \le a_i \leq 10^{18}"), "−1 ≤ a_i ≤ 10^1^8");
        assert_eq!(shown(r"\frac{n+1}{2}\,\{x\}"), "(n+1)/2 {x}");
        assert_eq!(shown(r"\binom{n}{k}"), r"\binom{n}{k}");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_tex_is_read_to_its_end(tex in r"(\\frac|\\x|[{}^_\\a ]){0,200}") {
            prop_assert!(symbols(&tex).len() <= 3 * tex.len());
        }
    }
}
