//! Visits every ply of a database on all cores, and lists the squares where most captures happen.
//!
//! `cargo run --release --example visit_plies -- games.pgn.zst`

use std::{cmp::Reverse, env, error::Error};

use chesskit::{Database, Square};

fn main() -> Result<(), Box<dyn Error>> {
    let path = env::args_os().nth(1).ok_or("name a file of games")?;

    // The closure runs on the worker threads. It borrows each game, and returns what it needs.
    let games = Database::open(path).map(|game| {
        let mut squares = Vec::new();
        game.for_each_ply(|ply| {
            if ply.is_capture() {
                squares.push(ply.played().destination());
            }
        })?;
        Ok(squares)
    });

    // The values come back here, in the order of the file.
    let mut captures = [0_u64; 64];
    for game in games {
        match game {
            Ok(squares) => {
                for square in squares {
                    captures[square.index()] += 1;
                }
            }
            // One bad game does not end the others.
            Err(error @ chesskit::Error::Record { .. }) => eprintln!("{error}"),
            Err(error) => return Err(error.into()),
        }
    }

    let mut squares: Vec<Square> = Square::all().collect();
    squares.sort_by_key(|square| Reverse(captures[square.index()]));
    for square in &squares[..5] {
        println!("{square} {}", captures[square.index()]);
    }
    Ok(())
}
