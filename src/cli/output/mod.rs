//! Where data goes: standard output, or a file that appears whole or not at all.

mod atomic;
mod diff;
mod rewrite;
mod split;

use std::{
    fs::File,
    io::{self, BufWriter, Read, Write},
    ops::ControlFlow,
    path::Path,
};

use anyhow::{Context, Result};
pub(super) use atomic::AtomicFile;
pub(super) use rewrite::{Revision, Rewriter};
pub(super) use split::Splitter;

use super::{
    Status,
    console::{self, Palette},
    input::display_name,
};

enum Target {
    Stdout(io::Stdout),
    Stderr(io::Stderr),
    /// A device or a named pipe, which cannot be replaced.
    Special(File),
    Atomic(AtomicFile),
}

impl Target {
    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Target::Stdout(stream) => stream,
            Target::Stderr(stream) => stream,
            Target::Special(file) => file,
            Target::Atomic(file) => file,
        }
    }
}

impl Write for Target {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

enum Encoder {
    Plain(BufWriter<Target>),
    Zstd(zstd::Encoder<'static, Target>),
    Gzip(BufWriter<flate2::write::GzEncoder<Target>>),
}

pub(super) struct Output {
    encoder: Encoder,
    name: String,
    is_file: bool,
    /// The reader of a pipe has gone, which is a quiet stop.
    is_closed: bool,
}

impl Output {
    const BUFFER_SIZE: usize = 64 << 10;

    fn plain(target: Target, name: &str) -> Output {
        let encoder = Encoder::Plain(BufWriter::with_capacity(Output::BUFFER_SIZE, target));
        Output {
            encoder,
            name: name.to_owned(),
            is_file: false,
            is_closed: false,
        }
    }

    pub(super) fn stdout() -> Output {
        Output::plain(Target::Stdout(io::stdout()), "standard output")
    }

    pub(super) fn stderr() -> Output {
        Output::plain(Target::Stderr(io::stderr()), "standard error")
    }

    pub(super) fn create(path: Option<&Path>) -> Result<Output> {
        let Some(path) = path.filter(|path| *path != Path::new("-")) else {
            return Ok(Output::stdout());
        };
        let name = display_name(path);
        let open = || -> io::Result<Encoder> {
            let is_special = path.metadata().is_ok_and(|metadata| !metadata.is_file());
            let target = if is_special {
                Target::Special(File::create(path)?)
            } else {
                Target::Atomic(AtomicFile::create(path)?)
            };
            Ok(
                match path
                    .extension()
                    .map(|extension| extension.to_ascii_lowercase())
                    .as_deref()
                    .and_then(|extension| extension.to_str())
                {
                    Some("zst") => {
                        let mut encoder =
                            zstd::Encoder::new(target, zstd::DEFAULT_COMPRESSION_LEVEL)?;
                        encoder.include_checksum(true)?;
                        Encoder::Zstd(encoder)
                    }
                    Some("gz") => Encoder::Gzip(BufWriter::new(flate2::write::GzEncoder::new(
                        target,
                        flate2::Compression::default(),
                    ))),
                    Some("bz2" | "zip" | "xz" | "7z") => {
                        return Err(io::Error::other("only .zst and .gz are compressed"));
                    }
                    _ => Encoder::Plain(BufWriter::with_capacity(Output::BUFFER_SIZE, target)),
                },
            )
        };
        Ok(Output {
            encoder: open().with_context(|| format!("cannot write {name}"))?,
            name,
            is_file: true,
            is_closed: false,
        })
    }

    pub(super) fn is_file(&self) -> bool {
        self.is_file
    }

    pub(super) fn palette(&self) -> Palette {
        if self.is_file {
            Palette::default()
        } else {
            Palette::stdout()
        }
    }

    /// Prints all there is to say, and ends.
    pub(super) fn all(mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.put(bytes)?;
        self.finish()
    }

    #[inline]
    pub(super) fn put(&mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        let written = match &mut self.encoder {
            _ if self.is_closed => Ok(()),
            Encoder::Plain(writer) => writer.write_all(bytes.as_ref()),
            Encoder::Zstd(writer) => writer.write_all(bytes.as_ref()),
            Encoder::Gzip(writer) => writer.write_all(bytes.as_ref()),
        };
        self.check(written)
    }

    /// Puts the rest of `spool`.
    pub(super) fn copy(&mut self, spool: &mut impl Read) -> Result<()> {
        let mut block = [0; 8 << 10];
        while let count @ 1.. = spool.read(&mut block)? {
            self.put(&block[..count])?;
        }
        Ok(())
    }

    /// Breaks if nobody is reading any more.
    pub(super) fn flush(&mut self) -> Result<ControlFlow<()>> {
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
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                self.is_closed = true;
                Ok(())
            }
            result => result.with_context(|| format!("cannot write {}", self.name)),
        }
    }

    /// Until this is called, a file is as it was.
    pub(super) fn finish(mut self) -> Result<()> {
        if self.flush()?.is_break() {
            return Ok(());
        }
        let target = match self.encoder {
            Encoder::Plain(writer) => writer.into_inner().map_err(io::IntoInnerError::into_error),
            Encoder::Zstd(writer) => writer.finish(),
            Encoder::Gzip(writer) => writer
                .into_inner()
                .map_err(io::IntoInnerError::into_error)
                .and_then(|encoder| encoder.finish()),
        };
        let commit = |target: Target| {
            if let Target::Atomic(file) = target {
                file.commit()
            } else {
                Ok(())
            }
        };
        target
            .and_then(commit)
            .with_context(|| format!("cannot write {}", self.name))
    }

    /// As `finish`, except that a file is not written from inputs that could not all be read.
    pub(super) fn finish_unless(self, status: Status) -> Result<()> {
        if status == Status::Failed && self.is_file {
            console::note(format_args!(
                "{} is not written, since an input could not be read",
                self.name
            ));
            return Ok(());
        }
        self.finish()
    }
}
