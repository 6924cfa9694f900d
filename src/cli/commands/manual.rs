//! `chesskit completions` and `chesskit man`, both made from the definition of the command line.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use clap::{Args, CommandFactory};

use crate::{
    Output,
    cli::{Cli, Status, args::OutputArgs},
    text::{did_you_mean, relative_name},
};

/// Print a completion script for a shell
#[derive(Args)]
#[command(after_help = "\
Examples:
  chesskit completions bash > ~/.local/share/bash-completion/completions/chesskit
  chesskit completions fish > ~/.config/fish/completions/chesskit.fish")]
pub(crate) struct Completions {
    /// The shell
    shell: clap_complete::Shell,

    #[command(flatten)]
    output: OutputArgs,
}

impl Completions {
    pub(super) fn run(self) -> Result<Status> {
        let mut script = Vec::new();
        clap_complete::generate(
            self.shell,
            &mut crate::cli::overview::with_overview(Cli::command()),
            "chesskit",
            &mut script,
        );
        self.output.print(script)?;
        Ok(Status::Fine)
    }
}

/// Print a manual page, or write them all
#[derive(Args)]
#[command(after_help = "\
Examples:
  chesskit man validate | man -l -
  chesskit man --out-dir ~/.local/share/man/man1")]
pub(crate) struct Man {
    /// The command whose page to print [default: the overview]
    command: Option<String>,

    /// Write every page into this directory
    #[arg(long, value_name = "DIR", conflicts_with_all = ["command", "output"])]
    out_dir: Option<PathBuf>,

    #[command(flatten)]
    output: OutputArgs,
}

impl Man {
    pub(super) fn run(self) -> Result<Status> {
        let mut root =
            crate::cli::overview::with_overview(Cli::command()).disable_help_subcommand(true);
        root.build();
        if let Some(directory) = &self.out_dir {
            std::fs::create_dir_all(directory)
                .with_context(|| format!("cannot write to {}", relative_name(directory)))?;
            for command in root.get_subcommands().chain([&root]) {
                let (name, page) = page(command)?;
                let out = Output::file(directory.join(name)).create(&crate::Database::new([]))?;
                out.close_with(page)?;
            }
            return Ok(Status::Fine);
        }
        let names = || root.get_subcommands().map(clap::Command::get_name);
        let find = |name: &String| {
            root.find_subcommand(name).ok_or_else(|| {
                anyhow!(
                    "there is no command `{name}`{}",
                    did_you_mean(name, names())
                )
            })
        };
        let (_, text) = page(self.command.as_ref().map_or(Ok(&root), find)?)?;
        self.output.print(text)?;
        Ok(Status::Fine)
    }
}

/// The file's name and its text.
fn page(command: &clap::Command) -> Result<(String, Vec<u8>)> {
    let examples = command
        .get_after_help()
        .map(ToString::to_string)
        .unwrap_or_default();
    let man = clap_mangen::Man::new(command.clone().after_help(None::<&str>))
        .source(concat!("chesskit ", env!("CARGO_PKG_VERSION")));
    let mut text = Vec::new();
    man.render(&mut text)?;
    // Left to clap_mangen, the examples would be filled into one paragraph.
    let lines = examples
        .lines()
        .filter(|line| *line != "Examples:")
        .map(|line| format!("\\&{}\n", line.replace('-', "\\-").replace('\'', "\\(aq")));
    text.extend(format!(".SH EXAMPLES\n.nf\n{}.fi\n", lines.collect::<String>()).bytes());
    Ok((man.get_filename(), text))
}
