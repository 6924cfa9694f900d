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
//! | None | The above. It uses no files, no threads and no C |
//! | `engine` | `Database` and `jobs`: the jobs of the command line, on all cores |
//! | `parquet` | Parquet files and Arrow arrays, in and out |
//! | `cli` (default) | The `chesskit` command |
//!
//! `docs/library.md` in the repository is a guide, and `examples/` has whole programs.

#![warn(missing_docs, unreachable_pub)]
#![forbid(unsafe_code)]
// The inner modules also serve the command line, which the default build checks for dead code.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod api;
mod board;
mod book;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "engine")]
mod engine;
#[cfg(feature = "engine")]
mod fields;
mod game;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod invariants;
mod lint;
mod openings;
#[cfg(feature = "engine")]
mod query;
mod record;
mod replay;
mod syntax;
mod twins;
mod write;

pub use api::{
    Epd, GameView, Games, IllegalMove, Operation, ParseError, ParseErrorKind, PlyView, ReadError,
    ReadOptions, Unplayable, Validator,
};
pub use board::{
    Bitboard, Color, EnPassantMode, Ending, File, History, Move, Piece, Position, Rank,
    RepetitionKey, Role, Side as CastlingSide, Square, Variant,
};
pub use book::Repertoire;
/// The entry point of the binary. It is not part of the library's interface.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as __main;
#[cfg(feature = "cli")]
pub use cli::run_command;
#[cfg(feature = "engine")]
pub use engine::{
    Config, Control, Database, Error, Input, InputError, Message, Notice, NoticeKind, OnInvalid,
    Output, Refusal, Report, Results, Shard, jobs,
};
#[cfg(feature = "engine")]
pub use fields::{Column, Columns, FieldError, FieldType, Per, Schema, TableFormat, Values};
pub use game::{EditError, Game, NodeId};
pub use lint::{Diagnostic, Related, Repair, Severity, Summary, TextEdit};
pub use openings::{Opening, Openings, OpeningsError};
#[cfg(feature = "engine")]
pub use query::{QueryError, Selection};
pub use syntax::{command::Evaluation, pgn::Outcome};
pub use write::{
    fen::CastlingStyle,
    pgn::{PgnLayout, PgnOptions, PgnPart},
    san::MoveNotation,
};

/// Runs the examples of the library's guide.
#[cfg(all(doctest, feature = "engine"))]
#[doc = include_str!("../docs/library.md")]
struct Guide;
