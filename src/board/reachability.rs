//! Signs that no game can have led to a position. The tests are sound but, short of retro-analysis,
//! not complete.

use super::{Bitboard, Color, Position, Role, Square, Variant, attacks, en_passant_victim};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unreachable {
    /// More pawns and promoted pieces than eight pawns can supply.
    Material(Color),
    /// No single move gives check with all these pieces.
    Checkers(Bitboard),
    /// The side to move was in check, from this square, before the opponent's double push.
    CheckBeforePush(Square),
    /// A double push is a pawn move, so the halfmove clock would be 0.
    ClockAfterPush,
}

impl Position {
    #[inline]
    pub(crate) fn unreachable(&self) -> Option<Unreachable> {
        // Elsewhere pieces are dropped, exploded or more at the start, or there is no check.
        if !matches!(
            self.variant(),
            Variant::Standard | Variant::KingOfTheHill | Variant::ThreeCheck
        ) {
            return None;
        }
        if let Some(&color) = Color::ALL
            .iter()
            .find(|&&color| self.pawns_needed(color) > 8)
        {
            return Some(Unreachable::Material(color));
        }
        if self.state.in_check && self.has_impossible_checkers() {
            return Some(Unreachable::Checkers(
                self.placement.checkers(self.state.turn),
            ));
        }
        let crossed = self.state.en_passant?;
        let mut earlier = self.placement;
        earlier.take(
            en_passant_victim(crossed, self.state.turn),
            !self.state.turn,
        );
        earlier.put(
            crossed.ahead(self.state.turn, 1),
            !self.state.turn,
            Role::Pawn,
        );
        if let Some(checker) = earlier.checkers(self.state.turn).first() {
            return Some(Unreachable::CheckBeforePush(checker));
        }
        (self.state.counters.halfmove != 0).then_some(Unreachable::ClockAfterPush)
    }

    /// The pawns on the board, plus one for each piece beyond the initial set.
    #[inline]
    fn pawns_needed(&self, color: Color) -> u32 {
        let pieces = |role: Role| self.placement.pieces(color, role);
        let bishops = pieces(Role::Bishop);
        let promoted = pieces(Role::Queen).without_first()
            | pieces(Role::Rook).without_first().without_first()
            | pieces(Role::Knight).without_first().without_first()
            | (bishops & Bitboard::LIGHT).without_first()
            | (bishops & !Bitboard::LIGHT).without_first();
        (pieces(Role::Pawn) | promoted).len()
    }

    /// Of two checks one is discovered, so it comes from a slider, along another line than the
    /// first.
    fn has_impossible_checkers(&self) -> bool {
        let checkers = self.placement.checkers(self.state.turn);
        let king = self.our_king();
        let (Some(a), Some(b)) = (checkers.first(), checkers.without_first().first()) else {
            return false;
        };
        checkers.len() > 2
            || (checkers & self.placement.sliders_facing(king, !self.state.turn)).is_empty()
            || attacks::between(a, b).has(king)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::testing::{position, square, squares};

    #[test]
    fn each_sign_is_found() {
        for (fen, sign) in [
            ("7k/8/8/8/8/8/PPPPPPP1/QQ2K3 w - -", None),
            (
                "7k/8/8/8/8/8/PPPPPPPP/B1B1K3 b - -",
                Some(Unreachable::Material(Color::White)),
            ),
            (
                "7k/8/8/8/8/3n1n2/8/4K3 w - -",
                Some(Unreachable::Checkers(squares("d3 f3"))),
            ),
            (
                "6bk/8/8/3pP3/8/8/K7/8 w - d6",
                Some(Unreachable::CheckBeforePush(square("g8"))),
            ),
            (
                "7k/8/8/3pP3/8/8/8/4K3 w - d6 7 9",
                Some(Unreachable::ClockAfterPush),
            ),
        ] {
            assert_eq!(position(fen).unreachable(), sign, "{fen}");
        }
    }
}
