//! What every form of table shares: the workers' job, and the choice of columns.

use crate::{
    Database, Error, OnInvalid,
    fields::{self, Field, FieldOptions, Outlet, Per, PlyChoice, Record, Rows, Schema},
    jobs::{
        Result,
        input::Source,
        run::{Batch, Context, Entry, Job, Log, Recorder, Requirements, Tables, Verdict},
    },
    lint::{self, Finding, Summary},
    query::Candidate,
    record::{Game, Item},
    syntax::sniff::Notation,
};

#[derive(Default)]
pub(crate) struct RowNote {
    /// The entry holds the first rows of a long game, whose record has not been counted yet.
    is_unfinished: bool,
    /// The fields with values that did not fit their type, and how many.
    unfit: Vec<(String, u64)>,
}

impl RowNote {
    /// Counts the entry's unfit values, and gives the number of the record to which its rows
    /// belong.
    pub(crate) fn account<J: Job<Note = RowNote>>(entry: &Entry<'_, J>, log: &mut Log) -> u64 {
        for (field, count) in &entry.note.unfit {
            log.count_unfit(field, *count);
        }
        log.record_offset + entry.number + u64::from(entry.note.is_unfinished)
    }
}

#[derive(Clone)]
pub(crate) struct Tabulate<S> {
    games: Rows<S>,
    positions: Rows<S>,
    recorder: Recorder,
    /// Whether a field depends on which of a game's two results is believed.
    reads_result: bool,
    is_alone: bool,
}

impl<S: fields::Sink> Tabulate<S> {
    /// `sink` makes the sink for some columns.
    pub(crate) fn new(
        database: &mut Database,
        schema: &Schema,
        sink: impl Fn(&[Field]) -> S,
    ) -> Tabulate<S> {
        database.selection.options.style = schema.style;
        database.visits_plies = schema.per == Per::Ply;
        database.selection.options.per = schema.per;
        database.selection.watch(schema.chosen());
        database.selection.field_watch.set_per(schema.per);
        let rows = |notation: Notation| {
            let fields = schema.fields_for(notation);
            let options = FieldOptions {
                style: schema.style,
                openings: database.openings.clone(),
                per: schema.per,
            };
            let sink = sink(&fields);
            Rows::new(fields, schema.per, options, sink)
        };
        Tabulate {
            games: rows(Notation::Pgn),
            positions: rows(Notation::Positions),
            recorder: Recorder::default(),
            reads_result: schema
                .chosen()
                .iter()
                .any(|field| matches!(field.name(), "winner" | "score" | "mover_score")),
            is_alone: crate::jobs::system::thread_count(database, 0) == 1,
        }
    }
}

impl<J: Job<Note = RowNote>> Outlet<J::Batch> for Context<'_, J> {
    #[inline(always)]
    fn batch(&mut self) -> &mut J::Batch {
        self.batch
    }

    #[inline(always)]
    fn between_plies(&mut self, game: &Game<'_>) {
        self.pass_on_if_large(game, || RowNote {
            is_unfinished: true,
            ..RowNote::default()
        });
    }
}

/// Says whether the record matches. `None` if it cannot be replayed.
fn write<S: fields::Sink>(
    rows: &mut Rows<S>,
    recorder: &mut Recorder,
    candidate: Candidate<'_>,
    out: &mut impl Outlet<S::Batch>,
) -> Option<bool> {
    let record = candidate.record();
    // The tags of a game can be exported even if its variant is not supported.
    if candidate.is_decided() && !rows.needs_moves() && Summary::is_skipped(record.item) {
        rows.write_without_moves(record, out.batch());
        return Some(true);
    }
    if rows.per() == Per::Ply && matches!(record.item, Item::Game(_)) {
        // `ever` looks ahead, so the search has to end before the first row is written.
        let (matches, plies) = recorder.matches(candidate)?;
        if !matches.is_any() {
            return Some(false);
        }
        let choice = PlyChoice {
            in_variations: matches.in_variations,
            is_wanted: |visited| matches.has(visited),
        };
        return rows.write_plies(record, plies, choice, out).then_some(true);
    }
    let mut is_match = None;
    rows.write_record(record, out.batch(), |mut visitor| {
        let replayed = candidate.replay(&mut visitor)?;
        is_match = Some(replayed.matches.is_any());
        let facts = visitor.finish(replayed.start, replayed.line);
        replayed.matches.is_any().then_some(facts)
    });
    is_match
}

impl<S> Job for Tabulate<S>
where
    S: fields::Sink<Batch: Batch> + Send + 'static,
{
    type Batch = S::Batch;
    type Note = RowNote;

    fn requirements(&self) -> Requirements {
        Requirements {
            read_size: match self.games.per() {
                Per::Game => 256 << 10,
                // Each batch wakes the thread that takes it.
                Per::Ply if self.is_alone => 160 << 10,
                // A worker with more than one packet of rows would wait for those before it.
                Per::Ply => 48 << 10,
            },
            needs_numbers: self.games.needs_numbers(),
            tables: Tables::Read,
            decodes_text: true,
            drops_unselected: true,
            ..Requirements::default()
        }
    }

    fn step(
        &mut self,
        item: &Item<'_>,
        context: &mut Context<'_, Self>,
    ) -> Result<(Verdict, RowNote, Vec<Finding>)> {
        let is_line = context.notation == Some(Notation::Positions);
        let rows = if is_line {
            &mut self.positions
        } else {
            &mut self.games
        };
        let (verdict, mut findings) = context.take_with(item, |out, record| {
            write(rows, &mut self.recorder, record, out)
        });
        if self.reads_result && verdict == Verdict::Taken {
            lint::warn_of_two_results(item, &mut findings);
        }
        let is_left_out = verdict == Verdict::LeftOut && item.is_record();
        let is_empty_line =
            (is_line || context.place.row.is_some()) && matches!(item, Item::Between { .. });
        if context.on_invalid == OnInvalid::Keep && (is_left_out || is_empty_line) {
            rows.write_without_moves(&Record::new(item, context.place), context.batch);
        }
        let note = RowNote {
            is_unfinished: false,
            unfit: rows.take_unfit(),
        };
        Ok((verdict, note, findings))
    }
}

/// Decides the columns of a table, whose default ones depend on what the inputs hold.
pub(crate) struct Layout {
    schema: Schema,
    is_one_input: bool,
    /// Whether all rows must have the same columns.
    is_uniform: bool,
    /// The columns of the first input.
    pub(crate) fields: Option<Vec<Field>>,
}

impl Layout {
    pub(crate) fn new(database: &Database, schema: &Schema, is_uniform: bool) -> Layout {
        Layout {
            schema: schema.clone(),
            is_one_input: database.inputs.len() == 1,
            is_uniform,
            fields: None,
        }
    }

    /// Refuses a change from games to positions within an input, or back, if the columns would
    /// change too.
    pub(crate) fn switch(&self, source: &Source, notation: Notation) -> Result<()> {
        let fields = self.schema.fields_for(notation);
        if self.is_uniform && self.fields.as_ref() != Some(&fields) {
            return Err(mixed_columns(source));
        }
        Ok(())
    }

    /// Refuses an input that does not fit the table. For the first one, it gives the columns.
    pub(crate) fn start(
        &mut self,
        source: &Source,
        notation: Option<Notation>,
    ) -> Result<Option<&[Field]>> {
        let Some(notation) = notation else {
            return Ok(None);
        };
        let fields = self.schema.fields_for(notation);
        if notation == Notation::Pgn && self.is_one_input {
            for field in &fields {
                if let Some(advice) = field.advice_for_games(self.schema.per) {
                    return Err(Error::Request(format!(
                        "the field `{}` is for position lines; for games, did you mean {advice}?",
                        field.name()
                    )));
                }
            }
        }
        match &self.fields {
            None => Ok(Some(self.fields.insert(fields))),
            Some(first) if self.is_uniform && *first != fields => Err(mixed_columns(source)),
            Some(_) => Ok(None),
        }
    }
}

pub(crate) fn mixed_columns(source: &Source) -> Error {
    Error::Request(format!(
        "{}: games and positions have different columns by default; choose the fields",
        source.name
    ))
}
