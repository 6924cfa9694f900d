//! An output that has been opened.

use std::{
    io::{self, BufWriter, Read, Write},
    ops::ControlFlow,
};

use super::{Encodings, TextOrigin, refused};
use crate::{
    Database, Error, Report,
    jobs::{Result, message::Notice, run::Log},
};

const BUFFER_SIZE: usize = 64 << 10;

/// Where the bytes of a writer go. A file appears only when it is committed.
pub(crate) trait Target: Write {
    /// After the run: whether what has been written is to be committed. `keeps_encodings` says
    /// whether records were written in their own encodings, and not all as UTF-8.
    fn approve(&mut self, _keeps_encodings: bool, _: &mut Log) -> Result<bool> {
        Ok(true)
    }

    /// Gives what the user should know once the file has been replaced.
    fn commit(self: Box<Self>) -> Result<Option<Notice>>;
}

struct Stream<W>(W);

impl<W: Write> Write for Stream<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl<W: Write> Target for Stream<W> {
    fn commit(self: Box<Self>) -> Result<Option<Notice>> {
        Ok(None)
    }
}

/// An [`Output`](crate::Output) that has been opened. A file appears only when this is closed.
///
/// ```
/// use chesskit::{Database, Output, jobs::Stats};
///
/// let (database, mut text) = (Database::open("fixtures/games.pgn"), Vec::new());
/// let mut out = Output::writer(&mut text).create(&database)?;
/// let (stats, mut report) = Stats::of(database)?;
/// out.put(format!("{} games", stats.games))?;
/// out.close_after(&mut report)?;
/// assert_eq!(text, b"3 games");
/// # Ok::<(), chesskit::Error>(())
/// ```
pub struct Writer<'a> {
    /// That of the database. Under a limit of 0, a run without records is no sign of a failure.
    pub(super) limit: Option<u64>,
    target: BufWriter<Box<dyn Target + 'a>>,
    name: String,
    /// The reader of a pipe has gone. The run then stops without an error.
    is_closed: bool,
    pub(crate) encodings: Encodings,
    /// Whether the text has come through `put_text`. Any other text is UTF-8.
    minds_encodings: bool,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(target: Box<dyn Target + 'a>, name: String) -> Writer<'a> {
        Writer {
            target: BufWriter::with_capacity(BUFFER_SIZE, target),
            name,
            is_closed: false,
            limit: None,
            encodings: Encodings::default(),
            minds_encodings: false,
        }
    }

    pub(crate) fn of_stream(stream: impl Write + 'a, name: String) -> Writer<'a> {
        Writer::new(Box::new(Stream(stream)), name)
    }

    /// Whether the output is going to take the place of an input.
    pub(crate) fn replaces_input(&self) -> bool {
        !self.encodings.replaced.is_empty()
    }

    /// Whether the reader of a pipe has gone.
    pub(crate) fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// Adds bytes. They are dropped if the reader of a pipe has gone.
    #[inline]
    pub fn put(&mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        if self.is_closed {
            return Ok(());
        }
        let written = self.target.write_all(bytes.as_ref());
        self.check(written)
    }

    /// Puts the text of a record, in the encoding that it had if the output can take that.
    #[inline]
    pub(crate) fn put_text(&mut self, origin: TextOrigin, text: &[u8]) -> Result<()> {
        self.minds_encodings = true;
        let bytes = self.encodings.encode(origin, text);
        self.put(bytes.map_err(|reason| refused(self.name.clone(), reason))?)
    }

    /// Puts part of a table: either text with its origin, or plain bytes.
    pub(crate) fn put_either(&mut self, origin: Option<TextOrigin>, bytes: &[u8]) -> Result<()> {
        match origin {
            Some(origin) => self.put_text(origin, bytes),
            None => self.put(bytes),
        }
    }

    /// Puts the rest of `spool`.
    pub fn copy(&mut self, spool: &mut impl Read) -> Result<()> {
        let mut block = [0; 8 << 10];
        while let count @ 1.. = spool.read(&mut block)? {
            self.put(&block[..count])?;
        }
        Ok(())
    }

    /// Breaks if nobody is reading any more.
    pub fn flush(&mut self) -> Result<ControlFlow<()>> {
        let flushed = self.target.flush();
        self.check(flushed)?;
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
    pub(crate) fn finish(mut self, log: &mut Log) -> Result<()> {
        log.check_cancelled()?;
        // A target that converts its text needs all of it before it is asked.
        _ = self.flush()?;
        if !self.target.get_mut().approve(self.minds_encodings, log)? {
            return Ok(());
        }
        self.encodings.report(&self.name, log);
        if let Some(notice) = self.commit()? {
            log.notice(notice.kind, notice.text);
        }
        Ok(())
    }

    /// Ends an output that holds the result of a job. A file is not written if an input could not be
    /// read, and `report` then gets a message that says so.
    pub fn close_after(self, report: &mut Report) -> Result<()> {
        let mut database = Database::new([]);
        database.limit = self.limit;
        let mut log = Log::new(&mut database);
        log.report = std::mem::take(report);
        let finished = self.finish(&mut log);
        *report = log.report;
        finished
    }

    /// Ends an output that is worth having however the run went, such as a list of findings.
    pub fn close(self) -> Result<()> {
        debug_assert!(!self.replaces_input(), "only `finish` asks the guard");
        self.commit().map(drop)
    }

    /// Puts `bytes`, and closes the output.
    pub fn close_with(mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.put(bytes)?;
        self.close()
    }

    fn commit(mut self) -> Result<Option<Notice>> {
        if self.flush()?.is_break() {
            return Ok(None);
        }
        self.target.into_parts().0.commit()
    }
}
