//! Rows of Arrow, written back as Parquet.

mod encode;

use std::{fmt::Display, io, iter, sync::Arc};

use arrow_array::{ArrayRef, RecordBatch, StringArray, UInt64Array};
use arrow_schema::ArrowError;
use arrow_select::take::take;

use super::export::file::{Encoding, ParquetFile};
use crate::{
    Error,
    host::parquet::isolated,
    jobs::{
        Result,
        input::table::{
            Block, Rows, StoredRow,
            arrow::{Layout, write_value},
        },
        output::table::Put,
    },
};

/// How much is held over all files before the largest share becomes a row group.
const MAX_PENDING: usize = 32 << 20;
/// Many positions of one game repeat its row, which must not make one huge batch.
const MAX_TAKEN: usize = 1024;

pub(crate) struct Files {
    /// The name of the input whose columns the files get.
    input: String,
    encoding: Arc<Encoding>,
    /// The column that is written anew.
    rewritten: Option<usize>,
    /// For each of the input's columns, the column of a block that has it as it was stored.
    stored: Vec<usize>,
    /// The values that the current input's folders give to the added columns.
    added: Vec<String>,
    files: Vec<File>,
    /// The block whose rows are being chosen.
    block: Option<Arc<Block>>,
    /// How many rows have been chosen from it.
    taken: usize,
}

#[derive(Default)]
struct File {
    /// The rows of the current block, each with its new cell.
    chosen: Vec<(u64, Option<String>)>,
    pending: Vec<RecordBatch>,
    pending_size: usize,
    writer: Option<ParquetFile>,
}

impl Files {
    /// `added` names columns of text that follow those of the input.
    pub(crate) fn new(
        input: &str,
        layout: &Layout,
        rewrites: bool,
        added: Vec<String>,
    ) -> Result<Files> {
        let rewritten = layout.chosen.main.filter(|_| rewrites);
        let (types, storage) = (Arc::clone(&layout.schema), layout.storage.clone());
        let width = types.fields().len();
        let mut stored: Vec<usize> = (0..width).collect();
        for (extra, &column) in storage.iter().flat_map(|it| &it.kept_as_bytes).enumerate() {
            stored[column] = width + extra;
        }
        let encoding = guarded(input, move || {
            encode::like_input(&types, storage.as_ref(), rewritten, &added)
        })?;
        Ok(Files {
            input: input.to_owned(),
            encoding,
            rewritten,
            stored,
            added: Vec::new(),
            files: Vec::new(),
            block: None,
            taken: 0,
        })
    }

    /// Gives the added columns these values in the rows from here on.
    pub(crate) fn set_added(&mut self, values: Vec<String>) -> Result<()> {
        self.take_chosen()
            .map_err(|error| failed(&self.input, error))?;
        self.added = values;
        Ok(())
    }

    pub(crate) fn put(
        &mut self,
        file: usize,
        row: &StoredRow,
        cell: Option<&[u8]>,
        put: Put<'_>,
    ) -> Result<()> {
        let is_same = |block: &Arc<Block>| Arc::ptr_eq(block, &row.block);
        if !self.block.as_ref().is_some_and(is_same) || self.taken >= MAX_TAKEN {
            self.take_chosen()
                .map_err(|error| failed(&self.input, error))?;
            self.write_if_large(put)?;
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
    fn take_chosen(&mut self) -> Result<(), ArrowError> {
        self.taken = 0;
        let block = self.block.take();
        let Some(Rows::Arrow(batch)) = block.as_ref().map(|block| &block.rows) else {
            return Ok(());
        };
        for file in self.files.iter_mut().filter(|file| !file.chosen.is_empty()) {
            let chosen = std::mem::take(&mut file.chosen);
            let indices = UInt64Array::from_iter_values(chosen.iter().map(|(index, _)| *index));
            let columns = self
                .stored
                .iter()
                .map(|&column| take(batch.column(column), &indices, None));
            let mut columns = columns.collect::<Result<Vec<_>, _>>()?;
            if let Some(main) = self.rewritten {
                columns[main] = rewritten(&columns[main], chosen);
            }
            for value in &self.added {
                let cells = iter::repeat_n(Some(value).filter(|it| !it.is_empty()), indices.len());
                columns.push(Arc::new(cells.collect::<StringArray>()));
            }
            let batch = RecordBatch::try_new(Arc::clone(&self.encoding.types), columns)?;
            file.pending_size += batch.get_array_memory_size();
            file.pending.push(batch);
        }
        Ok(())
    }

    fn write_if_large(&mut self, put: Put<'_>) -> Result<()> {
        while self
            .files
            .iter()
            .map(|file| file.pending_size)
            .sum::<usize>()
            > MAX_PENDING
        {
            let numbers = 0..self.files.len();
            let largest = numbers.max_by_key(|&number| self.files[number].pending_size);
            self.write_group(largest.unwrap_or_default(), false, put)?;
        }
        Ok(())
    }

    /// Writes one row group. Its encoders are dropped afterwards, so that a split into many files
    /// takes little memory.
    fn write_group(&mut self, number: usize, is_last: bool, put: Put<'_>) -> Result<()> {
        let File {
            writer, pending, ..
        } = std::mem::take(&mut self.files[number]);
        let encoding = Arc::clone(&self.encoding);
        let mut writer = guarded(&self.input, move || {
            let mut writer = writer.map_or_else(|| ParquetFile::new(encoding, 1), Ok)?;
            // Batches of any type are written one by one, since not all can be joined.
            for batch in pending {
                writer.write(vec![batch])?;
            }
            if is_last {
                writer.finish()?
            } else {
                writer.end_group()?
            }
            Ok(writer)
        })?;
        put(number, None, &writer.take_bytes())?;
        self.files[number].writer = (!is_last).then_some(writer);
        Ok(())
    }

    pub(crate) fn finish(mut self, last: usize, put: Put<'_>) -> Result<()> {
        self.take_chosen()
            .map_err(|error| failed(&self.input, error))?;
        self.have(last);
        (0..self.files.len()).try_for_each(|number| self.write_group(number, true, put))
    }
}

/// A row without a new cell keeps its old one, be it null or empty.
fn rewritten(old: &ArrayRef, chosen: Vec<(u64, Option<String>)>) -> ArrayRef {
    let nulls = old.logical_nulls();
    let kept = |index: usize| {
        let mut text = Vec::new();
        write_value(old, index, &mut text);
        let is_null = nulls.as_ref().is_some_and(|nulls| nulls.is_null(index));
        (!is_null).then(|| String::from_utf8_lossy(&text).into_owned())
    };
    let cells = chosen.into_iter().enumerate();
    let cells = cells.map(|(index, (_, cell))| cell.or_else(|| kept(index)));
    Arc::new(cells.collect::<StringArray>())
}

/// The encoders panic on some of the types that a file can claim.
fn guarded<T: Send + 'static>(
    input: &str,
    work: impl FnOnce() -> parquet::errors::Result<T> + Send + 'static,
) -> Result<T> {
    let result = isolated(work)?.map_err(|panic| failed(input, panic))?;
    result.map_err(|error| failed(input, error))
}

fn failed(input: &str, cause: impl Display) -> Error {
    let cause = io::Error::other(cause.to_string());
    Error::write(format!("the rows of {input} as Parquet"), cause)
}
