//! Copying a file to which records are to be added, if they can be.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
};

use crate::{
    host::input::container_name,
    jobs::output::{Edges, Encodings, Seam, edges::for_each_item},
    record::{Chunk, Chunker, Items, Text},
    syntax::{
        pgn::last_boundary,
        sniff::{MOST_TEXT_SNIFFED, Notation, sniff},
    },
};

/// This many bytes at the end of a file usually hold the start of the last game.
const SHORT_TAIL: u64 = 16 << 10;
/// A comment that was opened before this can swallow no more games.
const LONG_TAIL: u64 = 2 << 20;

/// Copies the file, and returns how it ends, so that a record after it can be kept apart.
pub(super) fn copy_for_appending(
    mut old: &File,
    copy: &mut File,
    notation: Notation,
) -> io::Result<Seam> {
    check_takes(old, notation)?;
    old.rewind()?;
    io::copy(&mut old, copy)?;
    let mut tail = read_tail(old, SHORT_TAIL)?;
    if notation == Notation::Pgn {
        match last_boundary(&tail, 0) {
            Some(start) => drop(tail.drain(..start)),
            None => tail = read_tail(old, LONG_TAIL)?,
        }
    }
    let mut seam = Seam::default();
    for_each_item(&tail, notation, |item| {
        seam.wrote(Edges::of(item), item.text());
    });
    Ok(seam)
}

/// Takes note of the encodings in the file, so that what is added brings no other.
pub(super) fn read_encodings(
    mut file: &File,
    notation: Notation,
    encodings: &mut Encodings,
) -> io::Result<()> {
    file.rewind()?;
    let mut chunker = Chunker::new(file, Some(notation), 256 << 10);
    let (mut chunk, mut items) = (Chunk::default(), Items::default());
    while chunker.next(&mut chunk)? {
        chunk.decode(&mut items);
        let mut start = 0;
        while start < chunk.text().len() {
            let (guess, end) = chunk.guess_at(start);
            if !chunk.text()[start..end].is_ascii() {
                encodings.add(guess.unwrap_or(encoding_rs::UTF_8));
            }
            start = end;
        }
    }
    Ok(())
}

/// Fails unless plain text in this notation could be read back from the end of the file.
fn check_takes(mut file: &File, notation: Notation) -> io::Result<()> {
    let mut head = Vec::new();
    file.take(MOST_TEXT_SNIFFED as u64).read_to_end(&mut head)?;
    file.rewind()?;
    let obstacle = if let Some(container) = container_name(&head)? {
        format!("{container} data")
    } else if let Some(encoding) = Text::new(file, None).encoding()? {
        format!("a file in {}", encoding.name())
    } else {
        match sniff(&head, false) {
            Some(Err(kind)) => kind.description().to_owned(),
            Some(Ok(found)) if found != notation => "a file of another notation".to_owned(),
            _ => return Ok(()),
        }
    };
    Err(io::Error::other(format!(
        "nothing can be added to {obstacle}"
    )))
}

fn read_tail(mut file: &File, length: u64) -> io::Result<Vec<u8>> {
    file.seek(SeekFrom::Start(
        file.metadata()?.len().saturating_sub(length),
    ))?;
    let mut tail = Vec::new();
    file.read_to_end(&mut tail)?;
    Ok(tail)
}
