//! Opens the inputs one after the other, and hands out their chunks.

mod indexed;
mod shards;
mod tables;

use std::{
    collections::{HashSet, VecDeque},
    fs::File,
    io,
    iter::Enumerate,
    ops::ControlFlow,
    path::PathBuf,
    sync::{
        Arc,
        mpsc::{Receiver, channel},
    },
};

use super::{
    archive::{self, Archive},
    container::{self, Container, unsupported},
    frames,
    shard::Portion,
};
use crate::{
    Control, Input, InputError, NoticeKind, Remedy,
    host::{
        index::Picker,
        output::{FileState, Original},
        pipeline::ReadAhead,
    },
    jobs::error::curable,
    jobs::input::{Access, Event, FeedOptions, Origin, Reader, Source, table::TableReader},
    jobs::message::Notice,
    lint::Settings,
    record::{Chunk, Chunker, Text},
    syntax::sniff::Notation,
};

/// Containers may lie inside one another this deep. An archive can be made to contain itself.
const MAX_NESTING: usize = 4;

fn not_in_place(kind: &'static str) -> io::Result<()> {
    let text = format!("a {kind} file is not rewritten in place");
    Err(curable(text, Remedy::Format))
}

enum Cutter {
    Chunks(Box<Chunker<Text<Reader>>>),
    Index(Box<Picker>),
    Rows(TableReader),
}

struct OpenSource {
    source: Arc<Source>,
    cutter: Cutter,
    remarks: Option<Receiver<&'static str>>,
}

pub(crate) struct Feed {
    inputs: Enumerate<std::vec::IntoIter<Input>>,
    options: FeedOptions,
    control: Control,
    /// These three fields describe the current input.
    input: usize,
    settings: Settings,
    may_block: bool,
    archives: Vec<Archive>,
    /// The size of the zip file that is being read, which counts as progress once it is done.
    archive_size: u64,
    current: Option<OpenSource>,
    pending: VecDeque<Event>,
    /// The files that have been opened to be rewritten, by their canonical paths.
    rewritten: HashSet<PathBuf>,
}

impl Feed {
    pub(crate) fn new(inputs: Vec<Input>, options: FeedOptions, control: Control) -> Feed {
        Feed {
            inputs: inputs.into_iter().enumerate(),
            options,
            control,
            input: 0,
            settings: Settings::default(),
            may_block: false,
            archives: Vec::new(),
            archive_size: 0,
            current: None,
            pending: VecDeque::new(),
            rewritten: HashSet::new(),
        }
    }

    /// `None` once all inputs are done.
    pub(crate) fn next(&mut self, chunk: &mut Chunk) -> Option<Event> {
        loop {
            if let Some(event) = self.pending.pop_front() {
                return Some(event);
            }
            if let Some(current) = &mut self.current {
                let source = Arc::clone(&current.source);
                let event = match &mut current.cutter {
                    Cutter::Chunks(chunker) => {
                        let is_filled = chunker.next(chunk);
                        is_filled.map(|is_filled| is_filled.then_some(Event::Chunk(source)))
                    }
                    Cutter::Index(picker) => indexed::next_event(picker, source, chunk),
                    Cutter::Rows(reader) => {
                        let block = reader.next();
                        block.map(|block| Some(Event::Rows(source, Arc::new(block?))))
                    }
                };
                match event {
                    Ok(Some(event)) => return Some(event),
                    Ok(None) => self.close_source(None),
                    Err(cause) => self.close_source(Some(cause)),
                }
            } else if let Some(archive) = self.archives.last_mut() {
                match archive.next_member(self.options.file_kind()) {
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
        match archive.finish(self.options.file_kind()) {
            Ok(None) => {}
            Ok(Some(skipped)) => self.notice(Notice::new(NoticeKind::Unread, skipped)),
            Err(cause) => self.check(name, Err(cause)),
        }
    }

    fn open_input(&mut self, input: Input) {
        self.settings = input.settings.clone();
        self.may_block = input.may_block();
        match self.open_share(&input) {
            Ok(ControlFlow::Continue(())) => {}
            Ok(ControlFlow::Break(())) => return,
            Err(cause) => return self.check(input.name(), Err(cause)),
        }
        let name = input.name();
        let reader: Reader = match input.origin {
            Origin::Skipped(notice) => return self.notice(notice),
            Origin::Unlisted(_, cause) => return self.check(name, Err(cause)),
            Origin::File(path) => {
                let opened = self.open_file(&name, path);
                return self.check(name, opened);
            }
            #[cfg(feature = "parquet")]
            Origin::Arrow(_, batches) => {
                let reader = TableReader::of_arrow(batches, &self.options);
                let opened = reader.map(|reader| self.open_table(&name, reader, None, false, None));
                return self.check(name, opened);
            }
            Origin::Fen(_) if self.options.columns.is_given() => {
                return self.check(name, Err(unsupported("a FEN is no table")));
            }
            Origin::Fen(text) => return self.open_fen(name, text),
            Origin::Stdin => Box::new(io::stdin()),
            Origin::Memory(bytes) => Box::new(io::Cursor::new(bytes)),
            Origin::Reader(_, reader) => reader,
        };
        let opened = self.open_stream(&name, self.control.counted(reader), None);
        self.check(name, opened);
    }

    fn open_fen(&mut self, name: String, text: String) {
        let source = Source::of_text(name, self.input, None, &self.settings);
        let text = Text::new(Box::new(io::Cursor::new(text + "\n")) as Reader, None);
        self.current = Some(OpenSource {
            source: Arc::new(source),
            cutter: Cutter::Chunks(Box::new(Chunker::new(text, Some(Notation::Positions), 512))),
            remarks: None,
        });
    }

    fn open_file(&mut self, name: &str, path: PathBuf) -> io::Result<()> {
        let is_rewritten = self.options.access == Access::Rewrite;
        if is_rewritten && !path.metadata()?.is_file() {
            return Err(unsupported("only a regular file can be rewritten in place"));
        }
        // Under a second name, the file would be found changed when its turn came.
        if is_rewritten
            && path
                .canonicalize()
                .is_ok_and(|path| !self.rewritten.insert(path))
        {
            return Ok(());
        }
        let file = File::open(&path)?;
        if is_rewritten {
            let state = FileState::of(&file)?;
            return self.open_stream(
                name,
                self.control.counted(file),
                Some(Original { path, state }),
            );
        }
        if self.open_indexed(name, &path, &file)? {
            return Ok(());
        }
        let metadata = file.metadata()?;
        let (container, reader) =
            container::identify(self.control.counted(file.try_clone()?), name)?;
        if container == Some(Container::Zip) && metadata.is_file() {
            self.archive_size = metadata.len();
            self.archives.push(Archive::open(name.to_owned(), file));
            return Ok(());
        }
        #[cfg(feature = "parquet")]
        if container == Some(Container::Parquet) && metadata.is_file() {
            return self.open_parquet(name, file, false);
        }
        self.open_stream(name, reader, None)
    }

    /// `file` is given if the stream is a file that is to be rewritten.
    fn open_stream(
        &mut self,
        name: &str,
        mut reader: Reader,
        file: Option<Original>,
    ) -> io::Result<()> {
        let (remark_sender, remarks) = channel();
        let mut nesting = self.archives.len();
        // Without its directory, an archive's next member starts where this one was left.
        let has_threads = self.archives.iter().all(Archive::has_independent_members);
        let threads = if has_threads { self.options.threads } else { 1 };
        let mut is_read_ahead = false;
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
                    let file = archive::spool(rest)?;
                    self.archives.push(Archive::open(name.to_owned(), file));
                    return Ok(());
                }
                Some(Container::Parquet) => return self.open_parquet_stream(name, rest),
                Some(Container::ZstdFrames) => frames::decode(rest, threads)?,
                Some(container) => container::decompress(container, rest, remark_sender.clone())?,
            };
            is_read_ahead = container == Some(Container::ZstdFrames);
            nesting += 1;
        }
        if nesting > 0 && threads > 1 && !is_read_ahead {
            reader = Box::new(if self.may_block {
                ReadAhead::of_pipe(reader)?
            } else {
                ReadAhead::of_stored(reader)?
            });
        }
        let text = Portion {
            reader,
            notation: self.options.notation,
            is_first: true,
            is_last: true,
        };
        self.open_text(name, text, file, Some(remarks))
    }

    fn open_text(
        &mut self,
        name: &str,
        portion: Portion,
        file: Option<Original>,
        remarks: Option<Receiver<&'static str>>,
    ) -> io::Result<()> {
        let mut text = Text::new(portion.reader, self.options.encoding);
        let encoding = text.encoding()?;
        if self.options.reads_rows() {
            let reader = TableReader::of_text(Box::new(text), encoding, &self.options)?;
            self.open_table(name, reader, encoding, !portion.is_first, remarks);
            return Ok(());
        }
        if file.is_some() && encoding.is_some_and(|encoding| encoding.name().starts_with("UTF-16"))
        {
            return not_in_place("UTF-16");
        }
        let source = Source {
            file: file.map(|file| Box::new(file) as _),
            starts_late: !portion.is_first,
            ..Source::of_text(name.to_owned(), self.input, encoding, &self.settings)
        };
        let mut chunker = Chunker::new(text, portion.notation, self.options.read_size);
        if self.options.access == Access::Copy {
            chunker.read_past_foreign_start();
        }
        if !portion.is_last {
            chunker.expect_continuation();
        }
        self.current = Some(OpenSource {
            source: Arc::new(source),
            cutter: Cutter::Chunks(Box::new(chunker)),
            remarks,
        });
        Ok(())
    }
}
