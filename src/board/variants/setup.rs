//! Which positions of a variant can be played from.

use super::{Variant, crazyhouse};
use crate::board::{Bitboard, CastlingClaims, Color, Position, Role, Setup, SetupFault};

impl Variant {
    pub(crate) fn start(self) -> Setup {
        Setup {
            variant: self,
            ..self.rules().start()
        }
    }
}

impl Position {
    /// The position from which a game of `variant` starts.
    pub fn initial(variant: Variant) -> Position {
        let start = variant.start();
        let rooks = start.placement.role(Role::Rook);
        let mut castling = Bitboard::EMPTY;
        for claim in start.castling.iter() {
            castling |= rooks & start.placement.color(claim.color());
        }
        let mut position = start.unchecked_position(castling, false);
        position.find_kings_and_checks();
        position
    }
}

impl Setup {
    /// As `position`. Castling rights are ignored in a variant that has no castling.
    #[cold]
    pub(in crate::board) fn variant_position(
        &self,
        declared_chess960: bool,
    ) -> Result<Position, Vec<SetupFault>> {
        let board = &self.placement;
        let rules = self.variant.rules();
        let mut faults = Vec::new();
        let mut misplaced = Bitboard::EMPTY;
        let mut setup = self.clone();
        if !rules.has_castling() {
            setup.castling = CastlingClaims::default();
        }
        for color in Color::ALL {
            let kings = board.pieces(color, Role::King);
            if !rules.allows_kings(board, color) {
                faults.push(SetupFault::KingCount(color, kings.len()));
            }
            misplaced |= board.pieces(color, Role::Pawn) & !rules.pawn_squares(color);
        }
        let has_right_kings = faults.is_empty();
        faults.extend(misplaced.first().map(SetupFault::PawnOnBackRank));
        if !has_right_kings {
            return Err(faults);
        }
        if crazyhouse::men(self) > crazyhouse::MOST_MEN {
            faults.push(SetupFault::TooManyMen(crazyhouse::men(self)));
        }

        let (castling, chess960) = setup.rights(declared_chess960, &mut faults);
        let mut position = setup.unchecked_position(castling, chess960);
        position.find_kings_and_checks();
        if let Some(checker) = position.checkers_on(board, !self.turn).first() {
            faults.push(SetupFault::WaitingSideInCheck(checker));
        } else if self.variant == Variant::RacingKings && position.is_check() {
            faults.push(SetupFault::CheckInRace(position.checkers().first_or_h8()));
        }
        if faults.is_empty() {
            Ok(position)
        } else {
            Err(faults)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_start_passes_the_checks_of_its_own_variant() {
        for variant in Variant::ALL {
            assert_eq!(
                variant.start().position(false),
                Ok(Position::initial(variant))
            );
        }
    }
}
