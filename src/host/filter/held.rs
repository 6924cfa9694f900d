//! A record, or the text between two, on its way to the output. It may have to wait until the
//! best copies are known.

use std::{borrow::Cow, io};

use super::sink::RecordWriter;
use crate::{
    host::output::Spool,
    jobs::{
        Result,
        input::table::StoredRow,
        output::{Edges, TextOrigin},
    },
    twins::{Address, Store, damaged},
};

/// What becomes of a record, or of other text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Decision {
    /// Text between records goes where the neighbouring record goes.
    FollowRecord,
    Write,
    Drop,
    /// The decision depends on whether a better copy turns up.
    Wait,
}

pub(super) struct Held<'a> {
    pub(super) decision: Decision,
    /// The index of its source, of which an archive has several.
    pub(super) source: u32,
    /// Its number among all inputs. Text between records has none.
    pub(super) record: Option<u64>,
    pub(super) edges: Edges,
    pub(super) origin: TextOrigin,
    /// The values that name its files in a split.
    pub(super) labels: Cow<'a, [String]>,
    /// The record's tags, for the report.
    pub(super) description: &'a str,
    pub(super) text: &'a [u8],
}

impl<'a> Held<'a> {
    /// A `row` of a table is written in place of the text.
    pub(super) fn write(
        &self,
        writer: &mut RecordWriter<'_>,
        row: Option<&StoredRow>,
    ) -> Result<()> {
        match self.decision {
            Decision::FollowRecord => writer.put_text_between(self.origin, self.text),
            Decision::Write => {
                writer.put_record(&self.labels, self.edges, self.origin, self.text, row)
            }
            Decision::Drop | Decision::Wait => {
                writer.skip_record();
                Ok(())
            }
        }
    }

    pub(super) fn store(&self, store: &mut Store<Spool>) -> io::Result<Address> {
        let length = |text: &str| (text.len() as u32).to_le_bytes();
        let mut labels = Vec::new();
        for label in self.labels.iter() {
            labels.extend(length(label));
            labels.extend(label.as_bytes());
        }
        store.push(&[
            &[self.decision as u8, self.edges.to_byte()],
            &self.source.to_le_bytes(),
            &self.record.unwrap_or(0).to_le_bytes(),
            &self.origin.to_bytes(),
            &[self.labels.len() as u8],
            &labels,
            &length(self.description),
            self.description.as_bytes(),
            self.text,
        ])
    }

    pub(super) fn read(bytes: &'a [u8]) -> io::Result<Held<'a>> {
        use Decision::{Drop, FollowRecord, Wait, Write};
        let string = |bytes: &'a [u8]| {
            let (length, rest) = bytes.split_first_chunk()?;
            let (string, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
            Some((str::from_utf8(string).ok()?, rest))
        };
        let held = || {
            let (&[decision, edges], rest) = bytes.split_first_chunk()?;
            let (source, rest) = rest.split_first_chunk()?;
            let (record, rest) = rest.split_first_chunk()?;
            let (origin, rest) = TextOrigin::read(rest)?;
            let (&label_count, mut rest) = rest.split_first()?;
            let mut labels = Vec::new();
            for _ in 0..label_count {
                let (label, after) = string(rest)?;
                labels.push(label.to_owned());
                rest = after;
            }
            let (description, text) = string(rest)?;
            Some(Held {
                decision: *[FollowRecord, Write, Drop, Wait].get(usize::from(decision))?,
                source: u32::from_le_bytes(*source),
                record: Some(u64::from_le_bytes(*record)).filter(|&record| record > 0),
                edges: Edges::from_byte(edges),
                origin,
                labels: labels.into(),
                description,
                text,
            })
        };
        held().ok_or_else(damaged)
    }
}
