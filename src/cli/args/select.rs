//! The options that say which records to use.

use std::{
    ops::RangeInclusive,
    path::{Path, PathBuf},
};

use anyhow::{Result, anyhow, bail};
use clap::Args;

use crate::{
    Database, Openings, Selection, cli::console, host::read_text, jobs::input::display_name,
};

#[derive(Args)]
#[command(next_help_heading = "Selecting")]
#[group(id = "selecting")]
pub(crate) struct SelectArgs {
    /// Only records for which one comparison holds, such as 'WhiteElo>=2500'; repeatable.
    /// `chesskit explain fields` lists the fields
    #[arg(long = "where", value_name = "EXPR")]
    conditions: Vec<String>,

    /// Only records with a position at which QUERY holds, such as 'check and Q = 0'; repeatable.
    /// `chesskit explain queries` has the language
    #[arg(long, value_name = "QUERY", allow_hyphen_values = true)]
    query: Vec<String>,

    /// Search the positions of variations too
    #[arg(long)]
    in_variations: bool,

    /// Only the records with these numbers, from 1, such as 5,100..200
    #[arg(long, value_name = "NUMBERS", value_delimiter = ',', value_parser = record_range)]
    records: Vec<RangeInclusive<u64>>,

    /// Only about this fraction of the records, such as 0.05, chosen by their content
    #[arg(long, value_name = "FRACTION", value_parser = fraction)]
    sample: Option<f64>,

    /// Another number gives another sample [default: 0]
    #[arg(long, value_name = "N", requires = "sample")]
    seed: Option<u64>,

    /// Take the records that would otherwise be left out, each with all its plies
    #[arg(long)]
    pub(crate) invert: bool,

    /// Stop after N selected records
    #[arg(long, value_name = "N")]
    limit: Option<u64>,

    /// Compare the moves with this PGN or Polyglot book (.bin), for the fields in_repertoire,
    /// deviation and repertoire_moves, as in --query deviation
    #[arg(long, value_name = "FILE")]
    repertoire: Option<PathBuf>,

    /// Name openings by this table, in TSV or PGN, instead of Lichess's
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
}

impl SelectArgs {
    /// The ids of the options that leave records out.
    pub(crate) const FILTERS: [&str; 5] = ["conditions", "query", "records", "sample", "limit"];

    /// Adds to the selection that `database` has.
    pub(crate) fn apply(&self, database: Database) -> Result<Database> {
        let database = self.apply_to_plies(database)?;
        if self.in_variations && !database.selection.looks_at_positions() {
            console::note("--in-variations has no effect without a query about positions or moves");
        }
        Ok(database)
    }

    /// As `apply`, for a command that writes something for each ply that matches.
    pub(crate) fn apply_to_plies(&self, mut database: Database) -> Result<Database> {
        let has_comparison = !self.conditions.is_empty() || !self.query.is_empty();
        if self.invert && !has_comparison && self.records.is_empty() && self.sample.is_none() {
            bail!(
                "--invert: there is nothing to invert without --where, --query, --records or --sample"
            );
        }
        let variant = database.options.record.variant;
        let mut selection = std::mem::take(&mut database.selection).variant(variant);
        for text in &self.conditions {
            selection = selection.condition(text).map_err(|error| {
                let hint = if error.cause().contains("takes a query") {
                    "\n`--query` takes one"
                } else {
                    ""
                };
                anyhow!("--where: {error}{hint}")
            })?;
        }
        for text in &self.query {
            selection = selection
                .query(text)
                .map_err(|error| anyhow!("--query: {error}"))?;
        }
        for range in &self.records {
            selection = selection.records(range.clone());
        }
        if let Some(fraction) = self.sample {
            selection = selection.sample(fraction, self.seed.unwrap_or(0));
        }
        database.limit = self.limit;
        database = database.select(
            selection
                .in_variations(self.in_variations)
                .invert(self.invert),
        );
        if let Some(path) = &self.repertoire {
            database = database
                .open_repertoire(path)
                .map_err(|error| anyhow!("--repertoire: {error}"))?;
        }
        Self::with_openings(database, self.openings.as_deref())
    }

    /// What `--openings` does.
    pub(crate) fn with_openings(mut database: Database, path: Option<&Path>) -> Result<Database> {
        let Some(path) = path else {
            return Ok(database);
        };
        let openings = Openings::open(path).map_err(|error| anyhow!("--openings: {error}"))?;
        database.protected.push(path.to_owned());
        Ok(database.openings(openings))
    }

    /// Selects the records that reach the position `fen`, and one of those in the file `list`.
    pub(crate) fn with_positions(
        mut database: Database,
        fen: Option<&str>,
        list: Option<&Path>,
    ) -> Result<Database> {
        let chess960 = database.options.record.chess960;
        let mut selection = Selection::new().variant(database.options.record.variant);
        if let Some(fen) = fen {
            selection = selection
                .positions([fen], chess960)
                .map_err(|error| anyhow!("--position: {}", error.cause()))?;
        }
        if let Some(path) = list {
            let name = display_name(path);
            let text = read_text(path).map_err(|error| anyhow!("--positions: {error}"))?;
            let text = text.replace("\r\n", "\n").replace('\u{feff}', "");
            let mut latest_line = 0;
            let lines = (1..).zip(text.split(['\n', '\r']).map(str::trim));
            let positions = lines
                .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
                .map(|(number, line)| {
                    latest_line = number;
                    line
                });
            selection = selection.positions(positions, chess960).map_err(|error| {
                anyhow!("--positions: {name}: line {latest_line}: {}", error.cause())
            })?;
            if latest_line == 0 {
                bail!("--positions: {name} holds no position");
            }
            database.protected.push(path.to_owned());
        }
        Ok(database.select(selection))
    }
}

fn record_range(text: &str) -> Result<RangeInclusive<u64>, &'static str> {
    const FORMS: &str = "write numbers from 1 and ranges, as in 5,100..200 or 1000..";
    let bound = |text: &str, open: u64| match text.trim() {
        "" => Ok(open),
        digits => digits
            .parse()
            .ok()
            .filter(|number| *number > 0)
            .ok_or(FORMS),
    };
    if text.trim().is_empty() {
        return Err(FORMS);
    }
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let range = bound(first, 1)?..=bound(last, u64::MAX)?;
    if range.is_empty() {
        return Err("the range ends before it starts");
    }
    Ok(range)
}

fn fraction(text: &str) -> Result<f64, &'static str> {
    let fraction = text.trim().parse().ok();
    fraction
        .filter(|fraction| (0.0..=1.0).contains(fraction))
        .ok_or("write a fraction from 0 to 1, such as 0.05 for 5%")
}
