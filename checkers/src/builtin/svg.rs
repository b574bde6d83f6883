//! Draws grids of square cells as an inline `<svg>` element.

/// The side of a cell, in pixels.
const CELL: usize = 24;

pub(crate) const INK: &str = "#1f2937";
pub(crate) const PAPER: &str = "#ffffff";
pub(crate) const BLUE: &str = "#1d4ed8";
pub(crate) const RED: &str = "#b91c1c";
pub(crate) const YELLOW: &str = "#fde68a";
pub(crate) const GREY: &str = "#e5e7eb";

/// A row and a column.
pub(crate) type Place = (usize, usize);

/// Text is not escaped: it comes from the problems' fixed alphabets, never from a user.
#[derive(Default)]
pub(crate) struct Canvas {
    body: String,
    width: usize,
    height: usize,
}

impl Canvas {
    /// Fills `length` cells of a row.
    pub fn cells(&mut self, place: Place, length: usize, fill: &str) {
        let (x, y) = self.claim(place, length * CELL);
        let width = length * CELL;
        self.body += &format!(
            r##"<rect x="{x}" y="{y}" width="{width}" height="{CELL}" fill="{fill}" stroke="#9ca3af" stroke-width=".5"/>"##
        );
    }

    /// One to three characters in the middle of a cell.
    pub fn mark(&mut self, place: Place, text: &str, colour: &str) {
        let (x, y) = self.centre(place);
        let size = if text.len() > 1 { 10 } else { 16 };
        self.body += &format!(
            r#"<text x="{x}" y="{y}" dy=".35em" font-size="{size}" font-weight="bold" text-anchor="middle" fill="{colour}">{text}</text>"#
        );
    }

    pub fn caption(&mut self, place: Place, text: &str) {
        let (x, y) = self.claim(place, text.len() * 7);
        let y = y + CELL - 7;
        self.body += &format!(r#"<text x="{x}" y="{y}" font-size="11" fill="{INK}">{text}</text>"#);
    }

    pub fn dot(&mut self, place: Place, colour: &str) {
        let (x, y) = self.centre(place);
        self.body += &format!(r#"<circle cx="{x}" cy="{y}" r="5" fill="{colour}"/>"#);
    }

    /// A line through the middles of cells.
    pub fn path(&mut self, places: &[Place], colour: &str) {
        let points: Vec<_> = places
            .iter()
            .map(|&place| self.centre(place))
            .map(|(x, y)| format!("{x},{y}"))
            .collect();
        let points = points.join(" ");
        self.body += &format!(
            r#"<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="5" stroke-opacity=".4" stroke-linecap="round" stroke-linejoin="round"/>"#
        );
    }

    pub fn finish(self, title: &str) -> String {
        let (width, height, body) = (self.width + 8, self.height + 8, self.body);
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width}" height="{height}" viewBox="-4 -4 {width} {height}" font-family="monospace"><title>{title}</title><rect x="-4" y="-4" width="{width}" height="{height}" fill="{PAPER}"/>{body}</svg>"#
        )
    }

    fn centre(&mut self, place: Place) -> (usize, usize) {
        let (x, y) = self.claim(place, CELL);
        (x + CELL / 2, y + CELL / 2)
    }

    /// Grows the picture to hold something at `place`, and gives its top left corner.
    fn claim(&mut self, (row, column): Place, width: usize) -> (usize, usize) {
        self.width = self.width.max(column * CELL + width);
        self.height = self.height.max((row + 1) * CELL);
        (column * CELL, row * CELL)
    }
}
