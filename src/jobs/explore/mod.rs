//! The moves that are played from a position, in games or in a book.

use std::cmp::Reverse;

use serde::Serialize;

use super::{
    games_only,
    results::{
        player::{Finder, Seats, Spellings},
        rating,
    },
};
use crate::{
    Color, Database, Move, MoveNotation, NoticeKind, Outcome, Position, Report, Variant,
    board::RepetitionKey,
    book::next_moves,
    fields,
    jobs::{
        Result, counted,
        input::Source,
        run::{Context, Entry, Job, Log, Requirements, Sink, Tables, Verdict},
    },
    lint::Finding,
    record::Item,
    syntax::sniff::Notation,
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
/// assert_eq!((&*moves[0].san, moves[0].games, moves[0].white), ("e4", 2, 1));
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

/// A move, and how the games that play it have ended. [`Explore`] has an example.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NextMove {
    /// The move in standard algebraic notation.
    pub san: String,
    /// The move as engines write it.
    pub uci: String,
    /// All games that play it, with or without a result.
    pub games: u64,
    /// Those that White won.
    pub white: u64,
    /// Those that were drawn.
    pub draws: u64,
    /// Those that Black won.
    pub black: u64,
    /// The mean rating of those who played it, as far as they have one.
    pub mover_elo: Option<f64>,
    /// The last year in which it was played.
    pub year: Option<i64>,
}

impl Explore {
    /// The next moves in the selected games: the commonest first, and among equals the earliest.
    pub fn games(&self, mut database: Database) -> Result<(Vec<NextMove>, Report)> {
        let job = MoveFinder {
            position: self.position.repetition_key(),
            variant: self.position.variant(),
            variations: games_only::uses_variations(&mut database, self.variations),
            mover: self.position.turn(),
            player: self.player.as_deref().map(Finder::new),
        };
        let mut found = Found {
            position: &self.position,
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
        let mut moves: Vec<NextMove> = found.moves.into_iter().map(|counted| counted.row).collect();
        moves.sort_by_key(|row| Reverse(row.games));
        Ok((moves, log.report))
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
    position: RepetitionKey,
    variant: Variant,
    variations: bool,
    mover: Color,
    player: Option<Finder>,
}

/// What became of a record.
enum Searched {
    Game {
        outcome: Outcome,
        mover_elo: Option<u32>,
        year: Option<i64>,
    },
    OtherVariant,
    Nothing,
}

impl Job for MoveFinder {
    type Batch = Vec<Move>;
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
        let (verdict, mut findings) = context.take_with(item, |out, candidate| {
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
                note = Searched::Game {
                    outcome: game.known_outcome(),
                    mover_elo: rating(record, self.mover),
                    year: fields::year(record),
                };
            }
            out.batch.extend(moves);
            Some(true)
        });
        if verdict == Verdict::Taken {
            games_only::add_warnings(item, self.variations, &mut findings);
        }
        Ok((verdict, (note, seats), findings))
    }
}

struct Found<'a> {
    position: &'a Position,
    moves: Vec<Counted>,
    other_variants: u64,
    spellings: Spellings,
}

struct Counted {
    played: Move,
    row: NextMove,
    /// The games in which the mover has a rating, and the sum of those ratings.
    rated_games: u64,
    ratings: u64,
}

impl Found<'_> {
    fn counted(&mut self, played: Move) -> &mut Counted {
        let known = self.moves.iter().position(|known| known.played == played);
        let index = known.unwrap_or(self.moves.len());
        if known.is_none() {
            let row = NextMove {
                san: MoveStyle::SAN.text(self.position, played),
                uci: uci(self.position, played),
                ..NextMove::default()
            };
            self.moves.push(Counted {
                played,
                row,
                rated_games: 0,
                ratings: 0,
            });
        }
        &mut self.moves[index]
    }
}

impl Sink<MoveFinder> for Found<'_> {
    fn start(&mut self, source: &Source, notation: Option<Notation>, log: &mut Log) -> Result<()> {
        games_only::note_position_lines(source, notation, log);
        Ok(())
    }

    fn entry(&mut self, entry: Entry<'_, MoveFinder>, _: &mut Log) -> Result<()> {
        let (searched, seats) = entry.note;
        self.spellings.add(seats);
        let Searched::Game {
            outcome,
            mover_elo,
            year,
        } = searched
        else {
            self.other_variants += u64::from(matches!(searched, Searched::OtherVariant));
            return Ok(());
        };
        for &played in &entry.batch[entry.range] {
            let Counted {
                row,
                rated_games,
                ratings,
                ..
            } = self.counted(played);
            if let Some(rating) = mover_elo {
                *rated_games += 1;
                *ratings += u64::from(rating);
                row.mover_elo = Some(*ratings as f64 / *rated_games as f64);
            }
            row.year = row.year.max(year);
            row.games += 1;
            match outcome {
                Outcome::Win(Color::White) => row.white += 1,
                Outcome::Win(Color::Black) => row.black += 1,
                Outcome::Draw => row.draws += 1,
                Outcome::Open => {}
            }
        }
        Ok(())
    }
}
