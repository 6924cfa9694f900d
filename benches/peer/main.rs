//! `peer replay FILE` plays every main line with pgn-reader and shakmaty. `peer fens FILE` also prints each position.

use std::{
    fs::File,
    io::{self, Write},
    ops::ControlFlow,
};

use pgn_reader::{RawTag, Reader, SanPlus, Visitor};
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position, fen::Fen};

struct Player {
    /// The FENs that have not been printed yet, if any are wanted.
    fens: Option<Vec<u8>>,
}

impl Visitor for Player {
    type Tags = Option<Chess>;
    type Movetext = Chess;
    type Output = ();

    fn begin_tags(&mut self) -> ControlFlow<(), Option<Chess>> {
        ControlFlow::Continue(Some(Chess::default()))
    }

    fn tag(&mut self, start: &mut Option<Chess>, name: &[u8], value: RawTag<'_>) -> ControlFlow<()> {
        if name == b"FEN" {
            *start =
                Fen::from_ascii(value.as_bytes()).ok().and_then(|fen| fen.into_position(CastlingMode::Chess960).ok());
        }
        ControlFlow::Continue(())
    }

    fn begin_movetext(&mut self, start: Option<Chess>) -> ControlFlow<(), Chess> {
        start.map_or(ControlFlow::Break(()), ControlFlow::Continue)
    }

    fn san(&mut self, position: &mut Chess, san: SanPlus) -> ControlFlow<()> {
        match san.san.to_move(position) {
            Ok(legal) => position.play_unchecked(legal),
            Err(_) => return ControlFlow::Break(()),
        }
        if let Some(fens) = &mut self.fens {
            Fen::from_position(position, EnPassantMode::Legal).append_ascii_to(fens);
            fens.push(b'\n');
        }
        ControlFlow::Continue(())
    }

    fn end_game(&mut self, end: Chess) {
        std::hint::black_box(end);
    }
}

fn main() -> io::Result<()> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, job, path] = &arguments[..] else { return Err(io::Error::other("usage: peer replay|fens FILE")) };
    let (mut games, mut player) = (Reader::new(File::open(path)?), Player { fens: (job == "fens").then(Vec::new) });
    while games.read_game(&mut player)?.is_some() {
        if let Some(fens) = player.fens.as_mut().filter(|fens| fens.len() > 1 << 16) {
            io::stdout().write_all(fens)?;
            fens.clear();
        }
    }
    io::stdout().write_all(&player.fens.unwrap_or_default())
}
