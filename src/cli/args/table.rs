//! The options that read records from the columns of a table.

use clap::Args;

use crate::Database;

#[derive(Args)]
#[command(next_help_heading = "Tables")]
pub(crate) struct TableArgs {
    /// Read CSV, JSON Lines or Parquet, and take a position or a game from this column
    ///
    /// The other columns are fields, like tags. `fen` writes the table back with this column
    /// rewritten, and `filter` writes the selected rows.
    #[arg(long, value_name = "NAME")]
    column: Option<String>,

    /// Play the SAN or UCI moves of this column, from the position in --column
    #[arg(long, value_name = "NAME")]
    moves_column: Option<String>,
}

impl TableArgs {
    pub(crate) fn apply(&self, mut database: Database) -> Database {
        if let Some(name) = &self.column {
            database = database.column(name);
        }
        if let Some(name) = &self.moves_column {
            database = database.moves_column(name);
        }

        database
    }
}
