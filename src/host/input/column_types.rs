//! The types of a table's columns, found before a job reads its rows.

use std::{
    fs::File,
    io::{self, Read, Seek, Write},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use tempfile::SpooledTempFile;

#[cfg(feature = "parquet")]
use crate::jobs::input::table::arrow;
use crate::{
    Control, Database, Error, Input,
    fields::{FieldType, Schema},
    host::input::Feed,
    jobs::{
        Result,
        input::{
            Access, Event, FeedOptions, Origin, Reader,
            table::{Block, Format, Table, columns::is_same},
        },
    },
    record::{CellKind, Chunk, Row},
    syntax::sniff::Notation,
};

/// JSON Lines declares no types, so this many bytes of its rows decide.
const JSON_SAMPLE: usize = 16 << 20;
/// Past this size, the copy of a pipe goes to a temporary file.
const PIPE_IN_MEMORY: usize = 8 << 20;

impl Database {
    /// The schema with the types that the tables give its columns, for [`Database::rows`].
    ///
    /// Without this step a table's columns are text. It reads the start of each table, and loses
    /// none of it, except that it leaves [`Input::stdin`] alone. A column that has integers in one
    /// table and floats in another has floats, and any other mixture is text.
    ///
    /// ```
    /// use chesskit::{Database, Input, Per, Schema};
    ///
    /// let table = Input::text("{\"moves\": \"e4\", \"Rating\": 999}\n");
    /// let mut database = Database::new([table]).column("moves");
    /// let schema = database.with_column_types(Schema::new(Per::Game, &["Rating"])?)?;
    /// let batch = database.rows(&schema).next().unwrap()?;
    /// assert_eq!(batch.columns()[0].integer(0), Some(999));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_column_types(&mut self, mut schema: Schema) -> Result<Schema> {
        let names = schema.chosen().iter().filter_map(|field| field.own_name());
        let mut columns = ColumnTypes {
            types: names.map(|name| (name.to_owned(), None)).collect(),
            json_bytes: 0,
        };
        if columns.types.is_empty() || !self.columns.is_given() {
            return Ok(schema);
        }
        // The inputs of other shards count too, so that all parts of a data set have one schema.
        for input in &mut self.inputs {
            let options = FeedOptions {
                columns: self.columns.clone(),
                has_record_per_line: false,
                // With a notation, opening a table reads none of its rows.
                notation: Some(Notation::Pgn),
                encoding: self.options.encoding,
                read_size: 256 << 10,
                access: Access::Read,
                threads: 1,
                search: None,
            };
            let name = input.name();
            columns
                .look_at_input(input, options, &self.control)
                .map_err(|cause| Error::Input { name, cause })?;
        }
        for (name, found) in columns.types {
            if let Some(found) = found {
                schema.set_column_type(&name, found);
            }
        }
        Ok(schema)
    }
}

struct ColumnTypes {
    /// Each wanted column, with the type that fits all that has been seen of it.
    types: Vec<(String, Option<FieldType>)>,
    json_bytes: usize,
}

impl ColumnTypes {
    /// Leaves the input so that it can be read from its start.
    fn look_at_input(
        &mut self,
        input: &mut Input,
        options: FeedOptions,
        control: &Control,
    ) -> io::Result<()> {
        let is_stored = input.stored_size().is_some();
        let pipe: Reader = match &mut input.origin {
            Origin::File(path) if is_stored => {
                self.look_at_tables(Input::path(&*path), options, control);
                return Ok(());
            }
            Origin::Memory(bytes) => {
                let copy = Input::new(Origin::Memory(Arc::clone(bytes)));
                self.look_at_tables(copy, options, control);
                return Ok(());
            }
            #[cfg(feature = "parquet")]
            Origin::Arrow(_, batches) => {
                self.add_columns(&arrow::column_types(&batches.schema()));
                return Ok(());
            }
            Origin::File(path) if path.exists() => Box::new(File::open(path)?),
            Origin::Reader(_, reader) => std::mem::replace(reader, Box::new(io::empty())),
            _ => return Ok(()),
        };
        let recorder = Recorder::new(pipe);
        let copy = Input::reader(input.name(), recorder.clone());
        self.look_at_tables(copy, options, control);
        input.origin = Origin::Reader(input.name(), recorder.rewind()?);
        Ok(())
    }

    /// An input that cannot be read is passed over, since the job will say what is wrong with it.
    fn look_at_tables(&mut self, input: Input, options: FeedOptions, control: &Control) {
        let mut feed = Feed::new(vec![input], options, Control::default());
        while !control.is_cancelled()
            && let Some(Event::Rows(source, block)) = feed.next(&mut Chunk::default())
            && let Some(table) = &source.table
        {
            match &table.format {
                Format::JsonLines(_) if self.json_bytes < JSON_SAMPLE => {
                    self.look_at_json(table, &block);
                }
                Format::Csv(header) => return self.add_columns(&header.column_types()),
                #[cfg(feature = "parquet")]
                Format::Arrow(layout) => {
                    return self.add_columns(&arrow::column_types(&layout.schema));
                }
                _ => return,
            }
        }
    }

    fn add_columns(&mut self, columns: &[(String, FieldType)]) {
        for (wanted, known) in &mut self.types {
            let exact = columns.iter().find(|(name, _)| name == wanted);
            let alike = || columns.iter().find(|(name, _)| is_same(name, wanted));
            if let Some(&(_, found)) = exact.or_else(alike) {
                widen(known, found);
            }
        }
    }

    fn look_at_json(&mut self, table: &Table, block: &Block) {
        self.json_bytes += block.size();
        let mut row = Row::default();
        for index in 0..block.len() {
            // A faulty row has no cells.
            let _ = table.read_row(block, index, &block.decoded(index).0, &mut row);
            for (wanted, known) in &mut self.types {
                let Some((value, kind)) = row.typed_value(wanted.as_bytes()) else {
                    continue;
                };
                let is_fraction = value.iter().any(|byte| b".eE".contains(byte));
                let is_integer = str::from_utf8(value).is_ok_and(|it| it.parse::<i64>().is_ok());
                let found = match kind {
                    CellKind::Boolean => FieldType::Boolean,
                    CellKind::Number if is_integer => FieldType::Integer,
                    CellKind::Number if is_fraction => FieldType::Float,
                    _ => FieldType::Text,
                };
                widen(known, found);
            }
        }
    }
}

/// Makes `known` a type that holds values of the type `found` too.
fn widen(known: &mut Option<FieldType>, found: FieldType) {
    use FieldType::{Float, Integer, Text};
    *known = Some(match (known.unwrap_or(found), found) {
        (Integer, Float) | (Float, Integer) => Float,
        (known, found) if known == found => found,
        _ => Text,
    });
}

/// Reads a pipe and keeps a copy, so that the pipe can be read again from its start.
#[derive(Clone)]
struct Recorder(Arc<Mutex<Recording>>);

struct Recording {
    pipe: Reader,
    copy: SpooledTempFile,
    /// A second read of the pipe might not fail again.
    failure: Option<io::Error>,
}

impl Recorder {
    fn new(pipe: Reader) -> Recorder {
        Recorder(Arc::new(Mutex::new(Recording {
            pipe,
            copy: SpooledTempFile::new(PIPE_IN_MEMORY),
            failure: None,
        })))
    }

    fn lock(&self) -> MutexGuard<'_, Recording> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn rewind(self) -> io::Result<Reader> {
        let mut recording = self.lock();
        if let Some(failure) = recording.failure.take() {
            return Err(failure);
        }
        let rest = std::mem::replace(&mut recording.pipe, Box::new(io::empty()));
        let mut start = std::mem::replace(&mut recording.copy, SpooledTempFile::new(0));
        start.rewind()?;
        Ok(Box::new(start.chain(rest)))
    }
}

impl Read for Recorder {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut recording = self.lock();
        let count = recording.pipe.read(buffer);
        match count.and_then(|count| recording.copy.write_all(&buffer[..count]).map(|()| count)) {
            Err(error) if error.kind() != io::ErrorKind::Interrupted => {
                let kind = error.kind();
                recording.failure = Some(error);
                Err(kind.into())
            }
            result => result,
        }
    }
}
