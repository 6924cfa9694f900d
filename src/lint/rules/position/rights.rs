//! Why the board rules out a castling right or an en-passant square.

use super::STALE_CASTLING;
use crate::{
    board::{CastlingClaim, EnPassantFault, Setup, Square, StaleRight},
    lint::{Finding, Help, Remedy, illegal},
    syntax::{Span, fen::castling_claim},
};

/// One finding for the whole field, since one careless `KQkq` is one fault.
pub(super) fn stale_castling(
    stale: &[(CastlingClaim, StaleRight)],
    span: Span,
    text: &[u8],
) -> Finding {
    let mut causes: Vec<String> = Vec::new();
    for &(claim, reason) in stale {
        let color = claim.color();
        let cause = match reason {
            StaleRight::NoKing => format!("{color} has no king"),
            StaleRight::KingMoved(king) => format!("{color}'s king is on {king}"),
            StaleRight::NoRookOn(square) => format!("{color} has no rook on {square}"),
            StaleRight::NoRookOnSide(side) => format!("{color} has no rook on the {}", side.name()),
            StaleRight::SecondOnSide(side) => {
                format!("{color} already has a right on the {}", side.name())
            }
        };
        if !causes.contains(&cause) {
            causes.push(cause);
        }
    }
    let is_stale = |letter: &&u8| {
        stale
            .iter()
            .any(|(claim, _)| Some(*claim) == castling_claim(**letter))
    };
    let letters: String = span
        .of(text)
        .iter()
        .filter(is_stale)
        .take(8)
        .map(|&letter| char::from(letter))
        .collect();
    Finding::new(
        &STALE_CASTLING,
        span,
        format!(
            "the board rules out castling `{letters}`: {}",
            illegal::list(causes, "and")
        ),
    )
    .help(Help::naming(
        "{} drops such rights; if this is Chess960, pass {}",
        [Remedy::Repair, Remedy::Chess960],
    ))
}

/// The message and the help.
pub(super) fn en_passant_fault(
    setup: &Setup,
    square: Square,
    fault: EnPassantFault,
    named: impl Fn(Square) -> String,
) -> (String, Help) {
    let us = setup.turn;
    let them = !setup.turn;
    let rank = crate::board::Rank::Sixth.of(us);
    let drop_it = Help::naming("write `-`, or let {} drop it", [Remedy::Repair]);
    match fault {
        EnPassantFault::NamesThePawn(passed) => (
            format!(
                "the en-passant field names {square}, where the pawn stands, not the square that \
                 it passed over"
            ),
            format!("write `{passed}`").into(),
        ),
        EnPassantFault::OtherSidesRank => (
            format!(
                "with {us} to move the en-passant square is on rank {rank}, but {square} would \
                 follow a double push by {us}"
            ),
            format!("either {them} is to move, or the field should be `-`").into(),
        ),
        EnPassantFault::WrongRank => (
            format!(
                "with {us} to move the en-passant square is on rank {rank}, and {square} is not"
            ),
            drop_it,
        ),
        EnPassantFault::NoPawnOn(pawn) => (
            format!(
                "no double push has passed over the en-passant square {square}: {them} has no pawn \
                 on {pawn}"
            ),
            drop_it,
        ),
        EnPassantFault::Occupied(blocked) => (
            format!(
                "no double push has passed over the en-passant square {square}: {} is in its path",
                named(blocked)
            ),
            drop_it,
        ),
    }
}
