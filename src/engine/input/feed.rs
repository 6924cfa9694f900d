//! Opens the inputs one after the other, and hands out their chunks.

use std::{
    collections::VecDeque,
    fs::File,
    io::{self, Read},
    iter::Enumerate,
    path::PathBuf,
    sync::{
        Arc,
        mpsc::{Receiver, channel},
    },
};

use super::{
    Input, Origin, Reader, Source,
    archive::Archive,
    container::{self, Container, unsupported},
    display_name,
};
use crate::{
    engine::{Control, InputError, Notice, NoticeKind, output::FileState, pipeline::ReadAhead},
    lint::Settings,
    record::{Chunk, Chunker, Encoding, Text},
    syntax::sniff::Notation,
};

/// Containers may lie inside one another this deep. An archive can be made to contain itself.
const MAX_NESTING: usize = 4;

/// What a job does with its inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    /// It passes every byte on, so even an input that is not chess is read to its end.
    Copy,
    /// It rewrites files, so what cannot be written back as it came is refused.
    Rewrite,
}

#[derive(Clone, Copy)]
pub(crate) struct FeedOptions {
    pub(crate) notation: Option<Notation>,
    pub(crate) encoding: Option<Encoding>,
    pub(crate) read_size: usize,
    pub(crate) access: Access,
    pub(crate) threads: usize,
}

/// The numbers are indices of inputs.
pub(crate) enum Event {
    /// The chunk that was passed in is the next of this source.
    Chunk(Arc<Source>),
    /// The source has been closed, at its end or at a failure.
    End(Arc<Source>, Option<InputError>),
    /// An input, or a member of one, cannot be opened.
    Failure(usize, InputError),
    Notice(usize, Notice),
}

impl Event {
    pub(crate) fn is_chunk(&self) -> bool {
        matches!(self, Event::Chunk(_))
    }
}

/// The cause of an `InputError` for a file in this container or encoding.
#[derive(Debug, thiserror::Error)]
#[error("a {0} file is not rewritten in place")]
pub(crate) struct NotInPlace(&'static str);

struct OpenSource {
    source: Arc<Source>,
    chunker: Chunker<Text<Reader>>,
    remarks: Option<Receiver<&'static str>>,
}

pub(crate) struct Feed {
    inputs: Enumerate<std::vec::IntoIter<Input>>,
    options: FeedOptions,
    control: Control,
    /// The index and the settings of the current input.
    input: usize,
    settings: Settings,
    archives: Vec<Archive>,
    /// The size of the zip file that is being read, which counts as progress once it is done.
    archive_size: u64,
    current: Option<OpenSource>,
    pending: VecDeque<Event>,
}

impl Feed {
    pub(crate) fn new(inputs: Vec<Input>, options: FeedOptions, control: Control) -> Feed {
        Feed {
            inputs: inputs.into_iter().enumerate(),
            options,
            control,
            input: 0,
            settings: Settings::default(),
            archives: Vec::new(),
            archive_size: 0,
            current: None,
            pending: VecDeque::new(),
        }
    }

    /// `None` once all inputs are done.
    pub(crate) fn next(&mut self, chunk: &mut Chunk) -> Option<Event> {
        loop {
            if let Some(event) = self.pending.pop_front() {
                return Some(event);
            }
            if let Some(current) = &mut self.current {
                match current.chunker.next(chunk) {
                    Ok(true) => return Some(Event::Chunk(Arc::clone(&current.source))),
                    Ok(false) => self.close_source(None),
                    Err(cause) => self.close_source(Some(cause)),
                }
            } else if let Some(archive) = self.archives.last_mut() {
                match archive.next_member() {
                    Some((name, reader)) => {
                        let opened =
                            reader.and_then(|reader| self.open_stream(&name, reader, None));
                        self.check(name, opened);
                    }
                    None => self.close_archive(),
                }
            } else {
                let (index, input) = self.inputs.next()?;
                self.input = index;
                self.open_input(input);
            }
        }
    }

    fn check(&mut self, name: String, result: io::Result<()>) {
        if let Err(cause) = result {
            self.pending
                .push_back(Event::Failure(self.input, InputError { name, cause }));
        }
    }

    fn notice(&mut self, notice: Notice) {
        self.pending.push_back(Event::Notice(self.input, notice));
    }

    fn close_source(&mut self, failure: Option<io::Error>) {
        let Some(OpenSource {
            source, remarks, ..
        }) = self.current.take()
        else {
            return;
        };
        if let Some(remark) = remarks.and_then(|remarks| remarks.try_recv().ok()) {
            self.notice(Notice::new(
                NoticeKind::Remark,
                format!("{}: {remark}", source.name),
            ));
        }
        let failure = failure.map(|cause| InputError {
            name: source.name.clone(),
            cause,
        });
        self.pending.push_back(Event::End(source, failure));
    }

    fn close_archive(&mut self) {
        self.control
            .add_bytes_read(std::mem::take(&mut self.archive_size));
        let Some(archive) = self.archives.pop() else {
            return;
        };
        let name = archive.name.clone();
        match archive.finish() {
            Ok(None) => {}
            Ok(Some(skipped)) => self.notice(Notice::new(NoticeKind::Unread, skipped)),
            Err(cause) => self.check(name, Err(cause)),
        }
    }

    fn open_input(&mut self, input: Input) {
        self.settings = input.settings;
        let (name, reader): (String, Reader) = match input.origin {
            Origin::Skipped(notice) => return self.notice(notice),
            Origin::Unlisted(path, cause) => return self.check(display_name(&path), Err(cause)),
            Origin::File(path) => {
                let name = display_name(&path);
                let opened = self.open_file(&name, path);
                return self.check(name, opened);
            }
            Origin::Fen(text) => return self.open_fen(text),
            Origin::Stdin => ("<stdin>".to_owned(), Box::new(io::stdin())),
            Origin::Memory(bytes) => ("<text>".to_owned(), Box::new(io::Cursor::new(bytes))),
            Origin::Reader(name, reader) => (name, reader),
        };
        let opened = self.open_stream(&name, self.counted(reader), None);
        self.check(name, opened);
    }

    fn open_fen(&mut self, text: String) {
        let source = Source {
            name: "<argument>".to_owned(),
            input: self.input,
            file: None,
            encoding: None,
            settings: self.settings.clone(),
        };
        let text = Text::new(Box::new(io::Cursor::new(text + "\n")) as Reader, None);
        self.current = Some(OpenSource {
            source: Arc::new(source),
            chunker: Chunker::new(text, Some(Notation::Positions), 512),
            remarks: None,
        });
    }

    fn open_file(&mut self, name: &str, path: PathBuf) -> io::Result<()> {
        let is_rewritten = self.options.access == Access::Rewrite;
        if is_rewritten && !path.metadata()?.is_file() {
            return Err(unsupported("only a regular file can be rewritten in place"));
        }
        let file = File::open(&path)?;
        if is_rewritten {
            let state = FileState::of(&file)?;
            return self.open_stream(name, self.counted(file), Some((path, state)));
        }
        let metadata = file.metadata()?;
        let (container, reader) = container::identify(self.counted(file.try_clone()?), name)?;
        if container == Some(Container::Zip) && metadata.is_file() {
            self.archive_size = metadata.len();
            self.archives.push(Archive::open(name.to_owned(), file));
            return Ok(());
        }
        self.open_stream(name, reader, None)
    }

    /// `file` is given if the stream is a file that is to be rewritten.
    fn open_stream(
        &mut self,
        name: &str,
        mut reader: Reader,
        file: Option<(PathBuf, FileState)>,
    ) -> io::Result<()> {
        let not_in_place = |kind| Err(io::Error::new(io::ErrorKind::Unsupported, NotInPlace(kind)));
        let (remark_sender, remarks) = channel();
        let mut nesting = self.archives.len();
        loop {
            let (container, rest) = container::identify(reader, name)?;
            reader = match container {
                None => {
                    reader = rest;
                    break;
                }
                Some(container) if file.is_some() => return not_in_place(container.name()),
                Some(_) if nesting >= MAX_NESTING => {
                    return Err(unsupported(format!(
                        "containers are nested more than {MAX_NESTING} deep"
                    )));
                }
                Some(Container::Zip) => {
                    self.archives.push(Archive::spool(name.to_owned(), rest)?);
                    return Ok(());
                }
                Some(container) => container::decompress(container, rest, remark_sender.clone())?,
            };
            nesting += 1;
        }
        let is_compressed = nesting > 0;
        if is_compressed
            && self.options.threads > 1
            && self.archives.iter().all(Archive::has_independent_members)
        {
            reader = Box::new(ReadAhead::new(reader)?);
        }
        let mut text = Text::new(reader, self.options.encoding);
        let encoding = text.encoding()?;
        if file.is_some() && encoding.is_some_and(|encoding| encoding.name().starts_with("UTF-16"))
        {
            return not_in_place("UTF-16");
        }
        let source = Source {
            name: name.to_owned(),
            input: self.input,
            file,
            encoding,
            settings: Settings {
                is_epd_file: name.to_ascii_lowercase().contains(".epd"),
                ..self.settings.clone()
            },
        };
        let mut chunker = Chunker::new(text, self.options.notation, self.options.read_size);
        if self.options.access == Access::Copy {
            chunker.read_past_foreign_start();
        }
        self.current = Some(OpenSource {
            source: Arc::new(source),
            chunker,
            remarks: Some(remarks),
        });
        Ok(())
    }

    fn counted(&self, reader: impl Read + Send + 'static) -> Reader {
        let control = self.control.clone();
        Box::new(Counted { reader, control })
    }
}

/// Counts what is read as progress.
struct Counted<R> {
    reader: R,
    control: Control,
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        self.control.add_bytes_read(count as u64);
        Ok(count)
    }
}
