//! A match of two players, whose games are paired by their openings.

use std::{
    collections::{HashMap, VecDeque, hash_map},
    hash::{DefaultHasher, Hash, Hasher},
};

use serde_json::Value as Cell;

use super::facts;
use crate::{
    Color, Database, Error, NoticeKind, Table,
    jobs::{
        Result, counted, games_only,
        input::Source,
        run::{Context, Entry, Job, Log, Requirements, Sink, Verdict},
    },
    lint::Finding,
    record::{Game, Item},
    results::{Estimate, GameResult, Tally, elo_difference},
    syntax::{pgn::TokenKind, sniff::Notation},
};

const COLUMNS: &str = "player opponent games wins draws losses score elo elo_error los pentanomial";

pub(super) fn run(database: Database) -> Result<(Table, Log)> {
    let mut found = Match::default();
    let mut log = database.run(OpeningReader, &mut found)?;
    games_only::require_games(&log)?;
    let mut table = Table::new(COLUMNS.split(' '));
    let Some([player, opponent]) = &found.players else {
        return Ok((table, log));
    };
    let tally = found.tally;
    let unfinished = tally.games - tally.finished();
    if unfinished > 0 {
        let text = format!(
            "{} without a result not counted",
            counted(unfinished, "game")
        );
        log.notice(NoticeKind::Remark, text);
    }
    let by_pairs = Estimate::of(&found.pentanomial);
    let single = tally.finished() - 2 * found.pentanomial.iter().sum::<u64>();
    if single > 0 {
        let text = match by_pairs {
            Some(_) => format!(
                "no partner with the same opening and colours reversed for {}, which `elo_error`, \
                 `los` and `pentanomial` leave out",
                counted(single, "game")
            ),
            None => "no opening is played with both colours, so `elo_error` and `los` go by games"
                .to_owned(),
        };
        log.notice(NoticeKind::Remark, text);
    }
    let estimate = by_pairs.or(Estimate::of(&[tally.losses, tally.draws, tally.wins]));
    if estimate.and_then(Estimate::elo_error) == Some(0.0) {
        let text = "the scores do not vary, so an `elo_error` of 0 means nothing; play more games";
        log.notice(NoticeKind::Remark, text);
    }
    table.push([
        player.as_str().into(),
        opponent.as_str().into(),
        tally.finished().into(),
        tally.wins.into(),
        tally.draws.into(),
        tally.losses.into(),
        tally.score().into(),
        tally.score().and_then(elo_difference).into(),
        estimate.and_then(Estimate::elo_error).into(),
        estimate.and_then(Estimate::los).into(),
        by_pairs
            .map(|_| Cell::from(found.pentanomial.to_vec()))
            .into(),
    ]);
    Ok((table, log))
}

/// A hash of the start position and the moves that are commented `book`.
fn opening(game: &Game<'_>) -> u64 {
    let mut hasher = DefaultHasher::new();
    game.start()
        .ok()
        .map(|start| start.repetition_key())
        .hash(&mut hasher);
    let (mut depth, mut last_move) = (0, None);
    for token in &game.syntax.tokens {
        match token.kind {
            TokenKind::Open => depth += 1,
            TokenKind::Close => depth -= 1,
            _ if depth > 0 => {}
            TokenKind::Move(_) => last_move = Some(token.span.of(game.text)),
            _ if token.comment(game.text).is_some_and(says_book) => {
                if let Some(text) = last_move.take() {
                    text.hash(&mut hasher);
                }
            }
            _ => {}
        }
    }
    hasher.finish()
}

fn says_book(comment: &[u8]) -> bool {
    let word = comment
        .trim_ascii_start()
        .split(|byte| !byte.is_ascii_alphabetic())
        .next();
    word.is_some_and(|word| word.eq_ignore_ascii_case(b"book"))
}

#[derive(Clone)]
struct OpeningReader;

struct MatchGame {
    names: [String; 2],
    result: Option<GameResult>,
    opening: u64,
}

impl Job for OpeningReader {
    type Batch = ();
    type Note = Option<MatchGame>;

    fn requirements(&self) -> Requirements {
        facts::requirements(false)
    }

    fn step(
        &mut self,
        item: &Item<'_>,
        context: &mut Context<'_, Self>,
    ) -> Result<(Verdict, Option<MatchGame>, Vec<Finding>)> {
        let mut found = None;
        let (verdict, findings) = facts::take_game(item, context, |_, game, candidate| {
            let record = candidate.record();
            let name = |side| {
                let name = facts::name(record, side).unwrap_or(b"?".into());
                String::from_utf8_lossy(name.trim_ascii()).into_owned()
            };
            found = candidate.matches()?.is_any().then(|| MatchGame {
                names: Color::ALL.map(name),
                result: facts::result(record, game),
                opening: opening(game),
            });
            Some(found.is_some())
        });
        Ok((verdict, found, findings))
    }
}

#[derive(Default)]
struct Match {
    /// Those of the first game. All counts are from the side of the first.
    players: Option<[String; 2]>,
    tally: Tally,
    /// The pairs that scored 0, 1/2, 1, 3/2 and 2 points.
    pentanomial: [u64; 5],
    /// For each opening, the half points of the games that wait for a partner. All have one colour.
    waiting: HashMap<u64, (Color, VecDeque<u8>)>,
}

impl Sink<OpeningReader> for Match {
    fn start(&mut self, source: &Source, notation: Option<Notation>, log: &mut Log) -> Result<()> {
        games_only::note_position_lines(source, notation, log);
        Ok(())
    }

    fn entry(&mut self, entry: Entry<'_, OpeningReader>, _: &mut Log) -> Result<()> {
        let Some(game) = entry.note else {
            return Ok(());
        };
        let [player, opponent] = &*self.players.get_or_insert_with(|| game.names.clone());
        let [white, black] = &game.names;
        let place = || format!("{}: record {}", entry.source.name, entry.number);
        let side = if white == black {
            return Err(Error::Request(format!(
                "{} has `{white}` on both sides, and a match needs two names",
                place()
            )));
        } else if (white, black) == (player, opponent) {
            Color::White
        } else if (black, white) == (player, opponent) {
            Color::Black
        } else {
            return Err(Error::Request(format!(
                "{} is `{white}` against `{black}`, but the match is `{player}` against \
                 `{opponent}`; select the games of two players",
                place()
            )));
        };
        self.tally += Tally::of(game.result, side, None);
        if let Some(result) = game.result {
            self.pair(game.opening, side, result.half_points(side));
        }
        Ok(())
    }
}

impl Match {
    fn pair(&mut self, opening: u64, side: Color, half_points: u8) {
        match self.waiting.entry(opening) {
            hash_map::Entry::Occupied(mut entry) if entry.get().0 != side => {
                let earlier = entry.get_mut().1.pop_front().unwrap_or_default();
                self.pentanomial[usize::from(earlier + half_points)] += 1;
                if entry.get().1.is_empty() {
                    entry.remove();
                }
            }
            entry => entry
                .or_insert((side, VecDeque::new()))
                .1
                .push_back(half_points),
        }
    }
}
