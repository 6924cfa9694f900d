//! All that the jobs ask of the machine. With the feature `engine`, `host` answers with files and
//! threads. Without it, inputs are plain text, and everything happens on the caller's thread.
//!
//! No other file of `jobs` names `host`.

#[cfg(not(feature = "engine"))]
mod bare;

#[cfg(not(feature = "engine"))]
pub(super) use self::bare::{
    Feed, Spool, expand, input_encodings, may_block, open_baseline, relative_name, spread,
    thread_count,
};
#[cfg(feature = "parquet")]
pub(super) use crate::host::parquet::{
    Storage as ParquetStorage, copy::Files as ParquetFiles, export::export as export_parquet,
};
/// The jobs that need temporary files, outputs or threads of their own.
#[cfg(feature = "engine")]
pub use crate::host::{
    analyse::Analyse,
    book::Book,
    filter::{Filter, Keep},
    perft::Perft,
    sort::Sort,
};
#[cfg(feature = "engine")]
pub(super) use crate::host::{
    baseline::open_baseline,
    input::{Feed, expand, relative_name},
    output::{Spool, input_encodings},
    threads::{may_block, spread, thread_count},
};
