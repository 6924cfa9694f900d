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

mod book;
mod copying;
mod dropped;
mod edit;
mod explore;
mod export;
mod filter;
mod format;
mod games_only;
mod map;
mod merge;
mod perft;
mod positions;
mod show;
mod sort;
mod stats;
mod validate;

pub use book::Book;
#[cfg(feature = "cli")]
pub(crate) use edit::EDIT_REFUSED;
pub use edit::{Edit, ValueMap};
pub use explore::{BookMove, Explore, NextMove};
pub use export::Export;
pub use filter::{Filter, Keep, Split, Validity};
pub use format::Format;
pub use merge::Merge;
pub use perft::{Perft, SuiteCounts};
pub use positions::{At, Positions};
pub use show::Snapshot;
pub use sort::{Sort, SortKey};
pub(crate) use stats::Distribution;
pub use stats::Stats;
pub(crate) use validate::FindingSink;
pub use validate::{Fixing, Totals, Validate};

pub use super::{baseline::Baseline, output::Revision};
pub use crate::{game::merge::MergeOrder, record::Sameness};
