//! Rows as batches of typed columns.

use super::tabulate::{Layout, RowNote, Tabulate, mixed_columns};
use crate::{
    Database, Results,
    fields::{ColumnSink, Columns, Schema},
    jobs::{
        Result,
        input::Source,
        run::{Batch, Entry, Log, Queue, Sink},
    },
    syntax::sniff::Notation,
};

impl Database {
    /// The rows of the selected records, in batches of up to about 2 MiB. No batch is empty.
    ///
    /// A record that cannot be replayed is a message and counts in the [report](Results::report).
    /// If the schema names no fields, position lines get those of [`Schema::positions`].
    /// [`Columns`] has an example.
    pub fn rows(mut self, schema: &Schema) -> Results<Columns> {
        let job = Tabulate::new(&mut self, schema, ColumnSink::new);
        let sink = Batches::new(&self, schema, Queue::new());
        self.pull(job, sink, |sink| &mut sink.receiver)
    }
}

impl Batch for Columns {
    #[inline]
    fn len(&self) -> usize {
        Columns::len(self)
    }

    fn truncate(&mut self, len: usize) {
        Columns::truncate(self, len);
    }

    #[inline]
    fn weight(&self) -> usize {
        self.size()
    }

    fn clear(&mut self) {
        // The next rows may have other columns.
        *self = Columns::default();
    }
}

pub(crate) struct Batches {
    pub(crate) receiver: Queue<Columns>,
    pub(crate) layout: Layout,
    /// The column of the field `record`, which only the sink can fill.
    record_column: Option<usize>,
    /// How many rows of the current batch are wanted. A limit may fall inside it.
    wanted: usize,
}

impl Batches {
    pub(crate) fn new(database: &Database, schema: &Schema, receiver: Queue<Columns>) -> Batches {
        Batches {
            receiver,
            layout: Layout::new(database, schema, true),
            record_column: schema.fields().position(|(name, _)| name == "record"),
            wanted: 0,
        }
    }
}

impl Sink<Tabulate<ColumnSink>> for Batches {
    fn start(&mut self, source: &Source, notation: Option<Notation>, _: &mut Log) -> Result<()> {
        self.layout.start(source, notation)?;
        Ok(())
    }

    fn switch(&mut self, source: &Source, notation: Notation) -> Result<()> {
        self.layout.switch(source, notation)
    }

    fn entry(&mut self, entry: Entry<'_, Tabulate<ColumnSink>>, log: &mut Log) -> Result<()> {
        let number = RowNote::account(&entry, log);
        if entry.range.is_empty() {
            return Ok(());
        }
        // A record that is too large to read has no notation, and gets the columns of a game.
        let width = entry.batch.columns().len();
        if self
            .layout
            .fields
            .as_ref()
            .is_some_and(|fields| fields.len() != width)
        {
            return Err(mixed_columns(entry.source));
        }
        self.wanted = entry.range.end;
        if let Some(column) = self.record_column {
            entry.batch.fill(column, entry.range, number as i64);
        }
        Ok(())
    }

    fn batch(&mut self, batch: &mut Columns) -> Result<()> {
        batch.truncate(std::mem::take(&mut self.wanted));
        if !batch.is_empty() {
            self.receiver.push_back(Ok(std::mem::take(batch)));
        }
        Ok(())
    }
}
