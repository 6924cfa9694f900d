//! Where the pieces stand.

use super::{Bitboard, Color, Piece, Role, Square, attacks};

/// Bitboards answer "where are the rooks", and the mailbox beside them "what is on e4".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Placement {
    /// Indexed by role. Slot 0 stays empty, so that clearing an empty square needs no branch.
    roles: [Bitboard; 8],
    colors: [Bitboard; 2],
    squares: [Option<Piece>; 64],
}

impl Placement {
    pub(crate) const EMPTY: Placement =
        Placement { roles: [Bitboard::EMPTY; 8], colors: [Bitboard::EMPTY; 2], squares: [None; 64] };

    pub(crate) const INITIAL: Placement = {
        use Role::{Bishop, King, Knight, Pawn, Queen, Rook};
        let back_rank = [Rook, Knight, Bishop, Queen, King, Bishop, Knight, Rook];
        let mut placement = Placement::EMPTY;
        let mut file = 0;
        while file < 8 {
            placement.put(Square::at(file), Color::White, back_rank[file as usize]);
            placement.put(Square::at(file + 8), Color::White, Pawn);
            placement.put(Square::at(file + 48), Color::Black, Pawn);
            placement.put(Square::at(file + 56), Color::Black, back_rank[file as usize]);
            file += 1;
        }
        placement
    };

    #[inline]
    pub(crate) fn from_squares(squares: [Option<Piece>; 64]) -> Placement {
        // Each bit of the piece codes is gathered into a bitboard, eight squares at a time.
        let mut planes = [0u64; 4];
        for (rank, row) in squares.as_chunks::<8>().0.iter().enumerate() {
            let codes = u64::from_le_bytes(row.map(|piece| Piece::slot(piece) as u8));
            for (bit, plane) in planes.iter_mut().enumerate() {
                *plane |=
                    (codes >> bit & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56 << (rank * 8);
            }
        }
        let mut roles = [Bitboard::EMPTY; 8];
        for role in Role::ALL {
            let agreeing = |bit: usize| if role as usize >> bit & 1 == 1 { planes[bit] } else { !planes[bit] };
            roles[role as usize] = Bitboard(agreeing(0) & agreeing(1) & agreeing(2));
        }
        let (occupied, black) = (planes[0] | planes[1] | planes[2], planes[3]);
        Placement { roles, colors: [Bitboard(occupied & !black), Bitboard(black)], squares }
    }

    /// `square` must be empty.
    #[inline]
    pub(crate) const fn put(&mut self, square: Square, color: Color, role: Role) {
        self.roles[role as usize].0 |= Bitboard::of(square).0;
        self.colors[color as usize].0 |= Bitboard::of(square).0;
        self.squares[square.index()] = Some(Piece::new(color, role));
    }

    /// Empties `square`, which is empty already or holds a piece of `color`.
    #[inline]
    pub(crate) fn take(&mut self, square: Square, color: Color) -> Option<Piece> {
        let piece = self.squares[square.index()].take();
        self.roles[Piece::slot(piece) & 7] &= !Bitboard::of(square);
        self.colors[color as usize] &= !Bitboard::of(square);
        piece
    }

    #[inline]
    pub(crate) fn at(&self, square: Square) -> Option<Piece> {
        self.squares[square.index()]
    }

    #[inline]
    pub(crate) fn squares(&self) -> &[Option<Piece>; 64] {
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
        let straight = attacks::reaching(Color::White, Role::Rook, target) & (self.role(Role::Rook) | queens);
        let diagonal = attacks::reaching(Color::White, Role::Bishop, target) & (self.role(Role::Bishop) | queens);
        (straight | diagonal) & self.color(color)
    }

    /// The pieces of `color` that attack `target`, if lines were blocked by `occupied`.
    #[inline]
    pub(crate) fn attackers(&self, target: Square, color: Color, occupied: Bitboard) -> Bitboard {
        let leapers = |role: Role| attacks::reaching(color, role, target) & self.role(role);
        let leaping = (leapers(Role::Pawn) | leapers(Role::Knight) | leapers(Role::King)) & self.color(color);
        leaping | unblocked(self.sliders_facing(target, color), target, occupied)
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
    let blocked = |from: Square| Bitboard::of(from).only_if((attacks::between(target, from) & occupied).is_any());
    // There are seldom more than two. Testing two whatever their number spares a loop exit that cannot be predicted.
    let others = origins.without_first();
    let mut clear = origins & !(blocked(origins.first_or_h8()) | blocked(others.first_or_h8()));
    for from in others.without_first() {
        clear &= !blocked(from);
    }
    clear
}
