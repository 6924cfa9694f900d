//! Games and position lines as their consumers see them, and the reader that finds them in a
//! stream.

mod chunks;
mod damage;
mod duplicates;
mod game;
mod item;
mod line;
mod movetext;
mod next_record;
pub(crate) mod notes;
mod place;
mod play;
mod row;
mod transcode;

pub(crate) use chunks::{Chunk, ChunkContent, Chunker, MAX_RECORD};
pub(crate) use damage::Damage;
pub use duplicates::Sameness;
pub(crate) use duplicates::{Fingerprint, MoveList, Seen};
pub(crate) use game::{Game, NoStart, Site};
pub(crate) use item::{Item, Items, ReadOptions, TagTest, Unread};
pub(crate) use line::{Continuation, OperandReading, PositionLine};
pub(crate) use movetext::{MovetextSink, TextKind};
pub(crate) use next_record::UpToNextRecord;
pub(crate) use place::Place;
pub(crate) use row::{CellKind, Row, RowFault, RowText, without_time, without_zero_fraction};
pub(crate) use transcode::{Text, peek};

pub(crate) use crate::syntax::encoding::Encoding;
