//! A set of games in few bytes.
//!
//! No bytes are no game, and two bytes are the number of one. Otherwise the first byte gives the
//! form. The usual one is the gaps between the games in an exponential Golomb code, which suits both
//! games that are spread evenly and games that come in runs.

use super::bytes::damaged;
use crate::query::GameSet;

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
        _ if games.len() >= size - size / 5 => {
            let mut present = games.iter().peekable();
            let all = (0..size).map(|game| game as u16);
            let missing = Vec::from_iter(all.filter(|game| present.next_if_eq(&game).is_none()));
            encode_gaps(out, &missing, INVERTED);
        }
        // A bitmap is hardly larger here, and is read ten times as fast.
        _ => {
            out.push(BITMAP);
            let start = out.len();
            out.resize(start + 8 * size.div_ceil(64), 0);
            for &game in games {
                out[start + usize::from(game / 8)] |= 1 << (game % 8);
            }
        }
    }
}

/// A gap plus 2 to the power of the order is a number of `length + 1` bits. Its code is
/// `length - order` zeros, a one, and its lower `length` bits. Bytes fill from their lowest bit.
fn encode_gaps(out: &mut Vec<u8>, games: &[u16], form: u8) {
    let gaps = || {
        let nexts = [0]
            .into_iter()
            .chain(games.iter().map(|&game| u32::from(game) + 1));
        games
            .iter()
            .zip(nexts)
            .map(|(&game, next)| u32::from(game) - next)
    };
    let bits: u32 = gaps().map(|gap| (2 * gap + 1).ilog2()).sum();
    let count = games.len().max(1) as u32;
    let order = (bits.saturating_sub(count / 2) / count).min(15);
    let start = out.len();
    out.push(form + order as u8);
    let (mut word, mut filled) = (0u64, 0);
    for gap in gaps() {
        let number = u64::from(gap) + (1 << order);
        let length = number.ilog2();
        let zeros = length - order;
        word |= (2 * (number - (1 << length)) + 1) << (filled + zeros);
        filled += zeros + 1 + length;
        let whole_bytes = filled / 8;
        let end = out.len() + whole_bytes as usize;
        out.extend_from_slice(&word.to_le_bytes());
        out.truncate(end);
        (word, filled) = (word >> (8 * whole_bytes), filled % 8);
    }
    if filled > 0 {
        out.push(word as u8);
    }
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
