//! Markdown as TeX, in the few commands that both Kattis and Polygon's importers know.

use pulldown_cmark::{Event, HeadingLevel, Tag, TagEnd};

pub fn of_markdown(markdown: &str) -> String {
    let mut tex = String::new();
    let (mut verbatim, mut first_cell) = (false, true);
    for event in super::parser(markdown) {
        match &event {
            Event::Start(Tag::CodeBlock(_)) => verbatim = true,
            Event::End(TagEnd::CodeBlock) => verbatim = false,
            Event::Start(Tag::TableHead | Tag::TableRow) => first_cell = true,
            Event::Start(Tag::TableCell) if !std::mem::take(&mut first_cell) => tex += " & ",
            _ => {}
        }
        tex += &match event {
            Event::Start(tag) => opening(&tag),
            Event::End(tag) => closing(tag).into(),
            Event::Text(text) if verbatim => text.replace(r"\end{verbatim}", r"\end {verbatim}"),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => escaped(&text),
            // Braces keep `--` from becoming a dash.
            Event::Code(code) => format!(r"\texttt{{{}}}", escaped(&code).replace("--", "-{}-")),
            Event::InlineMath(math) => format!("${math}$"),
            Event::DisplayMath(math) => format!("$${math}$$"),
            Event::SoftBreak => "\n".into(),
            Event::HardBreak | Event::Rule => "\n\n".into(),
            _ => continue,
        };
    }
    tex.trim_end().to_owned()
}

fn opening(tag: &Tag<'_>) -> String {
    let command = match tag {
        Tag::Heading { level, .. } if *level <= HeadingLevel::H2 => r"\section*{",
        Tag::Heading { .. } => r"\subsection*{",
        Tag::Emphasis => r"\emph{",
        Tag::Strong => r"\textbf{",
        Tag::CodeBlock(_) => "\\begin{verbatim}\n",
        Tag::BlockQuote(_) => "\\begin{quote}\n",
        Tag::List(Some(_)) => "\\begin{enumerate}\n",
        Tag::List(None) => "\\begin{itemize}\n",
        Tag::Item => r"\item ",
        Tag::Table(columns) => {
            return format!("\\begin{{tabular}}{{{}}}\n", "l".repeat(columns.len()));
        }
        _ => "",
    };
    command.into()
}

fn closing(tag: TagEnd) -> &'static str {
    match tag {
        TagEnd::Paragraph => "\n\n",
        TagEnd::Heading(_) => "}\n\n",
        TagEnd::Emphasis | TagEnd::Strong => "}",
        TagEnd::CodeBlock => "\\end{verbatim}\n\n",
        TagEnd::BlockQuote(_) => "\\end{quote}\n\n",
        TagEnd::List(true) => "\\end{enumerate}\n\n",
        TagEnd::List(false) => "\\end{itemize}\n\n",
        TagEnd::Item => "\n",
        TagEnd::TableHead => " \\\\ \\hline\n",
        TagEnd::TableRow => " \\\\\n",
        TagEnd::Table => "\\end{tabular}\n\n",
        _ => "",
    }
}

pub fn escaped(text: &str) -> String {
    let escape = |letter| match letter {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{letter}"),
        // After `\item` or `\\`, a bare bracket would open an option.
        '[' => "{[}".into(),
        '\\' => r"\textbackslash{}".into(),
        '^' => r"\textasciicircum{}".into(),
        '~' => r"\textasciitilde{}".into(),
        '<' => r"\textless{}".into(),
        '>' => r"\textgreater{}".into(),
        '≤' => r"$\le$".into(),
        '≥' => r"$\ge$".into(),
        _ => letter.to_string(),
    };
    text.chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_escaped_and_math_is_not() {
        assert_eq!(
            of_markdown(r"50% of `###` is **$a_i \le 10^9$** \input"),
            r"50\% of \texttt{\#\#\#} is \textbf{$a_i \le 10^9$} \textbackslash{}input"
        );
    }

    #[test]
    fn lists_tables_and_code_become_environments() {
        assert_eq!(
            of_markdown("1. a\n\n|x|y|\n|-|-|\n|1|2|\n\n```\n#_\n```"),
            "\\begin{enumerate}\n\\item a\n\\end{enumerate}\n\n\
             \\begin{tabular}{ll}\nx & y \\\\ \\hline\n1 & 2 \\\\\n\\end{tabular}\n\n\
             \\begin{verbatim}\n#_\n\\end{verbatim}"
        );
    }
}
