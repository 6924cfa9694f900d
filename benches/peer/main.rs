//! `peer replay FILE` plays every main line with pgn-reader and shakmaty, and `peer fens FILE` also
//! prints each position.
//! `peer variants FILE` plays each under the rules of its Variant tag. `peer normalise FILE`
//! rewrites FEN lines.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, BufWriter, Read, Write},
    ops::ControlFlow,
};

use pgn_reader::{RawTag, Reader, SanPlus, Visitor};
use shakmaty::{
    CastlingMode, Chess, EnPassantMode, Position,
    fen::Fen,
    variant::{Variant, VariantPosition},
};

const BUFFER_SIZE: usize = 64 << 10;

fn position_of(fen: &[u8]) -> Option<Chess> {
    Fen::from_ascii(fen)
        .ok()?
        .into_position(CastlingMode::Chess960)
        .ok()
}

fn append_fen(out: &mut Vec<u8>, position: &Chess) {
    Fen::from_position(position, EnPassantMode::Legal).append_ascii_to(out);
    out.push(b'\n');
}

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

    fn tag(
        &mut self,
        start: &mut Option<Chess>,
        name: &[u8],
        value: RawTag<'_>,
    ) -> ControlFlow<()> {
        if name == b"FEN" {
            *start = position_of(value.as_bytes());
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
            append_fen(fens, position);
        }
        ControlFlow::Continue(())
    }

    fn end_game(&mut self, end: Chess) {
        std::hint::black_box(end);
    }
}

fn replay(input: impl Read, prints_fens: bool) -> io::Result<()> {
    let (mut games, mut player) = (
        Reader::new(input),
        Player {
            fens: prints_fens.then(Vec::new),
        },
    );
    while games.read_game(&mut player)?.is_some() {
        if let Some(fens) = player.fens.as_mut().filter(|fens| fens.len() > BUFFER_SIZE) {
            io::stdout().write_all(fens)?;
            fens.clear();
        }
    }
    io::stdout().write_all(&player.fens.unwrap_or_default())
}

/// The generated games of variants have no FEN tags.
struct VariantPlayer;

impl Visitor for VariantPlayer {
    type Tags = Option<Variant>;
    type Movetext = VariantPosition;
    type Output = ();

    fn begin_tags(&mut self) -> ControlFlow<(), Option<Variant>> {
        ControlFlow::Continue(None)
    }

    fn tag(&mut self, rules: &mut Self::Tags, name: &[u8], value: RawTag<'_>) -> ControlFlow<()> {
        if name == b"Variant" {
            *rules = Variant::from_ascii(value.as_bytes()).ok();
        }
        ControlFlow::Continue(())
    }

    fn begin_movetext(&mut self, rules: Self::Tags) -> ControlFlow<(), VariantPosition> {
        ControlFlow::Continue(VariantPosition::new(rules.expect("a known Variant tag")))
    }

    fn san(&mut self, position: &mut VariantPosition, san: SanPlus) -> ControlFlow<()> {
        let legal = san.san.to_move(position).expect("a legal move");
        position.play_unchecked(legal);
        ControlFlow::Continue(())
    }

    fn end_game(&mut self, end: VariantPosition) {
        std::hint::black_box(end);
    }
}

fn replay_variants(file: File) -> io::Result<()> {
    let mut games = Reader::new(file);
    while games.read_game(&mut VariantPlayer)?.is_some() {}
    Ok(())
}

fn normalise(file: File) -> io::Result<()> {
    let mut input = BufReader::with_capacity(BUFFER_SIZE, file);
    let (mut out, mut line) = (
        BufWriter::with_capacity(BUFFER_SIZE, io::stdout().lock()),
        Vec::new(),
    );
    while input.read_until(b'\n', &mut line)? > 0 {
        let position = position_of(line.trim_ascii_end());
        line.clear();
        if let Some(position) = position {
            append_fen(&mut line, &position);
            out.write_all(&line)?;
            line.clear();
        }
    }
    out.flush()
}

fn main() -> io::Result<()> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, job, path] = &arguments[..] else {
        let usage = "usage: peer replay|fens|variants|normalise FILE";
        return Err(io::Error::other(usage));
    };
    let file = File::open(path)?;
    match job.as_str() {
        "normalise" => normalise(file),
        "variants" => replay_variants(file),
        _ if path.ends_with(".zst") => replay(zstd::Decoder::new(file)?, job == "fens"),
        _ => replay(file, job == "fens"),
    }
}
