//! The points in which a variant can differ from chess.

use crate::board::{
    Bitboard, Color, GameEnd, Move, Piece, Placement, Position, Role, Setup, Square, Undo, attacks,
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

    /// Whether neither side can win because the pawns are blocked for good. The game is not over by
    /// mate, stalemate or the variant's goal.
    fn is_blocked(&self, _position: &Position) -> bool {
        false
    }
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
        && are_on_opposite_colours(white, men ^ white)
}

/// Whether every pawn has another pawn in its way, and nothing to capture.
pub(super) fn are_pawns_stuck(position: &Position) -> bool {
    let board = &position.placement;
    let is_stuck = |color: Color, pawn: Square| {
        let targets = attacks::reach(Piece::new(color, Role::Pawn), pawn) & board.color(!color);
        board.role(Role::Pawn).has(pawn.ahead(color, 1)) && targets.is_empty()
    };
    let all_are_stuck = |color: Color| {
        board
            .pieces(color, Role::Pawn)
            .all(|pawn| is_stuck(color, pawn))
    };
    Color::ALL.into_iter().all(all_are_stuck) && position.en_passant_capturers().is_empty()
}

/// Whether all of `one` are on squares of one colour, and all of `other` on the other.
pub(super) fn are_on_opposite_colours(one: Bitboard, other: Bitboard) -> bool {
    [Bitboard::LIGHT, !Bitboard::LIGHT]
        .into_iter()
        .any(|squares| (one & !squares).is_empty() && (other & squares).is_empty())
}

pub(super) struct Chess;

impl Rules for Chess {
    fn has_insufficient_material(&self, board: &Placement) -> bool {
        board.has_insufficient_material()
    }
}
