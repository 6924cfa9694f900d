//! Read, check and write chess notation: PGN, FEN and EPD, for chess, Chess960 and the variants of
//! Lichess.
//!
//! Every move is replayed on a rules core, and text that cannot be read is reported and never
//! skipped.
//!
//! | To | Use |
//! |---|---|
//! | Parse and write FEN and SAN; list and play moves | [`Position`] |
//! | Find attackers, pins and pieces | [`Position`], [`Bitboard`] |
//! | Take moves back, and count repetitions | [`History`] |
//! | Choose the en-passant convention | [`EnPassantMode`] |
//! | Parse and write EPD | [`Epd`] |
//! | Stream games from any reader | [`Games`] |
//! | Look at each ply without copying | [`GameView`], [`PlyView`] |
//! | Edit a game, and write it as PGN | [`Game`], [`PgnOptions`] |
//! | Find what is wrong with an input | [`Validator`] |
//! | Do what a command does | [`Database`], [`jobs`] |
//!
//! ```
//! use chesskit::{EnPassantMode, Games};
//!
//! let pgn = "[White \"Alpha\"]\n\n1. e4 a6 2. e5 d5 *\n";
//! for game in Games::new(pgn.as_bytes()) {
//!     let game = game?;
//!     assert_eq!(game.tag("White"), Some("Alpha"));
//!     assert_eq!(game.end().en_passant_square(EnPassantMode::Legal), Some("d6".parse()?));
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | Feature | Adds |
//! |---|---|
//! | None | The above, over plain text. It uses no files, threads or C, and builds for WebAssembly |
//! | `engine` | Files, containers, tables and all cores, and the jobs that need those |
//! | `parquet` | Parquet files and Arrow arrays, in and out |
//! | `cli` (default) | The `chesskit` command |
//! | `run-command` | That command as a function, `run_command` |
//!
//! `docs/library.md` in the repository is a guide, and `examples/` has whole programs.

#![warn(missing_docs, unreachable_pub)]
#![forbid(unsafe_code)]
// The inner modules also serve the optional parts, so only the full build is checked for dead code.
#![cfg_attr(not(feature = "parquet"), allow(dead_code, unused_imports))]

mod api;
mod board;
mod book;
#[cfg(all(feature = "run-command", not(test)))]
mod cli;
mod fields;
mod game;
#[cfg(feature = "engine")]
mod host;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod invariants;
pub mod jobs;
mod lint;
mod openings;
mod query;
mod record;
mod replay;
mod results;
mod syntax;
pub mod text;
mod twins;
mod write;

pub use api::{
    Epd, GameView, Games, ParseError, ParseErrorKind, PlyView, ReadError, ReadOptions, Validator,
};
pub use board::{
    Bitboard, Color, EnPassantMode, Ending, File, History, Move, Piece, Position, Rank, Role,
    Side as CastlingSide, Square, Variant,
};
pub use book::Repertoire;
#[cfg(all(feature = "run-command", not(test)))]
pub use cli::run_command;
pub use fields::{Column, Columns, FieldType, Per, Schema, TableFormat};
pub use game::{Game, NodeId};

pub(crate) use jobs::error::InputError;
pub use jobs::{
    control::Control,
    database::{Database, OnInvalid},
    error::{Error, Refusal},
    input::Input,
    message::{Message, NoticeKind, Report},
    output::{Output, Writer},
    run::Results,
};
pub use lint::{Diagnostic, Related, Remedy, Repair, Rule, Severity, Summary, TextEdit};
pub use openings::Openings;
pub use query::Selection;
pub use results::Table;
pub use syntax::{command::Evaluation, pgn::Outcome};
pub use write::{
    fen::CastlingStyle,
    html::HtmlPage,
    pgn::{PgnLayout, PgnOptions, PgnPart},
    san::MoveNotation,
};

/// Runs the examples of the library's guide.
#[cfg(all(doctest, feature = "engine"))]
#[doc = include_str!("../docs/library.md")]
struct Guide;
