//! `chesskit validate`.

use std::{collections::BTreeMap, ops::ControlFlow, path::PathBuf};

use anyhow::{Result, bail};
use clap::{ArgMatches, Args};

use crate::{
    EnPassantMode,
    cli::{
        Status,
        args::{self, OutputArgs, ReadArgs},
        baseline::Baseline,
        config::ConfigArgs,
        console::{self, Palette},
        counted,
        drive::{Entry, Job, Run, Sink},
        input::{self, Origin, Source},
        output::{Output, Revision, Rewriter},
        report::{Format, Reporter, Totals},
    },
    lint::{self, Diagnostic, Finding, Level, Levels, Rule, Severity, Summary, fix},
    record::{Chunk, Item, Items, ReadOptions},
    syntax::sniff::Notation,
};

/// Report what is wrong with FEN, EPD and PGN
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

    /// How to report
    #[arg(long, value_enum, default_value = "human")]
    format: Format,

    /// Let warnings give exit status 1 too
    #[arg(long)]
    strict: bool,

    /// Turn a rule off; `chesskit explain` lists the rules
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = args::rule)]
    allow: Vec<&'static Rule>,

    /// Make a rule a warning
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = args::rule)]
    warn: Vec<&'static Rule>,

    /// Make a rule an error
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = args::rule)]
    deny: Vec<&'static Rule>,

    /// Require this en-passant convention
    #[arg(long, value_name = "MODE", value_parser = args::en_passant_mode())]
    ep_mode: Option<EnPassantMode>,

    /// Mend spelling in place, and report what remains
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
    config: ConfigArgs,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    read: ReadArgs,
}

impl Validate {
    pub(super) fn run(self, matches: &ArgMatches) -> Result<Status> {
        let mut inputs = self
            .config
            .apply(input::expand(&self.paths, true)?, &self.paths)?;
        let levels = self.levels(matches);
        for input in &mut inputs {
            input.settings.levels.extend(&levels);
            input.settings.en_passant = self.ep_mode.or(input.settings.en_passant);
        }
        let streams = inputs
            .iter()
            .filter(|input| matches!(input.origin, Origin::Stdin | Origin::Argument(_)))
            .count();
        let mending = match (self.diff, self.fix, streams) {
            (true, ..) => Mending::Revise(Box::new(Rewriter::new(Revision::Diff))),
            (_, true, 0) => Mending::Revise(Box::new(Rewriter::new(Revision::Write))),
            (_, true, _) if streams == inputs.len() => Mending::Print,
            (_, true, _) => bail!(
                "--fix takes either files, which it rewrites, or standard input, which it prints"
            ),
            _ => Mending::None,
        };
        let is_in_place = self.fix && !self.diff;
        let prints_text = self.diff || matches!(mending, Mending::Print);
        let (out, palette) = match (self.output.is_given(), prints_text) {
            (true, _) => (self.output.create_apart_from(&inputs)?, Palette::default()),
            (false, true) => (Output::stderr(), Palette::stderr()),
            (false, false) => (Output::stdout(), Palette::stdout()),
        };
        let job = Check {
            mends: !matches!(mending, Mending::None),
            previews: self.diff,
            items: Items::default(),
            options: self.read.options(),
        };
        let mut report = Report {
            command: &self,
            reporter: self.format.reporter(palette, self.strict),
            out,
            text_out: Output::stdout(),
            mending,
            pending_fixes: 0,
            baseline: self
                .baseline
                .as_deref()
                .map(|path| Baseline::open(path, self.update_baseline))
                .transpose()?,
            totals: Totals::default(),
            shown: BTreeMap::new(),
            shown_in_all: 0,
            has_error_of: BTreeMap::new(),
        };
        let status = Run {
            is_in_place,
            ..Run::new(inputs, &self.read)
        }
        .drive(job, &mut report)?;
        report.finish(status)
    }

    /// In the order of the command line, so that the last word on a rule wins.
    fn levels(&self, matches: &ArgMatches) -> Levels {
        let flags = [
            ("allow", &self.allow, Level::Allow),
            ("warn", &self.warn, Level::Warn),
            ("deny", &self.deny, Level::Deny),
        ];
        let mut ordered = BTreeMap::new();
        for (flag, rules, level) in flags {
            ordered.extend(
                matches
                    .indices_of(flag)
                    .into_iter()
                    .flatten()
                    .zip(rules.iter().map(|rule| (*rule, level))),
            );
        }
        let mut levels = Levels::default();
        ordered
            .into_values()
            .for_each(|(rule, level)| levels.set(rule, level));
        levels
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Note {
    Checked,
    Skipped,
    /// The data is a chunk's old text, of this length, and then its new text.
    Mended {
        old_length: usize,
        fixes: u64,
    },
}

#[derive(Clone)]
struct Check {
    mends: bool,
    /// The file stays as it is, so its findings are those of the old text.
    previews: bool,
    items: Items,
    options: ReadOptions,
}

impl Job for Check {
    type Note = Note;

    fn revise(&mut self, chunk: &mut Chunk, source: &Source, data: &mut Vec<u8>) -> Option<Note> {
        if !self.mends {
            return None;
        }
        data.extend_from_slice(chunk.text());
        let (old_length, mut offset, mut fixes) = (data.len(), 0, 0);
        while let Some(item) = self.items.at(chunk, offset, self.options) {
            let mended = fix::mend(&item, &source.settings);
            data.extend_from_slice(mended.as_ref().map_or(item.text(), |mended| &mended.text));
            fixes += mended.map_or(0, |mended| mended.fixes);
            offset += item.text().len();
        }
        if !self.previews {
            chunk.set_text(&data[old_length..]);
        }
        Some(Note::Mended { old_length, fixes })
    }

    #[inline]
    fn item(&mut self, item: &Item<'_>, source: &Source, _: &mut Vec<u8>) -> (Note, Vec<Finding>) {
        (
            if Summary::is_skipped(item) {
                Note::Skipped
            } else {
                Note::Checked
            },
            lint::check(item, &source.settings),
        )
    }

    fn merges(&self, earlier: &Note, later: &Note) -> bool {
        earlier == later
    }
}

enum Mending {
    None,
    Print,
    Revise(Box<Rewriter>),
}

struct Report<'a> {
    command: &'a Validate,
    reporter: Box<dyn Reporter>,
    out: Output,
    /// For a diff or mended text.
    text_out: Output,
    mending: Mending,
    /// The fixes in the current source, which count once it has been written.
    pending_fixes: u64,
    baseline: Option<Baseline>,
    totals: Totals,
    shown: BTreeMap<&'static str, u64>,
    shown_in_all: u64,
    has_error_of: BTreeMap<&'static str, bool>,
}

impl Report<'_> {
    fn report(&mut self, source: &Source, mut diagnostics: Vec<Diagnostic>) -> Result<()> {
        if let Some(baseline) = &mut self.baseline {
            let found = diagnostics.len();
            diagnostics.retain(|diagnostic| !baseline.excuses(&source.name, diagnostic));
            self.totals.baselined += (found - diagnostics.len()) as u64;
        }
        self.totals.summary.count(&diagnostics);
        for diagnostic in &diagnostics {
            self.totals.fixable += u64::from(diagnostic.detail.is_fixable);
            *self.has_error_of.entry(diagnostic.rule).or_default() |=
                diagnostic.severity == Severity::Error;
            if self.command.diff
                && diagnostic.detail.is_fixable
                && self.command.format == Format::Human
            {
                // The patch shows it.
                continue;
            }
            let of_rule = self.shown.entry(diagnostic.rule).or_default();
            let is_shown = match self.command.max_findings {
                _ if self.command.quiet => false,
                Some(cap) => self.shown_in_all < cap,
                None => self.command.format.shows_by_default(
                    diagnostic.severity,
                    *of_rule,
                    self.shown_in_all,
                ),
            };
            if is_shown {
                (*of_rule, self.shown_in_all) = (*of_rule + 1, self.shown_in_all + 1);
                self.reporter
                    .finding(&mut self.out, &source.name, diagnostic)?;
            }
            self.totals.hidden += u64::from(!is_shown);
        }
        Ok(())
    }

    fn finish(mut self, status: Status) -> Result<Status> {
        let is_cut_short = self.flush()?.is_break();
        if status == Status::Fine && !is_cut_short {
            self.settle_baseline()?;
        } else if self.command.update_baseline {
            console::note("the baseline is not updated, since not all inputs were read");
        }
        self.reporter.finish(&mut self.out, &self.totals)?;
        if self.flush()?.is_continue()
            && matches!(self.command.format, Format::Human | Format::Short)
        {
            self.print_counts();
        }
        self.text_out.finish()?;
        self.out.finish()?;
        let Summary {
            errors, warnings, ..
        } = self.totals.summary;
        Ok(status.max(Status::faulty_if(
            errors > 0 || (self.command.strict && warnings > 0),
        )))
    }

    fn settle_baseline(&mut self) -> Result<()> {
        let Some(baseline) = &self.baseline else {
            return Ok(());
        };
        if let Some(count) = baseline.save()? {
            console::note(format_args!(
                "the baseline now holds {}",
                counted(count, "finding")
            ));
        }
        let stale = baseline.stale();
        self.totals.stale = stale.len() as u64;
        for known in stale.iter().take(20) {
            console::note(format_args!(
                "stale baseline entry: {}: [{}] {}",
                known.file, known.rule, known.about
            ));
        }
        if !stale.is_empty() {
            console::note(format_args!(
                "the baseline has stale entries ({}); `--update-baseline` drops them",
                stale.len()
            ));
        }
        Ok(())
    }

    /// The count for each rule, the commonest first, and the totals.
    fn print_counts(&self) {
        let (totals, palette) = (&self.totals, Palette::stderr());
        if self.command.quiet && totals.summary.rules.is_empty() {
            return;
        }
        let mut counts: Vec<(&str, u64)> = totals
            .summary
            .rules
            .iter()
            .map(|(rule, count)| (*rule, *count))
            .collect();
        counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        let width = counts
            .first()
            .map_or(0, |(_, count)| count.to_string().len());
        for (rule, count) in counts {
            let severity = if self.has_error_of[rule] {
                Severity::Error
            } else {
                Severity::Warning
            };
            console::line(format_args!(
                "{count:>width$}  {}",
                palette.severity(severity, format_args!("{severity}[{rule}]"))
            ));
        }
        console::line(palette.paint(console::BOLD, totals.sentence()));
        if totals.hidden > 0 && !self.command.quiet {
            console::note(format_args!(
                "{} not shown; raise `--max-findings` to see more",
                counted(totals.hidden, "finding")
            ));
        }
        if totals.fixable > 0 && !self.command.fix {
            console::note(format_args!(
                "`--fix` can mend {}",
                counted(totals.fixable, "finding")
            ));
        }
    }
}

impl Sink<Note> for Report<'_> {
    fn start(&mut self, source: &Source, _: Option<Notation>) -> Result<()> {
        self.totals.summary.files += 1;
        if let Some(baseline) = &mut self.baseline {
            baseline.note_file(&source.name);
        }
        if let Mending::Revise(rewriter) = &mut self.mending {
            rewriter.start(source);
        }
        Ok(())
    }

    fn entry(&mut self, entry: Entry<'_, Note>) -> Result<ControlFlow<()>> {
        self.totals.summary.records += entry.records;
        match *entry.note {
            Note::Checked => {}
            Note::Skipped => self.totals.summary.skipped += entry.records,
            Note::Mended { old_length, fixes } => {
                let (old, new) = entry.data.split_at(old_length);
                self.pending_fixes += fixes;
                match &mut self.mending {
                    Mending::Revise(rewriter) => {
                        rewriter.push(entry.source, old, new, false, &mut self.text_out)?
                    }
                    _ => self.text_out.put(new)?,
                }
            }
        }
        self.report(entry.source, entry.diagnostics)
            .map(ControlFlow::Continue)
    }

    fn end(&mut self, source: &Source, is_complete: bool, last: Option<Diagnostic>) -> Result<()> {
        self.report(source, Vec::from_iter(last))?;
        if let Mending::Revise(rewriter) = &mut self.mending {
            rewriter.end(source, is_complete, &mut self.text_out)?;
        }
        let fixes = std::mem::take(&mut self.pending_fixes);
        self.totals.fixed += if is_complete && !self.command.diff {
            fixes
        } else {
            0
        };
        if is_complete {
            self.reporter.end_file(&source.name)
        } else {
            Ok(())
        }
    }

    fn failure(&mut self, name: &str, reason: &str) -> Result<()> {
        self.totals.unreadable += 1;
        self.reporter.failure(&mut self.out, name, reason)
    }

    fn flush(&mut self) -> Result<ControlFlow<()>> {
        let (text, findings) = (self.text_out.flush()?, self.out.flush()?);
        Ok(if text.is_break() { text } else { findings })
    }
}
