//! Jobs over whole databases: files, containers, threads and outputs. It prints nothing.
//!
//! A [`Database`] says what to read. A job of `jobs` sees each record on some thread (`run::Job`),
//! and its results come back in the order of the input (`run::Sink`).

pub(crate) mod baseline;
pub(crate) mod config;
mod control;
mod database;
mod error;
mod held;
pub(crate) mod input;
pub mod jobs;
mod message;
pub(crate) mod output;
pub(crate) mod pipeline;
pub(crate) mod run;
mod sorter;
mod whole_text;

pub use config::Config;
pub use control::Control;
pub use database::{Database, OnInvalid};
pub use error::{Error, InputError, Refusal};
pub use input::{Input, Shard};
pub use message::{Message, Notice, NoticeKind, Report};
pub use output::Output;
pub use run::Results;
pub(crate) use whole_text::read_text;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// "1 game", "2 games".
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
