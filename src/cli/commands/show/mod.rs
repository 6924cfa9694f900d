//! `chesskit show`.

mod facts;
mod svg;
mod terminal;

use std::{num::NonZeroU64, path::PathBuf};

use anyhow::Result;
use clap::Args;

use crate::{
    Color, EnPassantMode, Square,
    cli::{
        Status,
        args::{self, OutputArgs, ReadArgs},
        output::Output,
        pick::{Scene, pick},
    },
};

/// Draw a position and explain its state
#[derive(Args)]
#[command(after_help = "\
Examples:
  chesskit show 'k3r3/8/8/3pP3/8/8/8/4K3 w - d6 0 2'
  chesskit show games.pgn --game 3 --at 24 --flip
  chesskit show startpos --svg board.svg")]
pub(crate) struct Show {
    /// A FEN, `startpos` or a file [default: standard input]
    #[arg(value_name = "INPUT")]
    path: Option<PathBuf>,

    /// Which game or position line, counting from 1
    #[arg(long, value_name = "N", default_value = "1")]
    game: NonZeroU64,

    /// Which ply of the game, where 0 is the start
    #[arg(long, value_name = "PLY", default_value = "end", value_parser = |text: &str| (text != "end").then(|| text.parse()).transpose().map(Ply))]
    at: Ply,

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
    read: ReadArgs,
}

/// `None` is the end.
#[derive(Clone, Copy)]
struct Ply(Option<u32>);

impl Show {
    pub(super) fn run(self) -> Result<Status> {
        let (scene, status) = pick(self.path, &self.read, self.game.get(), self.at.0)?;
        let Some(scene) = scene else {
            return Ok(status);
        };
        let bottom = if self.flip {
            Color::Black
        } else {
            Color::White
        };
        if let Some(path) = &self.svg {
            let out = Output::create(Some(path))?;
            let is_file = out.is_file();
            out.all(svg::draw(&scene, bottom)?)?;
            if !is_file {
                return Ok(status);
            }
        }
        let out = self.output.create()?;
        let palette = out.palette();
        let facts = facts::describe(&scene, self.game.get(), self.ep_mode, palette);
        out.all(format!(
            "{}\n{facts}",
            terminal::draw(&scene, bottom, palette)
        ))?;
        Ok(status)
    }
}

/// Why a square stands out.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Highlight {
    Check,
    EnPassant,
    LastMove,
}

impl Highlight {
    fn of(scene: &Scene, square: Square) -> Option<Highlight> {
        let position = &scene.position;
        let has_moved = scene.last.as_ref().is_some_and(|(_, last)| {
            !last.is_null() && [last.origin(), last.destination()].contains(&square)
        });
        if position.is_check() && square == position.our_king() {
            Some(Highlight::Check)
        } else if position.en_passant_square(EnPassantMode::Always) == Some(square) {
            Some(Highlight::EnPassant)
        } else {
            has_moved.then_some(Highlight::LastMove)
        }
    }
}

fn is_light(square: Square) -> bool {
    crate::board::Bitboard::LIGHT.has(square)
}
