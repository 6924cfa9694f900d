//! `chesskit export`.

use std::{ops::ControlFlow, path::PathBuf};

use anyhow::{Result, anyhow, bail};
use clap::Args;

use crate::{
    cli::{
        Status,
        args::{self, OutputArgs, ReadArgs, SelectArgs, StyleArgs},
        drive::{Entry, Job, Run, Sink},
        gate::{Fate, Gate, InvalidArgs, OnInvalid},
        input::{self, Source},
        output::Output,
    },
    lint::{Finding, Summary},
    query::Selection,
    record::Item,
    syntax::sniff::Notation,
    write::rows::{Field, Grain, RECORD_NUMBER, Rows, Table, TableFormat},
};

/// Write a row for each game, ply or position, as JSON Lines, CSV or TSV
#[derive(Args)]
#[command(after_help = "\
Fields: any tag or EPD opcode, record, file, and
  per game      plies san uci fen_start fen_end ending tags tree
  per ply       ply san uci fen_before fen_after polyglot_before clock cp_after mate_after nags comment
  per position  fen polyglot operations

Examples:
  chesskit export --format csv --fields White,Black,Result,plies games.pgn
  chesskit export --per ply --fields fen_before,uci,clock,cp_after dump.pgn.zst -o rows.jsonl.zst
  chesskit export --fields fen,polyglot,bm suite.epd")]
pub(crate) struct Export {
    /// Files or directories [default: standard input]
    #[arg(value_name = "INPUT")]
    paths: Vec<PathBuf>,

    /// What a row of a game stands for
    #[arg(long, value_name = "UNIT", default_value = "game", value_parser = args::word_of(&[("game", Grain::Game), ("ply", Grain::Ply)]))]
    per: Grain,

    /// The format of the rows
    #[arg(long, default_value = "jsonl")]
    #[arg(value_parser = args::word_of(&[("jsonl", TableFormat::JsonLines), ("csv", TableFormat::Csv), ("tsv", TableFormat::Tsv)]))]
    format: TableFormat,

    /// The columns, parted by commas
    #[arg(long, value_name = "FIELDS", value_delimiter = ',')]
    fields: Vec<String>,

    /// Do not put a ' before text that a spreadsheet would run as a formula
    #[arg(long)]
    raw_cells: bool,

    #[command(flatten)]
    style: StyleArgs,

    #[command(flatten)]
    invalid: InvalidArgs,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    select: SelectArgs,

    #[command(flatten)]
    read: ReadArgs,
}

impl Export {
    pub(super) fn run(self) -> Result<Status> {
        let mut chosen: Vec<Field> = Vec::new();
        for name in &self.fields {
            let field = Field::parse(name.trim(), self.per).map_err(|message| anyhow!(message))?;
            if chosen.contains(&field) {
                bail!("the field `{name}` is given twice");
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
                style: self.style.style(),
            }
        };
        let job = Tabulate {
            games: rows(Notation::Pgn),
            positions: rows(Notation::Positions),
            selection: self.select.selection(),
            keeps_invalid: self.invalid.on_invalid == OnInvalid::Keep,
        };
        let inputs = input::expand(&self.paths, false)?;
        let gate = Gate::new(self.invalid.on_invalid, self.select.limit);
        let mut writer = Writer {
            out: self.output.create_apart_from(&inputs)?,
            gate,
            tables: job.clone(),
            columns: None,
            is_one_input: inputs.len() == 1,
        };
        let status = Run::new(inputs, &self.read).drive(job, &mut writer)?;
        writer.out.finish_unless(status)?;
        Ok(status.max(writer.gate.finish("left out")))
    }
}

#[derive(Clone)]
struct Tabulate {
    games: Rows,
    positions: Rows,
    selection: Selection,
    keeps_invalid: bool,
}

impl Job for Tabulate {
    type Note = Fate;

    fn read_size(&self) -> usize {
        if self.games.grain == Grain::Ply {
            48 << 10
        } else {
            256 << 10
        }
    }

    fn item(
        &mut self,
        item: &Item<'_>,
        source: &Source,
        data: &mut Vec<u8>,
    ) -> (Fate, Vec<Finding>) {
        let rows = if matches!(item, Item::Position(_)) {
            &mut self.positions
        } else {
            &mut self.games
        };
        let (fate, doubts) = Fate::of(item, &self.selection, data, |data| {
            // The tags of another variant's game are as good as any.
            let is_tags_alone = Summary::is_skipped(item) && !rows.needs_moves();
            if is_tags_alone {
                rows.write_without_moves(data, item, &source.name);
            }
            is_tags_alone || rows.write(data, item, &source.name)
        });
        if fate == Fate::Invalid && self.keeps_invalid && item.is_record() {
            rows.write_without_moves(data, item, &source.name);
        }
        (fate, doubts)
    }
}

struct Writer {
    out: Output,
    gate: Gate,
    tables: Tabulate,
    /// Those of the header, once it has been written.
    columns: Option<Vec<Field>>,
    is_one_input: bool,
}

impl Sink<Fate> for Writer {
    fn start(&mut self, source: &Source, notation: Option<Notation>) -> Result<()> {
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
            bail!("the field `{name}` is for position lines; for games, did you mean {advice}?");
        }
        match &self.columns {
            _ if !table.has_header() => Ok(()),
            Some(columns) if *columns == table.fields => Ok(()),
            Some(_) => bail!(
                "{}: games and positions have different columns by default; choose them with --fields",
                source.name
            ),
            None => {
                let mut header = Vec::new();
                table.header(&mut header);
                self.columns = Some(table.fields.clone());
                self.out.put(header)
            }
        }
    }

    fn entry(&mut self, entry: Entry<'_, Fate>) -> Result<ControlFlow<()>> {
        if self.gate.is_full() {
            return Ok(ControlFlow::Break(()));
        }
        let mut digits = itoa::Buffer::new();
        let (number, mut copied) = (digits.format(entry.number), 0);
        for at in memchr::memchr_iter(RECORD_NUMBER, entry.data) {
            self.out.put(&entry.data[copied..at])?;
            self.out.put(number)?;
            copied = at + 1;
        }
        self.out.put(&entry.data[copied..])?;
        Ok(self.gate.pass(*entry.note, &entry))
    }

    fn flush(&mut self) -> Result<ControlFlow<()>> {
        self.out.flush()
    }
}
