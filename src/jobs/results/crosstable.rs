//! The cells of a crosstable: one for each opponent in a round robin, and else for each round.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Cell;

use super::event::{Encounter, Event};
use crate::syntax::order::Order;

/// A cell with more games than this against one opponent has only their total, as in `12½/20`.
const MAX_GAMES_IN_GRID: u64 = 8;
const MAX_GAMES_IN_ROUND: u64 = 2;

/// The columns that all events of a table need between them.
pub(super) struct Crosstable {
    /// The players of the largest round robin.
    opponents: usize,
    /// `None` is for the games whose round is not known.
    rounds: Vec<Option<u8>>,
}

impl Crosstable {
    pub(super) fn new(events: &[Event<'_>]) -> Crosstable {
        let (mut opponents, mut rounds) = (0, BTreeSet::new());
        for event in events {
            if event.is_round_robin {
                opponents = opponents.max(event.players.len());
            } else {
                let encounters = event.players.iter().flat_map(|player| &player.encounters);
                rounds.extend(encounters.map(|encounter| encounter.round));
            }
        }
        let mut rounds: Vec<Option<u8>> = rounds.into_iter().collect();
        rounds.order_by_key(Option::is_none);
        Crosstable { opponents, rounds }
    }

    pub(super) fn columns(&self) -> Vec<String> {
        let opponents = (1..=self.opponents).map(|number| number.to_string());
        let rounds = self.rounds.iter();
        let rounds = rounds.map(|round| round.map_or("R?".to_owned(), |round| format!("R{round}")));
        opponents.chain(rounds).collect()
    }

    /// For the player at this place of the event's ranking.
    pub(super) fn cells(&self, event: &Event<'_>, place: usize) -> Vec<Cell> {
        let encounters = &event.players[place].encounters;
        let mut cells = vec![Cell::Null; self.opponents + self.rounds.len()];
        if event.is_round_robin {
            for (opponent, games) in by_opponent(encounters.iter()) {
                if let Some(opponent) = opponent {
                    cells[opponent] = results(&games, false).into();
                }
            }
            cells[place] = "X".into();
            return cells;
        }
        for (cell, round) in cells[self.opponents..].iter_mut().zip(&self.rounds) {
            let opponents = by_opponent(encounters.iter().filter(|it| it.round == *round));
            let texts: Vec<String> = opponents
                .values()
                .map(|games| results(games, true))
                .collect();
            if !texts.is_empty() {
                *cell = texts.join(" ").into();
            }
        }
        cells
    }
}

fn by_opponent<'a>(
    encounters: impl Iterator<Item = &'a Encounter>,
) -> BTreeMap<Option<usize>, Vec<&'a Encounter>> {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for encounter in encounters {
        groups
            .entry(encounter.opponent)
            .or_default()
            .push(encounter);
    }
    groups
}

/// The games against one opponent. With `names_opponent`, each result follows the opponent's number
/// and the player's colour, as in `12w1`. The number is 0 for a bye.
fn results(encounters: &[&Encounter], names_opponent: bool) -> String {
    let opponent = encounters[0].opponent.map_or(0, |place| place + 1);
    let limit = if names_opponent {
        MAX_GAMES_IN_ROUND
    } else {
        MAX_GAMES_IN_GRID
    };
    if encounters.iter().map(|it| it.tally.games).sum::<u64>() > limit {
        let half_points: u64 = encounters.iter().map(|it| it.tally.half_points()).sum();
        let finished: u64 = encounters.iter().map(|it| it.tally.finished()).sum();
        let half = if half_points % 2 == 1 { "½" } else { "" };
        let total = format!("{}{half}/{finished}", half_points / 2);
        return if names_opponent {
            format!("{opponent} ({total})")
        } else {
            total
        };
    }
    let mut texts = Vec::new();
    for encounter in encounters {
        let sign = match encounter.result {
            None => '*',
            Some(result) => {
                let signs = if result.is_forfeit {
                    ['-', '½', '+']
                } else {
                    ['0', '½', '1']
                };
                signs[usize::from(result.half_points(encounter.side))]
            }
        };
        let color = ['w', 'b'][encounter.side as usize];
        let text = if names_opponent {
            format!("{opponent}{color}{sign}")
        } else {
            sign.to_string()
        };
        texts.extend((0..encounter.tally.games).map(|_| text.clone()));
    }
    texts.join(" ")
}
