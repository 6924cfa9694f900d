//! Detecting whether a game or position has been met before, in a few bytes for each.

use std::{
    collections::{HashMap, hash_map::Entry},
    hash::{BuildHasherDefault, Hash, Hasher},
};

use xxhash_rust::xxh3::xxh3_128;

use super::{Game, Item};
use crate::{
    board::{Move, Position},
    replay::{Ply, Visitor},
    syntax::{
        leaf::{BYTE_ORDER_MARK, is_space},
        pgn::TagName,
    },
};

/// What two games must share to be duplicates. Position lines must always have the same position.
/// The job `Filter` has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sameness {
    /// The start, the moves and the names of both players, if no round, date, time, link or result
    /// says that they are two games.
    Players,
    /// The start and the moves.
    MovesAlone,
    /// As `Players`, but the names may be spelled differently, and between known players one game
    /// may end early, if it has at least 20 plies.
    Twins,
    /// The position before the first move.
    Start,
    /// The position after the last move.
    End,
}

/// The moves of a main line, in two bytes each.
pub(crate) struct MoveList(Vec<u8>);

impl Default for MoveList {
    fn default() -> MoveList {
        MoveList(Vec::with_capacity(512))
    }
}

impl MoveList {
    /// Six bits for each square, and above them the kind of piece that stands there afterwards,
    /// which tells promotions and drops apart.
    #[inline(always)]
    pub(crate) fn code(played: Move) -> [u8; 2] {
        let role = played.promotion.unwrap_or(played.role) as u16;
        (role << 12 | (played.from.index() << 6 | played.to.index()) as u16).to_le_bytes()
    }

    pub(crate) fn plies(&self) -> usize {
        self.0.len() / 2
    }

    /// The bytes of up to `plies` moves, and those of the rest.
    pub(crate) fn split_at(&self, plies: usize) -> (&[u8], &[u8]) {
        self.0.split_at(self.0.len().min(2 * plies))
    }
}

impl Visitor for MoveList {
    #[inline(always)]
    fn ply(&mut self, ply: &Ply) {
        if ply.depth == 0 {
            self.0.extend_from_slice(&MoveList::code(ply.played()));
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Fingerprint(pub(crate) u128);

impl Fingerprint {
    /// The fingerprint leaves out the counters, and includes the en-passant square only if the
    /// capture is legal.
    #[inline]
    pub(crate) fn of_position(position: &Position) -> Fingerprint {
        Fingerprint(xxh3_128(position.identity().as_flattened()))
    }

    /// The fingerprint leaves out white space, so that it survives new line ends and rewrapping.
    /// Baseline files store this.
    pub(crate) fn of_text(text: &[u8]) -> Fingerprint {
        static IS_CONTENT: [bool; 256] = {
            let mut table = [false; 256];
            let mut byte = 1;
            while byte < 256 {
                table[byte] = !is_space(byte as u8);
                byte += 1;
            }
            table
        };
        let (mut content, mut length) = (vec![0; text.len()], 0);
        let mut start = 0;
        for end in memchr::memmem::find_iter(text, BYTE_ORDER_MARK).chain([text.len()]) {
            // Spaces cannot be predicted, so each is written too, and covered by the next byte.
            for &byte in &text[start..end] {
                content[length] = byte;
                length += usize::from(IS_CONTENT[usize::from(byte)]);
            }
            start = end + BYTE_ORDER_MARK.len();
        }
        Fingerprint(xxh3_128(&content[..length]))
    }

    /// A record that cannot be replayed equals only its copies.
    pub(crate) fn of_record(item: &Item<'_>, sameness: Sameness) -> Fingerprint {
        let replayed = match item {
            Item::Game(game) => Fingerprint::of_game(game, sameness),
            Item::Position(line) => line.position().as_ref().map(Fingerprint::of_position),
            _ => None,
        };
        replayed.unwrap_or_else(|| Fingerprint::of_text(item.text()))
    }

    fn of_game(game: &Game<'_>, sameness: Sameness) -> Option<Fingerprint> {
        let start = game.start().ok()?;
        let mut moves = MoveList::default();
        let end = game.visit(&start, &mut moves)?.end;
        Some(Fingerprint::of_replayed(
            game,
            [&start, &end],
            &moves,
            sameness,
        ))
    }

    /// For `Players` and `Twins`, the fingerprint covers the names as they are written, and no
    /// other tag.
    pub(crate) fn of_replayed(
        game: &Game<'_>,
        [start, end]: [&Position; 2],
        moves: &MoveList,
        sameness: Sameness,
    ) -> Fingerprint {
        let players: &[TagName] = match sameness {
            Sameness::Start => return Fingerprint::of_position(start),
            Sameness::End => return Fingerprint::of_position(end),
            Sameness::MovesAlone => &[],
            Sameness::Players | Sameness::Twins => &[TagName::White, TagName::Black],
        };
        let mut content = Vec::with_capacity(1024);
        content.extend_from_slice(start.identity().as_flattened());
        for &player in players {
            let name = game
                .tag(player)
                .map_or(b"?".into(), |tag| tag.text(game.text));
            content.extend_from_slice(name.trim_ascii());
            content.push(b'\n');
        }
        content.extend_from_slice(&moves.0);
        Fingerprint(xxh3_128(&content))
    }
}

/// Ten bytes of a fingerprint. With the byte that picks the table, a false match among a billion
/// records has a chance of about one in 600 million.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Key([u8; 10]);

impl Hash for Key {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let [low @ .., _, _] = self.0;
        hasher.write_u64(u64::from_le_bytes(low));
    }
}

/// A hasher that passes a `Key` through, since a key is a hash already.
#[derive(Default)]
struct Prehashed(u64);

impl Hasher for Prehashed {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = xxhash_rust::xxh3::xxh3_64_with_seed(bytes, self.0);
    }

    fn write_u64(&mut self, hash: u64) {
        self.0 = hash;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// Fingerprints, each with a note on where it was first met.
///
/// A table doubles when it grows, and holds both sizes while it does. Spreading the keys over many
/// keeps that peak small.
pub(crate) struct Seen<Note = ()> {
    tables: Vec<HashMap<Key, Note, BuildHasherDefault<Prehashed>>>,
}

impl<Note> Default for Seen<Note> {
    fn default() -> Seen<Note> {
        Seen { tables: Vec::new() }
    }
}

impl<Note: Copy> Seen<Note> {
    /// The note, if the fingerprint has been met.
    pub(crate) fn get(&self, fingerprint: Fingerprint) -> Option<Note> {
        let [table, key @ .., _, _, _, _, _] = fingerprint.0.to_le_bytes();
        self.tables.get(usize::from(table))?.get(&Key(key)).copied()
    }

    /// Adds the fingerprint with `note`. If it has been met before, returns the earlier note.
    pub(crate) fn repeat(&mut self, fingerprint: Fingerprint, note: Note) -> Option<Note> {
        if self.tables.is_empty() {
            self.tables.resize_with(256, HashMap::default);
        }
        let [table, key @ .., _, _, _, _, _] = fingerprint.0.to_le_bytes();
        match self.tables[usize::from(table)].entry(Key(key)) {
            Entry::Occupied(earlier) => Some(*earlier.get()),
            Entry::Vacant(slot) => {
                slot.insert(note);
                None
            }
        }
    }
}
