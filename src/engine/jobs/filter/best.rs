//! Choosing the best of records that are the same, which takes all of them to tell.

use super::index::Key;
use crate::{
    engine::{Control, Result, held, sorter::Sorter},
    record::{Game, Item},
    syntax::pgn::TokenKind,
    twins::{Families, Profile},
};

/// How good a copy is. Each count decides only if those before it are equal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    plies: u32,
    /// Comments with words, NAGs and the moves of variations; or the operations of a position.
    annotations: u32,
    /// Clocks and evaluations count here too.
    comment_bytes: u32,
}

impl Rank {
    pub(super) fn of(item: &Item<'_>) -> Rank {
        match item {
            Item::Game(game) => Rank::of_game(game),
            Item::Position(line) => Rank {
                annotations: line.operations.list.len() as u32,
                ..Rank::default()
            },
            _ => Rank::default(),
        }
    }

    fn of_game(game: &Game<'_>) -> Rank {
        let mut rank = Rank {
            plies: game.syntax.plies,
            ..Rank::default()
        };
        let mut moves = 0;
        for token in &game.syntax.tokens {
            if let Some(comment) = token.comment(game.text) {
                rank.annotations += u32::from(has_words(comment));
                // Not the spaces, which depend on how the lines are wrapped.
                let visible = comment.iter().filter(|byte| !byte.is_ascii_whitespace());
                rank.comment_bytes += visible.count() as u32;
            }
            moves += u32::from(matches!(token.kind, TokenKind::Move(_)));
            rank.annotations += u32::from(matches!(token.kind, TokenKind::Nag(..)));
        }
        rank.annotations += moves.saturating_sub(rank.plies);
        rank
    }
}

/// Whether there is more than commands such as `[%clk 0:03:00]`.
fn has_words(comment: &[u8]) -> bool {
    comment.split_inclusive(|&byte| byte == b']').any(|part| {
        let part = part.trim_ascii();
        !part.is_empty() && !part.starts_with(b"[%")
    })
}

/// Sorting brings together the records that may be the same, the best first. So only one family at
/// a time is in memory.
pub(super) struct Contest {
    sorter: Sorter,
    entrants: u64,
}

/// A bit for each record of a contest.
pub(super) struct Losers(Vec<u64>);

impl Losers {
    /// `entrant` counts from 0.
    pub(super) fn has(&self, entrant: u64) -> bool {
        self.0[(entrant / 64) as usize] >> (entrant % 64) & 1 == 1
    }
}

impl Contest {
    pub(super) fn new() -> Contest {
        Contest {
            sorter: Sorter::new(held::MEMORY / 2),
            entrants: 0,
        }
    }

    pub(super) fn enter(&mut self, key: &Key, rank: Rank) -> Result<()> {
        let mut order = Vec::with_capacity(28);
        order.extend_from_slice(&key.fingerprint.0.to_le_bytes());
        for count in [rank.plies, rank.annotations, rank.comment_bytes] {
            order.extend_from_slice(&(u32::MAX - count).to_be_bytes());
        }
        let mut profile = Vec::new();
        if let Some(known) = &key.profile {
            known.write(&mut profile);
        }
        let entrant = self.entrants.to_le_bytes();
        self.entrants += 1;
        self.sorter.push(&order, &[&entrant, &profile])
    }

    /// A record loses to a better one that has not lost itself.
    pub(super) fn losers(self, control: Control) -> Result<Losers> {
        let mut losers = vec![0; self.entrants.div_ceil(64) as usize];
        let mut sorted = self.sorter.finish(control)?;
        let mut fingerprint = None;
        let mut best = None;
        let mut other_winners = None;
        while let Some((order, value)) = sorted.next()? {
            let Some((entrant, profile)) = value.split_first_chunk() else {
                continue;
            };
            let (entrant, profile) = (u64::from_le_bytes(*entrant), Profile::read(profile));
            if fingerprint.as_ref() != order.first_chunk::<16>() {
                fingerprint = order.first_chunk().copied();
                best = profile;
                other_winners = None;
                continue;
            }
            if let (Some(best), Some(profile)) = (&best, &profile)
                && !best.is_twin_of(profile)
            {
                let (winners, family) = other_winners.get_or_insert_with(|| {
                    let mut winners = Families::default();
                    let family = winners.add_family();
                    (winners, family)
                });
                if !winners.has_twin(*family, profile) {
                    winners.insert(*family, profile);
                    continue;
                }
            }
            losers[(entrant / 64) as usize] |= 1 << (entrant % 64);
        }
        Ok(Losers(losers))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        record::{Items, ReadOptions},
        syntax::sniff::Notation,
    };

    #[test]
    fn length_comes_before_annotations_and_those_before_clocks() {
        let ranks = [
            "1. e4 *",
            "1. e4 {[%clk 0:03:00] [%eval 0.2]} *",
            "1. e4! *",
            "1. e4 {good} *",
            "1. e4 {[%clk 0:03:00] good} *",
            "1. e4 (1. d4 d5) *",
            "1. e4 e5 *",
        ]
        .map(|text| {
            let mut items = Items::default();
            Rank::of(&items.first(text.as_bytes(), Notation::Pgn, ReadOptions::default()))
        });
        assert!(ranks.is_sorted_by(|one, other| one < other), "{ranks:?}");
    }
}
