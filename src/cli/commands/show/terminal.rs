//! The board as text: in colour with figurines, or plain.

use anstyle::{Ansi256Color, Style};

use crate::{
    Color, Square,
    board::Bitboard,
    cli::console::Palette,
    jobs::Snapshot,
    write::diagram::{self, Highlight},
};

pub(super) fn draw(snapshot: &Snapshot, bottom: Color, palette: Palette) -> String {
    let cell = |square: Square| {
        if palette.is_colored {
            colored(snapshot, square, palette)
        } else {
            plain(snapshot, square)
        }
    };
    diagram::draw(bottom, cell, |file| format!(" {file} "))
}

/// `[P]` is the last move, `!k!` a king in check and `*` the en-passant square.
fn plain(snapshot: &Snapshot, square: Square) -> String {
    let letter = diagram::letter(snapshot.position().piece_at(square));
    match snapshot.highlight(square) {
        Some(Highlight::Check) => format!("!{letter}!"),
        Some(Highlight::EnPassant) => " * ".to_owned(),
        Some(Highlight::LastMove) => format!("[{letter}]"),
        None => format!(" {letter} "),
    }
}

fn colored(snapshot: &Snapshot, square: Square, palette: Palette) -> String {
    let highlight = snapshot.highlight(square);
    // Middle tones, on which both white and black stand out.
    let background = match highlight {
        Some(Highlight::Check) => 167,
        Some(Highlight::EnPassant) => 74,
        Some(Highlight::LastMove) => 106,
        None if Bitboard::LIGHT.has(square) => 179,
        None => 130,
    };
    let piece = snapshot.position().piece_at(square);
    // The filled figurines serve both sides. The selector keeps the pawn from becoming an emoji.
    let glyph = match piece {
        Some(piece) => ["♟\u{fe0e}", "♞", "♝", "♜", "♛", "♚"][piece.role() as usize - 1],
        None if highlight == Some(Highlight::EnPassant) => "•",
        None => " ",
    };
    let foreground = if piece.is_some_and(|piece| piece.color() == Color::White) {
        231
    } else {
        16
    };
    palette.paint(
        Style::new()
            .fg_color(Some(Ansi256Color(foreground).into()))
            .bg_color(Some(Ansi256Color(background).into())),
        format_args!(" {glyph} "),
    )
}
