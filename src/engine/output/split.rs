//! Many output files in one directory, with one file handle at a time.

use std::{
    collections::{HashMap, HashSet},
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use tempfile::TempDir;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{
    Content, FileState, Guard, Seam, append::seam_at_end, atomic::follow_links, temporary::Listed,
};
use crate::{
    engine::{Error, NoticeKind, Result, input::display_name, run::Log},
    syntax::sniff::Notation,
};

/// How much is held in memory, over all files, before it is written out.
const MAX_PENDING: usize = 8 << 20;
const MAX_STEM: usize = 100;

/// What a split does about a file that is there already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Existing {
    Refuse,
    Append,
    Overwrite,
}

impl Existing {
    pub(crate) fn choose(append: bool, overwrite: bool) -> Result<Existing> {
        match (append, overwrite) {
            (false, false) => Ok(Existing::Refuse),
            (true, false) => Ok(Existing::Append),
            (false, true) => Ok(Existing::Overwrite),
            (true, true) => Err(Error::Request(
                "files cannot be both added to and replaced".to_owned(),
            )),
        }
    }
}

struct Part {
    name: String,
    pending: Vec<u8>,
    /// If it starts with a copy of an older file: how that was, and how it ends.
    older: Option<(FileState, Seam)>,
}

/// The files are built in a hidden directory and moved into place at the end, so none is ever seen
/// half written.
pub(crate) struct Splitter {
    directory: PathBuf,
    staging: TempDir,
    _listed: Listed,
    guard: Guard,
    policy: Existing,
    parts: Vec<Part>,
    by_label: HashMap<(String, &'static str), usize>,
    /// In lower case, since some file systems ignore case.
    names: HashSet<String>,
    /// If files are added to: the names in the directory, by their lower case.
    existing: Option<HashMap<String, Vec<String>>>,
    pending: usize,
}

impl Splitter {
    pub(crate) fn new(directory: &Path, guard: Guard, policy: Existing) -> Result<Splitter> {
        let (staging, listed) = Listed::create(|| {
            fs::create_dir_all(directory)?;
            tempfile::Builder::new()
                .prefix(".chesskit-")
                .tempdir_in(directory)
        })
        .map_err(|cause| Error::write(format!("to {}", display_name(directory)), cause))?;
        let splitter = Splitter {
            policy,
            directory: directory.to_owned(),
            staging,
            _listed: listed,
            guard,
            parts: Vec::new(),
            by_label: HashMap::new(),
            names: HashSet::new(),
            existing: None,
            pending: 0,
        };
        match policy {
            Existing::Append => splitter.appending(),
            _ => Ok(splitter),
        }
    }

    /// Files that exist are added to. Each is copied first, so that a failure leaves it whole.
    fn appending(mut self) -> Result<Splitter> {
        let failed = |cause| Error::write(format!("to {}", display_name(&self.directory)), cause);
        let mut existing: HashMap<String, Vec<String>> = HashMap::new();
        for entry in fs::read_dir(&self.directory).map_err(failed)? {
            let name = entry
                .map_err(failed)?
                .file_name()
                .to_string_lossy()
                .into_owned();
            existing.entry(name.to_lowercase()).or_default().push(name);
        }
        self.existing = Some(existing);
        Ok(self)
    }

    /// The highest number that names a file which is added to, as in `000012.pgn`; or 0.
    pub(crate) fn last_number(&self) -> u64 {
        let number = |name: &String| {
            let (stem, _) = name.split_once('.').filter(|(stem, _)| stem.len() >= 6)?;
            stem.parse::<u32>().ok()
        };
        let names = self.existing.iter().flat_map(HashMap::keys);
        names.filter_map(number).max().unwrap_or(0).into()
    }

    /// How the file ends before anything is put into it.
    pub(crate) fn first_seam(&self, part: usize) -> Seam {
        let older = self.parts[part].older.as_ref();
        older.map(|(_, seam)| seam.clone()).unwrap_or_default()
    }

    fn copy_older(&self, name: &str, extension: &str) -> io::Result<Option<(FileState, Seam)>> {
        let path = self.directory.join(name);
        if self.existing.is_none() || !path.try_exists()? {
            return Ok(None);
        }
        if !path.is_file() {
            return Err(io::Error::other("only a regular file can be added to"));
        }
        let notation = match extension {
            "pgn" => Notation::Pgn,
            _ => Notation::Positions,
        };
        let file = File::open(&path)?;
        let older = (FileState::of(&file)?, seam_at_end(&file, notation)?);
        fs::copy(&path, self.staging.path().join(name))?;
        Ok(Some(older))
    }

    /// The number of the file for `label`, which may be any text. No two labels get the same file.
    pub(crate) fn part(&mut self, label: &str, extension: &'static str) -> Result<usize> {
        let key = (label.to_owned(), extension);
        if let Some(&part) = self.by_label.get(&key) {
            return Ok(part);
        }
        let name = self.unused_name(label, extension);
        // A part is no new version of a whole input.
        self.guard
            .check_file(&self.directory.join(&name), Content::Other)?;
        if self.policy == Existing::Refuse && self.directory.join(&name).exists() {
            let name = display_name(&self.directory.join(&name));
            return Err(Error::Request(format!(
                "{name} exists; --append adds to such files, and --overwrite replaces them"
            )));
        }
        // If the file system takes two names for the same, this fails where appending would mix two
        // files.
        File::create_new(self.staging.path().join(&name))
            .map_err(|cause| self.failed(&name, cause))?;
        let older = self
            .copy_older(&name, extension)
            .map_err(|cause| self.failed(&name, cause))?;
        self.parts.push(Part {
            name,
            older,
            pending: Vec::new(),
        });
        self.by_label.insert(key, self.parts.len() - 1);
        Ok(self.parts.len() - 1)
    }

    fn unused_name(&mut self, label: &str, extension: &str) -> String {
        let stem = safe_stem(label);
        let plain = format!("{stem}.{extension}");
        // A label keeps the file that an earlier run gave it, whichever comes first this time.
        let same_letters = self
            .existing
            .as_ref()
            .and_then(|names| names.get(&plain.to_lowercase()));
        let is_anothers = same_letters.is_some_and(|names| !names.contains(&plain));
        if stem == label && !is_anothers && self.names.insert(plain.to_lowercase()) {
            return plain;
        }
        let mut seed = 0;
        loop {
            let hash = xxh3_64_with_seed(label.as_bytes(), seed) as u32;
            let marked = format!("{stem}~{hash:08x}.{extension}");
            if self.names.insert(marked.to_lowercase()) {
                return marked;
            }
            seed += 1;
        }
    }

    fn failed(&self, name: &str, cause: io::Error) -> Error {
        Error::write(display_name(&self.directory.join(name)), cause)
    }

    pub(crate) fn put(&mut self, part: usize, bytes: &[u8]) -> Result<()> {
        self.parts[part].pending.extend_from_slice(bytes);
        self.pending += bytes.len();
        if self.pending > MAX_PENDING {
            self.write_pending()
        } else {
            Ok(())
        }
    }

    fn write_pending(&mut self) -> Result<()> {
        self.pending = 0;
        for index in 0..self.parts.len() {
            let bytes = std::mem::take(&mut self.parts[index].pending);
            let name = &self.parts[index].name;
            if !bytes.is_empty() {
                let file = File::options()
                    .append(true)
                    .open(self.staging.path().join(name));
                file.and_then(|mut file| file.write_all(&bytes))
                    .map_err(|cause| self.failed(name, cause))?;
            }
        }
        Ok(())
    }

    /// No file is written from inputs that could not all be read.
    pub(crate) fn finish(mut self, log: &mut Log) -> Result<()> {
        log.check_cancelled()?;
        if log.report.unreadable > 0 {
            log.notice(
                NoticeKind::NotWritten,
                "no file is written, since an input could not be read",
            );
            return Ok(());
        }
        self.write_pending()?;
        for Part { name, older, .. } in &self.parts {
            if older.is_some() {
                let copy = File::options()
                    .append(true)
                    .open(self.staging.path().join(name));
                copy.and_then(|copy| copy.sync_all())
                    .map_err(|cause| self.failed(name, cause))?;
            }
        }
        // All are checked before any is replaced, so that the run can be repeated after a refusal.
        for Part { name, older, .. } in &self.parts {
            let path = self.directory.join(name);
            match older {
                Some((state, _)) => state.check_unchanged(&path)?,
                None if self.existing.is_some() && path.exists() => {
                    let (name, reason) = (display_name(&path), crate::Refusal::Changed);
                    return Err(Error::Refused { name, reason });
                }
                None => {}
            }
        }
        let mut replaced = 0;
        for Part { name, older, .. } in &self.parts {
            let mut path = self.directory.join(name);
            match older {
                Some(_) => path = follow_links(&path).map_err(|cause| self.failed(name, cause))?,
                None => replaced += u64::from(path.exists()),
            }
            fs::rename(self.staging.path().join(name), path)
                .map_err(|cause| self.failed(name, cause))?;
        }
        log.report.files = self.parts.len() as u64;
        if replaced > 0 {
            let files = crate::engine::counted(replaced, "older file");
            log.notice(
                NoticeKind::Dropped,
                format!("{files} in {} replaced", display_name(&self.directory)),
            );
        }
        Ok(())
    }
}

/// A name that is one harmless path component on Linux, macOS and Windows.
fn safe_stem(label: &str) -> String {
    let mut stem = String::new();
    for character in label.trim().chars() {
        let is_safe =
            character.is_alphanumeric() || (!stem.is_empty() && " ,.-_+()".contains(character));
        if stem.len() < MAX_STEM {
            stem.push(if is_safe { character } else { '_' });
        }
    }
    let device = stem
        .split('.')
        .next()
        .unwrap_or_default()
        .trim_end()
        .to_ascii_uppercase();
    let is_device = matches!(
        device.as_bytes(),
        b"CON"
            | b"PRN"
            | b"AUX"
            | b"NUL"
            | [b'C', b'O', b'M', b'0'..=b'9']
            | [b'L', b'P', b'T', b'0'..=b'9']
    );
    if is_device || stem.is_empty() {
        format!("_{stem}")
    } else {
        stem
    }
}
