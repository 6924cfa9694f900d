//! A game and its plies, borrowed from the text that is being read.

use std::{borrow::Cow, fmt, time::Duration};

use crate::{
    Evaluation, Game, Move, Outcome, ParseError, ParseErrorKind, Position,
    record::{
        self,
        notes::{self, Notes, NotesCache},
    },
    replay::{Ply, Visitor},
    syntax::{
        pgn::{Token, TokenKind},
        text::into_text,
    },
    write::{self, san::MoveStyle},
};

/// A game that has been parsed, but not copied or replayed.
///
/// ```
/// let mut games = chesskit::Games::new("[White \"Alpha\"]\n\n1. e4 d5 2. exd5 *".as_bytes());
/// let summary = games.next_view(|game| {
///     let mut moves = Vec::new();
///     game.for_each_ply(|ply| moves.push(ply.uci()))?;
///     Ok((game.tag("White").map(|name| name.into_owned()), moves.join(" ")))
/// });
/// assert_eq!(summary.unwrap()?, (Some("Alpha".to_owned()), "e2e4 d7d5 e4d5".to_owned()));
/// # Ok::<(), chesskit::ReadError>(())
/// ```
#[derive(Clone, Copy)]
pub struct GameView<'a> {
    game: record::Game<'a>,
}

#[cold]
fn unplayable() -> ParseError {
    ParseError::without_span(ParseErrorKind::Unplayable, "the game cannot be replayed")
}

impl<'a> GameView<'a> {
    #[inline]
    pub(crate) fn new(game: record::Game<'a>) -> GameView<'a> {
        GameView { game }
    }

    /// The game as it is written.
    pub fn text(&self) -> &'a [u8] {
        self.game.text
    }

    /// The value of the first tag with this name.
    pub fn tag(&self, name: &str) -> Option<Cow<'a, str>> {
        let text = self.game.text;
        let tag = self
            .game
            .syntax
            .tags
            .iter()
            .find(|tag| tag.name.of(text) == name.as_bytes())?;
        Some(into_text(tag.text(text)))
    }

    /// The names and values of the tags, in the order of the text.
    pub fn tags(&self) -> impl Iterator<Item = (Cow<'a, str>, Cow<'a, str>)> {
        let text = self.game.text;
        let tags = self.game.syntax.tags.iter();
        tags.map(move |tag| {
            (
                into_text(tag.name.of(text).into()),
                into_text(tag.text(text)),
            )
        })
    }

    /// The result, by the Result tag or else by the termination marker.
    pub fn outcome(&self) -> Outcome {
        self.game.outcome()
    }

    /// The position of the FEN tag, or else the initial one.
    pub fn start(&self) -> Result<Position, ParseError> {
        self.game.start().map_err(|_| unplayable())
    }

    /// Plays through the main line, and gives the final position. After an error, what `each` has
    /// seen must be discarded.
    #[inline]
    pub fn for_each_ply(&self, mut each: impl FnMut(&PlyView<'_>)) -> Result<Position, ParseError> {
        let game = &self.game;
        let cache = &NotesCache::default();
        let main_line = game.main_line(&self.start()?, |ply| each(&PlyView { game, ply, cache }));
        Ok(main_line.ok_or_else(unplayable)?.end)
    }

    /// An owned copy, with its variations, that can be edited.
    pub fn to_game(&self) -> Result<Game, ParseError> {
        Game::from_record(&self.game).ok_or_else(unplayable)
    }

    /// As [`to_game`](GameView::to_game), for showing a broken game: if the main line cannot be
    /// played to its end, the rest of it is kept as text.
    ///
    /// ```
    /// let mut games = chesskit::Games::new("1. e4 e5 2. Ke3 Nc6 *".as_bytes());
    /// let game = games.next_view(|game| game.playable_part()).unwrap()?;
    /// assert_eq!(game.san(game.last_node()).unwrap(), "e5");
    /// # Ok::<(), chesskit::ReadError>(())
    /// ```
    pub fn playable_part(&self) -> Result<Game, ParseError> {
        Game::from_broken_record(&self.game).ok_or_else(unplayable)
    }

    /// The move whose position stands at this byte of the [text](GameView::text), for an editor's
    /// cursor. The moves that can be played count from 1 in the order of the text, variations
    /// included, and 0 is the start.
    ///
    /// ```
    /// let pgn = "1. e4 e5 (1... c5 2. Nf3) 2. Ke3 *";
    /// let places = ["1.", "e5", "1...", "Nf3", "Ke3"].map(|word| pgn.find(word).unwrap());
    /// let mut games = chesskit::Games::new(pgn.as_bytes());
    /// let moves = games.next_view(|game| Ok(places.map(|at| game.move_at(at))));
    /// assert_eq!(moves.unwrap()?, [0, 2, 1, 4, 2]);
    /// # Ok::<(), chesskit::ReadError>(())
    /// ```
    pub fn move_at(&self, offset: usize) -> usize {
        let tokens = &self.game.syntax.tokens;
        let mut cursor = Cursor {
            tokens_before: tokens.partition_point(|token| token.span.start() <= offset),
            ..Cursor::default()
        };
        if let Ok(start) = self.start() {
            self.game.visit_broken(&start, &mut cursor);
        }
        cursor.line.latest
    }
}

/// Follows the lines of a game as far as some token.
#[derive(Default)]
struct Cursor {
    tokens_before: usize,
    moves: usize,
    line: LineEnd,
    parents: Vec<LineEnd>,
}

/// The last two moves of a line, as `GameView::move_at` counts them.
#[derive(Clone, Copy, Default)]
struct LineEnd {
    previous: usize,
    latest: usize,
}

impl Visitor for Cursor {
    fn ply(&mut self, ply: &Ply) {
        if ply.index < self.tokens_before {
            self.moves += 1;
            self.line.previous = std::mem::replace(&mut self.line.latest, self.moves);
        }
    }

    fn token(&mut self, index: usize, token: &Token, _: usize, _: &Position) {
        match token.kind {
            _ if index >= self.tokens_before => {}
            TokenKind::Open => {
                self.parents.push(self.line);
                self.line.latest = self.line.previous;
            }
            TokenKind::Close => self.line = self.parents.pop().unwrap_or_default(),
            _ => {}
        }
    }
}

impl fmt::Debug for GameView<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_map().entries(self.tags()).finish()
    }
}

/// A move of a game's main line. Nothing about it is worked out until it is asked for.
/// [`GameView`] has an example.
#[derive(Clone, Copy)]
pub struct PlyView<'a> {
    game: &'a record::Game<'a>,
    ply: &'a Ply,
    /// What would be slow to work out again for each ply.
    cache: &'a NotesCache,
}

impl<'a> PlyView<'a> {
    /// Its place in the game, from 1.
    #[inline]
    pub fn number(&self) -> u32 {
        self.ply.number
    }

    /// The move.
    #[inline]
    pub fn played(&self) -> Move {
        self.ply.played()
    }

    /// Whether it takes a piece.
    #[inline]
    pub fn is_capture(&self) -> bool {
        self.ply.undo.is_capture()
    }

    /// The position in which it was played.
    #[inline]
    pub fn before(&self) -> Position {
        self.ply.before()
    }

    /// The position that it leads to.
    #[inline]
    pub fn after(&self) -> &Position {
        &self.ply.after
    }

    /// In standard algebraic notation, however the game spelled it.
    pub fn san(&self) -> String {
        write::to_string(|out| MoveStyle::SAN.ply(out, self.ply))
    }

    /// In UCI notation.
    pub fn uci(&self) -> String {
        write::to_string(|out| write::san::uci(out, &self.ply.after, self.ply.played()))
    }

    /// The time that the mover has left, by `[%clk]` or an engine's comment.
    #[inline]
    pub fn clock(&self) -> Option<Duration> {
        Some(Duration::from_millis(self.notes().clock?.try_into().ok()?))
    }

    /// The score of the position that it leads to, by `[%eval]`, `[%evp]` or an engine's comment.
    ///
    /// ```
    /// use chesskit::{Evaluation, Games};
    ///
    /// let pgn = "1. e4! { Best by test [%clk 0:03:00] } e5 {-0.20/13 0.4s} *";
    /// let mut plies = Vec::new();
    /// Games::new(pgn.as_bytes()).next_view(|game| {
    ///     game.for_each_ply(|ply| {
    ///         let seconds = ply.clock().map(|clock| clock.as_secs());
    ///         plies.push((seconds, ply.evaluation(), ply.nags(), ply.comments().count()));
    ///     })
    /// });
    /// assert_eq!(plies[0], (Some(180), None, vec![1], 1));
    /// assert_eq!(plies[1], (None, Some(Evaluation::Centipawns(20)), vec![], 1));
    /// ```
    #[inline]
    pub fn evaluation(&self) -> Option<Evaluation> {
        self.notes().evaluation
    }

    /// Its numeric annotation glyphs. `!` is 1, `?` is 2, and so on.
    pub fn nags(&self) -> Vec<u16> {
        notes::nags(self.game, self.ply)
    }

    /// The comments after it, with their commands such as `[%clk 0:05:00]`.
    pub fn comments(&self) -> impl Iterator<Item = Cow<'a, str>> + use<'a> {
        let comments = notes::comments(self.game, self.ply);
        comments.map(|comment| String::from_utf8_lossy(comment.trim_ascii()))
    }

    #[inline]
    fn notes(&self) -> Notes {
        let (_, mover) = self.ply.undo.move_number();
        Notes::of(self.game, self.ply.index, mover, self.cache)
    }
}

impl fmt::Debug for PlyView<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("PlyView").field(&self.san()).finish()
    }
}

#[cfg(test)]
mod tests {
    use crate::Games;

    #[test]
    fn a_ply_and_a_node_agree_on_whose_a_nag_is() {
        let pgn = "$14 1. e4 $1 ($142 1. d4 $3) $2 {a} $4 e5 2. $5 Nf3 *";
        let wanted = [vec![14, 1, 2, 4], vec![5], vec![]];

        let mut of_plies = Vec::new();
        let read = Games::new(pgn.as_bytes()).next_view(|view| {
            view.for_each_ply(|ply| of_plies.push(ply.nags()))?;
            view.to_game()
        });
        assert_eq!(of_plies, wanted);

        let game = read.unwrap().unwrap();
        let of_nodes = game
            .main_nodes()
            .map(|node| game.nags(node).collect::<Vec<_>>());
        assert_eq!(of_nodes.collect::<Vec<_>>(), wanted);
    }
}
