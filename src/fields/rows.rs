//! Records as rows of a table: one for each game, ply or position.

mod block;

use self::block::Block;
use super::{
    FactsVisitor, Field, FieldOptions, GameFacts, Needs, Per, Record, Sink, Trail, Value, View,
    read_ply::{needs_comment, of_ply},
    registry::PlyField,
};
use crate::{
    board::Position,
    record::{Game, Item},
    replay::{LineFault, Ply, Visitor},
};

/// Holds the batch that the rows of a game go to, and may pass some of them on in mid-game.
pub(crate) trait Outlet<Batch> {
    fn batch(&mut self) -> &mut Batch;

    fn between_plies(&mut self, game: &Game<'_>);
}

/// Which plies of a game get a row.
pub(crate) struct PlyChoice<F> {
    pub(crate) in_variations: bool,
    /// Gets the number of plies visited so far, this one included, and says whether the ply gets a
    /// row.
    pub(crate) is_wanted: F,
}

#[derive(Clone)]
pub(crate) struct Rows<S> {
    fields: Vec<Field>,
    per: Per,
    options: FieldOptions,
    needs: Needs,
    sink: S,
    /// One buffer for each field.
    scratches: Vec<Vec<u8>>,
    /// For each field, how many values did not fit its type.
    unfit: Vec<u64>,
}

impl<S: Sink> Rows<S> {
    pub(crate) fn new(fields: Vec<Field>, per: Per, options: FieldOptions, sink: S) -> Rows<S> {
        Rows {
            needs: Needs::of(&fields),
            scratches: vec![Vec::new(); fields.len()],
            unfit: vec![0; fields.len()],
            fields,
            per,
            options,
            sink,
        }
    }

    pub(crate) fn per(&self) -> Per {
        self.per
    }

    /// Whether a field needs the numbers of the record's `Place`. The field `record` does not,
    /// since it is written as [`Value::RecordNumber`].
    pub(crate) fn needs_numbers(&self) -> bool {
        let mut others = self.fields.iter().filter(|field| field.name() != "record");
        others.any(|field| field.needs().has(Needs::NUMBERS))
    }

    /// Whether any row or field depends on the moves.
    pub(crate) fn needs_moves(&self) -> bool {
        self.per == Per::Ply || self.needs.has(Needs::FACTS)
    }

    /// Each field that has had values which did not fit its type since the last call, and how many.
    #[inline]
    pub(crate) fn take_unfit(&mut self) -> Vec<(String, u64)> {
        let mut counts = Vec::new();
        for (field, count) in self.fields.iter().zip(&mut self.unfit) {
            if *count > 0 {
                counts.push((field.name().to_owned(), std::mem::take(count)));
            }
        }
        counts
    }

    /// Writes one row, with null for all that depends on the moves.
    pub(crate) fn write_without_moves(&mut self, record: &Record<'_>, batch: &mut S::Batch) {
        let view = View::new(record, &self.options);
        let cells = self.fields.iter().zip(&mut self.scratches);
        let values = cells.map(|(field, scratch)| field.read(&view, scratch));
        write_row(&mut self.sink, batch, values, &mut self.unfit);
    }

    /// Writes the one row of a record if `replay` returns its facts, and says whether it did.
    /// `replay` gets the visitor that finds the facts.
    pub(crate) fn write_record(
        &mut self,
        record: &Record<'_>,
        batch: &mut S::Batch,
        replay: impl for<'a> FnOnce(FactsVisitor<'a>) -> Option<GameFacts<'a>>,
    ) -> bool {
        let Some(facts) = replay(FactsVisitor::new(self.needs, &self.options.openings)) else {
            return false;
        };
        let view = View {
            facts: Some(&facts),
            ..View::new(record, &self.options)
        };
        let cells = self.fields.iter().zip(&mut self.scratches);
        let values = cells.map(|(field, scratch)| field.read(&view, scratch));
        write_row(&mut self.sink, batch, values, &mut self.unfit);
        true
    }

    /// Writes a row for each chosen ply. False if the game cannot be replayed, in which case its
    /// rows are void. If `replayed` has all the game's plies, it is not replayed for them.
    pub(crate) fn write_plies(
        &mut self,
        record: &Record<'_>,
        replayed: Option<&[Ply]>,
        choice: PlyChoice<impl Fn(u32) -> bool>,
        out: &mut impl Outlet<S::Batch>,
    ) -> bool {
        let Item::Game(game) = record.item else {
            return false;
        };
        // The first row already needs such a field as `plies`.
        let mut facts = None;
        if self.needs.has(Needs::FACTS) {
            facts = GameFacts::of(record.item, self.needs, &self.options.openings);
            if facts.is_none() {
                return false;
            }
        }
        let view = View {
            facts: facts.as_ref(),
            ..View::new(record, &self.options)
        };
        let has_notes = self.needs.has(Needs::NOTES) && record.notes_cache.has_comments(game);
        let mut cells = Vec::with_capacity(self.fields.len());
        for (field, scratch) in self.fields.iter().zip(&mut self.scratches) {
            cells.push(match field.in_record(record).ply_field() {
                Some(field) if !has_notes && needs_comment(field) => Cell::Constant(Value::Null),
                Some(field) => Cell::OfPly(field, scratch),
                None => Cell::Constant(field.read(&view, scratch)),
            });
        }
        let block = match S::HAS_COLUMNS {
            true => Block::new(record, std::mem::take(&mut cells)),
            false => Block::default(),
        };
        let mut writer = PlyWriter {
            game,
            view,
            choice,
            trail: Trail::new(self.needs).with_notes(has_notes),
            block,
            cells,
            unfit: &mut self.unfit,
            sink: &mut self.sink,
            out,
        };
        let is_playable = match replayed {
            Some(plies) => {
                plies.iter().for_each(|ply| writer.ply(ply));
                true
            }
            None => record.item.replay(&mut writer).is_some(),
        };
        if !writer.block.is_empty() {
            writer.finish_block();
        }
        if !is_playable {
            self.unfit.fill(0);
        }
        is_playable
    }
}

#[inline(always)]
fn write_row<'a, S: Sink>(
    sink: &mut S,
    batch: &mut S::Batch,
    values: impl Iterator<Item = Value<'a>>,
    unfit: &mut [u64],
) {
    for (column, value) in values.enumerate() {
        if !sink.put(batch, column, value) {
            unfit[column] += 1;
        }
    }
    sink.end_row(batch);
}

enum Cell<'a> {
    /// The same in every row of the game, and so looked up once.
    Constant(Value<'a>),
    OfPly(PlyField, &'a mut Vec<u8>),
}

struct PlyWriter<'a, S, O, F> {
    game: &'a Game<'a>,
    view: View<'a>,
    choice: PlyChoice<F>,
    trail: Trail,
    /// For a sink that has columns, this has taken over the cells.
    block: Block<'a>,
    cells: Vec<Cell<'a>>,
    unfit: &'a mut [u64],
    sink: &'a mut S,
    out: &'a mut O,
}

impl<S: Sink, O: Outlet<S::Batch>, F> PlyWriter<'_, S, O, F> {
    #[inline(never)]
    fn finish_block(&mut self) {
        if let Some(columns) = self.sink.columns(self.out.batch()) {
            self.block.finish(columns, self.unfit);
        }
    }
}

impl<S: Sink, O: Outlet<S::Batch>, F: Fn(u32) -> bool> Visitor for PlyWriter<'_, S, O, F> {
    #[inline(never)]
    fn ply(&mut self, ply: &Ply) {
        if ply.depth > 0 && !self.choice.in_variations {
            return;
        }
        let step = self.trail.advance(self.view.record, self.game, ply);
        if !(self.choice.is_wanted)(step.visited) {
            return;
        }
        let (view, game) = (&self.view, self.game);
        if S::HAS_COLUMNS {
            if let Some(columns) = self.sink.columns(self.out.batch()) {
                self.block.add(columns, (view, game, ply, step));
            }
            if self.block.is_full() {
                self.finish_block();
                self.out.between_plies(game);
            }
            return;
        }
        let batch = self.out.batch();
        for (column, cell) in self.cells.iter_mut().enumerate() {
            // Merging these cases into one value would copy it through memory, which stalls.
            let fits = match cell {
                Cell::Constant(value) => self.sink.put(batch, column, *value),
                Cell::OfPly(field, scratch) => {
                    scratch.clear();
                    match of_ply(*field, view, game, ply, step, scratch) {
                        Some(value) => self.sink.put(batch, column, value),
                        None => self.sink.put(batch, column, Value::Null),
                    }
                }
            };
            if !fits {
                self.unfit[column] += 1;
            }
        }
        self.sink.end_row(batch);
        self.out.between_plies(self.game);
    }

    fn fault(&mut self, _: LineFault, _: usize, _: usize, depth: usize, _: &Position) {
        if depth > 0 && self.choice.in_variations {
            self.view.record.has_broken_variation.set(true);
        }
    }
}
