//! The first field of a FEN: where the pieces stand.
//!
//! The lengths of ranks cannot be predicted, so all eight are read in one loop without a branch.
//! It writes into rows of sixteen cells, of which the first eight are a rank. A letter
//! fills a cell, a digit skips some, and a slash marks its cell and skips to the next row:
//!
//! ```text
//! 4k3/    . . . . k . . . / . . . . . . .    4 + 1 + 3 cells, then the slash
//! 7/      . . . . . . . / . . . . . . . .    a square short
//! ```
//!
//! So the ranks are right exactly if each slash lands in the ninth cell of its row.

use crate::{
    board::{Bitboard, Color, File, Piece, Placement, Role},
    syntax::leaf::{self, Parsed, fail, whole},
};

/// The piece letters of FEN, by `Piece::slot`.
pub(crate) const PIECE_LETTERS: &[u8; 16] = b" PNBRQK  pnbrqk ";

const ROW: usize = 16;
/// Twice the board's rows, so that the lowest byte of a count is an index.
const CELLS: usize = 16 * ROW;
const SLASHES: usize = 7;
/// A letter for each square, and the slashes.
const LONGEST_BOARD: usize = 64 + SLASHES;
/// A slot that no piece has.
const SLASH_SLOT: u8 = 7;

// One sum keeps three counts: cells in its lowest 12 bits, then slashes, then foreign bytes.
const ONE_SLASH: u32 = 1 << 12;
const ONE_FOREIGN_BYTE: u32 = 1 << 20;
/// The sum after a sound board: seven whole rows, and the eight squares of the last.
const COMPLETE: u32 = SLASHES as u32 * (ONE_SLASH + ROW as u32) + 8;

/// What one byte of the field does.
#[derive(Clone, Copy)]
struct ByteEffect {
    /// What it leaves in the current cell.
    slot: u8,
    /// What it adds to the sum.
    advance: u32,
}

static EFFECTS: [ByteEffect; 256] = {
    const fn effect(slot: u8, advance: u32) -> ByteEffect {
        ByteEffect { slot, advance }
    }
    let mut effects = [effect(0, ONE_FOREIGN_BYTE); 256];
    let mut index = 0;
    while index < 12 {
        let piece = Piece::new(Color::ALL[index / 6], Role::ALL[index % 6]);
        let slot = Piece::slot(Some(piece));
        effects[PIECE_LETTERS[slot] as usize] = effect(slot as u8, 1);
        index += 1;
    }
    let mut gap = 1;
    while gap <= 8 {
        effects[b'0' as usize + gap] = effect(0, gap as u32);
        gap += 1;
    }
    effects[b'/' as usize] = effect(SLASH_SLOT, ONE_SLASH + 8);
    effects
};

#[inline(always)]
pub(super) fn placement(input: &[u8]) -> Parsed<'_, Placement> {
    let (rest, word) = leaf::run_until(input, |block| {
        !leaf::lanes_between(block, b'/', b'z') | leaf::lanes_of(block, b";")
    });
    let mut grid = [0; CELLS];
    let mut sum = 0;
    // One byte more than the longest board is enough to spoil the sum.
    for &byte in &word[..word.len().min(LONGEST_BOARD + 1)] {
        let effect = &EFFECTS[usize::from(byte)];
        grid[sum as usize % CELLS] = effect.slot;
        sum += effect.advance;
    }
    let rows = grid.as_chunks::<ROW>().0;
    if sum != COMPLETE || rows[..SLASHES].iter().any(|row| row[8] != SLASH_SLOT) {
        return fail();
    }
    let mut squares = [0; 64];
    let ranks = squares.as_chunks_mut::<8>().0;
    for (rank, row) in ranks.iter_mut().zip(rows[..8].iter().rev()) {
        rank.copy_from_slice(&row[..8]);
    }
    let placement = Placement::from_slots(squares);
    // A gap that is written with two digits, as in `44`, makes the text longer than it need be.
    if word.len() == shortest_length(placement.occupied()) {
        Ok((rest, placement))
    } else {
        fail()
    }
}

/// A byte is written for each piece, and for each gap. A gap starts just after a piece or on the
/// a-file, so in `4k3` the bytes stand for a, e and f.
#[inline(always)]
fn shortest_length(occupied: Bitboard) -> usize {
    let after_a_piece = Bitboard(occupied.0 << 1);
    (occupied | after_a_piece | Bitboard::file(File::A)).len() as usize + SLASHES
}

/// `Q~` marks a promoted piece, which matters only in Crazyhouse.
pub(super) fn lenient_placement(word: &[u8]) -> Option<Placement> {
    let unmarked: Vec<u8> = word.iter().copied().filter(|&byte| byte != b'~').collect();
    whole(placement, &unmarked)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Option<Placement> {
        whole(placement, text.as_bytes())
    }

    #[test]
    fn pieces_land_on_their_squares() {
        let initial = read("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR");
        assert_eq!(initial, Some(Placement::INITIAL));
        let corners = read("k7/8/8/8/8/8/8/7Q").unwrap();
        assert_eq!(corners.pieces(Color::Black, Role::King), Bitboard(1 << 56));
        assert_eq!(corners.pieces(Color::White, Role::Queen), Bitboard(1 << 7));
    }

    #[test]
    fn the_longest_board_is_read_and_no_longer_one() {
        let full = ["pppppppp"; 8].join("/");
        assert_eq!(read(&full).unwrap().occupied(), Bitboard::ALL);
        assert_eq!(read(&format!("{full}p")), None);
    }

    #[test]
    fn faults_do_not_cancel_out() {
        for text in [
            "7/8p/8/8/8/8/8/8",
            "888/8/8/8/8/8/8",
            "44/8/8/8/8/8/8/8",
            "8/8/8/8/8/8/8/8x",
            "8/8/8/8/8/8/8/",
        ] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
