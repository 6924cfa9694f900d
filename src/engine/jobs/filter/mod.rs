//! Selecting, deduplicating and splitting records, which keep their bytes.

mod sink;

use std::{num::NonZeroU64, path::Path};

use self::sink::{Destination, RecordWriter};
use crate::{
    Severity,
    engine::{
        Database, Error, NoticeKind, Output, Report, Result,
        output::{Content, Edges, Guard, Splitter},
        run::{Context, Handled, Job, Verdict},
    },
    fields::{FactsVisitor, Field, GameFacts, Needs, Per, Record, View},
    lint::{self, Finding, Settings},
    query::Selection,
    record::{Fingerprint, Item, Sameness, Unread},
    syntax::text::Charset,
};

pub(super) const MIXED_NOTATIONS: &str =
    "the output holds both games and position lines, and only one kind can be read back from it";

/// Which records to keep, by their errors under the default rules. [`Filter`] has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Validity {
    /// Those without errors.
    Valid,
    /// Those with errors, and games of variants that are not supported.
    Invalid,
}

/// How to spread records over files.
///
/// ```
/// use chesskit::{Database, jobs::{Filter, Split}};
///
/// let folder = tempfile::tempdir()?;
/// let by_result = Split::By("Result".to_owned());
/// let report = Filter::default().split(Database::open("fixtures/late-capture.pgn"), by_result, folder.path())?;
/// assert_eq!(report.files, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Split {
    /// A new file after every so many records.
    Every(NonZeroU64),
    /// A file for each value of this field.
    By(String),
}

/// Copies the selected records byte for byte, as `chesskit filter` does.
///
/// ```
/// use chesskit::{Database, Input, Output, jobs::{Filter, Sameness, Validity}};
///
/// let mut job = Filter::default();
/// job.validity = Some(Validity::Valid);
/// job.unique = Some(Sameness::Players);
/// let mut text = Vec::new();
/// let database = Database::new([Input::text("1.e4 *\n\n1. e5 *\n\n1. e4 *\n")]);
/// let report = job.run(database, Output::writer(&mut text))?;
/// assert_eq!(text, b"1.e4 *\n\n");
/// # Ok::<(), chesskit::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Filter {
    /// Keep only the records without errors, or only those with.
    pub validity: Option<Validity>,
    /// Keep only the first of records that are the same in this sense.
    pub unique: Option<Sameness>,
    /// Write the records that would otherwise be dropped.
    pub invert: bool,
    /// Whether to write as UTF-8 the records that are not, taking them for Windows-1252.
    pub to_utf8: bool,
}

impl Filter {
    /// Writes the records to one output.
    pub fn run(self, database: Database, output: Output<'_>) -> Result<Report> {
        let out = output.open(&Guard::new(&database), Content::Records)?;
        self.run_to(database, Destination::One(out), None)
    }

    /// Writes only the number of the records, on a line.
    pub fn count(self, database: Database, output: Output<'_>) -> Result<Report> {
        let out = output.open(&Guard::new(&database), Content::Other)?;
        self.run_to(database, Destination::Count(out), None)
    }

    /// Writes the records to files in `directory`, which appear together at the end.
    pub fn split(self, mut database: Database, split: Split, directory: &Path) -> Result<Report> {
        let splitter = Splitter::new(directory, Guard::new(&database))?;
        match split {
            Split::Every(size) => {
                self.run_to(database, Destination::Numbered(splitter, size), None)
            }
            Split::By(name) => {
                let field = Field::parse(&name, Per::Game)
                    .map_err(|error| Error::Request(error.to_string()))?;
                database.selection.watch(std::slice::from_ref(&field));
                self.run_to(database, Destination::Labelled(splitter), Some(field))
            }
        }
    }

    fn run_to(
        self,
        database: Database,
        destination: Destination<'_>,
        label_field: Option<Field>,
    ) -> Result<Report> {
        let mut sink = RecordWriter::new(destination, self.invert);
        let mut log = database.run(
            Matcher {
                filter: self,
                label_field,
            },
            &mut sink,
        )?;
        match sink.destination {
            Destination::One(out) => {
                if log.report.has_games && log.report.has_positions {
                    log.notice(NoticeKind::Remark, MIXED_NOTATIONS);
                }
                out.finish(&mut log)?;
            }
            Destination::Count(mut out) => {
                out.put(format!("{}\n", log.report.selected))?;
                out.finish(&mut log)?;
            }
            Destination::Numbered(splitter, _) | Destination::Labelled(splitter) => {
                splitter.finish(&mut log)?
            }
        }
        Ok(log.report)
    }
}

/// Turns the end of `text`, from `start` on, into UTF-8 if it is not.
pub(super) fn recode_as_utf8(text: &mut Vec<u8>, start: usize) {
    if let charset @ Charset::Windows1252 = Charset::of(&text[start..]) {
        let decoded = charset.decode(&text[start..]).into_owned();
        text.truncate(start);
        text.extend_from_slice(decoded.as_bytes());
    }
}

#[derive(Default)]
struct Note {
    /// The value that names the record's file.
    label: String,
    fingerprint: Option<Fingerprint>,
    edges: Edges,
    /// Text between records that has errors, and so goes where the invalid records go.
    is_broken_text: bool,
}

#[derive(Clone)]
struct Matcher {
    filter: Filter,
    label_field: Option<Field>,
}

fn errors(item: &Item<'_>) -> Vec<Finding> {
    let mut findings = lint::check(item, &Settings::default());
    findings.retain(|finding| finding.severity == Severity::Error || finding.is_fatal);
    findings
}

impl Matcher {
    fn is_validity_wanted(&self, item: &Item<'_>) -> bool {
        self.filter
            .validity
            .is_none_or(|wanted| errors(item).is_empty() == (wanted == Validity::Valid))
    }

    fn label_needs(&self) -> Needs {
        self.label_field
            .as_ref()
            .map_or(Needs::NOTHING, Field::needs)
    }

    /// `None` if the answer depends on moves that are in doubt. The same replay gives the `facts`,
    /// if the label needs them.
    fn matches<'a>(
        &self,
        record: &Record<'_>,
        selection: &'a Selection,
        facts: &mut Option<GameFacts<'a>>,
    ) -> Option<bool> {
        let Some(candidate) = selection.screen(record) else {
            return Some(false);
        };
        let matches = if self.label_needs().has(Needs::FACTS) {
            let mut visitor = FactsVisitor::new(self.label_needs(), &selection.options.openings);
            candidate.replay(&mut visitor).map(|replayed| {
                *facts = Some(visitor.finish(replayed.start, replayed.line));
                replayed.matches
            })
        } else {
            candidate.matches()
        };
        let is_selected = matches.map(|matches| matches.is_any());
        if is_selected == Some(false) || !self.is_validity_wanted(record.item) {
            return Some(false);
        }
        is_selected
    }

    fn label<'a>(
        &self,
        record: &Record<'_>,
        selection: &'a Selection,
        mut facts: Option<GameFacts<'a>>,
    ) -> String {
        let Some(field) = &self.label_field else {
            return String::new();
        };
        if facts.is_none() && field.needs().has(Needs::FACTS) {
            facts = GameFacts::of(record.item, field.needs(), &selection.options.openings);
        }
        let view = View {
            facts: facts.as_ref(),
            ..View::new(record, selection.options.style)
        };
        // No tag holds a line break, so no value shares the file of the records that have none.
        field
            .text(&view)
            .unwrap_or_else(|| format!("no {}\n", field.name()))
    }

    fn record(&self, record: &Record<'_>, selection: &Selection) -> Handled<Note> {
        let item = record.item;
        let mut note = Note {
            edges: Edges::of(item),
            ..Note::default()
        };
        let mut facts = None;
        let (verdict, findings) = match self.matches(record, selection, &mut facts) {
            Some(true) => (Verdict::Taken, Vec::new()),
            Some(false) => (Verdict::Ignored, Vec::new()),
            None => (Verdict::LeftOut, lint::fatal_findings(item)),
        };
        if verdict == Verdict::Taken {
            note.fingerprint = self
                .filter
                .unique
                .map(|sameness| Fingerprint::of_record(item, sameness));
        }
        if verdict == Verdict::Taken || self.filter.invert {
            note.label = self.label(record, selection, facts);
        }
        Handled::new(verdict, note, findings)
    }

    fn text_between(&self, item: &Item<'_>) -> Handled<Note> {
        let mut handled = Handled::new(Verdict::Ignored, Note::default(), Vec::new());
        let is_not_chess = match item {
            Item::Between { tokens: [], .. }
            | Item::Unread {
                reason: Unread::Continued,
                ..
            } => return handled,
            Item::Between { is_whole_input, .. } => {
                *is_whole_input && !lint::fatal_findings(item).is_empty()
            }
            _ => true,
        };
        if is_not_chess {
            return Handled::new(Verdict::LeftOut, handled.note, lint::fatal_findings(item));
        }
        // Such text may have swallowed a game, which no condition has then been asked about.
        handled.findings = errors(item);
        handled.note.is_broken_text =
            self.filter.validity.is_some() && !handled.findings.is_empty();
        if handled.note.is_broken_text && self.filter.validity == Some(Validity::Invalid) {
            handled.verdict = Verdict::Taken;
        }
        handled
    }
}

impl Job for Matcher {
    type Batch = Vec<u8>;
    type Note = Note;

    fn needs_numbers(&self) -> bool {
        self.label_needs().has(Needs::NUMBERS)
    }

    fn drops_unselected(&self) -> bool {
        !self.filter.invert
    }

    fn decodes_text(&self) -> bool {
        self.filter.to_utf8 || self.label_field.is_some()
    }

    fn item(&mut self, item: &Item<'_>, context: &mut Context<'_, Matcher>) -> Handled<Note> {
        let handled = if item.is_record() {
            self.record(&Record::new(item, context.place), context.selection)
        } else {
            self.text_between(item)
        };
        let may_be_written = match handled.verdict {
            _ if item.is_record() => handled.verdict == Verdict::Taken || self.filter.invert,
            verdict => verdict != Verdict::LeftOut,
        };
        if may_be_written {
            let text = context.out.batch();
            let start = text.len();
            text.extend_from_slice(item.text());
            if self.filter.to_utf8 {
                recode_as_utf8(text, start);
            }
        }
        handled
    }
}
