//! Reading a small file that belongs to a request, such as a list of positions.

use std::path::Path;

use crate::{
    Database, Error, Openings, ReadOptions,
    jobs::{
        Edit, Result,
        edit::ValueMap,
        input::display_name,
        run::{Context, Entry, Job, Log, Requirements, Sink, Verdict},
    },
    lint::Finding,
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

impl Database {
    /// Names openings by the table in this file, which no output may then replace.
    pub fn open_openings(self, path: impl AsRef<Path>) -> Result<Database> {
        Ok(self.openings(Openings::open(&path)?).protect(path.as_ref()))
    }

    /// As [`reaching`](Database::reaching), for any of the positions in a file of FEN or EPD.
    pub fn reaching_any(self, path: impl AsRef<Path>) -> Result<Database> {
        let (path, name) = (path.as_ref(), display_name(path.as_ref()));
        let text = read_text(path)?
            .replace("\r\n", "\n")
            .replace('\u{feff}', "");
        let mut latest_line = 0;
        let lines = (1..).zip(text.split(['\n', '\r']).map(str::trim));
        let positions = lines
            .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
            .map(|(number, line)| {
                latest_line = number;
                line
            });
        let database = self.reaching_one_of(positions).map_err(|error| {
            Error::Request(format!("{name}: line {latest_line}: {}", error.cause()))
        })?;
        if latest_line == 0 {
            return Err(Error::Request(format!("{name} holds no position")));
        }
        Ok(database.protect(path))
    }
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

    fn requirements(&self) -> Requirements {
        Requirements::default()
    }

    fn step(
        &mut self,
        item: &Item<'_>,
        context: &mut Context<'_, CopyLines>,
    ) -> Result<(Verdict, (), Vec<Finding>)> {
        let text = &mut *context.batch;
        // All lines together give a better guess at the encoding than each alone.
        text.extend_from_slice(&stored(context.place.guess, item.text()));
        // The last line of one member of an archive must not run into the first of the next.
        if !matches!(text.last(), Some(b'\n' | b'\r')) {
            text.push(b'\n');
        }
        Ok((Verdict::Ignored, (), Vec::new()))
    }
}

impl Sink<CopyLines> for Vec<u8> {
    fn entry(&mut self, entry: Entry<'_, CopyLines>, _: &mut Log) -> Result<()> {
        self.extend_from_slice(entry.bytes());
        Ok(())
    }
}

impl Edit {
    /// As [`map_values`](Edit::map_values), with the pairs of a file. Its two columns are separated
    /// by tabs, semicolons or commas, and quoted as in CSV.
    ///
    /// A row whose second cell is empty replaces nothing.
    pub fn map_file(&mut self, tag: &str, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let name = display_name(path);
        let mut map = ValueMap::parse(&read_text(path)?)
            .map_err(|(line, cause)| Error::Settings(format!("{name}:{line}: {cause}")))?;
        map.path = Some(path.into());
        self.map.push((tag.to_owned(), map));
        Ok(())
    }
}
