//! Which records to select.

mod condition;

pub(crate) use condition::{Condition, Selection};
