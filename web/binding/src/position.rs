//! A position that remembers the moves that led to it.

use chesskit::{CastlingStyle, EnPassantMode, History, Move, Position, Square};
use serde::Serialize;
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::{
    failure::{Failure, Kind, Result, json},
    options::Options,
};

#[wasm_bindgen]
#[derive(Clone)]
pub struct Board(History);

#[derive(Serialize)]
struct Described {
    san: String,
    uci: String,
    from: Option<Square>,
    to: Square,
    piece: &'static str,
    promotion: Option<&'static str>,
    capture: bool,
}

fn describe(position: &Position, played: Move) -> Result<Described> {
    let uci = position.uci(played)?;
    Ok(Described {
        san: position.san(played)?,
        from: played.origin(),
        // As in UCI, castling is the king's two steps or, in Chess960, the king taking its rook.
        to: uci
            .get(2..4)
            .and_then(|it| it.parse().ok())
            .unwrap_or(played.destination()),
        piece: played.role().name(),
        promotion: played.promotion().map(|role| role.name()),
        capture: position.is_capture(played),
        uci,
    })
}

#[wasm_bindgen]
impl Board {
    #[wasm_bindgen(constructor)]
    pub fn new(fen: &str, options: &str) -> Result<Board> {
        let mut options = Options::new(options)?;
        let read = options.rules_of_play()?;
        options.finish()?;
        Ok(Board(History::new(read.position(fen)?)))
    }

    pub fn copy(&self) -> Board {
        self.clone()
    }

    pub fn fen(&self, options: &str) -> Result<String> {
        let mut options = Options::new(options)?;
        let mode = options.word("epMode")?.unwrap_or(EnPassantMode::Legal);
        let castling = options.word("castling")?.unwrap_or(CastlingStyle::XFen);
        options.finish()?;
        Ok(self.0.position().to_fen(mode, castling))
    }

    pub fn parse_move(&self, text: &str) -> Result<String> {
        let position = self.0.position();
        Ok(json(&describe(position, position.parse_move(text)?)?))
    }

    pub fn play(&mut self, text: &str) -> Result<String> {
        let played = self.0.position().parse_move(text)?;
        let described = describe(self.0.position(), played)?;
        self.0.play(played)?;
        Ok(json(&described))
    }

    pub fn undo(&mut self) -> Result<String> {
        let none = || Failure::new(Kind::Argument, "there is no move to take back");
        let played = self.0.undo().ok_or_else(none)?;
        Ok(json(&describe(self.0.position(), played)?))
    }

    pub fn legal_moves(&self) -> Result<String> {
        let position = self.0.position();
        let moves = position.legal_moves().into_iter();
        let moves = moves.map(|played| describe(position, played));
        Ok(json(&moves.collect::<Result<Vec<_>>>()?))
    }

    pub fn piece_at(&self, square: &str) -> Result<String> {
        let piece = self.0.position().piece_at(square.parse()?);
        Ok(json(&piece.map(
            |it| json!({ "color": it.color().name(), "role": it.role().name() }),
        )))
    }

    pub fn turn(&self) -> String {
        self.0.position().turn().name().to_owned()
    }

    pub fn is_check(&self) -> bool {
        self.0.position().is_check()
    }

    pub fn repetitions(&self) -> usize {
        self.0.repetitions()
    }

    pub fn ending(&self) -> Option<String> {
        self.0.ending().map(|ending| ending.to_string())
    }

    pub fn outcome(&self) -> Option<String> {
        self.0.outcome().map(|outcome| outcome.to_string())
    }

    pub fn en_passant(&self) -> String {
        let modes = EnPassantMode::ALL.into_iter();
        let rows = modes
            .zip(self.0.en_passant_reasons())
            .map(|(mode, reason)| {
                let square = self.0.position().en_passant_square(mode);
                json!({ "mode": mode, "square": square, "reason": reason })
            });
        json(&rows.collect::<Vec<_>>())
    }

    pub fn svg(&self, bottom: &str) -> Result<String> {
        Ok(self.0.to_svg(bottom.parse()?))
    }
}
