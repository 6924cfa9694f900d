//! A machine without files or threads, such as a web page.

use std::{
    io::{self, Cursor, Read, Seek, SeekFrom, Write},
    iter::Enumerate,
    path::Path,
    sync::Arc,
    vec,
};

pub(crate) use crate::jobs::input::display_name as relative_name;
use crate::{
    Control, Database, Input, InputError,
    jobs::{
        baseline::Baseline,
        input::{Access, Event, FeedOptions, Origin, Reader, Source},
        output::LazyEncodings,
        run::{Job, SoleWorker, Workers},
    },
    record::{Chunk, Chunker, Text},
};

pub(crate) fn expand(inputs: impl IntoIterator<Item = Input>) -> Vec<Input> {
    inputs.into_iter().collect()
}

pub(crate) fn thread_count(_: &Database, _read_size: usize) -> usize {
    1
}

pub(crate) fn may_block(_: &Database) -> bool {
    false
}

pub(crate) fn open_baseline(_: &Path, _is_updating: bool) -> crate::jobs::Result<Baseline> {
    Err(io::Error::from(io::ErrorKind::Unsupported).into())
}

/// Inputs are not read twice here, so a clash of encodings is found only when it happens.
pub(crate) fn input_encodings(_: &Database) -> Option<LazyEncodings> {
    None
}

pub(crate) fn spread<J: Job>(
    sole: SoleWorker<J>,
    _threads: usize,
    _may_block: bool,
) -> io::Result<Box<dyn Workers<J>>> {
    Ok(Box::new(sole))
}

/// Hands out the chunks of inputs that are plain text.
pub(crate) struct Feed {
    inputs: Enumerate<vec::IntoIter<Input>>,
    options: FeedOptions,
    control: Control,
    current: Option<(Arc<Source>, Chunker<Text<Reader>>)>,
}

impl Feed {
    pub(crate) fn new(inputs: Vec<Input>, options: FeedOptions, control: Control) -> Feed {
        Feed {
            inputs: inputs.into_iter().enumerate(),
            options,
            control,
            current: None,
        }
    }

    /// `None` once all inputs are done.
    pub(crate) fn next(&mut self, chunk: &mut Chunk) -> Option<Event> {
        let (source, mut chunker) = match self.current.take() {
            Some(current) => current,
            None => {
                let (index, input) = self.inputs.next()?;
                let name = input.name();
                match self.open(index, input) {
                    Ok(opened) => opened,
                    Err(cause) => return Some(Event::Failure(index, InputError { name, cause })),
                }
            }
        };
        Some(match chunker.next(chunk) {
            Ok(true) => {
                self.current = Some((Arc::clone(&source), chunker));
                Event::Chunk(source)
            }
            Ok(false) => Event::End(source, None),
            Err(cause) => {
                let name = source.name.clone();
                Event::End(source, Some(InputError { name, cause }))
            }
        })
    }

    fn open(&self, index: usize, input: Input) -> io::Result<(Arc<Source>, Chunker<Text<Reader>>)> {
        let name = input.name();
        let reader: Reader = match input.origin {
            Origin::Memory(bytes) => Box::new(Cursor::new(bytes)),
            Origin::Fen(text) => Box::new(Cursor::new(text + "\n")),
            Origin::Reader(_, reader) => reader,
            _ => return Err(io::ErrorKind::Unsupported.into()),
        };
        let mut text = Text::new(self.control.counted(reader), self.options.encoding);
        let source = Source::of_text(name, index, text.encoding()?, &input.settings);
        let mut chunker = Chunker::new(text, self.options.notation, self.options.read_size);
        if self.options.access == Access::Copy {
            chunker.read_past_foreign_start();
        }
        Ok((Arc::new(source), chunker))
    }
}

/// Bytes that are held back, all in memory.
pub(crate) struct Spool(Cursor<Vec<u8>>);

impl Spool {
    pub(crate) fn new(_memory: usize) -> Spool {
        Spool(Cursor::default())
    }
}

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Read for Spool {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl Seek for Spool {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}
