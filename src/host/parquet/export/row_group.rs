//! The encoding of one row group, whose columns are shared out among threads.

use std::{
    io,
    sync::{
        Arc,
        mpsc::{SyncSender, sync_channel},
    },
    thread::{self, JoinHandle},
};

use arrow_array::{Array, RecordBatch};
use arrow_select::concat::concat;
use parquet::{
    arrow::arrow_writer::{ArrowColumnChunk, ArrowColumnWriter, compute_leaves},
    errors::Result,
};

use super::slices::Slice;

/// A row group is held in memory until it ends. Smaller ones would make the file's footer larger,
/// which is held until the file ends.
const MAX_ROWS: usize = 1 << 20;
const MAX_BYTES: usize = 96 << 20;
/// How many slices may wait for a thread.
const BACKLOG: usize = 2;

/// Columns with their places in the schema.
type Numbered<T> = Vec<(usize, T)>;

pub(super) struct RowGroup {
    encoders: Vec<Encoder>,
    rows: usize,
    bytes: usize,
}

/// Encodes some of the columns.
enum Encoder {
    Inline(Numbered<ArrowColumnWriter>),
    Thread {
        slices: SyncSender<Arc<Slice>>,
        chunks: JoinHandle<Result<Numbered<ArrowColumnChunk>>>,
    },
}

impl RowGroup {
    /// There is one writer for each column, since no field has more than one leaf.
    pub(super) fn new(writers: Vec<ArrowColumnWriter>, threads: usize) -> Result<RowGroup> {
        let count = threads.min(writers.len());
        let mut shares: Vec<Numbered<_>> = (0..count).map(|_| Vec::new()).collect();
        for (column, writer) in writers.into_iter().enumerate() {
            shares[column % count].push((column, writer));
        }
        let start = |share| match threads {
            1 => Ok(Encoder::Inline(share)),
            _ => Encoder::spawn(share),
        };
        Ok(RowGroup {
            encoders: shares.into_iter().map(start).collect::<Result<_>>()?,
            rows: 0,
            bytes: 0,
        })
    }

    pub(super) fn write(&mut self, slice: Slice) -> Result<()> {
        self.rows += slice.rows;
        self.bytes += slice.bytes;
        let slice = Arc::new(slice);
        for encoder in &mut self.encoders {
            match encoder {
                Encoder::Inline(writers) => encode(writers, &slice.parts)?,
                // If the thread has failed, `close` says why.
                Encoder::Thread { slices, .. } => _ = slices.send(Arc::clone(&slice)),
            }
        }
        Ok(())
    }

    pub(super) fn is_full(&self) -> bool {
        self.rows >= MAX_ROWS || self.bytes >= MAX_BYTES
    }

    /// The encoded columns, in their order.
    pub(super) fn close(self) -> Result<Vec<ArrowColumnChunk>> {
        let mut all = Vec::new();
        for encoder in self.encoders {
            all.extend(match encoder {
                Encoder::Inline(writers) => close(writers)?,
                Encoder::Thread { slices, chunks } => {
                    drop(slices);
                    let failed = |_| io::Error::other("a thread that encodes Parquet has failed");
                    chunks.join().map_err(failed)??
                }
            });
        }
        all.sort_by_key(|(column, _)| *column);
        Ok(all.into_iter().map(|(_, chunk)| chunk).collect())
    }
}

impl Encoder {
    fn spawn(mut writers: Numbered<ArrowColumnWriter>) -> Result<Encoder> {
        let (slices, queue) = sync_channel::<Arc<Slice>>(BACKLOG);
        let chunks = thread::Builder::new().spawn(move || {
            for slice in queue {
                encode(&mut writers, &slice.parts)?;
            }
            close(writers)
        })?;
        Ok(Encoder::Thread { slices, chunks })
    }
}

fn encode(writers: &mut Numbered<ArrowColumnWriter>, parts: &[RecordBatch]) -> Result<()> {
    for (column, writer) in writers {
        let arrays: Vec<&dyn Array> = parts.iter().map(|part| &**part.column(*column)).collect();
        let field = parts[0].schema_ref().field(*column);
        for leaf in compute_leaves(field, &concat(&arrays)?)? {
            writer.write(&leaf)?;
        }
    }
    Ok(())
}

fn close(writers: Numbered<ArrowColumnWriter>) -> Result<Numbered<ArrowColumnChunk>> {
    let close_one = |(column, writer): (usize, ArrowColumnWriter)| Ok((column, writer.close()?));
    writers.into_iter().map(close_one).collect()
}
