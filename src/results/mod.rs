//! The arithmetic of results: scores, performance and the statistics of a match. Nothing here reads
//! a game.

mod elo;
mod table;
mod tally;

pub(crate) use elo::{Estimate, elo_difference};
pub use table::Table;
pub(crate) use tally::{GameResult, Tally};
