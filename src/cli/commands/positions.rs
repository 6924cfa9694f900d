//! `chesskit fen` and `chesskit epd`.

use std::{ops::ControlFlow, path::PathBuf};

use anyhow::{Result, anyhow};
use clap::Args;

use crate::{
    EnPassantMode, Position, api,
    cli::{
        Status,
        args::{At, OutputArgs, ReadArgs, SelectArgs, StyleArgs},
        console,
        drive::{Entry, Job, Run, Sink},
        gate::{Fate, Gate, InvalidArgs, OnInvalid},
        input::{self, Input, Source},
        output::Output,
    },
    lint::{self, Finding, rules},
    query::Selection,
    record::{Fingerprint, Game, Item, PositionLine, Seen},
    syntax::{Language, leaf, pgn},
    write::{self, epd::Keep, fen::FenStyle},
};

/// Write positions as FEN, under a chosen en-passant convention
#[derive(Args)]
#[command(after_help = "\
Examples:
  chesskit fen --ep-mode=legal < positions.fen
  chesskit fen --ep-mode=always --at all game.pgn
  chesskit fen --at 16 --unique --where 'WhiteElo>=2500' games.pgn.zst
  chesskit fen --ep-mode=always startpos --moves 'e4 a6 e5 d5'")]
pub(crate) struct Fen {
    #[command(flatten)]
    common: Common,
}

/// Write positions as EPD, keeping their operations
#[derive(Args)]
#[command(after_help = "\
Examples:
  chesskit epd suite.epd
  chesskit epd --at 8 --unique --no-counters games.pgn -o book.epd
  chesskit epd --where 'id~^WAC' --ep-mode=capturable suite.epd")]
pub(crate) struct Epd {
    /// Do not write the counters as hmvc and fmvn
    #[arg(long, display_order = 4)]
    no_counters: bool,

    #[command(flatten)]
    common: Common,
}

#[derive(Args)]
struct Common {
    /// Files, directories, FENs or `startpos` [default: standard input]
    #[arg(value_name = "INPUT")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    style: StyleArgs,

    /// Which positions of a game, by ply: end, all, N or A..B; 0 is the start
    #[arg(long, value_name = "PLIES", default_value = "end")]
    at: At,

    /// Play these SAN or UCI moves from each position first
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true)]
    moves: Option<String>,

    /// Only the first of each position, ignoring the counters
    #[arg(long)]
    unique: bool,

    /// Drop castling and en-passant rights that the board rules out
    #[arg(long)]
    repair: bool,

    #[command(flatten)]
    invalid: InvalidArgs,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    select: SelectArgs,

    #[command(flatten)]
    read: ReadArgs,
}

impl Fen {
    pub(super) fn run(self) -> Result<Status> {
        self.common.run(Shape::Fen)
    }
}

impl Epd {
    pub(super) fn run(self) -> Result<Status> {
        let is_style_free =
            self.common.style.castling.is_none() && !self.common.read.options().chess960;
        self.common.run(Shape::Epd {
            has_counters: !self.no_counters,
            is_style_free,
        })
    }
}

#[derive(Clone, Copy)]
enum Shape {
    Fen,
    /// If the user has left the style of castling open, it is one that reads back.
    Epd {
        has_counters: bool,
        is_style_free: bool,
    },
}

impl Common {
    fn run(self, shape: Shape) -> Result<Status> {
        let inputs = input::expand(&self.paths, true)?;
        let job = Convert {
            shape,
            style: self.style.style(),
            at: self.at,
            moves: self.moves.as_deref().map_or(Ok(Vec::new()), move_words)?,
            language: self.read.options().language.unwrap_or(Language::ENGLISH),
            is_keyed: self.unique,
            repairs: self.repair,
            keeps_invalid: self.invalid.on_invalid == OnInvalid::Keep,
            selection: self.select.selection(),
            is_limited: self.select.limit.is_some(),
        };
        let holds_games = |input: &&Input| {
            input
                .path()
                .is_some_and(|path| path.to_string_lossy().to_ascii_lowercase().contains(".pgn"))
        };
        let gate = Gate::new(self.invalid.on_invalid, self.select.limit);
        let mut lines = Lines {
            out: self
                .output
                .create_apart_from(inputs.iter().filter(holds_games))?,
            gate,
            seen: self.unique.then(Seen::default),
            has_warned: false,
        };
        let status = Run {
            repair: self.repair,
            ..Run::new(inputs, &self.read)
        }
        .drive(job, &mut lines)?;
        lines.out.finish_unless(status)?;
        Ok(status.max(lines.gate.finish("left out")))
    }
}

/// The moves of `--moves`, which may have numbers, comments and a result among them.
fn move_words(text: &str) -> Result<Vec<String>> {
    pgn::bare_moves(text.as_bytes())
        .map(|word| word.map(|word| String::from_utf8_lossy(word).into_owned()))
        .collect::<Result<_, _>>()
        .map_err(|word| anyhow!("--moves: `{}` is not a move", String::from_utf8_lossy(word)))
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Note {
    fate: Fate,
    may_have_lost_square: bool,
}

#[derive(Clone)]
struct Convert {
    shape: Shape,
    style: FenStyle,
    at: At,
    moves: Vec<String>,
    language: &'static Language,
    /// Whether each line comes after the fingerprint of its position, for `--unique`.
    is_keyed: bool,
    repairs: bool,
    keeps_invalid: bool,
    selection: Selection,
    is_limited: bool,
}

impl Convert {
    #[inline(always)]
    fn write(
        &self,
        data: &mut Vec<u8>,
        position: &Position,
        source: Option<(&PositionLine<'_>, Keep)>,
    ) {
        if self.is_keyed {
            data.extend_from_slice(&Fingerprint::of_position(position).0.to_le_bytes());
        }
        match self.shape {
            Shape::Fen => {
                match source
                    .filter(|(_, keep)| *keep == Keep::All)
                    .and_then(|(line, _)| line.canonical_board())
                {
                    Some(board) => write::fen::fen_with_board(data, board, position, self.style),
                    None => write::fen::fen(data, position, self.style),
                }
            }
            Shape::Epd {
                has_counters,
                is_style_free,
            } => {
                let style = if is_style_free {
                    self.style.self_evident(position)
                } else {
                    self.style
                };
                write::epd::epd(data, position, style, source, has_counters);
            }
        }
        data.push(b'\n');
    }

    /// Writes the positions that `at` chooses on the way through `--moves`.
    fn write_after_moves(
        &self,
        data: &mut Vec<u8>,
        start: &Position,
        line: Option<&PositionLine<'_>>,
        at: &At,
    ) -> Result<(), String> {
        let mut position = start.clone();
        for ply in 0..=self.moves.len() {
            if let Some(word) = ply.checked_sub(1).map(|index| &self.moves[index]) {
                let played = api::parse_move(&position, word, self.language)
                    .map_err(|error| format!("in --moves, {error}"))?;
                position = position.after(played);
            }
            if matches!(at, At::Plies(plies) if plies.contains(&(ply as u32)))
                || (*at == At::End && ply == self.moves.len())
            {
                self.write(
                    data,
                    &position,
                    line.map(|line| (line, if ply == 0 { Keep::All } else { Keep::Labels })),
                );
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn game(
        &self,
        data: &mut Vec<u8>,
        game: &Game<'_>,
        failure: &mut Option<String>,
    ) -> Option<()> {
        let mut write = |position: &Position| match self.moves[..] {
            [] => self.write(data, position, None),
            _ => {
                *failure = failure
                    .take()
                    .or_else(|| self.write_after_moves(data, position, None, &At::End).err())
            }
        };
        let start = game.start().ok()?;
        let At::Plies(plies) = &self.at else {
            return game
                .main_line(&start, |_| {})
                .map(|main_line| write(&main_line.end));
        };
        if plies.contains(&0) {
            write(&start);
        }
        let main_line = game.main_line(&start, |ply| {
            if plies.contains(&ply.number) {
                write(&ply.after);
            }
        });
        main_line.map(drop)
    }

    #[inline(always)]
    fn line(
        &self,
        data: &mut Vec<u8>,
        line: &PositionLine<'_>,
        note: &mut Note,
        failure: &mut Option<String>,
    ) -> Option<()> {
        let position = line.position()?;
        if self.moves.is_empty() {
            note.may_have_lost_square = self.style.en_passant == EnPassantMode::Always
                && position.may_have_lost_en_passant();
            self.write(data, &position, Some((line, Keep::All)));
        } else {
            *failure = self
                .write_after_moves(data, &position, Some(line), &self.at)
                .err();
        }
        Some(())
    }
}

impl Job for Convert {
    type Note = Note;

    fn read_size(&self) -> usize {
        if matches!(&self.at, At::Plies(plies) if plies.end() - plies.start() > 8) {
            96 << 10
        } else {
            256 << 10
        }
    }

    #[inline(always)]
    fn item(&mut self, item: &Item<'_>, _: &Source, data: &mut Vec<u8>) -> (Note, Vec<Finding>) {
        let (start, mut note, mut failure) = (
            data.len(),
            Note {
                fate: Fate::Passed,
                may_have_lost_square: false,
            },
            None,
        );
        let (fate, mut findings) = Fate::of(item, &self.selection, data, |data| match item {
            Item::Game(game) => self.game(data, game, &mut failure).is_some(),
            Item::Position(line) => self.line(data, line, &mut note, &mut failure).is_some(),
            _ => false,
        });
        note.fate = fate;
        if let Some(message) = failure.filter(|_| fate == Fate::Taken) {
            data.truncate(start);
            (note.fate, findings) = (
                Fate::Invalid,
                vec![Finding::new(
                    &rules::moves::ILLEGAL_MOVE,
                    rules::input::first_line(item.text()),
                    message,
                )],
            );
        }
        if note.fate == Fate::Invalid && self.keeps_invalid && item.is_record() {
            copy_as_one_line(data, item);
        } else if note.fate == Fate::Taken && self.repairs {
            findings = repairs(item);
        }
        (note, findings)
    }

    #[inline(always)]
    fn merges(&self, earlier: &Note, later: &Note) -> bool {
        earlier == later && !self.is_limited
    }
}

/// The rights that `--repair` has dropped.
fn repairs(item: &Item<'_>) -> Vec<Finding> {
    let is_right = |finding: &Finding| {
        [
            &rules::position::STALE_CASTLING,
            &rules::position::INVALID_EN_PASSANT,
        ]
        .contains(&finding.rule)
    };
    match item {
        Item::Game(game) if game.fen().is_none() => Vec::new(),
        _ => lint::check(item, &lint::Settings::default())
            .into_iter()
            .filter(is_right)
            .map(Finding::repaired)
            .collect(),
    }
}

/// A game's lines are joined, so that the output still has one line for each record.
fn copy_as_one_line(data: &mut Vec<u8>, item: &Item<'_>) {
    let lines: Vec<&[u8]> = item
        .text()
        .split(|&byte| leaf::is_line_end(byte))
        .filter(|line| !line.is_empty())
        .collect();
    data.extend_from_slice(&lines.join(&b' '));
    data.push(b'\n');
}

struct Lines {
    out: Output,
    gate: Gate,
    seen: Option<Seen>,
    has_warned: bool,
}

impl Sink<Note> for Lines {
    fn entry(&mut self, entry: Entry<'_, Note>) -> Result<ControlFlow<()>> {
        if self.gate.is_full() {
            return Ok(ControlFlow::Break(()));
        } else if entry.note.may_have_lost_square && !std::mem::replace(&mut self.has_warned, true)
        {
            console::note(
                "a FEN with `-` does not say whether its last move was a double push, so --ep-mode=always leaves it as it is; \
                 only the moves can restore the square",
            );
        }
        let mut fate = entry.note.fate;
        match self.seen.as_mut().filter(|_| fate == Fate::Taken) {
            None => self.out.put(entry.data)?,
            Some(seen) => {
                let (mut rest, mut has_new) = (entry.data, false);
                while let Some((key, after)) = rest.split_first_chunk() {
                    let line;
                    (line, rest) = after
                        .split_at(memchr::memchr(b'\n', after).map_or(after.len(), |end| end + 1));
                    if seen
                        .repeat(Fingerprint(u128::from_le_bytes(*key)), ())
                        .is_none()
                    {
                        has_new = true;
                        self.out.put(line)?;
                    }
                }
                fate = if has_new { fate } else { Fate::Passed };
            }
        }
        Ok(self.gate.pass(fate, &entry))
    }

    fn flush(&mut self) -> Result<ControlFlow<()>> {
        self.out.flush()
    }
}
