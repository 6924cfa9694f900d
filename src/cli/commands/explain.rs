//! `chesskit explain`.

use std::fmt::Write;

use anyhow::Result;
use clap::Args;

use crate::{
    Rule, Schema, Selection,
    cli::{
        Status,
        args::{self, OutputArgs, Rules},
        console::{BOLD, Palette},
    },
    jobs::Edit,
    text::did_you_mean,
};

const WIDTH: usize = 88;

/// Describe a rule, the fields or the query language, or list all rules
#[derive(Args)]
#[command(after_help = "\
Examples:
  chesskit explain
  chesskit explain illegal-move
  chesskit explain tournament
  chesskit explain fields
  chesskit explain queries")]
pub(crate) struct Explain {
    /// The name of a rule, as findings give it, or of a group of rules; or `fields` or `queries`
    #[arg(value_name = "RULE", value_parser = topic)]
    topic: Option<Topic>,

    #[command(flatten)]
    output: OutputArgs,
}

#[derive(Clone)]
enum Topic {
    Rules(Rules),
    Fields,
    Queries,
    /// What `edit` reports, which is no rule of `validate`.
    Refusal,
}

fn topic(name: &str) -> Result<Topic, String> {
    match name {
        "fields" => Ok(Topic::Fields),
        "queries" => Ok(Topic::Queries),
        _ if name == Edit::refusal().name => Ok(Topic::Refusal),
        _ => args::rules(name).map(Topic::Rules).map_err(|no_rule| {
            match did_you_mean(name, ["fields", "queries"]).as_str() {
                "" => no_rule,
                suggestion => format!("there is no rule `{name}`{suggestion}"),
            }
        }),
    }
}

impl Explain {
    pub(super) fn run(self) -> Result<Status> {
        let palette = self.output.palette();
        let text = match self.topic {
            None => list(palette)?,
            Some(Topic::Fields) => fit_columns(&Schema::reference()),
            Some(Topic::Queries) => fit_columns(&Selection::reference()),
            Some(Topic::Refusal) => {
                let Rule {
                    name,
                    summary,
                    explanation,
                    ..
                } = Edit::refusal();
                fit_columns(&format!("{name}: {summary}\n\n{explanation}"))
            }
            Some(Topic::Rules(rules)) => {
                let entries = rules.iter().map(|rule| describe(rule, palette));
                entries.collect::<Result<Vec<_>>>()?.join("\n")
            }
        };
        self.output.print(text)?;
        Ok(Status::Fine)
    }
}

/// Wraps the last column of each long line. It starts after the last gap of two spaces.
fn fit_columns(text: &str) -> String {
    let mut fitted = String::new();
    for line in text.lines() {
        let indent = line.rfind("  ").map_or(0, |gap| gap + 2);
        let mut current = line[..indent].to_owned();
        for word in line[indent..].split(' ') {
            if current.len() > indent && current.len() + word.len() > WIDTH {
                fitted = fitted + current.trim_end() + "\n";
                current = " ".repeat(indent);
            }
            current = current + word + " ";
        }
        fitted = fitted + current.trim_end() + "\n";
    }
    fitted
}

fn list(palette: Palette) -> Result<String> {
    let mut text = String::new();
    let width = Rule::all().map(|rule| rule.name.len()).max().unwrap_or(0);
    for (family, rules) in Rule::families() {
        write!(text, "{}", palette.paint(BOLD, family))?;
        match rules[0].group() {
            Some(group) => writeln!(text, " (`--warn {group}` turns them all on)")?,
            None => writeln!(text)?,
        }
        for rule in *rules {
            let fix = if rule.is_fixable { "fix" } else { "" };
            writeln!(
                text,
                "  {:width$}  {:7}  {fix:3}  {}",
                rule.name,
                level(rule),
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
    let group = rule.group().map_or(String::new(), |group| {
        format!("; `--warn {group}` turns it on with the rest of its group")
    });
    let mut text = format!(
        "{}: {}\n\nDefault level: {}{fix}{group}\n\n",
        palette.paint(BOLD, rule.name),
        rule.summary,
        level(rule)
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

fn level(rule: &Rule) -> String {
    rule.severity()
        .map_or("off".to_owned(), |severity| severity.to_string())
}
