//! Parquet files, read a few pages at a time.
//!
//! The Parquet crate trusts a file. So what could exhaust the stack or the memory is checked first,
//! in `footer` and `pages`, and every call of the crate is `isolated` against panics.

pub(crate) mod copy;
mod encodings;
pub(crate) mod export;
mod footer;
mod isolated;
mod pages;
mod stored;
mod thrift;

use std::{collections::VecDeque, fmt::Display, fs::File, io, sync::Arc};

use arrow_array::RecordBatch;
use arrow_schema::{ArrowError, Schema, SchemaRef};
use parquet::{
    arrow::arrow_reader::{
        ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReader,
        ParquetRecordBatchReaderBuilder,
    },
    basic::{Compression, ConvertedType, LogicalType},
    file::metadata::{KeyValue, RowGroupMetaData},
    schema::types::{ColumnDescPtr, SchemaDescPtr},
};

pub(crate) use self::{isolated::isolated, stored::plain};
use crate::{
    Control,
    jobs::input::{
        FeedOptions,
        table::{
            TableReader,
            arrow::{self, Layout},
            columns::invalid,
        },
    },
};

const MAX_BATCH_ROWS: u64 = 8192;
/// What a batch may take if all its rows are as large as the largest.
const MAX_BATCH_SIZE: u64 = 8 << 20;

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
    /// `progress` counts the file's bytes as its rows are read.
    pub(crate) fn of_parquet(
        file: File,
        progress: Option<Control>,
        options: &FeedOptions,
    ) -> io::Result<TableReader> {
        let file_size = file.metadata()?.len();
        let read_size = options.read_size;
        let (reader, schema) =
            isolated(move || Reader::open(file, read_size))?.map_err(corrupt)??;
        let mut layout = Layout::new(schema, options)?;
        layout.storage = Some(reader.storage.clone());
        let rows = reader.metadata.metadata().file_metadata().num_rows();
        let bytes_per_row = file_size as f64 / rows.max(1) as f64;
        let mut reader = Some(reader);
        let mut ready = VecDeque::new();
        let next = move || {
            if let Some(mut taken) = reader.take_if(|_| ready.is_empty()) {
                let read = isolated(move || (taken.read_some(), Some(taken)))?;
                (ready, reader) = read.map_err(corrupt)?;
            }
            let batch = ready.pop_front().transpose()?;
            if let (Some(control), Some(batch)) = (&progress, &batch) {
                control.add_bytes_read((batch.num_rows() as f64 * bytes_per_row) as u64);
            }
            Ok(batch)
        };
        TableReader::of_batches(layout, next, options)
    }
}

struct Reader {
    file: Arc<File>,
    metadata: ArrowReaderMetadata,
    storage: Storage,
    read_size: usize,
    next_group: usize,
    group: Option<ParquetRecordBatchReader>,
    /// How many rows the footer promises for the rest of the current group.
    rows_due: i64,
}

impl Reader {
    /// Opens the file, and also returns the types of the columns' values.
    fn open(file: File, read_size: usize) -> io::Result<(Reader, SchemaRef)> {
        let (schema, metadata) = footer::read(&file)?;
        let groups = metadata.row_groups();
        let first_column = groups.first().and_then(|group| group.columns().first());
        let compression = first_column.map(|column| column.compression());
        let notes = metadata.file_metadata().key_value_metadata().cloned();
        // Parquet's own few types are enough to read by, and the same whoever wrote the file.
        let options = ArrowReaderOptions::new().with_skip_arrow_metadata(true);
        let metadata =
            ArrowReaderMetadata::try_new(Arc::new(metadata), options).map_err(corrupt)?;
        let plain_types = Arc::clone(metadata.schema());
        let width = plain_types.fields().len();
        if width != schema.root_schema().get_fields().len() {
            return Err(corrupt("a group of columns is empty"));
        }
        let mut kept_as_bytes: Vec<usize> = (0..schema.num_columns())
            .filter(|&leaf| stored::is_kept_as_bytes(schema.column(leaf).self_type()))
            .map(|leaf| schema.get_column_root_idx(leaf))
            .collect();
        kept_as_bytes.dedup();
        let storage = Storage {
            compression,
            metadata: notes,
            schema,
            plain_types,
            kept_as_bytes,
        };
        let empty = RecordBatch::new_empty(Arc::clone(&storage.plain_types));
        let types = storage.with_values(empty).map_err(corrupt)?.schema();
        let types = Arc::new(Schema::new(&types.fields()[..width]));
        let file = Arc::new(file);
        let reader = Reader {
            file,
            metadata,
            storage,
            read_size,
            next_group: 0,
            group: None,
            rows_due: 0,
        };
        Ok((reader, types))
    }

    /// Reads enough batches to be worth starting a thread for. There are none at the end of the
    /// file.
    fn read_some(&mut self) -> VecDeque<io::Result<RecordBatch>> {
        let mut batches = VecDeque::new();
        let mut size = 0;
        while size < self.read_size / 2 + 1 && batches.len() < 256 {
            let Some(batch) = self.next().transpose() else {
                break;
            };
            size = batch
                .as_ref()
                .map_or(usize::MAX, |batch| size + arrow::size(batch));
            batches.push_back(batch);
        }
        batches
    }

    fn next(&mut self) -> io::Result<Option<RecordBatch>> {
        loop {
            if let Some(batch) = self.group.as_mut().and_then(Iterator::next) {
                let batch = batch.map_err(corrupt)?;
                // The crate does not check what it builds, and the workers must be able to trust it.
                for array in batch.columns() {
                    array.to_data().validate_full().map_err(corrupt)?;
                }
                self.rows_due -= batch.num_rows() as i64;
                if self.rows_due < 0 {
                    return Err(corrupt("it has more rows than it says"));
                }
                return self.storage.with_values(batch).map(Some).map_err(corrupt);
            } else if self.rows_due != 0 {
                return Err(corrupt("it has fewer rows than it says"));
            }
            self.group = None;
            let Some(group) = self.metadata.metadata().row_groups().get(self.next_group) else {
                return Ok(None);
            };
            let safe_rows = MAX_BATCH_SIZE / pages::largest_row(&self.file, group)?.max(1);
            let rows = safe_rows.min(self.read_size as u64 / mean_row(group));
            let (file, metadata) = (self.file.try_clone()?, self.metadata.clone());
            let builder = ParquetRecordBatchReaderBuilder::new_with_metadata(file, metadata)
                .with_row_groups(vec![self.next_group])
                .with_batch_size(rows.clamp(1, MAX_BATCH_ROWS) as usize);
            self.group = Some(builder.build().map_err(corrupt)?);
            self.rows_due = group.num_rows();
            self.next_group += 1;
        }
    }
}

/// The mean size of a row in memory. A dictionary makes text smaller in the file than it is.
fn mean_row(group: &RowGroupMetaData) -> u64 {
    let sizes = group.columns().iter().map(|column| {
        let text_size = column.unencoded_byte_array_data_bytes().unwrap_or(0);
        text_size.max(column.uncompressed_size())
    });
    let size = sizes.fold(0, i64::saturating_add) / group.num_rows().max(1);
    size.max(1) as u64
}

fn corrupt(reason: impl Display) -> io::Error {
    invalid(format!("the Parquet file is corrupt: {reason}"))
}

fn too_large(reason: &str) -> io::Error {
    invalid(format!("the Parquet file is past a limit: {reason}"))
}
