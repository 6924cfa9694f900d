//! `chesskit perft`.

use std::{ops::ControlFlow, path::PathBuf};

use anyhow::Result;
use clap::Args;

use crate::{
    Database, Diagnostic, Error, Writer,
    cli::{
        Status,
        args::{self, OutputArgs, ReadArgs},
        console::Palette,
        printer::{self, Printer},
        report,
    },
    jobs::{self, FindingSink, Snapshot, counted},
};

/// Count move paths, or verify a perft suite
#[derive(Args)]
#[command(after_help = "\
Examples:
  chesskit perft --depth 5
  chesskit perft --depth 3 --divide '8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1'
  chesskit perft --depth 2 --divide --moves 'e2e4 c7c5'
  chesskit perft --suite perftsuite.epd --depth 4")]
pub(crate) struct Perft {
    /// A FEN, or a file whose first record gives the position
    #[arg(
        value_name = "FEN",
        default_value = "startpos",
        conflicts_with = "suite"
    )]
    position: PathBuf,

    /// How many plies; with --suite, the deepest count to verify
    #[arg(long, value_name = "N", required_unless_present = "suite", value_parser = clap::value_parser!(u8).range(..=i64::from(jobs::Perft::MAX_DEPTH)))]
    depth: Option<u8>,

    /// Play these SAN or UCI moves first
    #[arg(long, conflicts_with = "suite")]
    moves: Option<String>,

    /// List the count after each legal move, as Stockfish does
    #[arg(long, conflicts_with = "suite")]
    divide: bool,

    /// Verify the operations `D1 20`, `D2 400` and so on of an EPD file
    #[arg(long, value_name = "FILE")]
    suite: Option<PathBuf>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    read: ReadArgs,
}

impl Perft {
    pub(super) fn run(self) -> Result<Status> {
        let inputs = match &self.suite {
            Some(path) => args::inputs(std::slice::from_ref(path))?,
            None => args::inputs_or_fens(std::slice::from_ref(&self.position))?,
        };
        let database = self.read.database(inputs)?;
        let out = self.output.output().create(&database)?;
        let job = jobs::Perft::new(self.depth.unwrap_or(u8::MAX));
        if self.suite.is_some() {
            self.verify(job, database, out)
        } else {
            self.count(job, database, out)
        }
    }

    fn count(&self, job: jobs::Perft, database: Database, mut out: Writer<'_>) -> Result<Status> {
        let (threads, control) = (self.read.threads.unwrap_or(0), database.control());
        let (mut printer, database) = Printer::attach(database);
        let (snapshot, report) = Snapshot::of(database, 1, None)?;
        printer.end_progress();
        let Some(snapshot) = snapshot else {
            return Ok(printer::status(&report));
        };
        let snapshot = snapshot.play(self.moves.as_deref().unwrap_or_default())?;
        let mut printed = Ok(ControlFlow::Continue(()));
        let mut has_lines = false;
        let total = job.divide(snapshot.position(), threads, &control, |name, paths| {
            if self.divide {
                has_lines = true;
                printed = out
                    .put(format!("{name}: {paths}\n"))
                    .and_then(|()| out.flush());
            }
            *printed.as_ref().unwrap_or(&ControlFlow::Break(()))
        })?;
        if let (ControlFlow::Continue(()), Some(total)) = (printed?, total) {
            let gap = if has_lines || (self.divide && total == 0) {
                "\n"
            } else {
                ""
            };
            out.close_with(format!("{gap}{total}\n"))?;
        }
        Ok(printer::status(&report))
    }

    fn verify(&self, job: jobs::Perft, database: Database, out: Writer<'_>) -> Result<Status> {
        let mut mismatches = Mismatches {
            out,
            palette: self.output.palette(),
            wrong: 0,
        };
        let (printer, database) = Printer::attach(database);
        let report = job.verify(database, &mut mismatches)?;
        let status = printer.finish(&report, "left out");
        let checked = counted(report.checked, "count");
        let positions = counted(report.selected, "position");
        let wrong = mismatches.wrong;
        mismatches
            .out
            .close_with(format!("{checked} in {positions} checked, {wrong} wrong\n"))?;
        Ok(status.max(Status::faulty_if(wrong > 0)))
    }
}

struct Mismatches<'a> {
    out: Writer<'a>,
    palette: Palette,
    wrong: u64,
}

impl FindingSink for Mismatches<'_> {
    fn finding(&mut self, file: &str, mismatch: Diagnostic) -> Result<(), Error> {
        self.wrong += 1;
        self.out
            .put(report::one_line(file, &mismatch, self.palette) + "\n")
    }

    fn flush(&mut self) -> Result<ControlFlow<()>, Error> {
        self.out.flush()
    }
}
