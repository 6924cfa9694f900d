//! A set of games in few bytes.
//!
//! No bytes are no game, and two bytes are the number of one. Otherwise the first byte gives the
//! form. The usual one is the gaps between the games in an exponential Golomb code, which suits both
//! games that are spread evenly and games that come in runs.

use super::bytes::damaged;
use crate::{board::Bitboard, query::GameSet};

/// The forms below this are the order of the code.
const BITMAP: u8 = 16;
/// Added to the order, it says that the games which are missing are listed.
const INVERTED: u8 = 32;
/// No gap's code starts with this many zeros, so the padding of the last byte ends the list.
const END: u32 = 17;

/// Appends the set of `games`, which are ascending and less than `size`.
pub(super) fn encode(out: &mut Vec<u8>, games: &[u16], size: usize) {
    match games {
        [] => {}
        [only] => out.extend(only.to_le_bytes()),
        _ if games.len() <= size / 5 => encode_gaps(out, games, 0),
        _ => {
            let mut bitmap = vec![0; size.div_ceil(64)];
            for &game in games {
                bitmap[usize::from(game / 64)] |= 1 << (game % 64);
            }
            out.extend(of_bitmap(&bitmap, size));
        }
    }
}

/// The encoded set of the games whose bits are set, of `size` in all.
pub(super) fn of_bitmap(bitmap: &[u64], size: usize) -> Vec<u8> {
    let count: usize = bitmap.iter().map(|word| word.count_ones() as usize).sum();
    let mut out = Vec::new();
    if count <= 1.max(size / 5) {
        encode(&mut out, &members(bitmap.iter().copied(), count), size);
    } else if count >= size - size / 5 {
        let missing = members(bitmap.iter().map(|word| !word), size - count);
        encode_gaps(&mut out, &missing, INVERTED);
    } else {
        // A bitmap is hardly larger here, and is read ten times as fast.
        out.push(BITMAP);
        out.extend(bitmap.iter().flat_map(|word| word.to_le_bytes()));
    }
    out
}

/// The numbers of the first `count` bits that are set.
fn members(bitmap: impl Iterator<Item = u64>, count: usize) -> Vec<u16> {
    let mut games = Vec::with_capacity(count);
    for (index, word) in bitmap.enumerate() {
        games.extend(Bitboard(word).map(|bit| (64 * index + bit.index()) as u16));
    }
    games.truncate(count);
    games
}

/// As `ilog2`, for a number below 2 to the power of 24. The exponent of a float is several times
/// quicker to get on some processors, and can be had for four numbers at once.
#[inline(always)]
fn log2(number: u32) -> u32 {
    ((number as i32 as f32).to_bits() >> 23) - 127
}

/// A gap plus 2 to the power of the order is a number of `length + 1` bits. Its code is
/// `length - order` zeros, a one, and its lower `length` bits. Bytes fill from their lowest bit.
fn encode_gaps(out: &mut Vec<u8>, games: &[u16], form: u8) {
    let later_gaps = || {
        games
            .windows(2)
            .map(|pair| u32::from(pair[1] - pair[0] - 1))
    };
    let gaps = || {
        games
            .first()
            .map(|&game| u32::from(game))
            .into_iter()
            .chain(later_gaps())
    };
    let bits: u32 = gaps().map(|gap| log2(2 * gap + 1)).sum();
    let count = games.len().max(1) as u32;
    let order = (bits.saturating_sub(count / 2) / count).min(15);
    let start = out.len();
    out.push(form + order as u8);
    // A code has at most 33 bits, and a whole word is written each time.
    out.resize(start + 1 + 5 * games.len() + 8, 0);
    let codes = &mut out[start + 1..];
    let (mut word, mut filled, mut whole_bytes) = (0u64, 0, 0);
    for gap in gaps() {
        let number = gap + (1 << order);
        let length = log2(number);
        let zeros = length - order;
        word |= u64::from(2 * (number - (1 << length)) + 1) << (filled + zeros);
        filled += zeros + 1 + length;
        codes[whole_bytes..][..8].copy_from_slice(&word.to_le_bytes());
        whole_bytes += filled as usize / 8;
        (word, filled) = (word >> (filled / 8 * 8), filled % 8);
    }
    out.truncate(start + 1 + whole_bytes + usize::from(filled > 0));
    // A shorter text would be taken for a single game.
    out.resize(out.len().max(start + 3), 0);
}

/// Adds the games of an encoded set to `games`.
pub(super) fn decode_into(games: &mut GameSet, bytes: &[u8]) -> std::io::Result<()> {
    match *bytes {
        [] => {}
        [low, high] => games.insert(u16::from_le_bytes([low, high]).into()),
        [BITMAP, ref bitmap @ ..] => games.insert_bitmap(bitmap),
        [order @ ..BITMAP, ref codes @ ..] => decode_gaps(games, codes, order.into()),
        [form @ INVERTED..=u8::MAX, ref codes @ ..] if form - INVERTED < BITMAP => {
            let mut missing = GameSet::none(games.size());
            decode_gaps(&mut missing, codes, (form - INVERTED).into());
            *games = missing.inverse().or(games);
        }
        _ => return Err(damaged()),
    }
    Ok(())
}

fn decode_gaps(games: &mut GameSet, codes: &[u8], order: u32) {
    let (mut bit, mut next) = (0, 0);
    while next < games.size() {
        let rest = codes.get(bit / 8..).unwrap_or_default();
        let word = match rest.first_chunk() {
            Some(bytes) => u64::from_le_bytes(*bytes),
            None => (rest.iter().rev()).fold(0, |word, &byte| word << 8 | u64::from(byte)),
        } >> (bit % 8);
        let zeros = word.trailing_zeros();
        if zeros >= END {
            return;
        }
        let length = zeros + order;
        let number = (word >> (zeros + 1) & ((1 << length) - 1)) | 1 << length;
        next += (number - (1 << order)) as usize;
        games.insert(next);
        next += 1;
        bit += (zeros + 1 + length) as usize;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn round_trip(games: &[u16], size: usize) -> usize {
        let mut bytes = Vec::new();
        encode(&mut bytes, games, size);
        let mut set = GameSet::none(size);
        decode_into(&mut set, &bytes).unwrap();
        assert!(
            set.members(0..size)
                .eq(games.iter().map(|&game| usize::from(game)))
        );
        bytes.len()
    }

    #[test]
    fn sets_of_every_density_come_back() {
        let mut random = fastrand::Rng::with_seed(1);
        for size in [1, 2, 7, 64, 1000, 1 << 16] {
            for share in [0.0, 0.0001, 0.01, 0.19, 0.5, 0.9, 0.9999, 1.0] {
                let games = (0..size).filter(|_| random.f64() < share);
                round_trip(&Vec::from_iter(games.map(|game| game as u16)), size);
            }
        }
    }

    #[test]
    fn a_run_takes_a_bit_for_each_game_and_the_largest_gap_fits() {
        let games = Vec::from_iter((0..800).chain([u16::MAX]));
        assert!(round_trip(&games, 1 << 16) <= 1 + 100 + 5);
        round_trip(&[0, u16::MAX], 1 << 16);
    }
}
