//! The public ways to read a table.

use crate::{Database, Input, host::input::walk, jobs::input::Origin};

impl Database {
    /// Reads every input as a table, and takes a position or a game from this column of each row.
    ///
    /// A table is CSV with commas, semicolons or tabs, JSON Lines, or Parquet. Its other columns
    /// are fields, like tags. A directory gives its tables.
    /// [`Positions::fen`](crate::jobs::Positions::fen) and [`Filter`](crate::jobs::Filter) write a
    /// table again, and jobs that rewrite their input refuse one.
    ///
    /// ```
    /// use chesskit::{Database, Input};
    ///
    /// let table = Input::text("White,movetext\nTal,1. e4 c5\n");
    /// let game = Database::new([table]).column("movetext").games().next().unwrap()?;
    /// assert_eq!(game.tag("White"), Some("Tal"));
    /// # Ok::<(), chesskit::Error>(())
    /// ```
    pub fn column(mut self, name: impl Into<String>) -> Database {
        self.columns.main = Some(name.into());
        self.find_tables()
    }

    /// As [`column`](Database::column), for SAN or UCI moves that are played from the position in
    /// that column, or else from the initial one.
    ///
    /// ```
    /// use chesskit::{Database, Input};
    ///
    /// let puzzles = Input::text("FEN,Moves\n4k3/8/8/8/8/8/8/R3K3 w - - 0 1,a1a8 e8e7\n");
    /// let database = Database::new([puzzles]).column("FEN").moves_column("Moves");
    /// let game = database.games().next().unwrap()?;
    /// assert_eq!(game.san(game.main_nodes().next().unwrap()).unwrap(), "Ra8+");
    /// # Ok::<(), chesskit::Error>(())
    /// ```
    pub fn moves_column(mut self, name: impl Into<String>) -> Database {
        self.columns.moves = Some(name.into());
        self.find_tables()
    }

    /// Other inputs, of which the same columns or lines are read.
    pub(crate) fn alike(&self, inputs: impl IntoIterator<Item = Input>) -> Database {
        let mut other = Database::new(inputs);
        other.on_invalid = crate::OnInvalid::Report;
        other.columns = self.columns.clone();
        other.options.has_record_per_line = self.options.has_record_per_line;
        if other.columns.is_given() {
            other.find_tables()
        } else {
            other
        }
    }

    /// Searches the directories again, for tables in place of chess files.
    fn find_tables(mut self) -> Database {
        self.inputs = walk::for_tables(self.inputs);
        if let Some(shard) = self.shard {
            shard.divide(&mut self.inputs);
        }
        self
    }
}

#[cfg(feature = "parquet")]
impl Input {
    /// Arrow's record batches as a table, with the name that messages give it.
    ///
    /// [`Database::column`] names the column to read, unless there is only one.
    ///
    /// ```
    /// use std::sync::Arc;
    /// use arrow_array::{ArrayRef, RecordBatch, RecordBatchIterator, StringArray};
    /// use chesskit::{Database, Input};
    ///
    /// let games: ArrayRef = Arc::new(StringArray::from(vec![Some("1. e4 *"), None, Some("d4")]));
    /// let batch = RecordBatch::try_from_iter([("movetext", games)])?;
    /// let batches = RecordBatchIterator::new([Ok(batch.clone())], batch.schema());
    /// assert_eq!(Database::new([Input::arrow("games", batches)]).games().count(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn arrow(
        name: impl Into<String>,
        batches: impl arrow_array::RecordBatchReader + Send + 'static,
    ) -> Input {
        Input::new(Origin::Arrow(name.into(), Box::new(batches)))
    }
}
