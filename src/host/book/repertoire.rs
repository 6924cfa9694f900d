//! Reading a repertoire from a file.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use super::read::decompressed;
use crate::{
    Database, Error, ReadError, ReadOptions, Repertoire,
    host::read_text,
    jobs::{Result, input::display_name},
};

impl Repertoire {
    /// Reads a Polyglot book if the name ends in `.bin`, and otherwise PGN. Either may be
    /// compressed. Of the options, the variant and Chess960 count, for games whose tags do not say.
    pub fn open(path: impl AsRef<Path>, options: ReadOptions) -> Result<Repertoire> {
        let path = path.as_ref();
        let name = display_name(path);
        let repertoire = if is_book(path) {
            read_bytes(path)
                .map_err(ReadError::Io)
                .and_then(|bytes| Repertoire::from_book(&bytes))
        } else {
            let rules = ReadOptions::default()
                .variant(options.record.variant)
                .chess960(options.record.chess960);
            Repertoire::from_pgn(read_text(path)?.as_bytes(), rules)
        };
        repertoire.map_err(|error| match error {
            ReadError::Io(cause) => Error::Input { name, cause },
            ReadError::Work(error) => Error::Request(error.to_string()),
            ReadError::Invalid(diagnostic) => Error::Record {
                file: name,
                diagnostic,
            },
        })
    }
}

impl Database {
    /// Gives the selection that it has [the repertoire in this file](Repertoire::open), which no
    /// output may then replace. Call it after [`select`](Database::select).
    pub fn open_repertoire(mut self, path: impl AsRef<Path>) -> Result<Database> {
        let repertoire = Repertoire::open(&path, self.options)?;
        self.protected.push(path.as_ref().to_owned());
        self.selection = self.selection.repertoire(repertoire);
        Ok(self)
    }
}

fn is_book(path: &Path) -> bool {
    let name = path.to_string_lossy().to_ascii_lowercase();
    [".bin", ".bin.gz", ".bin.zst"]
        .iter()
        .any(|end| name.ends_with(end))
}

fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    decompressed(path, Box::new(File::open(path)?))?.read_to_end(&mut bytes)?;
    Ok(bytes)
}
