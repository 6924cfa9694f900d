//! The members of a zip archive, each as a reader of its own.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
};

use self_cell::{MutBorrow, self_cell};
use zip::{
    read::{Config, ZipFile, ZipFileEntry, ZipReadOptions, read_zipfile_from_stream},
    result::{ZipError, ZipResult},
    // The stable interface keeps only one of two members with the same name.
    unstable::read::ZipIterable,
};

use super::{
    container::{self, Container, unsupported},
    walk::FileKind,
};
use crate::{
    Remedy,
    host::output::in_temporary_folder,
    host::shared_file::SharedFile,
    jobs::error::curable,
    jobs::input::Reader,
    record::Text,
    syntax::{
        leaf::{is_line_end, skip_blank},
        pgn::{starts_game, starts_with_tag},
        sniff::{looks_like_position, not_chess},
    },
};

type Entry<'a> = ZipFile<'a, SharedFile>;

// The zip crate only lends a member, and a reader has to last from one chunk to the next.
self_cell!(
    struct OpenMember {
        owner: MutBorrow<SharedFile>,
        #[not_covariant]
        dependent: Entry,
    }
);

impl Read for OpenMember {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.with_dependent_mut(|_, entry| entry.read(buffer))
    }
}

pub(super) struct Archive {
    pub(super) name: String,
    cursor: SharedFile,
    /// `None` if the directory, which is at the end, is lost. The members before the cut still have
    /// their own headers.
    directory: Option<std::vec::IntoIter<ZipFileEntry<'static>>>,
    /// Where the first member and the last entry of the directory start.
    first_member: u64,
    last_entry: u64,
    has_chess: bool,
    hidden: Vec<String>,
    not_chess: Vec<String>,
}

/// Zip and Parquet have to be read from their end, so what comes from a pipe goes to disk first.
pub(super) fn spool(mut reader: Reader) -> io::Result<File> {
    let mut file = tempfile::tempfile().map_err(in_temporary_folder)?;
    let mut block = vec![0; 64 << 10];
    while let count @ 1.. = reader.read(&mut block)? {
        io::Write::write_all(&mut file, &block[..count]).map_err(in_temporary_folder)?;
    }
    Ok(file)
}

impl Archive {
    pub(super) fn open(name: String, file: File) -> Archive {
        let cursor = SharedFile::new(file);
        let entries = read_directory(cursor.at(0)).ok();
        let all = || entries.iter().flatten();
        Archive {
            name,
            cursor,
            first_member: all().map(ZipFileEntry::header_start).min().unwrap_or(0),
            last_entry: all()
                .map(ZipFileEntry::central_header_start)
                .max()
                .unwrap_or(0),
            directory: entries.map(Vec::into_iter),
            has_chess: false,
            hidden: Vec::new(),
            not_chess: Vec::new(),
        }
    }

    /// Whether a member can be read in the background. Without a directory, each starts where the
    /// one before was left.
    pub(super) fn has_independent_members(&self) -> bool {
        self.directory.is_some()
    }

    /// The next member that is chess by its name or by its first lines, with its name in messages.
    pub(super) fn next_member(
        &mut self,
        file_kind: FileKind,
    ) -> Option<(String, io::Result<Reader>)> {
        loop {
            let (name, member) = self.open_next()?;
            let mut parts = name.split('/');
            if name.ends_with('/') || parts.clone().any(is_macos_metadata) {
                continue;
            }
            let is_hidden = |part: &str| {
                let is_directory = !name.ends_with(part);
                (part.starts_with('.') && part != "." && part != "..")
                    || file_kind.is_bookkeeping(part, is_directory)
            };
            if parts.any(is_hidden) {
                self.hidden.push(name);
                continue;
            }
            let full_name = format!("{}/{name}", self.name);
            let mut reader = match member {
                Ok(member) => container::in_blocks(Container::Zip, member),
                Err(error) => {
                    let reason = format!("the zip member cannot be read: {error}");
                    return Some((full_name, Err(unsupported(reason))));
                }
            };
            let mut head = Vec::new();
            if !file_kind.fits(&name)
                && reader.by_ref().take(4096).read_to_end(&mut head).is_ok()
                && (file_kind == FileKind::Tables || !holds_chess(&head))
            {
                self.not_chess.push(name);
                continue;
            }
            self.has_chess = true;
            return Some((full_name, Ok(Box::new(io::Cursor::new(head).chain(reader)))));
        }
    }

    fn open_next(&mut self) -> Option<(String, ZipResult<OpenMember>)> {
        if let Some(directory) = &mut self.directory {
            let entry = directory.next()?;
            let name = name_of(&entry);
            let member = OpenMember::try_new(MutBorrow::new(self.cursor.at(0)), |cursor| {
                entry.with_reader(cursor.borrow_mut(), ZipReadOptions::new())
            });
            return Some((name, member));
        }
        let member = OpenMember::try_new(MutBorrow::new(self.cursor.clone()), |cursor| {
            read_zipfile_from_stream(cursor.borrow_mut())?.ok_or(ZipError::FileNotFound)
        })
        .ok()?;
        let name = member.with_dependent(|_, file| name_of(&file.entry()));
        Some((name, Ok(member)))
    }

    /// Ends the archive after its last member. Returns a notice of what was skipped, or a failure.
    pub(super) fn finish(self, file_kind: FileKind) -> io::Result<Option<String>> {
        if self.directory.is_none() {
            let reason =
                "the zip archive is cut off or corrupt: it does not end with its directory";
            return Err(io::Error::new(io::ErrorKind::UnexpectedEof, reason));
        }
        if self.first_member > 0 {
            return Err(unsupported(
                "several zip archives are joined here, and only the last was read; name each as an input of its own",
            ));
        }
        if let count @ 1.. = self.trailing_bytes()? {
            return Err(unsupported(format!(
                "{count} bytes follow the end of the zip archive, and are not read"
            )));
        }
        let other = match file_kind {
            FileKind::Chess => "not chess",
            FileKind::Tables => "no table",
        };
        let lists = [(other, &self.not_chess), ("hidden", &self.hidden)];
        let skipped: Vec<String> = lists
            .iter()
            .filter(|(_, names)| !names.is_empty())
            .map(|(reason, names)| format!("{reason}, and not read: {}", first_few(names)))
            .collect();
        if self.has_chess {
            return Ok(
                (!skipped.is_empty()).then(|| format!("{}: {}", self.name, skipped.join("; ")))
            );
        }
        let is_workbook = |name: &String| name == "xl/workbook.xml" || name == "content.xml";
        let is_table = |name: &&String| FileKind::Tables.fits(name);
        if self.not_chess.iter().any(is_workbook) {
            return Err(unsupported(
                "this is a workbook or a document, which is not read; save it as CSV",
            ));
        } else if let Some(table) = self.not_chess.iter().find(is_table) {
            let table = crate::syntax::text::excerpt(table.as_bytes());
            let text = format!("the zip archive holds no PGN, FEN or EPD, but the table {table}");
            return Err(curable(text, Remedy::Column));
        } else if file_kind == FileKind::Tables {
            return Err(unsupported(
                "the zip archive holds no .csv, .tsv, .jsonl or .parquet file",
            ));
        }
        let program = self
            .not_chess
            .iter()
            .find_map(|name| container::database_program(name));
        Err(unsupported(match program {
            Some(program) => format!(
                "the zip archive holds a {program} database, which is not read; export it as PGN"
            ),
            None if skipped.is_empty() => "the zip archive is empty".to_owned(),
            None if self.hidden.is_empty() => {
                format!(
                    "the zip archive holds no PGN, FEN or EPD, only {}",
                    first_few(&self.not_chess)
                )
            }
            None => format!(
                "the zip archive holds no visible PGN, FEN or EPD; {}",
                skipped.join("; ")
            ),
        }))
    }

    /// How much stands after the record that ends the archive, unless it is all blank.
    fn trailing_bytes(&self) -> io::Result<usize> {
        // The record has 22 bytes, of which the last two give the length of a comment.
        const END_SIGNATURE: &[u8] = b"PK\x05\x06";
        const END_LENGTH: usize = 22;
        let mut cursor = self.cursor.at(0);
        cursor.seek(SeekFrom::Start(self.last_entry))?;
        let mut tail = Vec::new();
        cursor.take(1 << 20).read_to_end(&mut tail)?;
        let end = memchr::memmem::rfind(&tail, END_SIGNATURE).map_or(&[][..], |at| &tail[at..]);
        let Some(([.., low, high], rest)) = end.split_first_chunk::<END_LENGTH>() else {
            return Ok(0);
        };
        let after = rest
            .get(usize::from(u16::from_le_bytes([*low, *high]))..)
            .unwrap_or_default();
        let is_blank = after
            .iter()
            .all(|&byte| byte == 0 || byte.is_ascii_whitespace());
        Ok(if is_blank { 0 } else { after.len() })
    }
}

fn read_directory(cursor: SharedFile) -> ZipResult<Vec<ZipFileEntry<'static>>> {
    ZipIterable::try_new(cursor, Config::default())?
        .files()?
        .collect()
}

/// Old archives have their names in code page 437, which the zip crate knows.
fn name_of(entry: &ZipFileEntry<'_>) -> String {
    match str::from_utf8(entry.name_raw()) {
        Ok(name) => name.to_owned(),
        Err(_) => entry
            .name()
            .unwrap_or_else(|_| String::from_utf8_lossy(entry.name_raw()))
            .into_owned(),
    }
}

/// Whether the name is of the metadata that macOS adds to every archive, which never holds a game.
fn is_macos_metadata(part: &str) -> bool {
    part == "__MACOSX" || part == ".DS_Store" || part.starts_with("._")
}

fn first_few(names: &[String]) -> String {
    const SHOWN: usize = 5;
    let more = if names.len() > SHOWN { ", ..." } else { "" };
    names[..names.len().min(SHOWN)].join(", ") + more
}

fn holds_chess(head: &[u8]) -> bool {
    let mut text = Vec::new();
    // The head may end in mid-character, which is no reason to doubt it.
    let _ = Text::new(head, None).read_to_end(&mut text);
    let mut lines = text
        .split(|&byte| is_line_end(byte))
        .map(skip_blank)
        .filter(|line| !line.is_empty());
    not_chess(&text).is_none()
        && (lines.clone().next().is_some_and(starts_game)
            || lines.any(|line| starts_with_tag(line) || looks_like_position(line)))
}
