//! Looking a position up in Polyglot books.
//!
//! A book has no signature, and a binary search would find nothing in any other file. So each is
//! read to its end, which shows whether it is one.

use std::{
    cmp::Reverse,
    fs::File,
    io::{self, Read},
    path::Path,
};

use flate2::read::MultiGzDecoder;

use crate::{
    Control, Database, Error, Input, InputError, Move, NoticeKind, Report, Table,
    board::MoveCode,
    book::{BookEntry, holds, is_book_move},
    jobs::{
        Result, counted,
        explore::{Explore, uci},
        input::{Origin, Reader, display_name},
        run::Log,
    },
    syntax::order::Order,
    write::san::MoveStyle,
};

const BLOCK_SIZE: u64 = 4096 * BookEntry::SIZE as u64;

impl Database {
    /// Whether the inputs are Polyglot books, by their names. It is an error if only some are.
    pub fn holds_books(&self) -> Result<bool> {
        let is_book = |input: &&Input| {
            let name = input.name().to_ascii_lowercase();
            [".bin", ".bin.zst", ".bin.gz"]
                .iter()
                .any(|ending| name.ends_with(ending))
        };
        let books = self.inputs.iter().filter(is_book).count();
        if books > 0 && books < self.inputs.len() {
            return Err(Error::request(
                "books and games cannot be explored together",
            ));
        }
        Ok(books > 0)
    }
}

impl Explore {
    /// The next moves, the heaviest first, where each input is a Polyglot book. The weights of
    /// several books are added. A file is decompressed if its name ends in `.zst` or `.gz`.
    ///
    /// The columns are `san`, `uci` and `weight`. An engine chooses a move in proportion to its weight.
    ///
    /// ```
    /// use chesskit::{Database, Input, Output, jobs::{Book, Explore}};
    ///
    /// let mut book = Vec::new();
    /// let games = Database::new([Input::text("1. e4 e5 1-0")]);
    /// let _ = Book::default().run(games, Output::writer(&mut book))?;
    /// let (moves, _) = Explore::default().book(Database::new([Input::text(book)]))?;
    /// assert_eq!(moves.to_csv(), "san,uci,weight\ne4,e2e4,2\n");
    /// # Ok::<(), chesskit::Error>(())
    /// ```
    pub fn book(&self, mut database: Database) -> Result<(Table, Report)> {
        if !database.selection.is_empty() || database.limit.is_some() || database.shard.is_some() {
            let text = "a book has no games, and so takes no selection, limit or shard";
            return Err(Error::request(text));
        }
        if self.player.is_some() {
            return Err(Error::request("a book has no players"));
        }
        if !holds(&self.position) {
            return Err(Error::request("a book holds only standard chess"));
        }
        let mut log = Log::new(&mut database);
        let mut moves = Vec::new();
        for input in database.inputs {
            let (name, opened) = open(input, &database.control);
            let key = self.position.polyglot_key();
            let found = opened.and_then(|reader| entries_of(key, reader, &database.control));
            log.check_cancelled()?;
            match found {
                Ok(entries) => self.add_entries(&name, &entries, &mut moves, &mut log),
                Err(cause) => log.failure(InputError { name, cause })?,
            }
        }
        moves.order_by_key(|&(_, weight)| Reverse(weight));
        let mut table = Table::new(["san", "uci", "weight"]);
        for (played, weight) in moves {
            let san = MoveStyle::SAN.text(&self.position, played);
            table.push([
                san.into(),
                uci(&self.position, played).into(),
                weight.into(),
            ]);
        }
        Ok((table, log.report))
    }

    fn add_entries(
        &self,
        name: &str,
        entries: &[BookEntry],
        moves: &mut Vec<(Move, u64)>,
        log: &mut Log,
    ) {
        let mut illegal = 0;
        for entry in entries {
            let Some(played) = self.move_of(entry.code) else {
                illegal += 1;
                continue;
            };
            let weight = u64::from(entry.weight);
            match moves.iter_mut().find(|(known, _)| *known == played) {
                Some((_, total)) => *total += weight,
                None => moves.push((played, weight)),
            }
        }
        if illegal > 0 {
            let illegal = counted(illegal, "illegal move");
            let text = format!("{name}: {illegal} for this position left out");
            log.notice(NoticeKind::Unread, text);
            log.report.other_errors += 1;
        }
    }

    fn move_of(&self, code: MoveCode) -> Option<Move> {
        let is_meant = |&legal: &Move| is_book_move(code, legal);
        self.position.legal_moves().into_iter().find(is_meant)
    }
}

/// The input's name, and its bytes.
fn open(input: Input, control: &Control) -> (String, io::Result<Reader>) {
    let (name, reader): (String, Reader) = match input.origin {
        Origin::File(path) => {
            let file = File::open(&path).map(|file| control.counted(file));
            let opened = file.and_then(|file| decompressed(&path, file));
            return (display_name(&path), opened);
        }
        Origin::Stdin => ("<stdin>".to_owned(), Box::new(io::stdin())),
        Origin::Memory(bytes) => ("<text>".to_owned(), Box::new(io::Cursor::new(bytes))),
        Origin::Reader(name, reader) => (name, reader),
        _ => return ("an input".to_owned(), Err(not_a_book("it is no file"))),
    };
    (name, Ok(control.counted(reader)))
}

/// Decompresses a file by its extension, since a book may start with any bytes.
pub(super) fn decompressed(path: &Path, file: Reader) -> io::Result<Reader> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    Ok(match extension.to_str() {
        Some("zst") => Box::new(zstd::Decoder::new(file)?),
        Some("gz") => Box::new(MultiGzDecoder::new(file)),
        _ => file,
    })
}

/// Reads the whole book, and returns the entries with this key. It ends early if the job is
/// cancelled.
fn entries_of(key: u64, mut reader: Reader, control: &Control) -> io::Result<Vec<BookEntry>> {
    let (mut found, mut block) = (Vec::new(), Vec::new());
    let (mut offset, mut previous_key) = (0, 0);
    while !control.is_cancelled() && reader.by_ref().take(BLOCK_SIZE).read_to_end(&mut block)? > 0 {
        let (entries, rest) = block.as_chunks();
        for entry in entries.iter().copied().map(BookEntry::from_bytes) {
            if entry.key < previous_key {
                return Err(not_a_book(&format!(
                    "the key at byte {offset} is out of order"
                )));
            }
            if entry.key == key {
                found.push(entry);
            }
            previous_key = entry.key;
            offset += BookEntry::SIZE as u64;
        }
        if !rest.is_empty() {
            return Err(not_a_book("it ends within an entry of 16 bytes"));
        }
        block.clear();
    }
    Ok(found)
}

fn not_a_book(reason: &str) -> io::Error {
    let text = format!("this is not a whole Polyglot book: {reason}");
    io::Error::new(io::ErrorKind::InvalidData, text)
}
