//! Joining batches of columns into larger ones.

use super::{Columns, columns::Values};

impl Columns {
    /// Adds the rows of `other`.
    ///
    /// # Panics
    ///
    /// If its columns have other types, or if the text of a column would pass 2 GiB.
    ///
    /// ```
    /// use chesskit::{Database, Per, Schema};
    ///
    /// let schema = Schema::new(Per::Ply, &["san", "clock"])?;
    /// let mut all = schema.empty_batch();
    /// all.reserve(1000);
    /// for batch in Database::open("fixtures/clocks.pgn").rows(&schema) {
    ///     all.append(&batch?);
    /// }
    /// assert_eq!(all.len(), 4);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn append(&mut self, other: &Columns) {
        assert_eq!(self.columns.len(), other.columns.len(), "{OTHER_COLUMNS}");
        for (column, more) in self.columns.iter_mut().zip(&other.columns) {
            append_bits(&mut column.validity, self.rows, &more.validity, other.rows);
            column.values.append(self.rows, &more.values, other.rows);
        }
        self.rows += other.rows;
        self.size += other.size;
    }

    /// Makes room for `rows` more rows, of about the size of those that it has.
    pub fn reserve(&mut self, rows: usize) {
        // How many more items a vector may get, with an eighth to spare.
        let more = |length: usize| length.saturating_mul(rows + rows / 8) / self.rows.max(1);
        for column in &mut self.columns {
            column.validity.reserve(rows.div_ceil(8));
            match &mut column.values {
                Values::Boolean(bits) => bits.reserve(rows.div_ceil(8)),
                Values::Integer(numbers) => numbers.reserve(rows),
                Values::Float(numbers) => numbers.reserve(rows),
                Values::Key(keys) => keys.reserve(rows),
                Values::Board(bytes) => bytes.reserve(64 * rows),
                Values::Text { offsets, bytes } | Values::TextList { offsets, bytes, .. } => {
                    offsets.reserve(rows);
                    bytes.reserve(more(bytes.len()));
                }
                Values::IntegerList { offsets, .. } => offsets.reserve(rows),
            }
        }
    }
}

const OTHER_COLUMNS: &str = "the batches have different columns";

impl Values {
    fn append(&mut self, rows: usize, other: &Values, other_rows: usize) {
        use Values::*;
        match (self, other) {
            (Boolean(bits), Boolean(more)) => append_bits(bits, rows, more, other_rows),
            (Integer(numbers), Integer(more)) => numbers.extend_from_slice(more),
            (Float(numbers), Float(more)) => numbers.extend_from_slice(more),
            (Key(keys), Key(more)) => keys.extend_from_slice(more),
            (Board(bytes), Board(more)) => bytes.extend_from_slice(more),
            (
                Text { offsets, bytes },
                Text {
                    offsets: more_offsets,
                    bytes: more,
                },
            ) => {
                append_offsets(offsets, more_offsets);
                bytes.extend_from_slice(more);
            }
            (
                TextList {
                    offsets,
                    text_offsets,
                    bytes,
                },
                TextList {
                    offsets: more_offsets,
                    text_offsets: more_text_offsets,
                    bytes: more,
                },
            ) => {
                append_offsets(offsets, more_offsets);
                append_offsets(text_offsets, more_text_offsets);
                bytes.extend_from_slice(more);
            }
            (
                IntegerList { offsets, integers },
                IntegerList {
                    offsets: more_offsets,
                    integers: more,
                },
            ) => {
                append_offsets(offsets, more_offsets);
                integers.extend_from_slice(more);
            }
            _ => panic!("{OTHER_COLUMNS}"),
        }
    }
}

/// Both start with 0: `[0, 2]` and `[0, 3, 4]` give `[0, 2, 5, 6]`.
fn append_offsets(offsets: &mut Vec<i32>, more: &[i32]) {
    let end = offsets[offsets.len() - 1];
    let fits = end.checked_add(more[more.len() - 1]).is_some();
    assert!(fits, "a column has more than 2 GiB");
    offsets.extend(more[1..].iter().map(|offset| end + offset));
}

/// Bits past the counts are 0. After 3 bits, each new byte gives its low 5 bits to the last byte,
/// and its high 3 start the next.
fn append_bits(bits: &mut Vec<u8>, count: usize, more: &[u8], more_count: usize) {
    let used = count % 8;
    if used == 0 {
        return bits.extend_from_slice(more);
    }
    for byte in more {
        let last = bits.len() - 1;
        bits[last] |= byte << used;
        bits.push(byte >> (8 - used));
    }
    bits.truncate((count + more_count).div_ceil(8));
}

#[cfg(test)]
mod tests {
    use crate::{Columns, Database, Input, Per, Schema};

    #[test]
    fn joined_batches_are_the_batch_of_all_their_games() {
        let games = [
            "1. e4 $1 $14 {[%clk 0:01:00]} d5 2. exd5 *\n\n",
            "1. d4 e5 2. dxe5 {Taken} d6 3. exd6 $2 *\n\n",
            "1. c4 {[%clk 0:02:00]} *\n\n",
        ];
        let of_ply = [
            "ply",
            "capture",
            "clock",
            "comment",
            "nags",
            "polyglot_before",
            "board_after",
        ];
        for schema in [
            Schema::new(Per::Ply, &of_ply),
            Schema::new(Per::Game, &["san"]),
        ] {
            let schema = schema.unwrap();
            let batch = |text: &str| -> Columns {
                // The last game of an input comes in a batch of its own, so one more follows.
                let database =
                    Database::new([Input::text(format!("{text}[Event \"?\"]\n1. a3 *"))]);
                let mut rows = database
                    .limit(text.matches('*').count() as u64)
                    .rows(&schema);
                rows.next().unwrap().unwrap()
            };
            let mut joined = schema.empty_batch();
            for game in games.repeat(3) {
                joined.append(&batch(game));
            }
            assert_eq!(joined.columns(), batch(&games.concat().repeat(3)).columns());
        }
    }
}
