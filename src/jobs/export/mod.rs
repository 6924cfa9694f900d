//! Records as rows of a table: as text for an output, or as columns for the caller.

pub(crate) mod batches;
pub(crate) mod tabulate;

use std::ops::ControlFlow;

use self::tabulate::{Layout, RowNote, Tabulate};
use crate::{
    CastlingStyle, Database, EnPassantMode, Output, Per, Report,
    fields::{Field, RECORD_NUMBER, Schema, TableFormat, TextSink},
    jobs::{
        Result,
        input::Source,
        output::{Content, Writer},
        run::{Entry, Log, Sink},
    },
    syntax::sniff::Notation,
};

/// Writes a row for each game, ply or position, as `chesskit export` does.
/// [`Database::rows`] gives the same rows as typed columns.
///
/// ```
/// use chesskit::{Database, Input, Output, Per, Schema, TableFormat, jobs::Export};
///
/// let mut job = Export::default();
/// job.schema = Schema::new(Per::Ply, &["san", "capture"])?;
/// job.format = Some(TableFormat::Csv);
/// let mut text = Vec::new();
/// let database = Database::new([Input::text("1. e4 d5 2. exd5 *")]);
/// let report = job.run(database, Output::writer(&mut text))?;
/// assert_eq!(text, b"san,capture\ne4,false\nd5,false\nexd5,true\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Export {
    /// The columns, and what a row stands for.
    pub schema: Schema,
    /// How to write the rows. Without one, [the name of the output](Output::table_format) decides.
    pub format: Option<TableFormat>,
    /// Whether to leave out the `'` before a cell that a spreadsheet would run as a formula.
    pub raw_cells: bool,
}

impl Export {
    /// Writes the rows of the selected records. Of a game's plies, only those that match get one.
    pub fn run(self, mut database: Database, output: Output<'_>) -> Result<Report> {
        let format = self.format.map_or_else(|| output.table_format(), Ok)?;
        self.note_unused(format, &mut database);
        #[cfg(feature = "parquet")]
        if format == TableFormat::Parquet {
            if output.is_terminal {
                let text = "Parquet is not text, and is not written to a terminal; name a file";
                return Err(crate::Error::request(text));
            }
            return super::system::export_parquet(&self.schema, database, output);
        }
        let job = Tabulate::new(&mut database, &self.schema, |fields| {
            TextSink::new(fields, format, !self.raw_cells)
        });
        let has_header = format != TableFormat::JsonLines;
        let mut sink = RowWriter {
            out: output.open_any(&database, Content::Other)?,
            layout: Layout::new(&database, &self.schema, has_header),
            format,
            raw_cells: self.raw_cells,
        };
        let mut log = database.run(job, &mut sink)?;
        sink.out.finish(&mut log)?;
        Ok(log.report)
    }

    fn note_unused(&self, format: TableFormat, database: &mut Database) {
        let columns = self.schema.fields_for(Notation::Pgn);
        let conditions = database.selection.field_watch.fields();
        if !conditions.chain(&columns).any(Field::is_fen) {
            let (style, place) = (self.schema.style, "without a field that holds a FEN");
            if style.en_passant != EnPassantMode::Legal {
                database.unused.push(("ep_mode", place));
            }
            if style.castling != CastlingStyle::XFen {
                database.unused.push(("castling", place));
            }
        }
        match format {
            TableFormat::Csv | TableFormat::Tsv => {}
            _ if !self.raw_cells => {}
            TableFormat::JsonLines => database.unused.push(("raw_cells", "on JSON Lines")),
            #[cfg(feature = "parquet")]
            TableFormat::Parquet => database.unused.push(("raw_cells", "on Parquet")),
        }
        database.expect_games(&[("per", self.schema.per == Per::Ply)]);
    }
}

struct RowWriter<'a> {
    out: Writer<'a>,
    layout: Layout,
    format: TableFormat,
    raw_cells: bool,
}

impl Sink<Tabulate<TextSink>> for RowWriter<'_> {
    fn start(&mut self, source: &Source, notation: Option<Notation>, _: &mut Log) -> Result<()> {
        let Some(fields) = self.layout.start(source, notation)? else {
            return Ok(());
        };
        let mut sink = TextSink::new(fields, self.format, !self.raw_cells);
        self.out.put(sink.header(fields))
    }

    fn switch(&mut self, source: &Source, notation: Notation) -> Result<()> {
        self.layout.switch(source, notation)
    }

    fn entry(&mut self, entry: Entry<'_, Tabulate<TextSink>>, log: &mut Log) -> Result<()> {
        let mut digits = itoa::Buffer::new();
        let number = digits.format(RowNote::account(&entry, log));
        let mut copied = 0;
        for at in memchr::memchr_iter(RECORD_NUMBER, entry.bytes()) {
            self.out.put(&entry.bytes()[copied..at])?;
            self.out.put(number)?;
            copied = at + 1;
        }
        self.out.put(&entry.bytes()[copied..])
    }

    fn flush(&mut self) -> Result<ControlFlow<()>> {
        self.out.flush()
    }
}
