//! `chesskit perft`.

use std::{
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};
use clap::Args;

use crate::{
    Position,
    cli::{
        Status,
        args::{OutputArgs, ReadArgs},
        counted,
        drive::{Entry, Job, Run, Sink},
        gate::{Fate, Gate, OnInvalid},
        input::{self, Source},
        output::Output,
        pick::pick,
        report,
    },
    lint::{Finding, Level, Rule},
    pipeline::{self, Emit, Worker},
    query::Selection,
    record::{Item, PositionLine},
    syntax::{epd, opcode::perft_depth},
    write,
};

/// Count move paths, or verify a perft suite
#[derive(Args)]
#[command(after_help = "\
Examples:
  chesskit perft --depth 5
  chesskit perft --depth 3 --divide '8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1'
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
    #[arg(long, value_name = "N", required_unless_present = "suite", value_parser = clap::value_parser!(u8).range(..=32))]
    depth: Option<u8>,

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
        match &self.suite {
            Some(path) => self.verify(path),
            None => match pick(Some(self.position.clone()), &self.read, 1, None)? {
                (Some(scene), status) => self.count(scene.position).map(|()| status),
                (None, status) => Ok(status),
            },
        }
    }

    fn count(&self, position: Position) -> Result<()> {
        let mut out = self.output.create()?;
        let Some(depth) = self.depth.and_then(|depth| depth.checked_sub(1)) else {
            return out.all("1\n");
        };
        let uci = |played| write::to_string(|text| write::san::uci(text, &position, played));
        let mut branches: Vec<(String, Position)> = position
            .legal_moves()
            .into_iter()
            .map(|played| (uci(played), position.after(played)))
            .collect();
        branches.sort_by(|a, b| b.0.cmp(&a.0));
        let (mut total, mut outcome) = (0, Ok(()));
        let source = move |task: &mut (String, Position)| {
            branches.pop().map(|branch| *task = branch).is_some()
        };
        pipeline::run(
            self.read.threads(),
            source,
            Branch { depth },
            |(name, paths)| {
                total += *paths;
                let printed = if self.divide {
                    out.put(format!("{name}: {paths}\n"))
                        .and_then(|()| out.flush())
                } else {
                    Ok(ControlFlow::Continue(()))
                };
                printed.unwrap_or_else(|error| {
                    outcome = Err(error);
                    ControlFlow::Break(())
                })
            },
        )?;
        outcome?;
        out.all(format!("{}{total}\n", if self.divide { "\n" } else { "" }))
    }

    fn verify(&self, path: &Path) -> Result<Status> {
        let mut tally = Tally {
            out: self.output.create()?,
            gate: Gate::new(OnInvalid::Report, None),
            positions: 0,
            counts: 0,
            mismatches: 0,
        };
        let inputs = input::expand(&[path.to_owned()], false)?;
        let status = Run::new(inputs, &self.read).drive(
            Verify {
                depth: self.depth.unwrap_or(u8::MAX),
            },
            &mut tally,
        )?;
        let status = status.max(tally.gate.finish("left out"));
        if tally.counts == 0 && status == Status::Fine {
            bail!(
                "there is nothing to verify: no line has an operation such as `D1 20` within the depth"
            );
        }
        let (counts, positions) = (
            counted(tally.counts, "count"),
            counted(tally.positions, "position"),
        );
        tally.out.all(format!(
            "{counts} in {positions} checked, {} wrong\n",
            tally.mismatches
        ))?;
        Ok(status.max(Status::faulty_if(tally.mismatches > 0)))
    }
}

/// Counts the paths after one first move.
#[derive(Clone)]
struct Branch {
    depth: u8,
}

impl Worker for Branch {
    type Task = (String, Position);
    type Output = (String, u64);

    fn work(
        &mut self,
        (name, position): &mut Self::Task,
        output: &mut Self::Output,
        _: Emit<'_, Self::Output>,
    ) -> ControlFlow<()> {
        *output = (std::mem::take(name), position.perft(self.depth));
        ControlFlow::Continue(())
    }
}

/// Not one of the linter's rules, since checking it can take hours.
static WRONG_COUNT: Rule = Rule {
    name: "perft-mismatch",
    level: Level::Deny,
    is_fixable: false,
    summary: "A perft count is wrong",
    explanation: "",
    bad: "",
    good: "",
};

#[derive(Clone)]
struct Verify {
    depth: u8,
}

impl Verify {
    /// The number of counts that were checked, and a finding for each that is wrong.
    fn check(&self, line: &PositionLine<'_>, position: &Position) -> (u64, Vec<Finding>) {
        let (mut counts, mut findings) = (0, Vec::new());
        for operation in &line.operations.list {
            let Some(depth) =
                perft_depth(operation.opcode.of(line.text)).filter(|&depth| depth <= self.depth)
            else {
                continue;
            };
            counts += 1;
            let message = match epd::integer(&line.operands_text(operation))
                .map(|stated| (stated, position.perft(depth)))
            {
                Some((stated, paths)) if stated == i128::from(paths) => continue,
                Some((stated, paths)) => {
                    format!("at depth {depth} there are {paths} paths, not {stated}")
                }
                None => format!("`D{depth}` takes one whole number"),
            };
            findings.push(Finding::new(&WRONG_COUNT, operation.span, message));
        }
        (counts, findings)
    }
}

impl Job for Verify {
    /// With the number of counts.
    type Note = (Fate, u64);

    /// A few lines at a time, since each is long work.
    fn read_size(&self) -> usize {
        512
    }

    fn item(
        &mut self,
        item: &Item<'_>,
        _: &Source,
        data: &mut Vec<u8>,
    ) -> ((Fate, u64), Vec<Finding>) {
        let mut checked = (0, Vec::new());
        let (fate, doubts) = Fate::of(item, &Selection::default(), data, |_| match item {
            Item::Position(line) => line
                .position()
                .map(|position| checked = self.check(line, &position))
                .is_some(),
            _ => true,
        });
        (
            (fate, checked.0),
            if fate == Fate::Taken {
                checked.1
            } else {
                doubts
            },
        )
    }
}

struct Tally {
    out: Output,
    gate: Gate,
    positions: u64,
    counts: u64,
    mismatches: u64,
}

impl Sink<(Fate, u64)> for Tally {
    fn entry(&mut self, entry: Entry<'_, (Fate, u64)>) -> Result<ControlFlow<()>> {
        let &(Fate::Taken, counts) = entry.note else {
            return Ok(self.gate.pass(entry.note.0, &entry));
        };
        self.positions += u64::from(counts > 0);
        self.counts += counts;
        self.mismatches += entry.diagnostics.len() as u64;
        for mismatch in &entry.diagnostics {
            self.out
                .put(report::one_line(&entry.source.name, mismatch, self.out.palette()) + "\n")?;
        }
        Ok(ControlFlow::Continue(()))
    }

    fn flush(&mut self) -> Result<ControlFlow<()>> {
        self.out.flush()
    }
}
