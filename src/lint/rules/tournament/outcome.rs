//! Results that an event cannot be rated with: none at all, and a win that the Laws rule out.

use super::{IMPOSSIBLE_WIN, UNFINISHED_GAME};
use crate::{
    board::{Bitboard, Color, Position, Role},
    lint::{
        Finding, Findings,
        tournament::{Pairing, Value, calendar},
    },
    record::Game,
    syntax::{
        Span,
        pgn::{Outcome, TagName},
        tag_value::is_unknown,
    },
};

pub(super) fn check(game: &Game<'_>, pairing: &Pairing, findings: &mut Findings<'_>) {
    let marker = game.syntax.marker.map(|at| game.syntax.tokens[at].span);
    let tag = game.tag(TagName::Result).map(|tag| tag.value);
    let span = tag.or(marker).unwrap_or(game.syntax.last_span());
    match game.outcome() {
        Outcome::Open if is_unfinished(game, pairing, findings) => findings.add(
            Finding::new(&UNFINISHED_GAME, span, "this game has no result")
                .help("take the result from the scoresheets"),
        ),
        Outcome::Win(winner) => check_win(game, winner, span, findings),
        _ => {}
    }
}

/// A forfeit counts as `*` too, but has a result of its own.
fn is_unfinished(game: &Game<'_>, pairing: &Pairing, findings: &Findings<'_>) -> bool {
    let result = game.result_text();
    let is_due = pairing.seats.iter().all(Option::is_some)
        && pairing
            .date
            .is_some_and(|date| !calendar::is_in_future(date, findings.settings.now));
    (*result == *b"*" || is_unknown(&result)) && (game.syntax.plies > 0 || is_due)
}

fn check_win(game: &Game<'_>, winner: Color, span: Span, findings: &mut Findings<'_>) {
    // The proof fails wherever the winner may lack the men to give mate.
    if game.syntax.is_proved {
        return;
    }
    let is_penalty = Value::of(game, "Termination").is_some_and(|termination| {
        ["rules infraction", "abandoned"].contains(&&*termination.text.to_ascii_lowercase())
    });
    if is_penalty || !findings.wants(&IMPOSSIBLE_WIN) {
        return;
    }
    let start = game.start().ok().filter(|start| !start.is_variant());
    let Some(line) = start.and_then(|start| game.visit(&start, &mut ())) else {
        return;
    };
    // Other rules report a result that contradicts a mate or a stalemate.
    if line.end.game_end().is_none() && !can_mate(&line.end, winner) {
        let message = format!(
            "the result is `{}`, but no series of moves lets {winner} give mate",
            game.outcome().text()
        );
        findings.add(
            Finding::new(&IMPOSSIBLE_WIN, span, message)
                .help("a loss on time or by resigning is a draw here; or the result is the wrong way round")
                .with_board(&line.end),
        );
    }
}

/// By the material alone, and with the loser's help.
fn can_mate(position: &Position, winner: Color) -> bool {
    let board = position.placement();
    let [ours, theirs] =
        [winner, !winner].map(|color| board.color(color) & !board.role(Role::King));
    let (knights, bishops) = (board.role(Role::Knight), board.role(Role::Bishop));
    if ours.is_empty() {
        false
    } else if ours.len() == 1 && (ours & knights).is_any() {
        // A queen beside its king can always take the knight.
        (theirs & !board.role(Role::Queen)).is_any()
    } else if (ours & !bishops).is_empty() {
        // A rook or a queen beside its king can always block the bishop's check.
        let is_on_both_colours =
            (bishops & Bitboard::LIGHT).is_any() && (bishops & !Bitboard::LIGHT).is_any();
        is_on_both_colours || (knights | board.role(Role::Pawn)).is_any()
    } else {
        true
    }
}
