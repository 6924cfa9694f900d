//! Where the pieces stand.

use wide::u8x16;

use super::{Bitboard, Color, Piece, Role, Square, attacks};

/// Bitboards answer "where are the rooks", and the mailbox beside them "what is on e4".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Placement {
    /// Indexed by role. Slot 0 stays empty, so that clearing an empty square needs no branch.
    roles: [Bitboard; 8],
    colors: [Bitboard; 2],
    /// By `Piece::slot`.
    squares: [u8; 64],
}

impl Placement {
    pub(crate) const EMPTY: Placement = Placement {
        roles: [Bitboard::EMPTY; 8],
        colors: [Bitboard::EMPTY; 2],
        squares: [0; 64],
    };

    pub(crate) const INITIAL: Placement = {
        use Role::{Bishop, King, Knight, Pawn, Queen, Rook};
        let back_rank = [Rook, Knight, Bishop, Queen, King, Bishop, Knight, Rook];
        let mut placement = Placement::EMPTY;
        let mut file = 0;
        while file < 8 {
            placement.put(Square::at(file), Color::White, back_rank[file as usize]);
            placement.put(Square::at(file + 8), Color::White, Pawn);
            placement.put(Square::at(file + 48), Color::Black, Pawn);
            placement.put(
                Square::at(file + 56),
                Color::Black,
                back_rank[file as usize],
            );
            file += 1;
        }
        placement
    };

    /// From the `Piece::slot` of each square.
    ///
    /// Plane `n` is the set of squares whose slot has bit `n`. A rook's role is 100, so the rooks
    /// are the squares that are in plane 2 and in neither plane 1 nor plane 0. Plane 3 is Black.
    #[inline]
    pub(crate) fn from_slots(squares: [u8; 64]) -> Placement {
        // Each bit of the slots is gathered into a bitboard, sixteen squares at a time.
        let mut planes = [0u64; 4];
        for (index, block) in squares.as_chunks().0.iter().enumerate() {
            for (bit, plane) in planes.iter_mut().enumerate() {
                let mask = u8x16::splat(1 << bit);
                *plane |= u64::from((u8x16::from(*block) & mask).simd_eq(mask).to_bitmask())
                    << (index * 16);
            }
        }
        let mut roles = [Bitboard::EMPTY; 8];
        for role in Role::ALL {
            let agreeing = |bit: usize| {
                if role as usize >> bit & 1 == 1 {
                    planes[bit]
                } else {
                    !planes[bit]
                }
            };
            roles[role as usize] = Bitboard(agreeing(0) & agreeing(1) & agreeing(2));
        }
        let occupied = planes[0] | planes[1] | planes[2];
        let black = planes[3];
        Placement {
            roles,
            colors: [Bitboard(occupied & !black), Bitboard(black)],
            squares,
        }
    }

    /// `square` must be empty.
    #[inline]
    pub(crate) const fn put(&mut self, square: Square, color: Color, role: Role) {
        self.roles[role as usize].0 |= Bitboard::of(square).0;
        self.colors[color as usize].0 |= Bitboard::of(square).0;
        self.squares[square.index()] = Piece::slot(Some(Piece::new(color, role))) as u8;
    }

    /// Empties `square`, which is empty already or holds a piece of `color`.
    #[inline]
    pub(crate) fn take(&mut self, square: Square, color: Color) -> Option<Piece> {
        let piece = Piece::from_slot(std::mem::take(&mut self.squares[square.index()]));
        self.roles[Piece::slot(piece) & usize::from(Piece::ROLE_BITS)] &= !Bitboard::of(square);
        self.colors[color as usize] &= !Bitboard::of(square);
        piece
    }

    /// Moves a piece of this colour and role, and gives what it has captured.
    #[inline(always)]
    pub(crate) fn shift(
        &mut self,
        color: Color,
        role: Role,
        from: Square,
        to: Square,
    ) -> Option<Piece> {
        let captured = self.take(to, !color);
        let path = Bitboard::of(from) | Bitboard::of(to);
        self.roles[role as usize] ^= path;
        self.colors[color as usize] ^= path;
        self.squares[to.index()] = std::mem::take(&mut self.squares[from.index()]);
        captured
    }

    #[inline]
    pub(crate) fn at(&self, square: Square) -> Option<Piece> {
        Piece::from_slot(self.squares[square.index()])
    }

    #[inline]
    pub(crate) fn slots(&self) -> &[u8; 64] {
        &self.squares
    }

    #[inline]
    pub(crate) fn role(&self, role: Role) -> Bitboard {
        self.roles[role as usize]
    }

    #[inline]
    pub(crate) fn color(&self, color: Color) -> Bitboard {
        self.colors[color as usize]
    }

    #[inline]
    pub(crate) fn pieces(&self, color: Color, role: Role) -> Bitboard {
        self.color(color) & self.role(role)
    }

    #[inline]
    pub(crate) fn occupied(&self) -> Bitboard {
        self.colors[0] | self.colors[1]
    }

    /// Meaningful once the side is known to have exactly one king.
    #[inline]
    pub(crate) fn king(&self, color: Color) -> Square {
        self.pieces(color, Role::King).first_or_h8()
    }

    /// The bishops, rooks and queens of `color` that would attack `target` with nothing in between.
    #[inline]
    pub(crate) fn sliders_facing(&self, target: Square, color: Color) -> Bitboard {
        let queens = self.role(Role::Queen);
        let straight =
            attacks::reaching(Color::White, Role::Rook, target) & (self.role(Role::Rook) | queens);
        let diagonal = attacks::reaching(Color::White, Role::Bishop, target)
            & (self.role(Role::Bishop) | queens);
        (straight | diagonal) & self.color(color)
    }

    /// The pawns, knights and king of `color` that attack `target`.
    #[inline(always)]
    fn leapers_on(&self, target: Square, color: Color) -> Bitboard {
        let leapers = |role: Role| attacks::reaching(color, role, target) & self.role(role);
        (leapers(Role::Pawn) | leapers(Role::Knight) | leapers(Role::King)) & self.color(color)
    }

    /// The pieces of `color` that attack `target`, if lines were blocked by `occupied`.
    pub(crate) fn attackers(&self, target: Square, color: Color, occupied: Bitboard) -> Bitboard {
        self.leapers_on(target, color)
            | unblocked(self.sliders_facing(target, color), target, occupied)
    }

    /// Whether any of `attackers` is on a square of `among`.
    #[inline(never)]
    pub(crate) fn is_attacked(
        &self,
        target: Square,
        color: Color,
        among: Bitboard,
        occupied: Bitboard,
    ) -> bool {
        let is_unblocked = |from: Square| (attacks::between(target, from) & occupied).is_empty();
        (self.leapers_on(target, color) & among).is_any()
            || (self.sliders_facing(target, color) & among).any(is_unblocked)
    }

    #[inline]
    pub(crate) fn is_in_check(&self, color: Color) -> bool {
        self.is_attacked(self.king(color), !color, Bitboard::ALL, self.occupied())
    }

    /// The pieces that give check to the king of `color`.
    #[inline]
    pub(crate) fn checkers(&self, color: Color) -> Bitboard {
        self.attackers(self.king(color), !color, self.occupied())
    }
}

/// Those of `origins` that have nothing of `occupied` between them and `target`.
#[inline]
pub(super) fn unblocked(origins: Bitboard, target: Square, occupied: Bitboard) -> Bitboard {
    origins.fold(origins, |clear, from| {
        clear ^ Bitboard::of(from).only_if((attacks::between(target, from) & occupied).is_any())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::testing::{position, square, squares};

    #[test]
    fn slots_give_the_same_bitboards_as_placing_each_piece() {
        assert_eq!(
            Placement::from_slots(*Placement::INITIAL.slots()),
            Placement::INITIAL
        );
        assert_eq!(Placement::from_slots([0; 64]), Placement::EMPTY);
    }

    #[test]
    fn a_blocked_slider_faces_a_square_but_does_not_attack_it() {
        let board = *position("4r1k1/8/8/b7/8/5n2/4P3/4K3 w - -").placement();
        assert_eq!(
            board.sliders_facing(square("e1"), Color::Black),
            squares("a5 e8")
        );
        assert_eq!(board.checkers(Color::White), squares("a5 f3"));
    }
}
