//! What needs a machine: paths, containers, threads, temporary files, the guard of outputs, and
//! configuration. It gives the types of `jobs` their methods for those, and has the jobs that cannot
//! do without them. It prints nothing.

pub(crate) mod analyse;
pub(crate) mod baseline;
pub(crate) mod book;
pub(crate) mod config;
pub(crate) mod filter;

pub(crate) mod index;
pub(crate) mod input;
pub(crate) mod output;
#[cfg(feature = "parquet")]
pub(crate) mod parquet;
pub(crate) mod perft;
mod pipeline;
mod shared_file;
pub(crate) mod sort;
mod sorter;
pub(crate) mod threads;
mod whole_text;

pub(crate) use whole_text::read_text;
