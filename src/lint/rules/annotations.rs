//! Rules about comments, the commands inside them, and NAGs.

use crate::{
    board::Position,
    lint::{Finding, Findings, rule::rules},
    record::Game,
    replay::resolve,
    syntax::{
        Language, Span,
        command::{self, Command, commands},
        leaf,
        pgn::{self, CommentKind, NagForm, Token, TokenKind},
        san::lone_move,
    },
};

rules! {
    NESTED_BRACE = "nested-brace", Warn {
        summary: "A comment holds an opening brace",
        explanation: "Comments do not nest. Most often an earlier comment was not closed, and has \
            swallowed the moves up to the end of the next one.",
        bad: "1. e4 {sharp) e5 2. Nf3 {natural} *",
        good: "1. e4 {sharp} e5 2. Nf3 {natural} *",
    }
    MOVES_IN_COMMENT = "moves-in-comment", Warn {
        summary: "The game seems to go on inside a `;` comment",
        explanation: "A semicolon starts a comment that runs to the end of its line, so moves that \
            are separated by semicolons are not played. It is reported where the comment holds \
            only moves, starts with the one that is due, and the game does not go on from before \
            it. A game gets this finding once.",
        bad: "1. e4 e5; 2. Nf3 Nc6; 3. Bb5\n*",
        good: "1. e4 e5 2. Nf3 Nc6 3. Bb5\n*",
    }
    INVALID_COMMAND = "invalid-command", Warn {
        summary: "A clock or evaluation command is malformed",
        explanation: "`[%clk]`, `[%emt]`, `[%egt]` and `[%mct]` take `h:mm:ss`, `m:ss` or seconds, \
            with any fraction. `[%eval]` takes pawns, or `#` and the moves to mate, and optionally \
            a depth. A whole number before a comma and a depth is in centipawns, as ChessBase \
            writes it. Other commands pass unchecked.",
        bad: "1. e4 {[%clk 0:05:61]} *",
        good: "1. e4 {[%clk 0:05:01]} *",
    }
    INVALID_NAG = "invalid-nag", Deny {
        summary: "A NAG is above 255",
        explanation: "Numeric annotation glyphs run from `$0` to `$255`.",
        bad: "1. e4 $300 *",
        good: "1. e4 $30 *",
    }
    MISPLACED_NAG = "misplaced-nag", Warn {
        summary: "A NAG stands before the first move of its line",
        explanation: "A NAG annotates the move before it. ChessBase writes some, such as `$142` \
            for \"better is\", in front, and other readers attach them to the wrong move.",
        bad: "1. e4 ($142 1. d4) *",
        good: "1. e4 (1. d4 $142) *",
    }
    ANNOTATION_GLYPH = "annotation-glyph", Warn, fixable {
        summary: "An evaluation is written as a symbol",
        explanation: "`±`, `+-`, `∞`, a lone `N` and their like are read as the NAGs that they \
            stand for. PGN has only `!`, `?`, `!!`, `??`, `!?` and `?!`.",
        bad: "1. e4 += *",
        good: "1. e4 $14 *",
    }
}

pub(crate) fn check_comment(token: &Token, kind: CommentKind, findings: &mut Findings<'_>) {
    if !matches!(kind, CommentKind::Braces | CommentKind::NestedBraces) {
        return;
    }
    let text = token.span.of(findings.text);
    if kind == CommentKind::NestedBraces {
        let finding = Finding::new(
            &NESTED_BRACE,
            token.span.head(1),
            "this comment holds another opening brace, so it may have swallowed moves",
        );
        findings.add(finding.help("close it with a brace where its own text ends"));
    }
    for command in commands(text) {
        check_command(command, command.span.within(token.span), findings);
    }
}

pub(crate) const SEMICOLON_HIDES_MOVES: &str = "a semicolon makes the rest of its line a comment, \
    with any moves and result on it; separate moves with spaces";

/// The finding for the `;` comment at `index`, if the game or the next one goes on inside it.
pub(crate) fn moves_in_comment(
    game: &Game<'_>,
    index: usize,
    position: &Position,
    language: &Language,
) -> Option<Finding> {
    let tokens = &game.syntax.tokens;
    let text = tokens[index].comment(game.text)?.trim_ascii();
    let mut words = text.split(|&byte| byte == b';').flat_map(pgn::bare_moves);
    let first_move = lone_move(words.next()?.ok()?)?;
    if !words.take(100).all(|word| word.is_ok()) {
        return None;
    }
    let is_after_marker = game.syntax.marker.is_some_and(|marker| marker < index);
    let due = if is_after_marker {
        1
    } else {
        position.fullmove_number()
    };
    let starts_as_due = match leaf::number(text) {
        Ok((_, number)) => number == due,
        Err(_) => !is_after_marker && resolve(position, first_move, language).is_ok(),
    };
    let next = tokens[index + 1..]
        .iter()
        .take(64)
        .find(|token| !token.is_comment());
    let is_skipped = match next.map(|token| token.kind) {
        None | Some(TokenKind::Marker(_)) => true,
        Some(TokenKind::Number(number)) => number > due,
        Some(_) => false,
    };
    if !starts_as_due || !is_skipped {
        return None;
    }
    let message = "this semicolon starts a comment, so the moves after it are not played";
    let help =
        "if they are to be played, separate them with spaces; if not, put them between braces";
    Some(Finding::new(&MOVES_IN_COMMENT, tokens[index].span.head(1), message).help(help))
}

fn check_command(command: Command<'_>, span: Span, findings: &mut Findings<'_>) {
    let (is_sound, example) = match command.name {
        _ if command.takes_time() => {
            let has_dotted_hours = |operands: &[u8]| {
                operands
                    .split(|&byte| byte == b'.')
                    .nth(1)
                    .is_some_and(|rest| rest.contains(&b':'))
            };
            (
                command.operands.is_some_and(|operands| {
                    command::clock(operands).is_some() && !has_dotted_hours(operands)
                }),
                "1:05:30",
            )
        }
        b"eval" => (
            command
                .operands
                .and_then(command::eval_with_depth)
                .is_some(),
            "-0.35",
        ),
        _ => return,
    };
    if !is_sound {
        let fault = if command.operands.is_some() {
            "does not have a valid value"
        } else {
            "has no closing bracket"
        };
        let finding = Finding::new(
            &INVALID_COMMAND,
            span,
            format!("`{}` {fault}", findings.quote(span)),
        );
        findings.add(finding.help(format!(
            "write it like `[%{} {example}]`",
            command.name.escape_ascii()
        )));
    }
}

pub(crate) fn check_nag(tokens: &[Token], index: usize, findings: &mut Findings<'_>) {
    let Token {
        span,
        kind: TokenKind::Nag(value, form),
    } = tokens[index]
    else {
        return;
    };
    // An earlier NAG has had the finding, if there is one to give.
    let is_landmark = |token: &&Token| {
        matches!(
            token.kind,
            TokenKind::Move(_) | TokenKind::Nag(..) | TokenKind::Open | TokenKind::Close
        )
    };
    let is_misplaced = tokens[..index]
        .iter()
        .rfind(is_landmark)
        .is_none_or(|token| token.kind == TokenKind::Open);
    if value <= 255 && !is_misplaced && form == NagForm::Standard {
        return;
    }
    let text = findings.quote(span);
    findings.add(if value > 255 {
        Finding::new(&INVALID_NAG, span, format!("`{text}` is out of range"))
            .help("NAGs run from `$0` to `$255`")
    } else if is_misplaced {
        Finding::new(
            &MISPLACED_NAG,
            span,
            format!("`{text}` has no move before it"),
        )
        .help("put it after the move that it annotates")
    } else {
        let touches = |byte: Option<&u8>| {
            if byte.is_some_and(|byte| !byte.is_ascii_whitespace() && *byte != b')') {
                " "
            } else {
                ""
            }
        };
        let before = touches(findings.text[..span.start()].last());
        let after = touches(findings.text.get(span.end()));
        Finding::new(
            &ANNOTATION_GLYPH,
            span,
            format!("`{text}` is a printed symbol; in PGN it is `${value}`"),
        )
        .replace(format!("{before}${value}{after}"))
    });
}
