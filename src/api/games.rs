//! Games, owned, from any reader.

use std::{fmt, io::Read};

use serde::Serialize;

use super::{ReadError, stream::Stream};
use crate::{
    Line, Outcome, Position, lint,
    record::{self, Item, ReadOptions},
    syntax::{sniff::Notation, text::Charset},
    write::tree::tree,
};

/// A game whose main line has been replayed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Game {
    tags: Vec<(String, String)>,
    start: Position,
    end: Position,
    outcome: Outcome,
    main_line: Line,
}

impl Game {
    fn read(game: &record::Game<'_>) -> Option<Game> {
        let start = game.start().ok()?;
        let (main_line, replayed) = tree(game, &start)?;
        let charset = Charset::of(game.text);
        let decode = |bytes: &[u8]| charset.decode(bytes).into_owned();
        let tags = game
            .syntax
            .tags
            .iter()
            .map(|tag| (decode(tag.name.of(game.text)), decode(&tag.text(game.text))))
            .collect();
        Some(Game {
            tags,
            start,
            end: replayed.end,
            outcome: game.outcome(),
            main_line,
        })
    }

    /// The names and values of the tags, in the order of the file.
    pub fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        self.tags
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// The value of the first tag with this name.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags()
            .find(|(known, _)| *known == name)
            .map(|(_, value)| value)
    }

    /// The position of the FEN tag, or else the initial one.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The position after the last move of the main line.
    pub fn end(&self) -> &Position {
        &self.end
    }

    /// The result, by the Result tag or else by the termination marker.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// The moves, with their comments, NAGs and variations.
    pub fn main_line(&self) -> &Line {
        &self.main_line
    }
}

/// The games of a PGN stream, in bounded memory.
///
/// The text may be UTF-8, UTF-16 or Windows-1252, and needs no buffering. Decompress it first. A game whose start or main line
/// is in doubt comes as an error, and the games after it still follow. Lesser faults are not reported here: that is the job of a
/// [`Validator`](crate::Validator).
///
/// ```
/// let pgn = "1. e4 e5 2. Ke3 *\n\n1. d4 {solid} d5 (1... Nf6) *\n";
/// let mut games = chesskit::Games::new(pgn.as_bytes());
///
/// let error = games.next().unwrap().unwrap_err();
/// assert!(error.to_string().starts_with("1:13: error[illegal-move]"));
///
/// let game = games.next().unwrap()?;
/// let moves = &game.main_line().moves;
/// assert_eq!((moves[0].comments[0].as_str(), moves[1].variations[0].moves[0].san.as_str()), ("solid", "Nf6"));
/// # Ok::<(), chesskit::ReadError>(())
/// ```
pub struct Games<R> {
    stream: Stream<R>,
}

impl<R: Read> Games<R> {
    /// Reads nothing until the first game is asked for.
    pub fn new(input: R) -> Games<R> {
        Games {
            stream: Stream::new(
                input,
                Some(Notation::Pgn),
                ReadOptions::default(),
                Stream::<R>::READ_SIZE,
            ),
        }
    }
}

impl<R: Read> Iterator for Games<R> {
    type Item = Result<Game, ReadError>;

    fn next(&mut self) -> Option<Result<Game, ReadError>> {
        loop {
            let read = self.stream.next(|item| {
                match if let Item::Game(game) = item {
                    Game::read(game)
                } else {
                    None
                } {
                    Some(game) => (Some(game), Vec::new()),
                    None => (None, lint::doubts(item)),
                }
            });
            match read.transpose()? {
                Err(error) => return Some(Err(ReadError::Io(error))),
                Ok((Some(game), _)) => return Some(Ok(game)),
                Ok((None, doubts)) => {
                    if let Some(doubt) = doubts.into_iter().next() {
                        return Some(Err(ReadError::Invalid(doubt)));
                    }
                }
            }
        }
    }
}

impl<R> fmt::Debug for Games<R> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Games").finish_non_exhaustive()
    }
}
