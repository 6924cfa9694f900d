//! The points in which a variant can differ from chess.

use crate::board::{
    Bitboard, Color, GameEnd, Move, Placement, Position, Role, Setup, Square, Undo,
};

/// Why a piece may not make a move that its way of moving allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Objection {
    LeavesKingInCheck,
    CaptureIsCompulsory,
    GivesCheck,
    KingCaptures,
    ExplodesOwnKing,
    /// After the explosion, the pieces on these squares would attack the mover's king.
    ExplosionLeavesCheck(Bitboard),
}

/// Each method does as chess does, unless a variant overrides it.
pub(in crate::board) trait Rules {
    /// Where a game starts.
    fn start(&self) -> Setup {
        Setup::INITIAL
    }

    /// Whether `color` may have as many kings as it has on `board`.
    fn allows_kings(&self, board: &Placement, color: Color) -> bool {
        board.pieces(color, Role::King).len() == 1
    }

    /// Where pawns of `color` may stand. One on its first rank may advance two squares.
    fn pawn_squares(&self, _color: Color) -> Bitboard {
        !Bitboard::BACK_RANKS
    }

    fn has_castling(&self) -> bool {
        true
    }

    fn promotions(&self) -> &'static [Role] {
        &Role::PROMOTIONS
    }

    /// The pieces that would give check to a king of `color` on `square`, if lines were blocked by
    /// `occupied`.
    fn checkers_at(
        &self,
        board: &Placement,
        color: Color,
        square: Square,
        occupied: Bitboard,
    ) -> Bitboard {
        board.attackers(square, !color, occupied)
    }

    /// What forbids `step`, which is neither castling nor a drop, in a game that is not over.
    fn objection(&self, position: &Position, step: Move) -> Option<Objection> {
        king_safety(position, step)
    }

    /// The side effects of the move in `undo`. The pieces have moved, and the turn has passed.
    fn finish_move(&self, _position: &mut Position, _undo: &mut Undo) {}

    /// How the game has ended, if the variant's own goal has been reached.
    fn goal(&self, _position: &Position) -> Option<GameEnd> {
        None
    }

    /// Whether a stalemated player wins.
    fn stalemate_wins(&self) -> bool {
        false
    }

    /// Whether neither side has the material to win.
    fn has_insufficient_material(&self, board: &Placement) -> bool;
}

/// The one objection that chess has.
#[inline]
pub(super) fn king_safety(position: &Position, step: Move) -> Option<Objection> {
    if position.is_safe(step) {
        None
    } else {
        Some(Objection::LeavesKingInCheck)
    }
}

/// Whether there are only bishops on `men`, and no white one can ever meet a black one.
pub(super) fn are_opposite_bishops(board: &Placement, men: Bitboard) -> bool {
    let white = men & board.color(Color::White);
    men == board.role(Role::Bishop)
        && white.is_any()
        && white != men
        && (white == men & Bitboard::LIGHT || white == men & !Bitboard::LIGHT)
}

pub(super) struct Chess;

impl Rules for Chess {
    fn has_insufficient_material(&self, board: &Placement) -> bool {
        board.has_insufficient_material()
    }
}
