//! An output that has been opened: buffered, compressed if its name says so, and guarded.

use std::{
    fs::File,
    io::{self, BufWriter, Read, Write},
    ops::ControlFlow,
    path::Path,
};

use flate2::{Compression, write::GzEncoder};

use super::{
    Content, Destination, Encodings, FileId, FileState, Guard, Origin, Output,
    atomic::{AtomicFile, is_descriptor},
    guard::{Replacement, refused},
    names::promised_format,
};
use crate::engine::{Error, NoticeKind, Refusal, Result, input::display_name, run::Log};

const BUFFER_SIZE: usize = 64 << 10;

enum Target<'a> {
    /// Also a device, a named pipe or an open descriptor, none of which can be replaced.
    Stream(Box<dyn Write + 'a>),
    Atomic(AtomicFile),
}

impl Write for Target<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Target::Stream(stream) => stream.write(bytes),
            Target::Atomic(file) => file.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Target::Stream(stream) => stream.flush(),
            Target::Atomic(file) => file.flush(),
        }
    }
}

enum Encoder<'a> {
    Plain(BufWriter<Target<'a>>),
    Zstd(zstd::Encoder<'static, Target<'a>>),
    Gzip(BufWriter<GzEncoder<Target<'a>>>),
}

impl<'a> Encoder<'a> {
    fn plain(target: Target<'a>) -> Encoder<'a> {
        Encoder::Plain(BufWriter::with_capacity(BUFFER_SIZE, target))
    }

    fn for_name(path: &Path, target: Target<'a>) -> io::Result<Encoder<'a>> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str() {
            Some("zst") => {
                let mut encoder = zstd::Encoder::new(target, zstd::DEFAULT_COMPRESSION_LEVEL)?;
                encoder.include_checksum(true)?;
                Ok(Encoder::Zstd(encoder))
            }
            Some("gz") => Ok(Encoder::Gzip(BufWriter::new(GzEncoder::new(
                target,
                Compression::default(),
            )))),
            Some("bz2" | "zip" | "xz" | "7z" | "rar" | "lz4" | "zstd") => {
                Err(io::Error::other("only .zst and .gz are compressed"))
            }
            _ => Ok(Encoder::plain(target)),
        }
    }

    fn finish(self) -> io::Result<Target<'a>> {
        match self {
            Encoder::Plain(writer) => Ok(writer
                .into_inner()
                .map_err(io::IntoInnerError::into_error)?),
            Encoder::Zstd(writer) => writer.finish(),
            Encoder::Gzip(writer) => writer
                .into_inner()
                .map_err(io::IntoInnerError::into_error)?
                .finish(),
        }
    }
}

pub(crate) struct Writer<'a> {
    encoder: Encoder<'a>,
    name: String,
    /// It is a file that appears only at the end.
    is_atomic: bool,
    /// The file that was in its place when the job began.
    old: Option<FileState>,
    replaces: Option<Replacement>,
    /// The reader of a pipe has gone, which is a quiet stop.
    is_closed: bool,
    pub(crate) encodings: Encodings,
    /// Whether its text has come through `put_text`. Any other text is UTF-8.
    minds_encodings: bool,
}

impl<'a> Output<'a> {
    /// For anything but a table.
    pub(crate) fn open(self, guard: &Guard, content: Content) -> Result<Writer<'a>> {
        if let (Some(path), Some("parquet")) = (self.path(), self.extension().as_deref()) {
            return Err(Error::Request(format!(
                "{}: this output is not Parquet; an export can write that",
                display_name(path)
            )));
        }
        self.open_any(guard, content)
    }

    /// For a table, which may be Parquet.
    pub(crate) fn open_any(self, guard: &Guard, content: Content) -> Result<Writer<'a>> {
        self.open_as(&[], guard, content)
    }

    /// For an image or a document, which may have one of `own_extensions`. Every output is opened
    /// here, so that none gets past the guard.
    pub(crate) fn open_as(
        self,
        own_extensions: &[&str],
        guard: &Guard,
        content: Content,
    ) -> Result<Writer<'a>> {
        if let (Some(path), Some(extension)) = (self.path(), self.extension())
            && !own_extensions.contains(&extension.as_str())
            && let Some(format) = promised_format(&extension)
        {
            let name = display_name(path);
            return Err(Error::Request(match own_extensions.first() {
                Some(own) => {
                    format!("{name}: this output is a .{own} file, and not a .{extension}")
                }
                None => format!("{name}: .{extension} names {format}, which this output is not"),
            }));
        }
        let path = match self.0 {
            Destination::File(path) => path,
            Destination::Stream {
                writer, name, file, ..
            } => {
                guard.check_stream(file, name)?;
                return Ok(Writer::new(
                    Encoder::plain(Target::Stream(writer)),
                    name.to_owned(),
                ));
            }
        };
        let name = display_name(&path);
        let failed = |cause| Error::write(&name, cause);
        if is_descriptor(&path) || path.metadata().is_ok_and(|found| !found.is_file()) {
            guard.check_stream(FileId::of_path(&path), &name)?;
            let file = File::options().append(true).open(&path).map_err(failed)?;
            let encoder =
                Encoder::for_name(&path, Target::Stream(Box::new(file))).map_err(failed)?;
            return Ok(Writer::new(encoder, name));
        }
        // This comes first, so that a change at any later moment is seen.
        let old = FileState::at(&path);
        let replaces = guard.check_file(&path, content)?;
        let file = AtomicFile::create(&path).map_err(failed)?;
        let encoder = Encoder::for_name(&path, Target::Atomic(file)).map_err(failed)?;
        let mut encodings = Encodings::default();
        encodings.replaced = replaces.iter().flat_map(|it| it.inputs.clone()).collect();
        Ok(Writer {
            encodings,
            is_atomic: true,
            old,
            replaces,
            ..Writer::new(encoder, name)
        })
    }
}

impl<'a> Writer<'a> {
    fn new(encoder: Encoder<'a>, name: String) -> Writer<'a> {
        Writer {
            encoder,
            name,
            is_atomic: false,
            old: None,
            replaces: None,
            is_closed: false,
            encodings: Encodings::default(),
            minds_encodings: false,
        }
    }

    /// For a file that was read before the output was opened: how it was then.
    pub(crate) fn expect_old(&mut self, old: Option<FileState>) {
        self.old = old;
    }

    /// Whether it is going to take the place of an input.
    pub(crate) fn replaces_input(&self) -> bool {
        self.replaces.is_some()
    }

    /// Whether the reader of a pipe has gone.
    pub(crate) fn is_closed(&self) -> bool {
        self.is_closed
    }

    #[inline]
    pub(crate) fn put(&mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        let written = match &mut self.encoder {
            _ if self.is_closed => Ok(()),
            Encoder::Plain(writer) => writer.write_all(bytes.as_ref()),
            Encoder::Zstd(writer) => writer.write_all(bytes.as_ref()),
            Encoder::Gzip(writer) => writer.write_all(bytes.as_ref()),
        };
        self.check(written)
    }

    /// Puts the text of a record, in the encoding that it had if the output can take that.
    #[inline]
    pub(crate) fn put_text(&mut self, origin: Origin, text: &[u8]) -> Result<()> {
        self.minds_encodings = true;
        let bytes = self.encodings.encode(origin, text);
        self.put(bytes.map_err(|reason| refused(self.name.clone(), reason))?)
    }

    /// For a table, which is either text with an origin or bytes without one.
    pub(crate) fn put_either(&mut self, origin: Option<Origin>, bytes: &[u8]) -> Result<()> {
        match origin {
            Some(origin) => self.put_text(origin, bytes),
            None => self.put(bytes),
        }
    }

    /// Puts the rest of `spool`.
    pub(crate) fn copy(&mut self, spool: &mut impl Read) -> Result<()> {
        let mut block = [0; 8 << 10];
        while let count @ 1.. = spool.read(&mut block)? {
            self.put(&block[..count])?;
        }
        Ok(())
    }

    /// Breaks if nobody is reading any more.
    pub(crate) fn flush(&mut self) -> Result<ControlFlow<()>> {
        if let Encoder::Plain(writer) = &mut self.encoder {
            let flushed = writer.flush();
            self.check(flushed)?;
        }
        Ok(if self.is_closed {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        })
    }

    #[inline]
    fn check(&mut self, result: io::Result<()>) -> Result<()> {
        match result {
            Ok(()) => Ok(()),
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                self.is_closed = true;
                Ok(())
            }
            Err(cause) => Err(Error::write(&self.name, cause)),
        }
    }

    /// Ends an output of data. A file is not written from inputs that could not all be read.
    pub(crate) fn finish(self, log: &mut Log) -> Result<()> {
        log.check_cancelled()?;
        if self.is_atomic && log.report.unreadable > 0 {
            let text = format!(
                "{} is not written, since an input could not be read",
                self.name
            );
            log.notice(NoticeKind::NotWritten, text);
            return Ok(());
        }
        if let Some(replacement) = &self.replaces {
            if !self.minds_encodings && log.inputs[replacement.inputs[0]].has_guess {
                return Err(refused(self.name, Refusal::GuessedEncoding));
            }
            replacement.check(&self.name, log)?;
        }
        self.encodings.report(&self.name, log);
        // An empty input is often a failed command earlier in a pipe.
        let lacks_records = log.report.records == 0 && !log.is_at_limit();
        let must_lose_nothing = lacks_records && self.old.is_some() && self.replaces.is_none();
        self.commit(must_lose_nothing)
    }

    /// Ends an output that is worth having however the run went, such as a report. It is for
    /// `Content::Other`, which never replaces an input.
    pub(crate) fn close(self) -> Result<()> {
        debug_assert!(self.replaces.is_none(), "only `finish` asks the guard");
        self.commit(false)
    }

    /// Puts all there is to say, and closes.
    pub(crate) fn close_with(mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.put(bytes)?;
        self.close()
    }

    fn commit(mut self, must_lose_nothing: bool) -> Result<()> {
        if self.flush()?.is_break() {
            return Ok(());
        }
        let failed = |cause| Error::write(&self.name, cause);
        let Target::Atomic(file) = self.encoder.finish().map_err(failed)? else {
            return Ok(());
        };
        if must_lose_nothing && !file.loses_nothing().map_err(failed)? {
            return Err(refused(self.name, Refusal::NoRecords));
        }
        file.commit(self.old)
    }
}
