//! Counting move paths, and verifying the counts of a suite.

use std::ops::ControlFlow;

use crate::{
    Control, Database, Error, Position, Report,
    host::pipeline::{Emit, Next, Pipeline, Shutdown, Worker},
    jobs::{
        FindingSink, Result,
        run::{Context, Entry, Job, Log, Requirements, Sink, Verdict},
    },
    lint::{Finding, Level, Rule},
    record::{Item, PositionLine},
    syntax::{epd, opcode::perft_depth, order::Order},
    write,
};

/// Counts the sequences of legal moves of some length, as `chesskit perft` does.
///
/// ```
/// use std::ops::ControlFlow;
/// use chesskit::{Control, Database, Position, jobs::Perft};
///
/// let each = |_uci: &str, _paths| ControlFlow::Continue(());
/// let total = Perft::new(2).divide(&Position::default(), 2, &Control::default(), each)?;
/// assert_eq!(total, Some(400));
///
/// let mut mismatches = Vec::new();
/// let report = Perft::new(3).verify(Database::open("fixtures/perft.epd"), &mut mismatches)?;
/// assert_eq!((report.selected, mismatches.len()), (2, 0));
/// # Ok::<(), chesskit::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Perft {
    depth: u8,
}

impl Perft {
    /// Far more plies than can be counted, and few enough for any thread's stack.
    pub const MAX_DEPTH: u8 = 32;

    /// A count to this depth, in plies.
    pub fn new(depth: u8) -> Perft {
        Perft { depth }
    }

    /// Gives `each` legal move in UCI with its count, in the order of their names, and returns the
    /// total. There is none if `each` breaks. With 0 `threads`, there is one for each core.
    pub fn divide(
        self,
        position: &Position,
        threads: usize,
        control: &Control,
        mut each: impl FnMut(&str, u64) -> ControlFlow<()>,
    ) -> Result<Option<u64>> {
        let Some(depth) = self.depth.checked_sub(1) else {
            return Ok(Some(1));
        };
        let mut branches = Vec::new();
        for played in position.legal_moves() {
            let name = write::to_string(|text| write::san::uci(text, position, played));
            branches.push((name, position.after(played)));
        }
        branches.order_by(|a, b| a.0.cmp(&b.0));
        let mut branches = branches.into_iter();
        let source = move |task: &mut (String, Position)| {
            branches.next().map(|branch| *task = branch).is_some()
        };
        let threads = Database::new([]).threads(threads).thread_count();
        let counter = PathCounter {
            depth,
            control: control.clone(),
        };
        let mut pipeline = Pipeline::start(threads, source, counter, Shutdown::Detach)?;
        let mut total = 0;
        loop {
            let next = pipeline.next()?;
            if control.is_cancelled() {
                return Err(Error::Cancelled);
            }
            match next {
                Next::Ready((name, paths)) if each(&name, paths).is_break() => return Ok(None),
                Next::Ready((_, paths)) => total += paths,
                Next::NotYet => {}
                Next::End => return Ok(Some(total)),
            }
        }
    }

    /// Verifies the operations `D1 20`, `D2 400` and so on, up to the depth. `mismatches` gets
    /// each wrong count. The report counts a position as selected if it had a count to verify.
    pub fn verify(self, database: Database, mismatches: &mut dyn FindingSink) -> Result<Report> {
        let job = PathCounter {
            depth: self.depth,
            control: database.control(),
        };
        let report = database.run(job, &mut Mismatches(mismatches))?.report;
        if report.checked == 0 && !report.has_faults() && report.unreadable == 0 {
            let reason = "there is nothing to verify: no line has an operation such as `D1 20` within the depth";
            return Err(Error::Request(reason.to_owned()));
        }
        Ok(report)
    }
}

#[derive(Clone)]
struct PathCounter {
    depth: u8,
    control: Control,
}

impl PathCounter {
    /// It ends early, with too small a number, if the job is cancelled.
    fn paths(&self, position: &Position, depth: u8) -> u64 {
        // So many plies take some milliseconds.
        if depth <= 4 {
            return position.perft(depth);
        }
        let moves = position
            .legal_moves()
            .into_iter()
            .take_while(|_| !self.control.is_cancelled());
        moves
            .map(|played| self.paths(&position.after(played), depth - 1))
            .sum()
    }

    /// The number of counts that were checked. Each that is wrong gets a finding.
    fn check(
        &self,
        line: &PositionLine<'_>,
        position: &Position,
        findings: &mut Vec<Finding>,
    ) -> u64 {
        let mut checked = 0;
        for operation in &line.operations.list {
            let depth = match perft_depth(operation.opcode.of(line.text)) {
                Some(depth) if depth <= self.depth => depth,
                _ => continue,
            };
            checked += 1;
            let message = match epd::integer(&line.operands_text(operation)) {
                None => format!("`D{depth}` takes one whole number"),
                Some(stated) => match self.paths(position, depth) {
                    paths if i128::from(paths) == stated => continue,
                    paths => format!("at depth {depth} there are {paths} paths, not {stated}"),
                },
            };
            findings.push(Finding::new(&WRONG_COUNT, operation.span, message));
        }
        checked
    }
}

/// Counts the paths after one first move.
impl Worker for PathCounter {
    type Task = (String, Position);
    type Output = (String, u64);

    fn work(
        &mut self,
        (name, position): &mut Self::Task,
        output: &mut Self::Output,
        _: Emit<'_, Self::Output>,
    ) -> ControlFlow<()> {
        *output = (std::mem::take(name), self.paths(position, self.depth));
        ControlFlow::Continue(())
    }
}

/// This is not one of the linter's rules, since checking it can take hours.
static WRONG_COUNT: Rule = Rule {
    name: "perft-mismatch",
    level: Level::Deny,
    is_fixable: false,
    summary: "A perft count is wrong",
    explanation: "",
    bad: "",
    good: "",
};

impl Job for PathCounter {
    type Batch = ();
    /// The number of counts that were checked.
    type Note = u64;

    fn requirements(&self) -> Requirements {
        Requirements {
            // A chunk has only a few lines, since each takes long to count.
            read_size: 512,
            is_slow: true,
            ..Requirements::default()
        }
    }

    fn step(
        &mut self,
        item: &Item<'_>,
        context: &mut Context<'_, Self>,
    ) -> Result<(Verdict, u64, Vec<Finding>)> {
        let mut checked = 0;
        let mut mismatches = Vec::new();
        let (verdict, reasons) = context.take(item, |_| {
            let Item::Position(line) = item else {
                return true;
            };
            let Some(position) = line.position() else {
                return false;
            };
            checked = self.check(line, &position, &mut mismatches);
            true
        });
        Ok((
            verdict,
            checked,
            if verdict == Verdict::Taken {
                mismatches
            } else {
                reasons
            },
        ))
    }
}

struct Mismatches<'a>(&'a mut dyn FindingSink);

impl Sink<PathCounter> for Mismatches<'_> {
    fn entry(&mut self, entry: Entry<'_, PathCounter>, log: &mut Log) -> Result<()> {
        if *entry.verdict != Verdict::Taken {
            return Ok(());
        }
        if entry.note == 0 {
            *entry.verdict = Verdict::Ignored;
        }
        log.report.checked += entry.note;
        for mismatch in entry.diagnostics.drain(..) {
            self.0.finding(&entry.source.name, mismatch)?;
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<ControlFlow<()>> {
        self.0.flush()
    }
}
