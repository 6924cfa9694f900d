//! The board as an SVG image. The pieces are paths, so it needs no chess font and refers to nothing
//! outside itself.

use std::fmt::{self, Write};

use super::diagram::{self, Highlight};
use crate::board::{Bitboard, CHECKS_TO_WIN, Color, Move, Piece, Pocket, Position, Role, Variant};

const SQUARE: usize = 48;
const MARGIN: usize = 20;
const SIZE: usize = 8 * SQUARE + 2 * MARGIN;

const BASE: &str = "M12 42h24v-3q0-2-2-2H14q-2 0-2 2z";

/// A piece's outline on a 48 by 48 square, and the lines drawn on it in the other colour.
fn shape(role: Role) -> (&'static str, &'static str) {
    match role {
        Role::Pawn => (
            "M16 37q5-5 5-12h-3v-3h3.5a5.5 5.5 0 1 1 5 0H30v3h-3q0 7 5 12z",
            "",
        ),
        Role::Knight => (
            "M15 37q0-7 8-13q-3-1-6 2l-3 2q-4 0-5-4l7-10l1-6l4 3q15 1 13 26z",
            "M18.5 16v.5M27 15q4 6 3.5 17",
        ),
        Role::Bishop => (
            "M17 37l3-8q-6-4-4-10q2-5 6.5-8.5a2.5 2.5 0 1 1 3 0Q30 14 32 19q2 6-4 10l3 8z",
            "M27 16l-4 6M21 29h6",
        ),
        Role::Rook => (
            "M16 37l2-17l-4-3V9h5v3h2.5V9h5v3H29V9h5v8l-4 3l2 17z",
            "M18.5 20h11",
        ),
        Role::Queen => (
            "M15 37L8 15l8 10l0-15l5.5 13L24 7l2.5 16L32 10l0 15l8-10l-7 22z",
            "M16 32h16",
        ),
        Role::King => (
            "M15 37l-4-11q-2-8 5-8q4 0 6.5 3v-8H19v-3h3.5V6h3v4H29v3h-3.5v8q2.5-3 6.5-3q7 0 5 8l-4 11z",
            "M16 32h16M24 24v5",
        ),
    }
}

/// The board as `bottom` sees it. `last` is the move that led to `position`.
pub(crate) fn image(position: &Position, last: Option<Move>, bottom: Color) -> String {
    // Writing to a string cannot fail.
    draw(position, last, bottom).unwrap_or_default()
}

fn draw(position: &Position, last: Option<Move>, bottom: Color) -> Result<String, fmt::Error> {
    let has_panels = matches!(
        position.variant(),
        Variant::Crazyhouse | Variant::ThreeCheck
    );
    let panel = if has_panels { SQUARE } else { 0 };
    let (top, height) = (-(panel as isize), SIZE + 2 * panel);
    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 {top} {SIZE} {height}" width="{SIZE}" height="{height}" role="img">"#
    );
    writeln!(svg, "\n<title>{position}</title>")?;
    writeln!(
        svg,
        r##"<rect width="{SIZE}" height="{SIZE}" fill="#3b342c"/>"##
    )?;
    if has_panels {
        draw_panel(&mut svg, position, !bottom, top)?;
        draw_panel(&mut svg, position, bottom, SIZE as isize)?;
    }
    for (row, squares) in diagram::rows(bottom).into_iter().enumerate() {
        for (column, square) in squares.into_iter().enumerate() {
            writeln!(
                svg,
                r#"<g transform="translate({} {})">"#,
                MARGIN + column * SQUARE,
                MARGIN + row * SQUARE
            )?;
            let area = format!(r#"width="{SQUARE}" height="{SQUARE}""#);
            write!(
                svg,
                r#"<rect {area} fill="{}"/>"#,
                if Bitboard::LIGHT.has(square) {
                    "#eedcb9"
                } else {
                    "#b08a62"
                }
            )?;
            match Highlight::of(position, last, square) {
                Some(Highlight::LastMove) => write!(
                    svg,
                    r##"<rect class="last-move" {area} fill="#9bc400" opacity=".5"/>"##
                )?,
                Some(Highlight::Check) => write!(
                    svg,
                    r##"<circle class="check" cx="24" cy="24" r="23" fill="#e2352b" opacity=".8"/>"##
                )?,
                Some(Highlight::EnPassant) => {
                    write!(
                        svg,
                        r##"<circle class="en-passant" cx="24" cy="24" r="11" fill="none" stroke="#1f6fd0" stroke-width="4"/>"##
                    )?;
                }
                None => {}
            }
            if let Some(piece) = position.piece_at(square) {
                draw_piece(&mut svg, piece, format_args!("{piece} on {square}"))?;
            }
            svg.push_str("</g>\n");
        }
    }
    svg.push_str(
        "<g fill=\"#eedcb9\" font-family=\"sans-serif\" font-size=\"13\" text-anchor=\"middle\">\n",
    );
    for (index, squares) in diagram::rows(bottom).into_iter().enumerate() {
        let middle = MARGIN + index * SQUARE + SQUARE / 2;
        write!(
            svg,
            r#"<text x="{}" y="{}">{}</text>"#,
            MARGIN / 2,
            middle + 5,
            squares[index].rank()
        )?;
        writeln!(
            svg,
            r#"<text x="{middle}" y="{}">{}</text>"#,
            SIZE - 6,
            squares[index].file()
        )?;
    }
    Ok(svg + "</g>\n</svg>\n")
}

fn draw_piece(svg: &mut String, piece: Piece, title: fmt::Arguments<'_>) -> fmt::Result {
    let (fill, contrast) = match piece.color() {
        Color::White => ("#fff", "#111"),
        Color::Black => ("#222", "#ddd"),
    };
    let (outline, lines) = shape(piece.role());
    svg.push_str(r#"<g stroke-width="1.5" stroke-linejoin="round" stroke-linecap="round">"#);
    write!(svg, "<title>{title}</title>")?;
    write!(
        svg,
        r##"<path d="{outline}{BASE}" fill="{fill}" stroke="#111"/>"##
    )?;
    write!(
        svg,
        r#"<path d="M16 37h16{lines}" fill="none" stroke="{contrast}"/></g>"#
    )
}

/// A strip on one player's side of the board, with that player's pocket or count of checks.
fn draw_panel(svg: &mut String, position: &Position, color: Color, top: isize) -> fmt::Result {
    writeln!(
        svg,
        r#"<g transform="translate(0 {top})" font-family="sans-serif" font-size="18">"#
    )?;
    writeln!(
        svg,
        r##"<rect width="{SIZE}" height="{SQUARE}" fill="#cfb38d"/>"##
    )?;
    if position.variant() == Variant::ThreeCheck {
        let given = position.checks_given(color);
        write!(svg, r#"<text class="checks" x="{MARGIN}" y="30">"#)?;
        writeln!(
            svg,
            "{color} has given {given} of {CHECKS_TO_WIN} checks</text>"
        )?;
    }
    let mut left = MARGIN;
    for role in Pocket::ROLES {
        let (piece, count) = (Piece::new(color, role), position.pocket(color, role));
        if count > 0 {
            write!(svg, r#"<g class="pocket" transform="translate({left} 0)">"#)?;
            draw_piece(svg, piece, format_args!("{piece} in the pocket: {count}"))?;
            writeln!(svg, r#"<text x="41" y="42">{count}</text></g>"#)?;
            left += SQUARE * 3 / 2;
        }
    }
    writeln!(svg, "</g>")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::write::html::page::PIECES;

    #[test]
    fn the_viewer_has_the_same_pieces() {
        for letter in "KQRBNPkqrbnp".chars() {
            let piece = Piece::from_char(letter).unwrap();
            let mut drawn = String::new();
            draw_piece(&mut drawn, piece, format_args!("")).unwrap();
            let color = if letter.is_uppercase() { 'w' } else { 'b' };
            let start = format!(r#"<g id="ck-{color}{}""#, letter.to_ascii_uppercase());
            let wanted = drawn.replace("<title></title>", "").replace("<g", &start);
            assert!(PIECES.contains(&wanted), "pieces.svg lacks {wanted}");
        }
    }
}
