//! The jobs of the command line, for any [`Database`](crate::Database).
//!
//! A job is a value with public fields. Start from its default, set what you need, and run it:
//!
//! ```
//! use chesskit::{Database, Output, PgnOptions, PgnPart, jobs::Format};
//!
//! let mut job = Format::default();
//! job.options = PgnOptions::default().strip(PgnPart::Comments);
//! let mut text = Vec::new();
//! let report = job.run(Database::open("fixtures/clocks.pgn"), Output::writer(&mut text))?;
//! assert!(!report.has_faults() && !text.contains(&b'{'));
//! # Ok::<(), chesskit::Error>(())
//! ```

pub(crate) mod baseline;
pub(crate) mod control;
pub(crate) mod copying;
pub(crate) mod database;
pub(crate) mod dropped;
pub(crate) mod edit;
pub(crate) mod error;
pub(crate) mod explore;
pub(crate) mod export;
pub(crate) mod format;
pub(crate) mod games_only;
pub(crate) mod input;
mod map;
mod merge;
pub(crate) mod message;
pub(crate) mod output;
mod positions;
pub(crate) mod results;
pub(crate) mod run;
mod show;
mod stats;
mod system;
mod validate;

pub use edit::Edit;
pub use explore::Explore;
pub use export::Export;
pub use format::Format;
pub use merge::Merge;
pub use positions::{At, Positions};
pub use results::Standings;
pub use show::Snapshot;
pub use stats::Stats;
pub use validate::{FindingSink, Validate};

pub use self::output::Revision;
#[cfg(feature = "engine")]
pub use self::system::{Analyse, Book, Filter, Keep, Perft, Sort};
pub use crate::{game::merge::MergeOrder, record::Sameness};

pub(crate) type Result<T, E = crate::Error> = std::result::Result<T, E>;

/// A number with its noun, as messages have it: "1 game", "2 games".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
