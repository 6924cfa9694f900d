//! Many output files in one directory, with one file handle at a time.

use std::{
    collections::{HashMap, HashSet},
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{
    FileId, FileState, Guard,
    append::{copy_for_appending, read_encodings},
    atomic::follow_links,
    batch::StagedFiles,
};
use crate::{
    Error, NoticeKind, Refusal,
    jobs::{
        Result, counted,
        input::display_name,
        output::{Content, Encodings, LazyEncodings, Seam, TextOrigin, names::safe_stem, refused},
        run::Log,
    },
    syntax::sniff::Notation,
};

/// How much is held in memory, over all files, before it is written out.
const MAX_PENDING: usize = 8 << 20;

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
            (true, true) => Err(Error::request("files cannot be both added to and replaced")),
        }
    }
}

struct Part {
    name: String,
    pending: Vec<u8>,
    /// How the older text ends, if the file starts with a copy of that.
    first_seam: Seam,
    encodings: Encodings,
}

/// Gives each label a file. The files appear together at the end.
pub(crate) struct Splitter {
    directory: PathBuf,
    /// The new files, in the same order as `parts`.
    batch: StagedFiles,
    guard: Guard,
    policy: Existing,
    parts: Vec<Part>,
    by_label: HashMap<(String, &'static str), usize>,
    /// The names that are taken, in lower case, since some file systems ignore case.
    names: HashSet<String>,
    /// If files are added to: the names in the directory, by their lower case.
    existing: HashMap<String, Vec<String>>,
    /// The older files that are added to.
    extended: HashSet<FileId>,
    replaced: u64,
    pending: usize,
    /// Whether all text is to be written as UTF-8.
    pub(crate) to_utf8: bool,
    pub(crate) input_encodings: Option<LazyEncodings>,
}

impl Splitter {
    pub(crate) fn new(directory: &Path, guard: Guard, policy: Existing) -> Result<Splitter> {
        let failed = |cause| Error::write(format!("to {}", display_name(directory)), cause);
        fs::create_dir_all(directory).map_err(failed)?;
        let mut existing: HashMap<String, Vec<String>> = HashMap::new();
        if policy == Existing::Append {
            for entry in fs::read_dir(directory).map_err(failed)? {
                let name = entry.map_err(failed)?.file_name();
                let name = name.to_string_lossy().into_owned();
                existing.entry(name.to_lowercase()).or_default().push(name);
            }
        }
        Ok(Splitter {
            directory: directory.to_owned(),
            batch: StagedFiles::default(),
            guard,
            policy,
            parts: Vec::new(),
            by_label: HashMap::new(),
            names: HashSet::new(),
            existing,
            extended: HashSet::new(),
            replaced: 0,
            pending: 0,
            to_utf8: false,
            input_encodings: None,
        })
    }

    /// The highest number that names a file which is added to, as in `000012.pgn`; or 0.
    pub(crate) fn last_number(&self) -> u64 {
        let number = |name: &String| {
            let (stem, _) = name.split_once('.').filter(|(stem, _)| stem.len() >= 6)?;
            stem.parse::<u32>().ok()
        };
        let names = self.existing.keys();
        names.filter_map(number).max().unwrap_or(0).into()
    }

    /// How the file ends before anything is put into it.
    pub(crate) fn first_seam(&self, part: usize) -> Seam {
        self.parts[part].first_seam.clone()
    }

    /// The number of the file for `label`, which may be any text. No two labels get the same file.
    pub(crate) fn part(&mut self, label: &str, extension: &'static str) -> Result<usize> {
        let key = (label.to_owned(), extension);
        if let Some(&part) = self.by_label.get(&key) {
            return Ok(part);
        }
        let name = self.unused_name(label, extension);
        let path = self.directory.join(&name);
        let old = FileState::at(&path);
        // A part is no new version of a whole input.
        self.guard.check_file(&path, Content::Other)?;
        if self.policy == Existing::Refuse && path.symlink_metadata().is_ok() {
            return Err(refused(display_name(&path), Refusal::Exists));
        }
        let mut encodings = Encodings::default();
        encodings.to_utf8 = self.to_utf8;
        encodings.input_encodings = self.input_encodings.clone();
        let first_seam = self
            .start_file(&path, old, extension, &mut encodings)
            .map_err(|cause| self.failed(&name, cause))?;
        self.parts.push(Part {
            name,
            pending: Vec::new(),
            first_seam,
            encodings,
        });
        self.by_label.insert(key, self.parts.len() - 1);
        Ok(self.parts.len() - 1)
    }

    /// A file that is added to is copied first, so that a failure leaves it whole.
    fn start_file(
        &mut self,
        path: &Path,
        old: Option<FileState>,
        extension: &str,
        encodings: &mut Encodings,
    ) -> io::Result<Seam> {
        if old.is_some() && !path.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        if self.policy != Existing::Append {
            // A link is replaced itself, since the file behind it may hold another label's records.
            self.batch.add(path, old)?;
            self.replaced += u64::from(old.is_some());
            return Ok(Seam::default());
        }
        let is_twice = || io::Error::other("it is the same file as another of this split");
        if old
            .and_then(FileState::id)
            .is_some_and(|id| !self.extended.insert(id))
        {
            return Err(is_twice());
        }
        let mut copy = match self.batch.add(&follow_links(path)?, old) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => return Err(is_twice()),
            added => added?,
        };
        let notation = match extension {
            "pgn" => Notation::Pgn,
            _ => Notation::Positions,
        };
        if old.is_none() {
            return Ok(Seam::default());
        }
        let file = File::open(path)?;
        let seam = copy_for_appending(&file, &mut copy, notation)?;
        read_encodings(&file, notation, encodings)?;
        Ok(seam)
    }

    fn unused_name(&mut self, label: &str, extension: &str) -> String {
        let stem = safe_stem(label);
        let plain = format!("{stem}.{extension}");
        // A label keeps the file that an earlier run gave it, whichever comes first this time.
        let same_letters = self.existing.get(&plain.to_lowercase());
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

    /// Puts the text of a record, in the encoding that it had if the file can take that.
    pub(crate) fn put_text(&mut self, part: usize, origin: TextOrigin, text: &[u8]) -> Result<()> {
        let Part {
            name, encodings, ..
        } = &mut self.parts[part];
        let failed = |reason| refused(display_name(&self.directory.join(name)), reason);
        let bytes = encodings.encode(origin, text).map_err(failed)?;
        self.put(part, &bytes)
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
                let file = self.batch.open(index);
                file.and_then(|mut file| file.write_all(&bytes))
                    .map_err(|cause| self.failed(name, cause))?;
            }
        }
        Ok(())
    }

    /// If the parts are numbered from 1 and replace older ones: an older file with the next number.
    fn leftover(&self) -> Option<PathBuf> {
        let count = self.parts.len();
        let ending = self
            .parts
            .last()?
            .name
            .strip_prefix(&format!("{count:06}."))?;
        let next = self.directory.join(format!("{:06}.{ending}", count + 1));
        (self.policy == Existing::Overwrite && next.exists()).then_some(next)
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
        // The label of the records that lack the field ends in a line break, which no tag holds.
        let has_value = self
            .by_label
            .keys()
            .any(|(label, _)| !label.ends_with('\n'));
        if log.lacks_field && !has_value && !self.parts.is_empty() {
            let text = "no file is written, since no record has the field to split by";
            return Err(Error::request(text));
        }
        if let Some(leftover) = self.leftover() {
            return Err(Error::Request(format!(
                "no file is written, since {} of an older, longer split would stay and be read \
                 with the new files; remove the older ones first",
                display_name(&leftover)
            )));
        }
        self.write_pending()?;
        self.batch.commit()?;
        log.report.files = self.parts.len() as u64;
        for part in &self.parts {
            if let Some(notice) =
                crate::host::index::after_writing(&self.directory.join(&part.name))
            {
                log.notice(notice.kind, notice.text);
            }
        }
        if let Some(part) = self
            .parts
            .iter()
            .find(|it| it.encodings.converted.is_some())
        {
            part.encodings.report(&part.name, log);
        }
        if self.replaced > 0 {
            let files = counted(self.replaced, "older file");
            log.notice(
                NoticeKind::Dropped,
                format!("{files} in {} replaced", display_name(&self.directory)),
            );
        }
        Ok(())
    }
}
