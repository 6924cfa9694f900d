//! The first field of a FEN, a rank at a time and with no branch on what is empty.

use wide::u8x16;

use super::LONGEST_FEN;
use crate::{
    board::{Piece, Placement, Role},
    syntax::fen::PIECE_LETTERS,
};

/// How a rank with some occupancy is written. Its text is a number of eight bytes, the first lowest.
///
/// A gap takes one byte, however wide it is, so the letters after it move towards the start. They
/// go in steps of one, two and four places, and in that order none lands on another:
///
/// ```text
/// . . . . k . . r    the letters, by file
/// . . . k . . . r    after the step of one
/// . k . . . . . r    after the step of two
/// . k . r . . . .    after the step of four
/// 4 k 2 r            with the digits
/// ```
#[derive(Clone, Copy)]
struct RankLayout {
    /// For each step, all bits of the bytes that take it.
    steps: [u64; 3],
    /// The digits in their places, with zeros for the letters.
    digits: u64,
    length: u8,
}

/// By the occupied squares of a rank, with the a-file in the lowest bit.
static LAYOUTS: [RankLayout; 256] = {
    let mut layouts = [RankLayout::of(0); 256];
    let mut occupancy = 1;
    while occupancy < layouts.len() {
        layouts[occupancy] = RankLayout::of(occupancy as u8);
        occupancy += 1;
    }
    layouts
};

impl RankLayout {
    const fn of(occupancy: u8) -> RankLayout {
        let mut steps = [0; 3];
        let mut digits = [0; 8];
        let mut length = 0;
        let mut file = 0;
        while file < 8 {
            if occupancy >> file & 1 == 1 {
                let (distance, mut place, mut step) = (file - length, file, 0);
                while step < steps.len() {
                    if distance >> step & 1 == 1 {
                        steps[step] |= 0xff << (8 * place);
                        place -= 1 << step;
                    }
                    step += 1;
                }
                length += 1;
            } else if length > 0 && digits[length - 1] != 0 {
                digits[length - 1] += 1;
            } else {
                digits[length] = b'1';
                length += 1;
            }
            file += 1;
        }
        RankLayout {
            steps,
            digits: u64::from_le_bytes(digits),
            length: length as u8,
        }
    }

    #[inline(always)]
    fn text(&self, letters: [u8; 8]) -> [u8; 8] {
        let mut text = u64::from_le_bytes(letters);
        for (step, mask) in self.steps.iter().enumerate() {
            let moving = text & mask;
            text = (text ^ moving) | moving >> (8 << step);
        }
        (text | self.digits).to_le_bytes()
    }
}

/// The letters of sixteen squares, with a zero for an empty one.
#[inline(always)]
fn letters(slots: [u8; 16]) -> [u8; 16] {
    let slots = u8x16::from(slots);
    let roles = slots & u8x16::splat(Piece::ROLE_BITS);
    let mut letters = !slots.simd_eq(roles) & u8x16::splat(b'a' - b'A');
    for role in Role::ALL {
        let capital = u8x16::splat(PIECE_LETTERS[role as usize]);
        letters |= roles.simd_eq(u8x16::splat(role as u8)) & capital;
    }
    letters.to_array()
}

/// Writes at the start of `out`, and gives the length. What follows is left with scraps.
#[inline(always)]
pub(super) fn write(out: &mut [u8; LONGEST_FEN], placement: &Placement) -> usize {
    let mut board = *placement.slots();
    for block in board.as_chunks_mut().0 {
        *block = letters(*block);
    }
    let occupancies = placement.occupied().0.to_le_bytes();
    let mut length = 0;
    for (rank, occupancy) in board.as_chunks().0.iter().zip(occupancies).rev() {
        let layout = &LAYOUTS[usize::from(occupancy)];
        // Seven full ranks and their slashes take 63 bytes, so this only spares a bounds check.
        let text = &mut out[length % 64..];
        text[..8].copy_from_slice(&layout.text(*rank));
        text[usize::from(layout.length % 16)] = b'/';
        length += usize::from(layout.length) + 1;
    }
    length - 1
}

#[cfg(test)]
mod tests {
    use crate::board::testing::position;

    #[test]
    fn every_occupancy_of_a_rank_is_written() {
        for occupancy in 0..=u8::MAX {
            // No two letters are alike, so that one in the wrong place shows.
            let letter = |(file, letter)| {
                if occupancy >> file & 1 == 1 {
                    letter
                } else {
                    '.'
                }
            };
            let mut rank: String = "PnBrqpNb".chars().enumerate().map(letter).collect();
            for gap in (1..=8).rev() {
                rank = rank.replace(&".".repeat(gap), &gap.to_string());
            }
            let text = format!("k7/8/8/8/{rank}/8/8/K7 w - - 9 10");
            assert_eq!(position(&text).to_string(), text);
        }
    }
}
