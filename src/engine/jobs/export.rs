//! Records as rows of a table.

use std::ops::ControlFlow;

use crate::{
    engine::{
        Database, Error, OnInvalid, Output, Report, Result,
        input::Source,
        output::{Content, Guard, Writer},
        run::{Context, Entry, Handled, Job, Log, Sink, Verdict},
    },
    lint::Summary,
    record::Item,
    syntax::sniff::Notation,
    write::{
        fen::FenStyle,
        rows::{Field, Grain, RECORD_NUMBER, Rows, Table, TableFormat},
    },
};

pub(crate) struct Export {
    pub(crate) fields: Vec<String>,
    pub(crate) per: Grain,
    pub(crate) format: TableFormat,
    pub(crate) raw_cells: bool,
    pub(crate) style: FenStyle,
}

impl Export {
    pub(crate) fn run(self, database: Database, output: Output<'_>) -> Result<Report> {
        let mut chosen: Vec<Field> = Vec::new();
        for name in &self.fields {
            let field = Field::parse(name.trim(), self.per).map_err(Error::Request)?;
            if chosen.contains(&field) {
                return Err(Error::Request(format!("the field `{name}` is given twice")));
            }
            chosen.push(field);
        }
        let rows = |notation: Notation| {
            let fields = if chosen.is_empty() {
                Field::defaults(notation, self.per)
            } else {
                chosen.clone()
            };
            Rows {
                table: Table::new(fields, self.format, !self.raw_cells),
                grain: self.per,
                style: self.style,
            }
        };
        let job = Tabulate {
            games: rows(Notation::Pgn),
            positions: rows(Notation::Positions),
        };
        let mut sink = RowWriter {
            out: output.open(&Guard::new(&database), Content::Other)?,
            tables: job.clone(),
            columns: None,
            is_one_input: database.inputs.len() == 1,
        };
        let mut log = database.run(job, &mut sink)?;
        sink.out.finish(&mut log)?;
        Ok(log.report)
    }
}

#[derive(Clone)]
struct Tabulate {
    games: Rows,
    positions: Rows,
}

impl Job for Tabulate {
    type Batch = Vec<u8>;
    type Note = ();

    fn read_size(&self) -> usize {
        if self.games.grain == Grain::Ply {
            48 << 10
        } else {
            256 << 10
        }
    }

    fn decodes_text(&self) -> bool {
        true
    }

    fn item(&mut self, item: &Item<'_>, context: &mut Context<'_, Tabulate>) -> Handled<()> {
        let is_empty_line = matches!(
            item,
            Item::Between {
                notation: Notation::Positions,
                ..
            }
        );
        let rows = if is_empty_line || matches!(item, Item::Position(_)) {
            &mut self.positions
        } else {
            &mut self.games
        };
        let file = context.place.file;
        let (verdict, findings) = context.take(item, |out| {
            // The tags of another variant's game are as good as any.
            if Summary::is_skipped(item) && !rows.needs_moves() {
                rows.write_without_moves(out.batch(), item, file);
                return true;
            }
            rows.write(out.batch(), item, file)
        });
        let is_left_out = verdict == Verdict::LeftOut && item.is_record();
        if context.on_invalid == OnInvalid::Keep && (is_left_out || is_empty_line) {
            rows.write_without_moves(context.out.batch(), item, file);
        }
        Handled::new(verdict, (), findings)
    }
}

struct RowWriter<'a> {
    out: Writer<'a>,
    tables: Tabulate,
    /// Those of the header, once it has been written.
    columns: Option<Vec<Field>>,
    is_one_input: bool,
}

impl Sink<Tabulate> for RowWriter<'_> {
    fn start(&mut self, source: &Source, notation: Option<Notation>, _: &mut Log) -> Result<()> {
        let Some(notation) = notation else {
            return Ok(());
        };
        let Rows { table, grain, .. } = if notation == Notation::Pgn {
            &mut self.tables.games
        } else {
            &mut self.tables.positions
        };
        let useless = table
            .fields
            .iter()
            .find_map(|field| Some((&field.name, field.advice_for_games(*grain)?)));
        if let Some((name, advice)) =
            useless.filter(|_| notation == Notation::Pgn && self.is_one_input)
        {
            let message = format!(
                "the field `{name}` is for position lines; for games, did you mean {advice}?"
            );
            return Err(Error::Request(message));
        }
        match &self.columns {
            _ if !table.has_header() => Ok(()),
            Some(columns) if *columns == table.fields => Ok(()),
            Some(_) => Err(Error::Request(format!(
                "{}: games and positions have different columns by default; choose the fields",
                source.name
            ))),
            None => {
                let mut header = Vec::new();
                table.header(&mut header);
                self.columns = Some(table.fields.clone());
                self.out.put(header)
            }
        }
    }

    fn entry(&mut self, entry: Entry<'_, Tabulate>, _: &mut Log) -> Result<()> {
        let mut digits = itoa::Buffer::new();
        let number = digits.format(entry.number);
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
