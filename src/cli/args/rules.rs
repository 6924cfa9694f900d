//! The options that set the levels of rules.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use anyhow::Result;
use clap::{ArgMatches, Args};

use super::Rules;
use crate::{Database, Error, Severity, Validator, cli::console};

#[derive(Args)]
#[command(next_help_heading = "Rules")]
pub(crate) struct RuleArgs {
    /// Turn a rule off; `chesskit explain` lists the rules
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = super::rules)]
    allow: Vec<Rules>,

    /// Make a rule a warning; `tournament` names all the rules that compare the games of an event
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = super::rules)]
    warn: Vec<Rules>,

    /// Make a rule an error
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = super::rules)]
    deny: Vec<Rules>,

    /// Use this file instead of the nearest chesskit.toml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,

    /// Read no chesskit.toml
    #[arg(long, conflicts_with = "config")]
    no_config: bool,
}

impl RuleArgs {
    /// `configure` is the library's way of reading a configuration for this command.
    pub(crate) fn apply(
        &self,
        mut database: Database,
        configure: impl FnOnce(Database, Option<&Path>) -> Result<Database, Error>,
        matches: &ArgMatches,
    ) -> Result<Database> {
        if !self.no_config {
            database = configure(database, self.config.as_deref())?;
        }
        Ok(database.rules(&self.levels(matches)?))
    }

    /// For `fmt`, where a level only says how to report what it would report anyway.
    pub(crate) fn note_rules_that_stay_off(&self) {
        let mut named = self.warn.iter().chain(&self.deny).copied().flatten();
        if let Some(rule) = named.find(|rule| rule.severity().is_none()) {
            console::note(format_args!(
                "`fmt` does not check the rules that are off by default, such as `{}`; \
                 `chesskit validate` does",
                rule.name
            ));
        }
    }

    /// In the order of the command line, so that the last word on a rule wins.
    fn levels(&self, matches: &ArgMatches) -> Result<Validator> {
        let flags = [
            ("allow", &self.allow, None),
            ("warn", &self.warn, Some(Severity::Warning)),
            ("deny", &self.deny, Some(Severity::Error)),
        ];
        let mut by_place = BTreeMap::new();
        for (flag, rules, level) in flags {
            for (place, &named) in matches.indices_of(flag).into_iter().flatten().zip(rules) {
                by_place.insert(place, (named, level));
            }
        }
        let mut validator = Validator::new();
        for (rules, level) in by_place.into_values() {
            for rule in rules {
                validator = validator.level(rule.name, level)?;
            }
        }
        Ok(validator)
    }
}
