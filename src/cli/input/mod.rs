//! From the paths on the command line to a stream of chunks.

mod archive;
mod container;
mod feed;

use std::{
    io::IsTerminal,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};
pub(super) use feed::{Event, Feed, FeedOptions, Task};

use crate::{lint::Settings, record::Encoding, syntax::sniff::looks_like_position};

#[derive(Clone, Debug)]
pub(super) enum Origin {
    Stdin,
    File(PathBuf),
    /// A FEN given in place of a path.
    Argument(String),
    /// A directory, or part of one, that could not be listed.
    Unlisted(PathBuf, String),
}

/// Something to be read, with the settings that apply to it.
#[derive(Clone, Debug)]
pub(super) struct Input {
    pub(super) origin: Origin,
    pub(super) settings: Settings,
}

impl Input {
    pub(super) fn path(&self) -> Option<&Path> {
        if let Origin::File(path) = &self.origin {
            Some(path)
        } else {
            None
        }
    }

    /// In bytes, if it is a regular file.
    pub(super) fn size(&self) -> Option<u64> {
        self.path()?
            .metadata()
            .ok()
            .filter(|metadata| metadata.is_file())
            .map(|metadata| metadata.len())
    }
}

/// One stream of text: an input, or a member of one that is a zip archive.
#[derive(Debug)]
pub(super) struct Source {
    pub(super) name: String,
    /// Only for a file that is not in a container.
    pub(super) path: Option<PathBuf>,
    /// The encoding from which the text has been turned into UTF-8.
    pub(super) encoding: Option<Encoding>,
    pub(super) settings: Settings,
}

/// A path as messages and reports give it: with forward slashes, and without a leading `./`.
pub(super) fn display_name(path: &Path) -> String {
    let path = path
        .strip_prefix(".")
        .ok()
        .filter(|rest| !rest.as_os_str().is_empty())
        .unwrap_or(path);
    path.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}

/// As `display_name`, but relative to the working directory if the path lies below it.
pub(super) fn relative_name(path: &Path) -> String {
    display_name(
        std::env::current_dir()
            .ok()
            .and_then(|directory| path.strip_prefix(directory).ok())
            .unwrap_or(path),
    )
}

/// The inputs that `paths` stand for, in order.
pub(super) fn expand(paths: &[PathBuf], takes_fen: bool) -> Result<Vec<Input>> {
    if paths.is_empty() && std::io::stdin().is_terminal() {
        bail!(
            "no input: name a file or a directory{}, or pipe one in; `--help` has examples",
            if takes_fen { ", or give a FEN" } else { "" }
        );
    }
    let mut origins = Vec::new();
    for path in paths {
        match path.to_str() {
            Some("-") => origins.push(Origin::Stdin),
            Some(text) if takes_fen && is_fen(text) && !path.exists() => {
                origins.push(Origin::Argument(text.to_owned()))
            }
            _ if path.is_dir() => walk(path, &mut origins),
            _ => origins.push(Origin::File(path.clone())),
        }
    }
    origins.extend(paths.is_empty().then_some(Origin::Stdin));
    Ok(origins
        .into_iter()
        .map(|origin| Input {
            origin,
            settings: Settings::default(),
        })
        .collect())
}

/// A deep path that does not exist has many slashes too, but no field after them.
fn is_fen(text: &str) -> bool {
    let is_board = || {
        text.bytes()
            .all(|byte| b"PNBRQKpnbrqk12345678/".contains(&byte))
    };
    looks_like_position(text.as_bytes())
        && !text.starts_with('/')
        && (text == "startpos" || text.contains(' ') || is_board())
}

/// Hidden files and directories are passed over, as ripgrep and ruff do.
fn walk(directory: &Path, origins: &mut Vec<Origin>) {
    let before = origins.len();
    let is_visible = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    for entry in walkdir::WalkDir::new(directory)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_visible)
    {
        match entry {
            Ok(entry)
                if is_chess_name(&entry.file_name().to_string_lossy(), true)
                    && !entry.path().is_dir() =>
            {
                origins.push(Origin::File(entry.into_path()));
            }
            Ok(_) => {}
            Err(error) => {
                let reason = error
                    .io_error()
                    .map_or_else(|| error.to_string(), ToString::to_string);
                origins.push(Origin::Unlisted(
                    error.path().unwrap_or(directory).to_owned(),
                    reason,
                ));
            }
        }
    }
    if origins.len() == before {
        super::console::note(format_args!(
            "{}: the directory holds no .pgn, .fen or .epd file",
            display_name(directory)
        ));
    }
}

/// Whether a name ends in a chess extension, compressed or not. TWIC and others name their archives plain `.zip`.
fn is_chess_name(name: &str, takes_any_zip: bool) -> bool {
    let name = name.to_ascii_lowercase();
    let compressed = [
        ".zst", ".zstd", ".gz", ".bz2", ".zip", ".xz", ".7z", ".rar", ".lz4",
    ];
    let inner = compressed
        .iter()
        .find_map(|suffix| name.strip_suffix(suffix))
        .unwrap_or(&name);
    [".pgn", ".fen", ".epd"]
        .iter()
        .any(|suffix| inner.ends_with(suffix))
        || (takes_any_zip && name.ends_with(".zip"))
}
