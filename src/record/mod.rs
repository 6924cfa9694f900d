//! Games and position lines as their consumers see them, and the reader that finds them in a stream.

mod chunks;
mod course;
mod damage;
mod duplicates;
mod game;
mod item;
mod line;
mod movetext;
#[allow(dead_code)]
mod place;
mod transcode;

pub(crate) use chunks::{Chunk, Chunker, MAX_RECORD};
pub(crate) use course::Course;
pub(crate) use damage::Damage;
pub(crate) use duplicates::{Fingerprint, Sameness, Seen};
pub(crate) use game::{Game, NoStart};
pub(crate) use item::{Item, Items, ReadOptions, Unread};
pub(crate) use line::{Continuation, OperandReading, PositionLine};
pub(crate) use movetext::{MovetextSink, TextKind};
#[allow(unused_imports)]
pub(crate) use place::Place;
pub(crate) use transcode::{Encoding, Text, peek};
