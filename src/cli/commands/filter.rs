//! `chesskit filter`.

use std::{num::NonZeroU64, ops::ControlFlow, path::PathBuf};

use anyhow::{Result, anyhow};
use clap::{ArgGroup, Args};

use crate::{
    Position, Severity,
    board::Identity,
    cli::{
        Status,
        args::{self, OutputArgs, ReadArgs, SelectArgs},
        console, counted,
        drive::{Entry, Job, Run, Sink},
        gate::{Fate, Gate, OnInvalid},
        input::{self, Input, Source},
        output::{Output, Splitter},
    },
    lint::{self, Finding, Settings},
    query::Selection,
    record::{Fingerprint, Item, Sameness, Seen, Unread},
    syntax::{sniff::Notation, text::Charset},
    write,
};

/// Select, deduplicate and split records, leaving their bytes as they are
#[derive(Args)]
#[command(group = ArgGroup::new("split").requires("out_dir"), after_help = "\
Examples:
  chesskit filter --where 'player~Carlsen' --where 'Date>=2020' games.pgn
  chesskit filter --unique --valid games/ -o clean.pgn.zst
  chesskit filter --position 'rnbqkbnr/pp1ppppp/8/2p5/4P3/8/PPPP1PPP/RNBQKBNR w KQkq -' games.pgn
  chesskit filter --split-by ECO --out-dir openings games.pgn")]
pub(crate) struct Filter {
    /// Files or directories [default: standard input]
    #[arg(value_name = "INPUT")]
    paths: Vec<PathBuf>,

    /// Only records whose main line reaches this position
    #[arg(long, value_name = "FEN")]
    position: Option<String>,

    /// Only records without errors
    #[arg(long, conflicts_with = "invalid")]
    valid: bool,

    /// Only records with errors, and games of other variants
    #[arg(long)]
    invalid: bool,

    /// Only the first of records with the same players, start and moves; or with `=moves`, start and moves
    #[arg(long, value_name = "BY", num_args = 0..=1, require_equals = true, default_missing_value = "players", hide_possible_values = true)]
    #[arg(value_parser = args::word_of(&[("players", Sameness::Players), ("moves", Sameness::MovesAlone)]))]
    unique: Option<Sameness>,

    /// Write the records that would otherwise be dropped
    #[arg(long)]
    invert: bool,

    /// Start a new file after every N records
    #[arg(long, value_name = "N", group = "split")]
    split_every: Option<NonZeroU64>,

    /// Write a file for each value of this tag or opcode
    #[arg(long, value_name = "TAG", group = "split")]
    split_by: Option<String>,

    /// Where to put those files
    #[arg(
        long,
        value_name = "DIR",
        requires = "split",
        conflicts_with = "output"
    )]
    out_dir: Option<PathBuf>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    select: SelectArgs,

    #[command(flatten)]
    read: ReadArgs,
}

impl Filter {
    pub(super) fn run(self) -> Result<Status> {
        let parse = if self.read.options().chess960 {
            Position::from_chess960_fen
        } else {
            str::parse
        };
        let position = self
            .position
            .as_deref()
            .map(parse)
            .transpose()
            .map_err(|error| anyhow!("--position: {error}"))?;
        let inputs = input::expand(&self.paths, false)?;
        let job = Judge {
            selection: self.select.selection(),
            position: position.as_ref().map(Position::identity),
            validity: (self.valid || self.invalid).then_some(self.valid),
            sameness: self.unique,
            label_tag: self.split_by.clone(),
        };
        let destination = match &self.out_dir {
            Some(directory) => Destination::Parts(Splitter::new(
                directory,
                inputs.iter().filter_map(Input::path),
            )?),
            None => Destination::One(self.output.create()?),
        };
        let gate = Gate::new(OnInvalid::Report, self.select.limit);
        let mut sorter = Sorter {
            command: &self,
            destination,
            gate,
            seen: Seen::default(),
            taken: 0,
            endings: Vec::new(),
            extension: "",
            follows: Follows::Start(Vec::new()),
        };
        let status = Run::new(inputs, &self.read).drive(job, &mut sorter)?;
        match sorter.destination {
            Destination::One(out) => out.finish_unless(status)?,
            Destination::Parts(_) if status == Status::Failed => {
                console::note("no file is written, since an input could not be read")
            }
            Destination::Parts(splitter) => console::note(format_args!(
                "{} in {}",
                counted(sorter.taken, "record"),
                counted(splitter.finish()?, "file")
            )),
        }
        Ok(status.max(sorter.gate.finish("left out")))
    }
}

/// The data is the label of the item's file, and then its text.
struct Note {
    fate: Fate,
    label_length: usize,
    fingerprint: Option<Fingerprint>,
}

#[derive(Clone)]
struct Judge {
    selection: Selection,
    position: Option<Identity>,
    validity: Option<bool>,
    sameness: Option<Sameness>,
    label_tag: Option<String>,
}

impl Judge {
    /// `None` if the answer depends on moves that are in doubt.
    fn matches(&self, item: &Item<'_>) -> Option<bool> {
        let by_conditions = self.selection.selects(item);
        let is_valid = || {
            !lint::check(item, &Settings::default())
                .iter()
                .any(|finding| finding.severity == Severity::Error || finding.is_fatal)
        };
        if by_conditions == Some(false) || self.validity.is_some_and(|wanted| is_valid() != wanted)
        {
            return Some(false);
        }
        by_conditions?;
        self.position
            .as_ref()
            .map_or(Some(true), |wanted| reaches(item, wanted))
    }

    fn label(&self, item: &Item<'_>) -> Option<String> {
        let name = self.label_tag.as_ref()?;
        let value = match item {
            Item::Game(game) => game.value(name.as_bytes()).map(Vec::from),
            Item::Position(line) => line.value(name.as_bytes()),
            _ => None,
        };
        // No tag holds a line break, so no value shares the file of the records that have none.
        Some(value.map_or_else(
            || format!("no {name}\n"),
            |value| Charset::of(item.text()).decode(&value).into_owned(),
        ))
    }
}

fn reaches(item: &Item<'_>, wanted: &Identity) -> Option<bool> {
    match item {
        Item::Game(game) => {
            let start = game.start().ok()?;
            let mut is_reached = start.identity() == *wanted;
            game.main_line(&start, |ply| is_reached |= ply.after.identity() == *wanted)?;
            Some(is_reached)
        }
        Item::Position(line) => Some(line.position()?.identity() == *wanted),
        _ => None,
    }
}

impl Job for Judge {
    type Note = Note;

    fn item(&mut self, item: &Item<'_>, _: &Source, data: &mut Vec<u8>) -> (Note, Vec<Finding>) {
        let is_not_chess = match item {
            Item::Between { is_whole_input, .. } => {
                *is_whole_input && !lint::doubts(item).is_empty()
            }
            _ => matches!(
                item,
                Item::Unread {
                    reason: Unread::NotChess(_),
                    ..
                }
            ),
        };
        let fate = match item.is_record().then(|| self.matches(item)) {
            Some(Some(true)) => Fate::Taken,
            Some(None) => Fate::Invalid,
            _ if is_not_chess => Fate::Invalid,
            _ => Fate::Passed,
        };
        let label = self
            .label(item)
            .filter(|_| item.is_record())
            .unwrap_or_default();
        data.extend_from_slice(label.as_bytes());
        data.extend_from_slice(if is_not_chess { &[] } else { item.text() });
        let fingerprint = self
            .sameness
            .filter(|_| fate == Fate::Taken)
            .map(|sameness| Fingerprint::of_record(item, sameness));
        (
            Note {
                fate,
                label_length: label.len(),
                fingerprint,
            },
            if fate == Fate::Invalid {
                lint::doubts(item)
            } else {
                Vec::new()
            },
        )
    }
}

enum Destination {
    One(Output),
    Parts(Splitter),
}

/// Text between records goes where the record before it went, and at the start of an input, where the first one goes.
enum Follows {
    Start(Vec<u8>),
    Dropped,
    Part(usize),
}

struct Sorter<'a> {
    command: &'a Filter,
    destination: Destination,
    gate: Gate,
    seen: Seen,
    taken: u64,
    /// The last bytes of each file.
    endings: Vec<Vec<u8>>,
    extension: &'static str,
    follows: Follows,
}

impl Sorter<'_> {
    fn put(&mut self, part: usize, bytes: &[u8]) -> Result<()> {
        let ending = &mut self.endings[part];
        ending.extend_from_slice(&bytes[bytes.len().saturating_sub(4)..]);
        ending.drain(..ending.len().saturating_sub(4));
        match &mut self.destination {
            Destination::One(out) => out.put(bytes),
            Destination::Parts(splitter) => splitter.put(part, bytes),
        }
    }

    fn put_record(&mut self, label: &[u8], text: &[u8]) -> Result<()> {
        let part = match (&mut self.destination, self.command.split_every) {
            (Destination::One(_), _) => 0,
            (Destination::Parts(splitter), Some(size)) => {
                splitter.part(&format!("{:06}", self.taken / size + 1), self.extension)?
            }
            (Destination::Parts(splitter), None) => {
                splitter.part(&String::from_utf8_lossy(label), self.extension)?
            }
        };
        self.taken += 1;
        self.endings
            .resize(self.endings.len().max(part + 1), Vec::new());
        let follows = std::mem::replace(&mut self.follows, Follows::Part(part));
        // Records that were neighbours stay as they were. Others are kept apart.
        if !matches!(follows, Follows::Part(previous) if previous == part) {
            self.put(
                part,
                write::separator(&self.endings[part], self.extension == "pgn"),
            )?;
        }
        if let Follows::Start(preamble) = follows {
            self.put(part, &preamble)?;
        }
        self.put(part, text)
    }
}

impl Sink<Note> for Sorter<'_> {
    fn start(&mut self, source: &Source, notation: Option<Notation>) -> Result<()> {
        self.extension = match notation {
            Some(Notation::Positions) if source.settings.is_epd_file => "epd",
            Some(Notation::Positions) => "fen",
            _ => "pgn",
        };
        self.follows = Follows::Start(Vec::new());
        Ok(())
    }

    fn entry(&mut self, entry: Entry<'_, Note>) -> Result<ControlFlow<()>> {
        if self.gate.is_full() {
            return Ok(ControlFlow::Break(()));
        }
        let (label, text) = entry.data.split_at(entry.note.label_length);
        let mut fate = entry.note.fate;
        if entry.records == 0 {
            match &mut self.follows {
                Follows::Start(preamble) => preamble.extend_from_slice(text),
                Follows::Dropped => {}
                &mut Follows::Part(part) => self.put(part, text)?,
            }
            return Ok(self.gate.pass(fate, &entry));
        }
        if entry
            .note
            .fingerprint
            .is_some_and(|fingerprint| self.seen.repeat(fingerprint, ()).is_some())
        {
            fate = Fate::Passed;
        }
        // A record in doubt does not match, so the inverse has it, and the two together are the input.
        if self.command.invert {
            fate = if fate == Fate::Taken {
                Fate::Passed
            } else {
                Fate::Taken
            };
        }
        if fate == Fate::Taken {
            self.put_record(label, text)?
        } else {
            self.follows = Follows::Dropped
        }
        Ok(self.gate.pass(fate, &entry))
    }

    fn flush(&mut self) -> Result<ControlFlow<()>> {
        if let Destination::One(out) = &mut self.destination {
            out.flush()
        } else {
            Ok(ControlFlow::Continue(()))
        }
    }
}
