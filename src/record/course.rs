//! How a record's play ends, which for a game takes its whole main line to tell.

use super::{Game, Item};
use crate::{
    board::{Ending, Position, Repetitions},
    replay::{MainLine, Ply, Visitor},
};

pub(crate) struct Course {
    pub(crate) start: Position,
    pub(crate) end: Position,
    pub(crate) plies: u32,
    pub(crate) ending: Option<Ending>,
}

impl Course {
    /// Shows `each` the moves of the main line. A position line is a game without moves. `None` if the record is in doubt.
    #[inline]
    pub(crate) fn of(item: &Item<'_>, each: impl FnMut(&Ply)) -> Option<Course> {
        match item {
            Item::Game(game) => Course::of_game(game, each),
            Item::Position(line) => line.position().map(|end| Course {
                start: end.clone(),
                plies: 0,
                ending: end.ending(),
                end,
            }),
            _ => None,
        }
    }

    #[inline]
    fn of_game(game: &Game<'_>, mut each: impl FnMut(&Ply)) -> Option<Course> {
        let start = game.start().ok()?;
        let mut repetitions = Repetitions::new(&start);
        let main_line = game.main_line(&start, |ply| {
            repetitions.push(&ply.after);
            each(ply);
        })?;
        Some(Course {
            start,
            ending: repetitions.ending(&main_line.end),
            end: main_line.end,
            plies: main_line.plies,
        })
    }
}

impl Item<'_> {
    /// The position before any move. `None` if it is in doubt.
    #[inline]
    pub(crate) fn start(&self) -> Option<Position> {
        match self {
            Item::Game(game) => game.start().ok(),
            Item::Position(line) => line.position(),
            _ => None,
        }
    }

    /// Plays through the record, of which a position line is one without moves. `None` if it is in doubt.
    #[inline(always)]
    pub(crate) fn replay_from(
        &self,
        start: &Position,
        visitor: &mut impl Visitor,
    ) -> Option<MainLine> {
        match self {
            Item::Game(game) => game.visit(start, visitor),
            _ => Some(MainLine {
                end: start.clone(),
                plies: 0,
            }),
        }
    }

    /// As `replay_from`, from the record's own start, which it gives too.
    #[inline(always)]
    pub(crate) fn replay(&self, visitor: &mut impl Visitor) -> Option<(Position, MainLine)> {
        let start = self.start()?;
        let line = self.replay_from(&start, visitor)?;
        Some((start, line))
    }
}
