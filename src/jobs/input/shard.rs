//! One of several parts of the inputs. The host divides and reads them.

use std::{fmt, ops::Range};

use crate::Error;

/// Each shard has this many record numbers to itself.
const NUMBERS_PER_SHARD: u64 = 10_000_000_000;
/// With more, a record's number would be too large for the floats of jq and JavaScript.
const MAX_SHARDS: u32 = 900_000;

/// One of several parts of the inputs. Together and in order, the parts hold every record once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shard {
    pub(crate) index: u32,
    pub(crate) count: u32,
}

impl Shard {
    /// Part `index` of `count`, counting from 1.
    pub(crate) fn new(index: u32, count: u32) -> Result<Shard, Error> {
        if count > MAX_SHARDS {
            let text = format!("there can be at most {MAX_SHARDS} shards");
            return Err(Error::Request(text));
        } else if (1..=count).contains(&index) {
            return Ok(Shard { index, count });
        }
        Err(Error::Request(format!(
            "there is no shard {index} of {count}: shards count from 1 up to their number"
        )))
    }

    /// The number that is added to the shard's record numbers. It is fixed, since a shard cannot
    /// count the records of the others.
    pub(crate) fn record_offset(self) -> u64 {
        u64::from(self.index - 1) * NUMBERS_PER_SHARD
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.count)
    }
}

/// What a shard reads of one input.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Share {
    #[default]
    Whole,
    Nothing,
    Part(Part),
    /// The input is a stream, or is missing, so it has no size to divide.
    Unknown,
}

/// Some of the stored bytes of an input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Part {
    pub(crate) bytes: Range<u64>,
    pub(crate) size: u64,
}
