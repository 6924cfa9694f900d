//! Finding the chess files of a directory.

use std::{collections::BTreeMap, io, path::Path};

use walkdir::{DirEntry, WalkDir};

use super::container::database_program;
use crate::{
    Input, NoticeKind,
    jobs::input::{Origin, display_name, table},
    jobs::message::Notice,
};

/// The inputs, with the files of each directory in its place.
pub(crate) fn expand(inputs: impl IntoIterator<Item = Input>) -> Vec<Input> {
    let mut expanded = Vec::new();
    for input in inputs {
        match input.file_path() {
            Some(path) if path.is_dir() => expanded.extend(found_in(path, FileKind::Chess)),
            // A pattern such as `*` names an index along with its file, which is what is meant.
            Some(path) if is_index_of_one_in(path, &expanded) => {}
            _ => expanded.push(input),
        }
    }
    expanded
}

fn is_index_of_one_in(path: &Path, inputs: &[Input]) -> bool {
    path.extension().is_some_and(|extension| extension == "ckx") && {
        let indexed = path.with_extension("");
        let mut latest_first = inputs.iter().rev();
        latest_first.any(|input| input.file_path() == Some(&indexed))
    }
}

/// Inputs that have been expanded, with the tables of each directory in place of its other files.
pub(super) fn for_tables(inputs: Vec<Input>) -> Vec<Input> {
    let mut expanded = Vec::new();
    for input in inputs {
        match &input.first_of {
            Some(directory) => {
                for mut table in found_in(directory, FileKind::Tables) {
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
pub(super) enum FileKind {
    Chess,
    Tables,
}

/// The inputs in a directory. If it has none, the one input is a notice that says so.
fn found_in(directory: &Path, file_kind: FileKind) -> impl Iterator<Item = Input> {
    let mut first_of = Some(directory.to_owned());
    walk(directory, file_kind)
        .into_iter()
        .map(move |origin| Input {
            is_walked: true,
            first_of: first_of.take(),
            ..Input::new(origin)
        })
}

/// Hidden files and directories are skipped, as in ripgrep and ruff. A hidden file of chess is named,
/// unless it is the metadata of macOS.
fn walk(directory: &Path, file_kind: FileKind) -> Vec<Origin> {
    let mut origins = Vec::new();
    // The names of the files that make up each database of another program.
    let mut databases = BTreeMap::<_, Vec<String>>::new();
    let walker = WalkDir::new(directory).sort_by_file_name();
    let mut entries = walker.into_iter();
    while let Some(entry) = entries.next() {
        match entry {
            Ok(entry) if entry.depth() == 0 => {}
            Ok(entry) if entry.file_name().as_encoded_bytes().starts_with(b".") => {
                let name = entry.file_name().to_string_lossy();
                if entry.file_type().is_dir() {
                    entries.skip_current_dir();
                } else if file_kind.fits(&name) && !name.starts_with("._") {
                    let reason = "a hidden file, so it is read only if it is named";
                    origins.push(skipped(entry.path(), reason));
                }
            }
            Ok(entry) if is_bookkeeping(&entry, file_kind) => {
                if entry.file_type().is_dir() {
                    entries.skip_current_dir();
                }
                let reason = "no part of the data set, since its name starts with `_`, so it is \
                    read only if it is named";
                origins.push(skipped(entry.path(), reason));
            }
            Ok(entry) if entry.path_is_symlink() && entry.path().is_dir() => {
                let reason = "a link to a directory, so it is read only if it is named";
                origins.push(skipped(entry.path(), reason));
            }
            Ok(entry) if file_kind.fits(&entry.file_name().to_string_lossy()) => {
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
            Ok(entry) if file_kind == FileKind::Chess && !entry.file_type().is_dir() => {
                if let Some(program) = database_program(&entry.file_name().to_string_lossy()) {
                    let database = (entry.path().with_extension(""), program);
                    let names = databases.entry(database).or_default();
                    names.push(display_name(entry.path()));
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
    for ((_, program), names) in databases {
        let names = names.join(", ");
        let text = format!("{names}: a {program} database, which is not read; export it as PGN");
        origins.push(Origin::Skipped(Notice::new(NoticeKind::Unread, text)));
    }
    if origins
        .iter()
        .all(|origin| matches!(origin, Origin::Skipped(_)))
    {
        let reason = match file_kind {
            FileKind::Chess => "the directory holds no .pgn, .fen or .epd file",
            FileKind::Tables => "the directory holds no .csv, .tsv, .jsonl or .parquet file",
        };
        origins.push(skipped(directory, reason));
    }
    origins
}

fn is_bookkeeping(entry: &DirEntry, file_kind: FileKind) -> bool {
    let name = entry.file_name().to_string_lossy();
    file_kind.is_bookkeeping(&name, entry.file_type().is_dir())
}

fn skipped(path: &Path, reason: &str) -> Origin {
    let text = format!("{}: {reason}", display_name(path));
    Origin::Skipped(Notice::new(NoticeKind::Unread, text))
}

impl FileKind {
    /// Spark, Hive and Arrow keep unfinished parts and logs under names that start with `_`, such
    /// as `_temporary/`. A folder such as `_id=7/` is a partition, and `_old.csv` is someone's own.
    pub(super) fn is_bookkeeping(self, name: &str, is_directory: bool) -> bool {
        self == FileKind::Tables
            && name.starts_with('_')
            && !name.contains('=')
            && (is_directory || name.ends_with(".parquet"))
    }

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
            FileKind::Chess => &["pgn", "fen", "epd"],
            FileKind::Tables => &table::EXTENSIONS,
        };
        let extension = inner
            .rsplit_once('.')
            .map_or("", |(_, extension)| extension);
        name.ends_with(".zip") || extensions.contains(&extension)
    }
}
