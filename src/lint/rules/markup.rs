//! Rules about what clings to a game that was copied out of a web page, a string or a URL.

use super::structure::STRAY_TEXT;
use crate::{
    lint::{Finding, Findings, rule::rules},
    syntax::{
        Span,
        pgn::{self, Markup},
    },
};

rules! {
    MARKUP = "markup", Deny {
        summary: "The game is mixed with HTML, string escapes or URL encoding",
        explanation: "It was copied from the source of a web page, from a JSON string or from a \
            link, and was not decoded. A game gets this finding alone. Markup where no move can be \
            meant is only stray text.",
        bad: "1. e4 e5<br>2. Nf3&nbsp;Nc6 *",
        good: "1. e4 e5\n2. Nf3 Nc6 *",
    }
}

/// What the markup is, and how to be rid of it.
fn describe(markup: Markup) -> (&'static str, &'static str) {
    const HTML: &str = "copy the game from the page as it is displayed, or download its PGN";
    match markup {
        Markup::HtmlTag => ("HTML markup", HTML),
        Markup::HtmlEntity => ("an HTML entity", HTML),
        Markup::StringEscape => (
            "an escaped line break or quote, as in a JSON string",
            "decode the string first, as `jq -r` does",
        ),
        Markup::Quotation => (
            "a mark of quotation, as in an e-mail",
            "delete it from the start of each line",
        ),
        Markup::UrlEncoding => (
            "URL encoding",
            "decode the URL first; `%20` and `+` are spaces",
        ),
    }
}

/// Markup at `span` that keeps a game from being read.
pub(super) fn unreadable(span: Span, markup: Markup, findings: &Findings<'_>) -> Finding {
    let (what, help) = describe(markup);
    let message = format!(
        "`{}` is {what}, so this game cannot be read",
        findings.quote(span)
    );
    Finding::new(&MARKUP, span, message).help(help)
}

/// The error for a line between games that is itself a game, once it is decoded.
pub(super) fn hidden_game(line: Span, findings: &Findings<'_>) -> Option<Finding> {
    let (span, markup) = pgn::find_markup(findings.text, line)?;
    let decoded = pgn::without_markup(line.of(findings.text));
    let start = decoded.trim_ascii_start();
    let is_game = pgn::starts_game(start.strip_prefix(b"\"").unwrap_or(start));
    is_game.then(|| unreadable(span, markup, findings).fatal())
}

/// The error for an unknown word that holds markup.
pub(super) fn in_word(word: Span, findings: &Findings<'_>) -> Option<Finding> {
    let (span, markup) = pgn::find_markup(findings.text, word)?;
    let (what, help) = describe(markup);
    let message = format!("`{}` is {what}, not chess notation", findings.quote(span));
    Some(Finding::new(&MARKUP, word, message).help(help))
}

/// The warning for stray text that starts with markup.
pub(crate) fn stray(text: Span, findings: &Findings<'_>) -> Option<Finding> {
    let (span, markup) = pgn::find_markup(findings.text, text.head(1))?;
    let (what, help) = describe(markup);
    let message = format!("`{}` is {what}, not chess notation", findings.quote(span));
    Some(Finding::new(&STRAY_TEXT, text, message).help(help))
}

pub(crate) fn wrapper(span: Span, findings: &Findings<'_>) -> Finding {
    let message = format!(
        "`{}` is a forum's wrapper, and no part of PGN",
        findings.quote(span)
    );
    Finding::new(&STRAY_TEXT, span, message).help("delete it, and its partner after the game")
}
