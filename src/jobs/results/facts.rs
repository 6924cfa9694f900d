//! What the tags of a game say about its players and its result, and which games count.

use std::borrow::Cow;

use crate::{
    Color, Outcome,
    fields::{self, Record, Value},
    jobs::run::{Context, Job, Requirements, Tables, Verdict},
    lint::{self, Finding, Severity},
    query::Candidate,
    record::{Game, Item},
    results::GameResult,
    syntax::{
        leaf::whole,
        order::Order,
        pgn::{self, Score},
    },
};

/// As written. `None` if the game has no such tag.
pub(crate) fn name<'a>(record: &Record<'a>, side: Color) -> Option<Cow<'a, [u8]>> {
    Some(record.named(["White", "Black"][side as usize])?.text)
}

pub(crate) fn rating(record: &Record<'_>, side: Color) -> Option<u32> {
    match fields::rating(record, side)? {
        Value::Integer(rating) => rating.try_into().ok(),
        _ => None,
    }
}

/// `None` for a game that is unfinished.
pub(super) fn result(record: &Record<'_>, game: &Game<'_>) -> Option<GameResult> {
    if game.result_tag().is_none_or(|tag| tag == Outcome::Open) {
        let text = game.result_text();
        if let Some(score) = whole(pgn::score, text.trim_ascii()) {
            // Arbiters write a forfeit with signs or with an F, and that of both players as `0-0`.
            let is_marked = text.iter().any(|byte| b"+Ff".contains(byte));
            return Some(GameResult {
                half_points: score.half_points(),
                is_forfeit: is_marked || score.half_points() == [0, 0] || is_unplayed(record),
            });
        }
    }
    Some(GameResult {
        half_points: Score::of(game.known_outcome())?.half_points(),
        is_forfeit: is_unplayed(record),
    })
}

/// A game that ends in `time forfeit` has been played.
fn is_unplayed(record: &Record<'_>) -> bool {
    record.named("Termination").is_some_and(|termination| {
        let words = [&b"forfeit"[..], b"unplayed"];
        words
            .iter()
            .any(|word| termination.text.eq_ignore_ascii_case(word))
    })
}

/// With `tags_suffice`, the moves of a game need not even be parsed.
pub(super) fn requirements(tags_suffice: bool) -> Requirements {
    Requirements {
        drops_unselected: true,
        tables: Tables::Read,
        decodes_text: true,
        only_copies: tags_suffice,
        ..Requirements::default()
    }
}

/// As `Context::take_with`, for games alone. A game that `count` takes without a replay counts
/// whatever its moves are, with a warning if it has two results or may have swallowed other games.
pub(super) fn take_game<J: Job>(
    item: &Item<'_>,
    context: &mut Context<'_, J>,
    count: impl FnOnce(&mut Context<'_, J>, &Game<'_>, Candidate<'_>) -> Option<bool>,
) -> (Verdict, Vec<Finding>) {
    let (verdict, mut findings) = context.take_with(item, |context, candidate| match item {
        Item::Game(game) => count(context, game, candidate),
        _ => Some(false),
    });
    if let (Verdict::Taken, Item::Game(game)) = (verdict, item) {
        lint::warn_of_two_results(item, &mut findings);
        if game.damage().is_some() {
            for mut finding in lint::fatal_findings(item) {
                finding.severity = Severity::Warning;
                findings.push(finding);
            }
            findings.order_by_key(|finding| finding.span.start());
            findings.dedup_by_key(|finding| (finding.span, finding.rule.name));
        }
    }
    (verdict, findings)
}
