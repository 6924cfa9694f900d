//! One position out of a database, drawn and explained.

mod facts;
mod text;

use super::positions::move_words;
use crate::{
    Color, Database, Error, Openings, Report, Square, api,
    board::{Ending, Move, Position, Repetitions},
    jobs::{
        Result, counted,
        run::{Context, Entry, Job, Log, Requirements, Sink, Verdict},
    },
    lint::{Finding, rules},
    openings::LatestOpening,
    openings::Opening,
    record::{Game, Item},
    syntax::{Language, pgn::TagName, text::excerpt},
    write::{diagram::Highlight, svg},
};

/// A position with what led to it, as `chesskit show` draws it.
///
/// ```
/// use chesskit::{Color, Database, Input, jobs::Snapshot};
///
/// let (snapshot, _) = Snapshot::of(Database::new([Input::text("1. e4 e5 *")]), 1, Some(1))?;
/// let snapshot = snapshot.unwrap();
/// assert_eq!(snapshot.position().turn(), Color::Black);
/// assert!(snapshot.to_svg(Color::White).starts_with("<svg"));
/// # Ok::<(), chesskit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Snapshot {
    position: Position,
    /// The move that led here, and the position in which it was played.
    last: Option<(Position, Move)>,
    ending: Option<Ending>,
    record: u64,
    /// `None` for a position line.
    ply: Option<u32>,
    players: Option<String>,
    /// The last named opening that the moves so far have reached.
    opening: Option<Opening>,
    /// The plies that have been played on from the record's position.
    plies_played: usize,
    /// These three are what it takes to play on.
    repetitions: Repetitions,
    openings: Openings,
    language: &'static Language,
}

impl Snapshot {
    /// The position after `ply`, or else at the end, of a record. `record` counts from 1 among
    /// the records that the database selects.
    ///
    /// There is none if the record cannot be replayed before that point, and the report then says
    /// why.
    pub fn of(
        database: Database,
        record: u64,
        ply: Option<u32>,
    ) -> Result<(Option<Snapshot>, Report)> {
        if database.shard.is_some() {
            return Err(Error::request("one position cannot be divided into shards"));
        }
        let mut finder = Finder {
            wanted: record,
            selected: 0,
            found: None,
        };
        let has_selection = !database.selection.is_empty();
        let job = Snap {
            openings: database.openings.clone(),
            language: database
                .options
                .record
                .language
                .unwrap_or(Language::ENGLISH),
            ply,
        };
        let report = database.run(job, &mut finder)?.report;
        let is_explained = report.has_faults() || report.unreadable > 0;
        let missing = match (&finder.found, ply) {
            (None, _) if has_selection && finder.selected == 0 => {
                "no record is selected".to_owned()
            }
            (None, _) if has_selection => format!(
                "there is no record {record}: the selection has only {}",
                counted(finder.selected, "record")
            ),
            (None, _) => format!(
                "there is no record {record}: the input has {}",
                counted(report.records, "record")
            ),
            (Some(found), Some(wanted)) if found.ply.unwrap_or(0) < wanted => {
                format!(
                    "there is no ply {wanted}: the record ends at ply {}",
                    found.ply.unwrap_or(0)
                )
            }
            _ => return Ok((finder.found, report)),
        };
        if is_explained {
            Ok((None, report))
        } else {
            Err(Error::Request(missing))
        }
    }

    /// Plays on with SAN or UCI moves, which may have move numbers among them.
    ///
    /// ```
    /// use chesskit::{Database, Input, jobs::Snapshot};
    ///
    /// let (snapshot, _) = Snapshot::of(Database::new([Input::text("1. f3 e5 *")]), 1, None)?;
    /// assert!(snapshot.unwrap().play("2. g4 Qh4")?.position().is_check());
    /// # Ok::<(), chesskit::Error>(())
    /// ```
    pub fn play(mut self, moves: &str) -> Result<Snapshot> {
        for word in move_words(moves)? {
            let played = api::parse_move(&self.position, &word, self.language)
                .map_err(|error| Error::Request(format!("in the moves to play, {error}")))?;
            let after = self.position.after(played);
            self.repetitions.push(&after);
            self.ending = self.repetitions.ending(&after);
            self.opening = self.openings.find(&after).cloned().or(self.opening);
            self.last = Some((std::mem::replace(&mut self.position, after), played));
            self.plies_played += 1;
        }
        Ok(self)
    }

    /// The position.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// An image that needs no font and refers to nothing outside itself.
    pub fn to_svg(&self, bottom: Color) -> String {
        svg::image(&self.position, self.last_move(), bottom)
    }

    fn highlight(&self, square: Square) -> Option<Highlight> {
        Highlight::of(&self.position, self.last_move(), square)
    }

    fn last_move(&self) -> Option<Move> {
        self.last.as_ref().map(|&(_, last)| last)
    }

    fn of_position(position: Position, job: &Snap) -> Snapshot {
        Snapshot {
            plies_played: 0,
            repetitions: Repetitions::new(&position),
            openings: job.openings.clone(),
            language: job.language,
            opening: job.openings.find(&position).cloned(),
            ending: position.ending(),
            position,
            last: None,
            record: 0,
            ply: None,
            players: None,
        }
    }
}

#[derive(Clone)]
struct Snap {
    openings: Openings,
    language: &'static Language,
    ply: Option<u32>,
}

impl Snap {
    /// Says whether the whole main line can be played. A position before an illegal move is still
    /// worth showing, so `found` may be set in either case.
    fn game(&self, game: &Game<'_>, found: &mut Option<Snapshot>) -> bool {
        let (Ok(start), None) = (game.start(), game.damage()) else {
            return false;
        };

        let snapshot = found.insert(Snapshot::of_position(start.clone(), self));
        let mut plies = 0;
        let mut latest = LatestOpening::default();
        let main_line = game.main_line(&start, |ply| {
            if self.ply.is_none_or(|wanted| plies < wanted) {
                snapshot.repetitions.push(&ply.after);
                snapshot.position = ply.after.clone();
                snapshot.last = Some((ply.before(), ply.played()));
                latest.add(&self.openings, ply);
                plies += 1;
            }
        });
        let name = |side: TagName| game.tag(side).map(|tag| excerpt(&tag.text(game.text)));
        if let (Some(white), Some(black)) = (name(TagName::White), name(TagName::Black)) {
            snapshot.players = Some(format!("{white} vs {black}"));
        }
        if let Some(opening) = latest.opening {
            snapshot.opening = Some(opening.clone());
        }
        snapshot.ply = Some(plies);
        snapshot.ending = snapshot.repetitions.ending(&snapshot.position);
        main_line.is_some()
    }
}

impl Job for Snap {
    type Batch = ();
    /// Whether the item is a selected record, and its position.
    type Note = (bool, Option<Box<Snapshot>>);

    fn requirements(&self) -> Requirements {
        Requirements::default()
    }

    fn step(
        &mut self,
        item: &Item<'_>,
        context: &mut Context<'_, Snap>,
    ) -> Result<(Verdict, Self::Note, Vec<Finding>)> {
        let mut found = None;
        let (verdict, findings) = context.take(item, |_| match item {
            Item::Game(game) => self.game(game, &mut found),
            Item::Position(line) => {
                found = line
                    .position()
                    .map(|position| Snapshot::of_position(position, self));
                found.is_some()
            }
            _ => false,
        });
        // If the language is ambiguous, so is every move.
        let is_start_usable = self.ply.is_some()
            && findings
                .iter()
                .all(|finding| *finding.rule != rules::spelling::AMBIGUOUS_LANGUAGE);
        let found = found.filter(|_| verdict == Verdict::Taken || is_start_usable);
        let is_selected = verdict == Verdict::Taken
            || (verdict == Verdict::LeftOut
                && item.is_record()
                && context.selects(item) == Some(true));
        Ok((verdict, (is_selected, found.map(Box::new)), findings))
    }
}

struct Finder {
    wanted: u64,
    selected: u64,
    found: Option<Snapshot>,
}

impl Sink<Snap> for Finder {
    fn entry(&mut self, entry: Entry<'_, Snap>, log: &mut Log) -> Result<()> {
        let (true, snapshot) = entry.note else {
            return Ok(());
        };
        self.selected += 1;
        if self.selected == self.wanted {
            self.found = snapshot.map(|snapshot| Snapshot {
                record: entry.number,
                ..*snapshot
            });
            log.stop();
        } else {
            // The faults of other records are beside the point.
            *entry.verdict = Verdict::Ignored;
            entry.diagnostics.clear();
        }
        Ok(())
    }
}
