//! Bytes to values with spans. None of this code knows whether a move is legal.

pub(crate) mod command;
pub(crate) mod delimited;
mod dialect;
pub(crate) mod encoding;
pub(crate) mod engine_comment;
pub(crate) mod epd;
pub(crate) mod fen;
mod language;
pub(crate) mod leaf;
pub(crate) mod opcode;
pub(crate) mod order;
pub(crate) mod pgn;
pub(crate) mod san;
pub(crate) mod similar;
pub(crate) mod sniff;
mod span;
pub(crate) mod tag_value;
pub(crate) mod text;
pub(crate) mod time_control;

pub(crate) use language::{Language, Letter};
pub(crate) use span::Span;
