//! The options that say which records to use.

use std::{ops::RangeInclusive, path::PathBuf};

use anyhow::{Context, Result, anyhow};
use clap::Args;

use crate::{Database, ParseErrorKind};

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

    /// The seed of --sample; another number gives another sample [default: 0]
    #[arg(long, value_name = "N", requires = "sample")]
    seed: Option<u64>,

    /// Take the records that the other options do not select, each with all its plies
    #[arg(long)]
    invert: bool,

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

    /// Read each file whole, even if `chesskit index` has made an index for it
    #[arg(long)]
    no_index: bool,
}

impl SelectArgs {
    /// The ids of the options that leave records out.
    pub(crate) const FILTERS: [&str; 5] = ["conditions", "query", "records", "sample", "limit"];

    pub(crate) fn apply(&self, mut database: Database) -> Result<Database> {
        let mut selection = database.new_selection();
        for text in &self.conditions {
            selection = selection
                .condition(text)
                .map_err(|error| match error.kind() {
                    ParseErrorKind::NeedsQuery => anyhow!("--where: {error}\n`--query` takes one"),
                    _ => anyhow!("--where: {error}"),
                })?;
        }
        for text in &self.query {
            selection = selection.query(text).context("--query")?;
        }
        for range in &self.records {
            selection = selection.records(range.clone());
        }
        if let Some(fraction) = self.sample {
            selection = selection.sample(fraction, self.seed.unwrap_or(0));
        }
        database = database.select(
            selection
                .in_variations(self.in_variations)
                .invert(self.invert),
        );
        if let Some(limit) = self.limit {
            database = database.limit(limit);
        }
        if let Some(path) = &self.repertoire {
            database = database.open_repertoire(path).context("--repertoire")?;
        }
        if let Some(path) = &self.openings {
            database = database.open_openings(path).context("--openings")?;
        }
        Ok(database.use_index(!self.no_index))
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
