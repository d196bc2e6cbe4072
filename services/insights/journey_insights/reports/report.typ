// Lays out the blocks that pdf.py sends.
#let report = json(bytes(sys.inputs.report))
#let colour(name) = rgb(report.colours.at(name))
#let (navy, grey) = (colour("navy"), colour("muted"))

#set document(title: report.title, author: report.author)
#set text(font: "Source Sans 3", size: 10pt, lang: "en")
#set par(spacing: 0.9em, leading: 0.55em, linebreaks: "simple")
#set page(
  paper: "us-letter",
  margin: 0.75in,
  footer: context text(8pt, fill: grey)[
    #report.footer #h(1fr) Page #counter(page).display("1 of 1", both: true)
  ],
)
#show heading: set text(font: "Lora", fill: navy, weight: 600)
#show heading.where(level: 1): set text(15pt)
#show heading.where(level: 1): set block(above: 20pt, below: 10pt)
#show heading.where(level: 2): set text(11.5pt)
#show heading.where(level: 2): set block(above: 15pt, below: 8pt)
#show heading.where(level: 3): set text(10pt, font: "Source Sans 3")
#show heading.where(level: 3): set block(above: 13pt, below: 6pt)

#let draw-grid(widths, rows, is-dense) = {
  set text(if is-dense { 6.8pt } else { 9pt })
  let draw((words, tone)) = table.cell(
    fill: if tone != none { colour(tone) },
    // A short row is kept on one page.
    breakable: words.len() > 900,
    if tone == "head" { strong(words) } else { words },
  )
  let upright((words, tone)) = table.cell(
    fill: colour(tone),
    rotate(-90deg, reflow: true, box(width: 60pt, align(left, strong(words)))),
  )
  table(
    columns: widths.map(width => width * 1pt),
    stroke: 0.4pt + colour("rule"),
    inset: if is-dense { (x: 2pt, y: 4pt) } else { 5pt },
    align: (column, _) => if not is-dense { left } else if column > 0 { center + horizon } else { horizon },
    table.header(..rows.first().enumerate().map(((column, cell)) => if is-dense and column > 0 { upright(cell) } else { draw(cell) })),
    ..rows.slice(1).map(row => row.map(draw)).join(default: ()),
  )
}

#for (style, ..parts) in report.blocks {
  let words = parts.first()
  if style == "entry" {
    block(above: 7pt, below: 4.5pt, inset: (left: 10pt), sticky: true, text(9pt, words))
  } else if style == "detail" {
    block(above: 0pt, below: 7pt, inset: (left: 22pt), text(8pt, fill: grey, words))
  } else if style == "grid" {
    block(breakable: not parts.last(), draw-grid(..parts))
  } else if style == "title" {
    block(below: 12pt, text(22pt, font: "Lora", fill: navy, weight: 600, words))
  } else if style == "subtitle" {
    block(below: 16pt, text(13pt, fill: grey, words))
  } else if style == "note" {
    par(text(8.5pt, fill: grey, words))
  } else if style == "warning" {
    block(width: 100%, fill: colour("yellow"), inset: 7pt, strong(words))
  } else if style == "body" {
    par(words)
  } else {
    if style == "h1" and words != "Summary" { pagebreak(weak: true) }
    heading(level: int(style.last()), words)
  }
}
