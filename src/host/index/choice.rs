//! Which games of one segment a search reads, and what it learns of the others.

use std::{io, ops::Range};

use super::{
    bytes::damaged,
    parts::{self, GAMES_PER_PAGE, GameResult},
    segment::Segment,
};
use crate::{
    Color, Position,
    board::MoveCode,
    jobs::input::{Extent, Interest, MoveResults, Pick, Search},
    query::{Catalogue, GameSet, Rights},
};

/// When a field is in no game, the tags of this many games suggest what was meant.
const FIRST_GAMES: usize = 100;

pub(super) struct Choice {
    segment: Segment,
    read: GameSet,
    /// The games that are selected, and of which the job needs no more than the index has.
    counted: GameSet,
    moves: Option<NextMoves>,
    /// The number of the latest page of places, and those places.
    places: Option<(usize, Vec<Extent>)>,
}

/// What the games play from one position.
struct NextMoves {
    mover: Color,
    codes: Vec<MoveCode>,
    /// The games that play a move, and for each game the index of its code.
    games: GameSet,
    played: Vec<u8>,
    results: Vec<u8>,
}

impl Choice {
    pub(super) fn new(segment: Segment, search: &mut Search) -> io::Result<Choice> {
        let bounds = search.selection.plan(&segment)?;
        let (mut wanted, mut counted) = (bounds.possible, GameSet::none(segment.size()));
        let mut moves = None;
        match &mut search.interest {
            Interest::Games => {}
            Interest::Count => counted = bounds.sure,
            Interest::Player(player) => {
                let mut named = |tag| segment.with_tag(tag, &mut |name| player.heeds(name));
                if let (Some(white), Some(black)) = (named("White")?, named("Black")?) {
                    wanted = wanted.and(&white.or(&black));
                }
            }
            Interest::MovesFrom(position) => {
                let unknown;
                (moves, unknown) = NextMoves::of(&segment, position)?;
                counted = bounds.sure.without(&unknown);
                if search.selection.searches_variations() {
                    counted = counted.without(&segment.with_variations()?);
                }
            }
        }
        Ok(Choice {
            read: wanted.without(&counted).or(&segment.set(parts::ODD)?),
            segment,
            counted,
            moves,
            places: None,
        })
    }

    pub(super) fn size(&self) -> usize {
        self.segment.size()
    }

    /// The games to read. A field that no game has is reported, so while one has not been met, these
    /// include the games in which a reader of the whole file could meet it first.
    pub(super) fn games_to_read(&self, search: &Search, is_first: bool) -> io::Result<GameSet> {
        let watches = [&search.selection.field_watch, &search.field_watch];
        let mut games = self.read.clone();
        if watches.iter().any(|watch| watch.awaits_any()) {
            games = games.or(&self.segment.set(parts::EXAMPLES)?);
            if is_first {
                (0..FIRST_GAMES).for_each(|game| games.insert(game));
            }
        }
        if watches.iter().any(|watch| watch.awaits_comments()) {
            games = games.or(&self.segment.set(parts::WITH_COMMENTS)?);
        }
        Ok(games)
    }

    /// The extent before a game, within the segment. The game may be the one after the last.
    pub(super) fn place(&mut self, game: usize) -> io::Result<Extent> {
        if game == self.size() {
            return Ok(self.segment.listing.extent);
        }
        let page = game / GAMES_PER_PAGE;
        let (_, places) = match &mut self.places {
            Some(known) if known.0 == page => known,
            other => other.insert((page, self.segment.places(page)?)),
        };
        Ok(places[game % GAMES_PER_PAGE])
    }

    /// Says what the job gets in place of some games that are not read.
    pub(super) fn pass_over(&self, games: Range<usize>, picks: &mut Vec<Pick>) {
        let counted = self.counted.count_in(games.clone());
        // The counted games come first, since the others may pass the last record that is wanted.
        if counted > 0 {
            let moves = self.moves.as_ref();
            let moves = moves.map(|moves| moves.results(games.clone(), &self.counted));
            picks.push(Pick::Counted(counted as u64, moves.unwrap_or_default()));
        }
        if counted < games.len() {
            picks.push(Pick::Ignored((games.len() - counted) as u64));
        }
    }
}

impl NextMoves {
    /// The moves that the index knows, and the games that may play others.
    fn of(segment: &Segment, position: &Position) -> io::Result<(Option<NextMoves>, GameSet)> {
        let openings = segment.openings(position.placement())?;
        if openings.is_empty() {
            return Ok((None, segment.candidates(position.placement())?));
        }
        let size = segment.size();
        let mut moves = NextMoves {
            mover: position.turn(),
            codes: Vec::new(),
            games: GameSet::none(size),
            played: vec![0; size],
            results: segment.part(parts::RESULTS)?,
        };
        if moves.results.len() != size * size_of::<GameResult>() {
            return Err(damaged());
        }
        // A game that comes back and plays another move is read, which gives the order of the two.
        let mut with_two = GameSet::none(size);
        for (opening, games) in openings {
            if opening.rights() == Rights::of(position) && opening.next != MoveCode::NONE {
                let index = u8::try_from(moves.codes.len()).map_err(|_| damaged())?;
                moves.codes.push(opening.next);
                games
                    .members(0..size)
                    .for_each(|game| moves.played[game] = index);
                with_two = with_two.or(&games.clone().and(&moves.games));
                moves.games = moves.games.or(&games);
            }
        }
        Ok((Some(moves), with_two))
    }

    /// The results of each move in those of `games` that are `counted`.
    fn results(&self, games: Range<usize>, counted: &GameSet) -> Vec<(MoveCode, MoveResults)> {
        let mut sums = vec![MoveResults::default(); self.codes.len()];
        let mut order = Vec::new();
        let results = self.results.as_chunks().0;
        self.games.members(games).for_each(|game| {
            if counted.has(game) {
                let index = usize::from(self.played[game]);
                if sums[index].games == 0 {
                    order.push(index);
                }
                sums[index] += GameResult(results[game]).for_mover(self.mover);
            }
        });
        order
            .iter()
            .map(|&index| (self.codes[index], sums[index]))
            .collect()
    }
}
