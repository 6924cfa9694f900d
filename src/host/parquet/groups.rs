//! The row groups of a file: which of them a shard gets, and their batches.

use std::{
    fs::File,
    io::{self, BufReader, Read},
    ops::Range,
    sync::Arc,
};

use arrow_array::RecordBatch;
use arrow_schema::{Schema, SchemaRef};
use bytes::Bytes;
use parquet::{
    arrow::arrow_reader::{
        ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReader,
        ParquetRecordBatchReaderBuilder,
    },
    errors::ParquetError,
    file::{
        metadata::RowGroupMetaData,
        reader::{ChunkReader, Length},
    },
};

use super::{Storage, corrupt, footer, pages, stored};
use crate::{host::shared_file::SharedFile, jobs::input::Part};

/// The usual size of a batch. It is the same for every job and number of threads, since it decides
/// which rows are still read before a damaged page.
const BATCH_SIZE: u64 = 256 << 10;
const MAX_BATCH_ROWS: u64 = 8192;
/// What a batch may take if all its rows are as large as the largest.
const MAX_BATCH_SIZE: u64 = 8 << 20;

/// A file's bytes for the crate. Its own readers of a `File` would move each other's position.
#[derive(Clone)]
pub(super) struct FileBytes {
    file: SharedFile,
    size: u64,
}

impl FileBytes {
    pub(super) fn at(&self, start: u64) -> BufReader<SharedFile> {
        // Only the headers of pages are read this way.
        BufReader::with_capacity(512, self.file.at(start))
    }
}

impl Length for FileBytes {
    fn len(&self) -> u64 {
        self.size
    }
}

impl ChunkReader for FileBytes {
    type T = Box<dyn Read>;

    fn get_read(&self, start: u64) -> Result<Self::T, ParquetError> {
        Ok(Box::new(self.at(start)))
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes, ParquetError> {
        if length as u64 > self.size.saturating_sub(start) {
            return Err(ParquetError::EOF("a page ends after the file".to_owned()));
        }
        let mut bytes = vec![0; length];
        self.file.at(start).read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}

/// A file whose footer has been read.
pub(super) struct OpenFile {
    bytes: FileBytes,
    metadata: ArrowReaderMetadata,
    pub(super) storage: Storage,
    /// The types of the columns' values.
    pub(super) types: SchemaRef,
}

impl OpenFile {
    pub(super) fn open(file: File) -> io::Result<OpenFile> {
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
        let bytes = FileBytes {
            size: file.metadata()?.len(),
            file: SharedFile::new(file),
        };
        Ok(OpenFile {
            bytes,
            metadata,
            storage,
            types,
        })
    }

    pub(super) fn size(&self) -> u64 {
        self.bytes.size
    }

    pub(super) fn groups(&self) -> &[RowGroupMetaData] {
        self.metadata.metadata().row_groups()
    }

    /// How many rows the footer promises for these groups.
    pub(super) fn rows_in(&self, groups: Range<usize>) -> u64 {
        let groups = self.groups()[groups].iter();
        // A damaged footer may promise any number, and the rows that follow are counted on from it.
        let rows = groups.map(rows_of).fold(0, u64::saturating_add);
        rows.min(u64::MAX / 2)
    }

    /// The size of a group in memory, by the footer. A dictionary makes text smaller in the file
    /// than it is.
    pub(super) fn size_of(&self, group: usize) -> u64 {
        let sizes = self.groups()[group].columns().iter().map(|column| {
            let text_size = column.unencoded_byte_array_data_bytes().unwrap_or(0);
            text_size.max(column.uncompressed_size())
        });
        sizes.fold(0, i64::saturating_add).max(0) as u64
    }

    /// The groups that fall to a shard's part of the file.
    pub(super) fn groups_of(&self, part: &Part) -> Range<usize> {
        let rows: Vec<u64> = self.groups().iter().map(rows_of).collect();
        divide(&rows, part)
    }
}

fn rows_of(group: &RowGroupMetaData) -> u64 {
    group.num_rows().max(0) as u64
}

/// The rows are spread evenly over the file's bytes, and a group goes to the part that has its
/// middle. The footer's offsets are not used, since nothing makes them follow the groups' order.
fn divide(rows: &[u64], part: &Part) -> Range<usize> {
    let total: f64 = rows.iter().map(|&count| count as f64).sum();
    let mut before = 0.0;
    let middles = rows.iter().map(|&count| {
        let share = (before + count as f64 / 2.0) / total.max(1.0);
        before += count as f64;
        ((share * part.size as f64) as u64).min(part.size)
    });
    let middles: Vec<u64> = middles.collect();
    let first_from = |cut: u64| middles.partition_point(|&middle| middle < cut);
    first_from(part.bytes.start)..first_from(part.bytes.end)
}

/// Decodes some row groups, one after the other.
pub(super) struct GroupReader {
    file: Arc<OpenFile>,
    unread: Range<usize>,
    group: Option<ParquetRecordBatchReader>,
    /// How many rows the footer promises for the rest of the current group.
    rows_due: i64,
}

impl GroupReader {
    pub(super) fn new(file: Arc<OpenFile>, groups: Range<usize>) -> GroupReader {
        GroupReader {
            file,
            unread: groups,
            group: None,
            rows_due: 0,
        }
    }

    pub(super) fn next(&mut self) -> io::Result<Option<RecordBatch>> {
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
                let batch = self.file.storage.with_values(batch);
                return batch.map(Some).map_err(corrupt);
            } else if self.rows_due != 0 {
                return Err(corrupt("it has fewer rows than it says"));
            }
            self.group = None;
            let Some(index) = self.unread.next() else {
                return Ok(None);
            };
            self.open_group(index)?;
        }
    }

    fn open_group(&mut self, index: usize) -> io::Result<()> {
        let (file, group) = (&self.file, &self.file.groups()[index]);
        let safe_rows = MAX_BATCH_SIZE / pages::largest_row(&file.bytes, group)?.max(1);
        let mean_row = file.size_of(index) / rows_of(group).max(1);
        let rows = safe_rows.min(BATCH_SIZE / mean_row.max(1));
        let (bytes, metadata) = (file.bytes.clone(), file.metadata.clone());
        let builder = ParquetRecordBatchReaderBuilder::new_with_metadata(bytes, metadata)
            .with_row_groups(vec![index])
            .with_batch_size(rows.clamp(1, MAX_BATCH_ROWS) as usize);
        self.group = Some(builder.build().map_err(corrupt)?);
        self.rows_due = group.num_rows();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The groups of each of `count` equal parts of a file.
    fn parts(rows: &[u64], count: u64) -> Vec<Range<usize>> {
        let size = 9_999;
        let cut = |index: u64| (size + 1) * index / count;
        let part = |index| Part {
            bytes: cut(index)..cut(index + 1),
            size,
        };
        (0..count).map(|index| divide(rows, &part(index))).collect()
    }

    #[test]
    fn equal_groups_are_shared_equally() {
        assert_eq!(parts(&[7; 4], 4), [0..1, 1..2, 2..3, 3..4]);
        assert_eq!(parts(&[1000; 9], 3), [0..3, 3..6, 6..9]);
        assert_eq!(parts(&[5], 3), [0..0, 0..1, 1..1]);
    }

    #[test]
    fn every_group_is_in_one_part_whatever_the_footer_says() {
        let most = i64::MAX as u64;
        for rows in [
            &[][..],
            &[0, 0],
            &[0, 9, 0, 1, 0],
            &[most, 1, most, most, 0],
        ] {
            for count in 1..20 {
                let groups = parts(rows, count).into_iter().flatten();
                assert!(groups.eq(0..rows.len()), "{rows:?} in {count} parts");
            }
        }
    }
}
