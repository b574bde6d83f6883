// How statements look. Only the fonts within Typst are named, so that every machine has them.

#let pages(title, word, body) = {
  set document(title: title, date: none)
  set page(paper: "a4", margin: (x: 2.2cm, y: 2.2cm), footer: context {
    set text(size: 9pt)
    line(length: 100%, stroke: 0.4pt)
    v(-0.6em)
    title
    h(1fr)
    word + " " + counter(page).display("1/1", both: true)
  })
  // Not Typst's usual Libertinus, whose bold draws ữ and ể wrongly.
  set text(font: "New Computer Modern", size: 11pt)
  set par(justify: true)
  set list(indent: 0.8em)
  set enum(indent: 0.8em)
  show math.equation: set text(font: ("New Computer Modern Math", "New Computer Modern"))
  show heading.where(level: 1): set text(size: 19pt)
  show heading.where(level: 2): set text(size: 13.5pt)
  show heading: set block(above: 1.2em, below: 0.75em)
  show link: it => underline(text(fill: rgb("1a4fa0"), it))
  // DejaVu Sans Mono misplaces the second mark of a Vietnamese letter.
  let two-marks = (name: "New Computer Modern", covers: regex("[Ấ-ẫẮ-ẵẾ-ễỐ-ỗ]"))
  show raw: set text(font: (two-marks, "DejaVu Sans Mono"), ligatures: false)
  // A long word of a sample must wrap, and with no hyphen.
  show raw.where(block: true): it => {
    show regex("\\S{70,}"): word => word.text.clusters().map(box).join()
    it
  }
  show table: set par(justify: false)
  body
}

#let sheet(language, title, facts, body) = {
  set text(lang: lower(language))
  pagebreak(weak: true)
  heading(level: 1, title)
  if facts.len() > 0 {
    let cells = facts.map(((label, value)) => (label + ":", strong(value)))
    block(inset: (left: 1em), grid(columns: 2, column-gutter: 1em, row-gutter: 0.55em, ..cells.flatten()))
  }
  body
}

#let ruled(sides, ..cells) = {
  show table.cell.where(y: 0): strong
  let sides = sides.map(side => side + horizon)
  align(center, table(columns: sides.len(), align: sides, stroke: 0.5pt, inset: 6pt, ..cells))
}

#let sample(is-wide, left, input, right, answer) = {
  let label(words) = table.cell(fill: luma(235), strong(words))
  let (input, answer) = (input, answer).map(it => raw(block: true, it))
  let is-long = (input.text + answer.text).matches("\n").len() > 30
  block(breakable: is-long or is-wide, if is-wide {
    table(columns: 1fr, stroke: 0.5pt, inset: 6pt, label(left), input, label(right), answer)
  } else {
    table(columns: (1fr, 1fr), stroke: 0.5pt, inset: 6pt, table.header(label(left), label(right)), input, answer)
  })
}

#let picture(name, width) = align(center, image(name, width: width))
