//! Finding the chess files of a directory.

use std::{io, path::Path};

use walkdir::{DirEntry, WalkDir};

use super::{Input, Origin, display_name};
use crate::engine::{Notice, NoticeKind};

/// The inputs, with the files of each directory in its place.
pub(crate) fn expand(inputs: impl IntoIterator<Item = Input>) -> Vec<Input> {
    let mut expanded = Vec::new();
    for input in inputs {
        match input.file_path() {
            Some(path) if path.is_dir() => {
                let found = walk(path).into_iter().map(Input::new);
                expanded.extend(found.map(|input| Input {
                    is_walked: true,
                    ..input
                }));
            }
            _ => expanded.push(input),
        }
    }
    expanded
}

/// Hidden files and directories are skipped, as in ripgrep and ruff.
fn walk(directory: &Path) -> Vec<Origin> {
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
            Ok(entry) if is_chess_name(&entry.file_name().to_string_lossy()) => {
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
        origins.push(skipped(
            directory,
            "the directory holds no .pgn, .fen or .epd file",
        ));
    }
    origins
}

fn skipped(path: &Path, reason: &str) -> Origin {
    let text = format!("{}: {reason}", display_name(path));
    Origin::Skipped(Notice::new(NoticeKind::Unread, text))
}

/// Whether a name ends in a chess extension, compressed or not. TWIC and others name their archives
/// plain `.zip`.
pub(super) fn is_chess_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let compressed = [".zst", ".zstd", ".gz", ".bz2", ".xz", ".7z", ".rar", ".lz4"];
    let inner = compressed
        .iter()
        .find_map(|suffix| name.strip_suffix(suffix))
        .unwrap_or(&name);
    name.ends_with(".zip")
        || [".pgn", ".fen", ".epd"]
            .iter()
            .any(|suffix| inner.ends_with(suffix))
}
