//! `chesskit validate`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::{ArgMatches, Args};

use crate::{
    Database, EnPassantMode, Input, Validator,
    cli::{
        Status,
        args::{self, OutputArgs, ReadArgs, RuleArgs},
        console::{self, Palette},
        printer::Printer,
        report::{Format, Listing, Shown},
        streams,
    },
    jobs::{self, Revision},
};

/// Report what is wrong with PGN, FEN and EPD
#[derive(Args)]
#[command(after_help = "\
Examples:
  chesskit validate games.pgn
  chesskit validate games/ --format github --baseline known.json
  chesskit validate --fix --deny missing-check games/
  chesskit validate --ep-mode=legal 'k3r3/8/8/3pP3/8/8/8/4K3 w - d6 0 2'")]
pub(crate) struct Validate {
    /// Files, directories or FENs [default: standard input]
    #[arg(value_name = "INPUT")]
    paths: Vec<PathBuf>,

    /// How to report [default: by the extension of -o, else human]
    #[arg(long, value_enum)]
    format: Option<Format>,

    /// Let warnings give exit status 1 too
    #[arg(long)]
    strict: bool,

    /// Require this en-passant convention
    #[arg(long, value_name = "MODE", value_parser = args::en_passant_mode())]
    ep_mode: Option<EnPassantMode>,

    /// Fix spelling in place, and report what remains
    #[arg(long)]
    fix: bool,

    /// Print what --fix would change, as a patch
    #[arg(long)]
    diff: bool,

    /// Let the findings in FILE pass
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,

    /// Write this run's findings to the baseline
    #[arg(long, requires = "baseline", conflicts_with = "diff")]
    update_baseline: bool,

    /// Show at most N findings, and count all [default for human: 20 per rule]
    #[arg(long, value_name = "N")]
    max_findings: Option<u64>,

    /// Show no findings, only their count
    #[arg(short, long)]
    quiet: bool,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    rules: RuleArgs,

    #[command(flatten)]
    table: args::TableArgs,

    #[command(flatten)]
    read: ReadArgs,
}

impl Validate {
    pub(super) fn run(self, matches: &ArgMatches) -> Result<Status> {
        let inputs = args::inputs_or_fens(&self.paths)?;
        let mut job = jobs::Validate::default();
        job.fix = self.fix;
        job.revision = self.revision(&inputs)?;
        job.baseline = self.baseline.clone();
        job.update_baseline = self.update_baseline;
        let database = self.table.apply(self.read.database(inputs)?);
        let mut database = self.rules.apply(database, Database::configure, matches)?;
        if let Some(mode) = self.ep_mode {
            database = database.rules(&Validator::new().en_passant(mode));
        }
        if let Some(path) = &self.baseline {
            database = database.protect(path);
        }
        let text = match job.revision {
            Some(Revision::Diff) => Some(streams::patch_on_stdout()),
            None if self.fix => Some(streams::stdout()),
            _ => None,
        };
        let mut listing = self.listing(text.is_some(), &database)?;
        let text = text.unwrap_or_else(|| crate::Output::writer(std::io::sink()));
        let (mut printer, database) = Printer::attach(database);
        let totals = job.run(database, text, &mut listing)?;
        printer.end_progress();
        if totals.stale > 0 {
            let stale = totals.stale;
            console::note(format_args!(
                "the baseline has stale entries ({stale}); `--update-baseline` drops them"
            ));
        }
        listing.finish(&totals, self.fix)?;
        if totals.unreadable > 0 {
            return Ok(Status::Failed);
        }
        Ok(Status::faulty_if(
            totals.errors > 0 || (self.strict && totals.warnings > 0),
        ))
    }

    fn revision(&self, inputs: &[Input]) -> Result<Option<Revision>> {
        let streams = inputs.iter().filter(|input| input.is_stream()).count();
        Ok(match streams {
            _ if self.diff => Some(Revision::Diff),
            _ if !self.fix || streams == inputs.len() => None,
            0 => Some(Revision::Write),
            _ => bail!(
                "--fix takes either files, which it rewrites, or standard input, which it prints"
            ),
        })
    }

    fn listing(&self, prints_text: bool, database: &Database) -> Result<Listing> {
        // A patch or the fixed text has standard output to itself.

        let (output, palette) = if prints_text && !self.output.is_given() {
            (streams::stderr(), Palette::stderr())
        } else {
            (self.output.output(), self.output.palette())
        };
        let by_extension = output.extension().as_deref().and_then(Format::of_extension);
        let format = self.format.or(by_extension).unwrap_or(Format::Human);
        let shown = match self.max_findings {
            _ if self.quiet => Shown::None,
            Some(cap) => Shown::AtMost(cap),
            None => Shown::AsFormatSays,
        };
        let out = output.create(database)?;
        let mut listing = Listing::new(out, format, format.reporter(palette, self.strict), shown);
        listing.omits_fixable = self.diff && format == Format::Human;
        Ok(listing)
    }
}
