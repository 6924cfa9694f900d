//! Parquet files, read by row groups, and each of those a few pages at a time.
//!
//! The Parquet crate trusts a file. So what could exhaust the stack or the memory is checked first,
//! in `footer` and `pages`, and every call of the crate is `isolated` against panics.

mod ahead;
pub(crate) mod copy;
mod encodings;
pub(crate) mod export;
mod footer;
mod groups;
mod isolated;
mod pages;
mod stored;
mod thrift;

use std::{fmt::Display, fs::File, io, ops::Range, sync::Arc};

use arrow_array::RecordBatch;
use arrow_schema::{ArrowError, Schema, SchemaRef};
use parquet::{
    basic::{Compression, ConvertedType, LogicalType},
    file::metadata::KeyValue,
    schema::types::{ColumnDescPtr, SchemaDescPtr},
};

use self::{ahead::Decoders, groups::OpenFile};
pub(crate) use self::{isolated::isolated, stored::plain};
use crate::{
    Control,
    jobs::input::{
        FeedOptions, Part,
        table::{TableReader, arrow::Layout, columns::invalid},
    },
};

/// How a Parquet file is stored, so that its rows can be written back in the same way.
#[derive(Clone, Debug)]
pub(crate) struct Storage {
    pub(crate) compression: Option<Compression>,
    /// The file's key-value pairs, which include the types that Arrow and pandas gave the columns.
    pub(crate) metadata: Option<Vec<KeyValue>>,
    /// The schema as the file has it.
    pub(crate) schema: SchemaDescPtr,
    /// The types of the columns as they are read under the [`plain`] schema.
    pub(crate) plain_types: SchemaRef,
    /// The columns that hold plain bytes there. A batch has their values in their places, and the
    /// bytes in further columns at its end.
    pub(crate) kept_as_bytes: Vec<usize>,
}

impl Storage {
    /// Whether columns that Arrow gives the same types also mean the same in both files.
    pub(crate) fn is_like(&self, other: &Storage) -> bool {
        let meaning = |column: &ColumnDescPtr| {
            let converted = column.converted_type();
            let is_marked = matches!(converted, ConvertedType::JSON | ConvertedType::BSON);
            let is_uuid = column.logical_type_ref() == Some(&LogicalType::Uuid);
            (
                is_marked,
                is_uuid,
                stored::is_kept_as_bytes(column.self_type()),
            )
        };
        let [own, others] = [self, other].map(|it| it.schema.columns().iter().map(meaning));
        own.eq(others) && self.plain_types.fields() == other.plain_types.fields()
    }

    /// Turns a batch as it is read into one as `kept_as_bytes` describes it.
    fn with_values(&self, batch: RecordBatch) -> Result<RecordBatch, ArrowError> {
        if self.kept_as_bytes.is_empty() {
            return Ok(batch);
        }
        let mut columns = self.schema.columns().iter();
        let arrays = batch.columns().iter();
        let arrays = arrays.map(|array| stored::with_values(array, &mut columns));
        let mut arrays = arrays.collect::<Result<Vec<_>, _>>()?;
        let plain_fields = self.plain_types.fields();
        let mut fields: Vec<_> = plain_fields
            .iter()
            .zip(&arrays)
            .map(stored::retyped)
            .collect();
        for &index in &self.kept_as_bytes {
            fields.push(Arc::clone(&plain_fields[index]));
            arrays.push(Arc::clone(batch.column(index)));
        }
        RecordBatch::try_new(Arc::new(Schema::new(fields)), arrays)
    }
}

impl TableReader {
    /// Reads the whole file, or the row groups of a shard's `part`. `progress` counts the file's
    /// bytes as its rows are read.
    pub(crate) fn of_parquet(
        file: File,
        part: Option<&Part>,
        progress: Option<Control>,
        options: &FeedOptions,
    ) -> io::Result<TableReader> {
        let file = Arc::new(isolated(move || OpenFile::open(file))?.map_err(corrupt)??);
        let all = 0..file.groups().len();
        let own = match part {
            // Only one shard is to say that a file has no records.
            Some(part) if file.rows_in(all.clone()) == 0 && part.holds_middle() => None,
            Some(part) => Some(file.groups_of(part)),
            None => None,
        };
        let Some(own) = own else {
            return read_groups(&file, all, None, progress, options);
        };
        // The file's first rows say whether it holds games or positions, so that all shards agree.
        let mut options = FeedOptions {
            columns: options.columns.clone(),
            search: None,
            ..*options
        };
        let threads = std::mem::replace(&mut options.threads, 1);
        let start = read_groups(&file, all, None, None, &options)?;
        if !start.has_failed() {
            options.notation = Some(start.table.first_notation);
        }
        drop(start);
        options.threads = threads;
        let rows = file.rows_in(0..own.start)..file.rows_in(0..own.end);
        read_groups(&file, own, Some(rows), progress, &options)
    }
}

fn read_groups(
    file: &Arc<OpenFile>,
    groups: Range<usize>,
    shard_rows: Option<Range<u64>>,
    progress: Option<Control>,
    options: &FeedOptions,
) -> io::Result<TableReader> {
    let mut layout = Layout::new(Arc::clone(&file.types), options)?;
    layout.storage = Some(file.storage.clone());
    layout.shard_rows = shard_rows;
    let bytes_per_row = file.size() as f64 / file.rows_in(0..file.groups().len()).max(1) as f64;
    let mut decoders = Decoders::new(Arc::clone(file), groups, options.threads);
    let next = move || {
        let batch = decoders.next()?;
        if let (Some(control), Some(batch)) = (&progress, &batch) {
            control.add_bytes_read((batch.num_rows() as f64 * bytes_per_row) as u64);
        }
        Ok(batch)
    };
    TableReader::of_batches(layout, next, options)
}

fn corrupt(reason: impl Display) -> io::Error {
    invalid(format!("the Parquet file is corrupt: {reason}"))
}

fn too_large(reason: &str) -> io::Error {
    invalid(format!("the Parquet file is past a limit: {reason}"))
}
