//! Rules about the shape of a game: its tokens, comments and variations.

use super::{
    annotations::SEMICOLON_HIDES_MOVES,
    input::{self, LIMIT_EXCEEDED},
    markup, moves, results,
};
use crate::{
    lint::{Finding, Findings, Help, Remedy, rule::rules},
    record::{Damage, Game},
    syntax::{
        Span,
        leaf::{self, whole},
        pgn::{self, CommentKind, MAX_DEPTH, TagFlaw, Token, TokenKind},
        san::{descriptive_move, lone_move},
        sniff::looks_like_position,
    },
};

rules! {
    UNKNOWN_TOKEN = "unknown-token", Deny {
        summary: "Text among the moves is no move, number, annotation or result",
        explanation: "It may be a mistyped move, so skipping it could put every later move on the \
            wrong side. The rest of its line is not judged. Prose belongs between braces.",
        bad: "1. e4 e5 White develops 2. Nf3 *",
        good: "1. e4 e5 {White develops} 2. Nf3 *",
    }
    DESCRIPTIVE_NOTATION = "descriptive-notation", Deny {
        summary: "A move is in descriptive notation",
        explanation: "Descriptive notation, in which `P-K4` is `e4` for White and `e5` for Black, \
            is not read.",
        bad: "1. P-K4 P-K4 *",
        good: "1. e4 e5 *",
    }
    UNMATCHED_DELIMITER = "unmatched-delimiter", Deny {
        summary: "A closing brace or parenthesis closes nothing",
        explanation: "Its opening partner is missing, so text that was meant as a comment or a \
            variation may have been read as moves of the game.",
        bad: "1. e4 e5) 2. Nf3 *",
        good: "1. e4 e5 2. Nf3 *",
    }
    UNCLOSED_COMMENT = "unclosed-comment", Deny {
        summary: "A comment is never closed",
        explanation: "The comment is taken to end where the next game starts, so it costs this \
            game alone. A comment that holds a second opening brace counts as unclosed if the move \
            numbers jump across it.",
        bad: "1. e4 {best by test e5 *",
        good: "1. e4 {best by test} e5 *",
    }
    UNCLOSED_VARIATION = "unclosed-variation", Deny {
        summary: "A variation is never closed",
        explanation: "There is no telling which of the later moves belong to the game itself.",
        bad: "1. e4 e5 (1... c5 2. Nf3 *",
        good: "1. e4 e5 (1... c5) 2. Nf3 *",
    }
    MISPLACED_VARIATION = "misplaced-variation", Deny {
        summary: "A variation has no move before it",
        explanation: "A variation is an alternative to the move that it follows.",
        bad: "(1. d4) 1. e4 *",
        good: "1. e4 (1. d4) *",
    }
    EMPTY_VARIATION = "empty-variation", Warn {
        summary: "A variation holds no move",
        explanation: "The standard asks for at least one, and some readers fail without it.",
        bad: "1. e4 () e5 *",
        good: "1. e4 e5 *",
    }
    TRUNCATED_GAME = "truncated-game", Deny {
        summary: "The input ends in the middle of a game",
        explanation: "The last game has moves and a Result tag that says it was finished, but no \
            termination marker; or the input ends inside a tag. A game that ends in the mate that \
            its tag states is whole. A download or a copy has probably been cut short, and more \
            games may be missing.",
        bad: "[Result \"1-0\"]\n\n1. e4 e5 2. Qh5",
        good: "[Result \"1-0\"]\n\n1. e4 e5 2. Qh5 1-0",
    }
    MISSING_BEGINNING = "missing-beginning", Deny {
        summary: "Moves without tags start after move 1",
        explanation: "Nothing says which position they start from. Often a result in mid-game has \
            cut one game in two.",
        bad: "1. e4 e5 * 2. Nf3 Nc6 *",
        good: "1. e4 e5 2. Nf3 Nc6 *",
    }
    STRAY_TEXT = "stray-text", Warn {
        summary: "Text stands where no move can be meant",
        explanation: "Headings between games, words after the result, commas between moves, the \
            draw offer `(=)` and a forum's `[pgn]` change no game, but they are not PGN and other \
            readers stumble over them.",
        bad: "Round three\n\n1. e4 e5 *",
        good: "% Round three\n\n1. e4 e5 *",
    }
    TYPOGRAPHY = "typography", Warn, fixable {
        summary: "Movetext holds no-break spaces or an ellipsis character",
        explanation: "Web pages and word processors put them in place of spaces and dots. They \
            look the same, but most readers reject them. A game gets this finding once.",
        bad: "1. e4 {sharp} 1…e5 *",
        good: "1. e4 {sharp} 1...e5 *",
    }
}

#[inline]
pub(crate) fn check(game: &Game<'_>, damage: Option<(Damage, Span)>, findings: &mut Findings<'_>) {
    if damage.is_some() || game.syntax.is_damaged {
        report_damage(game, damage, findings);
    }
}

#[cold]
fn report_damage(game: &Game<'_>, damage: Option<(Damage, Span)>, findings: &mut Findings<'_>) {
    let Some((kind, span)) = damage else {
        // After the marker, where it cannot have swallowed a move of this game.
        let unclosed = game
            .syntax
            .tokens
            .iter()
            .find(|token| token.kind == TokenKind::Comment(CommentKind::Unclosed));
        return unclosed
            .into_iter()
            .for_each(|token| findings.add(unclosed_comment(token.span, false)));
    };
    let has_result = pgn::Outcome::ALL.iter().any(|outcome| {
        game.text
            .trim_ascii_end()
            .ends_with(outcome.text().as_bytes())
    });
    let may_be_cut_off = game.ends_input() && !has_result;
    let finding = match kind {
        Damage::Conflict => return input::conflicts(&game.syntax.tokens, findings),
        Damage::TooDeep => Finding::new(
            &LIMIT_EXCEEDED,
            span,
            format!("variations nest more than {MAX_DEPTH} deep here"),
        ),
        Damage::Markup(kind) => markup::unreadable(span, kind, findings),
        Damage::UnclosedComment => unclosed_comment(span, may_be_cut_off),
        Damage::SwallowingComment => Finding::new(
            &UNCLOSED_COMMENT,
            span.head(1),
            "this comment is not closed before the next one, and has swallowed moves",
        )
        .help("add a closing brace where its own text ends"),
        Damage::NoBeginning => Finding::new(
            &MISSING_BEGINNING,
            span,
            "these moves have no tags and do not start at move 1",
        )
        .help(
            "if they continue the game before, delete the result between the two; if not, add \
             their start as a FEN tag",
        ),
        Damage::UnclosedVariation => {
            Finding::new(&UNCLOSED_VARIATION, span, "this variation is never closed").help(
                if may_be_cut_off {
                    CUT_OFF
                } else {
                    "add a closing parenthesis after its last move"
                },
            )
        }
        Damage::CutOff => Finding::new(
            &TRUNCATED_GAME,
            span,
            "the input ends in the middle of this game",
        )
        .help(if has_result && game.syntax.has_line_comment {
            SEMICOLON_HIDES_MOVES
        } else {
            FETCH_AGAIN
        }),
    };
    findings.add(finding.fatal());
}

const FETCH_AGAIN: &str = "the file was probably cut off; fetch it again or, if the game is whole, \
    end it with its result";
const CUT_OFF: &str = "the input ends inside it, so the file may have been cut off";

pub(super) fn unclosed_comment(span: Span, may_be_cut_off: bool) -> Finding {
    Finding::new(
        &UNCLOSED_COMMENT,
        span.head(1),
        "this comment is never closed",
    )
    .help(if may_be_cut_off {
        CUT_OFF
    } else {
        "add a closing brace where its text ends"
    })
}

pub(crate) fn unknown_in_game(game: &Game<'_>, span: Span, findings: &Findings<'_>) -> Finding {
    if let Some(finding) = markup::in_word(span, findings) {
        return finding;
    }
    let word = span.of(game.text);
    let tag_before = game.syntax.tags.last().filter(|tag| {
        let gap = game.text.get(tag.span.end()..span.start());
        gap.is_some_and(|gap| gap.iter().all(|&byte| byte == b' '))
    });
    match tag_before {
        Some(tag) if !word.iter().any(u8::is_ascii_digit) => {
            let message = format!(
                "`{}` stands after the {} tag, and is no move",
                findings.quote(span),
                findings.quote(tag.name)
            );
            Finding::new(&UNKNOWN_TOKEN, span, message)
                .help("put it inside the tag's quotes, or between braces")
        }
        _ => unknown_token(span, findings),
    }
}

pub(crate) fn unknown_token(span: Span, findings: &Findings<'_>) -> Finding {
    let word = span.of(findings.text);
    let text = findings.quote(span);
    let ahead = &findings.text[span.start()..findings.text.len().min(span.start() + 256)];
    let message = format!("`{text}` is not a move, a move number or a result");
    let finding = Finding::new(&UNKNOWN_TOKEN, span, message);
    match word {
        b")" => Finding::new(
            &UNMATCHED_DELIMITER,
            span,
            "this parenthesis closes no variation",
        )
        .help("delete it, or add an opening parenthesis where the variation starts"),
        b"}" => Finding::new(&UNMATCHED_DELIMITER, span, "this brace closes no comment").help(
            "delete it, or add an opening brace where the comment starts; comments do not nest",
        ),
        _ if descriptive_move(word).is_ok() => Finding::new(
            &DESCRIPTIVE_NOTATION,
            span,
            format!("`{text}` is descriptive notation, which is not read"),
        )
        .help("write the game in algebraic notation, where White's `P-K4` is `e4`"),
        _ if looks_like_position(leaf::rest_of_line(ahead).1) => {
            finding.help("in PGN a position goes in a tag: [FEN \"...\"]")
        }
        b"N" => finding.help("a piece letter and its square have no space between them"),
        [b'[', ..] => finding.help(
            "a tag is written [Name \"value\"], and a command such as `[%clk]` goes inside a \
             comment",
        ),
        _ if word.contains(&b'@') => finding.help(
            "a piece is dropped only in variants such as Crazyhouse, which a Variant tag must name",
        ),
        _ if word.contains(&0) => {
            finding.help("NUL bytes are often what is left of data lost in a crash")
        }
        _ if !word.is_ascii() && word.iter().any(u8::is_ascii_digit) => {
            let example = Remedy::Encoding("windows-1251");
            let help = "if the file is in another encoding, name it, as in {}";
            finding.help(Help::naming(help, [example]))
        }
        _ if lone_move(&word.to_ascii_lowercase()).is_some() => {
            finding.help("files are written in lower case, as in `e4` and `Nf3`")
        }
        _ if word.iter().any(u8::is_ascii_digit) => {
            finding.help("a move ends in a square from a1 to h8, as in `e4`, `Nf3` and `exd8=Q`")
        }
        _ => finding.help("if this is commentary, put it between braces"),
    }
}

pub(crate) fn orphan_variation(span: Span) -> Finding {
    Finding::new(
        &MISPLACED_VARIATION,
        span,
        "this variation has no move before it to replace",
    )
    .help("put it after the move that it is an alternative to")
}

pub(crate) fn check_variation_end(tokens: &[Token], close: usize, findings: &mut Findings<'_>) {
    let is_substance = |token: &&Token| {
        matches!(
            token.kind,
            TokenKind::Move(_) | TokenKind::Unknown | TokenKind::Open | TokenKind::Close
        )
    };
    if let Some(open) = tokens[..close]
        .iter()
        .rfind(is_substance)
        .filter(|token| token.kind == TokenKind::Open)
    {
        let finding = Finding::new(
            &EMPTY_VARIATION,
            open.span.through(tokens[close].span),
            "this variation holds no move",
        );
        findings.add(finding.help("delete the parentheses"));
    }
}

/// `None` if a tag's own finding covers the text.
pub(crate) fn stray_in_game(
    game: &Game<'_>,
    token: &Token,
    findings: &Findings<'_>,
) -> Option<Finding> {
    let syntax = game.syntax;
    let span = token.span;
    let text = findings.quote(span);
    let stray =
        |message: String, help: &str| Some(Finding::new(&STRAY_TEXT, span, message).help(help));
    if let Some(marker) = syntax.marker.map(|index| syntax.tokens[index].span)
        && marker.start() < span.start()
    {
        return match whole(pgn::outcome, span.of(game.text)) {
            Some(outcome) if Some(outcome) != game.marker() => {
                Some(results::two_markers(marker, span, findings))
            }
            _ => stray(
                format!("`{text}` follows the end of the game"),
                "delete it, or make it a comment before the result",
            ),
        };
    }
    let tags_before = syntax
        .tags
        .partition_point(|tag| tag.span.start() < span.start());
    if let Some(tag) = syntax.tags[..tags_before].last()
        && tag.flaw == Some(TagFlaw::TextAfterValue)
        && leaf::skip_blank(&game.text[tag.span.end()..span.start()]).is_empty()
    {
        return None;
    }
    match span.of(game.text) {
        b"," => stray(
            "moves are separated by spaces, not commas".to_owned(),
            "delete the comma",
        ),
        b"(=)" => {
            let message =
                "`(=)` marks a draw offer on a scoresheet, but in PGN it looks like a variation";
            let help = Help::naming("put it between braces, as {} does", [Remedy::Format]);
            Some(Finding::new(&STRAY_TEXT, span, message).help(help))
        }
        [b'0'..=b'9', ..] if tags_before == syntax.tags.len() => {
            Some(moves::missing_move(span, findings))
        }
        _ => stray(
            format!("`{text}` is neither a tag nor a move"),
            "delete it, or put it between braces",
        ),
    }
}

pub(crate) fn typography(tokens: &[Token], findings: &mut Findings<'_>) {
    let mut spans = tokens
        .iter()
        .filter(|token| token.kind == TokenKind::Typography)
        .map(|token| token.span)
        .peekable();
    let Some(&first) = spans.peek() else { return };
    let is_space = |span: Span| leaf::typographic_space(span.of(findings.text)).is_ok();
    let (message, help) = match is_space(first) {
        true => (
            "this is a no-break or other typographic space",
            "replace it with a plain space",
        ),
        false => (
            "this is an ellipsis character",
            "replace it with three dots",
        ),
    };
    let finding = Finding::new(&TYPOGRAPHY, first, message).help(help);
    let finding = spans.fold(finding, |finding, span| {
        finding.edit(span, if is_space(span) { " " } else { "..." })
    });
    findings.add(finding);
}
