//! `chesskit show`.

use std::{
    num::{NonZeroU64, ParseIntError},
    path::PathBuf,
};

use anyhow::{Result, bail};
use clap::Args;

use crate::{
    Color, EnPassantMode,
    cli::{
        Status,
        args::{self, OutputArgs, ReadArgs, SelectArgs},
        console::BOLD,
        printer::{self, Printer},
        streams,
    },
    jobs::Snapshot,
};

/// Draw a position and explain its state
#[derive(Args)]
#[command(after_help = "\
Examples:
  chesskit show 'k3r3/8/8/3pP3/8/8/8/4K3 w - d6 0 2'
  chesskit show games.pgn --game 3 --at 24 --flip
  chesskit show games.pgn --where 'White~Carlsen' --where Round=3
  chesskit show startpos --moves '1. e4 c5' --svg board.svg")]
pub(crate) struct Show {
    /// A FEN, `startpos` or a file [default: standard input]
    #[arg(value_name = "INPUT")]
    path: Option<PathBuf>,

    /// Which game or position line, counting from 1 among those that are selected
    #[arg(long, value_name = "N", default_value = "1")]
    game: NonZeroU64,

    /// Which ply of the game, where 0 is the start
    #[arg(long, value_name = "PLY", default_value = "end", value_parser = ply)]
    at: Ply,

    /// Play these SAN or UCI moves from there
    #[arg(long)]
    moves: Option<String>,

    /// Also write the board to FILE as SVG; `-` prints only that
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,

    /// Put Black at the bottom
    #[arg(long)]
    flip: bool,

    /// The convention of the FEN that is printed
    #[arg(long, value_name = "MODE", default_value = "legal", value_parser = args::en_passant_mode())]
    ep_mode: EnPassantMode,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    select: SelectArgs,

    #[command(flatten)]
    read: ReadArgs,
}

/// `None` is the end.
#[derive(Clone, Copy)]
struct Ply(Option<u32>);

fn ply(text: &str) -> Result<Ply, ParseIntError> {
    Ok(Ply(if text == "end" {
        None
    } else {
        Some(text.parse()?)
    }))
}

impl Show {
    pub(super) fn run(self) -> Result<Status> {
        let database = self
            .read
            .database(args::inputs_or_fens(self.path.as_slice())?)?;
        let database = self.select.apply(database)?;
        let mut text = Some(self.output.output());
        let mut image = self.svg.as_deref().map(streams::named);
        match &image {
            Some(image) if image.path().is_none() && !self.output.is_given() => text = None,
            Some(image) if image.path() == text.as_ref().and_then(|text| text.path()) => {
                bail!("--svg and -o name the same file");
            }
            None => image = text.take_if(|text| text.extension().as_deref() == Some("svg")),
            Some(_) => {}
        }
        let image = image
            .map(|image| image.create_as("svg", &database))
            .transpose()?;
        let text = text.map(|text| text.create(&database)).transpose()?;

        let (mut printer, database) = Printer::attach(database);
        let (snapshot, report) = Snapshot::of(database, self.game.get(), self.at.0)?;
        printer.end_progress();
        let Some(snapshot) = snapshot else {
            return Ok(printer::status(&report));
        };
        let snapshot = snapshot.play(self.moves.as_deref().unwrap_or_default())?;
        let bottom = if self.flip {
            Color::Black
        } else {
            Color::White
        };
        if let Some(image) = image {
            image.close_with(snapshot.to_svg(bottom))?;
        }
        if let Some(text) = text {
            let palette = self.output.palette();
            let board = snapshot.to_text(bottom, palette.is_colored);
            text.close_with(format!(
                "{board}\n{}",
                snapshot.describe(self.ep_mode, |label| palette.paint(BOLD, label))
            ))?;
        }
        Ok(printer::status(&report))
    }
}
