//! Builds a game with a variation and annotations, and writes it as PGN.
//!
//! `cargo run --example edit_game`

use std::error::Error;

use chesskit::{Game, NodeId, PgnOptions};

/// The NAG for `??`.
const BLUNDER: u8 = 4;

fn main() -> Result<(), Box<dyn Error>> {
    let mut game = Game::default();
    game.set_tag("Event", "A lesson")?;

    let threat = game.add_moves(NodeId::START, "e4 e5 Bc4 Nc6 Qh5")?;
    game.add_comment(threat, "White threatens mate on f7.")?;

    // The first move after a node continues its line. The mate sets the result.
    let blunder = game.add_moves(threat, "Nf6")?;
    game.add_nag(blunder, BLUNDER)?;
    game.add_moves(blunder, "Qxf7#")?;

    // Any other starts a variation.
    game.add_moves(threat, "g6 Qf3 Nf6")?;

    // An edit that would break the game is refused, and changes nothing.
    if let Err(error) = game.add_moves(threat, "O-O") {
        eprintln!("{error}");
    }

    print!("{}", game.to_pgn(&PgnOptions::default().width(60)));
    Ok(())
}
