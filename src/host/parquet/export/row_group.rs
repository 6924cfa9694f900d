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
    schema::types::SchemaDescriptor,
};

/// How many pieces may wait for a thread.
const BACKLOG: usize = 2;

/// A column's place in the schema, and what there is for each of its leaves.
type Columns<T> = Vec<(usize, Vec<T>)>;

pub(super) struct RowGroup {
    encoders: Vec<Encoder>,
    width: usize,
}

/// Encodes some of the columns.
enum Encoder {
    Inline(Columns<ArrowColumnWriter>),
    Thread {
        pieces: SyncSender<Arc<[RecordBatch]>>,
        chunks: JoinHandle<Result<Columns<ArrowColumnChunk>>>,
    },
}

impl RowGroup {
    /// There is one writer for each leaf of `schema`.
    pub(super) fn new(
        writers: Vec<ArrowColumnWriter>,
        schema: &SchemaDescriptor,
        threads: usize,
    ) -> Result<RowGroup> {
        let width = schema.root_schema().get_fields().len();
        let mut columns: Columns<_> = (0..width).map(|column| (column, Vec::new())).collect();
        for (leaf, writer) in writers.into_iter().enumerate() {
            columns[schema.get_column_root_idx(leaf)].1.push(writer);
        }
        let count = threads.min(width);
        let mut shares: Vec<Columns<_>> = (0..count).map(|_| Vec::new()).collect();
        for column in columns {
            shares[column.0 % count].push(column);
        }
        let start = |share| match threads {
            1 => Ok(Encoder::Inline(share)),
            _ => Encoder::spawn(share),
        };
        let encoders = shares.into_iter().map(start).collect::<Result<_>>()?;
        Ok(RowGroup { encoders, width })
    }

    pub(super) fn write(&mut self, parts: Vec<RecordBatch>) -> Result<()> {
        let parts: Arc<[RecordBatch]> = parts.into();
        for encoder in &mut self.encoders {
            match encoder {
                Encoder::Inline(columns) => encode(columns, &parts)?,
                // If the thread has failed, `close` says why.
                Encoder::Thread { pieces, .. } => _ = pieces.send(Arc::clone(&parts)),
            }
        }
        Ok(())
    }

    /// The encoded leaves, in their order.
    pub(super) fn close(self) -> Result<Vec<ArrowColumnChunk>> {
        let mut all: Vec<Vec<_>> = (0..self.width).map(|_| Vec::new()).collect();
        for encoder in self.encoders {
            let columns = match encoder {
                Encoder::Inline(columns) => close(columns)?,
                Encoder::Thread { pieces, chunks } => {
                    drop(pieces);
                    let failed = |_| io::Error::other("a thread that encodes Parquet has failed");
                    chunks.join().map_err(failed)??
                }
            };
            for (column, chunks) in columns {
                all[column] = chunks;
            }
        }
        Ok(all.into_iter().flatten().collect())
    }
}

impl Encoder {
    fn spawn(mut columns: Columns<ArrowColumnWriter>) -> Result<Encoder> {
        let (pieces, queue) = sync_channel::<Arc<[RecordBatch]>>(BACKLOG);
        let chunks = thread::Builder::new().spawn(move || {
            for parts in queue {
                encode(&mut columns, &parts)?;
            }
            close(columns)
        })?;
        Ok(Encoder::Thread { pieces, chunks })
    }
}

fn encode(columns: &mut Columns<ArrowColumnWriter>, parts: &[RecordBatch]) -> Result<()> {
    for (column, writers) in columns {
        let arrays: Vec<&dyn Array> = parts.iter().map(|part| &**part.column(*column)).collect();
        let field = parts[0].schema_ref().field(*column);
        for (leaf, writer) in compute_leaves(field, &concat(&arrays)?)?
            .iter()
            .zip(writers)
        {
            writer.write(leaf)?;
        }
    }
    Ok(())
}

fn close(columns: Columns<ArrowColumnWriter>) -> Result<Columns<ArrowColumnChunk>> {
    let mut closed = Vec::new();
    for (column, writers) in columns {
        let chunks = writers.into_iter().map(ArrowColumnWriter::close);
        closed.push((column, chunks.collect::<Result<_>>()?));
    }
    Ok(closed)
}
