//! `chesskit.Move`.

use std::{
    hash::{Hash, Hasher},
    sync::Arc,
};

use chesskit::History;
use pyo3::{exceptions::PyTypeError, prelude::*, types::PyString};

use crate::{
    pickling::{Recipe, call},
    position::Position,
    words::value_error,
};

/// A move, as `Position.legal_moves` and `Position.parse_move` give it. `str()` is its UCI.
#[pyclass(module = "chesskit", frozen, eq, hash)]
pub struct Move {
    played: chesskit::Move,
    uci: String,
    /// The position in which it is legal, from which `pickle` makes it again.
    before: Arc<chesskit::Position>,
}

impl Move {
    pub fn new(
        before: impl Into<Arc<chesskit::Position>>,
        played: chesskit::Move,
    ) -> PyResult<Move> {
        let before = before.into();
        let uci = before.uci(played).map_err(value_error)?;
        Ok(Move {
            played,
            uci,
            before,
        })
    }
}

impl PartialEq for Move {
    fn eq(&self, other: &Move) -> bool {
        self.played == other.played && self.uci == other.uci
    }
}

impl Hash for Move {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.played.hash(hasher);
    }
}

/// The move that an argument means in `position`: a `Move`, or its text.
pub fn move_argument(
    position: &chesskit::Position,
    argument: &Bound<'_, PyAny>,
) -> PyResult<chesskit::Move> {
    if let Ok(given) = argument.cast::<Move>() {
        return Ok(given.get().played);
    }
    if let Ok(text) = argument.cast::<PyString>() {
        return position.parse_move(text.to_str()?).map_err(value_error);
    }
    let kind = argument.get_type().name()?;
    let message = format!("a move is a str or a chesskit.Move, not {kind}");
    Err(PyTypeError::new_err(message))
}

#[pymethods]
impl Move {
    /// The kind of piece that moves, from "pawn" to "king". Castling is a king's move.
    fn role(&self) -> &'static str {
        self.played.role().name()
    }

    /// The square that the piece leaves, or None for a drop and a null move.
    fn origin(&self) -> Option<String> {
        self.played.origin().map(|square| square.to_string())
    }

    /// The square that the piece lands on. For castling, the king's.
    fn destination(&self) -> String {
        self.played.destination().to_string()
    }

    /// What a pawn becomes, or None.
    fn promotion(&self) -> Option<&'static str> {
        let role = self.played.promotion()?;
        Some(role.name())
    }

    /// Whether the move takes a piece, in the position that it comes from.
    fn is_capture(&self) -> bool {
        self.played.is_capture()
    }

    /// Whether a pawn captures en passant.
    fn is_en_passant(&self) -> bool {
        self.played.is_en_passant()
    }

    /// Whether the move is castling.
    fn is_castling(&self) -> bool {
        self.played.is_castling()
    }

    /// "king" or "queen" for castling, and otherwise None.
    fn castling_side(&self) -> Option<&'static str> {
        let side = self.played.castling_side()?;
        Some(side.wing_name())
    }

    /// Whether the move only passes the turn.
    fn is_null(&self) -> bool {
        self.played.is_null()
    }

    /// Whether the move puts a piece from the pocket on the board, in Crazyhouse.
    fn is_drop(&self) -> bool {
        self.played.is_drop()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Recipe<'py>> {
        let before = Position(History::new((*self.before).clone()));
        call(
            Bound::new(py, before)?.as_any(),
            "parse_move",
            (self.played.to_string(),),
        )
    }

    fn __str__(&self) -> &str {
        &self.uci
    }

    fn __repr__(&self) -> String {
        format!("<chesskit.Move {}>", self.uci)
    }
}
