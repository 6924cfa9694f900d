//! How a game stands: mate, stalemate and the draws.

use std::fmt;

use super::{Bitboard, Color, EnPassantMode, Position, Role};

/// A state of the board that ends a game, or lets a player end it.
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

/// What makes two positions the same under Article 9.2.3 of the Laws, as plain bytes for comparing and hashing.
pub(crate) type Identity = [[u8; 8]; 9];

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
            (self.state.counters.halfmove >= 100).then_some(Ending::FiftyMoves)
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

    #[inline]
    pub(crate) fn identity(&self) -> Identity {
        let board = &self.placement;
        let [pawns, knights, bishops, rooks, queens, kings] =
            Role::ALL.map(|role| board.role(role));
        let rights = self.state.castling
            | self
                .en_passant_square(EnPassantMode::Legal)
                .map_or(Bitboard::EMPTY, Bitboard::of);
        let turn = Bitboard(self.state.turn as u64);
        [
            pawns,
            knights,
            bishops,
            rooks,
            queens,
            kings,
            board.color(Color::White),
            rights,
            turn,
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
        if position.halfmove_clock() == 0 {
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
