//! The board as text: in colour with figurines, or plain.

use super::Snapshot;
use crate::{
    Bitboard, Color, EnPassantMode, Square,
    write::diagram::{self, Highlight},
};

impl Snapshot {
    /// The state of play in words, as lines under labels such as `Turn`. `paint` may style a label.
    pub fn describe(&self, mode: EnPassantMode, paint: impl Fn(&str) -> String) -> String {
        const LABEL_WIDTH: usize = 12;
        let mut text = String::new();
        for (mut label, lines) in super::facts::describe(self, mode) {
            for line in lines {
                let gap = " ".repeat(LABEL_WIDTH.saturating_sub(label.len()));
                text += &format!("{}{gap}{line}\n", paint(label));
                label = "";
            }
        }
        text
    }

    /// The board for a terminal: in ANSI colours with figurines, or in plain ASCII, where `[P]` is
    /// the last move, `!k!` a king in check and `*` the en-passant square.
    pub fn to_text(&self, bottom: Color, is_colored: bool) -> String {
        let cell = if is_colored { colored } else { plain };
        diagram::draw(
            bottom,
            |square| cell(self, square),
            |file| format!(" {file} "),
        )
    }
}

fn plain(snapshot: &Snapshot, square: Square) -> String {
    let letter = diagram::letter(snapshot.position().piece_at(square));
    match snapshot.highlight(square) {
        Some(Highlight::Check) => format!("!{letter}!"),
        Some(Highlight::EnPassant) => " * ".to_owned(),
        Some(Highlight::LastMove) => format!("[{letter}]"),
        None => format!(" {letter} "),
    }
}

fn colored(snapshot: &Snapshot, square: Square) -> String {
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
    format!("\x1b[38;5;{foreground}m\x1b[48;5;{background}m {glyph} \x1b[0m")
}
