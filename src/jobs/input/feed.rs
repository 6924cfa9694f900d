//! What a job asks of the feed that reads its inputs, and what it gets from it.

use std::sync::Arc;

use super::{
    Picks, Search, Source,
    table::{Block, Columns},
};
use crate::{InputError, jobs::message::Notice, record::Encoding, syntax::sniff::Notation};

/// What a job does with its inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    /// The job copies every byte, so even an input that is not chess is read to its end.
    Copy,
    /// The job reports how whole files would change.
    Diff,
    /// The job rewrites files, so what cannot be written back as it came is refused.
    Rewrite,
}

pub(crate) struct FeedOptions {
    pub(crate) columns: Columns,
    pub(crate) has_record_per_line: bool,
    pub(crate) notation: Option<Notation>,
    pub(crate) encoding: Option<Encoding>,
    pub(crate) read_size: usize,
    pub(crate) access: Access,
    pub(crate) threads: usize,
    /// What to ask the index of a file, if one could spare some reading.
    pub(crate) search: Option<Search>,
}

/// What the feed yields next. Each `usize` is the index of an input.
pub(crate) enum Event {
    /// The chunk that was passed in is the next of this source.
    Chunk(Arc<Source>),
    /// The chunk holds those parts of the source's next stretch that its index does not rule out.
    Picks(Arc<Source>, Picks),
    /// The next rows of a table.
    Rows(Arc<Source>, Arc<Block>),
    /// The source has been closed, at its end or at a failure.
    End(Arc<Source>, Option<InputError>),
    /// An input, or a member of one, cannot be opened.
    Failure(usize, InputError),
    Notice(usize, Notice),
}

impl Event {
    pub(crate) fn is_chunk(&self) -> bool {
        matches!(self, Event::Chunk(_) | Event::Picks(..) | Event::Rows(..))
    }
}
