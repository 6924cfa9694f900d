//! `chesskit edit`.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::{ArgGroup, Args};

use crate::{
    cli::{
        Status,
        args::{self, OutputArgs, ReadArgs, RecodeArgs, SelectArgs},
        console,
        printer::Printer,
    },
    jobs::{self, Revision, counted},
};

/// Change tags and results, leaving every other byte as it is
#[derive(Args)]
#[command(group = ArgGroup::new("change").required(true).multiple(true), after_help = "\
The changes are made in the order of their list above. Games that are not selected are copied.

Examples:
  chesskit edit --map player=names.tsv --write games/
  chesskit edit --set 'Event=Club Championship' --where 'Date=2024' --diff games.pgn
  chesskit edit --opening --fix-results games.pgn -o named.pgn")]
pub(crate) struct Edit {
    /// Files or directories [default: standard input]
    #[arg(value_name = "INPUT")]
    paths: Vec<PathBuf>,

    /// Print what would change, as a patch
    #[arg(long)]
    diff: bool,

    /// Replace each file that changes, atomically
    #[arg(long, conflicts_with_all = ["diff", "output"])]
    write: bool,

    #[command(flatten)]
    recode: RecodeArgs,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    changes: Changes,

    #[command(flatten)]
    select: SelectArgs,

    #[command(flatten)]
    read: ReadArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Changing")]
#[group(skip)]
struct Changes {
    /// Remove these tags; repeatable
    #[arg(long, value_name = "TAG", value_delimiter = ',', group = "change")]
    drop_tag: Vec<String>,

    /// Give a tag another name; repeatable
    #[arg(long, value_name = "OLD=NEW", value_parser = pair, group = "change")]
    rename_tag: Vec<(String, String)>,

    /// Replace values by a CSV or TSV table of two columns, old and new; `player` is White and
    /// Black; repeatable
    #[arg(long, value_name = "TAG=FILE", value_parser = pair, group = "change")]
    map: Vec<(String, String)>,

    /// Give a tag this value, and add it where it is missing; repeatable
    #[arg(long, value_name = "TAG=VALUE", value_parser = pair, group = "change")]
    set: Vec<(String, String)>,

    /// Name the opening in the ECO and Opening tags, and drop Variation and SubVariation
    #[arg(long, group = "change")]
    opening: bool,

    /// Write the PlyCount tag
    #[arg(long, group = "change")]
    ply_count: bool,

    /// Make the Result tag and the result after the moves agree: by mate or stalemate, or else by
    /// whichever is not `*`
    #[arg(long, group = "change")]
    fix_results: bool,
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("there is no `=` in it")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

impl Edit {
    pub(super) fn run(self) -> Result<Status> {
        let inputs = args::inputs(&self.paths)?;

        let mut job = self.changes.job()?;
        job.to_utf8 = self.recode.to_utf8();
        let mut output = self.output.output();
        if self.write {
            job.revision = Some(Revision::Write);
        } else if self.diff {
            job.revision = Some(Revision::Diff);
            output = self.output.patch_output();
        }
        let (mut printer, database) =
            Printer::attach(self.select.apply(self.read.database(inputs)?)?);
        let report = job.run(database, output)?;
        printer.end_progress();
        let games = format!("{} of {}", report.changed, counted(report.records, "game"));
        if self.write {
            let files = counted(report.files, "file");
            console::note(format_args!("{games} changed, {files} rewritten"));
        } else if self.diff {
            console::note(format_args!("{games} would change"));
        } else {
            console::note(format_args!("{games} changed"));
        }
        Ok(printer.finish(&report, "not edited, or only in part"))
    }
}

impl Changes {
    fn job(self) -> Result<jobs::Edit> {
        let trimmed = |name: &String| name.trim().to_owned();
        let renames = self.rename_tag.iter();
        let mut job = jobs::Edit::default();
        job.drop_tags = self.drop_tag.iter().map(trimmed).collect();
        job.rename_tags = renames
            .map(|(old, new)| (old.clone(), trimmed(new)))
            .collect();
        for (tag, path) in self.map {
            job.map_file(&tag, path)
                .map_err(|error| anyhow!("--map: {error}"))?;
        }
        job.set = self.set;
        job.opening = self.opening;
        job.ply_count = self.ply_count;
        job.fix_results = self.fix_results;
        Ok(job)
    }
}
