//! Warnings for the commands that only replay: where a record can be used, but moves or games may
//! have been lost.

use super::{
    Finding, Settings, Severity,
    rules::{annotations, moves, results, structure, tags},
};
use crate::{
    record::{Game, Item},
    syntax::{
        fen,
        order::Order,
        pgn::{self, Outcome, TagName, TokenKind},
    },
};

/// The signs that moves or games were lost in or around `item`, at most one for each rule.
///
/// A clean game costs a few comparisons: the linter runs only if the parser has seen such a sign.
#[inline]
pub(crate) fn loss_warnings(item: &Item<'_>) -> Vec<Finding> {
    let is_suspect = match item {
        Item::Game(game) => is_suspect(game),
        Item::Position(line) => line.has_stray_check_count(),
        Item::Between { tokens, .. } => !tokens.is_empty(),
        _ => false,
    };
    if is_suspect {
        collect(item)
    } else {
        Vec::new()
    }
}

/// For a command that uses the result of a game, and so has to choose if two are written.
#[inline]
pub(crate) fn warn_of_two_results(item: &Item<'_>, findings: &mut Vec<Finding>) {
    let Item::Game(game) = item else { return };
    let results = game.result_tag().zip(game.marker());
    if results.is_none_or(|(in_tag, in_marker)| in_tag == in_marker) {
        return;
    }
    let mut found = super::check(item, &Settings::brief()).into_iter();
    if let Some(mut finding) = found.find(|finding| *finding.rule == results::RESULT_MISMATCH) {
        finding.severity = Severity::Warning;
        findings.push(finding);
        findings.order_by_key(|finding| finding.span.start());
    }
}

#[inline]
fn is_suspect(game: &Game<'_>) -> bool {
    let syntax = game.syntax;
    let ends_with_marker = syntax
        .marker
        .is_some_and(|at| at + 1 == syntax.tokens.len());
    syntax.has_nested_brace
        || syntax.has_number_without_move
        || syntax.has_line_comment
        || syntax.has_lone_letter
        || syntax.has_repeated_tag
        || (!ends_with_marker && (syntax.marker.is_some() || is_said_to_be_finished(game)))
        || !last_number_fits(game)
}

fn is_said_to_be_finished(game: &Game<'_>) -> bool {
    game.syntax.plies > 0
        && !game.is_bare_cell()
        && game.result_tag().is_some_and(|tag| tag != Outcome::Open)
}

/// Whether the main line's last move number is the one that the count of its moves gives.
fn last_number_fits(game: &Game<'_>) -> bool {
    let mut plies = game.syntax.plies;
    let mut depth = 0;
    for token in game.syntax.tokens.iter().rev() {
        match token.kind {
            TokenKind::Close => depth += 1,
            TokenKind::Open => depth -= 1,
            _ if depth > 0 => {}
            TokenKind::Move(_) => plies = plies.saturating_sub(1),
            TokenKind::Number(number) => return number == number_after(game, plies),
            _ => {}
        }
    }
    true
}

/// The number of the move that follows `plies` others. After a FEN tag, the game's own first
/// number is taken on trust, since programs differ on it.
fn number_after(game: &Game<'_>, plies: u32) -> u32 {
    let Some(fen) = game.raw(TagName::Fen) else {
        return 1 + plies / 2;
    };
    let black_starts = fen.split(|&byte| byte == b' ').nth(1) == Some(b"b");
    let first = game
        .syntax
        .tokens
        .iter()
        .find_map(|token| match token.kind {
            TokenKind::Number(number) => Some(number),
            _ => None,
        });
    let whole_moves = (plies + u32::from(black_starts)) / 2;
    first.unwrap_or(1).saturating_add(whole_moves)
}

#[cold]
fn collect(item: &Item<'_>) -> Vec<Finding> {
    let mut warnings: Vec<Finding> = Vec::new();
    for finding in super::check(item, &Settings::default()) {
        let is_new = warnings.iter().all(|earlier| earlier.rule != finding.rule);
        // A fatal finding is reported as the reason why the item is left out.
        if is_new && !finding.is_fatal && suggests_loss(&finding, item) {
            warnings.push(Finding {
                severity: Severity::Warning,
                ..finding
            });
        }
    }
    warnings
}

fn suggests_loss(finding: &Finding, item: &Item<'_>) -> bool {
    let rule = finding.rule;
    let text = item.text();
    if *rule == annotations::NESTED_BRACE {
        let comment = &text[finding.span.end()..];
        let length = memchr::memchr(b'}', comment).unwrap_or(comment.len());
        let inner_brace = memchr::memrchr(b'{', &comment[..length]).unwrap_or(0);
        return comment[..inner_brace]
            .split(|&byte| byte == b'{')
            .any(|part| count_moves(part) > 0 || part.windows(2).any(|pair| pair == b"\"]"));
    }
    match item {
        Item::Position(_) => text
            .get(finding.span.start()..)
            .and_then(|rest| rest.split(u8::is_ascii_whitespace).next())
            .is_some_and(fen::is_check_count),
        Item::Game(game) if *rule == results::MISSING_MARKER => {
            is_said_to_be_finished(game) && !game.board_gives_result()
        }
        Item::Game(game) if *rule == tags::CONFLICTING_TAG => game.syntax.has_repeated_tag,
        Item::Game(game) if *rule == moves::WRONG_MOVE_NUMBER => !last_number_fits(game),
        // One word of a heading may look like a move, as in `A1 Open`.
        _ if *rule == structure::STRAY_TEXT => count_moves(finding.span.of(text)) > 1,
        // The pawn's move has been played, though a piece's may be meant.
        Item::Game(game) if *rule == moves::AMBIGUOUS_MOVE => {
            game.syntax.has_lone_letter && finding.span.of(text).contains(&b' ')
        }
        _ => *rule == annotations::MOVES_IN_COMMENT || *rule == moves::MISSING_MOVE,
    }
}

/// How many of the first words of `text` are moves.
fn count_moves(text: &[u8]) -> usize {
    pgn::token_kinds(text)
        .take(1000)
        .filter(|kind| matches!(kind, TokenKind::Move(written) if !written.may_be_prose()))
        .count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        record::{Items, ReadOptions},
        syntax::sniff::Notation,
    };

    fn rules(text: &str) -> Vec<&'static str> {
        let mut items = Items::default();
        let item = items.first(text.as_bytes(), Notation::Pgn, ReadOptions::default());
        let warnings = loss_warnings(&item);
        assert!(warnings.iter().all(|w| w.severity == Severity::Warning));
        warnings.iter().map(|warning| warning.rule.name).collect()
    }

    #[test]
    fn each_kind_of_loss_gets_one_warning() {
        for (text, rule) in [
            ("1. e4 e5 {Solid 2. Qh5 Nc6 {Mate} 1-0", "nested-brace"),
            (
                "[White \"A\"]\n1. e4 {x\n[White \"B\"]\n1. d4 {y} *",
                "nested-brace",
            ),
            ("1. Nf3 Nf6 2. g3 g6\n5. d3 d6 9. a3 *", "wrong-move-number"),
            ("1. e4 (1. d4 d5 2. c4) e5 3. Nf3 *", "wrong-move-number"),
            (
                "[Event \"A\"]\n[Site \"s\"]\n[Event \"B\"]\n\n1. d4 *",
                "conflicting-tag",
            ),
            ("1. e4 e5; 2. Nf3 Nc6; 3. Bb5\n*", "moves-in-comment"),
            ("[Result \"1-0\"]\n\n1. e4 e5\n\n", "missing-marker"),
            ("1. e4; e5; Nf3 *", "moves-in-comment"),
            ("1. e4 e5 1-0; 1. d4 d5 0-1", "moves-in-comment"),
            ("1. e4 e5 2. 1-0", "missing-move"),
            ("1. e4 e5 2. Nc3 N f6 *", "ambiguous-move"),
            ("1. e4 e6 2. Sf3 D f6 *", "ambiguous-move"),
            ("Second game: e4 e5 Nf3\n", "stray-text"),
        ] {
            assert_eq!(rules(text), [rule], "{text}");
        }
    }

    #[test]
    fn harmless_oddities_get_none() {
        for text in [
            "1. e4 {a { b} e5 *",
            "1. e4 e5 Nf3 Nc6 3. Bb5 (3. Bc4 Bc5 4. c3) 3... a6 *",
            "1. e4 e5 ; solid\n2. Nf3 1-0 {flag}",
            "[FEN \"4k3/8/8/8/8/8/8/R3K3 b - - 0 1\"]\n\n40... Kd8 41. Ra2 *",
            "1. nf3 e5",
            "1. e4 e5 2. Nc3N f6 3. Nf3 N d6 *",
            "1. e4 e6 2. Nf3 D f6 *",
            "[Result \"0-1\"]\n\n1. f3 e5 2. g4 Qh4#",
            "Round 3\n",
        ] {
            assert_eq!(rules(text), [""; 0], "{text}");
        }
    }
}
