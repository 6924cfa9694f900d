//! Why a move cannot be played, where the reason is a variant's own.

use super::{checkers, endangers_king, list, piece_on, pieces_on};
use crate::{
    board::{DropFault, Ending, GameEnd, Move, Objection, Pocket, Position, Role, Square, Variant},
    write::san::MoveStyle,
};

/// How many of the compulsory captures a message lists.
const MOST_CAPTURES: usize = 4;

/// What has ended the game: "Black is checkmated".
pub(crate) fn game_over(position: &Position, game_end: GameEnd) -> String {
    let us = position.turn();
    match (game_end.ending, game_end.winner) {
        (Ending::Checkmate, _) => format!("{us} is checkmated"),
        (Ending::KingExploded, Some(winner)) => format!("{}'s king has exploded", !winner),
        (Ending::ThirdCheck, Some(winner)) => format!("{winner} has given the third check"),
        (Ending::KingInCentre, Some(winner)) => format!("{winner}'s king has reached the centre"),
        (Ending::RaceFinished, Some(winner)) => format!("{winner}'s king has won the race"),
        (Ending::RaceFinished, None) => "both kings have reached the eighth rank".to_owned(),
        (Ending::NoPieces, Some(winner)) if position.placement().color(winner).is_empty() => {
            format!("{winner} has no pieces left, which wins in Antichess")
        }
        (Ending::NoPieces, Some(winner)) => format!("{} has no pieces left", !winner),
        (_, Some(_)) => format!("{us} is stalemated, which wins in Antichess"),
        (_, None) => format!("{us} is stalemated"),
    }
}

/// Why the side to move is not in check.
pub(crate) fn why_no_check(position: &Position) -> String {
    let board = position.placement();
    let us = position.turn();
    if matches!(
        position.variant(),
        Variant::Antichess | Variant::RacingKings
    ) {
        format!(
            "{} has no check, and the game is not won",
            position.variant().title()
        )
    } else if board.pieces(us, Role::King).is_empty() {
        format!("{us} has no king")
    } else if board.is_in_check(us) {
        "in Atomic, kings that touch are not in check".to_owned()
    } else {
        format!("the king on {} is not attacked", position.our_king())
    }
}

/// Why a move that its piece could otherwise make is illegal, under any rules.
pub(crate) fn objection(position: &Position, step: Move) -> String {
    let us = position.turn();
    match position.objection(step) {
        None | Some(Objection::LeavesKingInCheck) => endangers_king(position, step),
        Some(Objection::CaptureIsCompulsory) => {
            format!(
                "captures are compulsory in Antichess, so {us} must play {}",
                captures(position)
            )
        }
        Some(Objection::GivesCheck) => format!(
            "it would give check to the king on {}, which no move may do in Racing Kings",
            position.placement().king(!us)
        ),
        Some(Objection::KingCaptures) => {
            "in Atomic a king cannot capture, since it would explode".to_owned()
        }
        Some(Objection::ExplodesOwnKing) => format!(
            "the capture would explode {us}'s own king on {}",
            position.our_king()
        ),
        Some(Objection::ExplosionLeavesCheck(checkers)) => format!(
            "after the explosion, the king on {} would be in check from {}",
            position.our_king(),
            pieces_on(position, checkers)
        ),
    }
}

fn captures(position: &Position) -> String {
    let moves = position.legal_moves();
    let mut names = Vec::new();
    for &capture in moves.iter().take(MOST_CAPTURES) {
        names.push(format!("`{}`", MoveStyle::SAN.text(position, capture)));
    }
    if moves.len() > MOST_CAPTURES {
        names.push("another capture".to_owned());
    }
    list(names, "or")
}

pub(super) fn drop(position: &Position, role: Role, to: Square, bar: DropFault) -> String {
    let us = position.turn();
    match bar {
        DropFault::NotCrazyhouse => "a piece is dropped only in Crazyhouse".to_owned(),
        DropFault::PawnOnBackRank => "a pawn is never dropped on the first or last rank".to_owned(),
        DropFault::NotInPocket => {
            format!("{us}'s pocket has no {role}: {}", pocket(position))
        }
        DropFault::LeavesKingInCheck => format!(
            "the king is in check from {}, and this drop does not answer it",
            checkers(position)
        ),
        DropFault::Occupied => format!(
            "a drop needs an empty square, and {} is in the way",
            piece_on(position, to)
        ),
    }
}

/// "it holds a queen and 2 pawns".
fn pocket(position: &Position) -> String {
    let mut held = Vec::new();
    for role in Pocket::ROLES {
        match position.pocket(position.turn(), role) {
            0 => {}
            1 => held.push(format!("a {role}")),
            count => held.push(format!("{count} {role}s")),
        }
    }
    if held.is_empty() {
        "it is empty".to_owned()
    } else {
        format!("it holds {}", list(held, "and"))
    }
}
