//! A position that can be played from.

use super::{Bitboard, Color, Counters, Extras, File, Piece, Placement, Rank, Square, Variant};

/// A position of chess, Chess960 or a [`Variant`] that can be played from. The default is the
/// initial position of chess.
///
/// It parses from FEN, and displays as FEN under
/// [`EnPassantMode::Legal`](crate::EnPassantMode::Legal).
///
/// ```
/// use chesskit::Position;
///
/// let mut position = Position::default();
/// assert_eq!(position.legal_moves().len(), 20);
/// position.play(position.parse_move("Nf3")?)?;
/// assert_eq!(position.to_string(), "rnbqkbnr/pppppppp/8/8/8/5N2/PPPPPPPP/RNBQKB1R b KQkq - 1 1");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Equality
///
/// `==` and `Hash` take in everything: the pieces, the side to move, the castling rights, both
/// counters, the variant with its pockets and checks, whether this is Chess960, and the square
/// behind a double push even if nothing can capture there.
///
/// So two move orders seldom give equal positions. To find repetitions and
/// transpositions, compare [`repetition_key`](Position::repetition_key).
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Position {
    pub(super) placement: Placement,
    pub(super) state: State,
    pub(super) extras: Extras,
}

/// All of a position but its pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct State {
    /// The rooks that may still castle, so that Chess960 is no special case.
    pub(super) castling: Bitboard,
    /// The enemy sliders that face the king of the side to move. Only they can pin, and playing a
    /// move finds them anyway.
    pub(super) snipers: Bitboard,
    pub(super) counters: Counters,
    /// The square that a double push crossed on the last move, whether or not anything can capture
    /// there.
    pub(super) en_passant: Option<Square>,
    /// Meaningless for a side that does not have exactly one king, as in some variants.
    pub(super) kings: [Square; 2],
    pub(super) turn: Color,
    pub(super) in_check: bool,
    pub(super) chess960: bool,
    pub(super) variant: Variant,
}

impl Default for Position {
    #[inline]
    fn default() -> Position {
        let state = State {
            castling: Bitboard::CORNERS,
            snipers: Bitboard::EMPTY,
            counters: Counters::INITIAL,
            en_passant: None,
            kings: [
                Square::new(File::E, Rank::First),
                Square::new(File::E, Rank::Eighth),
            ],
            turn: Color::White,
            in_check: false,
            chess960: false,
            variant: Variant::Standard,
        };
        Position {
            placement: Placement::INITIAL,
            state,
            extras: Extras::NONE,
        }
    }
}

impl Position {
    /// The side to move.
    ///
    /// ```
    /// assert_eq!(chesskit::Position::default().turn(), chesskit::Color::White);
    /// ```
    #[inline]
    pub fn turn(&self) -> Color {
        self.state.turn
    }

    /// What stands on `square`.
    ///
    /// ```
    /// let position = chesskit::Position::default();
    /// assert_eq!(position.piece_at("d8".parse()?), chesskit::Piece::from_char('q'));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        self.placement.at(square)
    }

    /// Whether the side to move is in check.
    ///
    /// ```
    /// let position: chesskit::Position = "R3k3/8/8/8/8/8/8/4K3 b - - 0 1".parse()?;
    /// assert!(position.is_check());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn is_check(&self) -> bool {
        self.state.in_check
    }

    /// The plies since the last capture or pawn move.
    #[inline]
    pub fn halfmove_clock(&self) -> u32 {
        self.state.counters.halfmove
    }

    /// The number of the move to be played. It starts at 1 and rises after Black has moved.
    ///
    /// ```
    /// let position: chesskit::Position = "4k3/8/8/8/8/8/8/R3K3 w - - 7 40".parse()?;
    /// assert_eq!((position.halfmove_clock(), position.fullmove_number()), (7, 40));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn fullmove_number(&self) -> u32 {
        self.state.counters.fullmove
    }

    #[inline]
    pub(crate) fn placement(&self) -> &Placement {
        &self.placement
    }

    #[inline]
    pub(crate) fn counters(&self) -> Counters {
        self.state.counters
    }

    /// Whether castling follows the rules of Chess960, where UCI writes it as the king taking its
    /// rook.
    pub fn is_chess960(&self) -> bool {
        self.state.chess960
    }

    pub(crate) fn into_chess960(self) -> Position {
        Position {
            state: State {
                chess960: true,
                ..self.state
            },
            ..self
        }
    }

    #[inline]
    pub(crate) fn our_king(&self) -> Square {
        self.state.kings[self.state.turn as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::testing::{play, position};

    #[test]
    fn the_default_is_what_the_initial_fen_describes() {
        let fen = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
        assert_eq!(Position::default(), position(fen));
    }

    #[test]
    fn equality_counts_a_square_that_nothing_can_capture_on() {
        let played = play(&Position::default(), "e4");
        let board = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq";
        assert_eq!(played, position(&format!("{board} e3 0 1")));

        let without_square = position(&format!("{board} - 0 1"));
        assert_ne!(played, without_square);
        assert_eq!(played.repetition_key(), without_square.repetition_key());
    }
}
