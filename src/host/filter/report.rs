//! Reporting each record that was dropped as a copy, with the record that it matched.

use std::path::Path;

use crate::{
    Database, Error, NoticeKind, Output,
    fields::{Field, Record, Sink, TableFormat, TextSink, Value},
    host::output::FileId,
    jobs::{
        Result, counted,
        input::display_name,
        output::{Content, Writer},
        run::Log,
    },
};

const PLACE_COLUMNS: [&str; 5] = ["file", "record", "reason", "match_file", "match_record"];

/// The tags by which a reader knows a dropped game.
const TAG_COLUMNS: [&str; 6] = ["White", "Black", "Event", "Date", "Round", "Result"];

/// The values of [`TAG_COLUMNS`], a line for each.
pub(super) fn describe(record: &Record<'_>) -> String {
    let value = |name| Some(String::from_utf8_lossy(&record.named(name)?.text).replace('\n', " "));
    let values = TAG_COLUMNS.map(|name| value(name).unwrap_or_default());
    values.join("\n")
}

/// Turns a record's number among all inputs into its file, and its number there.
#[derive(Default)]
pub(super) struct Files {
    /// The name of each source, and how many records came before it.
    sources: Vec<(String, u64)>,
    latest_record: u64,
}

impl Files {
    pub(super) fn start_source(&mut self, name: &str) {
        self.sources.push((name.to_owned(), self.latest_record));
    }

    pub(super) fn reach(&mut self, record: u64) {
        self.latest_record = record;
    }

    fn find(&self, record: u64) -> (&str, u64) {
        let count = self.sources.partition_point(|(_, before)| *before < record);
        match self.sources[..count].last() {
            Some((name, before)) => (name, record - before),
            None => ("", record),
        }
    }
}

/// Where the record stands that another has matched.
#[derive(Clone, Copy)]
pub(super) enum Other {
    Input(u64),
    /// In the files that the input is compared with.
    Known(u64),
}

/// Counts the dropped records, and lists them if that was asked for.
#[derive(Default)]
pub(super) struct DropReporter {
    pub(super) inputs: Files,
    pub(super) known: Files,
    duplicate_count: u64,
    known_count: u64,
    /// The games that have taken in something of their copies.
    pub(super) joined_count: u64,
    table: Option<(TextSink, Writer<'static>)>,
}

impl DropReporter {
    /// `output` is the file for the records, if there is one.
    pub(super) fn listing(
        path: &Path,
        output: Option<&Path>,
        database: &Database,
    ) -> Result<DropReporter> {
        let refuse = |why| Err(Error::Request(format!("{}: {why}", display_name(path))));
        if output.is_some_and(|output| is_one_file(path, output)) {
            return refuse("the report and the records cannot share a file");
        }
        let file = Output::file(path);
        let format = match file.extension().as_deref() {
            None | Some("csv" | "txt") => TableFormat::Csv,
            Some("tsv") => TableFormat::Tsv,
            Some("jsonl" | "ndjson" | "json") => TableFormat::JsonLines,
            Some(_) => return refuse("the report is a table; name it .csv, .tsv or .jsonl"),
        };
        let names = PLACE_COLUMNS.into_iter().chain(TAG_COLUMNS);
        let fields: Vec<Field> = names.map(Field::tag).collect();
        let mut rows = TextSink::new(&fields, format, true);
        let mut out = file.open(database, Content::Other)?;
        out.put(rows.header(&fields))?;
        Ok(DropReporter {
            table: Some((rows, out)),
            ..DropReporter::default()
        })
    }

    /// `description` is from [`describe`].
    pub(super) fn dropped(&mut self, record: u64, description: &str, other: Other) -> Result<()> {
        let (reason, count, other) = match other {
            Other::Input(it) => ("duplicate", &mut self.duplicate_count, self.inputs.find(it)),
            Other::Known(it) => ("known", &mut self.known_count, self.known.find(it)),
        };
        *count += 1;
        let Some((rows, out)) = &mut self.table else {
            return Ok(());
        };
        fn text(text: &str) -> Value<'_> {
            match text {
                "" => Value::Null,
                _ => Value::Text(text.as_bytes()),
            }
        }
        let (file, record) = self.inputs.find(record);
        let places = [
            text(file),
            Value::Integer(record as i64),
            text(reason),
            text(other.0),
            Value::Integer(other.1 as i64),
        ];
        let mut row = Vec::new();
        let values = places.into_iter().chain(description.split('\n').map(text));
        for (column, value) in values.enumerate() {
            rows.put(&mut row, column, value);
        }
        rows.end_row(&mut row);
        out.put(row)
    }

    pub(super) fn conflict(&self, record: u64, other: Other, log: &mut Log) {
        let (file, record) = self.inputs.find(record);
        let (other_file, other) = match other {
            Other::Input(other) => self.inputs.find(other),
            Other::Known(other) => self.known.find(other),
        };
        let text = format!(
            "conflict: record {record} of {file} and record {other} of {other_file} differ only in \
             the result, so neither is dropped for the other"
        );
        log.notice(NoticeKind::Remark, text);
    }

    pub(super) fn say_counts(&self, log: &mut Log) {
        for (count, noun) in [
            (self.known_count, "known record"),
            (self.duplicate_count, "duplicate"),
        ] {
            if count > 0 {
                let records = counted(count, noun);
                log.notice(NoticeKind::Summary, format!("{records} dropped"));
            }
        }
        if self.joined_count > 0 {
            let games = counted(self.joined_count, "game");
            let text = format!("{games} took tags, a result or annotations from a duplicate");
            log.notice(NoticeKind::Summary, text);
        }
    }

    pub(super) fn finish(self, log: &mut Log) -> Result<()> {
        self.table.map_or(Ok(()), |(_, out)| out.finish(log))
    }
}

/// Whether two paths name one file, which need not exist yet.
fn is_one_file(one: &Path, other: &Path) -> bool {
    let resolve = |path: &Path| {
        let path = std::path::absolute(path).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    resolve(one).is_some_and(|one| Some(one) == resolve(other))
        || FileId::of_path(one).is_some_and(|one| Some(one) == FileId::of_path(other))
}
