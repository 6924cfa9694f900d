//! Findings as Arrow batches, with the keys of `chesskit validate --format json`.

use std::{io, ops::ControlFlow, sync::Arc, time::Instant};

use arrow_array::{
    ArrayRef, BooleanArray, Int64Array, ListArray, RecordBatch, StringArray, StructArray,
};
use arrow_buffer::OffsetBuffer;
use arrow_schema::{Field, SchemaRef};
use chesskit::{
    Diagnostic, Error, Output, Related, Repair,
    jobs::{FindingSink, Validate},
};

use crate::{rows::BATCH_DELAY, run::Outlet, table::Job};

const BATCH_ROWS: usize = 8 << 10;

/// With the name of its input.
type Finding = (String, Diagnostic);

pub fn schema() -> SchemaRef {
    batch(&[]).schema()
}

pub fn job(validate: Validate) -> Arc<Job> {
    Arc::new(move |database, out| {
        let mut batches = Batches {
            out,
            pending: Vec::new(),
            since: Instant::now(),
        };
        let result = validate
            .clone()
            .run(database, Output::writer(io::sink()), &mut batches);
        let _ = batches.send();
        result.map(drop)
    })
}

struct Batches<'a> {
    out: &'a Outlet<RecordBatch>,
    pending: Vec<Finding>,
    since: Instant,
}

impl Batches<'_> {
    fn send(&mut self) -> Result<(), Error> {
        if self.pending.is_empty() {
            return Ok(());
        }
        let flow = self.out.send(batch(&std::mem::take(&mut self.pending)));
        self.since = Instant::now();
        match flow {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(Error::Cancelled),
        }
    }
}

impl FindingSink for Batches<'_> {
    fn finding(&mut self, file: &str, diagnostic: Diagnostic) -> Result<(), Error> {
        self.pending.push((file.to_owned(), diagnostic));
        if self.pending.len() < BATCH_ROWS && self.since.elapsed() < BATCH_DELAY {
            return Ok(());
        }
        self.send()
    }
}

fn batch(findings: &[Finding]) -> RecordBatch {
    let all: Vec<&Diagnostic> = findings.iter().map(|(_, found)| found).collect();
    let fixable: BooleanArray = all.iter().map(|it| Some(it.is_fixable())).collect();
    RecordBatch::from(named([
        ("file", texts(findings, |(file, _)| Some(file))),
        ("line", numbers(&all, |it| Some(it.line))),
        ("column", numbers(&all, |it| Some(it.column))),
        ("end_column", numbers(&all, |it| Some(it.end_column))),
        ("record", numbers(&all, |it| it.record)),
        ("rule", texts(&all, |it| Some(it.rule))),
        ("severity", texts(&all, |it| Some(it.severity.to_string()))),
        ("message", texts(&all, |it| Some(&it.message))),
        ("help", texts(&all, |it| it.help.as_ref())),
        ("fixable", Arc::new(fixable)),
        ("repairs", lists(&all, Diagnostic::repairs, repairs)),
        ("related", lists(&all, Diagnostic::related, related)),
    ]))
}

fn repairs(all: &[&Repair]) -> StructArray {
    named([
        ("ply", numbers(all, |it| Some(it.ply.into()))),
        ("line", numbers(all, |it| Some(it.line))),
        ("column", numbers(all, |it| Some(it.column))),
        ("written", texts(all, |it| Some(&it.written))),
        ("move", texts(all, |it| Some(&it.san))),
    ])
}

fn related(all: &[&Related]) -> StructArray {
    named([
        ("file", texts(all, |it| it.file.as_ref())),
        ("line", numbers(all, |it| Some(it.line))),
        ("column", numbers(all, |it| Some(it.column))),
        ("end_column", numbers(all, |it| Some(it.end_column))),
        ("record", numbers(all, |it| it.record)),
        ("message", texts(all, |it| Some(&it.message))),
    ])
}

fn named<const N: usize>(columns: [(&str, ArrayRef); N]) -> StructArray {
    let with_field = |(name, column): (&str, ArrayRef)| {
        let field = Field::new(name, column.data_type().clone(), true);
        (Arc::new(field), column)
    };
    StructArray::from(Vec::from(columns.map(with_field)))
}

fn texts<'a, T, S: AsRef<str>>(items: &'a [T], text: impl Fn(&'a T) -> Option<S>) -> ArrayRef {
    Arc::new(items.iter().map(text).collect::<StringArray>())
}

fn numbers<T>(items: &[T], number: impl Fn(&T) -> Option<u64>) -> ArrayRef {
    let signed = |item| number(item).and_then(|number| i64::try_from(number).ok());
    Arc::new(items.iter().map(signed).collect::<Int64Array>())
}

fn lists<T>(
    all: &[&Diagnostic],
    list: fn(&Diagnostic) -> &[T],
    to_arrow: fn(&[&T]) -> StructArray,
) -> ArrayRef {
    let items: Vec<&T> = all.iter().flat_map(|it| list(it)).collect();
    let items: ArrayRef = Arc::new(to_arrow(&items));
    let field = Arc::new(Field::new_list_field(items.data_type().clone(), true));
    let offsets = OffsetBuffer::from_lengths(all.iter().map(|it| list(it).len()));
    Arc::new(ListArray::new(field, offsets, items, None))
}
