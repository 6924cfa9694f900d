//! Rows in slices whose ends depend on the rows alone.
//!
//! Parquet's encoder ends a page or gives up a dictionary only between the pieces that it is given.
//! The run's own batches end wherever a read did, so that with them the bytes of the file would
//! differ between a pipe and a file, or with the number of threads.

use std::ops::Range;

use arrow_array::{Array, RecordBatch, cast::AsArray};
use arrow_schema::DataType;

/// A slice ends with the row that reaches either limit.
const MAX_ROWS: usize = 8 << 10;
const MAX_BYTES: usize = 2 << 20;

#[derive(Default)]
pub(super) struct Slice {
    pub(super) parts: Vec<RecordBatch>,
    pub(super) rows: usize,
    pub(super) bytes: usize,
}

impl Slice {
    /// Takes rows from the start of `batch` until this is full, and returns the rest.
    pub(super) fn fill(&mut self, batch: RecordBatch) -> Option<RecordBatch> {
        let room = MAX_BYTES - self.bytes;
        let mut count = batch.num_rows().min(MAX_ROWS - self.rows);
        if batch_size(&batch, count) >= room {
            let first_full = (1..count).find(|&rows| batch_size(&batch, rows) >= room);
            count = first_full.unwrap_or(count);
        }
        self.rows += count;
        self.bytes += batch_size(&batch, count);
        if count == batch.num_rows() {
            self.parts.push(batch);
            return None;
        }
        self.parts.push(batch.slice(0, count));
        Some(batch.slice(count, batch.num_rows() - count))
    }

    pub(super) fn is_full(&self) -> bool {
        self.rows >= MAX_ROWS || self.bytes >= MAX_BYTES
    }
}

/// The bytes of the values in the first `rows` rows.
fn batch_size(batch: &RecordBatch, rows: usize) -> usize {
    let columns = batch.columns().iter();
    columns.map(|column| size(column, 0..rows)).sum()
}

fn size(array: &dyn Array, rows: Range<usize>) -> usize {
    let span = |offsets: &[i32]| offsets[rows.start] as usize..offsets[rows.end] as usize;
    let offsets_size = size_of::<i32>() * rows.len();
    match array.data_type() {
        DataType::Utf8 => offsets_size + span(array.as_string::<i32>().value_offsets()).len(),
        DataType::List(_) => {
            let lists = array.as_list::<i32>();
            offsets_size + size(lists.values(), span(lists.value_offsets()))
        }
        DataType::FixedSizeBinary(width) => *width as usize * rows.len(),
        other => other.primitive_width().unwrap_or(1) * rows.len(),
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use arrow_array::{ArrayRef, StringArray};

    use super::*;

    /// The rows of each full slice, if the texts come `step` at a time.
    fn slices(texts: &[String], step: usize) -> Vec<usize> {
        let (mut slice, mut counts) = (Slice::default(), Vec::new());
        for chunk in texts.chunks(step) {
            let column: ArrayRef = Arc::new(StringArray::from_iter_values(chunk));
            let mut rest = RecordBatch::try_from_iter([("text", column)]).ok();
            while let Some(batch) = rest {
                rest = slice.fill(batch);
                if slice.is_full() {
                    counts.push(std::mem::take(&mut slice).rows);
                }
            }
        }
        counts
    }

    #[test]
    fn slices_end_at_the_same_rows_however_the_rows_come() {
        // With its offset, a long text takes an eighth of a slice.
        let mut texts = vec!["x".repeat(MAX_BYTES / 8 - 4); 16];
        texts.extend(vec!["e4".to_owned(); MAX_ROWS + 1]);
        for step in [1, 3, 8, 1000, texts.len()] {
            assert_eq!(slices(&texts, step), [8, 8, MAX_ROWS], "{step} at a time");
        }
    }
}
