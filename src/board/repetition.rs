//! When two positions count as the same, and how often one has stood.

use super::{Bitboard, Color, EnPassantMode, Ending, Position, Role};

/// What makes two positions the same under Article 9.2.3 of the Laws, as plain bytes for comparing
/// and hashing.
pub(crate) type Identity = [[u8; 8]; 9];

impl Position {
    /// What makes two positions the same under the rule of repetition: the pieces, the side to move,
    /// the castling rights, and an en-passant capture if it is legal. The variant counts too, with its
    /// pockets, promoted pieces and checks.
    ///
    /// It is exact, not a hash, so different positions never have equal keys.
    ///
    /// ```
    /// use chesskit::Position;
    ///
    /// let start = Position::default();
    /// let mut position = start.clone();
    /// for text in ["Nf3", "Nf6", "Ng1", "Ng8"] {
    ///     position.play(position.parse_move(text)?)?;
    /// }
    /// assert_ne!(position, start);
    /// assert_eq!(position.repetition_key(), start.repetition_key());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn repetition_key(&self) -> [u64; 9] {
        self.identity().map(u64::from_le_bytes)
    }

    #[inline]
    pub(crate) fn identity(&self) -> Identity {
        let mut identity = self.chess_identity();
        if self.is_variant() {
            let [pawns, .., turn] = &mut identity;
            // No promoted piece is a pawn, so one that is in both sets is marked.
            *pawns = (self.placement.role(Role::Pawn) | self.promoted())
                .0
                .to_le_bytes();
            *turn = (self.variant_identity() | self.state.turn as u64).to_le_bytes();
        }
        identity
    }

    /// The identity that the same board has in standard chess.
    #[inline]
    pub(crate) fn chess_identity(&self) -> Identity {
        let board = &self.placement;
        let [pawns, knights, bishops, rooks, queens, kings] =
            Role::ALL.map(|role| board.role(role));
        let white = board.color(Color::White);
        // Rooks castle from a back rank and no pawn passes one, so both fit in one set.
        let en_passant = self.en_passant_square(EnPassantMode::Legal);
        let rights = self.state.castling | en_passant.map_or(Bitboard::EMPTY, Bitboard::of);
        let turn = Bitboard(self.state.turn as u64);
        [
            pawns, knights, bishops, rooks, queens, kings, white, rights, turn,
        ]
        .map(|squares| squares.0.to_le_bytes())
    }
}

/// The positions of one line that can still recur.
#[derive(Clone, Debug)]
pub(crate) struct Repetitions {
    since_progress: Vec<Identity>,
}

impl Repetitions {
    pub(crate) fn new(start: &Position) -> Repetitions {
        // Room for most games: threads that grow small vectors contend for the allocator.
        let mut repetitions = Repetitions {
            since_progress: Vec::with_capacity(64),
        };
        repetitions.push(start);
        repetitions
    }

    #[inline]
    pub(crate) fn push(&mut self, position: &Position) {
        if position.halfmove_clock() == 0 && position.can_make_progress() {
            self.since_progress.clear();
        }
        self.since_progress.push(position.identity());
    }

    /// How often the latest position has stood.
    pub(crate) fn count(&self) -> usize {
        self.since_progress
            .iter()
            .filter(|&earlier| Some(earlier) == self.since_progress.last())
            .count()
    }

    /// How the game stands in `latest`, the position that was pushed last.
    pub(crate) fn ending(&self, latest: &Position) -> Option<Ending> {
        match latest.ending() {
            None | Some(Ending::FiftyMoves) if self.count() >= 3 => Some(Ending::Repetition),
            ending => ending,
        }
    }
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::board::testing::{play, position};

    /// How often the position after the last move has stood.
    fn count(start: &Position, moves: &str) -> usize {
        let mut position = start.clone();
        let mut repetitions = Repetitions::new(start);
        for text in moves.split(' ') {
            position = play(&position, text);
            repetitions.push(&position);
        }
        repetitions.count()
    }

    #[test]
    fn a_double_push_counts_only_if_the_capture_is_legal() {
        let moves = "d5 Kd1 Kb8 Ke1 Ka8 Kd1 Kb8 Ke1 Ka8";
        assert_eq!(count(&position("k3r3/3p4/8/4P3/8/8/8/4K3 b - -"), moves), 3);
        assert_eq!(count(&position("k7/3p4/8/4P3/8/8/8/4K3 b - -"), moves), 2);
    }

    #[test]
    fn a_lost_right_to_castle_makes_another_position() {
        assert_eq!(
            count(&position("k7/8/8/8/8/8/8/4K2R w K -"), "Rh2 Kb8 Rh1 Ka8"),
            1
        );
    }
}
