//! Finding the chess files of a directory.

use std::{io, path::Path};

use walkdir::{DirEntry, WalkDir};

use super::{Input, Origin, display_name, table};
use crate::engine::{Notice, NoticeKind};

/// The inputs, with the files of each directory in its place.
pub(crate) fn expand(inputs: impl IntoIterator<Item = Input>) -> Vec<Input> {
    let mut expanded = Vec::new();
    for input in inputs {
        match input.file_path() {
            Some(path) if path.is_dir() => expanded.extend(found_in(path, Sought::Chess)),
            _ => expanded.push(input),
        }
    }
    expanded
}

/// Inputs that have been expanded, with the tables of each directory in place of its other files.
pub(super) fn for_tables(inputs: Vec<Input>) -> Vec<Input> {
    let mut expanded = Vec::new();
    for input in inputs {
        match &input.first_of {
            Some(directory) => {
                for mut table in found_in(directory, Sought::Tables) {
                    table.settings = input.settings.clone();
                    expanded.push(table);
                }
            }
            None if input.is_walked => {}
            None => expanded.push(input),
        }
    }
    expanded
}

/// What the files of a directory or an archive are read for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sought {
    Chess,
    Tables,
}

/// There is always one, if only to say that nothing was found.
fn found_in(directory: &Path, sought: Sought) -> impl Iterator<Item = Input> {
    let mut first_of = Some(directory.to_owned());
    walk(directory, sought)
        .into_iter()
        .map(move |origin| Input {
            is_walked: true,
            first_of: first_of.take(),
            ..Input::new(origin)
        })
}

/// Hidden files and directories are skipped, as in ripgrep and ruff.
fn walk(directory: &Path, sought: Sought) -> Vec<Origin> {
    let is_visible = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut origins = Vec::new();
    for entry in WalkDir::new(directory)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_visible)
    {
        match entry {
            Ok(entry) if sought.fits(&entry.file_name().to_string_lossy()) => {
                match entry.path().metadata() {
                    Ok(found) if found.is_dir() => {}
                    // Opening a named pipe would wait for a writer that may never come.
                    Ok(found) if !found.is_file() => {
                        origins.push(skipped(
                            entry.path(),
                            "not a regular file, so it is read only if it is named",
                        ));
                    }
                    _ => origins.push(Origin::File(entry.into_path())),
                }
            }
            Ok(_) => {}
            Err(error) => {
                let path = error.path().unwrap_or(directory).to_owned();
                let cause = error
                    .into_io_error()
                    .unwrap_or_else(|| io::Error::other("the links form a loop"));
                origins.push(Origin::Unlisted(path, cause));
            }
        }
    }
    if origins.is_empty() {
        let reason = match sought {
            Sought::Chess => "the directory holds no .pgn, .fen or .epd file",
            Sought::Tables => "the directory holds no .csv, .tsv, .jsonl or .parquet file",
        };
        origins.push(skipped(directory, reason));
    }
    origins
}

fn skipped(path: &Path, reason: &str) -> Origin {
    let text = format!("{}: {reason}", display_name(path));
    Origin::Skipped(Notice::new(NoticeKind::Unread, text))
}

impl Sought {
    /// Whether a name ends in a fitting extension, compressed or not. TWIC and others name their
    /// archives plain `.zip`.
    pub(super) fn fits(self, name: &str) -> bool {
        let name = name.to_ascii_lowercase();
        let compressed = [".zst", ".zstd", ".gz", ".bz2", ".xz", ".7z", ".rar", ".lz4"];
        let inner = compressed
            .iter()
            .find_map(|suffix| name.strip_suffix(suffix))
            .unwrap_or(&name);
        let extensions: &[&str] = match self {
            Sought::Chess => &["pgn", "fen", "epd"],
            Sought::Tables => &table::EXTENSIONS,
        };
        let extension = inner
            .rsplit_once('.')
            .map_or("", |(_, extension)| extension);
        name.ends_with(".zip") || extensions.contains(&extension)
    }
}
