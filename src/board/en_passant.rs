//! The en-passant square: when one is possible, and the three conventions for stating it.

use std::fmt;

use super::{Bitboard, Color, Placement, Position, Rank, Role, Square, attacks};

/// When a FEN or EPD names the square that a double push crossed.
///
/// ```
/// use chesskit::{EnPassantMode, Position};
///
/// // The pawn on e5 stands beside the one on d5, but is pinned to its king.
/// let position: Position = "k3r3/8/8/3pP3/8/8/8/4K3 w - d6 0 2".parse()?;
/// assert_eq!(position.en_passant_square(EnPassantMode::Capturable), Some("d6".parse()?));
/// assert_eq!(position.en_passant_square(EnPassantMode::Legal), None);
/// # Ok::<(), chesskit::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EnPassantMode {
    /// After every double push, as the 1994 standard says.
    Always,
    /// If an enemy pawn stands beside the pawn, pinned or not, as in X-FEN and Polyglot keys.
    Capturable,
    /// If the capture can be played, as in python-chess and in FIDE's rule of repetition.
    #[default]
    Legal,
}

impl EnPassantMode {
    /// Every convention, from the one that writes the most squares.
    pub const ALL: [EnPassantMode; 3] = [
        EnPassantMode::Always,
        EnPassantMode::Capturable,
        EnPassantMode::Legal,
    ];

    /// The word that it displays as.
    pub fn name(self) -> &'static str {
        self.names()[0]
    }

    /// The name, then the other names by which people know the convention.
    pub(crate) fn names(self) -> &'static [&'static str] {
        match self {
            EnPassantMode::Always => &["always", "original", "fen"],
            EnPassantMode::Capturable => &["capturable", "xfen", "pseudo-legal"],
            EnPassantMode::Legal => &["legal"],
        }
    }
}

impl fmt::Display for EnPassantMode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.names()[0])
    }
}

/// Where the pawn stands that crossed `square` and that `capturer` could take.
#[inline]
pub(crate) fn en_passant_victim(square: Square, capturer: Color) -> Square {
    square.ahead(capturer, -1)
}

impl Position {
    /// The en-passant square, if `mode` would write one.
    #[inline]
    pub fn en_passant_square(&self, mode: EnPassantMode) -> Option<Square> {
        let square = self.state.en_passant?;
        self.is_written(square, mode).then_some(square)
    }

    fn is_written(&self, square: Square, mode: EnPassantMode) -> bool {
        match mode {
            EnPassantMode::Always => true,
            EnPassantMode::Capturable => self.en_passant_capturers().is_any(),
            EnPassantMode::Legal if self.is_variant() => {
                self.variant_origins(Role::Pawn, square).is_any()
            }
            EnPassantMode::Legal => self
                .en_passant_capturers()
                .any(|from| self.is_safe(self.step(Role::Pawn, from, square))),
        }
    }

    /// The pawns beside the one that has just made a double push, pinned or not.
    #[inline]
    pub(crate) fn en_passant_capturers(&self) -> Bitboard {
        let beside = |square: Square| attacks::reaching(self.state.turn, Role::Pawn, square);
        self.state.en_passant.map_or(Bitboard::EMPTY, beside)
            & self.placement.pieces(self.state.turn, Role::Pawn)
    }

    /// Whether the position states no square although its last move could have been a double push.
    pub(crate) fn may_have_lost_en_passant(&self) -> bool {
        let mut squares = Bitboard::rank(Rank::Sixth.of(self.state.turn));
        self.state.en_passant.is_none()
            && self.state.counters.halfmove == 0
            && squares.any(|square| {
                EnPassantFault::find(&self.placement, self.state.turn, square).is_none()
            })
    }
}

/// Why the last move cannot have been a double push over some square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EnPassantFault {
    /// The square is the pawn's own. It crossed this one.
    NamesThePawn(Square),
    /// The square would fit if the other side were to move.
    OtherSidesRank,
    WrongRank,
    NoPawnOn(Square),
    Occupied(Square),
}

impl EnPassantFault {
    pub(super) fn find(board: &Placement, turn: Color, square: Square) -> Option<EnPassantFault> {
        let their_pawns = board.pieces(!turn, Role::Pawn);
        match square.rank().of(turn) {
            Rank::Sixth => {}
            Rank::Fifth if their_pawns.has(square) => {
                return Some(EnPassantFault::NamesThePawn(square.ahead(turn, 1)));
            }
            Rank::Third => return Some(EnPassantFault::OtherSidesRank),
            _ => return Some(EnPassantFault::WrongRank),
        }
        let pawn = en_passant_victim(square, turn);
        if !their_pawns.has(pawn) {
            return Some(EnPassantFault::NoPawnOn(pawn));
        }
        let crossed = Bitboard::of(square) | Bitboard::of(square.ahead(turn, 1));
        (crossed & board.occupied())
            .first()
            .map(EnPassantFault::Occupied)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::testing::{position, square};

    #[test]
    fn each_convention_is_stricter_than_the_one_before() {
        for (board, is_written) in [
            ("k7/8/8/3p4/8/8/8/4K3", [true, false, false]),
            ("k3r3/8/8/3pP3/8/8/8/4K3", [true, true, false]),
            ("k7/8/8/3pP3/8/8/8/4K3", [true, true, true]),
        ] {
            let position = position(&format!("{board} w - d6"));
            let found = EnPassantMode::ALL.map(|mode| position.en_passant_square(mode).is_some());
            assert_eq!(found, is_written, "{board}");
        }
    }

    #[test]
    fn a_wrong_square_has_its_reason() {
        let board = *position("k7/1n6/8/1p1p4/8/8/8/4K3 w - -").placement();
        let fault = |name| EnPassantFault::find(&board, Color::White, square(name));
        assert_eq!(fault("d6"), None);
        assert_eq!(
            fault("d5"),
            Some(EnPassantFault::NamesThePawn(square("d6")))
        );
        assert_eq!(fault("d3"), Some(EnPassantFault::OtherSidesRank));
        assert_eq!(fault("e6"), Some(EnPassantFault::NoPawnOn(square("e5"))));
        assert_eq!(fault("b6"), Some(EnPassantFault::Occupied(square("b7"))));
    }
}
