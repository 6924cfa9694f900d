//! `Position.perft`, which Ctrl-C can stop.

use chesskit::jobs::Perft;
use pyo3::prelude::*;

use crate::words::{bad_argument, value_error};

/// `perft` counts this many plies without a look at Ctrl-C: some milliseconds of work.
const UNINTERRUPTED_DEPTH: u8 = 4;

pub fn count(py: Python<'_>, position: &chesskit::Position, depth: u32) -> PyResult<u64> {
    if depth > Perft::MAX_DEPTH.into() {
        let reason = format!("the most is {}", Perft::MAX_DEPTH);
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
