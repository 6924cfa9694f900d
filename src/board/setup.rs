//! A position as a text describes it, and the checks that make it one to play from.

use super::{
    Bitboard, CastlingClaim, CastlingClaims, Color, EnPassantFault, Extras, Placement, Position,
    Role, Square, StaleRight, Variant, claims::is_starting_array, position::State,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Counters {
    pub(crate) halfmove: u32,
    pub(crate) fullmove: u32,
}

impl Counters {
    /// The largest that a text may state.
    pub(crate) const MAX: u32 = i32::MAX as u32;
    pub(crate) const INITIAL: Counters = Counters {
        halfmove: 0,
        fullmove: 1,
    };
}

#[derive(Clone, Debug)]
pub(crate) struct Setup {
    pub(crate) placement: Placement,
    pub(crate) turn: Color,
    pub(crate) castling: CastlingClaims,
    pub(crate) en_passant: Option<Square>,
    pub(crate) counters: Counters,
    pub(crate) variant: Variant,
    pub(crate) extras: Extras,
}

/// A reason why play from a setup is undefined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SetupFault {
    KingCount(Color, u32),
    PawnOnBackRank(Square),
    /// The side that is not to move is in check from this square.
    WaitingSideInCheck(Square),
    /// In Racing Kings, the side to move is in check from this square.
    CheckInRace(Square),
    /// In Crazyhouse, the board and the pockets hold this many.
    TooManyMen(u32),
    Castling(CastlingClaim, StaleRight),
    EnPassant(Square, EnPassantFault),
}

impl Setup {
    pub(crate) const INITIAL: Setup = Setup {
        placement: Placement::INITIAL,
        turn: Color::White,
        castling: CastlingClaims::ORTHODOX,
        en_passant: None,
        counters: Counters::INITIAL,
        variant: Variant::Standard,
        extras: Extras::NONE,
    };

    /// The position, or all that is wrong with it. `declared_chess960` says that something outside
    /// the setup chose Chess960.
    #[inline]
    pub(crate) fn position(&self, declared_chess960: bool) -> Result<Position, Vec<SetupFault>> {
        if self.variant != Variant::Standard {
            return self.variant_position(declared_chess960);
        }
        let (castling, chess960) = self.check_as_chess(declared_chess960)?;
        Ok(self.unchecked_position(castling, chess960))
    }

    /// The arguments for `unchecked_position`, if this is chess and nothing is wrong with it.
    #[inline(always)]
    pub(crate) fn sound_rights(&self, declared_chess960: bool) -> Option<(Bitboard, bool)> {
        if self.variant != Variant::Standard {
            return None;
        }
        if !declared_chess960 && let Some(rooks) = self.plainly_sound_rights() {
            return Some((rooks, false));
        }
        self.check_as_chess(declared_chess960).ok()
    }

    /// The rooks that may castle, for a sound setup that is not Chess960. `None` says only that
    /// `check_as_chess` must decide.
    #[inline(always)]
    fn plainly_sound_rights(&self) -> Option<Bitboard> {
        let board = &self.placement;
        let has_one_king = |color: Color| {
            let kings = board.pieces(color, Role::King);
            kings.is_any() && !kings.is_several()
        };
        let is_sound = has_one_king(Color::White)
            && has_one_king(Color::Black)
            && (board.role(Role::Pawn) & Bitboard::BACK_RANKS).is_empty()
            && self.en_passant.is_none()
            && !board.is_in_check(!self.turn);
        if !is_sound {
            None
        } else if self.castling == CastlingClaims::default() {
            Some(Bitboard::EMPTY)
        } else {
            self.castling.orthodox_rooks(board)
        }
    }

    #[inline(never)]
    fn check_as_chess(&self, declared_chess960: bool) -> Result<(Bitboard, bool), Vec<SetupFault>> {
        let board = &self.placement;
        let mut faults = Vec::new();
        for color in Color::ALL {
            let kings = board.pieces(color, Role::King);
            if kings.is_empty() | kings.is_several() {
                faults.push(SetupFault::KingCount(color, kings.len()));
            }
        }
        let has_kings = faults.is_empty();
        if let Some(square) = (board.role(Role::Pawn) & Bitboard::BACK_RANKS).first() {
            faults.push(SetupFault::PawnOnBackRank(square));
        }
        if !has_kings {
            return Err(faults);
        }
        if board.is_in_check(!self.turn) {
            faults.push(SetupFault::WaitingSideInCheck(
                board.checkers(!self.turn).first_or_h8(),
            ));
        }

        let rights = self.rights(declared_chess960, &mut faults);
        if faults.is_empty() {
            Ok(rights)
        } else {
            Err(faults)
        }
    }

    /// The rooks that may castle, and whether they do so as in Chess960. A castling or en-passant
    /// right that the board rules out goes into `faults`.
    #[inline(always)]
    pub(super) fn rights(
        &self,
        declared_chess960: bool,
        faults: &mut Vec<SetupFault>,
    ) -> (Bitboard, bool) {
        let board = &self.placement;
        let chess960 = declared_chess960 || self.castling.names_files() || self.implies_chess960();
        let mut castling = Bitboard::EMPTY;
        for claim in self.castling.iter() {
            match claim.rook(board, chess960, castling) {
                Ok(rook) => castling |= Bitboard::of(rook),
                Err(reason) => faults.push(SetupFault::Castling(claim, reason)),
            }
        }
        if let Some(square) = self.en_passant
            && let Some(fault) = EnPassantFault::find(board, self.turn, square)
        {
            faults.push(SetupFault::EnPassant(square, fault));
        }
        (castling, chess960)
    }

    #[inline(always)]
    pub(crate) fn unchecked_position(&self, castling: Bitboard, chess960: bool) -> Position {
        let board = &self.placement;
        let state = State {
            castling,
            snipers: board.sliders_facing(board.king(self.turn), !self.turn),
            counters: Counters {
                fullmove: self.counters.fullmove.max(1),
                ..self.counters
            },
            en_passant: self.en_passant,
            kings: Color::ALL.map(|color| board.king(color)),
            turn: self.turn,
            in_check: board.is_in_check(self.turn),
            chess960,
            variant: self.variant,
        };
        Position {
            placement: *board,
            state,
            extras: self.extras,
        }
    }

    /// Whether this is a starting array whose `KQkq` holds in Chess960 but not in chess.
    #[inline]
    pub(crate) fn implies_chess960(&self) -> bool {
        let holds = |chess960: bool| {
            self.castling.iter().all(|claim| {
                claim
                    .rook(&self.placement, chess960, Bitboard::EMPTY)
                    .is_ok()
            })
        };
        is_starting_array(&self.placement)
            && !self.castling.names_files()
            && !holds(false)
            && holds(true)
    }

    /// The setup without the castling and en-passant rights that `faults` rule out.
    pub(crate) fn without_stale_rights(&self, faults: &[SetupFault]) -> Setup {
        let mut setup = self.clone();
        for fault in faults {
            match fault {
                SetupFault::Castling(claim, _) => setup.castling = setup.castling.without(*claim),
                SetupFault::EnPassant(..) => setup.en_passant = None,
                _ => {}
            }
        }
        setup
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::testing::{position, square};

    fn setup(fen: &str) -> Setup {
        crate::syntax::fen::parse(fen.as_bytes()).unwrap().setup
    }

    #[test]
    fn every_fault_is_listed() {
        let faults = setup("R3k3/8/8/8/8/8/8/4K2P w - -").position(false);
        let wanted = [
            SetupFault::PawnOnBackRank(square("h1")),
            SetupFault::WaitingSideInCheck(square("a8")),
        ];
        assert_eq!(faults.unwrap_err(), wanted);
    }

    #[test]
    fn only_the_rights_that_the_board_rules_out_are_dropped() {
        let stale = setup("4k3/8/8/8/8/8/8/4K2R w KQk d6");
        let faults = stale.position(false).unwrap_err();
        let repaired = stale.without_stale_rights(&faults).position(false);
        assert_eq!(repaired, Ok(position("4k3/8/8/8/8/8/8/4K2R w K -")));
    }

    #[test]
    fn only_a_starting_array_implies_chess960() {
        assert!(setup("nrkbbqrn/pppppppp/8/8/8/8/PPPPPPPP/NRKBBQRN w KQkq -").implies_chess960());
        assert!(!setup("nrkbbqrn/pppppppp/8/8/8/P7/1PPPPPPP/NRKBBQRN w KQkq -").implies_chess960());
        assert!(!Setup::INITIAL.implies_chess960());
    }
}
