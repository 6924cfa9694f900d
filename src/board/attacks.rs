//! The geometry of the board, in tables built at compile time so that start-up costs nothing.

use super::{Bitboard, Color, Piece, Rank, Role, Square};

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

/// The slot of `REACH` for the squares from which a pawn of `color` advances. No piece has it.
const fn push_slot(color: Color) -> usize {
    color as usize * Piece::BLACK as usize
}

const fn slot(color: Color, role: Role) -> usize {
    Piece::slot(Some(Piece::new(color, role)))
}

/// By `Piece::slot` or `push_slot`, then by square.
static REACH: [[u64; 64]; 16] = {
    let mut table = [[0; 64]; 16];
    let mut square = 0;
    while square < 64 {
        fill_reach(&mut table, Color::White, square);
        fill_reach(&mut table, Color::Black, square);
        square += 1;
    }
    table
};

const fn fill_reach(table: &mut [[u64; 64]; 16], color: Color, square: usize) {
    let forward = if matches!(color, Color::White) { 1 } else { -1 };
    let ends_double_push = matches!(Square::at(square as u32).rank().of(color), Rank::Fourth);
    let longest_push = if ends_double_push { 2 } else { 1 };
    let diagonals = walk(square, &DIAGONAL, ACROSS);
    let straights = walk(square, &STRAIGHT, ACROSS);
    table[push_slot(color)][square] = walk(square, &[(0, -forward)], longest_push);
    table[slot(color, Role::Pawn)][square] = walk(square, &[(-1, forward), (1, forward)], 1);
    table[slot(color, Role::Knight)][square] = walk(square, &KNIGHT, 1);
    table[slot(color, Role::Bishop)][square] = diagonals;
    table[slot(color, Role::Rook)][square] = straights;
    table[slot(color, Role::Queen)][square] = diagonals | straights;
    table[slot(color, Role::King)][square] =
        walk(square, &DIAGONAL, 1) | walk(square, &STRAIGHT, 1);
}

/// By role, then by destination.
type Approaches = [[u64; 64]; 8];

/// By colour, then by whether the move captures.
static APPROACH: [[Approaches; 2]; 2] = [
    [
        approaches(Color::White, false),
        approaches(Color::White, true),
    ],
    [
        approaches(Color::Black, false),
        approaches(Color::Black, true),
    ],
];

const fn approaches(color: Color, captures: bool) -> Approaches {
    let opponent = Color::ALL[1 - color as usize];
    let mut table = [[0; 64]; 8];
    let mut index = 0;
    while index < Role::ALL.len() {
        // A piece comes from where the opponent's piece of that kind would go.
        let role = Role::ALL[index];
        table[role as usize] = REACH[slot(opponent, role)];
        index += 1;
    }
    let pawns = &mut table[Role::Pawn as usize];
    let mut to = 0;
    while to < 64 {
        if Bitboard::BACK_RANKS.has(Square::at(to as u32)) {
            pawns[to] = 0;
        } else if !captures {
            pawns[to] = REACH[push_slot(color)][to];
        }
        to += 1;
    }
    table
}

/// By two squares on one line: the squares from beside the first, to before the second or on to the
/// edge.
const fn line_table(to_the_edge: bool) -> [[u64; 64]; 64] {
    let mut table = [[0; 64]; 64];
    let mut index = 0;
    while index < 64 * 64 {
        let from = index / 64;
        let to = index % 64;
        let files = to as i32 % 8 - from as i32 % 8;
        let ranks = to as i32 / 8 - from as i32 / 8;
        if from != to && (files == 0 || ranks == 0 || files.abs() == ranks.abs()) {
            let distance = if files == 0 { ranks.abs() } else { files.abs() };
            let range = if to_the_edge { ACROSS } else { distance - 1 };
            table[from][to] = walk(from, &[(files.signum(), ranks.signum())], range);
        }
        index += 1;
    }
    table
}

static BETWEEN: [[u64; 64]; 64] = line_table(false);
static RAY: [[u64; 64]; 64] = line_table(true);

/// The squares that `piece` attacks from `from` on an empty board.
#[inline]
pub(crate) fn reach(piece: Piece, from: Square) -> Bitboard {
    Bitboard(REACH[Piece::slot(Some(piece))][from.index()])
}

/// The squares from which a piece attacks `to` on an empty board.
#[inline]
pub(crate) fn reaching(color: Color, role: Role, to: Square) -> Bitboard {
    reach(Piece::new(!color, role), to)
}

/// The squares from which a pawn of `color` advances to `to` on an empty board.
#[inline]
pub(crate) fn pushing(color: Color, to: Square) -> Bitboard {
    Bitboard(REACH[push_slot(color)][to.index()])
}

/// As `reaching` or, for a pawn that does not capture, `pushing`; but none for a move that would
/// promote.
#[inline(always)]
pub(crate) fn approaching(color: Color, role: Role, captures: bool, to: Square) -> Bitboard {
    Bitboard(APPROACH[color as usize][usize::from(captures)][role as usize][to.index()])
}

/// The squares strictly between two squares on one line; none if they share no line.
#[inline]
pub(crate) fn between(a: Square, b: Square) -> Bitboard {
    Bitboard(BETWEEN[a.index()][b.index()])
}

/// The squares from beside `from`, through `through`, to the edge; none if the two share no line.
#[inline]
pub(crate) fn ray(from: Square, through: Square) -> Bitboard {
    Bitboard(RAY[from.index()][through.index()])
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
        let pawn = |color, captures, to| approaching(color, Role::Pawn, captures, square(to));
        assert_eq!(pawn(Color::White, false, "e4"), squares("e2 e3"));
        assert_eq!(pawn(Color::White, false, "e5"), squares("e4"));
        assert_eq!(pawn(Color::Black, false, "e5"), squares("e6 e7"));
        assert_eq!(pawn(Color::Black, true, "a4"), squares("b5"));
        assert_eq!(pawn(Color::White, true, "e8"), Bitboard::EMPTY);
        assert_eq!(pushing(Color::White, square("e8")), squares("e7"));
    }
}
