//! The moves that are played from a position, in games or in a book.

use std::cmp::Reverse;

use super::{
    games_only,
    results::{
        player::{Finder, Seats, Spellings},
        rating,
    },
};
use crate::{
    Color, Database, Move, MoveNotation, NoticeKind, Position, Report, Table, Variant,
    board::{Identity, MoveCode},
    book::next_moves,
    fields,
    jobs::{
        Result, counted,
        input::{Interest, MoveResults, Source},
        run::{Context, Entry, Job, Log, Requirements, Sink, Tables, Verdict},
    },
    lint::Finding,
    record::Item,
    syntax::{order::Order, sniff::Notation},
    write::san::MoveStyle,
};

/// Lists the moves that follow a position, as `chesskit explore` does.
///
/// A game counts by whatever order of moves it gets there, and once for each different move that it
/// plays there. Nothing is kept for any other position.
///
/// ```
/// use chesskit::{Database, Input, jobs::Explore};
///
/// let games = Database::new([Input::text("1. d4 0-1\n\n1. e4 e5 1-0\n\n1. e4 c5 *\n")]);
/// let (moves, _) = Explore::default().games(games)?;
/// assert_eq!(moves.to_csv().lines().nth(1), Some("e4,e2e4,2,1,0,0,,"));
/// # Ok::<(), chesskit::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Explore {
    /// By default, the initial one of standard chess. Only games of its variant count.
    pub position: Position,
    /// Whether the moves of variations count too, with the result of their game. It is the same
    /// as [`Selection::in_variations`](crate::Selection::in_variations).
    pub variations: bool,
    /// Counts only the games in which this player, in any spelling, has the side that is to move.
    /// It is an error if the name fits several people, or nobody.
    pub player: Option<String>,
}

impl Explore {
    /// The next moves in the selected games: the commonest first, and among equals the earliest.
    ///
    /// | Column | Value |
    /// |---|---|
    /// | `san`, `uci` | The move |
    /// | `games` | All games that play it, with or without a result |
    /// | `white`, `draws`, `black` | Those that White won, that were drawn, and that Black won |
    /// | `mover_elo` | The mean rating of those who played it, as far as they have one |
    /// | `year` | The last year in which it was played |
    pub fn games(&self, mut database: Database) -> Result<(Table, Report)> {
        let job = MoveFinder {
            position: self.position.identity(),
            variant: self.position.variant(),
            variations: games_only::uses_variations(&mut database, self.variations),
            mover: self.position.turn(),
            player: self.player.as_deref().map(Finder::new),
        };
        database.interest = match (&job.player, job.variant) {
            (Some(player), _) => Interest::Player(player.clone()),
            (None, Variant::Standard) => Interest::MovesFrom(Box::new(self.position.clone())),
            _ => Interest::Games,
        };
        let mut found = Found {
            moves: Vec::new(),
            other_variants: 0,
            spellings: Spellings::default(),
        };
        let mut log = database.run(job, &mut found)?;
        games_only::require_games(&log)?;
        if let Some(player) = &self.player {
            found.spellings.conclude(player, &mut log)?;
        }
        if found.other_variants > 0 {
            let games = counted(found.other_variants, "game");
            let text = format!(
                "{games} left out whose variant is not {}",
                self.position.variant()
            );
            log.notice(NoticeKind::Dropped, text);
        }
        found
            .moves
            .order_by_key(|(_, results)| Reverse(results.games));
        let mut table = Table::new("san uci games white draws black mover_elo year".split(' '));
        for (code, results) in found.moves {
            let Some(played) = code.to_move(&self.position) else {
                continue;
            };
            let mover_elo = (results.rated_games > 0)
                .then(|| results.ratings as f64 / results.rated_games as f64);
            table.push([
                MoveStyle::SAN.text(&self.position, played).into(),
                uci(&self.position, played).into(),
                results.games.into(),
                results.wins[Color::White as usize].into(),
                results.draws.into(),
                results.wins[Color::Black as usize].into(),
                mover_elo.into(),
                results.last_year.into(),
            ]);
        }
        Ok((table, log.report))
    }
}

pub(crate) fn uci(position: &Position, played: Move) -> String {
    let style = MoveStyle {
        notation: MoveNotation::Uci,
        ..MoveStyle::SAN
    };
    style.text(position, played)
}

#[derive(Clone)]
struct MoveFinder {
    position: Identity,
    variant: Variant,
    variations: bool,
    mover: Color,
    player: Option<Finder>,
}

/// What became of a record.
#[derive(Default)]
enum Searched {
    /// The moves of one game, or of many that an index has counted.
    Moves(Vec<(MoveCode, MoveResults)>),
    OtherVariant,
    #[default]
    Nothing,
}

impl Job for MoveFinder {
    type Batch = ();
    type Note = (Searched, Seats);

    fn requirements(&self) -> Requirements {
        Requirements {
            tables: Tables::Read,
            drops_unselected: true,
            decodes_text: self.player.is_some(),
            ..Requirements::default()
        }
    }

    fn step(
        &mut self,
        item: &Item<'_>,
        context: &mut Context<'_, Self>,
    ) -> Result<(Verdict, Self::Note, Vec<Finding>)> {
        let mut note = Searched::Nothing;
        let mut seats = Seats::default();
        let (verdict, mut findings) = context.take_with(item, |_, candidate| {
            let record = candidate.record();
            if !candidate.matches()?.is_any() {
                return Some(false);
            }
            let Item::Game(game) = item else {
                return Some(false);
            };
            if let Some(player) = &mut self.player {
                seats = player.seats(record);
                if !seats.has_player(self.mover) {
                    return Some(false);
                }
            }
            let start = game.start().ok()?;
            if start.variant() != self.variant {
                note = Searched::OtherVariant;
                return Some(false);
            }
            let moves = next_moves(game, &start, &self.position, self.variations)?;
            if !moves.is_empty() {
                let (rating, year) = (rating(record, self.mover), fields::year(record));
                let results = MoveResults::of_game(game.known_outcome(), rating, year);
                let each = moves
                    .into_iter()
                    .map(|played| (MoveCode::of(played), results));
                note = Searched::Moves(each.collect());
            }
            Some(true)
        });
        if verdict == Verdict::Taken {
            games_only::add_warnings(item, self.variations, &mut findings);
        }
        Ok((verdict, (note, seats), findings))
    }

    fn counted(&self, moves: Vec<(MoveCode, MoveResults)>) -> Self::Note {
        (Searched::Moves(moves), Seats::default())
    }
}

struct Found {
    /// In the order of their first games.
    moves: Vec<(MoveCode, MoveResults)>,
    other_variants: u64,
    spellings: Spellings,
}

impl Sink<MoveFinder> for Found {
    fn start(&mut self, source: &Source, notation: Option<Notation>, log: &mut Log) -> Result<()> {
        games_only::note_position_lines(source, notation, log);
        Ok(())
    }

    fn entry(&mut self, entry: Entry<'_, MoveFinder>, _: &mut Log) -> Result<()> {
        let (searched, seats) = entry.note;
        self.spellings.add(seats);
        match searched {
            Searched::Moves(moves) => {
                for (code, results) in moves {
                    match self.moves.iter_mut().find(|(known, _)| *known == code) {
                        Some((_, sum)) => *sum += results,
                        None => self.moves.push((code, results)),
                    }
                }
            }
            Searched::OtherVariant => self.other_variants += 1,
            Searched::Nothing => {}
        }
        Ok(())
    }
}
