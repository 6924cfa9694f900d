//! The games between each two players in each round of one event, to find a board that was entered
//! twice.

use std::collections::HashMap;

use xxhash_rust::xxh3::xxh3_64;

use super::{
    Clash, Place,
    pairing::{Pairing, differ},
};
use crate::{
    record::Game,
    syntax::{
        order::Order,
        pgn::{Outcome, TagName, TokenKind},
    },
};

/// Later plies are not remembered, which keeps the memory for each game constant.
const MAX_PLIES: usize = 200;

/// Two games that share this many plies and a winner are hardly a coincidence.
const MANY_PLIES: usize = 20;

/// More games of two players in one round are not remembered, which keeps the work for each game
/// constant.
const MAX_ENTRIES: usize = 32;

/// Enough of a game's moves and result to recognise a second copy, in any notation or language.
#[derive(Clone, Debug)]
pub(crate) struct Sheet {
    /// A hash of the FEN tag.
    start: Option<u64>,
    /// The square to which each move of the main line goes.
    squares: Vec<u8>,
    outcome: Outcome,
}

impl Sheet {
    pub(super) fn of(game: &Game<'_>) -> Sheet {
        let mut squares = Vec::with_capacity(MAX_PLIES.min(game.syntax.plies as usize));
        let proved = game.syntax.proved_moves.iter().take(MAX_PLIES);
        squares.extend(proved.map(|known| known.0.to.index() as u8));
        let mut depth = 0;
        for token in &game.syntax.tokens {
            match token.kind {
                TokenKind::Open => depth += 1,
                TokenKind::Close => depth -= 1,
                TokenKind::Move(written) if depth == 0 && squares.len() < MAX_PLIES => {
                    squares.push(written.to.index() as u8);
                }
                _ => {}
            }
        }
        Sheet {
            start: game.raw(TagName::Fen).map(xxh3_64),
            squares,
            outcome: game.outcome(),
        }
    }

    /// The length of the shorter game, if the longer starts with all of it.
    fn shared_plies(&self, other: &Sheet) -> Option<usize> {
        let mut pairs = self.squares.iter().zip(&other.squares);
        let length = pairs.len();
        (self.start == other.start && pairs.all(|(one, other)| one == other)).then_some(length)
    }
}

struct Entry {
    /// The whole Round tag, as in `3.12`.
    label: Option<String>,
    /// Whether White is the first of the two players in the key.
    is_first_white: bool,
    date: Option<[Option<u32>; 3]>,
    sheet: Sheet,
    place: Place,
}

impl Entry {
    /// Whether both are one game. Double rounds, matches and tie-breaks give two players several
    /// games in a round, so the players and the round alone do not show that.
    fn repeats(&self, earlier: &Entry) -> bool {
        let shared_plies = self.sheet.shared_plies(&earlier.sheet);
        let has_same_colours = self.is_first_white == earlier.is_first_white;
        let label = self.label.as_ref();
        let Some(label) = label.filter(|_| self.label == earlier.label) else {
            // Players repeat a known drawing line, but not a loss.
            let is_draw = |entry: &Entry| entry.sheet.outcome == Outcome::Draw;
            return shared_plies >= Some(MANY_PLIES)
                && self.sheet.squares.len() == earlier.sheet.squares.len()
                && !(is_draw(self) && is_draw(earlier));
        };
        let names_one_board = label.contains('.') && self.sheet.start == earlier.sheet.start;
        match shared_plies {
            // Both games of a double round may stop after the same first move.
            Some(2..) => true,
            _ if !has_same_colours || differ(self.date, earlier.date) => false,
            Some(_) => true,
            None => names_one_board,
        }
    }
}

/// By the round without its last part, and the keys of the two players in their order.
#[derive(Default)]
pub(super) struct Boards(HashMap<[String; 3], Vec<Entry>>);

impl Boards {
    /// Notes a game. A clash is an earlier entry of the same game.
    pub(super) fn enter(&mut self, pairing: &Pairing, place: Place) -> Option<Clash> {
        let [Some(white), Some(black)] = &pairing.seats else {
            return None;
        };
        let label = pairing.round.as_deref().unwrap_or_default();
        let round = label.rsplit_once('.').map_or(label, |(round, _)| round);
        let mut keys = [&*white.key, &*black.key];
        keys.order();
        let entry = Entry {
            label: pairing.round.clone(),
            is_first_white: keys[0] == white.key,
            date: pairing.date.map(|date| date.parts()),
            sheet: pairing.sheet.clone(),
            place,
        };
        let key = [round, keys[0], keys[1]].map(str::to_owned);
        let entries = self.0.entry(key).or_default();
        let Some(earlier) = entries.iter().find(|earlier| entry.repeats(earlier)) else {
            if entries.len() < MAX_ENTRIES {
                // Most of these lists never get a second entry.
                entries.reserve_exact(1);
                entries.push(entry);
            }
            return None;
        };
        let difference = if entry.is_first_white != earlier.is_first_white {
            "with the colours swapped".to_owned()
        } else if entry.sheet.outcome != earlier.sheet.outcome {
            let [here, there] = [&entry, earlier].map(|entry| entry.sheet.outcome.text());
            format!("here as `{here}`, and as `{there}`")
        } else if entry.sheet.shared_plies(&earlier.sheet).is_none() {
            "with other moves".to_owned()
        } else {
            "here and".to_owned()
        };
        Some(Clash {
            message: format!(
                "the game of `{}` and `{}` is entered twice: {difference}",
                white.name.text, black.name.text
            ),
            other: earlier.place,
        })
    }
}
