//! `chesskit fmt`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{ArgMatches, Args};

use crate::{
    CastlingStyle, EnPassantMode, PgnOptions,
    cli::{
        Status,
        args::{self, LayoutArgs, OutputArgs, ReadArgs, RecodeArgs, RuleArgs, SelectArgs},
        console,
        printer::Printer,
    },
    jobs::{Format, Revision, counted},
};

/// Rewrite games and positions in standard form, or as a web page
#[derive(Args)]
#[command(after_help = "\
Examples:
  chesskit fmt pasted.pgn
  chesskit fmt --strip comments,nags,variations games.pgn -o bare.pgn
  chesskit fmt --write --layout lines studies/
  chesskit fmt study.pgn -o study.html
  chesskit fmt --split-variations repertoire.pgn
  chesskit fmt --query 'cp_loss > 300' --mark 'The first blunder' games.pgn
  chesskit fmt --check games/
  chesskit fmt --write --ep-mode=legal suites/")]
pub(crate) struct Fmt {
    /// Files or directories [default: standard input]
    #[arg(value_name = "INPUT")]
    paths: Vec<PathBuf>,

    /// Write nothing, and exit with 1 if anything would change
    #[arg(long, conflicts_with_all = SelectArgs::FILTERS)]
    check: bool,

    /// Print what would change, as a patch
    #[arg(long, conflicts_with_all = SelectArgs::FILTERS)]
    diff: bool,

    /// Replace each file that changes, atomically
    #[arg(long, conflicts_with_all = ["check", "diff", "output"], conflicts_with_all = SelectArgs::FILTERS)]
    write: bool,

    /// `html` is one web page that replays the games and prints as a handout [default: by the
    /// extension of -o, else text]
    #[arg(long, value_parser = ["text", "html"])]
    format: Option<String>,

    /// The language of the piece letters to write in PGN
    #[arg(long, value_name = "CODE", default_value = "en")]
    to_lang: String,

    /// Rewrite en-passant fields, in FEN tags too
    #[arg(long, value_name = "MODE", value_parser = args::en_passant_mode())]
    ep_mode: Option<EnPassantMode>,

    /// Rewrite castling fields, in FEN tags too
    #[arg(long, value_name = "STYLE", value_parser = args::castling_style())]
    castling: Option<CastlingStyle>,

    /// Drop rights that the board rules out, and false marks such as `x` and `+`
    #[arg(long)]
    repair: bool,

    /// Put this comment on the first position of each game at which the query holds
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["check", "diff", "write"])]
    mark: Option<String>,

    /// Do not report the findings that are in this baseline; their records are still copied
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,

    /// Show no findings, only their count
    #[arg(short, long)]
    quiet: bool,

    #[command(flatten)]
    recode: RecodeArgs,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    layout: LayoutArgs,

    #[command(flatten)]
    cut: CutArgs,

    #[command(flatten)]
    rules: RuleArgs,

    #[command(flatten)]
    select: SelectArgs,

    #[command(flatten)]
    read: ReadArgs,
}

impl Fmt {
    pub(super) fn run(self, matches: &ArgMatches) -> Result<Status> {
        let mut job = Format::default();
        job.options = self.options()?;
        job.max_plies = self.cut.max_plies;
        job.drop_plies = self.cut.drop_plies.unwrap_or(0);
        job.split_variations = self.cut.split_variations;
        job.mark = self.mark.clone();
        job.html = self.format.as_ref().map(|format| format == "html");
        job.revision = self.revision();
        job.to_utf8 = self.recode.to_utf8();
        job.baseline = self.baseline.clone();
        let database = self
            .read
            .database(args::inputs(&self.paths)?)?
            .options(self.read.options()?.repair(self.repair));
        let database = self
            .rules
            .apply(database, |it, file| job.configure(it, file), matches)?;
        let database = self.select.apply(database)?;
        self.rules.note_rules_that_stay_off();
        let (printer, database) = Printer::attach(database);
        printer.set_quiet(self.quiet);
        let output = if self.diff {
            self.output.patch_output()
        } else {
            self.output.output()
        };
        let is_named_html = matches!(output.extension().as_deref(), Some("html" | "htm"));
        let treatment = if job.html.unwrap_or(is_named_html) {
            "marked as faulty on the page"
        } else {
            "copied unchanged"
        };
        let report = job.run(database, output)?;

        let status = printer.finish(&report, treatment);
        if report.files > 0 {
            let what = if self.write {
                "rewritten"
            } else {
                "would change"
            };
            console::note(format_args!("{} {what}", counted(report.files, "file")));
        }
        Ok(status.max(Status::faulty_if(self.check && report.files > 0)))
    }

    fn revision(&self) -> Option<Revision> {
        if self.write {
            Some(Revision::Write)
        } else if self.diff {
            Some(Revision::Diff)
        } else if self.check {
            Some(Revision::Check)
        } else {
            None
        }
    }

    fn options(&self) -> Result<PgnOptions> {
        let mut options = self.layout.options();
        if let Some(mode) = self.ep_mode {
            options = options.en_passant(mode);
        }
        if let Some(style) = self.castling {
            options = options.castling(style);
        }
        options.language(&self.to_lang).context("--to-lang")
    }
}

/// Fewer, more or other games than the input has.
#[derive(Args)]
#[command(next_help_heading = "Cutting")]
struct CutArgs {
    /// End every line after N plies; a game that is cut gets the result `*`
    #[arg(long, value_name = "N")]
    max_plies: Option<usize>,

    /// Start each game after N plies, from a FEN tag
    #[arg(long, value_name = "N")]
    drop_plies: Option<usize>,

    /// Write a game for each line of the variations
    #[arg(long)]
    split_variations: bool,
}
