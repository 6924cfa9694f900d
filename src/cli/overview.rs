//! Helping a newcomer to the right command: the headings of `--help`, and the names that people try
//! which are no commands.

use std::fmt::Write;

use clap::{
    Command,
    error::{ContextKind, ErrorKind},
};

const HEADINGS: &[(&str, &[&str])] = &[
    ("Check and clean", &["validate", "fmt", "edit"]),
    ("Find and organise", &["filter", "sort", "merge", "index"]),
    (
        "Study games and results",
        &["stats", "standings", "explore", "analyse", "show"],
    ),
    ("Convert", &["export", "fen", "epd", "book"]),
    (
        "Reference and tools",
        &["explain", "perft", "completions", "man", "help"],
    ),
];

/// What people come for, and a command for each.
const EXAMPLES: &[(&str, &str)] = &[
    ("Find what is wrong", "validate games.pgn"),
    ("Fix what can be fixed", "validate --fix games.pgn"),
    (
        "Keep only the moves",
        "fmt --strip comments,nags,variations games.pgn",
    ),
    (
        "Find a player's games",
        "filter --where 'player~Carlsen' games.pgn",
    ),
    ("Make searches instant", "index games.pgn"),
    (
        "Join without duplicates",
        "filter --unique=twins old.pgn new.pgn -o all.pgn",
    ),
    (
        "Prepare for an opponent",
        "stats --player Carlsen --by opening_name games.pgn",
    ),
    ("Rank a tournament", "standings --crosstable event.pgn"),
    ("Find the blunders", "analyse games.pgn -o annotated.pgn"),
    ("Make a table", "export games.pgn.zst -o games.parquet"),
];

const EXIT_STATUS: &str =
    "Exit status: 0 fine, 1 a fault in the data, 2 the job could not be done.";

/// Names that people try, and the commands that do what they probably want.
const OTHER_NAMES: &[(&str, &[&str])] = &[
    ("check lint verify", &["validate games.pgn"]),
    ("fix repair", &["validate --fix games.pgn"]),
    (
        "format normalise normalize pretty tidy",
        &["fmt --write games.pgn"],
    ),
    (
        "strip clean",
        &["fmt --strip comments,nags,variations games.pgn"],
    ),
    (
        "dedupe dedup deduplicate duplicates unique uniq",
        &["filter --unique games.pgn -o unique.pgn"],
    ),
    (
        "split",
        &[
            "filter --split-by ECO --out-dir openings games.pgn",
            "filter --split-every 1000 --out-dir parts games.pgn",
        ],
    ),
    (
        "search find grep select extract query",
        &[
            "filter --where 'player~Carlsen' games.pgn",
            "filter --query 'material(\"KRPvKR\")' games.pgn",
        ],
    ),
    ("count wc", &["filter --count games.pgn"]),
    ("head", &["filter --limit 10 games.pgn"]),
    ("sample", &["filter --sample 0.05 games.pgn"]),
    (
        "cat concat join combine",
        &["filter old.pgn new.pgn -o all.pgn"],
    ),
    (
        "convert",
        &[
            "export games.pgn -o games.csv",
            "fen games.pgn",
            "fmt --notation uci games.pgn",
        ],
    ),
    ("csv json parquet", &["export games.pgn -o games.csv"]),
    (
        "tag tags set rename",
        &["edit --set Site=Riga --write games.pgn"],
    ),
    ("eco classify", &["edit --opening --write games.pgn"]),
    ("info summary statistics", &["stats games.pgn"]),
    (
        "crosstable ranking elo",
        &["standings --crosstable event.pgn"],
    ),
    ("tree openings", &["explore --moves '1. e4 c5' games.pgn"]),
    (
        "view board diagram draw svg",
        &["show games.pgn --game 3 --svg board.svg"],
    ),
    (
        "annotate eval evaluate engine review",
        &["analyse games.pgn -o annotated.pgn"],
    ),
    (
        "puzzles tactics",
        &["analyse --puzzles games.pgn -o puzzles.pgn"],
    ),
    ("rules fields", &["explain", "explain fields"]),
];

/// Lists the commands under headings, and adds the examples.
pub(super) fn with_overview(command: Command) -> Command {
    let styles = command.get_styles();
    let (header, literal) = (styles.get_header(), styles.get_literal());
    // clap has no headings for commands, so the list is written into its template.
    let mut template = "{about-with-newline}\n{usage-heading} {usage}\n".to_owned();
    for (heading, names) in HEADINGS {
        let _ = writeln!(template, "\n{header}{heading}:{header:#}");
        for name in *names {
            // clap adds `help` itself, later.
            let about = command.find_subcommand(name).and_then(Command::get_about);
            let about = about.map_or(
                "Print the options of a command".to_owned(),
                ToString::to_string,
            );
            let _ = writeln!(template, "  {literal}{name:11}{literal:#}  {about}");
        }
    }
    let _ = write!(
        template,
        "\n{header}Options:{header:#}\n{{options}}{{after-help}}"
    );
    let mut examples = format!("{header}Examples:{header:#}\n");
    for (purpose, example) in EXAMPLES {
        let _ = writeln!(examples, "  {purpose:23}  chesskit {example}");
    }
    command
        .help_template(template)
        .after_help(format!("{examples}\n{EXIT_STATUS}"))
}

/// Replaces clap's error about an unknown command, if it is known what the user wants.
pub(super) fn with_advice(error: clap::Error) -> clap::Error {
    let name = error.get(ContextKind::InvalidSubcommand);
    let name = name
        .map(|name| name.to_string().to_lowercase())
        .unwrap_or_default();
    let is_meant = |(names, _): &&(&str, _)| names.split(' ').any(|known| known == name);
    let Some((_, examples)) = OTHER_NAMES.iter().find(is_meant) else {
        return error;
    };
    let examples = examples.join("\n  chesskit ");
    let text = format!("there is no command `{name}`; try\n  chesskit {examples}\n");
    clap::Error::raw(ErrorKind::InvalidSubcommand, text)
}

#[cfg(test)]
mod tests {
    use clap::{CommandFactory, Parser};

    use super::{super::Cli, *};

    #[test]
    fn every_command_is_under_one_heading() {
        let mut command = Cli::command();
        command.build();
        let mut commands = Vec::from_iter(command.get_subcommands().map(Command::get_name));
        let mut listed = Vec::from_iter(HEADINGS.iter().flat_map(|(_, names)| *names).copied());
        commands.sort_unstable();
        listed.sort_unstable();
        assert_eq!(listed, commands);
    }

    #[test]
    fn every_example_is_a_valid_command() {
        let advised = OTHER_NAMES.iter().flat_map(|(_, examples)| *examples);
        for example in EXAMPLES.iter().map(|(_, example)| example).chain(advised) {
            // Every second part is in quotes, and is one argument.
            let parts = example.split('\'').zip([false, true].into_iter().cycle());
            let words =
                parts.flat_map(|(part, is_quoted)| part.split(move |c| c == ' ' && !is_quoted));
            let arguments = ["chesskit"]
                .into_iter()
                .chain(words.filter(|word| !word.is_empty()));
            if let Err(error) = Cli::try_parse_from(arguments) {
                panic!("{example}: {error}");
            }
        }
    }
}
