//! Rows as a Parquet file.

pub(super) mod file;
mod row_group;
mod slices;

use std::{io, ops::ControlFlow};

use arrow_array::RecordBatch;
use arrow_schema::{DataType, SchemaRef};
use parquet::{
    arrow::ArrowSchemaConverter,
    basic::{self, Compression, ZstdLevel},
    errors::{self, ParquetError},
    file::properties::{EnabledStatistics, WriterProperties},
    schema::types::ColumnPath,
};

use self::{
    file::{Encoding, ParquetFile},
    slices::Slice,
};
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

/// A row group is held in memory until it ends. Smaller ones would make the file's footer larger,
/// which is held until the file ends.
const MAX_GROUP_ROWS: usize = 1 << 20;
const MAX_GROUP_BYTES: usize = 96 << 20;
/// Text with more different values than fit in this, such as FENs, is written without a dictionary.
const MAX_DICTIONARY: usize = 256 << 10;
const PAGE_SIZE: usize = 256 << 10;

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
    let file = match sink.file {
        Some(file) => file,
        None => {
            // Without rows, the file still has the columns that they would have had.
            let fields = sink.batches.layout.fields;
            let empty = fields.map_or_else(|| schema.empty_batch(), |it| Columns::new(&it));
            SlicedFile::new(empty.into_arrow().schema(), 1).map_err(failed)?
        }
    };
    sink.out.put(file.finish().map_err(failed)?)?;
    sink.out.finish(&mut log)?;
    Ok(log.report)
}

struct ParquetSink<'a> {
    out: Writer<'a>,
    batches: Batches,
    threads: usize,
    /// Started by the first rows, since the default columns depend on what the input holds.
    file: Option<SlicedFile>,
}

impl ParquetSink<'_> {
    fn write(&mut self, batch: RecordBatch) -> Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            None => {
                let file = SlicedFile::new(batch.schema(), self.threads).map_err(failed)?;
                self.file.insert(file)
            }
        };
        file.write(batch).map_err(failed)?;
        self.out.put(file.file.take_bytes())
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

/// A file that gets its rows in slices, and ends a row group when that is large.
struct SlicedFile {
    file: ParquetFile,
    slice: Slice,
    group_rows: usize,
    group_bytes: usize,
}

impl SlicedFile {
    fn new(types: SchemaRef, threads: usize) -> errors::Result<SlicedFile> {
        // Parquet's own types say all that Arrow's would, so the file has no note on those.
        let schema = ArrowSchemaConverter::new().convert(&types)?;
        let (root, properties) = (schema.root_schema_ptr(), properties(&types));
        Ok(SlicedFile {
            file: ParquetFile::new(Encoding::new(types, schema, root, properties)?, threads)?,
            slice: Slice::default(),
            group_rows: 0,
            group_bytes: 0,
        })
    }

    fn write(&mut self, batch: RecordBatch) -> errors::Result<()> {
        let mut rest = Some(batch);
        while let Some(batch) = rest {
            rest = self.slice.fill(batch);
            if self.slice.is_full() {
                let slice = std::mem::take(&mut self.slice);
                self.group_rows += slice.rows;
                self.group_bytes += slice.bytes;
                self.file.write(slice.parts)?;
            }
            if self.group_rows >= MAX_GROUP_ROWS || self.group_bytes >= MAX_GROUP_BYTES {
                (self.group_rows, self.group_bytes) = (0, 0);
                self.file.end_group()?;
            }
        }
        Ok(())
    }

    /// The last bytes of the file.
    fn finish(mut self) -> errors::Result<Vec<u8>> {
        if self.slice.rows > 0 {
            self.file.write(self.slice.parts)?;
        }
        self.file.finish()?;
        Ok(self.file.take_bytes())
    }
}

fn properties(schema: &SchemaRef) -> WriterProperties {
    // An index of the pages would stay in memory until the end, and so grow with the input.
    let mut properties = WriterProperties::builder()
        .set_compression(Compression::ZSTD(ZstdLevel::default()))
        .set_statistics_enabled(EnabledStatistics::Chunk)
        .set_offset_index_disabled(true)
        .set_dictionary_page_size_limit(MAX_DICTIONARY)
        .set_data_page_size_limit(PAGE_SIZE)
        .set_write_batch_size(8 << 10);
    for field in schema.fields() {
        let column = || ColumnPath::from(field.name().as_str());
        properties = match field.data_type() {
            // Most count up or repeat, and their differences are quicker than a dictionary.
            DataType::Int64 => properties
                .set_column_dictionary_enabled(column(), false)
                .set_column_encoding(column(), basic::Encoding::DELTA_BINARY_PACKED),
            // Keys and boards seldom repeat, and nobody asks for a range of them.
            DataType::UInt64 | DataType::FixedSizeBinary(_) => properties
                .set_column_dictionary_enabled(column(), false)
                .set_column_statistics_enabled(column(), EnabledStatistics::None),
            _ => properties,
        };
    }
    properties.build()
}

fn failed(error: ParquetError) -> Error {
    Error::System(io::Error::other(error))
}
