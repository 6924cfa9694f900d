//! The options that say which records to use.

use anyhow::Result;
use clap::Args;

use crate::{
    engine::Database,
    query::{Condition, Selection},
};

#[derive(Args)]
#[command(next_help_heading = "Selecting")]
pub(crate) struct SelectArgs {
    /// Only records for which EXPR holds, such as 'WhiteElo>=2500'; repeatable
    #[arg(long = "where", value_name = "EXPR")]
    conditions: Vec<Condition>,

    /// Stop after N selected records
    #[arg(long, value_name = "N")]
    limit: Option<u64>,
}

impl SelectArgs {
    pub(crate) fn apply(&self, mut database: Database) -> Result<Database> {
        database.selection = Selection(self.conditions.clone());
        database.limit = self.limit;
        Ok(database)
    }
}
