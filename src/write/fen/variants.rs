//! The FEN of Crazyhouse and Three-check, as python-chess and Fairy-Stockfish write it.

use super::{FenStyle, NO_BOARD, NO_COUNTERS, WITH_BOARD, fields};
use crate::{
    board::{CHECKS_TO_WIN, Color, Piece, Pocket, Position, Variant},
    syntax::fen::PIECE_LETTERS,
    write::{diagram, integer},
};

/// The four fields, with the pockets after the board and the checks still needed after the last.
#[cold]
pub(super) fn four_fields(out: &mut Vec<u8>, position: &Position, style: FenStyle) {
    if position.variant() == Variant::Crazyhouse {
        marked_board(out, position);
        out.push(b'[');
        for color in Color::ALL {
            pocket(out, position, color);
        }
        out.push(b']');
        fields::<NO_BOARD, NO_COUNTERS>(out, position, style);
    } else {
        fields::<WITH_BOARD, NO_COUNTERS>(out, position, style);
    }
    if position.variant() == Variant::ThreeCheck {
        let [white, black] = Color::ALL.map(|color| CHECKS_TO_WIN - position.checks_given(color));
        out.extend_from_slice(&[b' ', b'0' + white, b'+', b'0' + black]);
    }
}

#[cold]
pub(super) fn fen(out: &mut Vec<u8>, position: &Position, style: FenStyle) {
    four_fields(out, position, style);
    for counter in [position.halfmove_clock(), position.fullmove_number()] {
        out.push(b' ');
        integer(out, counter);
    }
}

/// A letter for each piece that `color` can drop.
pub(crate) fn pocket(out: &mut Vec<u8>, position: &Position, color: Color) {
    for role in Pocket::ROLES {
        let letter = PIECE_LETTERS[Piece::slot(Some(Piece::new(color, role)))];
        out.extend(std::iter::repeat_n(
            letter,
            position.pocket(color, role).into(),
        ));
    }
}

/// With a `~` after each promoted piece.
fn marked_board(out: &mut Vec<u8>, position: &Position) {
    for row in diagram::rows(Color::White) {
        for run in row.chunk_by(|&a, &b| position.piece_at(a).or(position.piece_at(b)).is_none()) {
            match position.piece_at(run[0]) {
                None => out.push(b'0' + run.len() as u8),
                piece => out.push(PIECE_LETTERS[Piece::slot(piece)]),
            }
            if position.promoted().has(run[0]) {
                out.push(b'~');
            }
        }
        out.push(b'/');
    }
    out.pop();
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::testing::play;

    #[test]
    fn a_promoted_piece_keeps_its_mark_and_is_captured_as_a_pawn() {
        let fen = "r3k3/1P6/8/8/8/8/8/4K3[n] w - - 0 9";
        let start = Position::from_variant_fen(Variant::Crazyhouse, fen).unwrap();
        let promoted = play(&start, "b8=N");
        assert_eq!(promoted.to_string(), "rN~2k3/8/8/8/8/8/8/4K3[n] b - - 0 9");
        let captured = play(&promoted, "Rxb8");
        assert_eq!(captured.to_string(), "1r2k3/8/8/8/8/8/8/4K3[np] w - - 0 10");
    }
}
