//! The hash by which Polyglot opening books find a position.

use super::{Color, EnPassantMode, Move, MoveKind, Position, Role, Side, Square};

const CASTLING: usize = 768;
const EN_PASSANT: usize = 772;
const WHITE_TO_MOVE: usize = 780;

/// The format's constants, in its order. The file gives each as 16 hex digits and one separator.
static KEYS: [u64; 781] = {
    let text = include_bytes!("polyglot-keys.txt");
    assert!(text.len() == 781 * 17);
    let mut keys = [0; 781];
    let mut index = 0;
    while index < text.len() {
        if let Some(digit) = (text[index] as char).to_digit(16) {
            keys[index / 17] = keys[index / 17] << 4 | digit as u64;
        }
        index += 1;
    }
    keys
};

impl Position {
    /// The key of this position in a Polyglot opening book. The format counts an en-passant square
    /// under [`EnPassantMode::Capturable`], so this is not a key for repetitions.
    ///
    /// ```
    /// assert_eq!(chesskit::Position::default().polyglot_key(), 0x463b_9618_1691_fc9c);
    /// ```
    pub fn polyglot_key(&self) -> u64 {
        let mut key = if self.state.turn == Color::White {
            KEYS[WHITE_TO_MOVE]
        } else {
            0
        };
        for color in Color::ALL {
            for role in Role::ALL {
                let squares = self.placement.pieces(color, role);
                key = squares.fold(key, |key, square| key ^ piece_key(color, role, square));
            }
            for side in Side::ALL {
                if self.castling_rook(color, side).is_some() {
                    key ^= KEYS[CASTLING + 2 * color as usize + side as usize];
                }
            }
        }
        key ^ self.en_passant_key()
    }

    /// The key of `after`, which `played` leads to, from this position's own `key`.
    #[inline]
    pub(crate) fn polyglot_key_after(&self, mut key: u64, played: Move, after: &Position) -> u64 {
        let is_plain = played.kind == MoveKind::Normal && played.promotion.is_none();
        if !is_plain || self.state.castling != after.state.castling {
            return after.polyglot_key();
        }
        let us = self.state.turn;
        if let Some(captured) = self.piece_at(played.to) {
            key ^= piece_key(!us, captured.role(), played.to);
        }
        key ^= piece_key(us, played.role, played.from) ^ piece_key(us, played.role, played.to);
        key ^ KEYS[WHITE_TO_MOVE] ^ self.en_passant_key() ^ after.en_passant_key()
    }

    #[inline]
    fn en_passant_key(&self) -> u64 {
        let square = self.en_passant_square(EnPassantMode::Capturable);
        square.map_or(0, |square| KEYS[EN_PASSANT + square.file() as usize])
    }
}

#[inline]
fn piece_key(color: Color, role: Role, square: Square) -> u64 {
    let kind = 2 * (role as usize - 1) + usize::from(color == Color::White);
    KEYS[64 * kind + square.index()]
}

#[cfg(test)]
mod tests {
    use crate::board::{Position, testing::play};

    /// The keys are the test vectors of the format's description.
    #[test]
    fn castling_rights_and_a_capturable_pawn_change_the_key() {
        for (moves, key) in [
            ("e4", 0x823c_9b50_fd11_4196),
            ("e4 d5 e5 f5", 0x22a4_8b5a_8e47_ff78),
            ("e4 d5 e5 f5 Ke2 Kf7", 0x00fd_d303_c946_bdd9),
            ("a4 b5 h4 b4 c4 bxc3 Ra3", 0x5c3f_9b82_9b27_9560),
        ] {
            assert_eq!(
                play(&Position::default(), moves).polyglot_key(),
                key,
                "{moves}"
            );
        }
    }
}
