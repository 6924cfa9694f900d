//! The extension module `chesskit._native`. It translates arguments, results and errors, and
//! leaves all chess to the library's public interface.
//!
//! The `///` comments of what Python sees are its docstrings. `chesskit/_native.pyi` has the types.

#[cfg(panic = "abort")]
compile_error!("a panic would kill the interpreter; run maturin or pip in the repository's root");

mod capsule;
mod cast;
mod column;
mod commands;
mod findings;
mod frame;
mod functions;
mod game;
mod import;
mod job;
mod key;
mod keywords;
mod moves;
mod node;
mod normalize;
mod notes;
mod options;
mod perft;
mod pickling;
mod position;
mod rows;
mod run;
mod source;
mod stream;
mod table;
mod values;
mod words;

/// It asks for huge pages and reuses those of a freed batch. With the system's allocator, getting
/// fresh memory for a table of boards costs about as much as replaying the games.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        commands::{
            analyse::analyse,
            answers::{explore, perft, show, standings, stats},
            convert::{book, epd, export, fen, merge},
            index::index,
            records::{edit, filter, fmt, sort},
            validate::{fix, validate},
        },
        functions::{GameReader, games, plies, positions, read_games, run_command},
        game::Game,
        key::RepetitionKey,
        moves::Move,
        node::Node,
        normalize::{Column, normalize_fen},
        notes::DataWarning,
        position::Position,
        table::Table,
    };

    #[pymodule_export]
    #[expect(non_upper_case_globals, reason = "Python fixes the name")]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
