//! A board as lines of text.

use crate::board::{Color, EnPassantMode, File, Move, Piece, Position, Rank, Square};

/// Why a square stands out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Highlight {
    Check,
    EnPassant,
    LastMove,
}

impl Highlight {
    /// `last` is the move that led to `position`.
    pub(crate) fn of(position: &Position, last: Option<Move>, square: Square) -> Option<Highlight> {
        let touches =
            |last: Move| !last.is_null() && [last.from, last.destination()].contains(&square);
        if position.is_check() && square == position.our_king() {
            Some(Highlight::Check)
        } else if position.en_passant_square(EnPassantMode::Always) == Some(square) {
            Some(Highlight::EnPassant)
        } else if last.is_some_and(touches) {
            Some(Highlight::LastMove)
        } else {
            None
        }
    }
}

/// The squares row by row from the top, as `bottom` sees them.
pub(crate) fn rows(bottom: Color) -> [[Square; 8]; 8] {
    let turned = |index: usize| {
        if bottom == Color::White {
            index
        } else {
            7 - index
        }
    };
    std::array::from_fn(|row| {
        std::array::from_fn(|column| {
            Square::new(File::ALL[turned(column)], Rank::ALL[7 - turned(row)])
        })
    })
}

/// With its coordinates. `cell` draws a square, and `file` a letter to stand under it.
pub(crate) fn draw(
    bottom: Color,
    cell: impl Fn(Square) -> String,
    file: impl Fn(File) -> String,
) -> String {
    let rows = rows(bottom);
    let ranks = rows
        .iter()
        .map(|row| format!("{} {}", row[0].rank(), row.map(&cell).concat()));
    let files = format!("  {}", rows[0].map(|square| file(square.file())).concat());
    ranks
        .chain([files])
        .map(|line| format!("{}\n", line.trim_end()))
        .collect()
}

/// The letter of FEN, or a dot.
pub(crate) fn letter(piece: Option<Piece>) -> char {
    piece.map_or('.', Piece::to_char)
}

/// The smallest form, in ASCII.
pub(crate) fn plain(position: &Position, bottom: Color) -> String {
    draw(
        bottom,
        |square| format!(" {}", letter(position.piece_at(square))),
        |file| format!(" {file}"),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_player_sees_the_board_from_their_own_side() {
        let lines = |bottom| -> Vec<String> {
            plain(&Position::default(), bottom)
                .lines()
                .map(str::to_owned)
                .collect()
        };
        let white = lines(Color::White);
        assert_eq!(white[7..], ["1  R N B Q K B N R", "   a b c d e f g h"]);
        let black = lines(Color::Black);
        assert_eq!(black[7..], ["8  r n b k q b n r", "   h g f e d c b a"]);
    }
}
