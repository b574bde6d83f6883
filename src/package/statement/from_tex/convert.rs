//! The commands of TeX that statements use, as Markdown.

use super::Reader;
use super::scan::{
    argument, environment_body, is_verbatim, next, option, skip_arguments, split, until, verb,
};
use crate::package::statement::markdown::{escaped, fenced, plain_text};

const PICTURE_ENDINGS: [&str; 5] = ["", ".png", ".jpg", ".jpeg", ".pdf"];
const DEEPEST: usize = 40;
/// Commands that are a heading by themselves.
const HEADINGS: &str = "InputFile=Input OutputFile=Output Note=Notes Notes=Notes \
    Scoring=Scoring Interaction=Interaction Constraints=Constraints Explanation=Notes";

/// Commands that print a sign.
const SIGNS: &str = "ldots=… dots=… textbackslash=\\ textless=< textgreater=> textbar=| \
    textasciitilde=~ textasciicircum=^ textunderscore=_ textendash=– textemdash=— \
    textquotesingle=' textquotedbl=\" LaTeX=LaTeX TeX=TeX S=§ le=≤ ge=≥ times=× copyright=© \
    ss=ß o=ø O=Ø aa=å AA=Å ae=æ l=ł i=i dj=đ DJ=Đ";

/// Commands that accent the next letter, with the combining mark.
const ACCENTS: &str = "'=\u{301} `=\u{300} ^=\u{302} \"=\u{308} ~=\u{303} c=\u{327} v=\u{30c} \
    u=\u{306} H=\u{30b} r=\u{30a}";

/// Commands of layout, with how many arguments they take.
const UNPRINTED: &str = "noindent=0 indent=0 centering=0 hline=0 toprule=0 midrule=0 bottomrule=0 \
    small=0 large=0 Large=0 LARGE=0 huge=0 tiny=0 footnotesize=0 scriptsize=0 normalsize=0 rm=0 \
    sf=0 sc=0 hfill=0 vfill=0 newpage=0 clearpage=0 pagebreak=0 nopagebreak=0 maketitle=0 \
    raggedright=0 relax=0 protect=0 -=0 /=0 @=0 !=0 Example=0 Examples=0 nextsample=0 \
    remainingsamples=0 mbox=0 hbox=0 text=0 textrm=0 textsf=0 textsc=0 textnormal=0 underline=0 \
    caption=0 centerline=0 vspace=1 hspace=1 label=1 cline=1 color=1 textcolor=1 usepackage=1 \
    documentclass=1 pagestyle=1 thispagestyle=1 author=1 date=1 graphicspath=1 parbox=1 \
    setlength=2 addtolength=2 setcounter=2";

impl Reader<'_> {
    pub(super) fn markdown(&mut self, mut rest: &str) -> String {
        if self.depth == DEEPEST {
            return escaped(rest);
        }
        self.depth += 1;
        let mut markdown = String::new();
        while !rest.is_empty() {
            let piece = self.piece(&mut rest);
            // In Markdown, an indent would make code, and a dash a list.
            let is_line_start = markdown.is_empty() && self.depth == 1 || markdown.ends_with('\n');
            match piece.as_str() {
                " " if is_line_start || markdown.ends_with(' ') => {}
                "-" | "+" | "=" if is_line_start => markdown += &format!("\\{piece}"),
                _ => markdown += &piece,
            }
        }
        self.depth -= 1;
        markdown
    }

    fn piece(&mut self, rest: &mut &str) -> String {
        for (written, printed) in [("---", "—"), ("--", "–"), ("``", "“"), ("''", "”")] {
            if let Some(after) = rest.strip_prefix(written) {
                *rest = after;
                return printed.into();
            }
        }
        for (open, close, mark) in [
            ("$$$", "$$$", "$"),
            ("$$", "$$", "$$"),
            ("$", "$", "$"),
            (r"\(", r"\)", "$"),
            (r"\[", r"\]", "$$"),
        ] {
            if let Some(after) = rest.strip_prefix(open) {
                *rest = after;
                return mathematics(until(rest, close), mark);
            }
        }
        if rest.starts_with('{') {
            return self.markdown(argument(rest));
        }
        match next(rest).unwrap_or_default() {
            "\n" if rest.trim_start_matches([' ', '\t']).starts_with('\n') => "\n\n".into(),
            "\n" | "\t" | r"\ " | "\\\n" | r"\," | r"\;" | r"\quad" | r"\qquad" => " ".into(),
            "~" => "\u{a0}".into(),
            "`" => "‘".into(),
            "}" => String::new(),
            token => match token.strip_prefix('\\') {
                Some(name) => self.command(name, rest),
                None => escaped(token),
            },
        }
    }

    fn command(&mut self, name: &str, rest: &mut &str) -> String {
        if name.starts_with(char::is_alphabetic) && name != "verb" {
            *rest = rest
                .strip_prefix('*')
                .unwrap_or(rest)
                .trim_start_matches(' ');
        }
        match name {
            "#" | "$" | "%" | "&" | "_" | "{" | "}" => escaped(name),
            "\\" | "newline" | "par" | "medskip" | "bigskip" | "smallskip" => {
                option(rest);
                "\n\n".into()
            }
            "problemname" | "title" => self.heading("#", argument(rest)),
            "section" => self.heading("##", argument(rest)),
            "subsection" | "subsubsection" | "paragraph" => self.heading("###", argument(rest)),
            "textbf" => marked("**", &self.markdown(argument(rest))),
            "emph" | "textit" | "textsl" => marked("*", &self.markdown(argument(rest))),
            "texttt" | "t" => self.code(argument(rest)),
            "bf" | "bfseries" => marked("**", &self.markdown(std::mem::take(rest))),
            "it" | "em" | "itshape" => marked("*", &self.markdown(std::mem::take(rest))),
            "tt" | "ttfamily" => self.code(std::mem::take(rest)),
            "verb" => code_span(verb(rest)),
            "footnote" => format!(" ({})", self.markdown(argument(rest))),
            "url" => format!("<{}>", argument(rest).replace('\\', "")),
            "href" => {
                let address = argument(rest).replace(['\\', '<', '>'], "");
                format!("[{}](<{address}>)", self.markdown(argument(rest)))
            }
            "includegraphics" => self.picture(rest),
            "illustration" => {
                argument(rest);
                self.picture(rest) + &self.markdown(argument(rest)) + "\n\n"
            }
            "begin" => self.environment(rest),
            _ if let Some(heading) = look_up(HEADINGS, name) => self.heading("##", heading),
            _ if let Some(sign) = look_up(SIGNS, name) => escaped(sign),
            _ if let Some(mark) = look_up(ACCENTS, name) => self.markdown(argument(rest)) + mark,
            _ if let Some(count) = look_up(UNPRINTED, name) => {
                skip_arguments(rest, count.parse().unwrap_or(0));
                String::new()
            }
            _ => {
                self.source.unknown.insert(format!("\\{name}"));
                escaped(&format!("\\{name} "))
            }
        }
    }

    fn heading(&mut self, marks: &str, title: &str) -> String {
        format!("\n\n{marks} {}\n\n", self.markdown(title).trim())
    }

    fn code(&mut self, text: &str) -> String {
        let markdown = self.markdown(&text.replace("--", "-{}-"));
        code_span(&plain_text(&markdown).replace('\u{a0}', " "))
    }

    fn picture(&mut self, rest: &mut &str) -> String {
        option(rest);
        let name = argument(rest);
        // One that is not found is warned of with the other pictures.
        let name = self.attach(name, &PICTURE_ENDINGS).unwrap_or(name.into());
        format!("\n\n![](<{name}>)\n\n")
    }

    fn environment(&mut self, rest: &mut &str) -> String {
        let name = argument(rest);
        let mut body = environment_body(name, rest);
        let block = match name.trim_end_matches('*') {
            // Packages add the samples.
            "example" | "examplewide" | "comment" => String::new(),
            _ if is_verbatim(name) => fenced(body.split_once('\n').map_or(body, |it| it.1)),
            "equation" | "displaymath" => mathematics(body, "$$"),
            "align" | "eqnarray" | "gather" | "multline" => {
                mathematics(&format!(r"\begin{{aligned}}{body}\end{{aligned}}"), "$$")
            }
            "itemize" | "description" => self.list("-  ", body),
            "enumerate" => self.list("1. ", body),
            "tabular" | "longtable" => self.table(body),
            "Input" | "Output" | "Interaction" => self.heading("##", name) + &self.markdown(body),
            "problem" => {
                let title = self.heading("#", argument(&mut body));
                skip_arguments(&mut body, 4);
                title + self.markdown(body).trim_start()
            }
            kind => {
                let counts = "minipage=1 wrapfigure=2 multicols=1";
                let count = look_up(counts, kind).and_then(|it| it.parse().ok());
                option(&mut body);
                skip_arguments(&mut body, count.unwrap_or(0));
                if kind == "tikzpicture" {
                    self.source.unknown.insert(kind.into());
                    return String::new();
                }
                self.markdown(body)
            }
        };
        format!("\n\n{}\n\n", block.trim())
    }

    fn list(&mut self, marker: &str, body: &str) -> String {
        let item = |mut text: &str| {
            let label = option(&mut text).map(|it| marked("**", &self.markdown(it)) + " ");
            let text = label.unwrap_or_default() + self.markdown(text).trim();
            format!("{marker}{}\n", text.replace('\n', "\n   "))
        };
        split(body, r"\item")
            .into_iter()
            .skip(1)
            .map(item)
            .collect()
    }

    fn table(&mut self, mut body: &str) -> String {
        skip_arguments(&mut body, 1);
        let mut rows = Vec::new();
        for mut row in split(body, r"\\") {
            option(&mut row);
            let mut cells = Vec::new();
            for cell in split(row, "&") {
                let (mut cell, mut span) = (cell, 1);
                if let Some((_, mut after)) = cell.split_once(r"\multicolumn") {
                    span = argument(&mut after).parse().unwrap_or(1).clamp(1, 20);
                    argument(&mut after);
                    cell = after;
                }
                // A bare bar, which only a formula or code can hold, would end the cell.
                let text = self.markdown(cell).replace('\n', " ");
                cells.push(text.trim().replace(r"\|", "|").replace('|', r"\|"));
                cells.resize(cells.len() + span - 1, String::new());
            }
            rows.extend(cells.iter().any(|it| !it.is_empty()).then_some(cells));
        }
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        rows.insert(rows.len().min(1), vec!["-".into(); width]);
        let line = |mut cells: Vec<String>| {
            cells.resize(width, String::new());
            format!("| {} |\n", cells.join(" | "))
        };
        rows.into_iter().map(line).collect()
    }
}

fn look_up(table: &'static str, name: &str) -> Option<&'static str> {
    let mut entries = table.split_whitespace();
    entries.find_map(|entry| entry.strip_prefix(name)?.strip_prefix('='))
}

fn mathematics(source: &str, mark: &str) -> String {
    match Vec::from_iter(source.split_whitespace()).join(" ") {
        source if source.is_empty() => source,
        source => format!("{mark}{source}{mark}"),
    }
}

/// Markdown's marks must touch the words, and cannot span paragraphs.
fn marked(mark: &str, text: &str) -> String {
    match text.trim() {
        words if words.is_empty() || words.contains('\n') => text.to_owned(),
        words => text.replacen(words, &format!("{mark}{words}{mark}"), 1),
    }
}

fn code_span(text: &str) -> String {
    match text {
        "" => String::new(),
        _ if text.contains('`') => format!("`` {text} ``"),
        _ => format!("`{text}`"),
    }
}
