//! Records, and the text between them, as a job holds them back until it has seen all of them.

use super::sorter::Sorter;
use crate::jobs::{
    Result,
    output::{Edges, TextOrigin},
};

/// How much of them stays in memory. The rest goes to a temporary file.
pub(crate) const MEMORY: usize = 64 << 20;

/// A record, or text that goes with the record before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Piece<'a> {
    /// Its place among all pieces. Neighbours in one input have consecutive numbers.
    pub(crate) number: u64,
    pub(crate) origin: TextOrigin,
    pub(crate) is_record: bool,
    pub(crate) edges: Edges,
    /// Whatever else the job has to remember.
    pub(crate) extra: &'a [u8],
    pub(crate) text: &'a [u8],
}

impl<'a> Piece<'a> {
    pub(crate) fn hold(self, key: &[u8], sorter: &mut Sorter) -> Result<()> {
        let parts = [
            &self.number.to_le_bytes()[..],
            &self.origin.to_bytes(),
            &[u8::from(self.is_record), self.edges.to_byte()],
            &(self.extra.len() as u32).to_le_bytes(),
            self.extra,
            self.text,
        ];
        sorter.push(key, &parts)
    }

    /// From the value that `hold` has stored.
    pub(crate) fn read(value: &'a [u8]) -> Result<Piece<'a>> {
        let piece = || {
            let (number, rest) = value.split_first_chunk()?;
            let (origin, rest) = TextOrigin::read(rest)?;
            let (&[is_record, edges], rest) = rest.split_first_chunk()?;
            let (length, rest) = rest.split_first_chunk()?;
            let (extra, text) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
            Some(Piece {
                number: u64::from_le_bytes(*number),
                origin,
                is_record: is_record != 0,
                edges: Edges::from_byte(edges),
                extra,
                text,
            })
        };
        piece().ok_or_else(|| std::io::Error::other("a temporary file is damaged").into())
    }
}
