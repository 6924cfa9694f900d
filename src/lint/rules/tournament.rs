//! Rules for those who submit or publish an event. They are off by default, and `tournament` names
//! them all.

mod outcome;

use std::sync::Arc;

use super::input::first_line;
use crate::{
    board::Color,
    lint::{
        Finding, Findings, Rule,
        finding::Pending,
        rule::rules,
        tournament::{Pairing, Question, Topic, Value, calendar, names},
    },
    record::Game,
    syntax::{
        Span,
        pgn::{Outcome, TagName},
    },
};

rules! {
    SELF_PAIRING = "self-pairing", Allow {
        summary: "White and Black are the same player",
        explanation: "Case, accents and punctuation are ignored. Unknown players, byes, and \
            namesakes with different FIDE IDs are not reported.",
        bad: "[White \"Alpha, Ann\"]\n[Black \"Alpha, Ann\"]\n\n1. e4 *",
        good: "[White \"Alpha, Ann\"]\n[Black \"Beta, Bo\"]\n\n1. e4 *",
    }
    DOUBLE_PAIRING = "double-pairing", Allow {
        summary: "A player has two opponents in one round",
        explanation: "Round `3.12` is board 12 of round 3. More games against the same opponent \
            are fine, as in matches, double rounds and tie-breaks. Byes, games with a WhiteTeam or \
            BlackTeam tag, and simultaneous displays are not reported.",
        bad: "[Event \"Open\"]\n[Round \"1.1\"]\n[White \"Alpha\"]\n[Black \"Beta\"]\n\n1. e4 *\n\n\
            [Event \"Open\"]\n[Round \"1.2\"]\n[White \"Gamma\"]\n[Black \"Beta\"]\n\n1. d4 *",
        good: "[Event \"Open\"]\n[Round \"1.1\"]\n[White \"Alpha\"]\n[Black \"Beta\"]\n\n\
            1. e4 *\n\n[Event \"Open\"]\n[Round \"2.1\"]\n[White \"Gamma\"]\n[Black \"Beta\"]\n\n\
            1. d4 *",
    }
    REPEATED_BOARD = "repeated-board", Allow {
        summary: "One game of an event is entered twice",
        explanation: "Two entries for the same players and the same Round are one game if the \
            moves of one start with all those of the other, whatever the colours and the results. \
            With the same colours and date, it is enough that one has no moves, or that Round \
            names a board, as `3.12` does. On different boards of a round, they must have the \
            same 20 or more plies, and not both be draws. Other games between two players are \
            taken for a double round, a match or a tie-break.",
        bad: "[Event \"Open\"]\n[Round \"1\"]\n[White \"Alpha\"]\n[Black \"Beta\"]\n\n\
            1. e4 e5 1-0\n\n[Event \"Open\"]\n[Round \"1\"]\n[White \"Beta\"]\n[Black \"Alpha\"]\n\n\
            1. e4 e5 1-0",
        good: "[Event \"Open\"]\n[Round \"1\"]\n[White \"Alpha\"]\n[Black \"Beta\"]\n\n\
            1. e4 e5 1-0\n\n[Event \"Open\"]\n[Round \"1\"]\n[White \"Beta\"]\n[Black \"Alpha\"]\n\n\
            1. d4 d5 1-0",
    }
    UNKNOWN_PLAYER = "unknown-player", Allow {
        summary: "A game has been played, but a player has no name",
        explanation: "White or Black is missing, or is `?`, `NN` or the like. A bye is not \
            reported, nor is a pairing that has no moves and no result yet.",
        bad: "[White \"Alpha\"]\n[Black \"?\"]\n\n1. e4 1-0",
        good: "[White \"Alpha\"]\n[Black \"Beta\"]\n\n1. e4 1-0",
    }
    UNFINISHED_GAME = "unfinished-game", Allow {
        summary: "A game of an event has no result",
        explanation: "The result is `*`, or is missing. Forfeits such as `+/-` are results. A \
            pairing without moves is reported only if it has both players and its date has come.",
        bad: "1. e4 e5 *",
        good: "1. e4 e5 1/2-1/2",
    }
    IMPOSSIBLE_WIN = "impossible-win", Allow {
        summary: "A game is won by a player who cannot give mate",
        explanation: "The Laws make it a draw if a player runs out of time or resigns, and no \
            series of legal moves lets the opponent mate. A bare king never can, and a lone knight \
            or bishop only if the loser has men that can block their own king. A game whose \
            Termination is `rules infraction` or `abandoned` is not reported, nor is a variant.",
        bad: "[SetUp \"1\"]\n[FEN \"4k3/8/8/8/8/8/8/R3K3 w - - 0 1\"]\n\n1. Ra7 0-1",
        good: "[SetUp \"1\"]\n[FEN \"4k3/8/8/8/8/8/8/R3K3 w - - 0 1\"]\n\n1. Ra7 1/2-1/2",
    }
    NAME_SPELLING = "name-spelling", Allow {
        summary: "One player's name is spelled in two ways in an event",
        explanation: "Two names are taken for one player's if they differ only in case, accents, \
            punctuation or the order of words; if they have the same FIDE ID; or if they have the \
            same rating and one is the other abbreviated or with a letter wrong.",
        bad: "[Event \"Open\"]\n[White \"Alpha, Ann\"]\n\n1. e4 *\n\n[Event \"Open\"]\n\
            [Black \"Alpha,Ann\"]\n\n1. d4 *",
        good: "[Event \"Open\"]\n[White \"Alpha, Ann\"]\n\n1. e4 *\n\n[Event \"Open\"]\n\
            [Black \"Alpha, Ann\"]\n\n1. d4 *",
    }
    CHANGED_RATING = "changed-rating", Allow {
        summary: "A player's rating changes within an event",
        explanation: "An event is rated with the ratings at its start. Games that are four weeks \
            or more apart, as in a league, are not compared, nor are those of a server that rates \
            each game and writes WhiteRatingDiff.",
        bad: "[Event \"Open\"]\n[White \"Alpha\"]\n[WhiteElo \"2130\"]\n\n1. e4 *\n\n\
            [Event \"Open\"]\n[Black \"Alpha\"]\n[BlackElo \"2310\"]\n\n1. d4 *",
        good: "[Event \"Open\"]\n[White \"Alpha\"]\n[WhiteElo \"2130\"]\n\n1. e4 *\n\n\
            [Event \"Open\"]\n[Black \"Alpha\"]\n[BlackElo \"2130\"]\n\n1. d4 *",
    }
    CHANGED_FIDE_ID = "changed-fide-id", Allow {
        summary: "A player's FIDE ID changes within an event",
        explanation: "If the rating differs too, the two are taken for namesakes.",
        bad: "[Event \"Open\"]\n[White \"Alpha\"]\n[WhiteFideId \"1234567\"]\n\n1. e4 *\n\n\
            [Event \"Open\"]\n[Black \"Alpha\"]\n[BlackFideId \"1234576\"]\n\n1. d4 *",
        good: "[Event \"Open\"]\n[White \"Alpha\"]\n[WhiteFideId \"1234567\"]\n\n1. e4 *\n\n\
            [Event \"Open\"]\n[Black \"Alpha\"]\n[BlackFideId \"1234567\"]\n\n1. d4 *",
    }
    INVALID_FIDE_ID = "invalid-fide-id", Allow {
        summary: "A FIDE ID is not a number of 5 to 10 digits",
        explanation: "This applies to WhiteFideId and BlackFideId. An empty value, `-` and `0` \
            mean that the player has none. Whether FIDE has issued the number is not checked.",
        bad: "[WhiteFideId \"12345O7\"]\n\n1. e4 *",
        good: "[WhiteFideId \"1234507\"]\n\n1. e4 *",
    }
    INVALID_TITLE = "invalid-title", Allow {
        summary: "A title is not one that is awarded",
        explanation: "WhiteTitle and BlackTitle are GM, IM, FM, CM, WGM, WIM, WFM or WCM, or `-` \
            for none. FIDE's arena titles, the correspondence titles, NM, WNM, LM and BOT are \
            accepted too.",
        bad: "[WhiteTitle \"MG\"]\n\n1. e4 *",
        good: "[WhiteTitle \"GM\"]\n\n1. e4 *",
    }
    DATE_BEFORE_EVENT = "date-before-event", Allow {
        summary: "A game is dated before its event began",
        explanation: "EventDate is the event's first day. A date with unknown parts is reported \
            only if it is too early whatever they are.",
        bad: "[Date \"2024.01.05\"]\n[EventDate \"2024.05.01\"]\n\n1. e4 *",
        good: "[Date \"2024.05.01\"]\n[EventDate \"2024.05.01\"]\n\n1. e4 *",
    }
    FUTURE_DATE = "future-date", Allow {
        summary: "A game is dated in the future",
        explanation: "The computer's clock says what day it is, and a day counts as begun once it \
            has in any time zone. A pairing that has no moves and no result yet is not reported.",
        bad: "[Date \"2204.05.01\"]\n\n1. e4 *",
        good: "[Date \"2024.05.01\"]\n\n1. e4 *",
    }
}

const TITLES: [&str; 23] = [
    "GM", "IM", "FM", "CM", "WGM", "WIM", "WFM", "WCM", "AGM", "AIM", "AFM", "ACM", "SIM", "CCM",
    "CCE", "LGM", "LIM", "CGM", "CIM", "NM", "WNM", "LM", "BOT",
];

#[inline]
pub(crate) fn check(game: &Game<'_>, findings: &mut Findings<'_>) {
    let settings = findings.settings;
    if settings.levels.turns_on_any(RULES) && !settings.is_brief {
        check_tags(game, findings);
    }
}

#[inline(never)]
fn check_tags(game: &Game<'_>, findings: &mut Findings<'_>) {
    let pairing = Arc::new(Pairing::of(game));
    check_date(game, findings);
    outcome::check(game, &pairing, findings);
    if let [_, Some(black)] = &pairing.seats
        && pairing.is_against_self()
    {
        let message = format!(
            "`{}` is both White and Black",
            findings.quote(black.name.span)
        );
        findings.add(
            Finding::new(&SELF_PAIRING, black.name.span, message)
                .help("look up the opponent in the pairings; for namesakes, add both FIDE IDs"),
        );
    }
    for color in Color::ALL {
        if pairing.seats[color as usize].is_none() && has_begun(game) {
            check_nameless(game, color, findings);
        }
        check_id(game, color, findings);
        check_title(game, color, findings);
        if pairing.event.is_some() {
            ask_about_player(&pairing, color, findings);
        }
    }
}

/// These findings stand only if an earlier game of the event goes against them, and get their
/// messages and their help then.
fn ask_about_player(pairing: &Arc<Pairing>, color: Color, findings: &mut Findings<'_>) {
    let Some(seat) = &pairing.seats[color as usize] else {
        return;
    };
    let mut ask = |rule: &'static Rule, topic: Topic, span: Span| {
        let question = Question {
            pairing: Arc::clone(pairing),
            color,
            topic,
        };
        let finding = Finding::new(rule, span, "");
        findings.add(finding.pending(Pending::Tournament(question)));
    };
    if color == Color::White {
        ask(&REPEATED_BOARD, Topic::Board, seat.name.span);
    }
    if !pairing.has_teams && !pairing.is_against_self() {
        ask(&DOUBLE_PAIRING, Topic::Round, seat.name.span);
    }
    ask(&NAME_SPELLING, Topic::Name, seat.name.span);
    if let Some((_, span)) = seat.rating {
        ask(&CHANGED_RATING, Topic::Rating, span);
    }
    if let Some((_, span)) = seat.id {
        ask(&CHANGED_FIDE_ID, Topic::Id, span);
    }
}

/// For a player whose name stands for nobody in particular.
fn check_nameless(game: &Game<'_>, color: Color, findings: &mut Findings<'_>) {
    let name = Value::of(game, &color.to_string());
    // Pairing programs leave the opponent of a bye empty, or write `-`.
    let is_blank = |value: &[u8]| matches!(value.trim_ascii(), b"" | b"-");
    let tag = game.tag([TagName::White, TagName::Black][color as usize]);
    let is_unpaired =
        game.syntax.plies == 0 && tag.is_none_or(|tag| is_blank(tag.value.of(game.text)));
    if is_unpaired || name.is_some_and(|name| names::is_bye(&name.text)) {
        return;
    }
    let span = tag.map_or_else(|| first_line(game.text), |tag| tag.span);
    findings.add(
        Finding::new(
            &UNKNOWN_PLAYER,
            span,
            format!("the player of {color} is not named"),
        )
        .help("look the player up in the pairings; if there was no opponent, write `bye`"),
    );
}

fn check_id(game: &Game<'_>, color: Color, findings: &mut Findings<'_>) {
    let name = ["WhiteFideId", "BlackFideId"][color as usize];
    if let Some(id) = Value::of(game, name).and_then(Value::unless_zero)
        && id.fide_id().is_none()
    {
        let message = format!("{name} `{}` is not a FIDE ID", findings.quote(id.span));
        findings.add(Finding::new(&INVALID_FIDE_ID, id.span, message).help(
            "an ID has 5 to 10 digits and nothing else; leave the tag out if the player has none",
        ));
    }
}

fn check_title(game: &Game<'_>, color: Color, findings: &mut Findings<'_>) {
    let name = ["WhiteTitle", "BlackTitle"][color as usize];
    let Some(title) = Value::of(game, name).filter(|title| !TITLES.contains(&&*title.text)) else {
        return;
    };
    // Older rating lists have `g` for GM and `wm` for WIM.
    let meant = match title.text.to_ascii_uppercase().as_str() {
        "M" => "IM".to_owned(),
        "WM" => "WIM".to_owned(),
        short @ ("G" | "I" | "F" | "C" | "WG" | "WI" | "WF" | "WC") => format!("{short}M"),
        other => other.to_owned(),
    };
    let help = if TITLES.contains(&&*meant) {
        format!("write `{meant}`")
    } else {
        "FIDE's titles are GM, IM, FM, CM, WGM, WIM, WFM and WCM; write `-` for none".to_owned()
    };
    let message = format!("{name} `{}` is not a title", findings.quote(title.span));
    findings.add(Finding::new(&INVALID_TITLE, title.span, message).help(help));
}

fn check_date(game: &Game<'_>, findings: &mut Findings<'_>) {
    let dated =
        |name: &str| Value::of(game, name).and_then(|value| Some((value.date()?, value.span)));
    let Some((date, span)) = dated("Date") else {
        return;
    };
    if calendar::is_in_future(date, findings.settings.now) && has_begun(game) {
        let message = format!("Date `{}` is in the future", findings.quote(span));
        findings.add(
            Finding::new(&FUTURE_DATE, span, message)
                .help("look for a slip in the year; the order is year, month, day"),
        );
    }
    if let Some((start, start_span)) = dated("EventDate")
        && calendar::is_before(date, start)
    {
        let message = format!(
            "Date `{}` is before EventDate `{}`",
            findings.quote(span),
            findings.quote(start_span)
        );
        findings.add(
            Finding::new(&DATE_BEFORE_EVENT, span, message)
                .help("EventDate is the first day of the event; the order is year, month, day"),
        );
    }
}

/// Broadcasts publish the pairings of the rounds to come.
fn has_begun(game: &Game<'_>) -> bool {
    let has_result = Value::of(game, "Result").is_some_and(|result| result.text != "*");
    game.syntax.plies > 0 || has_result || game.outcome() != Outcome::Open
}
