//! The members of a zip archive, each as a reader of its own.

use std::{
    fs::File,
    io::{self, Read, Seek},
    sync::Arc,
};

use anyhow::{Result, anyhow};
use self_cell::{MutBorrow, self_cell};
use zip::{ZipArchive, read::ZipFile, result::ZipError};

use super::container::{self, Container, Reader};
use crate::{
    record::Text,
    syntax::{
        leaf::{is_line_end, skip_blank},
        pgn::{starts_game, starts_with_tag},
        sniff::{looks_like_position, not_chess},
    },
};

/// Where members come from.
#[derive(Clone)]
enum Index {
    Directory(ZipArchive<Arc<File>>),
    /// The directory, which is at the end, is lost. The members before the cut still have their own headers.
    Headers(Arc<File>),
}

type Entry<'a> = ZipFile<'a, Arc<File>>;

// The zip crate only lends a member, and a reader has to last from one chunk to the next.
self_cell!(
    struct OpenMember {
        owner: MutBorrow<Index>,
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
    index: Index,
    next: usize,
    has_chess: bool,
    /// The members that are not chess.
    passed_over: Vec<String>,
}

impl Archive {
    pub(super) fn open(name: String, file: File) -> io::Result<Archive> {
        let mut file = Arc::new(file);
        let index = match ZipArchive::new(Arc::clone(&file)) {
            Ok(archive) => Index::Directory(archive),
            Err(_) => file.rewind().map(|()| Index::Headers(file))?,
        };
        Ok(Archive {
            name,
            index,
            next: 0,
            has_chess: false,
            passed_over: Vec::new(),
        })
    }

    /// An archive has to be read from its end, so one that comes from a pipe goes to disk first.
    pub(super) fn spool(name: String, mut reader: Reader) -> io::Result<Archive> {
        let mut file = tempfile::tempfile()?;
        io::copy(&mut reader, &mut file)?;
        Archive::open(name, file)
    }

    /// The next member that is chess by its name or by its first lines, with its name in messages.
    pub(super) fn next_member(&mut self) -> Option<(String, Result<Reader>)> {
        loop {
            let (name, member) = self.open_next()?;
            let full_name = format!("{}/{name}", self.name);
            if name.ends_with('/')
                || name
                    .split('/')
                    .any(|part| part == "__MACOSX" || (part.starts_with('.') && part.len() > 2))
            {
                continue;
            }
            let mut reader = match member {
                Ok(member) => container::named(Container::Zip, member),
                Err(error) => {
                    return Some((
                        full_name,
                        Err(anyhow!("the zip member cannot be read: {error}")),
                    ));
                }
            };
            let mut head = Vec::new();
            if !super::is_chess_name(&name, true)
                && reader.by_ref().take(4096).read_to_end(&mut head).is_ok()
                && !holds_chess(&head)
            {
                self.passed_over.push(name);
                continue;
            }
            self.has_chess = true;
            return Some((full_name, Ok(Box::new(io::Cursor::new(head).chain(reader)))));
        }
    }

    fn open_next(&mut self) -> Option<(String, Result<OpenMember, ZipError>)> {
        let number = self.next;
        self.next += 1;
        let member = OpenMember::try_new(MutBorrow::new(self.index.clone()), |index| {
            match index.borrow_mut() {
                Index::Directory(archive) => archive.by_index(number),
                Index::Headers(file) => {
                    zip::read::read_zipfile_from_stream(file)?.ok_or(ZipError::FileNotFound)
                }
            }
        });
        let name = match (&self.index, &member) {
            (Index::Directory(archive), _) => archive.file_names_raw().nth(number)?.to_vec(),
            (Index::Headers(_), member) => member
                .as_ref()
                .ok()?
                .with_dependent(|_, entry| entry.name_raw().to_vec()),
        };
        Some((crate::syntax::text::decode(&name).into_owned(), member))
    }

    /// What there is to say once the last member has been read: a note, or a failure.
    pub(super) fn verdict(self) -> Result<Option<String>> {
        let shown = self
            .passed_over
            .iter()
            .take(5)
            .map(String::as_str)
            .collect::<Vec<_>>()
            .join(", ");
        let others = format!(
            "{shown}{}",
            if self.passed_over.len() > 5 {
                ", ..."
            } else {
                ""
            }
        );
        let database = self
            .passed_over
            .iter()
            .find_map(|name| container::database_program(name));
        match (self.index, database) {
            (Index::Headers(_), _) => Err(anyhow!(
                "the zip archive is cut off or corrupt: it has no directory"
            )),
            (Index::Directory(archive), _) if archive.offset() > 0 => Err(anyhow!(
                "several zip archives are joined here, and only the last was read; name each as an input of its own"
            )),
            _ if self.has_chess => Ok((!others.is_empty())
                .then(|| format!("{}: not chess, and not read: {others}", self.name))),
            (_, Some(program)) => Err(anyhow!(
                "the zip archive holds a {program} database, which is not read; export it as PGN"
            )),
            _ if others.is_empty() => Err(anyhow!("the zip archive is empty")),
            _ => Err(anyhow!(
                "the zip archive holds no PGN, FEN or EPD, only {others}"
            )),
        }
    }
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
