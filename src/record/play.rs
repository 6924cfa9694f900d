//! Playing through a record of either kind.

use super::Item;
use crate::{
    board::Position,
    replay::{MainLine, Visitor},
};

impl Item<'_> {
    /// The position before any move. `None` if it cannot be replayed.
    #[inline]
    pub(crate) fn start(&self) -> Option<Position> {
        match self {
            Item::Game(game) => game.start().ok(),
            Item::Position(line) => line.position(),
            _ => None,
        }
    }

    /// Plays through the record. A position line counts as a game without moves. `None` if it
    /// cannot be replayed.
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

    /// As `replay_from`, but from the record's own start position, which is returned too.
    #[inline(always)]
    pub(crate) fn replay(&self, visitor: &mut impl Visitor) -> Option<(Position, MainLine)> {
        let start = self.start()?;
        let line = self.replay_from(&start, visitor)?;
        Some((start, line))
    }
}
