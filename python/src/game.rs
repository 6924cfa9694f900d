//! `chesskit.Game`.

use chesskit::{Evaluation, Games, History, NodeId, PgnLayout, PgnOptions, ReadOptions};
use pyo3::{
    exceptions::PyTypeError,
    prelude::*,
    types::{PyString, PyType},
};

use crate::{
    moves::{Move, move_argument},
    node::Node,
    pickling::{Recipe, call},
    position::Position,
    words::{self, bad_argument, value_error},
};

/// A game with its tags, moves, variations and annotations. `str()` is its PGN.
///
/// It is made from the PGN of one game, or from the Position at which it starts. Every move in it
/// is legal. An edit that is refused raises ValueError, and changes nothing.
///
/// >>> game = Game("1. e4 e5 2. Nf3 *")
/// >>> sicilian = game.add_moves(Node.START, "e4 c5")
/// >>> game.add_comment(sicilian, "Sharper")
/// >>> game.to_pgn(strip=["all-tags"]).strip()
/// '1. e4 e5 (1... c5 { Sharper }) 2. Nf3 *'
#[pyclass(module = "chesskit", eq)]
#[derive(PartialEq)]
pub struct Game(pub chesskit::Game);

fn unknown_node() -> PyErr {
    value_error("the move has been removed, or is of another game")
}

impl Game {
    /// The library answers with nothing for a node that the game does not have.
    fn own(&self, node: Node) -> PyResult<NodeId> {
        if self.0.contains(node.0) {
            Ok(node.0)
        } else {
            Err(unknown_node())
        }
    }

    fn position_at(&self, node: NodeId) -> PyResult<chesskit::Position> {
        let position = self.0.position(node);
        position.ok_or_else(unknown_node)
    }
}

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (source = None))]
    fn new(source: Option<&Bound<'_, PyAny>>) -> PyResult<Game> {
        let Some(source) = source else {
            return Ok(Game(chesskit::Game::default()));
        };
        if let Ok(start) = source.cast::<Position>() {
            return Ok(Game(chesskit::Game::new(
                start.try_borrow()?.board().clone(),
            )));
        }
        if let Ok(text) = source.cast::<PyString>() {
            return text.to_str()?.parse().map(Game).map_err(value_error);
        }
        let kind = source.get_type().name()?;
        Err(PyTypeError::new_err(format!(
            "a Game is made from a str or a Position, not {kind}; chesskit.read_games reads files"
        )))
    }

    /// The names and values of the tags, in the order of the file.
    fn tags(&self) -> Vec<(&str, &str)> {
        self.0.tags().collect()
    }

    /// The value of the first tag with this name, or None.
    fn tag(&self, name: &str) -> Option<&str> {
        self.0.tag(name)
    }

    /// Gives a tag one value. FEN, SetUp and Variant are refused, since the moves depend on them.
    fn set_tag(&mut self, name: &str, value: &str) -> PyResult<()> {
        self.0.set_tag(name, value).map_err(value_error)
    }

    /// Removes every tag of this name, and returns the value of the first, or None.
    fn remove_tag(&mut self, name: &str) -> PyResult<Option<String>> {
        self.0.remove_tag(name).map_err(value_error)
    }

    /// Renames a tag in its place, and says whether there was one. It never replaces another.
    fn rename_tag(&mut self, old: &str, new: &str) -> PyResult<bool> {
        self.0.rename_tag(old, new).map_err(value_error)
    }

    /// The result: "1-0", "0-1", "1/2-1/2" or "*".
    fn outcome(&self) -> String {
        self.0.outcome().to_string()
    }

    /// Sets the Result tag and the termination marker, unless the last position says otherwise.
    fn set_outcome(&mut self, outcome: &str) -> PyResult<()> {
        let outcome = words::parse("outcome", outcome)?;
        self.0.set_outcome(outcome).map_err(value_error)
    }

    /// A copy of the position before the first move.
    fn start(&self) -> Position {
        Position(History::new(self.0.start().clone()))
    }

    /// A copy of the position after the last move of the main line.
    fn end(&self) -> PyResult<Position> {
        self.position(self.last_node())
    }

    /// The places of the moves of the main line.
    fn main_nodes(&self) -> Vec<Node> {
        self.0.main_nodes().map(Node).collect()
    }

    /// The last move of the main line, or `Node.START` if it has none.
    fn last_node(&self) -> Node {
        Node(self.0.last_node())
    }

    /// The moves that the game gives after `node`: that of its own line, and then the variations.
    fn next_moves(&self, node: Node) -> PyResult<Vec<Node>> {
        Ok(self
            .0
            .next_moves(self.own(node)?)
            .into_iter()
            .map(Node)
            .collect())
    }

    /// The move that was played before `node`, or for a first move `Node.START`.
    fn parent(&self, node: Node) -> PyResult<Option<Node>> {
        Ok(self.0.parent(self.own(node)?).map(Node))
    }

    /// The move at `node`, or None for `Node.START`.
    fn played(&self, node: Node) -> PyResult<Option<Move>> {
        let node = self.own(node)?;
        let (Some(parent), Some(played)) = (self.0.parent(node), self.0.played(node)) else {
            return Ok(None);
        };
        Move::new(self.position_at(parent)?, played).map(Some)
    }

    /// The move at `node` in standard algebraic notation, or None for `Node.START`.
    fn san(&self, node: Node) -> PyResult<Option<String>> {
        Ok(self.0.san(self.own(node)?))
    }

    /// A copy of the position after `node`, with the moves that lead there.
    fn position(&self, node: Node) -> PyResult<Position> {
        let history = self.0.history(node.0).map(Position);
        history.ok_or_else(unknown_node)
    }

    /// Plays a move after `node`, and returns its place. If another follows, it is a variation.
    fn add_move(&mut self, node: Node, r#move: &Bound<'_, PyAny>) -> PyResult<Node> {
        let played = move_argument(&self.position_at(node.0)?, r#move)?;
        let added = self.0.add_move(node.0, played);
        added.map(Node).map_err(value_error)
    }

    /// Plays moves in SAN or UCI after `node`, and returns the place of the last.
    fn add_moves(&mut self, node: Node, moves: &str) -> PyResult<Node> {
        let added = self.0.add_moves(node.0, moves);
        added.map(Node).map_err(value_error)
    }

    /// Removes a move and all that follows it. Its first alternative takes its place.
    fn remove_move(&mut self, node: Node) -> PyResult<()> {
        self.0.remove_move(node.0).map_err(value_error)
    }

    /// Makes the variation in which `node` lies the first choice where it branches off.
    fn promote_variation(&mut self, node: Node) -> PyResult<()> {
        self.0.promote_variation(node.0).map_err(value_error)
    }

    /// Promotes variations until `node` is in the main line.
    fn promote_to_main_line(&mut self, node: Node) -> PyResult<()> {
        self.0.promote_to_main_line(node.0).map_err(value_error)
    }

    /// The comments after `node`, with their commands such as [%clk 0:05:00].
    fn comments(&self, node: Node) -> PyResult<Vec<&str>> {
        Ok(self.0.comments(self.own(node)?).collect())
    }

    /// The comments before `node`, if it is the first move of the game or of a variation.
    fn comments_before(&self, node: Node) -> PyResult<Vec<&str>> {
        Ok(self.0.comments_before(self.own(node)?).collect())
    }

    /// The seconds that the mover has left, by [%clk] or an engine's comment, or None.
    fn clock(&self, node: Node) -> PyResult<Option<f64>> {
        let clock = self.0.clock(self.own(node)?);
        Ok(clock.map(|left| left.as_millis() as f64 / 1000.0))
    }

    /// The score after `node` from White's side: ("cp", centipawns), ("mate", moves) or None.
    fn evaluation(&self, node: Node) -> PyResult<Option<(&'static str, i64)>> {
        let evaluation = self.0.evaluation(self.own(node)?);
        Ok(evaluation.map(|evaluation| match evaluation {
            Evaluation::Centipawns(count) => ("cp", count),
            Evaluation::MateIn(moves) => ("mate", moves),
        }))
    }

    /// Adds a comment after those that `node` has.
    fn add_comment(&mut self, node: Node, text: &str) -> PyResult<()> {
        self.0.add_comment(node.0, text).map_err(value_error)
    }

    /// Adds a comment directly before a move.
    fn add_comment_before(&mut self, node: Node, text: &str) -> PyResult<()> {
        self.0.add_comment_before(node.0, text).map_err(value_error)
    }

    /// Removes the comments after `node` and, if it starts a variation, those before it.
    fn clear_comments(&mut self, node: Node) -> PyResult<()> {
        self.0.clear_comments(node.0).map_err(value_error)
    }

    /// The numeric annotation glyphs of a move: ! is 1, ? is 2, and so on.
    fn nags(&self, node: Node) -> PyResult<Vec<u16>> {
        Ok(self.0.nags(self.own(node)?).collect())
    }

    /// Gives a move a NAG, unless it has that one.
    fn add_nag(&mut self, node: Node, nag: u8) -> PyResult<()> {
        self.0.add_nag(node.0, nag).map_err(value_error)
    }

    /// Takes a NAG from a move, if it has it.
    fn remove_nag(&mut self, node: Node, nag: u16) -> PyResult<()> {
        self.0.remove_nag(node.0, nag).map_err(value_error)
    }

    /// The game as PGN. The arguments are the options of `chesskit fmt`.
    #[pyo3(signature = (
        *, width = None, layout = "wrapped", notation = "san", language = "en", strip = None,
        fen_comments = false, ep_mode = None, castling = None
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
    fn to_pgn(
        &self,
        width: Option<usize>,
        layout: &str,
        notation: &str,
        language: &str,
        strip: Option<Vec<String>>,
        fen_comments: bool,
        ep_mode: Option<&str>,
        castling: Option<&str>,
    ) -> PyResult<String> {
        let mut options = PgnOptions::default()
            .layout(words::parse("layout", layout)?)
            .notation(words::parse("notation", notation)?)
            .fen_comments(fen_comments)
            .language(language)
            .map_err(|error| bad_argument("language", error))?;
        if let Some(width) = width {
            options = options.width(width);
        }
        for part in strip.unwrap_or_default() {
            options = options.strip(words::parse("strip", &part)?);
        }
        if let Some(mode) = ep_mode {
            options = options.en_passant(words::parse("ep_mode", mode)?);
        }
        if let Some(style) = castling {
            options = options.castling(words::parse("castling", style)?);
        }
        Ok(self.0.to_pgn(&options))
    }

    /// An equal game that can be edited by itself. The nodes of this one hold for it too.
    fn copy(&self) -> Game {
        Game(self.0.clone())
    }

    fn __copy__(&self) -> Game {
        self.copy()
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Game {
        self.copy()
    }

    // The PGN that `str()` gives would add and sort tags, and refill the lines of comments.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Recipe<'py>> {
        let mut text = String::new();
        for (name, value) in self.0.tags() {
            let escaped = value.replace('\\', r"\\").replace('"', r#"\""#);
            text += &format!("[{name} \"{escaped}\"]\n");
        }
        let pgn = self
            .0
            .to_pgn(&PgnOptions::default().layout(PgnLayout::Lines));
        text += &pgn[pgn.find("\n\n").unwrap_or(0)..];
        call(&py.get_type::<Game>(), "_restore", (text, self.start()))
    }

    // `start` has the rules, which a reader's options may have given in place of a tag.
    #[classmethod]
    fn _restore(_class: &Bound<'_, PyType>, text: &str, start: &Position) -> PyResult<Game> {
        let options = ReadOptions::default().language("en").map_err(value_error)?;
        let options = options.variant(start.board().variant());
        let options = options.chess960(start.board().is_chess960());
        let game = Games::with_options(text.as_bytes(), options).next();
        let game = game.ok_or_else(|| value_error("the pickle holds no game"))?;
        game.map(Game).map_err(value_error)
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        let [white, black] = ["White", "Black"].map(|name| self.0.tag(name).unwrap_or("?"));
        let (outcome, plies) = (self.0.outcome(), self.0.main_nodes().count());
        format!("<chesskit.Game {white} vs {black}, {outcome}, {plies} plies>")
    }
}
