//! Making the Result tag, the termination marker and the board agree.

use super::header::{Header, Splice};
use crate::{
    board::Position,
    lint::{self, Finding, Rule, Settings, rules::results},
    record::{Game, Item},
    syntax::{
        pgn::{CommentKind, Outcome, TagName, TokenKind},
        tag_value::is_unknown,
        text::line_ending,
    },
};

/// The result that the game should have, if anything is to be written. The findings are about
/// written results that have to be left as they are.
pub(super) fn right_result(
    game: &Game<'_>,
    end: &Position,
) -> Result<Option<Outcome>, Vec<Finding>> {
    let by_board = end.outcome_without_moves();
    let syntax = game.syntax;
    // A second marker follows the first as stray text.
    let has_more = syntax.marker.is_some_and(|at| at + 1 < syntax.tokens.len());
    if has_more && let Some(conflict) = second_marker(game) {
        return Err(vec![conflict]);
    }
    if by_board.is_some() {
        return Ok(by_board);
    }
    let is_odd_tag = |tag| game.result_tag().is_none() && !is_unknown(tag);
    let is_odd = game.raw(TagName::Result).is_some_and(is_odd_tag)
        || (syntax.marker.is_some() && game.marker().is_none());
    let of_results = [&results::RESULT_MISMATCH, &results::RESULT_SPELLING];
    let decided = |outcome: Option<Outcome>| outcome.filter(|outcome| *outcome != Outcome::Open);
    match (decided(game.result_tag()), decided(game.marker())) {
        _ if is_odd => Err(findings(game, &of_results)),
        (Some(in_tag), Some(in_marker)) if in_tag != in_marker => Err(findings(game, &of_results)),
        _ if !syntax.has_repeated_tag || tags_agree(game) => {
            Ok(decided(game.result_tag()).or(decided(game.marker())))
        }
        _ => Err(findings(game, &[&lint::rules::tags::CONFLICTING_TAG])),
    }
}

fn findings(game: &Game<'_>, rules: &[&Rule]) -> Vec<Finding> {
    let mut findings = lint::check(&Item::Game(*game), &Settings::brief());
    findings.retain(|finding| rules.contains(&finding.rule));
    findings
}

fn second_marker(game: &Game<'_>) -> Option<Finding> {
    let first = game.syntax.tokens[game.syntax.marker?].span;
    let mut mismatches = findings(game, &[&results::RESULT_MISMATCH]).into_iter();
    mismatches.find(|finding| finding.span.start() >= first.end())
}

fn tags_agree(game: &Game<'_>) -> bool {
    let tags = game.syntax.tags.iter();
    tags.filter(|tag| tag.known == TagName::Result)
        .all(|tag| Some(tag.value.of(game.text)) == game.raw(TagName::Result))
}

/// Sets the Result tag, unless the game has no tags at all.
pub(super) fn set_tag(header: &mut Header<'_>, outcome: Outcome) {
    if header.slots.iter().any(|slot| !slot.is_dropped) {
        header.set("Result", outcome.text().into());
    }
}

/// The splice that makes the game end with this marker. A game without moves may stay without one.
pub(super) fn marker_splice(game: &Game<'_>, outcome: Outcome) -> Option<Splice> {
    let (tokens, wanted) = (&game.syntax.tokens, outcome.text().as_bytes());
    if let Some(index) = game.syntax.marker {
        let span = tokens[index].span;
        return (span.of(game.text) != wanted).then(|| Splice {
            range: span.range(),
            text: wanted.to_vec(),
        });
    }
    // In a damaged game there is no telling where the moves end.
    if game.syntax.plies == 0 || game.damage().is_some() {
        return None;
    }
    let mut movetext = tokens.iter().rev();
    let last = movetext.find(|token| !matches!(token.kind, TokenKind::Wrapper(_)))?;
    let space = match last.kind {
        TokenKind::Comment(CommentKind::Line | CommentKind::Escape) => line_ending(game.text),
        _ => b" ",
    };
    Some(Splice {
        range: last.span.at_end().range(),
        text: [space, wanted].concat(),
    })
}
