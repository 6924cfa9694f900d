//! Many output files in one directory, with one file handle at a time.

use std::{
    collections::{HashMap, HashSet},
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use tempfile::TempDir;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Content, Guard, temporary::Listed};
use crate::engine::{Error, NoticeKind, Result, input::display_name, run::Log};

/// How much is held in memory, over all files, before it is written out.
const MAX_PENDING: usize = 8 << 20;
const MAX_STEM: usize = 100;

struct Part {
    name: String,
    pending: Vec<u8>,
}

/// The files are built in a hidden directory and moved into place at the end, so none is ever seen
/// half written.
pub(crate) struct Splitter {
    directory: PathBuf,
    staging: TempDir,
    _listed: Listed,
    guard: Guard,
    parts: Vec<Part>,
    by_label: HashMap<(String, &'static str), usize>,
    /// In lower case, since some file systems ignore case.
    names: HashSet<String>,
    pending: usize,
}

impl Splitter {
    pub(crate) fn new(directory: &Path, guard: Guard) -> Result<Splitter> {
        let (staging, listed) = Listed::create(|| {
            fs::create_dir_all(directory)?;
            tempfile::Builder::new()
                .prefix(".chesskit-")
                .tempdir_in(directory)
        })
        .map_err(|cause| Error::write(format!("to {}", display_name(directory)), cause))?;
        Ok(Splitter {
            directory: directory.to_owned(),
            staging,
            _listed: listed,
            guard,
            parts: Vec::new(),
            by_label: HashMap::new(),
            names: HashSet::new(),
            pending: 0,
        })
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
        // If the file system takes two names for the same, this fails where appending would mix two files.
        File::create_new(self.staging.path().join(&name))
            .map_err(|cause| self.failed(&name, cause))?;
        self.parts.push(Part {
            name,
            pending: Vec::new(),
        });
        self.by_label.insert(key, self.parts.len() - 1);
        Ok(self.parts.len() - 1)
    }

    fn unused_name(&mut self, label: &str, extension: &str) -> String {
        let stem = safe_stem(label);
        let plain = format!("{stem}.{extension}");
        if stem == label && self.names.insert(plain.to_lowercase()) {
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
        let mut replaced = 0;
        for Part { name, .. } in &self.parts {
            let path = self.directory.join(name);
            replaced += u64::from(path.exists());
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
