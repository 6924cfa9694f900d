//! How well each player of the annotated games has played.

use std::collections::BTreeMap;

use super::review::Scored;
use crate::{
    Color, Game, Table,
    fields::quality::{self, Judgement, SideQuality},
    syntax::order::Order,
};

/// What one game adds to the table, for White and for Black.
pub(super) struct GameFigures {
    names: [String; 2],
    qualities: [Option<SideQuality>; 2],
    /// By `Judgement`.
    errors: [[u64; 3]; 2],
}

impl GameFigures {
    /// The accuracy and the loss are those that the fields give for the annotated game.
    pub(super) fn of(game: &Game, line: &[Scored]) -> GameFigures {
        let scores = Vec::from_iter(line.iter().skip(1).map_while(|after| after.score));
        let start = quality::start_evaluation(game.start());
        GameFigures {
            names: ["White", "Black"].map(|side| match game.tag(side) {
                None | Some("" | "?") => format!("? ({side})"),
                Some(name) => name.to_owned(),
            }),
            qualities: quality::of_sides(game.start().turn(), start, &scores),
            errors: [[0; 3]; 2],
        }
    }

    pub(super) fn count(&mut self, mover: Color, judgement: Judgement) {
        self.errors[mover as usize][judgement as usize] += 1;
    }
}

/// Sums over the games of one player.
#[derive(Default)]
struct Totals {
    games: u64,
    accuracy: f64,
    acpl: i64,
    errors: [u64; 3],
}

#[derive(Default)]
pub(super) struct Players(BTreeMap<String, Totals>);

impl Players {
    /// A game counts for a player who has a scored move in it.
    pub(super) fn add(&mut self, game: GameFigures) {
        for (side, name) in game.names.into_iter().enumerate() {
            let Some(quality) = game.qualities[side] else {
                continue;
            };
            let totals = self.0.entry(name).or_default();
            totals.games += 1;
            totals.accuracy += quality.accuracy;
            totals.acpl += quality.acpl;
            for (total, count) in totals.errors.iter_mut().zip(game.errors[side]) {
                *total += count;
            }
        }
    }

    /// The accuracy and the loss are the means over a player's games. The most accurate comes first.
    pub(super) fn table(self) -> Table {
        let mut players = Vec::from_iter(self.0);
        let accuracy = |totals: &Totals| totals.accuracy / totals.games as f64;
        players.order_by(|(_, a), (_, b)| accuracy(b).total_cmp(&accuracy(a)));
        let mut table = Table::new([
            "player",
            "games",
            "accuracy",
            "acpl",
            "inaccuracies",
            "mistakes",
            "blunders",
        ]);
        for (name, totals) in players {
            let acpl = (totals.acpl as f64 / totals.games as f64).round() as i64;
            let figures = [
                name.into(),
                totals.games.into(),
                accuracy(&totals).into(),
                acpl.into(),
            ];
            table.push(figures.into_iter().chain(totals.errors.map(Into::into)));
        }
        table
    }
}
