//! Keeping the plies of a query's replay, so that a game which matches need not be replayed again.
//!
//! Whether a game matches is known only at its end. Copying its plies costs about a quarter of a
//! replay, so it is done only while that share of the recent games has matched.

use crate::{
    board::Position,
    query::{Candidate, Matches},
    record::Item,
    replay::{LineFault, Ply, Visitor},
};

/// So many of the latest 16 games must have matched.
const MIN_RECENT_MATCHES: u32 = 5;
/// A longer game is replayed again, which takes no memory.
const MAX_TOKENS: usize = 10_000;

#[derive(Clone, Default)]
pub(crate) struct Recorder {
    /// A bit for each of the latest games that were searched, which is set if the game matched.
    recent: u16,
    /// The first `count` are the game's. The others are overwritten by later games.
    plies: Vec<Ply>,
    count: usize,
    has_fault: bool,
}

impl Recorder {
    /// As [`Candidate::matches`]. If the plies have been kept they are returned too, with those of
    /// the variations, and then every move of the game is one of them.
    pub(crate) fn matches(
        &mut self,
        candidate: Candidate<'_>,
    ) -> Option<(Matches, Option<&[Ply]>)> {
        let is_short = |item: &Item<'_>| matches!(item, Item::Game(game) if game.syntax.tokens.len() <= MAX_TOKENS);
        let records = self.recent.count_ones() >= MIN_RECENT_MATCHES
            && !candidate.is_decided()
            && is_short(candidate.record().item);
        let matches = if records {
            self.count = 0;
            self.has_fault = false;
            candidate.replay(self)?.matches
        } else {
            candidate.matches()?
        };
        self.recent = self.recent << 1 | u16::from(matches.is_any());
        let plies = (records && !self.has_fault).then_some(&self.plies[..self.count]);
        Some((matches, plies))
    }

    #[cold]
    fn grow(&mut self, ply: &Ply) {
        self.plies.push(ply.clone());
    }
}

impl Visitor for Recorder {
    #[inline(always)]
    fn ply(&mut self, ply: &Ply) {
        match self.plies.get_mut(self.count) {
            Some(slot) => slot.clone_from(ply),
            None => self.grow(ply),
        }
        self.count += 1;
    }

    fn fault(&mut self, _: LineFault, _: usize, _: usize, _: usize, _: &Position) {
        self.has_fault = true;
    }
}
