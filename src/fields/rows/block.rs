//! The rows of a game's plies, written straight into columns.
//!
//! Only the fields of a ply are written at each ply. The columns that are the same for the whole
//! game, and the bits that say which values are null, follow once for a block of rows.

use super::Cell;
use crate::{
    fields::{
        Columns, Record, Step, Value, View,
        columns::MAX_ROWS,
        read_ply::{append_board, append_notation, of_ply},
        registry::PlyField,
    },
    record::Game,
    replay::Ply,
};

/// Each row may repeat the text of its record, so a block holds about this much of such text.
const MAX_TEXT: usize = 256 << 10;

/// Rows that have been begun. The batch is not sound until they are finished.
#[derive(Default)]
pub(super) struct Block<'a> {
    constants: Vec<(usize, Value<'a>)>,
    of_plies: Vec<PlyColumn<'a>>,
    rows: usize,
    most_rows: usize,
}

struct PlyColumn<'a> {
    index: usize,
    field: PlyField,
    scratch: &'a mut Vec<u8>,
    /// A bit for each row of the block that has no value.
    nulls: u64,
    /// How many of those had a value that did not fit.
    unfit: u64,
}

impl<'a> Block<'a> {
    pub(super) fn new(record: &Record<'_>, cells: Vec<Cell<'a>>) -> Block<'a> {
        let others = record.place.row.into_iter().flat_map(|row| row.others());
        let size = record.item.text().len() + others.map(|(_, cell)| cell.len()).sum::<usize>();
        let mut block = Block {
            constants: Vec::with_capacity(cells.len()),
            of_plies: Vec::with_capacity(cells.len()),
            rows: 0,
            most_rows: (MAX_TEXT / size.max(1)).clamp(1, MAX_ROWS),
        };
        for (index, cell) in cells.into_iter().enumerate() {
            match cell {
                Cell::Constant(value) => block.constants.push((index, value)),
                Cell::OfPly(field, scratch) => block.of_plies.push(PlyColumn {
                    index,
                    field,
                    scratch,
                    nulls: 0,
                    unfit: 0,
                }),
            }
        }
        block
    }

    pub(super) fn is_empty(&self) -> bool {
        self.rows == 0
    }

    #[inline]
    pub(super) fn is_full(&self) -> bool {
        self.rows == self.most_rows
    }

    #[inline(always)]
    pub(super) fn add(&mut self, batch: &mut Columns, source: Source<'_>) {
        use PlyField::*;
        let (view, _, ply, _) = source;
        for column in &mut self.of_plies {
            // The commonest fields have code of their own, in which the field is a constant. A
            // table's column of the same name may have given a field another type.
            let (index, row) = (column.index, self.rows);
            match column.field {
                Uci if batch.has_text(index) => batch.append_text(
                    index,
                    #[inline(always)]
                    |out| append_notation(Uci, view, ply, out),
                ),
                field @ (San | FenBefore | FenAfter) if batch.has_text(index) => {
                    batch.append_text(index, |out| append_notation(field, view, ply, out))
                }
                field @ (BoardBefore | BoardAfter) if batch.has_boards(index) => batch
                    .append_board(
                        index,
                        #[inline(always)]
                        |out| append_board(field, ply, out),
                    ),
                Ply => column.put(Ply, batch, row, source),
                Clock => column.put(Clock, batch, row, source),
                CpAfter => column.put(CpAfter, batch, row, source),
                _ => column.put_any(batch, row, source),
            }
        }
        self.rows += 1;
    }

    /// Completes the rows, of which there must be some, and counts the values that did not fit.
    pub(super) fn finish(&mut self, batch: &mut Columns, unfit: &mut [u64]) {
        let rows = std::mem::take(&mut self.rows);
        for &(index, value) in &self.constants {
            if !batch.put_same(index, rows, value) {
                unfit[index] += rows as u64;
            }
        }
        for column in &mut self.of_plies {
            batch.put_nulls(column.index, rows, std::mem::take(&mut column.nulls));
            unfit[column.index] += std::mem::take(&mut column.unfit);
        }
        batch.end_rows(rows);
    }
}

/// What the fields of a ply are read from.
type Source<'a> = (&'a View<'a>, &'a Game<'a>, &'a Ply, &'a Step);

impl PlyColumn<'_> {
    #[inline(always)]
    fn put(&mut self, field: PlyField, batch: &mut Columns, row: usize, source: Source<'_>) {
        let (view, game, ply, step) = source;
        self.scratch.clear();
        let value = of_ply(field, view, game, ply, step, self.scratch).unwrap_or(Value::Null);
        if !batch.put(self.index, row, value) {
            self.nulls |= 1 << row;
            self.unfit += u64::from(!matches!(value, Value::Null));
        }
    }

    #[inline(never)]
    fn put_any(&mut self, batch: &mut Columns, row: usize, source: Source<'_>) {
        self.put(self.field, batch, row, source);
    }
}

#[cfg(test)]
mod tests {
    use crate::fields::{
        ColumnSink, Columns, FieldOptions, Per, Rows, Sink, Value,
        registry::Builtin,
        tests::{csv, parsed, write},
    };

    /// Takes its values one by one, as text does.
    #[derive(Clone)]
    struct RowByRow(ColumnSink);

    impl Sink for RowByRow {
        type Batch = Columns;

        fn put(&mut self, batch: &mut Columns, column: usize, value: Value<'_>) -> bool {
            self.0.put(batch, column, value)
        }

        fn end_row(&mut self, batch: &mut Columns) {
            self.0.end_row(batch);
        }
    }

    fn fields_of_plies() -> String {
        let all = Builtin::ALL
            .iter()
            .filter(|it| matches!(it, Builtin::Ply(_)));
        Vec::from_iter(all.map(|field| field.entry().name)).join(",")
    }

    #[test]
    fn blocks_give_the_columns_that_single_rows_give() {
        let tags = "[White \"A\"]\n[WhiteElo \"2500\"]\n[BlackElo \"x\"]\n[TimeControl \"x\"]\n\n";
        let moves = "Nf3 { [%eval 0.2] [%clk 0:01:00] } Nf6! (d5 {[%eval #3]} e4) Ng1 Ng8 {a} ";
        let clocks = "Nf3 {[%clk 9]} Nf6 Ng1 {[%clk 8]} Ng8 ";
        let games = [
            (moves, 1),
            (moves, 30),
            (clocks, 16),
            ("Nf3 Nf6 Ng1 Ng8 ", 17),
        ];
        let names = fields_of_plies() + ",record,White,Black,WhiteElo,BlackElo,plies,score";
        let fields = parsed(&names, Per::Ply);
        let (sink, options) = (ColumnSink::new(&fields), FieldOptions::default());
        let mut blocks = Rows::new(fields.clone(), Per::Ply, options.clone(), sink.clone());
        let mut single = Rows::new(fields, Per::Ply, options, RowByRow(sink));
        let (mut of_blocks, mut of_single) = (Columns::default(), Columns::default());
        for (moves, times) in games {
            let game = format!("{tags}{}1-0", moves.repeat(times));
            assert!(write(&mut blocks, &game, &mut of_blocks));
            assert!(write(&mut single, &game, &mut of_single));
            assert_eq!(blocks.take_unfit(), single.take_unfit());
        }
        assert_eq!(of_blocks.len(), 6 * 31 + 4 * 16 + 4 * 17);
        assert_eq!(of_blocks, of_single);
    }

    #[test]
    fn a_game_without_comments_has_the_rows_of_one_whose_comment_says_nothing() {
        let game = |comment| format!("[TimeControl \"60\"]\n\n1. e4 e5 2. Nf3 {comment} *");
        let rows = |comment| csv(&fields_of_plies(), Per::Ply, &game(comment));
        assert_eq!(rows(""), rows("{}"));
    }
}
