//! `chesskit.Position`.

use chesskit::{CastlingStyle, EnPassantMode, Variant};
use pyo3::prelude::*;

use crate::{
    moves::{Move, move_argument},
    words::{self, bad_argument, value_error},
};

/// `perft` counts this many plies without a look at Ctrl-C: some milliseconds of work.
const UNINTERRUPTED_DEPTH: u8 = 4;
/// Far more than can be counted, and few enough for any thread's stack.
const MAX_PERFT_DEPTH: u32 = 32;

/// A position, from a FEN or else the start of a game. `str()` is its FEN.
///
/// `variant` is "crazyhouse", "atomic", "antichess", "horde", "racing-kings", "king-of-the-hill"
/// or "three-check". With `chess960`, KQkq name the outermost rooks. A FEN that cannot be read,
/// or from which play is undefined, raises ValueError with the reason.
///
/// >>> position = Position()
/// >>> position.play("e4")
/// >>> position.to_fen(ep_mode="always")
/// 'rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1'
#[pyclass(module = "chesskit", eq)]
#[derive(PartialEq)]
pub struct Position(pub chesskit::Position);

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
        position.map(Position).map_err(value_error)
    }

    /// The FEN. `ep_mode` is "legal", "capturable" or "always"; `castling` is "xfen" or "shredder".
    #[pyo3(signature = (ep_mode = "legal", castling = "xfen"))]
    fn to_fen(&self, ep_mode: &str, castling: &str) -> PyResult<String> {
        let castling = words::meaning("castling", castling, words::CASTLING_STYLES)?;
        Ok(self.0.to_fen(words::parse("ep_mode", ep_mode)?, castling))
    }

    /// The legal move that SAN or UCI names. Otherwise ValueError says why there is none.
    fn parse_move(&self, text: &str) -> PyResult<Move> {
        Move::new(&self.0, self.0.parse_move(text).map_err(value_error)?)
    }

    /// Plays a Move, or its SAN or UCI. An illegal one raises ValueError, and changes nothing.
    fn play(&mut self, r#move: &Bound<'_, PyAny>) -> PyResult<()> {
        let played = move_argument(&self.0, r#move)?;
        self.0.play(played).map_err(value_error)
    }

    /// A move in standard algebraic notation, with its + or #.
    fn san(&self, r#move: &Bound<'_, PyAny>) -> PyResult<String> {
        let played = move_argument(&self.0, r#move)?;
        self.0.san(played).map_err(value_error)
    }

    /// A move in UCI notation. In Chess960, castling is the king taking its rook.
    fn uci(&self, r#move: &Bound<'_, PyAny>) -> PyResult<String> {
        let played = move_argument(&self.0, r#move)?;
        self.0.uci(played).map_err(value_error)
    }

    /// Every legal move.
    fn legal_moves(&self) -> PyResult<Vec<Move>> {
        let moves = self.0.legal_moves().into_iter();
        moves.map(|legal| Move::new(&self.0, legal)).collect()
    }

    /// The number of move sequences of exactly `depth` plies, which may be up to 32.
    fn perft(&self, py: Python<'_>, depth: u32) -> PyResult<u64> {
        if depth > MAX_PERFT_DEPTH {
            let reason = format!("the most is {MAX_PERFT_DEPTH}");
            return Err(bad_argument("depth", reason));
        }
        perft(py, &self.0, depth as u8)
    }

    /// The side to move: "white" or "black".
    fn turn(&self) -> &'static str {
        words::word(self.0.turn(), words::COLORS)
    }

    /// The colour and the kind of the piece on a square, such as ("white", "pawn"), or None.
    fn piece_at(&self, square: &str) -> PyResult<Option<(&'static str, &'static str)>> {
        let piece = self.0.piece_at(words::parse("square", square)?);
        Ok(piece.map(|piece| {
            let color = words::word(piece.color(), words::COLORS);
            (color, words::word(piece.role(), words::ROLES))
        }))
    }

    /// Whether the side to move is in check.
    fn is_check(&self) -> bool {
        self.0.is_check()
    }

    /// How the game stands, such as "checkmate" or "insufficient-material", or None.
    fn ending(&self) -> Option<String> {
        self.0.ending().map(|ending| ending.to_string())
    }

    /// "1-0", "0-1" or "1/2-1/2" if no move can be played, and otherwise None.
    fn outcome(&self) -> Option<String> {
        self.0.outcome().map(|outcome| outcome.to_string())
    }

    /// The en-passant square under a convention, or None.
    #[pyo3(signature = (ep_mode = "legal"))]
    fn en_passant_square(&self, ep_mode: &str) -> PyResult<Option<String>> {
        let square = self.0.en_passant_square(words::parse("ep_mode", ep_mode)?);
        Ok(square.map(|square| square.to_string()))
    }

    /// Whether "white" or "black" keeps the right to castle on the "king" or "queen" side.
    fn has_castling_right(&self, color: &str, side: &str) -> PyResult<bool> {
        Ok(self.castling_rook(color, side)?.is_some())
    }

    /// The square of the rook with which a side may still castle, or None.
    fn castling_rook(&self, color: &str, side: &str) -> PyResult<Option<String>> {
        let color = words::meaning("color", color, words::COLORS)?;
        let side = words::meaning("side", side, words::SIDES)?;
        let rook = self.0.castling_rook(color, side);
        Ok(rook.map(|square| square.to_string()))
    }

    /// The plies since the last capture or pawn move.
    fn halfmove_clock(&self) -> u32 {
        self.0.halfmove_clock()
    }

    /// The number of the move, from 1.
    fn fullmove_number(&self) -> u32 {
        self.0.fullmove_number()
    }

    /// The 64-bit key under which Polyglot opening books keep the position.
    fn polyglot_key(&self) -> u64 {
        self.0.polyglot_key()
    }

    /// A hashable value that is equal for positions that are the same under the repetition rule.
    fn repetition_key(&self) -> RepetitionKey {
        RepetitionKey(self.0.repetition_key())
    }

    /// Whether castling follows the rules of Chess960.
    fn is_chess960(&self) -> bool {
        self.0.is_chess960()
    }

    /// The name of the rules: "standard", "crazyhouse" and so on.
    fn variant(&self) -> String {
        self.0.variant().to_string()
    }

    /// How many pieces of a kind, such as "knight", a side can drop in Crazyhouse.
    fn pocket(&self, color: &str, role: &str) -> PyResult<u8> {
        let color = words::meaning("color", color, words::COLORS)?;
        let role = words::meaning("role", role, words::ROLES)?;
        Ok(self.0.pocket(color, role))
    }

    /// How many checks a side has given in Three-check.
    fn checks_given(&self, color: &str) -> PyResult<u8> {
        let color = words::meaning("color", color, words::COLORS)?;
        Ok(self.0.checks_given(color))
    }

    /// An equal position that can be played on by itself.
    fn copy(&self) -> Position {
        Position(self.0.clone())
    }

    // For `pickle` and `copy`. The serialized form keeps all that a FEN may not show.
    fn __getstate__(&self) -> PyResult<String> {
        serde_json::to_string(&self.0).map_err(value_error)
    }

    fn __setstate__(&mut self, state: &str) -> PyResult<()> {
        self.0 = serde_json::from_str(state).map_err(value_error)?;
        Ok(())
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        let (castling, option) = match self.0.variant() {
            Variant::Standard if self.0.is_chess960() => {
                (CastlingStyle::XFen, ", chess960=True".to_owned())
            }
            Variant::Standard => (CastlingStyle::XFen, String::new()),
            other if self.0.is_chess960() => {
                (CastlingStyle::Shredder, format!(", variant='{other}'"))
            }
            other => (CastlingStyle::XFen, format!(", variant='{other}'")),
        };
        let fen = self.0.to_fen(EnPassantMode::Always, castling);
        format!("Position('{fen}'{option})")
    }
}

/// What `Position.repetition_key` gives: it can be compared, and be a key of a dict.
#[pyclass(module = "chesskit", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct RepetitionKey(chesskit::RepetitionKey);

/// Splits a deep count into short ones, between which Ctrl-C can stop it.
fn perft(py: Python<'_>, position: &chesskit::Position, depth: u8) -> PyResult<u64> {
    py.check_signals()?;
    if depth <= UNINTERRUPTED_DEPTH {
        return Ok(py.detach(|| position.perft(depth)));
    }
    let mut paths = 0;
    for legal in position.legal_moves() {
        let mut next = position.clone();
        next.play(legal).map_err(value_error)?;
        paths += perft(py, &next, depth - 1)?;
    }
    Ok(paths)
}
