//! Making a segment: what is known of each game becomes, for each fact, the games that have it.

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::{
    bytes::{Unread, put_extent, put_number, put_string},
    contents::Listing,
    describe::Summary,
    dictionary::Dictionary,
    parts::{
        self, BUCKETS, EARLY_SLOTS, GAMES_PER_PAGE, GameResult, MAX_GAMES, MAX_TAGS, Material,
        Opening, SQUARE_SETS,
    },
    sets,
    stretches::{Lists, Stretches},
};
use crate::jobs::input::Extent;

/// A board that a segment has this often gets its games listed exactly, move by move. Confirming
/// fewer games from the file takes less time than the start of the program.
const POPULAR: u8 = 40;

/// The content of a segment, and its line in the table of contents.
pub(super) fn encode(stretches: &Stretches) -> (Vec<u8>, Listing) {
    let size = stretches.len();
    let numbered = (0..=u16::MAX).zip(&stretches.summaries);
    let set = |games: &[u16]| {
        let mut bytes = Vec::new();
        sets::encode(&mut bytes, games, size);
        bytes
    };
    let those = |has: fn(Summary) -> bool| {
        let found = numbered.clone().filter(|(_, game)| game.is_some_and(has));
        Vec::from_iter(found.map(|(number, _)| number))
    };
    let tags = Tags::of(&stretches.tags);
    // The first guess at an encoding is announced, so a search has to come upon it.
    let first_guess = those(|game| game.is_guessed).first().copied();
    let odd = numbered.clone().filter(|(number, game)| {
        game.is_none()
            || Some(*number) == first_guess
            || tags.with_repeats.binary_search(number).is_ok()
    });
    let odd = Vec::from_iter(odd.map(|(number, _)| number));
    let results = stretches
        .summaries
        .iter()
        .map(|game| game.unwrap_or_default().result);
    let (tag_names, tag_dictionaries) = tags.encode(size);
    let (early, openings) = openings(&stretches.openings);

    let mut parts = vec![
        set(&odd),
        set(&tags.examples),
        set(&those(|game| game.has_comments)),
        set(&those(|game| game.has_variations)),
        results.flat_map(|GameResult(bytes)| bytes).collect(),
        tag_names,
    ];
    let (places, extent) = places(&stretches.extents);
    parts.extend(places);
    parts.extend(
        pieces(&stretches.squares)
            .iter()
            .map(|bitmap| sets::of_bitmap(bitmap, size)),
    );
    parts.extend(early.iter().map(|games| set(games)));
    parts.extend(materials(&stretches.materials).encode(size, BUCKETS, parts::bucket));
    parts.extend(openings.encode(size, BUCKETS, |key| parts::bucket(&key[..8])));
    parts.extend(tag_dictionaries);
    debug_assert!(parts.len() <= parts::PARTS);
    parts.resize(parts::PARTS, Vec::new());

    let content = joined(&parts);
    let odd_records = odd
        .iter()
        .map(|&game| stretches.extents[usize::from(game)].records);
    let listing = Listing {
        length: content.len() as u64,
        seed: xxh3_64(&content),
        games: size,
        odd_games: odd_records.sum(),
        extent,
    };
    (content, listing)
}

/// The table of offsets, and then the parts.
fn joined(parts: &[Vec<u8>]) -> Vec<u8> {
    let mut offset = 4 * (parts.len() + 1);
    let mut content = Vec::with_capacity(offset + parts.iter().map(Vec::len).sum::<usize>());
    for length in parts.iter().map(Vec::len).chain([0]) {
        content.extend((offset as u32).to_le_bytes());
        offset += length;
    }
    parts
        .iter()
        .for_each(|part| content.extend_from_slice(part));
    content
}

/// The pages of places, and the extent of all games.
fn places(extents: &[Extent]) -> (Vec<Vec<u8>>, Extent) {
    let mut pages = vec![Vec::new(); MAX_GAMES / GAMES_PER_PAGE];
    let mut before = Extent::default();
    for (page, extents) in pages.iter_mut().zip(extents.chunks(GAMES_PER_PAGE)) {
        put_extent(page, before);
        for &extent in extents {
            put_extent(page, extent);
            before += extent;
        }
    }
    (pages, before)
}

/// Games come in their order, so one that is in the set already is its last.
#[inline]
fn add_once(games: &mut Vec<u16>, game: u16) {
    if games.last() != Some(&game) {
        games.push(game);
    }
}

/// For each set of squares and each square in it, a bit for each game.
fn pieces(games: &[[u64; SQUARE_SETS]]) -> Vec<Vec<u64>> {
    let mut bitmaps = vec![vec![0; games.len().div_ceil(64)]; SQUARE_SETS * 64];
    for (word, games) in games.chunks(64).enumerate() {
        for (set, bitmaps) in bitmaps.chunks_mut(64).enumerate() {
            let squares_by_game =
                std::array::from_fn(|at| games.get(at).map_or(0, |game| game[set]));
            for (bitmap, games) in bitmaps.iter_mut().zip(transposed(squares_by_game)) {
                bitmap[word] = games;
            }
        }
    }
    bitmaps
}

/// Bit `a` of row `b` becomes bit `b` of row `a`. Each round swaps two quarters of every square block
/// along the diagonal of the bits, for blocks of 64 rows, of 32, and so on.
fn transposed(mut rows: [u64; 64]) -> [u64; 64] {
    for half in [32, 16, 8, 4, 2, 1] {
        // The lower half of the bits of each block, such as 0x0f0f... for blocks of eight.
        let mask = u64::MAX / ((1 << half) + 1);
        for block in rows.chunks_exact_mut(2 * half) {
            let (earlier, later) = block.split_at_mut(half);
            for (earlier, later) in earlier.iter_mut().zip(later) {
                let difference = (*earlier >> half ^ *later) & mask;
                *earlier ^= difference << half;
                *later ^= difference;
            }
        }
    }
    rows
}

fn materials(lists: &Lists<Material>) -> Dictionary<[u8; 5]> {
    let mut dictionary = Dictionary::default();
    for (number, materials) in lists.by_game() {
        for material in materials {
            dictionary.add(material.key(), number);
        }
    }
    dictionary
}

/// The games of each early slot, and the dictionary of popular boards.
fn openings(lists: &Lists<Opening>) -> (Vec<Vec<u16>>, Dictionary<[u8; 13]>) {
    // Boards are counted by some bits of their hashes. One that shares its counter with a popular
    // board is listed too, which only costs a few bytes.
    let mut counters = vec![0u8; lists.all().len().next_power_of_two()];
    let mask = counters.len() - 1;
    let counter = |board: u64| (board >> 32) as usize & mask;
    for opening in lists.all() {
        let count = &mut counters[counter(opening.board)];
        *count = count.saturating_add(1);
    }
    let (mut slots, mut popular) = (vec![Vec::new(); EARLY_SLOTS], Dictionary::default());
    for (number, openings) in lists.by_game() {
        for opening in openings {
            if counters[counter(opening.board)] >= POPULAR {
                popular.add(opening.key(), number);
            } else {
                add_once(&mut slots[parts::early_slot(opening.board)], number);
            }
        }
    }
    (slots, popular)
}

/// The tags of all games. A search finds a tag in any letter case, so all spellings are one here.
#[derive(Default)]
struct Tags<'a> {
    columns: Vec<Column<'a>>,
    /// The first game with each tag.
    examples: Vec<u16>,
    /// The games that have a tag twice. Which one a search reads depends on how it spells the name.
    with_repeats: Vec<u16>,
}

struct Column<'a> {
    name: &'a [u8],
    values: Dictionary<&'a [u8]>,
    last_game: Option<u16>,
}

impl<'a> Tags<'a> {
    fn of(lists: &'a Lists<u8>) -> Tags<'a> {
        let mut tags = Tags::default();
        let mut by_spelling: HashMap<&[u8], usize> = HashMap::default();
        let mut by_lower_case: HashMap<Vec<u8>, usize> = HashMap::default();
        for (number, strings) in lists.by_game() {
            let mut pairs = Unread(strings);
            while !pairs.is_empty()
                && let (Ok(name), Ok(value)) = (pairs.string(), pairs.string())
            {
                let next = tags.columns.len();
                let index = *by_spelling.entry(name).or_insert_with(|| {
                    *by_lower_case
                        .entry(name.to_ascii_lowercase())
                        .or_insert(next)
                });
                if index == next {
                    add_once(&mut tags.examples, number);
                    tags.columns.push(Column {
                        name,
                        values: Dictionary::default(),
                        last_game: None,
                    });
                }
                let column = &mut tags.columns[index];
                if column.last_game.replace(number) == Some(number) {
                    add_once(&mut tags.with_repeats, number);
                } else if index < MAX_TAGS {
                    column.values.add(value, number);
                }
            }
        }
        tags
    }

    /// The part with the names, and the parts of the dictionaries.
    fn encode(&self, size: usize) -> (Vec<u8>, Vec<Vec<u8>>) {
        let (mut names, mut dictionaries) = (Vec::new(), Vec::new());
        for Column { name, values, .. } in &self.columns {
            // The values of a tag such as a game's address would be as large as all else together.
            let is_player = [&b"White"[..], b"Black"].contains(name);
            let is_kept = values.len() > 0 && (is_player || values.len() <= 100.max(size / 2));
            if is_kept {
                dictionaries.extend(values.encode(size, 1, |_| 0));
            }
            put_string(&mut names, name);
            put_number(
                &mut names,
                if is_kept {
                    dictionaries.len() as u64 / 2
                } else {
                    0
                },
            );
        }
        (names, dictionaries)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn transposing_swaps_the_row_and_the_column_of_each_bit() {
        let mut random = fastrand::Rng::with_seed(1);
        let rows = std::array::from_fn(|_| random.u64(..));
        for (column, bits) in transposed(rows).into_iter().enumerate() {
            assert!((0..64).all(|row| bits >> row & 1 == rows[row] >> column & 1));
        }
    }
}
