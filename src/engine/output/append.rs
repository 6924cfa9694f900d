//! What has to be known of a file before records can be added to it.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
};

use super::{Edges, Seam};
use crate::{
    record::{Items, ReadOptions, Text},
    syntax::sniff::Notation,
};

/// Enough for the last game or, if that is longer, to see whether it has a marker.
const TAIL: u64 = 16 << 10;

/// How the file ends, so that a record after it can be kept apart.
pub(super) fn seam_at_end(mut file: &File, notation: Notation) -> io::Result<Seam> {
    if let Some(encoding) = Text::new(file, None).encoding()? {
        let text = format!("nothing can be added to a file in {}", encoding.name());
        return Err(io::Error::other(text));
    }
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL)))?;
    let mut tail = Vec::new();
    file.read_to_end(&mut tail)?;
    let mut seam = Seam::default();
    seam.wrote(&tail);
    let mut items = Items::default();
    let mut rest = &tail[..];
    while !rest.is_empty() {
        let item = items.first(rest, notation, ReadOptions::default());
        if item.is_record() {
            seam.wrote_record(Edges::of(&item));
        }
        rest = &rest[item.text().len().max(1)..];
    }
    Ok(seam)
}
