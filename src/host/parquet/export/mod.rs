//! Rows as a Parquet file.

mod file;
mod row_group;
mod slices;

use std::{io, ops::ControlFlow};

use arrow_array::RecordBatch;
use parquet::errors::ParquetError;

use self::file::ParquetFile;
use crate::{
    Database, Error, Output, Report,
    fields::{ColumnSink, Columns, Schema},
    jobs::{
        Result,
        export::{batches::Batches, tabulate::Tabulate},
        input::{Origin, Source},
        output::{Content, Writer},
        run::{Entry, Log, Queue, Sink},
    },
    syntax::sniff::Notation,
};

pub(crate) fn export(
    schema: &Schema,
    mut database: Database,
    output: Output<'_>,
) -> Result<Report> {
    let outer = output.path().and_then(|path| path.extension());
    if outer.is_some_and(|it| it.eq_ignore_ascii_case("zst") || it.eq_ignore_ascii_case("gz")) {
        return Err(Error::request(
            "Parquet is compressed inside, and its readers could not open a .zst or .gz of it; \
             end the name in .parquet",
        ));
    }
    let out = output.open_any(&database, Content::Other)?;
    // The guard has seen which file the standard input is, so that can be read like any pipe.
    for input in &mut database.inputs {
        if matches!(input.origin, Origin::Stdin) {
            input.origin = Origin::Reader(input.name(), Box::new(io::stdin()));
        }
    }
    let schema = &database.with_column_types(schema.clone())?;
    let job = Tabulate::new(&mut database, schema, ColumnSink::new);
    let mut sink = ParquetSink {
        out,
        batches: Batches::new(&database, schema, Queue::new()),
        threads: database.thread_count(),
        file: None,
    };
    let mut log = database.run(job, &mut sink)?;
    let mut file = match sink.file {
        Some(file) => file,
        None => {
            // Without rows, the file still has the columns that they would have had.
            let fields = sink.batches.layout.fields;
            let empty = fields.map_or_else(|| schema.empty_batch(), |it| Columns::new(&it));
            ParquetFile::new(empty.into_arrow().schema(), 1).map_err(failed)?
        }
    };
    file.finish().map_err(failed)?;
    sink.out.put(file.take_bytes())?;
    sink.out.finish(&mut log)?;
    Ok(log.report)
}

struct ParquetSink<'a> {
    out: Writer<'a>,
    batches: Batches,
    threads: usize,
    /// Started by the first rows, since the default columns depend on what the input holds.
    file: Option<ParquetFile>,
}

impl ParquetSink<'_> {
    fn write(&mut self, batch: RecordBatch) -> Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            None => {
                let file = ParquetFile::new(batch.schema(), self.threads).map_err(failed)?;
                self.file.insert(file)
            }
        };
        file.write(batch).map_err(failed)?;
        self.out.put(file.take_bytes())
    }
}

impl Sink<Tabulate<ColumnSink>> for ParquetSink<'_> {
    fn start(&mut self, source: &Source, notation: Option<Notation>, log: &mut Log) -> Result<()> {
        self.batches.start(source, notation, log)
    }

    fn switch(&mut self, source: &Source, notation: Notation) -> Result<()> {
        self.batches.switch(source, notation)
    }

    fn entry(&mut self, entry: Entry<'_, Tabulate<ColumnSink>>, log: &mut Log) -> Result<()> {
        self.batches.entry(entry, log)
    }

    fn batch(&mut self, batch: &mut Columns) -> Result<()> {
        self.batches.batch(batch)?;
        while let Some(columns) = self.batches.receiver.pop_front() {
            self.write(columns?.into_arrow())?;
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<ControlFlow<()>> {
        self.out.flush()
    }
}

fn failed(error: ParquetError) -> Error {
    Error::System(io::Error::other(error))
}
