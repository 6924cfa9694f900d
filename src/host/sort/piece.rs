//! A record, or the text after it, as it waits in the sorter.

use crate::host::sorter::Sorter;
use crate::jobs::{
    Result,
    output::{Edges, TextOrigin},
};

/// A record, or text that goes with the record before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Piece<'a> {
    /// Its place among all pieces. Neighbours in one input have consecutive numbers.
    pub(super) number: u64,
    pub(super) origin: TextOrigin,
    pub(super) is_record: bool,
    pub(super) edges: Edges,
    /// The record counts as selected, and is not merely copied and reported.
    pub(super) is_selected: bool,
    pub(super) text: &'a [u8],
}

impl<'a> Piece<'a> {
    pub(super) fn hold(self, key: &[u8], sorter: &mut Sorter) -> Result<()> {
        let parts = [
            &self.number.to_le_bytes()[..],
            &self.origin.to_bytes(),
            &[
                self.is_record.into(),
                self.is_selected.into(),
                self.edges.to_byte(),
            ],
            self.text,
        ];
        sorter.push(key, &parts)
    }

    /// From the value that `hold` has stored.
    pub(super) fn read(value: &'a [u8]) -> Result<Piece<'a>> {
        let piece = || {
            let (number, rest) = value.split_first_chunk()?;
            let (origin, rest) = TextOrigin::read(rest)?;
            let (&[is_record, is_selected, edges], text) = rest.split_first_chunk()?;
            Some(Piece {
                number: u64::from_le_bytes(*number),
                origin,
                is_record: is_record != 0,
                edges: Edges::from_byte(edges),
                is_selected: is_selected != 0,
                text,
            })
        };
        piece().ok_or_else(|| std::io::Error::other("a temporary file is damaged").into())
    }
}
