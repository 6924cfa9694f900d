//! `chesskit.Move`.

use pyo3::{exceptions::PyTypeError, prelude::*, types::PyString};

use crate::words::{self, value_error};

/// A move, as `Position.legal_moves` and `Position.parse_move` give it. `str()` is its UCI.
#[pyclass(module = "chesskit", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct Move {
    played: chesskit::Move,
    /// Kept here, since the spelling of castling depends on the position.
    uci: String,
}

impl Move {
    pub fn new(position: &chesskit::Position, played: chesskit::Move) -> PyResult<Move> {
        let uci = position.uci(played).map_err(value_error)?;
        Ok(Move { played, uci })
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
        words::word(self.played.role(), words::ROLES)
    }

    /// The square that the piece leaves. A drop has none, and gives its destination.
    fn origin(&self) -> String {
        self.played.origin().to_string()
    }

    /// The square that the piece lands on. For castling, the king's.
    fn destination(&self) -> String {
        self.played.destination().to_string()
    }

    /// What a pawn becomes, or None.
    fn promotion(&self) -> Option<&'static str> {
        let role = self.played.promotion()?;
        Some(words::word(role, words::ROLES))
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
        Some(words::word(side, words::SIDES))
    }

    /// Whether the move only passes the turn.
    fn is_null(&self) -> bool {
        self.played.is_null()
    }

    /// Whether the move puts a piece from the pocket on the board, in Crazyhouse.
    fn is_drop(&self) -> bool {
        self.played.is_drop()
    }

    fn __str__(&self) -> &str {
        &self.uci
    }

    fn __repr__(&self) -> String {
        format!("<chesskit.Move {}>", self.uci)
    }
}
