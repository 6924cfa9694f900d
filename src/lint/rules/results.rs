//! Rules about how a game ends.

use super::{annotations, tags};
use crate::{
    board::{Ending, GameEnd, Position, Repetitions},
    lint::{Finding, Findings, illegal, rule::rules},
    record::Game,
    replay::MainLine,
    syntax::{
        Span,
        leaf::whole,
        pgn::{self, CommentKind, Outcome, Score, TagName, TokenKind},
        tag_value,
    },
};

rules! {
    RESULT_MISMATCH = "result-mismatch", Deny {
        summary: "The Result tag and the termination marker differ",
        explanation: "Programs trust one or the other, so they would disagree on who won.",
        bad: "[Result \"1-0\"]\n\n1. e4 e5 0-1",
        good: "[Result \"1-0\"]\n\n1. e4 e5 1-0",
    }
    WRONG_RESULT = "wrong-result", Deny {
        summary: "The result contradicts a checkmate, or the end of a variant's game",
        explanation: "The player who gives mate wins. A signed scoresheet can stand all the same, \
            so the result is never changed for you.",
        bad: "1. f3 e5 2. g4 Qh4# 1-0",
        good: "1. f3 e5 2. g4 Qh4# 0-1",
    }
    WIN_AFTER_STALEMATE = "win-after-stalemate", Warn {
        summary: "A game that ends in stalemate is given as won",
        explanation: "Stalemate is a draw. A forfeit or a tie-break rule can explain another \
            result.",
        bad: "[SetUp \"1\"]\n[FEN \"k7/8/1K6/8/8/8/8/2Q5 w - - 0 1\"]\n\n1. Qc7 1-0",
        good: "[SetUp \"1\"]\n[FEN \"k7/8/1K6/8/8/8/8/2Q5 w - - 0 1\"]\n\n1. Qc7 1/2-1/2",
    }
    UNFINISHED_RESULT = "unfinished-result", Allow {
        summary: "A game that ends in mate or stalemate has the result `*`",
        explanation: "Puzzles and studies are written so as a matter of course.",
        bad: "1. f3 e5 2. g4 Qh4# *",
        good: "1. f3 e5 2. g4 Qh4# 0-1",
    }
    MISSING_MARKER = "missing-marker", Warn {
        summary: "A game does not end with `1-0`, `0-1`, `1/2-1/2` or `*`",
        explanation: "The end of the game may have been lost with it, so the marker is never added \
            by `--fix`.",
        bad: "1. e4 e5",
        good: "1. e4 e5 *",
    }
    RESULT_SPELLING = "result-spelling", Warn {
        summary: "A result is not spelled `1-0`, `0-1`, `1/2-1/2` or `*`",
        explanation: "`½–½`, `1/2`, `1 - 0` and `1:0` are read, and `fmt` rewrites them. Forfeits \
            and scores such as `0-1/2` have no marker in PGN: they count as `*`, and `fmt` keeps \
            them in the Result tag. `0-0` and `+/-` are results, and not castling or an \
            evaluation, only as the last word of a game whose Result tag says the same.",
        bad: "1. e4 e5 1/2",
        good: "1. e4 e5 1/2-1/2",
    }
    MARKER_IN_VARIATION = "marker-in-variation", Warn {
        summary: "A variation ends with a result",
        explanation: "It is read as a remark. Many readers take it for the end of the game.",
        bad: "1. e4 (1. d4 1-0) e5 *",
        good: "1. e4 (1. d4 {1-0}) e5 *",
    }
    PLAY_AFTER_DRAW = "play-after-draw", Allow {
        summary: "Play goes on after the Laws have ended the game as a draw",
        explanation: "Fivefold repetition, 75 moves without a capture or pawn move, and material \
            that cannot mate end a game without a claim. The first two date from 2014, and players \
            and servers often play on.",
        bad: "[SetUp \"1\"]\n[FEN \"4k3/8/8/8/8/8/4r3/4K3 w - - 0 1\"]\n\n1. Kxe2 Ke7 1/2-1/2",
        good: "[SetUp \"1\"]\n[FEN \"4k3/8/8/8/8/8/4r3/4K3 w - - 0 1\"]\n\n1. Kxe2 1/2-1/2",
    }
}

#[inline]
pub(crate) fn check(
    game: &Game<'_>,
    main_line: Option<&MainLine>,
    is_damaged: bool,
    findings: &mut Findings<'_>,
) {
    let marker = game
        .syntax
        .marker
        .map(|index| game.syntax.tokens[index].span);
    let is_routine = game.marker().zip(marker).is_some_and(|(outcome, span)| {
        let standard = outcome.text().as_bytes();
        span.of(game.text) == standard
            && game
                .raw(TagName::Result)
                .is_none_or(|value| value == standard)
    });
    if !is_routine
        && !check_written_results(game, marker, is_damaged, main_line.is_some(), findings)
    {
        return;
    }
    if let Some(MainLine { end, .. }) = main_line
        && let Some(game_end) = end.game_end()
    {
        let span = marker
            .or(game.tag(TagName::Result).map(|tag| tag.value))
            .unwrap_or(game.syntax.last_span());
        check_final_position(game, span, end, game_end, findings);
    }
}

/// False if the tag and the marker disagree, which leaves no result to compare with the board.
#[cold]
fn check_written_results(
    game: &Game<'_>,
    marker: Option<Span>,
    is_damaged: bool,
    is_played_out: bool,
    findings: &mut Findings<'_>,
) -> bool {
    let tag = game.tag(TagName::Result).filter(|_| !is_damaged);
    if let (Some(tag), Some(span)) = (game.tag(TagName::Result), marker)
        && results_differ(game, tag.value, span)
    {
        let message = format!(
            "the game ends with `{}`, but its Result tag says `{}`",
            findings.quote(span),
            findings.quote(tag.value)
        );
        findings.add(Finding::new(&RESULT_MISMATCH, span, message).help("make the two the same"));
        return false;
    }
    let misspelled = |span: Span, outcome: Option<Outcome>| {
        let text = findings.quote(span);
        match outcome.map(Outcome::text) {
            Some(standard) if standard == text => None,
            Some(standard) => Some(Finding::new(
                &RESULT_SPELLING,
                span,
                format!("the result `{text}` is written `{standard}` in PGN"),
            )),
            None => Some(
                Finding::new(
                    &RESULT_SPELLING,
                    span,
                    format!("`{text}` is not one of the results `1-0`, `0-1`, `1/2-1/2` and `*`"),
                )
                .help(
                    "write `*` for a game without a result, and give the reason in a \
                        Termination tag",
                ),
            ),
        }
    };
    let is_unknown = tag.is_some_and(|tag| tag_value::is_unknown(tag.value.of(game.text)));
    let in_tag = tag
        .filter(|_| !is_unknown)
        .and_then(|tag| misspelled(tag.value, game.result_tag()));
    let in_marker = marker.and_then(|span| misspelled(span, game.marker()));
    if let Some(finding) = in_marker.or(in_tag) {
        findings.add(finding);
    }
    if let Some(tag) = tag.filter(|_| is_unknown) {
        tags::loose_value(tag, findings);
    }
    // A line that could not be followed may well have ended in something that was meant as a
    // marker.
    if marker.is_none() && is_played_out {
        missing_marker(game, findings);
    }
    true
}

fn results_differ(game: &Game<'_>, tag: Span, marker: Span) -> bool {
    let score = |outcome: Option<Outcome>, span: Span| match outcome {
        Some(outcome) => Score::of(outcome),
        None => whole(pgn::score, span.of(game.text).trim_ascii()),
    };
    match (game.result_tag(), game.marker()) {
        (Some(in_tag), Some(in_marker)) => in_tag != in_marker,
        // `*` is how a game ends whose Result tag holds something that PGN has no marker for.
        (None, Some(Outcome::Open)) => false,
        (None, _) if tag_value::is_unknown(tag.of(game.text)) || score(None, tag).is_none() => {
            false
        }
        (in_tag, in_marker) => score(in_tag, tag) != score(in_marker, marker),
    }
}

fn missing_marker(game: &Game<'_>, findings: &mut Findings<'_>) {
    let last = game.syntax.tokens.last().map(|token| token.kind);
    let help = if last != Some(TokenKind::Comment(CommentKind::Line)) {
        format!("if no moves are missing, add `{}`", game.outcome().text())
    } else if findings.has(&annotations::MOVES_IN_COMMENT) {
        return;
    } else {
        "a semicolon makes the rest of its line a comment, with any moves and result on it"
            .to_owned()
    };
    let message = "the game ends here without a result";
    findings.add(Finding::new(&MISSING_MARKER, game.syntax.last_span(), message).help(help));
}

#[inline(never)]
fn check_final_position(
    game: &Game<'_>,
    span: Span,
    end: &Position,
    game_end: GameEnd,
    findings: &mut Findings<'_>,
) {
    let given = game.outcome();
    let actual = Outcome::of_game_end(game_end);
    let rule = match given {
        _ if given == actual => return,
        Outcome::Open => &UNFINISHED_RESULT,
        _ if actual == Outcome::Draw && game_end.ending == Ending::Stalemate => {
            &WIN_AFTER_STALEMATE
        }
        _ => &WRONG_RESULT,
    };
    let finding = Finding::new(
        rule,
        span,
        format!(
            "the result is `{}`, but {}",
            given.text(),
            illegal::game_over(end, game_end)
        ),
    );
    findings.add(
        finding
            .help(format!("on the board it is `{}`", actual.text()))
            .with_board(end),
    );
}

pub(super) fn two_markers(first: Span, second: Span, findings: &Findings<'_>) -> Finding {
    let message = format!(
        "the game ends with both `{}` and `{}`",
        findings.quote(first),
        findings.quote(second)
    );
    Finding::new(&RESULT_MISMATCH, second, message).help("delete one")
}

pub(crate) fn inner_marker(span: Span, findings: &mut Findings<'_>) {
    let finding = Finding::new(
        &MARKER_IN_VARIATION,
        span,
        format!(
            "the result `{}` stands inside a variation",
            findings.quote(span)
        ),
    );
    findings.add(finding.help("put it between braces"));
}

#[inline]
pub(crate) fn check_play_after_draw(
    game: &Game<'_>,
    start: &Position,
    findings: &mut Findings<'_>,
) {
    if findings.wants(&PLAY_AFTER_DRAW)
        && let Some(finding) = first_move_after_draw(game, start)
    {
        findings.add(finding);
    }
}

#[inline(never)]
fn first_move_after_draw(game: &Game<'_>, start: &Position) -> Option<Finding> {
    let mut repetitions = Repetitions::new(start);
    let mut finding = None;
    game.main_line(start, |ply| {
        let before = ply.before();
        let cause = match repetitions.ending(&before).filter(|_| finding.is_none()) {
            Some(Ending::InsufficientMaterial) => Some("neither side has the material to mate"),
            Some(Ending::Repetition) if repetitions.count() >= 5 => {
                Some("the position has stood five times")
            }
            Some(_) if before.halfmove_clock() >= 150 && before.can_make_progress() => {
                Some("there have been 75 moves without a capture or a pawn move")
            }
            _ => None,
        };
        if let Some(cause) = cause {
            let span = game.syntax.tokens[ply.index].span;
            finding = Some(
                Finding::new(
                    &PLAY_AFTER_DRAW,
                    span,
                    format!("the game was drawn before this move: {cause}"),
                )
                .at_move(&before),
            );
        } else if finding.is_none() {
            repetitions.push(&ply.after);
        }
    });
    finding
}
