//! How a game stands: mate, stalemate and the draws.

use std::fmt;

use super::{Bitboard, Position, Role};

/// A state of the board that ends a game, or lets a player end it.
///
/// ```
/// let position: chesskit::Position = "7k/5Q2/6K1/8/8/8/8/8 b - - 0 1".parse()?;
/// assert_eq!(position.ending(), Some(chesskit::Ending::Stalemate));
/// # Ok::<(), chesskit::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ending {
    /// The side to move is in check and has no legal move.
    Checkmate,
    /// The side to move is not in check and has no legal move.
    Stalemate,
    /// Bare kings, with at most one knight or with bishops that all stand on one colour.
    InsufficientMaterial,
    /// The position has stood at least three times.
    Repetition,
    /// Each side has made at least fifty moves without a capture or a pawn move.
    FiftyMoves,
}

impl Ending {
    pub(crate) const ALL: [Ending; 5] = [
        Ending::Checkmate,
        Ending::Stalemate,
        Ending::InsufficientMaterial,
        Ending::Repetition,
        Ending::FiftyMoves,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Ending::Checkmate => "checkmate",
            Ending::Stalemate => "stalemate",
            Ending::InsufficientMaterial => "insufficient-material",
            Ending::Repetition => "repetition",
            Ending::FiftyMoves => "fifty-moves",
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

/// Fifty moves by each side.
const FIFTY_MOVES_IN_PLIES: u32 = 100;

impl Position {
    /// How the game stands, as far as one position can tell: never [`Ending::Repetition`].
    pub fn ending(&self) -> Option<Ending> {
        if !self.has_legal_move() {
            Some(if self.state.in_check {
                Ending::Checkmate
            } else {
                Ending::Stalemate
            })
        } else if self.has_insufficient_material() {
            Some(Ending::InsufficientMaterial)
        } else {
            (self.state.counters.halfmove >= FIFTY_MOVES_IN_PLIES).then_some(Ending::FiftyMoves)
        }
    }

    #[inline]
    pub(crate) fn is_checkmate(&self) -> bool {
        self.state.in_check && !self.has_legal_move()
    }

    pub(crate) fn has_insufficient_material(&self) -> bool {
        let board = &self.placement;
        let men = board.occupied() ^ board.role(Role::King);
        let on_one_color =
            (men & Bitboard::LIGHT).is_empty() || (men & !Bitboard::LIGHT).is_empty();
        (men == board.role(Role::Bishop) && on_one_color)
            || (men == board.role(Role::Knight) && men.len() == 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::testing::position;

    #[test]
    fn material_is_insufficient_only_if_no_mate_can_arise() {
        for (board, is_insufficient) in [
            ("4k3/8/8/8/8/8/8/4K3", true),
            ("4k3/8/8/8/8/8/8/1N2K3", true),
            ("4kb2/8/8/8/8/8/8/2B1K3", true),
            ("2b1k3/8/8/8/8/8/8/2B1K3", false),
            ("1n2k3/8/8/8/8/8/8/1N2K3", false),
        ] {
            let position = position(&format!("{board} w - -"));
            assert_eq!(
                position.has_insufficient_material(),
                is_insufficient,
                "{board}"
            );
        }
    }

    #[test]
    fn mate_comes_before_the_fifty_move_rule() {
        let ending = |fen| position(fen).ending();
        assert_eq!(
            ending("R6k/8/6K1/8/8/8/8/8 b - - 100 90"),
            Some(Ending::Checkmate)
        );
        assert_eq!(
            ending("7k/R7/6K1/8/8/8/8/8 b - - 100 90"),
            Some(Ending::FiftyMoves)
        );
        assert_eq!(ending("7k/R7/6K1/8/8/8/8/8 b - - 99 90"), None);
    }
}
