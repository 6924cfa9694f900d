//! Rows of Arrow, written back as Parquet.

use std::{io, sync::Arc};

use arrow_array::{ArrayRef, RecordBatch, StringArray, UInt64Array};
use arrow_schema::{DataType, Field, Schema, SchemaRef};
use arrow_select::take::take_record_batch;
use parquet::{
    arrow::{ArrowWriter, arrow_writer::ArrowWriterOptions},
    basic::{Compression, ZstdLevel},
    errors::ParquetError,
    file::properties::WriterProperties,
};

use super::Put;
use crate::engine::{
    Error, Result,
    input::table::{
        Block, Rows, StoredRow,
        arrow::{Layout, write_value},
    },
};

/// How much is held over all files before the largest share becomes a row group.
const MAX_PENDING: usize = 32 << 20;
/// Many positions of one game repeat its row, which must not make one huge batch.
const MAX_TAKEN: usize = 1024;

#[derive(Default)]
pub(super) struct Files {
    files: Vec<File>,
    /// The block whose rows are being chosen.
    block: Option<Arc<Block>>,
    /// How many rows have been chosen from it.
    taken: usize,
    /// Whether the main column is written anew.
    rewrites: bool,
}

#[derive(Default)]
struct File {
    /// The rows of the current block, each with its new cell.
    chosen: Vec<(u64, Option<String>)>,
    pending: Vec<RecordBatch>,
    pending_size: usize,
    writer: Option<ArrowWriter<Vec<u8>>>,
}

impl Files {
    pub(super) fn rewriting() -> Files {
        Files {
            rewrites: true,
            ..Files::default()
        }
    }

    pub(super) fn put(
        &mut self,
        layout: &Layout,
        file: usize,
        row: &StoredRow,
        cell: Option<&[u8]>,
        put: Put<'_>,
    ) -> Result<()> {
        let is_same = |block: &Arc<Block>| Arc::ptr_eq(block, &row.block);
        if !self.block.as_ref().is_some_and(is_same) || self.taken >= MAX_TAKEN {
            self.take_chosen(layout).map_err(failed)?;
            self.write_if_large(layout, put)?;
            self.block = Some(Arc::clone(&row.block));
        }
        self.have(file);
        let cell = cell.map(|cell| String::from_utf8_lossy(cell).into_owned());
        self.files[file].chosen.push((row.index as u64, cell));
        self.taken += 1;
        Ok(())
    }

    fn have(&mut self, file: usize) {
        let count = self.files.len().max(file + 1);
        self.files.resize_with(count, File::default);
    }

    /// Copies the chosen rows, so that their block can go.
    fn take_chosen(&mut self, layout: &Layout) -> Result<(), ParquetError> {
        self.taken = 0;
        let block = self.block.take();
        let Some(Rows::Arrow(batch)) = block.as_ref().map(|block| &block.rows) else {
            return Ok(());
        };
        let schema = self.schema(layout);
        for file in self.files.iter_mut().filter(|file| !file.chosen.is_empty()) {
            let chosen = std::mem::take(&mut file.chosen);
            let indices = UInt64Array::from_iter_values(chosen.iter().map(|(index, _)| *index));
            let mut columns = take_record_batch(batch, &indices)?.columns().to_vec();
            if let Some(main) = layout.chosen.main.filter(|_| self.rewrites) {
                columns[main] = rewritten(&columns[main], chosen);
            }
            let batch = RecordBatch::try_new(schema.clone(), columns)?;
            file.pending_size += batch.get_array_memory_size();
            file.pending.push(batch);
        }
        Ok(())
    }

    /// A column that is written anew is text.
    fn schema(&self, layout: &Layout) -> SchemaRef {
        let Some(main) = layout.chosen.main.filter(|_| self.rewrites) else {
            return layout.schema.clone();
        };
        let mut fields = layout.schema.fields().to_vec();
        fields[main] = Arc::new(Field::clone(&fields[main]).with_data_type(DataType::Utf8));
        let metadata = layout.schema.metadata().clone();
        Arc::new(Schema::new_with_metadata(fields, metadata))
    }

    fn write_if_large(&mut self, layout: &Layout, put: Put<'_>) -> Result<()> {
        while self
            .files
            .iter()
            .map(|file| file.pending_size)
            .sum::<usize>()
            > MAX_PENDING
        {
            let numbers = 0..self.files.len();
            let largest = numbers.max_by_key(|&number| self.files[number].pending_size);
            let number = largest.unwrap_or_default();
            let writer = self.write_group(layout, number).map_err(failed)?;
            put(number, &std::mem::take(writer.inner_mut()))?;
        }
        Ok(())
    }

    /// The encoders live only this long, so that a split into many files takes little memory.
    fn write_group(
        &mut self,
        layout: &Layout,
        number: usize,
    ) -> Result<&mut ArrowWriter<Vec<u8>>, ParquetError> {
        let schema = self.schema(layout);
        let file = &mut self.files[number];
        let mut writer = match file.writer.take() {
            Some(writer) => writer,
            None => new_writer(layout, schema)?,
        };
        file.pending_size = 0;
        for batch in std::mem::take(&mut file.pending) {
            writer.write(&batch)?;
        }
        writer.flush()?;
        Ok(file.writer.insert(writer))
    }

    pub(super) fn finish(mut self, layout: &Layout, last: usize, put: Put<'_>) -> Result<()> {
        self.take_chosen(layout).map_err(failed)?;
        self.have(last);
        for number in 0..self.files.len() {
            let writer = self.write_group(layout, number).map_err(failed)?;
            writer.finish().map_err(failed)?;
            put(number, writer.inner())?;
            self.files[number].writer = None;
        }
        Ok(())
    }
}

/// A row without a new cell keeps its old one, be it null or empty.
fn rewritten(old: &ArrayRef, chosen: Vec<(u64, Option<String>)>) -> ArrayRef {
    let nulls = old.logical_nulls();
    let kept = |index: usize| {
        let mut text = Vec::new();
        write_value(old, index, &mut text);
        let is_null = nulls.as_ref().is_some_and(|nulls| nulls.is_null(index));
        (!is_null).then(|| crate::syntax::text::decode(&text).into_owned())
    };
    let cells = chosen.into_iter().enumerate();
    let cells = cells.map(|(index, (_, cell))| cell.or_else(|| kept(index)));
    Arc::new(cells.collect::<StringArray>())
}

fn new_writer(layout: &Layout, schema: SchemaRef) -> Result<ArrowWriter<Vec<u8>>, ParquetError> {
    let storage = layout.storage.as_ref();
    let compression = storage.and_then(|storage| storage.compression);
    // The input's notes on its types hold only while the types are the same.
    let notes = storage.filter(|_| schema == layout.schema);
    let properties = WriterProperties::builder()
        .set_compression(compression.unwrap_or(Compression::ZSTD(ZstdLevel::default())))
        .set_key_value_metadata(notes.and_then(|storage| storage.metadata.clone()))
        .build();
    let options = ArrowWriterOptions::new()
        .with_properties(properties)
        .with_skip_arrow_metadata(notes.is_some());
    ArrowWriter::try_new_with_options(Vec::new(), schema, options)
}

fn failed(error: ParquetError) -> Error {
    Error::write("the rows as Parquet", io::Error::other(error))
}
