//! Reading a small file that belongs to a request, such as a list of positions.

use std::path::Path;

use crate::{
    Openings, ReadOptions,
    engine::{
        Database, Error, Result,
        input::display_name,
        run::{Context, Entry, Handled, Job, Log, Sink, Verdict},
    },
    record::Item,
    syntax::{
        encoding::{decode_lines, stored},
        sniff::Notation,
    },
};

/// All text of the file, which may be in any container and encoding that an input may be.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    let options = ReadOptions {
        notation: Some(Notation::Positions),
        ..ReadOptions::default()
    };
    let mut text = Vec::new();
    let database = Database::open(path).options(options).threads(1);
    database.run(CopyLines, &mut text)?;
    Ok(String::from_utf8_lossy(&decode_lines(&text)).into_owned())
}

impl Openings {
    /// As [`parse`](Openings::parse), for a file in any container and encoding.
    pub fn open(path: impl AsRef<Path>) -> Result<Openings> {
        let path = path.as_ref();
        Openings::parse(read_text(path)?.as_bytes())
            .map_err(|error| Error::Request(format!("{}: {error}", display_name(path))))
    }
}

#[derive(Clone)]
struct CopyLines;

impl Job for CopyLines {
    type Batch = Vec<u8>;
    type Note = ();

    fn item(&mut self, item: &Item<'_>, context: &mut Context<'_, CopyLines>) -> Handled<()> {
        let text = context.out.batch();
        // All lines together give a better guess at the encoding than each alone.
        text.extend_from_slice(&stored(context.place.guess, item.text()));
        // The last line of one member of an archive must not run into the first of the next.
        if !matches!(text.last(), Some(b'\n' | b'\r')) {
            text.push(b'\n');
        }
        Handled::new(Verdict::Ignored, (), Vec::new())
    }
}

impl Sink<CopyLines> for Vec<u8> {
    fn entry(&mut self, entry: Entry<'_, CopyLines>, _: &mut Log) -> Result<()> {
        self.extend_from_slice(entry.bytes());
        Ok(())
    }
}
