//! Games, owned, from any reader.

use std::{fmt, io::Read, str::FromStr};

use super::{
    GameView, ParseError, ParseErrorKind, ReadError, ReadOptions, position::unknown, stream::Stream,
};
use crate::{
    Game, NodeId, PgnOptions,
    game::unknown_node,
    lint,
    record::{self, Item, Items},
    syntax::{Span, leaf, pgn, sniff::Notation, text::excerpt},
};

impl Game {
    /// Plays moves after `node`, each as [`add_move`](Game::add_move) does, and returns the place
    /// of the last. If one cannot be played, none is added.
    ///
    /// They may be in SAN or UCI. Numbers and annotations among them are ignored.
    pub fn add_moves(&mut self, node: NodeId, moves: &str) -> Result<NodeId, ParseError> {
        let mut position = self.position(node).ok_or_else(unknown_node)?;
        let mut line = Vec::new();
        for word in pgn::bare_moves(moves.as_bytes()) {
            // Each word is a slice of `moves`, so its address gives its place.
            let (Ok(text) | Err(text)) = word;
            let start = text.as_ptr().addr().saturating_sub(moves.as_ptr().addr());
            let span = start..start + text.len();
            if word.is_err() {
                let message = format!("`{}` is not a move", excerpt(text));
                return Err(ParseError::syntax(span, message));
            }
            let played = position
                .parse_move(&String::from_utf8_lossy(text))
                .map_err(|error| ParseError::new(error.kind(), span, error.to_string()))?;
            position.apply(played);
            line.push(played);
        }
        line.into_iter()
            .try_fold(node, |node, played| self.add_move(node, played))
    }
}

/// Takes exactly one game, with or without tags. Remarks before and after it are ignored.
impl FromStr for Game {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Game, ParseError> {
        let mut items = Items::default();
        let mut found = None;
        let mut offset = 0;
        while offset < text.len() {
            let rest = &text.as_bytes()[offset..];
            let mut item = items.first(rest, Notation::Pgn, record::ReadOptions::default());
            let end = offset + item.text().len();
            if let Item::Game(record) = &mut item
                && leaf::skip_blank(&text.as_bytes()[end..]).is_empty()
            {
                record.site = record::Site::Last;
            }
            let game = match &item {
                Item::Game(_) if found.is_some() => {
                    let message = "there is more than one game".to_owned();
                    return Err(ParseError::syntax(offset..end, message));
                }
                Item::Game(record) => Game::from_record(record),
                _ => None,
            };
            if game.is_some() {
                found = game;
            } else if let Some(mut finding) = lint::fatal_findings(&item).into_iter().next() {
                finding.span = finding.span.within(Span::new(offset, end));
                return Err(ParseError::from_finding(finding));
            }
            offset = end;
        }
        found.ok_or_else(|| unknown(text, "a game"))
    }
}

impl PgnOptions {
    /// The language of the piece letters, by a code such as `de`. The default is `en`.
    pub fn language(mut self, code: &str) -> Result<PgnOptions, ParseError> {
        self.style.moves.language = super::options::language(code)?;
        Ok(self)
    }
}

/// The games of a PGN stream, in bounded memory.
///
/// The text may be in any common encoding, and needs no buffering. Decompress it first. A
/// game whose start or main line cannot be replayed comes as an error, and the games after it still
/// follow. Lesser faults are not reported here: that is the job of a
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
/// let d4 = game.main_nodes().next().unwrap();
/// assert!(game.comments(d4).eq(["solid"]));
/// assert_eq!(game.san(game.next_moves(d4)[1]).unwrap(), "Nf6");
/// # Ok::<(), chesskit::ReadError>(())
/// ```
pub struct Games<R> {
    stream: Stream<R>,
}

impl<R: Read> Games<R> {
    /// Reads nothing until the first game is asked for.
    pub fn new(input: R) -> Games<R> {
        Games::with_options(input, ReadOptions::default())
    }

    /// As [`new`](Games::new), with an encoding, a language or other rules. The input is always
    /// PGN.
    pub fn with_options(input: R, options: ReadOptions) -> Games<R> {
        let stream = Stream::new(input, options.pgn(), Stream::<R>::READ_SIZE);
        Games { stream }
    }

    /// Lends the next game to `work`, which is quicker than taking it from the iterator. If `work`
    /// finds it unplayable, the error says why. [`GameView`] has an example.
    pub fn next_view<T>(
        &mut self,
        mut work: impl FnMut(&GameView<'_>) -> Result<T, ParseError>,
    ) -> Option<Result<T, ReadError>> {
        loop {
            let read = self.stream.next(|item| {
                if let Item::Game(game) = item {
                    match work(&GameView::new(*game)) {
                        Err(error) if error.kind() == ParseErrorKind::Unplayable => {}
                        done => return (Some(done), Vec::new()),
                    }
                }
                (None, lint::fatal_findings(item))
            });
            match read.transpose()? {
                Err(error) => return Some(Err(ReadError::Io(error))),
                Ok((Some(done), _)) => return Some(done.map_err(ReadError::Work)),
                Ok((None, reasons)) => {
                    if let Some(reason) = reasons.into_iter().next() {
                        return Some(Err(ReadError::Invalid(reason)));
                    }
                }
            }
        }
    }
}

impl<R: Read> Iterator for Games<R> {
    type Item = Result<Game, ReadError>;

    fn next(&mut self) -> Option<Result<Game, ReadError>> {
        self.next_view(|game| game.to_game())
    }
}

impl<R> fmt::Debug for Games<R> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Games").finish_non_exhaustive()
    }
}
