//! Merging games into a tree of variations.

use std::collections::HashSet;

use super::{dropped, games_only};
use crate::{
    Database, Error, Game, NoticeKind, Output, PgnLayout, PgnOptions, Report,
    game::{
        Dropped,
        merge::{MergeError, MergeOrder, Merger, Written},
    },
    jobs::{
        Result, counted,
        input::Source,
        output::{Content, page},
        run::{Context, Entry, Job, Log, Requirements, Sink, Tables, Verdict},
    },
    lint::Finding,
    record::{Item, MAX_RECORD},
    syntax::{
        pgn::{MAX_DEPTH, MAX_TOKENS},
        sniff::Notation,
    },
    write::{
        self,
        pgn::{PgnStyle, StripCounts},
    },
};

/// About how much text a ply takes without annotations, for the progress.
const BYTES_PER_PLY: u64 = 6;

/// A notice names this many of the tags that are left out.
const MAX_NAMED_TAGS: usize = 12;

/// Merges games into one for each start position, as `chesskit merge` does.
///
/// The first game keeps its main line, and the moves that others add are variations. Each comment and
/// NAG of a move is kept once. A merged game has the tags that all its games share.
///
/// ```
/// use chesskit::{Database, Input, Output, jobs::Merge};
///
/// let games = Database::new([Input::text("1. d4 {Solid} *\n\n1. e4 e5 *\n\n1. e4 c5 *\n")]);
/// let mut text = Vec::new();
/// let report = Merge::default().run(games, Output::writer(&mut text))?;
/// assert!(text.ends_with(b"1. d4 { Solid } (1. e4 e5 (1... c5)) *\n\n"));
/// assert_eq!(report.selected, 3);
/// # Ok::<(), chesskit::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Merge {
    /// Ends every line after this many plies.
    pub max_plies: Option<usize>,
    /// Leaves out the lines that fewer games hold.
    pub min_games: u32,
    /// The order of the moves from one position. By default it is the order of the input, or by the
    /// number of games if `min_games` is above 0.
    pub order: Option<MergeOrder>,
    /// How to write the result. What they strip is removed before merging, and takes no memory.
    pub options: PgnOptions,
}

impl Merge {
    /// Merges the selected games of `database`, and writes the result in UTF-8.
    pub fn run(self, mut database: Database, output: Output<'_>) -> Result<Report> {
        // The games' own variations are stripped as they are read. Those that are written are
        // other games.
        let mut layout = self.options.clone();
        layout.style.strip.variations = false;
        let (mut out, style) = if output.is_page() {
            page::note_unused(&layout, &mut database);
            (
                output.open_page_of_pgn(&database, layout)?,
                PgnStyle::default(),
            )
        } else {
            if layout.chosen.width && layout.style.layout != PgnLayout::Wrapped {
                database.unused.push(super::format::UNUSED_WIDTH);
            }
            (output.open(&database, Content::Other)?, layout.style)
        };
        let job = GameReader {
            max_plies: self.max_plies,
            style: self.options.style,
        };
        let mut all = Gathered::default();
        let control = database.control();
        let mut log = database.run(job, &mut all)?;
        games_only::require_games(&log)?;

        // Unless rare lines are left out, writing takes about as long as reading.
        let mut to_write = 0;
        if self.min_games <= 1 {
            to_write = BYTES_PER_PLY * all.merger.plies();
        }
        control.expect_more(to_write);
        out.put(&all.remarks)?;
        let mut written = Written::default();
        let mut too_large = 0;
        let order = self.order.unwrap_or(match self.min_games {
            0 => MergeOrder::Input,
            _ => MergeOrder::Games,
        });
        for merged in all.merger.games(self.min_games, order) {
            let (plies_before, mut size) = (written.plies, 0);
            merged.write(&style, &mut written, |text| {
                log.check_cancelled()?;
                size += text.len();
                let step = to_write.min(text.len() as u64);
                to_write -= step;
                control.add_done(step);
                out.put(text)
            })?;
            // With its number and its share of the parentheses, a ply is up to two tokens.
            let tokens = 2 * (written.plies - plies_before);
            too_large += u64::from(size > MAX_RECORD || tokens > MAX_TOKENS as u64);
        }
        out.finish(&mut log)?;
        self.note_left_out(&all, written, &mut log);
        if too_large > 0 {
            let games = counted(too_large, "merged game");
            let text = format!("{games} may be too large to be read again; merge fewer plies");
            log.notice(NoticeKind::Remark, text);
        }
        if log.report.unreadable == 0 {
            let games = counted(log.report.selected, "game");
            let plies = dropped::plies(written.plies);
            let text = format!("{games} merged into {}, with {plies}", written.games);
            log.notice(NoticeKind::Summary, text);
        }
        Ok(log.report)
    }

    fn note_left_out(&self, all: &Gathered, written: Written, log: &mut Log) {
        dropped::note_stripped(log, all.stripped);
        if let Some(max) = self.max_plies {
            dropped::note_plies(log, all.cut, &format!("after ply {max}"));
        }
        let reason = format!("that fewer than {} games hold", self.min_games);
        dropped::note_plies(log, all.merger.left_out(written), &reason);
        if let rare @ 1.. = all.merger.start_count() - written.games {
            let starts = counted(rare as u64, "start position");
            log.notice(NoticeKind::Summary, format!("{starts} left out {reason}"));
        }
        let tags = &all.merger.differing_tags;
        if !tags.is_empty() {
            let mut names: Vec<&str> = tags.iter().map(String::as_str).collect();
            if names.len() > MAX_NAMED_TAGS {
                names.truncate(MAX_NAMED_TAGS);
                names.push("...");
            }
            let (count, names) = (counted(tags.len() as u64, "tag"), names.join(", "));
            let text = format!("{count} left out in which the games differ: {names}");
            log.notice(NoticeKind::Summary, text);
        }
    }
}

impl From<MergeError> for Error {
    fn from(error: MergeError) -> Error {
        Error::Request(match error {
            MergeError::TooLarge => "no more than four billion plies can be merged".to_owned(),
            MergeError::TooDeep => {
                format!("the merged variations would nest more than {MAX_DEPTH} deep")
            }
        })
    }
}

#[derive(Clone)]
struct GameReader {
    max_plies: Option<usize>,
    style: PgnStyle,
}

/// What an item gives to the result.
#[derive(Default)]
enum Contribution {
    Game(Box<Game>, StripCounts, Dropped),
    /// Text between games, as it is to be written.
    Remark(Vec<u8>, StripCounts),
    #[default]
    Nothing,
}

impl Job for GameReader {
    type Batch = ();
    type Note = Contribution;

    fn requirements(&self) -> Requirements {
        Requirements {
            tables: Tables::Read,
            drops_unselected: true,
            // An owned game is many times its text.
            read_size: 128 << 10,
            decodes_text: true,
            ..Requirements::default()
        }
    }

    fn step(
        &mut self,
        item: &Item<'_>,
        context: &mut Context<'_, Self>,
    ) -> Result<(Verdict, Contribution, Vec<Finding>)> {
        let strip = self.style.strip;
        let mut contribution = Contribution::Nothing;
        let (verdict, mut findings) = context.take(item, |_| {
            let Item::Game(record) = item else {
                return true;
            };
            let Some(mut game) = Game::from_record_without(record, strip) else {
                return false;
            };
            let cut = self.max_plies.map(|max| game.cut_after_ply(max));
            contribution =
                Contribution::Game(Box::new(game), strip.count(item), cut.unwrap_or_default());
            true
        });
        match *item {
            Item::Position(_) if verdict == Verdict::Taken => {
                return Ok((Verdict::Ignored, contribution, Vec::new()));
            }
            Item::Game(_) if verdict == Verdict::Taken => {
                games_only::add_warnings(item, !strip.variations, &mut findings);
            }
            Item::Between {
                text,
                tokens,
                notation: Notation::Pgn,
                ..
            } if verdict == Verdict::Ignored && !tokens.is_empty() => {
                let mut lines = Vec::new();
                write::pgn::between_games(&mut lines, text, tokens, &self.style);
                contribution = Contribution::Remark(lines, strip.count(item));
            }
            _ => {}
        }
        Ok((verdict, contribution, findings))
    }
}

#[derive(Default)]
struct Gathered {
    merger: Merger,
    /// The text between games, each piece once.
    remarks: Vec<u8>,
    known_remarks: HashSet<Vec<u8>>,
    stripped: StripCounts,
    cut: Dropped,
}

impl Sink<GameReader> for Gathered {
    fn start(&mut self, source: &Source, notation: Option<Notation>, log: &mut Log) -> Result<()> {
        games_only::note_position_lines(source, notation, log);
        Ok(())
    }

    fn entry(&mut self, entry: Entry<'_, GameReader>, _: &mut Log) -> Result<()> {
        match entry.note {
            Contribution::Game(game, stripped, cut) => {
                self.merger.add(&game)?;
                self.stripped += stripped;
                self.cut += cut;
            }
            Contribution::Remark(lines, stripped) => {
                self.stripped += stripped;
                if !self.known_remarks.contains(&lines) {
                    self.remarks.extend_from_slice(&lines);
                    self.known_remarks.insert(lines);
                }
            }
            Contribution::Nothing => {}
        }
        Ok(())
    }
}
