//! `chesskit filter`.

use std::{
    io::{self, IsTerminal},
    num::NonZeroU64,
    path::PathBuf,
};

use anyhow::{Context, Result, anyhow, bail};
use clap::{ArgGroup, Args};

use crate::{
    cli::{
        Status,
        args::{self, OutputArgs, RecodeArgs, SourceArgs},
        console,
        printer::Printer,
    },
    jobs::{self, Keep, Sameness, counted},
};

/// Select, deduplicate and split records, leaving their bytes as they are
#[derive(Args)]
#[command(group = ArgGroup::new("split").requires("out_dir"), after_help = r#"Examples:
  chesskit filter --where 'player~Carlsen' --where 'Date>=2020' games.pgn
  chesskit filter --unique --valid games/ -o clean.pgn.zst
  chesskit filter --unique=twins --report dropped.csv database.pgn new/ -o all.pgn
  chesskit filter --position 'rnbqkbnr/pp1ppppp/8/2p5/4P3/8/PPPP1PPP/RNBQKBNR w KQkq -' games.pgn
  chesskit filter --count --query 'flip(holds(material("KRPvKR"), 4))' games.pgn
  chesskit filter --split-by ECO --out-dir openings games.pgn"#)]
pub(crate) struct Filter {
    /// Files or directories [default: standard input]
    #[arg(value_name = "INPUT")]
    paths: Vec<PathBuf>,

    /// Only records that reach this position; fields left off the end match anything
    #[arg(long, value_name = "FEN")]
    position: Option<String>,

    /// Only records that reach one of the positions in this FEN or EPD file
    #[arg(long, value_name = "FILE")]
    positions: Option<PathBuf>,

    /// Write only the number of the records
    #[arg(long, conflicts_with_all = ["split", "to_encoding"])]
    count: bool,

    /// Only records without errors
    #[arg(long, conflicts_with = "invalid")]
    valid: bool,

    /// Only records with errors, and games of unknown variants
    #[arg(long)]
    invalid: bool,

    /// Filter each file by itself, and replace those that change. None is ever emptied
    #[arg(long, conflicts_with_all = ["output", "count", "split"])]
    write: bool,

    #[command(flatten)]
    recode: RecodeArgs,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    duplicates: DuplicateArgs,

    #[command(flatten)]
    splitting: SplitArgs,

    #[command(flatten)]
    source: SourceArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Duplicates", group = ArgGroup::new("comparing").multiple(true))]
struct DuplicateArgs {
    /// Drop duplicates; BY is players (the default), twins, moves, start or end
    ///
    /// By `players`, games are the same if they have the same players, start and moves, unless a
    /// round, date, time, link or result tells them apart. `twins` also allows for respelled names
    /// and for games that are cut short. `moves` compares no tags, and `start` and `end` compare
    /// only the first or the last position. Write the value with `=`, as in --unique=twins.
    #[arg(long, value_name = "BY", num_args = 0..=1, require_equals = true)]
    #[arg(
        default_missing_value = "players",
        hide_possible_values = true,
        group = "comparing"
    )]
    #[arg(value_parser = args::words(Sameness::ALL, Sameness::name))]
    unique: Option<Sameness>,

    /// Which of the duplicates stays [default: best for twins, else first]
    ///
    /// `best` keeps the longest, and gives it the tags, result and annotations of the others.
    /// `first` keeps the first as it is, and any later copy that has more moves or annotations. If
    /// --unique is by moves, start or end, exactly one record stays, as it is.
    #[arg(long, value_name = "WHICH", requires = "unique")]
    #[arg(value_parser = args::words(&[Keep::First, Keep::Best], Keep::name))]
    keep: Option<Keep>,

    /// Only records that this file or directory lacks, compared as by --unique. A game with more
    /// moves or annotations than its copy there passes; repeatable
    #[arg(long, value_name = "FILE", group = "comparing")]
    not_in: Vec<PathBuf>,

    /// List each dropped record and the one that it matched, in a .csv, .tsv or .jsonl file
    #[arg(long, value_name = "FILE", requires = "comparing")]
    report: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Splitting")]
struct SplitArgs {
    /// Start a new file after every N records
    #[arg(long, value_name = "N", group = "split")]
    split_every: Option<NonZeroU64>,

    /// Write a file for each value of this field, tag or opcode. With `player`, a game goes to
    /// both of its players
    #[arg(long, value_name = "FIELD", group = "split")]
    split_by: Option<String>,

    /// Where to put those files
    #[arg(long, value_name = "DIR", requires = "split")]
    #[arg(conflicts_with = "output")]
    out_dir: Option<PathBuf>,

    /// Add to the files that are there
    #[arg(long, requires = "split")]
    append: bool,

    /// Replace the files that are there
    #[arg(long, requires = "split", conflicts_with = "append")]
    overwrite: bool,
}

impl Filter {
    /// Without its `=`, the value of `--unique` is taken for an input.
    fn sameness_among_paths(&self) -> Option<&'static str> {
        let is_missing_path = |word: &&str| {
            let mut paths = self.paths.iter();
            paths.any(|path| path.as_os_str() == *word && !path.exists())
        };
        Sameness::ALL
            .iter()
            .map(|it| it.name())
            .find(is_missing_path)
    }

    pub(super) fn run(self) -> Result<Status> {
        if let (Some(_), Some(word)) = (self.duplicates.unique, self.sameness_among_paths()) {
            bail!("there is no file `{word}`; did you mean `--unique={word}`?");
        }
        let mut job = jobs::Filter::default();
        job.valid = (self.valid || self.invalid).then_some(self.valid);
        job.unique = self.duplicates.unique;
        job.keep = self.duplicates.keep.unwrap_or_default();
        job.not_in = self.duplicates.not_in;
        job.report = self.duplicates.report;
        job.split_every = self.splitting.split_every;
        job.split_by = self.splitting.split_by;
        job.append = self.splitting.append;
        job.overwrite = self.splitting.overwrite;
        job.write = self.write;
        job.to_utf8 = self.recode.to_utf8();
        let mut database = self.source.database(&self.paths)?;
        if let Some(fen) = &self.position {
            database = database
                .reaching(fen)
                .map_err(|error| anyhow!("--position: {}", error.cause()))?;
        }
        if let Some(path) = &self.positions {
            database = database.reaching_any(path).context("--positions")?;
        }
        let (mut printer, database) = Printer::attach(database);
        let Some(directory) = &self.splitting.out_dir else {
            let report = if self.count {
                job.count(database, self.output.output())?
            } else {
                job.run(database, self.output.output())?
            };
            printer.end_progress();
            if self.write {
                console::note(format_args!("{} rewritten", counted(report.files, "file")));
            } else if io::stderr().is_terminal() && !self.count {
                let records = counted(report.records, "record");
                console::note(format_args!("{records} read, {} kept", report.selected));
            }
            return Ok(printer.finish(&report, "left out"));
        };
        let report = job.split(database, directory)?;
        if report.unreadable == 0 {
            console::note(format_args!(
                "{} in {}",
                counted(report.selected, "record"),
                counted(report.files, "file")
            ));
        }
        Ok(printer.finish(&report, "left out"))
    }
}
