//! The options of a command that reads, selects, and takes tables too.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::{ReadArgs, SelectArgs, TableArgs, inputs};
use crate::Database;

#[derive(Args)]
pub(crate) struct SourceArgs {
    #[command(flatten)]
    pub(crate) select: SelectArgs,

    #[command(flatten)]
    pub(crate) table: TableArgs,

    #[command(flatten)]
    pub(crate) read: ReadArgs,
}

impl SourceArgs {
    pub(crate) fn database(&self, paths: &[PathBuf]) -> Result<Database> {
        let database = self.read.database(inputs(paths)?)?;
        self.select.apply(self.table.apply(database))
    }
}
