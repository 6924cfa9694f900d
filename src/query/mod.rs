//! Questions about records: which to select, and what they add up to.

mod condition;
mod stats;

pub(crate) use condition::{Condition, Selection};
pub(crate) use stats::{Distribution, Sample, Stats};
