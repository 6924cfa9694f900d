//! What `merge`, `explore` and `book` share: they follow the moves of games into one result.

use crate::{
    Database, Error, NoticeKind, Severity,
    jobs::{Result, input::Source, run::Log},
    lint::{self, Finding, Settings},
    record::Item,
    syntax::{order::Order, pgn::TokenKind, sniff::Notation},
    write::pgn::Strip,
};

/// Gives a notice for a source of position lines. It is no error: a folder of games may well hold a
/// test suite too.
pub(crate) fn note_position_lines(source: &Source, notation: Option<Notation>, log: &mut Log) {
    if notation == Some(Notation::Positions) {
        let text = format!("{} holds position lines, which are not used", source.name);
        log.notice(NoticeKind::Unread, text);
    }
}

/// Fails, at the end of the run, if the inputs held only position lines.
pub(crate) fn require_games(log: &Log) -> Result<()> {
    if log.report.has_positions && !log.report.has_games {
        return Err(Error::request("the input holds no games"));
    }
    Ok(())
}

/// Whether the job uses variations. Its own option and that of the selection mean the same, so
/// either makes it count their moves and makes a query search them.
pub(crate) fn uses_variations(database: &mut Database, is_asked: bool) -> bool {
    let is_used = is_asked || database.selection.searches_variations();
    database.selection = std::mem::take(&mut database.selection).in_variations(is_used);
    database.visits_plies = true;
    is_used
}

/// Adds the warnings for a game that is used.
pub(crate) fn add_warnings(item: &Item<'_>, uses_variations: bool, findings: &mut Vec<Finding>) {
    lint::warn_of_two_results(item, findings);
    if uses_variations {
        warn_of_variations(item, findings);
    }
}

/// Adds a warning for each error in a variation, since the variation is read only up to that error.
pub(crate) fn warn_of_variations(item: &Item<'_>, findings: &mut Vec<Finding>) {
    let Item::Game(game) = item else { return };
    let mut tokens = game.syntax.tokens.iter();
    if !tokens.any(|token| token.kind == TokenKind::Open) {
        return;
    }
    let strip = Strip {
        variations: true,
        ..Strip::default()
    };
    let variations = strip.text_of(game);
    for mut finding in lint::check(item, &Settings::brief()) {
        if finding.severity == Severity::Error && variations.contains(finding.span) {
            finding.severity = Severity::Warning;
            findings.push(finding);
        }
    }
    findings.order_by_key(|finding| finding.span.start());
    findings.dedup_by_key(|finding| (finding.span, finding.rule.name));
}
