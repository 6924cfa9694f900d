//! Opens the inputs one after the other, and hands out their chunks.

use std::{
    fs::File,
    io::{self, Read},
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use anyhow::{Result, bail};

use super::{
    Input, Origin, Source,
    archive::Archive,
    container::{self, Container, Reader},
    display_name,
};
use crate::{
    lint::Settings,
    pipeline::ReadAhead,
    record::{Chunk, Chunker, Encoding, Text},
    syntax::sniff::Notation,
};

/// Containers may lie inside one another this deep. An archive can be made to contain itself.
const MAX_NESTING: usize = 4;

#[derive(Clone, Copy)]
pub(crate) struct FeedOptions {
    pub(crate) notation: Option<Notation>,
    pub(crate) encoding: Option<Encoding>,
    pub(crate) read_size: usize,
    /// Refuse what cannot be written back as it came.
    pub(crate) is_in_place: bool,
    /// Decompress on a thread of its own.
    pub(crate) reads_ahead: bool,
}

#[derive(Default)]
pub(crate) enum Event {
    #[default]
    Nothing,
    /// The task's chunk is the next of this source.
    Chunk(Arc<Source>),
    /// An input cannot be read, or cannot be read further.
    Failure {
        name: String,
        reason: String,
    },
    Note(String),
}

#[derive(Default)]
pub(crate) struct Task {
    pub(crate) event: Event,
    pub(crate) chunk: Chunk,
}

pub(crate) struct Feed {
    inputs: std::vec::IntoIter<Input>,
    options: FeedOptions,
    /// Those of the current input.
    settings: Settings,
    archives: Vec<Archive>,
    current: Option<(Arc<Source>, Chunker<Text<Reader>>)>,
    /// Bytes of the inputs as they are stored, for the progress bar.
    consumed: Arc<AtomicU64>,
    /// The size of the zip file that is being read, which counts once it is done.
    archive_size: u64,
}

impl Feed {
    pub(crate) fn new(inputs: Vec<Input>, options: FeedOptions, consumed: Arc<AtomicU64>) -> Feed {
        Feed {
            inputs: inputs.into_iter(),
            options,
            settings: Settings::default(),
            archives: Vec::new(),
            current: None,
            consumed,
            archive_size: 0,
        }
    }

    /// False once all inputs are done.
    pub(crate) fn next(&mut self, task: &mut Task) -> bool {
        loop {
            let (name, step) = if let Some((source, chunker)) = &mut self.current {
                match chunker.next(&mut task.chunk) {
                    Ok(true) => {
                        task.event = Event::Chunk(Arc::clone(source));
                        return true;
                    }
                    end => (
                        self.current
                            .take()
                            .map(|(source, _)| source.name.clone())
                            .unwrap_or_default(),
                        end.map(|_| None).map_err(Into::into),
                    ),
                }
            } else if let Some(archive) = self.archives.last_mut() {
                match archive.next_member() {
                    Some((name, reader)) => (
                        name.clone(),
                        reader.and_then(|reader| self.open_stream(name, reader, None)),
                    ),
                    None => self.close_archive(),
                }
            } else if let Some(input) = self.inputs.next() {
                self.open_input(input)
            } else {
                return false;
            };
            task.event = match step {
                Ok(None) => continue,
                Ok(Some(note)) => Event::Note(note),
                Err(error) => Event::Failure {
                    name,
                    reason: format!("{error:#}"),
                },
            };
            return true;
        }
    }

    fn close_archive(&mut self) -> (String, Result<Option<String>>) {
        self.consumed
            .fetch_add(std::mem::take(&mut self.archive_size), Ordering::Relaxed);
        self.archives
            .pop()
            .map_or((String::new(), Ok(None)), |archive| {
                (archive.name.clone(), archive.verdict())
            })
    }

    fn open_input(&mut self, input: Input) -> (String, Result<Option<String>>) {
        self.settings = input.settings;
        match input.origin {
            Origin::Unlisted(path, reason) => {
                (display_name(&path), Err(anyhow::Error::msg(reason)))
            }
            Origin::File(path) => (display_name(&path), self.open_file(path)),
            Origin::Stdin => (
                "<stdin>".to_owned(),
                self.open_stream("<stdin>".to_owned(), self.counted(io::stdin()), None),
            ),
            Origin::Argument(text) => {
                let source = Source {
                    name: "<argument>".to_owned(),
                    path: None,
                    encoding: None,
                    settings: self.settings.clone(),
                };
                let text = Text::new(Box::new(io::Cursor::new(text + "\n")) as Reader, None);
                self.current = Some((
                    Arc::new(source),
                    Chunker::new(text, Some(Notation::Positions), 512),
                ));
                (String::new(), Ok(None))
            }
        }
    }

    fn open_file(&mut self, path: PathBuf) -> Result<Option<String>> {
        let (name, file) = (display_name(&path), File::open(&path)?);
        let metadata = file.metadata()?;
        if self.options.is_in_place && !metadata.is_file() {
            bail!("only a regular file can be rewritten in place");
        }
        let (container, reader) = container::identify(self.counted(file.try_clone()?), &name)?;
        if container == Some(Container::Zip) && metadata.is_file() && !self.options.is_in_place {
            self.archive_size = metadata.len();
            self.archives.push(Archive::open(name, file)?);
            return Ok(None);
        }
        self.open_stream(name, reader, Some(path))
    }

    fn open_stream(
        &mut self,
        name: String,
        mut reader: Reader,
        mut path: Option<PathBuf>,
    ) -> Result<Option<String>> {
        let mut is_compressed = false;
        for nesting in self.archives.len().. {
            let container;
            (container, reader) = container::identify(reader, &name)?;
            match container {
                None => break,
                Some(container) if self.options.is_in_place && path.is_some() => {
                    return refuse_in_place(container.name(), &name);
                }
                Some(_) if nesting >= MAX_NESTING => {
                    bail!("containers are nested more than {MAX_NESTING} deep")
                }
                Some(Container::Zip) => {
                    self.archives.push(Archive::spool(name, reader)?);
                    return Ok(None);
                }
                Some(container) => {
                    (reader, path, is_compressed) =
                        (container::decompress(container, reader)?, None, true)
                }
            }
        }
        // The members of an archive share one position in its file, so none may be read in the background.
        if is_compressed && self.options.reads_ahead && self.archives.is_empty() {
            reader = Box::new(ReadAhead::new(reader)?);
        }
        let mut text = Text::new(reader, self.options.encoding);
        let encoding = text.encoding()?;
        if self.options.is_in_place
            && path.is_some()
            && encoding.is_some_and(|encoding| encoding.name().starts_with("UTF-16"))
        {
            return refuse_in_place("UTF-16", &name);
        }
        let settings = Settings {
            is_epd_file: name.to_ascii_lowercase().contains(".epd"),
            ..self.settings.clone()
        };
        let chunker = Chunker::new(text, self.options.notation, self.options.read_size);
        self.current = Some((
            Arc::new(Source {
                name,
                path,
                encoding,
                settings,
            }),
            chunker,
        ));
        Ok(None)
    }

    fn counted(&self, reader: impl Read + Send + 'static) -> Reader {
        Box::new(Counted {
            reader,
            consumed: Arc::clone(&self.consumed),
        })
    }
}

fn refuse_in_place<T>(kind: &str, name: &str) -> Result<T> {
    bail!(
        "a {kind} file is not rewritten in place; write a new one with `chesskit fmt -o FILE {name}`"
    )
}

struct Counted<R> {
    reader: R,
    consumed: Arc<AtomicU64>,
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader
            .read(buffer)
            .inspect(|&count| _ = self.consumed.fetch_add(count as u64, Ordering::Relaxed))
    }
}
