//! The geometry of the board, in tables built at compile time so that start-up costs nothing.

use super::{Bitboard, Color, Piece, Role, Square};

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

/// By `Piece::slot`. The two slots that no piece has hold the squares from which a pawn of that colour advances.
static REACH: [[u64; 64]; 16] = {
    let mut table = [[0; 64]; 16];
    let mut index = 0;
    while index < 128 {
        let (base, square, forward) = if index < 64 {
            (0, index, 1)
        } else {
            (8, index - 64, -1)
        };
        let double_push_rank = if forward == 1 { 3 } else { 4 };
        table[base][square] = walk(
            square,
            &[(0, -forward)],
            if square / 8 == double_push_rank { 2 } else { 1 },
        );
        table[base + Role::Pawn as usize][square] = walk(square, &[(-1, forward), (1, forward)], 1);
        table[base + Role::Knight as usize][square] = walk(square, &KNIGHT, 1);
        table[base + Role::Bishop as usize][square] = walk(square, &DIAGONAL, 7);
        table[base + Role::Rook as usize][square] = walk(square, &STRAIGHT, 7);
        table[base + Role::Queen as usize][square] =
            walk(square, &DIAGONAL, 7) | walk(square, &STRAIGHT, 7);
        table[base + Role::King as usize][square] =
            walk(square, &DIAGONAL, 1) | walk(square, &STRAIGHT, 1);
        index += 1;
    }
    table
};

/// By colour, then by whether the move captures, then by role.
static APPROACH: [[[[u64; 64]; 8]; 2]; 2] = {
    let mut table = [[[[0; 64]; 8]; 2]; 2];
    let mut index = 0;
    while index < 2 * 2 * 8 * 64 {
        let (color, captures, role, to) =
            (index / 1024, index / 512 % 2, index / 64 % 8, index % 64);
        let is_pawn = role == Role::Pawn as usize;
        let slot = if is_pawn && captures == 0 {
            color * 8
        } else {
            (1 - color) * 8 + role
        };
        table[color][captures][role][to] = if is_pawn && (to < 8 || to >= 56) {
            0
        } else {
            REACH[slot][to]
        };
        index += 1;
    }
    table
};

const fn line_table(to_the_edge: bool) -> [[u64; 64]; 64] {
    let mut table = [[0; 64]; 64];
    let mut index = 0;
    while index < 64 * 64 {
        let (from, to) = (index / 64, index % 64);
        let (files, ranks) = (
            to as i32 % 8 - from as i32 % 8,
            to as i32 / 8 - from as i32 / 8,
        );
        if from != to && (files == 0 || ranks == 0 || files.abs() == ranks.abs()) {
            let distance = if files == 0 { ranks.abs() } else { files.abs() };
            let range = if to_the_edge { 7 } else { distance - 1 };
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
    Bitboard(REACH[color as usize * 8][to.index()])
}

/// As `reaching` or, for a pawn that does not capture, `pushing`; but none for a move that would promote.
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

/// The squares that `piece` attacks from `from`, up to and including the first occupied one in each direction.
pub(crate) fn attacks(piece: Piece, from: Square, occupied: Bitboard) -> Bitboard {
    let mut attacked = reach(piece, from);
    if matches!(piece.role(), Role::Bishop | Role::Rook | Role::Queen) {
        for blocker in attacked & occupied {
            attacked &= !ray(from, blocker) | between(from, blocker) | Bitboard::of(blocker);
        }
    }
    attacked
}
