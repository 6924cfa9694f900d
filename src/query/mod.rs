//! Which records to select, and at which of their positions.
//!
//! `grammar` parses a query, `compile` checks its types and turns it into a `program`, and `search`
//! runs that on a record. `plan` asks an index which games it can select.
//! A [`Selection`] holds the program, and is what the engine asks.

mod arithmetic;
mod board;
mod comparison;
mod compile;
mod condition;
mod error;
mod flip;
mod functions;
mod game_set;
mod grammar;
mod manual;
mod moves;
mod operand;
mod plan;
mod positions;
mod program;
mod regexes;
mod search;
mod selection;
#[cfg(test)]
mod tests;
mod truth;
mod types;

pub(crate) use game_set::{Bounds, GameSet};
pub(crate) use manual::reference;
pub(crate) use plan::Catalogue;
pub(crate) use positions::{Board, Rights, board_of};
pub use selection::Selection;
pub(crate) use selection::{Candidate, Matches, Replayed};
