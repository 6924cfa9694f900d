//! Parquet files, read a few pages at a time.

use std::{fs::File, io};

use parquet::{
    arrow::arrow_reader::{ArrowReaderOptions, ParquetRecordBatchReaderBuilder},
    basic::Compression,
    file::metadata::{KeyValue, RowGroupMetaData},
};

use super::{TableReader, arrow::Layout, columns::invalid};
use crate::engine::{Control, input::FeedOptions};

const MAX_BATCH_ROWS: usize = 8192;

/// What a file that is written back takes over.
#[derive(Debug)]
pub(crate) struct Storage {
    pub(crate) compression: Option<Compression>,
    /// Among them are the types that Arrow and pandas gave the columns.
    pub(crate) metadata: Option<Vec<KeyValue>>,
}

impl TableReader {
    /// `progress` counts the file's bytes as its rows are read.
    pub(in crate::engine::input) fn of_parquet(
        file: File,
        progress: Option<Control>,
        options: &FeedOptions,
    ) -> io::Result<TableReader> {
        let file_size = file.metadata()?.len();
        // Parquet's own few types are enough to read by, and the same whoever wrote the file.
        let plain_types = ArrowReaderOptions::new().with_skip_arrow_metadata(true);
        let builder = ParquetRecordBatchReaderBuilder::try_new_with_options(file, plain_types)
            .map_err(|error| invalid(format!("the Parquet file is cut off or corrupt: {error}")))?;
        let metadata = builder.metadata().clone();
        let groups = metadata.row_groups();
        let mut columns = groups.iter().flat_map(RowGroupMetaData::columns);
        if columns.any(|column| {
            matches!(
                column.compression(),
                Compression::BROTLI(_) | Compression::LZO
            )
        }) {
            return Err(invalid(
                "Parquet with Brotli or LZO is not read; write it with zstd or Snappy",
            ));
        }
        let first_column = groups.first().and_then(|group| group.columns().first());
        let mut layout = Layout::new(builder.schema().clone(), options)?;
        layout.storage = Some(Storage {
            compression: first_column.map(|column| column.compression()),
            metadata: metadata.file_metadata().key_value_metadata().cloned(),
        });
        let row_size = groups.iter().map(row_size).max().unwrap_or(1);
        let batch_rows = (options.read_size / row_size).clamp(1, MAX_BATCH_ROWS);
        let builder = builder.with_batch_size(batch_rows);
        let mut batches = builder.build().map_err(unreadable)?;
        let bytes_per_row = file_size as f64 / metadata.file_metadata().num_rows().max(1) as f64;
        let next = move || {
            let batch = batches.next().transpose().map_err(unreadable)?;
            if let (Some(control), Some(batch)) = (&progress, &batch) {
                control.add_bytes_read((batch.num_rows() as f64 * bytes_per_row) as u64);
            }
            Ok(batch)
        };
        TableReader::of_batches(layout, next, options)
    }
}

/// The mean size of a row in memory. A dictionary makes text smaller in the file than it is.
fn row_size(group: &RowGroupMetaData) -> usize {
    let sizes = group.columns().iter().map(|column| {
        let text_size = column.unencoded_byte_array_data_bytes().unwrap_or(0);
        text_size.max(column.uncompressed_size())
    });
    let size = sizes.fold(0, i64::saturating_add) / group.num_rows().max(1);
    usize::try_from(size).unwrap_or(0).max(1)
}

fn unreadable(error: impl std::error::Error) -> io::Error {
    invalid(format!("the Parquet data cannot be read: {error}"))
}
