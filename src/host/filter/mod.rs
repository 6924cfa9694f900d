//! Selecting, deduplicating and splitting records, which keep their bytes.

mod backlog;
mod best;
mod decide;
mod held;
mod join;
mod key;
mod known;
mod matcher;
mod report;
mod sink;

use std::{
    num::NonZeroU64,
    path::{Path, PathBuf},
};

use self::{
    backlog::Plan,
    decide::Decider,
    matcher::Matcher,
    report::DropReporter,
    sink::{Destination, RecordWriter},
};
use crate::{
    Database, Error, Input, Output, Report,
    fields::Field,
    host::output::{Existing, Guard, Splitter},
    jobs::{
        Result,
        input::Interest,
        output::{Content, TableWriter},
    },
    record::Sameness,
};

/// Which to keep of records that are the same.
///
/// ```
/// use chesskit::{Database, Input, Output, jobs::{Filter, Keep, Sameness}};
///
/// let mut job = Filter::default();
/// job.unique = Some(Sameness::Twins);
/// job.keep = Keep::Best;
/// let mut text = Vec::new();
/// let database = Database::new([Input::text("1. e4 *\n\n1. e4 {Best by test} *\n")]);
/// let report = job.run(database, Output::writer(&mut text))?;
/// assert_eq!(text, b"1. e4 {Best by test} *\n");
/// # Ok::<(), chesskit::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Keep {
    /// `Best` for twins, unless they are the rows of a table, and otherwise `First`.
    #[default]
    Auto,
    /// The first in the input. Under [`Sameness::Players`] and [`Sameness::Twins`], a later copy
    /// stays too if it has more moves, or annotations of its own.
    First,
    /// The longest, and then the most annotated. Under [`Sameness::Players`] and
    /// [`Sameness::Twins`] it takes in the tags, the result and the annotations of its copies.
    /// Nothing is written until all records have been read, and what does not fit into memory
    /// waits in a temporary file.
    Best,
}

/// Copies the selected records byte for byte, as `chesskit filter` does. Under an
/// [inverted](crate::Selection::invert) selection, it copies those that it would otherwise drop.
///
/// ```
/// use chesskit::{Database, Input, Output, jobs::{Filter, Sameness}};
///
/// let mut job = Filter::default();
/// job.valid = Some(true);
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
    /// Keep only the records without errors under the default rules or, with `false`, only those
    /// with errors and the games of variants that are not supported.
    pub valid: Option<bool>,
    /// Keep only one of records that are the same in this sense.
    pub unique: Option<Sameness>,
    /// Which of the copies to keep.
    pub keep: Keep,
    /// Drop the records that these files or directories have: in the sense of `unique` or, without
    /// that, of [`Sameness::Players`]. A game with more moves or annotations than its copy stays.
    pub not_in: Vec<PathBuf>,
    /// A file for the table of the records that `unique` and `not_in` drop, each with the one that
    /// it matched. Its name chooses CSV, TSV or JSON Lines.
    pub report: Option<PathBuf>,
    /// A [split](Filter::split) starts a new file after every so many records.
    pub split_every: Option<NonZeroU64>,
    /// A split writes a file for each value of this field.
    pub split_by: Option<String>,
    /// Whether a split adds to the files that exist. Numbered files go on from
    /// the highest number.
    pub append: bool,
    /// Whether a split replaces the files that exist. Without this or `append`, it is refused.
    pub overwrite: bool,
    /// Whether to replace each input file by its own result, in place of writing to the output. A
    /// file that would be emptied, or would lose a record that cannot be judged, stays as it is.
    pub write: bool,

    /// Taken from the selection, whose [inversion](crate::Selection::invert) also covers validity and
    /// duplicates here.
    invert: bool,
    /// Whether to convert records in other encodings to UTF-8.
    pub to_utf8: bool,
}

impl Filter {
    /// Writes the records to one output. The rows of a table are written as such a table.
    pub fn run(self, mut database: Database, output: Output<'_>) -> Result<Report> {
        if self.write {
            if self.report.is_some() && database.inputs.len() > 1 {
                let text = "each file is rewritten by itself, so a report can cover only one";
                return Err(Error::request(text));
            }
            let job = Filter {
                write: false,
                ..self
            };
            return database.rewrite_each(|file, output| job.clone().run(file, output));
        }
        // A stream may add to a file of `not_in`, since that has been read before anything is
        // written.
        if output.path().is_some() {
            self.protect_not_in(&mut database);
        }
        let reporter = self.reporter(&mut database, output.path())?;
        let table = TableWriter::new(Some(&output), self.to_utf8);
        let mut out = if database.reads_rows() {
            output.open_any(&database, Content::Records)?
        } else {
            output.open(&database, Content::Records)?
        };
        out.encodings.to_utf8 = self.to_utf8;
        self.run_to(database, Destination::One(out), Some(table), None, reporter)
    }

    /// Writes only the number of the records, on a line.
    pub fn count(self, mut database: Database, output: Output<'_>) -> Result<Report> {
        let reporter = self.reporter(&mut database, output.path())?;
        self.protect_not_in(&mut database);
        let out = output.open(&database, Content::Other)?;
        self.run_to(database, Destination::Count(out), None, None, reporter)
    }

    /// Writes the records to files in `directory`, which appear together at the end.
    ///
    /// ```
    /// use chesskit::{Database, jobs::Filter};
    ///
    /// let folder = tempfile::tempdir()?;
    /// let mut job = Filter::default();
    /// job.split_by = Some("Result".to_owned());
    /// let report = job.split(Database::open("fixtures/late-capture.pgn"), folder.path())?;
    /// assert_eq!(report.files, 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn split(self, mut database: Database, directory: &Path) -> Result<Report> {
        if self.split_every.is_some() == self.split_by.is_some() {
            return Err(Error::request(
                "a split needs either a number of records or a field",
            ));
        }
        if self.append && database.reads_rows() {
            let text = "rows are not added to existing files, whose header may be another";
            return Err(Error::request(text));
        }
        let reporter = self.reporter(&mut database, None)?;
        let table = Some(TableWriter::new(None, self.to_utf8));
        let existing = Existing::choose(self.append, self.overwrite)?;
        if !self.append {
            self.protect_not_in(&mut database);
        }
        let mut splitter = Splitter::new(directory, Guard::new(&database), existing)?;
        splitter.to_utf8 = self.to_utf8;
        splitter.input_encodings = super::output::input_encodings(&database);
        match self.split_every {
            Some(size) => self.run_to(
                database,
                Destination::Numbered(splitter, size),
                table,
                None,
                reporter,
            ),
            None => {
                let name = self.split_by.clone().unwrap_or_default();
                let field = Field::parse_grouping(&name)
                    .map_err(|error| Error::Request(error.to_string()))?;
                database.selection.watch(std::slice::from_ref(&field));
                self.run_to(
                    database,
                    Destination::Labelled(splitter),
                    table,
                    Some(field),
                    reporter,
                )
            }
        }
    }

    /// The sense in which records are compared, if they are.
    fn sameness(&self) -> Option<Sameness> {
        let by_default = (!self.not_in.is_empty()).then_some(Sameness::Players);
        self.unique.or(by_default)
    }

    /// No output may replace a file that the records are compared with.
    fn protect_not_in(&self, database: &mut Database) {
        let inputs = database.alike(self.not_in.iter().map(Input::path)).inputs;
        let paths = inputs.iter().filter_map(Input::file_path);
        database.protected.extend(paths.map(Path::to_owned));
    }

    /// The report replaces no file that is read, even where the records may.
    fn reporter(&self, database: &mut Database, output: Option<&Path>) -> Result<DropReporter> {
        let Some(path) = &self.report else {
            return Ok(DropReporter::default());
        };
        let protected = database.protected.len();
        self.protect_not_in(database);
        let reporter = DropReporter::listing(path, output, database);
        database.protected.truncate(protected);
        reporter
    }

    fn run_to(
        mut self,
        mut database: Database,
        destination: Destination<'_>,
        table: Option<TableWriter>,
        label_field: Option<Field>,
        mut reporter: DropReporter,
    ) -> Result<Report> {
        self.invert = std::mem::take(&mut database.selection.is_inverted);
        let is_split = matches!(
            destination,
            Destination::Numbered(..) | Destination::Labelled(_)
        );
        let asks_for_split = self.split_every.is_some() || self.split_by.is_some();
        if (asks_for_split || self.append || self.overwrite) && !is_split {
            let text = "splitting, appending and overwriting are for the files of a directory";
            return Err(Error::request(text));
        }
        if self.write {
            let text = "files that are rewritten in place cannot also be counted or split";
            return Err(Error::request(text));
        }
        if self.keep == Keep::Best && self.unique.is_none() {
            let text = "keeping the best record needs a sense in which records are the same";
            return Err(Error::request(text));
        }
        let is_twins = self.unique == Some(Sameness::Twins);
        if self.keep == Keep::Auto && is_twins && !database.reads_rows() {
            self.keep = Keep::Best;
        }
        let is_count = matches!(destination, Destination::Count(_));
        if is_count && self.valid.is_none() && self.sameness().is_none() {
            database.interest = Interest::Count;
        }
        let (mut known, mut notices) = (None, Vec::new());
        if let (false, Some(sameness)) = (self.not_in.is_empty(), self.sameness()) {
            let is_listed = self.report.is_some();
            let records = known::read(&self.not_in, sameness, is_listed, &database, &mut notices)?;
            (known, reporter.known) = (Some(records.index), records.files);
        }
        // The best copy of an early record may come last, so the limit waits until all are read.
        let plan = Plan {
            invert: self.invert,
            limit: database.limit.take_if(|_| self.keep == Keep::Best),
            label_field: label_field.clone(),
            control: database.control(),
        };
        let writer = RecordWriter::new(destination, table.filter(|_| database.reads_rows()));
        let mut decider = Decider::new(&self, &database, writer, known, reporter);
        let job = Matcher {
            filter: self,
            label_field,
        };
        let mut log = database.run(job, &mut decider)?;
        for notice in notices {
            log.notice(notice.kind, notice.text);
        }
        let (writer, reporter) = decider.finish(plan, &mut log)?;
        match writer.finish()? {
            Destination::One(out) => out.finish(&mut log)?,
            Destination::Count(mut out) => {
                out.put(format!("{}\n", log.report.selected))?;
                out.finish(&mut log)?;
            }
            Destination::Numbered(splitter, _) | Destination::Labelled(splitter) => {
                splitter.finish(&mut log)?
            }
        }
        reporter.finish(&mut log)?;
        Ok(log.report)
    }
}
