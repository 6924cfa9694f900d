//! Making a segment: what is known of each game becomes, for each fact, the games that have it.

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::{
    bytes::{Unread, put_extent, put_number, put_string},
    contents::Listing,
    describe::Description,
    dictionary::Dictionary,
    parts::{self, BUCKETS, EARLY_SLOTS, GAMES_PER_PAGE, GameResult, MAX_GAMES, MAX_TAGS},
    sets,
};
use crate::{board::Bitboard, jobs::input::Extent};

/// A board that a segment has this often gets its games listed exactly, move by move. Confirming
/// fewer games from the file takes less time than the start of the program.
const POPULAR: u8 = 40;

/// What a segment calls a game: a stretch of the file that can be read without its neighbours.
#[derive(Default)]
pub(super) struct Stretch {
    pub(super) extent: Extent,
    /// `None` for an odd one, which may also hold several records, or text between them.
    pub(super) game: Option<Box<Description>>,
}

/// The content of a segment, and its line in the table of contents.
pub(super) fn encode(stretches: &[Stretch]) -> (Vec<u8>, Listing) {
    let size = stretches.len();
    let numbered = (0..=u16::MAX).zip(stretches);
    let games = Vec::from_iter(
        (numbered.clone()).filter_map(|(number, stretch)| Some((number, stretch.game.as_deref()?))),
    );
    let set = |games: &[u16]| {
        let mut bytes = Vec::new();
        sets::encode(&mut bytes, games, size);
        bytes
    };
    let those = |has: fn(&Description) -> bool| {
        let found = games.iter().filter(|(_, game)| has(game));
        Vec::from_iter(found.map(|(number, _)| *number))
    };
    let tags = Tags::of(&games);
    // The first guess at an encoding is announced, so a search has to come upon it.
    let first_guess = those(|game| game.is_guessed).first().copied();
    let odd = numbered.filter(|(number, stretch)| {
        stretch.game.is_none()
            || Some(*number) == first_guess
            || tags.with_repeats.binary_search(number).is_ok()
    });
    let odd = Vec::from_iter(odd.map(|(number, _)| number));
    let result = |stretch: &Stretch| stretch.game.as_ref().map(|game| game.result);
    let results = stretches.iter().map(result).map(Option::unwrap_or_default);
    let (tag_names, tag_dictionaries) = tags.encode(size);
    let (early, openings) = openings(&games);

    let mut parts = vec![
        set(&odd),
        set(&tags.examples),
        set(&those(|game| game.has_comments)),
        set(&those(|game| game.has_variations)),
        results.flat_map(|GameResult(bytes)| bytes).collect(),
        tag_names,
    ];
    let (places, extent) = places(stretches);
    parts.extend(places);
    parts.extend(pieces(&games).iter().chain(&early).map(|games| set(games)));
    parts.extend(materials(&games).encode(size, BUCKETS, parts::bucket));
    parts.extend(openings.encode(size, BUCKETS, |key| parts::bucket(&key[..8])));
    parts.extend(tag_dictionaries);
    debug_assert!(parts.len() <= parts::PARTS);
    parts.resize(parts::PARTS, Vec::new());

    let content = joined(&parts);
    let odd_records = odd
        .iter()
        .map(|&game| stretches[usize::from(game)].extent.records);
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
fn places(stretches: &[Stretch]) -> (Vec<Vec<u8>>, Extent) {
    let mut pages = vec![Vec::new(); MAX_GAMES / GAMES_PER_PAGE];
    let mut before = Extent::default();
    for (page, stretches) in pages.iter_mut().zip(stretches.chunks(GAMES_PER_PAGE)) {
        put_extent(page, before);
        for stretch in stretches {
            put_extent(page, stretch.extent);
            before += stretch.extent;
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

type Games<'a> = [(u16, &'a Description)];

fn pieces(games: &Games<'_>) -> Vec<Vec<u16>> {
    let mut sets = vec![Vec::new(); parts::SQUARE_SETS * 64];
    for (number, game) in games {
        for (sets, squares) in sets.as_chunks_mut::<64>().0.iter_mut().zip(game.squares) {
            for square in Bitboard(squares) {
                sets[square.index()].push(*number);
            }
        }
    }
    sets
}

fn materials(games: &Games<'_>) -> Dictionary<[u8; 5]> {
    let mut dictionary = Dictionary::default();
    for (number, game) in games {
        for material in &game.materials {
            dictionary.add(material.key(), *number);
        }
    }
    dictionary
}

/// The games of each early slot, and the dictionary of popular boards.
fn openings(games: &Games<'_>) -> (Vec<Vec<u16>>, Dictionary<[u8; 13]>) {
    // Boards are counted by some bits of their hashes. One that shares its counter with a popular
    // board is listed too, which only costs a few bytes.
    let count: usize = games.iter().map(|(_, game)| game.openings.len()).sum();
    let mut counters = vec![0u8; count.next_power_of_two()];
    let mask = counters.len() - 1;
    let counter = |board: u64| (board >> 32) as usize & mask;
    for opening in games.iter().flat_map(|(_, game)| &game.openings) {
        let count = &mut counters[counter(opening.board)];
        *count = count.saturating_add(1);
    }
    let (mut slots, mut popular) = (vec![Vec::new(); EARLY_SLOTS], Dictionary::default());
    for (number, game) in games {
        for opening in &game.openings {
            if counters[counter(opening.board)] >= POPULAR {
                popular.add(opening.key(), *number);
            } else {
                add_once(&mut slots[parts::early_slot(opening.board)], *number);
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
    fn of(games: &Games<'a>) -> Tags<'a> {
        let mut tags = Tags::default();
        let mut by_spelling: HashMap<&[u8], usize> = HashMap::default();
        let mut by_lower_case: HashMap<Vec<u8>, usize> = HashMap::default();
        for &(number, game) in games {
            let mut pairs = Unread(&game.tags);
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
