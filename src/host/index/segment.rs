//! Reading a segment: the answers to a plan, and where each game stands in the file.

use std::{
    io,
    ops::{Range, RangeInclusive},
};

use super::{
    bytes::{Unread, damaged},
    contents::Listing,
    dictionary,
    pages::Pages,
    parts::{self, BUCKETS, GAMES_PER_PAGE, MAX_TAGS, Material, Opening},
    sets,
};
use crate::{
    board::{Piece, Placement, Square},
    jobs::input::Extent,
    query::{Bounds, Catalogue, GameSet, Rights, board_of},
};

/// Reading this many games costs no more than another look at the index.
const FEW_GAMES: usize = 3;

pub(super) struct Segment {
    pages: Pages,
    pub(super) listing: Listing,
    /// The offset of each part, and of the end.
    offsets: Vec<u8>,
    /// How many records of all inputs come before it, if that is known.
    records_before: Option<u64>,
}

impl Segment {
    pub(super) fn open(
        pages: Pages,
        listing: Listing,
        records_before: Option<u64>,
    ) -> io::Result<Segment> {
        Ok(Segment {
            offsets: pages.read(0..4 * (parts::PARTS as u64 + 1))?,
            pages,
            listing,
            records_before,
        })
    }

    fn range(&self, part: usize) -> Range<u64> {
        let offset = |part: usize| u32::from_le_bytes(self.offsets.as_chunks().0[part]).into();
        offset(part)..offset(part + 1)
    }

    pub(super) fn part(&self, part: usize) -> io::Result<Vec<u8>> {
        self.pages.read(self.range(part))
    }

    pub(super) fn set(&self, part: usize) -> io::Result<GameSet> {
        let mut games = GameSet::none(self.size());
        sets::decode_into(&mut games, &self.part(part)?)?;
        Ok(games)
    }

    /// The extent before each game of a page, and before the next page, within the segment.
    pub(super) fn places(&self, page: usize) -> io::Result<Vec<Extent>> {
        let bytes = self.part(parts::PLACES + page)?;
        let mut bytes = Unread(&bytes);
        let count = GAMES_PER_PAGE.min(self.size() - page * GAMES_PER_PAGE);
        let mut before = Extent::default();
        let mut places = Vec::with_capacity(count + 1);
        for _ in 0..=count {
            before += bytes.extent()?;
            places.push(before);
        }
        self.listing.extent.since(before).ok_or_else(damaged)?;
        Ok(places)
    }

    /// Gives `each` the keys of a dictionary that fit, with their encoded sets.
    fn look_up(
        &self,
        dictionary: usize,
        fits: &mut dyn FnMut(&[u8]) -> bool,
        mut each: impl FnMut(&[u8], &[u8]) -> io::Result<()>,
    ) -> io::Result<()> {
        let keys = self.part(dictionary)?;
        let found = dictionary::find(&keys, fits)?;
        let (Some((_, first)), Some((_, last))) = (found.first(), found.last()) else {
            return Ok(());
        };
        let base = self.range(dictionary + 1).start;
        let sets = self
            .pages
            .read(base.saturating_add(first.start)..base.saturating_add(last.end))?;
        for (key, range) in &found {
            let within = |offset: u64| (offset - first.start) as usize;
            each(
                key,
                sets.get(within(range.start)..within(range.end))
                    .ok_or_else(damaged)?,
            )?;
        }
        Ok(())
    }

    /// Adds the games of the keys that fit.
    fn add_games(
        &self,
        games: &mut GameSet,
        dictionary: usize,
        fits: &mut dyn FnMut(&[u8]) -> bool,
    ) -> io::Result<()> {
        self.look_up(dictionary, fits, |_, set| sets::decode_into(games, set))
    }

    /// For a popular board, all the games that reach it, by their rights and their next moves. For any
    /// other there are none.
    pub(super) fn openings(&self, board: &Placement) -> io::Result<Vec<(Opening, GameSet)>> {
        let mut found = Vec::new();
        if parts::is_early(board) {
            let hash = parts::hash(&board_of(board)).to_le_bytes();
            let dictionary = parts::OPENINGS + 2 * parts::bucket(&hash);
            self.look_up(dictionary, &mut |key| key.starts_with(&hash), |key, set| {
                let mut games = GameSet::none(self.size());
                sets::decode_into(&mut games, set)?;
                found.push((
                    Opening::of_key(key.try_into().map_err(|_| damaged())?),
                    games,
                ));
                Ok(())
            })?;
        }
        Ok(found)
    }

    /// The games that may reach a board which is not popular.
    pub(super) fn candidates(&self, board: &Placement) -> io::Result<GameSet> {
        let mut games = GameSet::none(self.size());
        let Some(key) = Material::of(board).map(Material::key) else {
            return Ok(games);
        };
        let dictionary = parts::MATERIAL + 2 * parts::bucket(&key);
        self.add_games(&mut games, dictionary, &mut |other| other == key)?;

        let mut sets = parts::parts_of_board(board);
        if parts::is_early(board) {
            sets.push(parts::EARLY + parts::early_slot(parts::hash(&board_of(board))));
        }
        self.narrowed(games, sets)
    }

    /// Leaves out the games that are missing from one of the sets, until few are left.
    fn narrowed(&self, mut games: GameSet, mut sets: Vec<usize>) -> io::Result<GameSet> {
        // The shortest set has the fewest games.
        sets.sort_unstable_by_key(|&part| {
            self.range(part).end.wrapping_sub(self.range(part).start)
        });
        for part in sets {
            if games.count() > FEW_GAMES {
                games = games.and(&self.set(part)?);
            }
        }
        Ok(games)
    }
}

impl Catalogue for Segment {
    fn size(&self) -> usize {
        self.listing.games
    }

    fn with_variations(&self) -> io::Result<GameSet> {
        self.set(parts::WITH_VARIATIONS)
    }

    fn numbered(&self, numbers: &[RangeInclusive<u64>]) -> io::Result<Option<GameSet>> {
        let Some(before) = self.records_before else {
            return Ok(None);
        };
        let has_any = |first: u64, last: u64| {
            let next = numbers.get(numbers.partition_point(|range| *range.end() < first));
            next.is_some_and(|range| *range.start() <= last)
        };
        let mut games = GameSet::none(self.size());
        if has_any(before + 1, before + self.listing.extent.records) {
            for page in 0..self.size().div_ceil(GAMES_PER_PAGE) {
                for (game, place) in (page * GAMES_PER_PAGE..).zip(&self.places(page)?[1..]) {
                    if has_any(before + place.records, before + place.records) {
                        games.insert(game);
                    }
                }
            }
        }
        Ok(Some(games))
    }

    fn with_tag(
        &self,
        name: &str,
        fits: &mut dyn FnMut(&[u8]) -> bool,
    ) -> io::Result<Option<GameSet>> {
        let names = self.part(parts::TAG_NAMES)?;
        let (mut names, mut games) = (Unread(&names), GameSet::none(self.size()));
        while !names.is_empty() {
            let (known, number) = (names.string()?, names.number()?);
            if !known.eq_ignore_ascii_case(name.as_bytes()) {
                continue;
            } else if !(1..=MAX_TAGS as u64).contains(&number) {
                return Ok(None);
            }
            self.add_games(&mut games, parts::TAGS + 2 * (number as usize - 1), fits)?;
        }
        Ok(Some(games))
    }

    fn with_piece(&self, piece: Piece, square: Square) -> io::Result<GameSet> {
        self.set(parts::part_of_piece(piece, square))
    }

    fn may_have(&self, pattern: &Placement) -> io::Result<GameSet> {
        self.narrowed(GameSet::all(self.size()), parts::parts_of_board(pattern))
    }

    fn with_material(&self, fits: &dyn Fn(&Placement) -> bool) -> io::Result<GameSet> {
        let mut games = GameSet::none(self.size());
        let mut fits = |key: &[u8]| key.try_into().is_ok_and(|key| fits(&Material::board(key)));
        for bucket in 0..BUCKETS {
            self.add_games(&mut games, parts::MATERIAL + 2 * bucket, &mut fits)?;
        }
        Ok(games)
    }

    fn reaching(&self, board: &Placement, fits: &dyn Fn(Rights) -> bool) -> io::Result<Bounds> {
        let openings = self.openings(board)?;
        if openings.is_empty() {
            return Ok(Bounds::at_most(self.candidates(board)?));
        }
        let fitting = openings
            .iter()
            .filter(|(opening, _)| fits(opening.rights()));
        let none = GameSet::none(self.size());
        Ok(Bounds::exactly(
            fitting.fold(none, |all, (_, games)| all.or(games)),
        ))
    }
}
