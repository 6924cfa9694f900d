//! A position that can be played from, and playing a move in it.

use super::{
    Bitboard, CastlingPath, Color, Counters, Move, MoveKind, Piece, Placement, Rank, Role, Square, attacks,
    passed_pawn_square,
};

/// A chess or Chess960 position that can be played from. The default is the initial position.
///
/// It parses from FEN, and displays as FEN under [`EnPassantMode::Legal`](crate::EnPassantMode::Legal).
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
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Position {
    pub(super) placement: Placement,
    /// The rooks that may still castle, so that Chess960 is no special case.
    pub(super) castling: Bitboard,
    pub(super) counters: Counters,
    /// The square passed over by a double push on the last move, whether or not anything can capture there.
    pub(super) passed: Option<Square>,
    pub(super) turn: Color,
    pub(super) in_check: bool,
    pub(super) chess960: bool,
}

impl Default for Position {
    #[inline]
    fn default() -> Position {
        Position {
            placement: Placement::INITIAL,
            castling: Bitboard(0x8100_0000_0000_0081),
            counters: Counters::INITIAL,
            passed: None,
            turn: Color::White,
            in_check: false,
            chess960: false,
        }
    }
}

impl Position {
    /// The side to move.
    #[inline]
    pub fn turn(&self) -> Color {
        self.turn
    }

    /// What stands on `square`.
    #[inline]
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        self.placement.at(square)
    }

    /// Whether the side to move is in check.
    #[inline]
    pub fn is_check(&self) -> bool {
        self.in_check
    }

    /// The plies since the last capture or pawn move.
    #[inline]
    pub fn halfmove_clock(&self) -> u32 {
        self.counters.halfmove
    }

    /// The number of the move to be played. It starts at 1 and rises after Black has moved.
    #[inline]
    pub fn fullmove_number(&self) -> u32 {
        self.counters.fullmove
    }

    #[inline]
    pub(crate) fn placement(&self) -> &Placement {
        &self.placement
    }

    #[inline]
    pub(crate) fn counters(&self) -> Counters {
        self.counters
    }

    pub(crate) fn is_chess960(&self) -> bool {
        self.chess960
    }

    pub(crate) fn into_chess960(self) -> Position {
        Position { chess960: true, ..self }
    }

    #[inline]
    pub(crate) fn our_king(&self) -> Square {
        self.placement.king(self.turn)
    }

    #[inline]
    pub(crate) fn is_capture(&self, played: Move) -> bool {
        self.placement.color(!self.turn).has(played.to) | (played.kind == MoveKind::EnPassant)
    }

    /// The position after `played`, which must be legal.
    pub(crate) fn after(&self, played: Move) -> Position {
        let mut next = self.clone();
        next.apply(played);
        next
    }

    /// Plays a move that is known to be legal.
    #[inline(always)]
    pub(crate) fn apply(&mut self, played: Move) {
        let Move { role, from, to, .. } = played;
        let us = self.turn;
        let resets_clock = (role == Role::Pawn) | self.placement.color(!us).has(to);
        self.counters.halfmove = self.counters.halfmove.saturating_add(1) * u32::from(!resets_clock);
        self.counters.fullmove = self.counters.fullmove.saturating_add(us as u32);
        self.turn = !us;
        if played.kind != MoveKind::Normal {
            return self.apply_special(played, us);
        }

        let landing = played.promotion.unwrap_or(role);
        self.placement.take(to, !us);
        self.placement.take(from, us);
        self.placement.put(to, us, landing);

        let home = Bitboard::rank(Rank::First.of(us)).only_if(role == Role::King);
        self.castling &= !(Bitboard::of(from) | Bitboard::of(to) | home);
        let is_double_push = (role == Role::Pawn) & (from.index() ^ to.index() == 16);
        self.passed = is_double_push.then_some(Square::at((from.index() + to.index()) as u32 / 2));

        // A check comes from the piece that moved, or along the line that it left.
        let king = self.placement.king(!us);
        let is_open = (attacks::between(king, to) & self.placement.occupied()).is_empty();
        self.in_check = attacks::reach(Piece::new(us, landing), to).has(king) & is_open;
        if (self.placement.sliders_facing(king, us) & attacks::ray(king, from)).is_any() {
            self.in_check = self.placement.checkers(!us).is_any();
        }
        debug_assert_eq!(self.in_check, self.placement.checkers(!us).is_any());
    }

    fn apply_special(&mut self, Move { kind, from, to, .. }: Move, us: Color) {
        if kind == MoveKind::EnPassant {
            self.placement.take(passed_pawn_square(to, us), !us);
            self.placement.take(from, us);
            self.placement.put(to, us, Role::Pawn);
        } else if kind == MoveKind::Castle {
            let path = CastlingPath::new(from, to);
            self.placement.take(from, us);
            self.placement.take(to, us);
            self.placement.put(path.king_to, us, Role::King);
            self.placement.put(path.rook_to, us, Role::Rook);
            self.castling &= !Bitboard::rank(from.rank());
        }
        self.passed = None;
        self.in_check = self.placement.checkers(!us).is_any();
    }
}
