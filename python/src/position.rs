//! `chesskit.Position`.

use std::sync::Arc;

use chesskit::{Bitboard, CastlingStyle, Color, EnPassantMode, History, Variant};
use pyo3::{exceptions::PyValueError, prelude::*};

use crate::{
    key::RepetitionKey,
    moves::{Move, move_argument},
    perft,
    words::{self, bad_argument, value_error},
};

/// A position, from a FEN or else the start of a game. `str()` is its FEN.
///
/// `variant` is "crazyhouse", "atomic", "antichess", "horde", "racing-kings", "king-of-the-hill"
/// or "three-check". With `chess960`, KQkq name the outermost rooks. A FEN that cannot be read,
/// or from which play is undefined, raises ValueError with the reason.
///
/// It remembers the moves that led to it, for `undo` and `repetitions`. A notebook draws it.
///
/// >>> position = Position()
/// >>> position.play("e4")
/// >>> position.to_fen(ep_mode="always")
/// 'rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1'
#[pyclass(module = "chesskit", eq)]
pub struct Position(pub History);

impl Position {
    pub fn board(&self) -> &chesskit::Position {
        self.0.position()
    }

    /// The position before all moves that it remembers, and those moves.
    fn rewound(&self) -> (chesskit::Position, Vec<chesskit::Move>) {
        let mut history = self.0.clone();
        let mut moves: Vec<_> = std::iter::from_fn(|| history.undo()).collect();
        moves.reverse();
        (history.position().clone(), moves)
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Position) -> bool {
        self.board() == other.board()
    }
}

#[pymethods]
impl Position {
    #[new]
    #[pyo3(signature = (fen = None, *, variant = "standard", chess960 = false))]
    fn new(fen: Option<&str>, variant: &str, chess960: bool) -> PyResult<Position> {
        let variant: Variant = words::parse("variant", variant)?;
        let start = chesskit::Position::initial(variant);
        let position = match (fen, chess960) {
            (None, false) => Ok(start),
            (Some(fen), false) => chesskit::Position::from_variant_fen(variant, fen),
            (_, true) if variant != Variant::Standard => {
                let reason = "in a variant, give the castling rights as file letters instead";
                return Err(bad_argument("chess960", reason));
            }
            (None, true) => chesskit::Position::from_chess960_fen(&start.to_string()),
            (Some(fen), true) => chesskit::Position::from_chess960_fen(fen),
        };
        Ok(Position(History::new(position.map_err(value_error)?)))
    }

    /// The FEN. `ep_mode` is "legal", "capturable" or "always"; `castling` is "xfen" or "shredder".
    #[pyo3(signature = (ep_mode = "legal", castling = "xfen"))]
    fn to_fen(&self, ep_mode: &str, castling: &str) -> PyResult<String> {
        let castling = words::parse("castling", castling)?;
        Ok(self
            .board()
            .to_fen(words::parse("ep_mode", ep_mode)?, castling))
    }

    /// The legal move that SAN or UCI names. Otherwise ValueError says why there is none.
    fn parse_move(&self, text: &str) -> PyResult<Move> {
        Move::new(
            self.board().clone(),
            self.board().parse_move(text).map_err(value_error)?,
        )
    }

    /// Plays a Move, or its SAN or UCI. An illegal one raises ValueError, and changes nothing.
    fn play(&mut self, r#move: &Bound<'_, PyAny>) -> PyResult<()> {
        let played = move_argument(self.board(), r#move)?;
        self.0.play(played).map_err(value_error)
    }

    /// Takes back the last move and returns it. If there is none, it raises ValueError.
    fn undo(&mut self) -> PyResult<Move> {
        let played = self.0.undo();
        let played = played.ok_or_else(|| value_error("there is no move to take back"))?;
        Move::new(self.board().clone(), played)
    }

    /// The moves that led here, in the order in which they were played.
    fn moves(&self) -> PyResult<Vec<Move>> {
        let (mut position, played) = self.rewound();
        let mut moves = Vec::new();
        for played in played {
            moves.push(Move::new(position.clone(), played)?);
            position.play(played).map_err(value_error)?;
        }
        Ok(moves)
    }

    /// How often the position has stood, this time included.
    fn repetitions(&self) -> usize {
        self.0.repetitions()
    }

    /// Whether a Move, or its SAN or UCI, can be played.
    fn is_legal(&self, r#move: &Bound<'_, PyAny>) -> PyResult<bool> {
        match move_argument(self.board(), r#move) {
            Ok(played) => Ok(self.board().is_legal(played)),
            Err(error) if error.is_instance_of::<PyValueError>(r#move.py()) => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// Whether a legal move takes a piece, en passant included.
    fn is_capture(&self, r#move: &Bound<'_, PyAny>) -> PyResult<bool> {
        let played = move_argument(self.board(), r#move)?;
        self.board().clone().play(played).map_err(value_error)?;
        Ok(self.board().is_capture(played))
    }

    /// Whether a legal move checks the enemy king.
    fn gives_check(&self, r#move: &Bound<'_, PyAny>) -> PyResult<bool> {
        let played = move_argument(self.board(), r#move)?;
        self.board().gives_check(played).map_err(value_error)
    }

    /// A move in standard algebraic notation, with its + or #.
    fn san(&self, r#move: &Bound<'_, PyAny>) -> PyResult<String> {
        let played = move_argument(self.board(), r#move)?;
        self.board().san(played).map_err(value_error)
    }

    /// A move in UCI notation. In Chess960, castling is the king taking its rook.
    fn uci(&self, r#move: &Bound<'_, PyAny>) -> PyResult<String> {
        let played = move_argument(self.board(), r#move)?;
        self.board().uci(played).map_err(value_error)
    }

    /// Every legal move.
    fn legal_moves(&self) -> PyResult<Vec<Move>> {
        let moves = self.board().legal_moves().into_iter();
        let before = Arc::new(self.board().clone());
        moves
            .map(|legal| Move::new(Arc::clone(&before), legal))
            .collect()
    }

    /// The number of move sequences of exactly `depth` plies, which may be up to 32.
    fn perft(&self, py: Python<'_>, depth: u32) -> PyResult<u64> {
        perft::count(py, self.board(), depth)
    }

    /// The side to move: "white" or "black".
    fn turn(&self) -> &'static str {
        self.board().turn().name()
    }

    /// The colour and the kind of the piece on a square, such as ("white", "pawn"), or None.
    fn piece_at(&self, square: &str) -> PyResult<Option<(&'static str, &'static str)>> {
        let piece = self.board().piece_at(words::parse("square", square)?);
        Ok(piece.map(|piece| {
            let color = piece.color().name();
            (color, piece.role().name())
        }))
    }

    /// The squares of the pieces, from a1 to h8. A colour or a kind, such as "pawn", narrows them.
    #[pyo3(signature = (color = None, role = None))]
    fn pieces(&self, color: Option<&str>, role: Option<&str>) -> PyResult<Vec<String>> {
        let board = self.board();
        let mut squares = board.occupied();
        if let Some(color) = color {
            squares &= board.occupied_by(color_argument(color)?);
        }
        if let Some(role) = role {
            let role = words::parse("role", role)?;
            squares &= board.pieces(Color::White, role) | board.pieces(Color::Black, role);
        }
        Ok(names(squares))
    }

    /// The square of a side's king, or None in a variant where it has none or several.
    fn king(&self, color: &str) -> PyResult<Option<String>> {
        let king = self.board().king(color_argument(color)?);
        Ok(king.map(|square| square.to_string()))
    }

    /// The squares of one side's pieces that attack or defend a square, even if they are pinned.
    fn attackers(&self, color: &str, square: &str) -> PyResult<Vec<String>> {
        let square = words::parse("square", square)?;
        Ok(names(
            self.board().attackers(color_argument(color)?, square),
        ))
    }

    /// The squares that the piece on a square attacks or defends, even if it is pinned.
    fn attacks(&self, square: &str) -> PyResult<Vec<String>> {
        Ok(names(self.board().attacks(words::parse("square", square)?)))
    }

    /// The squares of the pieces that give check to the side to move.
    fn checkers(&self) -> Vec<String> {
        names(self.board().checkers())
    }

    /// The squares of one side's pieces that are pinned to their king.
    fn pinned(&self, color: &str) -> PyResult<Vec<String>> {
        Ok(names(self.board().pinned(color_argument(color)?)))
    }

    /// The square of the enemy piece that pins the piece on a square to its king, or None.
    fn pinner(&self, square: &str) -> PyResult<Option<String>> {
        let pinner = self.board().pinner(words::parse("square", square)?);
        Ok(pinner.map(|square| square.to_string()))
    }

    /// Whether the side to move is mated.
    fn is_checkmate(&self) -> bool {
        self.board().is_checkmate()
    }

    /// Whether the side to move has no legal move, and is not in check.
    fn is_stalemate(&self) -> bool {
        self.board().is_stalemate()
    }

    /// Whether the side to move is in check.
    fn is_check(&self) -> bool {
        self.board().is_check()
    }

    /// How the game stands, such as "checkmate", "insufficient-material" or "repetition", or None.
    fn ending(&self) -> Option<String> {
        self.0.ending().map(|ending| ending.to_string())
    }

    /// "1-0", "0-1" or "1/2-1/2" if the game is over without a claim, and otherwise None.
    ///
    /// The draws are stalemate, insufficient material, 75 moves and fivefold repetition.
    fn outcome(&self) -> Option<String> {
        self.0.outcome().map(|outcome| outcome.to_string())
    }

    /// The en-passant square under a convention, or None.
    #[pyo3(signature = (ep_mode = "legal"))]
    fn en_passant_square(&self, ep_mode: &str) -> PyResult<Option<String>> {
        let square = self
            .board()
            .en_passant_square(words::parse("ep_mode", ep_mode)?);
        Ok(square.map(|square| square.to_string()))
    }

    /// Whether "white" or "black" keeps the right to castle on the "king" or "queen" side.
    fn has_castling_right(&self, color: &str, side: &str) -> PyResult<bool> {
        Ok(self.castling_rook(color, side)?.is_some())
    }

    /// The square of the rook with which a side may still castle, or None.
    fn castling_rook(&self, color: &str, side: &str) -> PyResult<Option<String>> {
        let color = color_argument(color)?;
        let side = words::parse("side", side)?;
        let rook = self.board().castling_rook(color, side);
        Ok(rook.map(|square| square.to_string()))
    }

    /// The plies since the last capture or pawn move.
    fn halfmove_clock(&self) -> u32 {
        self.board().halfmove_clock()
    }

    /// The number of the move, from 1.
    fn fullmove_number(&self) -> u32 {
        self.board().fullmove_number()
    }

    /// The 64-bit key under which Polyglot opening books keep the position.
    fn polyglot_key(&self) -> u64 {
        self.board().polyglot_key()
    }

    /// A hashable value that is equal for positions that are the same under the repetition rule.
    fn repetition_key(&self) -> RepetitionKey {
        RepetitionKey(self.board().repetition_key().map(u64::to_le_bytes))
    }

    /// Whether castling follows the rules of Chess960.
    fn is_chess960(&self) -> bool {
        self.board().is_chess960()
    }

    /// The name of the rules: "standard", "crazyhouse" and so on.
    fn variant(&self) -> String {
        self.board().variant().to_string()
    }

    /// How many pieces of a kind, such as "knight", a side can drop in Crazyhouse.
    fn pocket(&self, color: &str, role: &str) -> PyResult<u8> {
        let color = color_argument(color)?;
        let role = words::parse("role", role)?;
        Ok(self.board().pocket(color, role))
    }

    /// How many checks a side has given in Three-check.
    fn checks_given(&self, color: &str) -> PyResult<u8> {
        let color = color_argument(color)?;
        Ok(self.board().checks_given(color))
    }

    /// An SVG image of the board, with this side at the bottom and the last move marked.
    #[pyo3(signature = (bottom = "white"))]
    fn to_svg(&self, bottom: &str) -> PyResult<String> {
        Ok(self.0.to_svg(words::parse("bottom", bottom)?))
    }

    fn _repr_svg_(&self) -> String {
        self.0.to_svg(Color::White)
    }

    /// An equal position, with the same earlier moves, that can be played on by itself.
    fn copy(&self) -> Position {
        Position(self.0.clone())
    }

    fn __copy__(&self) -> Position {
        self.copy()
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Position {
        self.copy()
    }

    // For `pickle`: the start in the form that keeps all that a FEN may not show, and then a line
    // for each move.
    fn __getstate__(&self) -> PyResult<String> {
        let (start, moves) = self.rewound();
        let mut lines = vec![serde_json::to_string(&start).map_err(value_error)?];
        lines.extend(moves.iter().map(ToString::to_string));
        Ok(lines.join("\n"))
    }

    fn __setstate__(&mut self, state: &str) -> PyResult<()> {
        let mut lines = state.lines();
        let start = serde_json::from_str(lines.next().unwrap_or_default());
        let mut history = History::new(start.map_err(value_error)?);
        for text in lines {
            let played = history.position().parse_move(text).map_err(value_error)?;
            history.play(played).map_err(value_error)?;
        }
        self.0 = history;
        Ok(())
    }

    fn __str__(&self) -> String {
        self.board().to_string()
    }

    fn __repr__(&self) -> String {
        let (castling, option) = match self.board().variant() {
            Variant::Standard if self.board().is_chess960() => {
                (CastlingStyle::XFen, ", chess960=True".to_owned())
            }
            Variant::Standard => (CastlingStyle::XFen, String::new()),
            other if self.board().is_chess960() => {
                (CastlingStyle::Shredder, format!(", variant='{other}'"))
            }
            other => (CastlingStyle::XFen, format!(", variant='{other}'")),
        };
        let fen = self.board().to_fen(EnPassantMode::Always, castling);
        format!("Position('{fen}'{option})")
    }
}

fn color_argument(word: &str) -> PyResult<Color> {
    words::parse("color", word)
}

fn names(squares: Bitboard) -> Vec<String> {
    squares.map(|square| square.to_string()).collect()
}
