//! How a game stands: mate, stalemate and the draws.

use std::fmt;

use super::{Bitboard, Color, Placement, Position, Role, Variant};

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
    /// The side to move is not in check and has no legal move. In Antichess it has won.
    Stalemate,
    /// Bare kings, with at most one knight or with bishops that all stand on one colour. A variant
    /// has its own test, which may count pawns that are blocked for good.
    InsufficientMaterial,
    /// The position has stood at least three times.
    Repetition,
    /// Each side has made at least fifty moves without a capture or a pawn move.
    FiftyMoves,
    /// In Atomic, a king has exploded.
    KingExploded,
    /// A side has no pieces left. That wins in Antichess, and loses in Horde.
    NoPieces,
    /// In Racing Kings, one king or both have reached the eighth rank, and no move is left.
    RaceFinished,
    /// In King of the Hill, a king has reached the centre.
    KingInCentre,
    /// In Three-check, a side has given its third check.
    ThirdCheck,
}

impl Ending {
    /// How many of `ALL`, from the first, chess has.
    pub(crate) const OF_CHESS: usize = 5;
    pub(crate) const ALL: [Ending; 10] = [
        Ending::Checkmate,
        Ending::Stalemate,
        Ending::InsufficientMaterial,
        Ending::Repetition,
        Ending::FiftyMoves,
        Ending::KingExploded,
        Ending::NoPieces,
        Ending::RaceFinished,
        Ending::KingInCentre,
        Ending::ThirdCheck,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Ending::Checkmate => "checkmate",
            Ending::Stalemate => "stalemate",
            Ending::InsufficientMaterial => "insufficient-material",
            Ending::Repetition => "repetition",
            Ending::FiftyMoves => "fifty-moves",
            Ending::KingExploded => "king-exploded",
            Ending::NoPieces => "no-pieces",
            Ending::RaceFinished => "race-finished",
            Ending::KingInCentre => "king-in-centre",
            Ending::ThirdCheck => "third-check",
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

/// How a game has ended in which no move can be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GameEnd {
    pub(crate) ending: Ending,
    /// `None` is a draw.
    pub(crate) winner: Option<Color>,
}

impl GameEnd {
    pub(super) fn win(ending: Ending, winner: Color) -> GameEnd {
        GameEnd {
            ending,
            winner: Some(winner),
        }
    }

    /// A win for the side that `has_won`. A composed position may have two, so `first` is asked
    /// first.
    #[inline]
    pub(super) fn first_win(
        ending: Ending,
        first: Color,
        has_won: impl Fn(Color) -> bool,
    ) -> Option<GameEnd> {
        let winner = [first, !first].into_iter().find(|&color| has_won(color))?;
        Some(GameEnd::win(ending, winner))
    }
}

/// Fifty moves by each side.
const FIFTY_MOVES_IN_PLIES: u32 = 100;

impl Position {
    /// How the game stands, as far as one position can tell: never [`Ending::Repetition`].
    pub fn ending(&self) -> Option<Ending> {
        if let Some(game_end) = self.game_end() {
            Some(game_end.ending)
        } else if self.rules().has_insufficient_material(&self.placement)
            || self.rules().is_blocked(self)
        {
            Some(Ending::InsufficientMaterial)
        } else if self.halfmove_clock() >= FIFTY_MOVES_IN_PLIES && self.can_make_progress() {
            Some(Ending::FiftyMoves)
        } else {
            None
        }
    }

    /// Whether a capture or a pawn move cannot be undone. In Crazyhouse it can, by a drop.
    #[inline]
    pub(crate) fn can_make_progress(&self) -> bool {
        self.variant() != Variant::Crazyhouse
    }

    /// How the game has ended, if no move can be played.
    #[inline]
    pub(crate) fn game_end(&self) -> Option<GameEnd> {
        if self.has_legal_move() {
            None
        } else {
            Some(self.game_end_without_moves())
        }
    }

    fn game_end_without_moves(&self) -> GameEnd {
        if let Some(game_end) = self.rules().goal(self) {
            game_end
        } else if self.state.in_check {
            GameEnd::win(Ending::Checkmate, !self.turn())
        } else {
            GameEnd {
                ending: Ending::Stalemate,
                winner: self.rules().stalemate_wins().then_some(self.turn()),
            }
        }
    }

    /// Whether the game is over and has a winner, which SAN marks with `#`.
    #[inline]
    pub(crate) fn is_won(&self) -> bool {
        if !self.is_variant() {
            return self.is_checkmate();
        }
        let may_be_won =
            self.state.in_check || self.rules().stalemate_wins() || self.is_goal_reached();
        may_be_won
            && self
                .game_end()
                .is_some_and(|game_end| game_end.winner.is_some())
    }

    /// Whether the side to move has no legal move, and is not in check.
    ///
    /// ```
    /// assert!("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1".parse::<chesskit::Position>()?.is_stalemate());
    /// # Ok::<(), chesskit::ParseError>(())
    /// ```
    #[inline]
    pub fn is_stalemate(&self) -> bool {
        !self.state.in_check && !self.has_legal_move() && !self.is_goal_reached()
    }

    /// Whether the side to move is mated.
    ///
    /// ```
    /// assert!("1. f3 e5 2. g4 Qh4# 0-1".parse::<chesskit::Game>()?.end().is_checkmate());
    /// # Ok::<(), chesskit::ParseError>(())
    /// ```
    #[inline]
    pub fn is_checkmate(&self) -> bool {
        self.state.in_check && !self.has_legal_move() && !self.is_goal_reached()
    }
}

impl Placement {
    /// Under the rules of chess.
    pub(super) fn has_insufficient_material(&self) -> bool {
        let men = self.occupied() ^ self.role(Role::King);
        let on_one_color =
            (men & Bitboard::LIGHT).is_empty() || (men & !Bitboard::LIGHT).is_empty();
        (men == self.role(Role::Bishop) && on_one_color)
            || (men == self.role(Role::Knight) && men.len() == 1)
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
                position.placement.has_insufficient_material(),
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
