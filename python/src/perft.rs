//! `Position.perft`, which Ctrl-C can stop.

use pyo3::prelude::*;

use crate::words::{bad_argument, value_error};

/// `perft` counts this many plies without a look at Ctrl-C: some milliseconds of work.
const UNINTERRUPTED_DEPTH: u8 = 4;
/// Far more than can be counted, and few enough for any thread's stack.
const MAX_PERFT_DEPTH: u32 = 32;

pub fn count(py: Python<'_>, position: &chesskit::Position, depth: u32) -> PyResult<u64> {
    if depth > MAX_PERFT_DEPTH {
        let reason = format!("the most is {MAX_PERFT_DEPTH}");
        return Err(bad_argument("depth", reason));
    }
    perft(py, position, depth as u8)
}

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
