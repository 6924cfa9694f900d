//! Many output files in one directory, with one file handle at a time.

use std::{
    collections::{HashMap, HashSet},
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use tempfile::TempDir;

use crate::cli::input::display_name;

/// How much is held in memory, over all files, before it is written out.
const MAX_PENDING: usize = 8 << 20;
const MAX_STEM: usize = 100;

struct Part {
    name: String,
    pending: Vec<u8>,
}

/// The files are built in a hidden directory and moved into place at the end, so none is ever seen half written.
pub(crate) struct Splitter {
    directory: PathBuf,
    staging: TempDir,
    parts: Vec<Part>,
    by_label: HashMap<(String, &'static str), usize>,
    /// In lower case, since some file systems do not tell cases apart.
    names: HashSet<String>,
    pending: usize,
    inputs: HashSet<PathBuf>,
}

impl Splitter {
    pub(crate) fn new<'a>(
        directory: &Path,
        inputs: impl Iterator<Item = &'a Path>,
    ) -> Result<Splitter> {
        let prepare = || {
            fs::create_dir_all(directory).and_then(|()| {
                tempfile::Builder::new()
                    .prefix(".chesskit-")
                    .tempdir_in(directory)
            })
        };
        Ok(Splitter {
            directory: directory.to_owned(),
            staging: prepare()
                .with_context(|| format!("cannot write to {}", display_name(directory)))?,
            parts: Vec::new(),
            by_label: HashMap::new(),
            names: HashSet::new(),
            pending: 0,
            inputs: inputs.filter_map(|path| path.canonicalize().ok()).collect(),
        })
    }

    /// The number of the file for `label`, which may be any text. No two labels get the same file.
    pub(crate) fn part(&mut self, label: &str, extension: &'static str) -> Result<usize> {
        let key = (label.to_owned(), extension);
        if let Some(&part) = self.by_label.get(&key) {
            return Ok(part);
        }
        let stem = safe_stem(label);
        let marked = (0..).map(|seed| {
            format!(
                "{stem}~{:08x}.{extension}",
                xxhash_rust::xxh3::xxh3_64_with_seed(label.as_bytes(), seed) as u32
            )
        });
        let mut candidates = (stem == label)
            .then(|| format!("{stem}.{extension}"))
            .into_iter()
            .chain(marked);
        let name = candidates
            .find(|name| self.names.insert(name.to_lowercase()))
            .unwrap_or_default();
        let path = self.directory.join(&name);
        if path
            .canonicalize()
            .is_ok_and(|path| self.inputs.contains(&path))
        {
            bail!(
                "{} is an input, and would be overwritten; choose another --out-dir",
                display_name(&path)
            );
        }
        // If the file system takes two names for the same, this fails where appending would mix two files.
        File::create_new(self.staging.path().join(&name))
            .with_context(|| format!("cannot write {}", display_name(&path)))?;
        self.parts.push(Part {
            name,
            pending: Vec::new(),
        });
        Ok(*self.by_label.entry(key).or_insert(self.parts.len() - 1))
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
        for part in self
            .parts
            .iter_mut()
            .filter(|part| !part.pending.is_empty())
        {
            let append = |bytes: Vec<u8>| -> io::Result<()> {
                File::options()
                    .append(true)
                    .open(self.staging.path().join(&part.name))?
                    .write_all(&bytes)
            };
            append(std::mem::take(&mut part.pending)).with_context(|| {
                format!(
                    "cannot write {}",
                    display_name(&self.directory.join(&part.name))
                )
            })?;
        }
        Ok(())
    }

    /// Gives the number of files.
    pub(crate) fn finish(mut self) -> Result<u64> {
        self.write_pending()?;
        for part in &self.parts {
            let path = self.directory.join(&part.name);
            fs::rename(self.staging.path().join(&part.name), &path)
                .with_context(|| format!("cannot write {}", display_name(&path)))?;
        }
        Ok(self.parts.len() as u64)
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
