//! Files as outputs: compressed if their names say so, guarded, and put in place whole.

use std::{
    fs::File,
    io::{self, BufWriter, Read, Write},
    path::{Path, PathBuf},
};

use flate2::{Compression, write::GzEncoder};

use super::{
    FileId, FileState, Guard,
    atomic::{AtomicFile, is_descriptor},
    guard::Replacement,
};
use crate::{
    Database, Error, NoticeKind, Output, Refusal,
    host::index,
    jobs::{
        Result,
        input::display_name,
        message::Notice,
        output::{Content, Rewritable, Target, Writer, not_rewritten, refused},
        run::Log,
    },
    record::{Encoding, Text},
};

impl<'a> Output<'a> {
    /// A file, which is compressed if its name ends in `.zst` or `.gz`.
    ///
    /// It is replaced atomically, and only if the job succeeds. It may be one of the inputs only if
    /// the job writes a new version of that input, and loses nothing of it unasked.
    pub fn file(path: impl Into<PathBuf>) -> Output<'a> {
        let path = path.into();
        Output::new(Some(path.clone()), move |database, content| {
            // The file's state is taken first, so that a change at any later moment is seen.
            open(&path, FileState::at(&path), database, content)
        })
    }

    /// As `file`, for a file that has been read already. `old` is its state at that time.
    pub(crate) fn file_as_it_was(path: PathBuf, old: Option<FileState>) -> Output<'a> {
        Output::new(Some(path.clone()), move |database, content| {
            open(&path, old, database, content)
        })
    }

    /// A stream such as standard output, with the name that messages give it. If the `file` behind it
    /// is one of the inputs, the job is refused, since it would read what it writes.
    pub fn stream(
        writer: impl Write + 'a,
        name: impl Into<String>,
        file: Option<File>,
    ) -> Output<'a> {
        let name = name.into();
        let file = file.and_then(|file| FileId::of(same_file::Handle::from_file(file)));
        Output::new(None, move |database, _| {
            Guard::new(database).check_stream(file, &name)?;
            Ok(Writer::of_stream(writer, name))
        })
    }
}

/// Every file is opened here, so that none gets past the guard.
fn open<'a>(
    path: &Path,
    old: Option<FileState>,
    database: &Database,
    content: Content,
) -> Result<Writer<'a>> {
    let (guard, name) = (Guard::new(database), display_name(path));
    let failed = |cause| Error::write(&name, cause);
    let mut replaces = None;
    let file = if is_descriptor(path) || path.metadata().is_ok_and(|found| !found.is_file()) {
        guard.check_stream(FileId::of_path(path), &name)?;
        OpenFile::Stream(File::options().append(true).open(path).map_err(failed)?)
    } else {
        replaces = guard.check_file(path, content)?;
        OpenFile::Atomic(AtomicFile::create(path).map_err(failed)?)
    };
    let replaced = replaces.iter().flat_map(|it| it.inputs.clone()).collect();
    let target = FileTarget {
        is_atomic: matches!(file, OpenFile::Atomic(_)),
        // A compressed input is not rewritten in place, so its name must not cause compression.
        encoder: match database.is_in_place {
            true => Encoder::Plain(file),
            false => Encoder::for_name(path, file).map_err(failed)?,
        },
        unchanged: database
            .is_in_place
            .then(|| File::open(path).ok())
            .flatten(),
        name: name.clone(),
        old,
        replaces,
        must_lose_nothing: false,
    };
    let mut writer = Writer::new(Box::new(target), name);
    writer.encodings.replaced = replaced;
    Ok(writer)
}

enum OpenFile {
    /// A device, a named pipe or an open descriptor, none of which can be replaced.
    Stream(File),
    Atomic(AtomicFile),
}

impl Write for OpenFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            OpenFile::Stream(file) => file.write(bytes),
            OpenFile::Atomic(file) => file.write(bytes),
        }
    }

    /// Neither kind has a buffer.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

enum Encoder {
    Plain(OpenFile),
    Zstd(zstd::Encoder<'static, OpenFile>),
    Gzip(GzEncoder<OpenFile>),
}

impl Encoder {
    fn for_name(path: &Path, file: OpenFile) -> io::Result<Encoder> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str() {
            Some("zst") => {
                let mut encoder = zstd::Encoder::new(file, zstd::DEFAULT_COMPRESSION_LEVEL)?;
                encoder.include_checksum(true)?;
                Ok(Encoder::Zstd(encoder))
            }
            Some("gz") => Ok(Encoder::Gzip(GzEncoder::new(file, Compression::default()))),
            Some("bz2" | "zip" | "xz" | "7z" | "rar" | "lz4" | "zstd") => {
                Err(io::Error::other("only .zst and .gz are compressed"))
            }
            _ => Ok(Encoder::Plain(file)),
        }
    }

    fn finish(self) -> io::Result<OpenFile> {
        match self {
            Encoder::Plain(file) => Ok(file),
            Encoder::Zstd(encoder) => encoder.finish(),
            Encoder::Gzip(encoder) => encoder.finish(),
        }
    }
}

struct FileTarget {
    encoder: Encoder,
    name: String,
    /// The file appears only at the end.
    is_atomic: bool,
    /// The file that was in its place when the job began.
    old: Option<FileState>,
    replaces: Option<Replacement>,
    must_lose_nothing: bool,
    /// For a rewrite in place: the rest of the old file, as long as the output has had its bytes.
    unchanged: Option<File>,
}

impl Write for FileTarget {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = match &mut self.encoder {
            Encoder::Plain(file) => file.write(bytes),
            Encoder::Zstd(encoder) => encoder.write(bytes),
            Encoder::Gzip(encoder) => encoder.write(bytes),
        }?;
        self.unchanged.take_if(|old| {
            let mut own = vec![0; count];
            old.read_exact(&mut own).is_err() || own != bytes[..count]
        });
        Ok(count)
    }

    /// Flushing a compressor would make its bytes depend on where the input paused.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Target for FileTarget {
    fn approve(&mut self, keeps_encodings: bool, log: &mut Log) -> Result<bool> {
        let name = &self.name;
        if self.is_atomic && log.report.unreadable > 0 {
            let text = format!("{name} is not written, since an input could not be read");
            log.notice(NoticeKind::NotWritten, text);
            return Ok(false);
        }
        if let Some(replacement) = &self.replaces {
            if !keeps_encodings && log.inputs[replacement.inputs[0]].has_guess {
                return Err(refused(name.clone(), Refusal::GuessedEncoding));
            }
            replacement.check(name, log)?;
        }
        // An empty input is often a failed command earlier in a pipe.
        let lacks_records = log.report.records == 0 && !log.is_at_limit();
        self.must_lose_nothing = lacks_records && self.old.is_some() && self.replaces.is_none();
        Ok(true)
    }

    fn commit(self: Box<Self>) -> Result<Option<Notice>> {
        let failed = |cause| Error::write(&self.name, cause);
        let OpenFile::Atomic(file) = self.encoder.finish().map_err(failed)? else {
            return Ok(None);
        };
        if self.must_lose_nothing && !file.loses_nothing().map_err(failed)? {
            return Err(refused(self.name, Refusal::NoRecords));
        }
        // A file that would stay the same is not touched.
        if self
            .unchanged
            .is_some_and(|mut old| matches!(old.read(&mut [0]), Ok(0)))
        {
            return Ok(None);
        }
        replace(file, self.old)
    }
}

/// A file that is to be rewritten in place, and how it was when it was opened.
#[derive(Debug)]
pub(crate) struct Original {
    pub(crate) path: PathBuf,
    pub(crate) state: FileState,
}

impl Rewritable for Original {
    fn rewrite(&self, encoding: Option<Encoding>, unchanged: u64) -> io::Result<Box<dyn Target>> {
        let mut file = BufWriter::with_capacity(256 << 10, AtomicFile::create(&self.path)?);
        let mut start = Text::new(File::open(&self.path)?, encoding).take(unchanged);
        io::copy(&mut start, &mut file)?;
        Ok(Box::new(NewVersion {
            file,
            name: display_name(&self.path),
            old: self.state,
        }))
    }
}

struct NewVersion {
    file: BufWriter<AtomicFile>,
    name: String,
    old: FileState,
}

impl Write for NewVersion {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Target for NewVersion {
    fn commit(self: Box<Self>) -> Result<Option<Notice>> {
        let file = self.file.into_inner();
        let file = file.map_err(|error| not_rewritten(&self.name, error.into_error()))?;
        replace(file, Some(self.old))
    }
}

fn replace(file: AtomicFile, old: Option<FileState>) -> Result<Option<Notice>> {
    let path = file.path().to_owned();
    file.commit(old)?;
    Ok(index::after_writing(&path))
}
