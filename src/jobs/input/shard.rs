//! One of several parts of the inputs. The host divides and reads them.

use std::{fmt, ops::Range, str::FromStr};

use crate::Error;

/// Each shard has this many record numbers to itself.
const NUMBERS_PER_SHARD: u64 = 10_000_000_000;
/// With more, a record's number would be too large for the floats of jq and JavaScript.
const MAX_SHARDS: u32 = 900_000;

/// One of several parts of the inputs. Together and in order, the parts hold every record once.
///
/// A plain file is divided by bytes, and one that `pzstd` wrote by frames. Any other file goes to
/// one shard whole. The field `record` counts from 1 in the first shard, from 10,000,000,001 in the
/// second, and so on.
///
/// ```
/// use chesskit::{Database, Shard};
///
/// let mut games = 0;
/// for index in 1..=3 {
///     games += Database::open("fixtures/games.pgn").shard(Shard::new(index, 3)?).games().count();
/// }
/// assert_eq!(games, 3);
/// assert_eq!("2/8".parse::<Shard>()?, Shard::new(2, 8)?);
/// # Ok::<(), chesskit::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub(crate) index: u32,
    pub(crate) count: u32,
}

impl Shard {
    /// Part `index` of `count`, counting from 1.
    pub fn new(index: u32, count: u32) -> Result<Shard, Error> {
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

impl FromStr for Shard {
    type Err = Error;

    /// Reads the form `2/8`.
    fn from_str(text: &str) -> Result<Shard, Error> {
        let numbers = text.split_once('/').and_then(|(index, count)| {
            Some((index.trim().parse().ok()?, count.trim().parse().ok()?))
        });
        let expected = || Error::request("expected a part and the number of parts, as in 2/8");
        let (index, count) = numbers.ok_or_else(expected)?;
        Shard::new(index, count)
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
