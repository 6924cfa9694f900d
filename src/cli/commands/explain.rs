//! `chesskit explain`.

use std::fmt::Write;

use anyhow::Result;
use clap::Args;

use crate::{
    cli::{
        Status,
        args::{self, OutputArgs},
        console::{BOLD, Palette},
    },
    lint::{Rule, rules},
};

const WIDTH: usize = 88;

/// Describe a rule, or list them all
#[derive(Args)]
#[command(after_help = "\
Examples:
  chesskit explain
  chesskit explain illegal-move")]
pub(crate) struct Explain {
    /// The name of a rule, as findings give it
    #[arg(value_parser = args::rule)]
    rule: Option<&'static Rule>,

    #[command(flatten)]
    output: OutputArgs,
}

impl Explain {
    pub(super) fn run(self) -> Result<Status> {
        let palette = self.output.palette();
        self.output.print(
            self.rule
                .map_or_else(|| list(palette), |rule| describe(rule, palette))?,
        )?;
        Ok(Status::Fine)
    }
}

fn list(palette: Palette) -> Result<String> {
    let mut text = String::new();
    let width = rules::all().map(|rule| rule.name.len()).max().unwrap_or(0);
    for (family, rules) in rules::FAMILIES {
        writeln!(text, "{}", palette.paint(BOLD, family))?;
        for rule in rules {
            let fix = if rule.is_fixable { "fix" } else { "" };
            writeln!(
                text,
                "  {:width$}  {:7}  {fix:3}  {}",
                rule.name,
                rule.level.to_string(),
                rule.summary
            )?;
        }
        text.push('\n');
    }
    Ok(
        text + "`chesskit explain RULE` describes one. `fix` marks those that `chesskit validate --fix` fixes.\n"
    )
}

fn describe(rule: &Rule, palette: Palette) -> Result<String> {
    let fix = if rule.is_fixable {
        "; `chesskit validate --fix` fixes it"
    } else {
        ""
    };
    let mut text = format!(
        "{}: {}\n\nDefault level: {}{fix}\n\n",
        palette.paint(BOLD, rule.name),
        rule.summary,
        rule.level
    );
    let mut column = 0;
    for word in rule.explanation.split(' ') {
        let length = word.chars().count();
        let (gap, start) = if column == 0 {
            ("", 0)
        } else if column + 1 + length > WIDTH {
            ("\n", 0)
        } else {
            (" ", column + 1)
        };
        write!(text, "{gap}{word}")?;
        column = start + length;
    }
    text.push('\n');
    for (title, example) in [("Wrong", rule.bad), ("Right", rule.good)] {
        writeln!(text, "\n{}", palette.paint(BOLD, format_args!("{title}:")))?;
        example
            .lines()
            .try_for_each(|line| writeln!(text, "{}", format!("    {line}").trim_end()))?;
    }
    Ok(text)
}
