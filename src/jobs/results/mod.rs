//! Jobs that add up results: by any field, by player, by event and for a match.

mod crosstable;
mod event;
mod facts;
mod group_key;
mod pairings;
mod pairs;
pub(crate) mod player;
mod respellings;
mod scores;
mod standings;

pub(crate) use facts::rating;
pub use standings::Standings;
