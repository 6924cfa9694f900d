//! Making a Polyglot opening book of games.

mod read;
mod repertoire;
mod tally;

use std::io;

use self::tally::{PART_CAPACITY, Tally};
use crate::{
    Color, Database, NoticeKind, Outcome, Output, Report,
    book::{BookEntry, BookRules, MoveCount, holds, weigh},
    jobs::{
        Result, counted, dropped, games_only,
        input::Source,
        output::{Content, Writer},
        run::{Context, Entry, Job, Log, Requirements, Sink, Tables, Verdict},
    },
    lint::Finding,
    record::Item,
    syntax::sniff::Notation,
};

/// Writes a Polyglot opening book, as `chesskit book` does.
///
/// A move's weight is twice the mover's wins plus the draws, and at least 1 if a game without a
/// result plays it. A game that marks the move `?` or `??` adds no weight. A book holds standard
/// chess only, and a notice counts the other games. Past 96 MiB, the counts go to a temporary file.
///
/// ```
/// use chesskit::{Database, Input, Output, jobs::Book};
///
/// let mut job = Book::default();
/// job.max_plies = Some(1);
/// let mut book = Vec::new();
/// let games = Database::new([Input::text("1. e4 e5 1-0")]);
/// let report = job.run(games, Output::writer(&mut book))?;
/// assert_eq!(book[..8], 0x463b_9618_1691_fc9c_u64.to_be_bytes());
/// assert_eq!((book.len(), report.selected), (16, 1));
/// # Ok::<(), chesskit::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Book {
    /// Leaves out the moves after this many plies of a game.
    pub max_plies: Option<usize>,
    /// Leaves out the moves that fewer games play in their position.
    pub min_games: u32,
    /// Leaves out the other side's moves.
    pub side: Option<Color>,
    /// Whether the moves of variations count too. It is the same as
    /// [`Selection::in_variations`](crate::Selection::in_variations).
    pub variations: bool,
    /// Whether every move gets the weight 1, or 0 if any game marks it `?` or `??`.
    pub uniform: bool,
}

impl Book {
    /// Makes the book of the selected games of `database`.
    pub fn run(mut self, mut database: Database, output: Output<'_>) -> Result<Report> {
        self.variations = games_only::uses_variations(&mut database, self.variations);
        if output.is_terminal {
            let text = "a book is not text; name a file for it, such as book.bin";
            return Err(crate::Error::request(text));
        }
        let mut out = output.open(&database, Content::Other)?;
        let job = MoveCounter(BookRules {
            max_plies: self.max_plies,
            side: self.side,
            in_variations: self.variations,
        });
        let mut counts = Counts {
            tally: Tally::new(PART_CAPACITY),
            plies_left_out: 0,
            without_result: 0,
            other_rules: 0,
        };
        let control = database.control();
        let mut log = database.run(job, &mut counts)?;
        games_only::require_games(&log)?;
        self.note_left_out(&counts, &mut log);
        let summary = self.write(counts.tally.into_sums(control), &mut out, &mut log)?;
        out.finish(&mut log)?;
        if log.report.unreadable == 0 {
            log.notice(NoticeKind::Summary, summary);
        }
        Ok(log.report)
    }

    fn note_left_out(&self, counts: &Counts, log: &mut Log) {
        if counts.other_rules > 0 {
            let games = counted(counts.other_rules, "game");
            let text = format!("{games} left out, since a book holds only standard chess");
            log.notice(NoticeKind::Dropped, text);
        }
        if counts.plies_left_out > 0 {
            let mut kinds = Vec::new();
            kinds.extend(self.max_plies.map(|max| format!("moves after ply {max}")));
            kinds.extend(self.side.map(|side| format!("{}'s moves", !side)));
            kinds.extend((!self.variations).then(|| "variations".to_owned()));
            kinds.push("null moves".to_owned());
            let plies = dropped::plies(counts.plies_left_out);
            let text = format!("{plies} left out ({})", kinds.join(", "));
            log.notice(NoticeKind::Summary, text);
        }
        if counts.without_result > 0 && !self.uniform {
            let games = counted(counts.without_result, "game");
            let text = format!(
                "the moves of {games} without a result have the weight 1, unless other games give them more"
            );
            log.notice(NoticeKind::NoWeight, text);
        }
    }

    /// Returns a sentence on what has been written.
    fn write(
        &self,
        parts: impl Iterator<Item = io::Result<Vec<MoveCount>>>,
        out: &mut Writer<'_>,
        log: &mut Log,
    ) -> Result<String> {
        let (mut positions, mut moves, mut rare, mut mistakes) = (0, 0, 0, 0);
        let mut entries: Vec<[u8; BookEntry::SIZE]> = Vec::new();
        for sums in parts {
            log.check_cancelled()?;
            let mut sums = sums?;
            let all = sums.len();
            sums.retain(|sum| sum.games >= self.min_games);
            rare += (all - sums.len()) as u64;
            moves += sums.len() as u64;
            let is_barred = |sum: &&MoveCount| sum.is_mistake && sum.weight(self.uniform) == 0;
            mistakes += sums.iter().filter(is_barred).count() as u64;
            entries.clear();
            for position in sums.chunk_by_mut(|a, b| a.key == b.key) {
                positions += 1;
                entries.extend(weigh(position, self.uniform).map(BookEntry::to_bytes));
            }
            out.put(entries.as_flattened())?;
        }
        if mistakes > 0 {
            let text = format!(
                "the weight is 0 for {} marked `?` or `??`",
                counted(mistakes, "move")
            );
            log.notice(NoticeKind::Summary, text);
        }
        if rare > 0 {
            let (rare, least) = (counted(rare, "move"), self.min_games);
            let text = format!("{rare} left out that fewer than {least} games play");
            log.notice(NoticeKind::Summary, text);
        }
        Ok(format!(
            "the book has {} in {}, from {}",
            counted(moves, "move"),
            counted(positions, "position"),
            counted(log.report.selected, "game")
        ))
    }
}

#[derive(Clone)]
struct MoveCounter(BookRules);

/// What became of a record.
#[derive(Default)]
enum Counted {
    Game {
        plies_left_out: u64,
        is_open: bool,
    },
    OtherRules,
    #[default]
    Nothing,
}

impl Job for MoveCounter {
    type Batch = Vec<MoveCount>;
    type Note = Counted;

    fn requirements(&self) -> Requirements {
        Requirements {
            tables: Tables::Read,
            drops_unselected: true,
            ..Requirements::default()
        }
    }

    fn step(
        &mut self,
        item: &Item<'_>,
        context: &mut Context<'_, Self>,
    ) -> Result<(Verdict, Counted, Vec<Finding>)> {
        let mut note = Counted::Nothing;
        let (verdict, mut findings) = context.take_with(item, |out, candidate| {
            let (true, Item::Game(game)) = (candidate.matches()?.is_any(), item) else {
                return Some(false);
            };
            let start = game.start().ok()?;
            if !holds(&start) {
                note = Counted::OtherRules;
                return Some(false);
            }
            note = Counted::Game {
                plies_left_out: self.0.count(game, &start, out.batch)?,
                is_open: game.known_outcome() == Outcome::Open,
            };
            Some(true)
        });
        if verdict == Verdict::Taken {
            games_only::add_warnings(item, self.0.in_variations, &mut findings);
        }
        Ok((verdict, note, findings))
    }
}

struct Counts {
    tally: Tally,
    plies_left_out: u64,
    without_result: u64,
    other_rules: u64,
}

impl Sink<MoveCounter> for Counts {
    fn start(&mut self, source: &Source, notation: Option<Notation>, log: &mut Log) -> Result<()> {
        games_only::note_position_lines(source, notation, log);
        Ok(())
    }

    fn entry(&mut self, entry: Entry<'_, MoveCounter>, _: &mut Log) -> Result<()> {
        match entry.note {
            Counted::Game {
                plies_left_out,
                is_open,
            } => {
                self.plies_left_out += plies_left_out;
                self.without_result += u64::from(is_open);
            }
            Counted::OtherRules => self.other_rules += 1,
            Counted::Nothing => {}
        }
        for &count in &entry.batch[entry.range] {
            self.tally.add(count)?;
        }
        Ok(())
    }
}
