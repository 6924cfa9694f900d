//! What a job asks of an index, and the parts of an input that the index picks for it.

use std::ops::{Add, AddAssign, Range};

use crate::{
    Outcome, Position, Selection, board::MoveCode, fields::FieldWatch,
    jobs::results::player::Finder,
};

/// What a job wants of the selected games.
#[derive(Clone, Default)]
pub(crate) enum Interest {
    /// It reads each of them.
    #[default]
    Games,
    Count,
    /// It sums up their moves from this position.
    MovesFrom(Box<Position>),
    /// It reads those in which a name is this player's, or is like it.
    Player(Finder),
}

/// The question to an index: which games have to be read?
#[derive(Clone)]
pub(crate) struct Search {
    pub(crate) selection: Selection,
    pub(crate) interest: Interest,
    /// The fields that the job looks for in all games, besides those of the selection.
    pub(crate) field_watch: FieldWatch,
}

/// How far some whole lines of an input reach.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extent {
    pub(crate) bytes: u64,
    pub(crate) lines: u64,
    pub(crate) records: u64,
}

impl Extent {
    /// What lies between `earlier` and this. `None` if it is not earlier.
    pub(crate) fn since(self, earlier: Extent) -> Option<Extent> {
        Some(Extent {
            bytes: self.bytes.checked_sub(earlier.bytes)?,
            lines: self.lines.checked_sub(earlier.lines)?,
            records: self.records.checked_sub(earlier.records)?,
        })
    }
}

impl Add for Extent {
    type Output = Extent;

    fn add(self, next: Extent) -> Extent {
        Extent {
            bytes: self.bytes + next.bytes,
            lines: self.lines + next.lines,
            records: self.records + next.records,
        }
    }
}

impl AddAssign for Extent {
    fn add_assign(&mut self, next: Extent) {
        *self = *self + next;
    }
}

/// A stretch of an input, of which the chunk holds only the parts that have to be read.
#[derive(Default)]
pub(crate) struct Picks {
    pub(crate) parts: Vec<Pick>,
    pub(crate) extent: Extent,
}

pub(crate) enum Pick {
    /// Whole items at this range of the chunk, and what comes before them in the stretch.
    Read { text: Range<usize>, before: Extent },
    /// This many games are not selected.
    Ignored(u64),
    /// This many games are selected, and the job needs no more of them than these moves, which are
    /// in the order of their first games.
    Counted(u64, Vec<(MoveCode, MoveResults)>),
}

/// How the games that play one move have ended.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct MoveResults {
    pub(crate) games: u64,
    /// By colour.
    pub(crate) wins: [u64; 2],
    pub(crate) draws: u64,
    /// The games in which the mover has a rating, and the sum of those ratings.
    pub(crate) rated_games: u64,
    pub(crate) ratings: u64,
    pub(crate) last_year: Option<i64>,
}

impl MoveResults {
    #[inline]
    pub(crate) fn of_game(outcome: Outcome, rating: Option<u32>, year: Option<i64>) -> MoveResults {
        MoveResults {
            games: 1,
            wins: crate::Color::ALL.map(|color| u64::from(outcome == Outcome::Win(color))),
            draws: u64::from(outcome == Outcome::Draw),
            rated_games: u64::from(rating.is_some()),
            ratings: rating.map_or(0, u64::from),
            last_year: year,
        }
    }
}

impl AddAssign for MoveResults {
    #[inline]
    fn add_assign(&mut self, more: MoveResults) {
        self.games += more.games;
        self.wins = [0, 1].map(|color| self.wins[color] + more.wins[color]);
        self.draws += more.draws;
        self.rated_games += more.rated_games;
        self.ratings += more.ratings;
        self.last_year = self.last_year.max(more.last_year);
    }
}
