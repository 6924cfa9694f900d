//! The geometry of the board, in tables built at compile time so that start-up costs nothing.

use super::{Bitboard, Color, File, Piece, Rank, Role, Square};

type Step = (i32, i32);

const STRAIGHT: [Step; 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];
const DIAGONAL: [Step; 4] = [(1, 1), (-1, 1), (-1, -1), (1, -1)];
const KNIGHT: [Step; 8] = [
    (1, 2),
    (2, 1),
    (2, -1),
    (1, -2),
    (-1, -2),
    (-2, -1),
    (-2, 1),
    (-1, 2),
];

/// The squares met by taking each of `steps` up to `range` times.
const fn walk(from: usize, steps: &[Step], range: i32) -> u64 {
    let mut squares = 0;
    let mut index = 0;
    while index < steps.len() {
        let mut distance = 1;
        while distance <= range {
            let file = from as i32 % 8 + steps[index].0 * distance;
            let rank = from as i32 / 8 + steps[index].1 * distance;
            if file >= 0 && file < 8 && rank >= 0 && rank < 8 {
                squares |= 1 << (rank * 8 + file);
            }
            distance += 1;
        }
        index += 1;
    }
    squares
}

/// The furthest that a piece can slide.
const ACROSS: i32 = 7;

/// All that is looked up about one square. It is kept together so that a single address leads to it.
pub(super) struct Lines {
    /// By the square at the other end.
    between: [Bitboard; 64],
    ray: [Bitboard; 64],
    /// By `slot`, or `push_slot`.
    reaching: [Bitboard; 16],
    /// By colour, and then by `approach`.
    approaching: [[Bitboard; 16]; 2],
    /// The set of only this square.
    pub(super) alone: Bitboard,
    pub(super) square: Square,
}

static LINES: [Lines; 64] = {
    let mut table = [const { Lines::of(Square::at(0)) }; 64];
    let mut index = 1;
    while index < 64 {
        table[index] = Lines::of(Square::at(index as u32));
        index += 1;
    }
    table
};

/// The `Piece::slot` of a piece.
#[inline(always)]
pub(super) const fn slot(color: Color, role: Role) -> usize {
    color as usize * Piece::BLACK as usize + role as usize
}

/// The slot for the squares from which a pawn of `color` advances. No piece has it.
const fn push_slot(color: Color) -> usize {
    color as usize * Piece::BLACK as usize
}

/// A number up to 14 for each way to move. It is a sum because that takes no branch: a pawn's
/// captures have 1 to 8, by their files, and all other moves 9 to 14, by their roles.
#[inline(always)]
const fn approach(role: Role, pawn_file: Option<File>) -> usize {
    role as usize
        + match pawn_file {
            Some(file) => file as usize,
            None => 8,
        }
}

impl Lines {
    const fn of(square: Square) -> Lines {
        let mut lines = Lines {
            between: [Bitboard::EMPTY; 64],
            ray: [Bitboard::EMPTY; 64],
            reaching: [Bitboard::EMPTY; 16],
            approaching: [[Bitboard::EMPTY; 16]; 2],
            alone: Bitboard::of(square),
            square,
        };
        let from = square.index();
        let mut to = 0;
        while to < 64 {
            let files = to as i32 % 8 - from as i32 % 8;
            let ranks = to as i32 / 8 - from as i32 / 8;
            if from != to && (files == 0 || ranks == 0 || files.abs() == ranks.abs()) {
                let distance = if files == 0 { ranks.abs() } else { files.abs() };
                let step = [(files.signum(), ranks.signum())];
                lines.between[to] = Bitboard(walk(from, &step, distance - 1));
                lines.ray[to] = Bitboard(walk(from, &step, ACROSS));
            }
            to += 1;
        }
        lines.fill(Color::White);
        lines.fill(Color::Black);
        lines
    }

    const fn fill(&mut self, color: Color) {
        let to = self.square.index();
        let back = if matches!(color, Color::White) { -1 } else { 1 };
        let ends_double_push = matches!(self.square.rank().of(color), Rank::Fourth);
        let pushes = walk(to, &[(0, back)], if ends_double_push { 2 } else { 1 });
        let diagonals = walk(to, &DIAGONAL, ACROSS);
        let straights = walk(to, &STRAIGHT, ACROSS);
        let pawns = walk(to, &[(-1, back), (1, back)], 1);
        let knights = walk(to, &KNIGHT, 1);
        let kings = walk(to, &DIAGONAL, 1) | walk(to, &STRAIGHT, 1);
        let by_role = [
            pawns,
            knights,
            diagonals,
            straights,
            diagonals | straights,
            kings,
        ];

        let approaching = &mut self.approaching[color as usize];
        self.reaching[push_slot(color)] = Bitboard(pushes);
        let mut index = 0;
        while index < Role::ALL.len() {
            self.reaching[slot(color, Role::ALL[index])] = Bitboard(by_role[index]);
            approaching[approach(Role::ALL[index], None)] = Bitboard(by_role[index]);
            index += 1;
        }
        let promotes = Bitboard::BACK_RANKS.has(self.square);
        approaching[approach(Role::Pawn, None)] = Bitboard(pushes).only_if(!promotes);
        let mut index = 0;
        while index < File::ALL.len() {
            let file = File::ALL[index];
            approaching[approach(Role::Pawn, Some(file))] =
                Bitboard(pawns & Bitboard::file(file).0).only_if(!promotes);
            index += 1;
        }
    }

    /// The squares strictly between this one and `other`; none if the two share no line.
    #[inline(always)]
    pub(super) fn between(&self, other: Square) -> Bitboard {
        self.between[other.index()]
    }

    /// The squares from beside this one, through `through`, to the edge; none if the two share no
    /// line.
    #[inline(always)]
    pub(super) fn ray(&self, through: Square) -> Bitboard {
        self.ray[through.index()]
    }

    /// The squares from which a piece attacks this one on an empty board.
    #[inline(always)]
    pub(super) fn reaching(&self, color: Color, role: Role) -> Bitboard {
        self.reaching[slot(color, role)]
    }

    /// The squares from which a piece moves here on an empty board, without promoting. A pawn
    /// captures from `pawn_file`, or else advances.
    #[inline(always)]
    pub(super) fn approaching(
        &self,
        color: Color,
        role: Role,
        pawn_file: Option<File>,
    ) -> Bitboard {
        self.approaching[color as usize][approach(role, pawn_file)]
    }
}

#[inline(always)]
pub(super) fn lines(square: Square) -> &'static Lines {
    &LINES[square.index()]
}

/// The squares that `piece` attacks from `from` on an empty board.
#[inline]
pub(crate) fn reach(piece: Piece, from: Square) -> Bitboard {
    // The opponent's piece of that kind would attack `from` from the same squares.
    lines(from).reaching[Piece::slot(Some(piece)) ^ usize::from(Piece::BLACK)]
}

/// The squares from which a piece attacks `to` on an empty board.
#[inline]
pub(crate) fn reaching(color: Color, role: Role, to: Square) -> Bitboard {
    lines(to).reaching(color, role)
}

/// The squares from which a pawn of `color` advances to `to` on an empty board.
#[inline]
pub(crate) fn pushing(color: Color, to: Square) -> Bitboard {
    lines(to).reaching[push_slot(color)]
}

#[inline]
pub(crate) fn between(a: Square, b: Square) -> Bitboard {
    lines(a).between(b)
}

#[inline]
pub(crate) fn ray(from: Square, through: Square) -> Bitboard {
    lines(from).ray(through)
}

/// The squares that `piece` attacks from `from`, up to and including the first occupied one in each
/// direction.
pub(crate) fn attacks(piece: Piece, from: Square, occupied: Bitboard) -> Bitboard {
    let mut attacked = reach(piece, from);
    if matches!(piece.role(), Role::Bishop | Role::Rook | Role::Queen) {
        for blocker in attacked & occupied {
            attacked &= !ray(from, blocker) | between(from, blocker) | Bitboard::of(blocker);
        }
    }
    attacked
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::testing::{square, squares};

    #[test]
    fn lines_run_between_and_through_squares() {
        assert_eq!(between(square("c1"), square("f4")), squares("d2 e3"));
        assert_eq!(ray(square("c1"), square("f4")), squares("d2 e3 f4 g5 h6"));
        assert_eq!(between(square("c1"), square("d3")), Bitboard::EMPTY);
        assert_eq!(ray(square("c1"), square("d3")), Bitboard::EMPTY);
    }

    #[test]
    fn a_slider_stops_at_the_first_piece() {
        let rook = Piece::new(Color::White, Role::Rook);
        assert_eq!(
            attacks(rook, square("a1"), squares("a3 a5 b1")),
            squares("a2 a3 b1")
        );
    }

    #[test]
    fn a_pawn_approaches_by_pushing_or_capturing_but_not_by_promoting() {
        let pawn = |color, file, to| lines(square(to)).approaching(color, Role::Pawn, file);
        assert_eq!(pawn(Color::White, None, "e4"), squares("e2 e3"));
        assert_eq!(pawn(Color::White, None, "e5"), squares("e4"));
        assert_eq!(pawn(Color::Black, None, "e5"), squares("e6 e7"));
        assert_eq!(pawn(Color::Black, Some(File::B), "a4"), squares("b5"));
        assert_eq!(pawn(Color::Black, Some(File::A), "a4"), Bitboard::EMPTY);
        assert_eq!(pawn(Color::White, Some(File::D), "e8"), Bitboard::EMPTY);
        assert_eq!(pushing(Color::White, square("e8")), squares("e7"));
    }
}
