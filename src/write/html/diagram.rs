//! A board that needs no script, with the pieces of `assets/pieces.svg`. `assets/board.js` draws
//! the same picture in the viewer.

use std::fmt;

use super::Html;
use crate::{
    board::{CHECKS_TO_WIN, Color, Move, Piece, Pocket, Position, Square, Variant},
    syntax::{leaf::whole, san},
};

const SQUARE: i32 = 48;
const BOARD: i32 = 8 * SQUARE;

/// An arrow of `[%cal]`, or a square of `[%csl]`, which starts where it ends.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    /// `G`, `R`, `Y` or `B`.
    color: char,
    from: Square,
    to: Square,
}

impl Shape {
    /// Reads a list such as `Ge2e4,Rd5`, which may have been wrapped over lines anywhere.
    pub(super) fn list(operands: &str) -> Option<Vec<Shape>> {
        let joined: String = operands.split_whitespace().collect();
        let words = joined.split(',').filter(|word| !word.is_empty());
        words.map(Shape::read).collect()
    }

    fn read(word: &str) -> Option<Shape> {
        let color = word.chars().next()?.to_ascii_uppercase();
        let square = |name: &str| whole(san::square, name.as_bytes());
        let from = square(word.get(1..3)?)?;
        let to = match &word[3..] {
            "" => from,
            name => square(name)?,
        };
        "GRYB".contains(color).then_some(Shape { color, from, to })
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", self.color, self.from)?;
        if self.to != self.from {
            write!(formatter, "{}", self.to)?;
        }
        Ok(())
    }
}

pub(crate) struct Diagram<'a> {
    pub(crate) position: &'a Position,
    pub(crate) last_move: Option<Move>,
    pub(crate) shapes: &'a [Shape],
    pub(crate) bottom: Color,
}

impl Diagram<'_> {
    /// Writes a figure with these classes, whose caption says who is to move.
    pub(crate) fn write(&self, html: &mut Html, classes: &str) {
        let position = self.position;
        let has_strips = matches!(
            position.variant(),
            Variant::Crazyhouse | Variant::ThreeCheck
        );
        let strip = if has_strips { SQUARE } else { 0 };
        let area = format!("0 {} {BOARD} {}", -strip, BOARD + 2 * strip);
        html.markup("<figure").attribute("class", classes);
        html.markup(r#"><svg class="ck-board" role="img""#)
            .attribute("viewBox", area)
            .attribute("aria-label", format_args!("Diagram: {position}"))
            .markup(r##"><use href="#ck-squares"/>"##);
        if let Some(last) = self.last_move.filter(|last| !last.is_null()) {
            for square in last.origin().into_iter().chain([last.destination()]) {
                let (x, y) = self.corner(square);
                html.markup(r#"<rect class="ck-last-move" width="48" height="48""#);
                html.attribute("x", x).attribute("y", y).markup("/>");
            }
        }
        html.markup(match self.bottom {
            Color::White => r##"<use href="#ck-from-white"/>"##,
            Color::Black => r##"<use href="#ck-from-black"/>"##,
        });
        for square in Square::all() {
            if let Some(piece) = position.piece_at(square) {
                write_piece(html, piece, self.corner(square));
            }
        }
        for &shape in self.shapes {
            self.write_shape(html, shape);
        }
        if has_strips {
            self.write_strip(html, !self.bottom, -SQUARE);
            self.write_strip(html, self.bottom, BOARD);
        }
        let caption = match position.turn() {
            _ if position.outcome_without_moves().is_some() => "The final position",
            Color::White => "White to move",
            Color::Black => "Black to move",
        };
        html.wrap("</svg><figcaption>", caption, "</figcaption></figure>");
    }

    /// The top left corner of a square.
    fn corner(&self, square: Square) -> (i32, i32) {
        let (file, rank) = (square.file().index(), square.rank().index());
        let (column, row) = match self.bottom {
            Color::White => (file, 7 - rank),
            Color::Black => (7 - file, rank),
        };
        (SQUARE * i32::from(column), SQUARE * i32::from(row))
    }

    fn write_shape(&self, html: &mut Html, Shape { color, from, to }: Shape) {
        let ((left, top), (to_left, to_top)) = (self.corner(from), self.corner(to));
        let (x, y) = (left + SQUARE / 2, top + SQUARE / 2);
        if from == to {
            html.markup(r#"<circle r="22""#)
                .attribute("class", format_args!("ck-mark ck-{color}"));
            html.attribute("cx", x).attribute("cy", y).markup("/>");
            return;
        }
        // The arrow points to the right, and is turned into place.
        let (across, down) = (f64::from(to_left - left), f64::from(to_top - top));
        let (neck, angle) = (across.hypot(down) - 22.0, down.atan2(across).to_degrees());
        html.markup("<path")
            .attribute("class", format_args!("ck-arrow ck-{color}"))
            .attribute("d", format_args!("M12-4H{neck:.0}v-8l20 12l-20 12v-8H12z"))
            .attribute(
                "transform",
                format!("translate({x} {y}) rotate({angle:.1})"),
            )
            .markup("/>");
    }

    /// A strip on one player's side of the board, with that player's pocket or count of checks.
    fn write_strip(&self, html: &mut Html, color: Color, y: i32) {
        html.markup(r#"<g class="ck-strip"><rect width="384" height="48""#);
        html.attribute("y", y).markup("/>");
        if self.position.variant() == Variant::ThreeCheck {
            let needed = CHECKS_TO_WIN - self.position.checks_given(color);
            write_label(html, format_args!("Checks to win: {needed}"), (10, y + 29));
        }
        let mut x = 0;
        for role in Pocket::ROLES {
            if let count @ 1.. = self.position.pocket(color, role) {
                write_piece(html, Piece::new(color, role), (x, y));
                write_label(html, count, (x + 40, y + 42));
                x += 64;
            }
        }
        html.markup("</g>");
    }
}

/// The name of a piece in `assets/pieces.svg`.
fn piece_id(piece: Piece) -> String {
    let color = ['w', 'b'][piece.color() as usize];
    format!("ck-{color}{}", piece.to_char().to_ascii_uppercase())
}

fn write_piece(html: &mut Html, piece: Piece, (x, y): (i32, i32)) {
    html.markup("<use")
        .attribute("href", format_args!("#{}", piece_id(piece)));
    html.attribute("x", x).attribute("y", y).markup("/>");
}

fn write_label(html: &mut Html, text: impl fmt::Display, (x, y): (i32, i32)) {
    html.markup("<text").attribute("x", x).attribute("y", y);
    html.markup(">").text(text).markup("</text>");
}
