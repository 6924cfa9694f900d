//! Rules about an input as a whole, and about what lies between its records.

use super::{
    markup,
    structure::{self, STRAY_TEXT},
    table,
};
use crate::{
    lint::{Finding, Findings, Help, Remedy, Settings, finding::Pending, rule::rules},
    record::{Fingerprint, Game, Item, MAX_RECORD, MoveList, Sameness, Unread},
    syntax::{
        Span,
        leaf::{self, is_line_end},
        pgn::{self, CommentKind, TagName, Token, TokenKind, Wrapper},
        sniff::{self, NotChess},
        text::count_columns,
    },
    twins::GameKey,
};

rules! {
    NOT_CHESS = "not-chess", Deny {
        summary: "The input is not chess notation",
        explanation: "A failed download often leaves a web page or other data under a chess file's \
            name. Such an input gets this one finding, and the rest of it is not read. `--from` \
            overrides the detection.",
        bad: "<html><body>404 Not Found</body></html>",
        good: "1. e4 e5 *",
    }
    NO_RECORDS = "no-records", Warn {
        summary: "The input holds no game and no position",
        explanation: "An empty file is valid PGN, but is more often the trace of a step that \
            failed.",
        bad: "; The games will follow.",
        good: "1. e4 e5 *",
    }
    LIMIT_EXCEEDED = "limit-exceeded", Deny {
        summary: "A record is too large, or its variations nest more than 1,000 deep",
        explanation: "A record may have 64 MiB, 8 million tokens, a million tags, and about a \
            million words that are not standard notation. The limits bound the time and memory \
            that it can take. Reading goes on with the next record. In the example, the opening \
            parenthesis is meant to stand 1,001 times.",
        bad: "1. e4 ((( ... ))) *",
        good: "1. e4 (1. d4 (1. c4)) *",
    }
    MERGE_CONFLICT = "merge-conflict", Deny {
        summary: "The file holds the markers of an unresolved merge",
        explanation: "Version control has left both sides of a change in the file. A game with \
            such a marker inside it is not read, since it has two texts. One conflict gives one \
            finding.",
        bad: "1. e4 e5\n<<<<<<< ours\n2. Nf3\n=======\n2. Bc4\n>>>>>>> theirs\n*",
        good: "1. e4 e5\n2. Nf3\n*",
    }
    UNSUPPORTED_VARIANT = "unsupported-variant", Warn {
        summary: "The game is of a variant whose rules are not known",
        explanation: "Chess, Chess960 and the seven variants of Lichess are replayed. The moves of \
            any other game, such as Bughouse or Suicide, are not judged. `validate` counts the \
            game as skipped, and commands that need its moves leave it out.",
        bad: "[Variant \"Bughouse\"]\n\n1. e4 d5 2. N@f3 *",
        good: "[Variant \"Crazyhouse\"]\n\n1. e4 d5 2. exd5 Qxd5 3. P@e4 *",
    }
    DUPLICATE_RECORD = "duplicate-record", Allow {
        summary: "The game or position has occurred before",
        explanation: "Games are the same if their players, start and main line are. Positions are \
            the same if they would count as a repetition. All inputs of a run are compared, which \
            takes up to 40 bytes of memory for each record.",
        bad: "1. e4 e5 *\n\n1. e4 {again} e5 *",
        good: "1. e4 e5 *\n\n1. e4 c5 *",
    }
    TWIN = "twin", Allow {
        summary: "The game is a copy of an earlier one, perhaps as another source has it",
        explanation: "Games are compared as by `filter --unique=twins`: names may be spelled \
            differently and one game may end early, but no round, date, time or link may \
            contradict. A copy that differs only in its result is reported too. All inputs of a \
            run are compared, which takes about 300 bytes of memory for each game.",
        bad: "[White \"Tal,M\"]\n\n1. e4 e5 *\n\n[White \"Mikhail Tal\"]\n\n1. e4 e5 *",
        good: "[Round \"4\"]\n\n1. e4 e5 *\n\n[Round \"6\"]\n\n1. e4 e5 *",
    }
    LONG_LINE = "long-line", Allow {
        summary: "A line of movetext is longer than 79 characters",
        explanation: "Export format wraps movetext at 79 columns, and some old programs fail past \
            255. Most servers write a game on one line. `fmt` wraps it. A game gets this finding \
            once.",
        bad: "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 d6 8. c3 O-O *",
        good: "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 d6 8. c3\n\
            O-O *",
    }
}

/// The first line that has content.
pub(crate) fn first_line(text: &[u8]) -> Span {
    let start = leaf::skip_blank(text);
    Span::consumed(text, start, leaf::rest_of_line(start).0)
}

#[inline]
pub(crate) fn check_any(item: &Item<'_>, findings: &mut Findings<'_>) {
    if findings.wants(&DUPLICATE_RECORD) && matches!(item, Item::Game(_) | Item::Position(_)) {
        let pending = Pending::Duplicate(Fingerprint::of_record(item, Sameness::Players));
        findings.add(
            Finding::new(
                &DUPLICATE_RECORD,
                first_line(findings.text),
                "this is a duplicate of",
            )
            .pending(pending),
        );
    }
    let Item::Game(game) = item else { return };
    if findings.wants(&TWIN) {
        ask_for_twin(item, game, findings);
    }
    if findings.wants(&LONG_LINE) {
        check_line_lengths(game, findings);
    }
}

/// The finding stands only if an earlier game turns out to be the same, which also words it.
#[cold]
fn ask_for_twin(item: &Item<'_>, game: &Game<'_>, findings: &mut Findings<'_>) {
    let mut moves = MoveList::default();
    if let Some((start, line)) = item.replay(&mut moves) {
        let key = GameKey::of(game, None, [&start, &line.end], &moves, Sameness::Twins);
        let finding = Finding::new(&TWIN, first_line(findings.text), "");
        findings.add(finding.pending(Pending::Twin(Box::new(key))));
    }
}

fn check_line_lengths(game: &Game<'_>, findings: &mut Findings<'_>) {
    let mut start = game.syntax.tags.last().map_or(0, |tag| tag.span.end());
    for line in game.text[start..].split(|&byte| is_line_end(byte)) {
        let length = count_columns(line);
        if length > 79 {
            let finding = Finding::new(
                &LONG_LINE,
                Span::new(start, start + line.len()),
                format!("this line has {length} characters"),
            );
            let help = Help::naming("{} wraps movetext at 79", [Remedy::Format]);
            return findings.add(finding.help(help));
        }
        start += line.len() + 1;
    }
}

pub(crate) fn check_unread(reason: Unread, findings: &mut Findings<'_>) {
    let span = first_line(findings.text).head(80);
    match reason {
        Unread::Continued => {}
        Unread::Row(fault) => table::malformed_row(fault, findings),
        Unread::NotChess(NotChess::Table) => {
            let finding = not_chess(NotChess::Table, span);
            findings.add(table::with_columns(finding, findings.text));
        }
        Unread::NotChess(kind) => findings.add(not_chess(kind, span)),
        Unread::Oversized => {
            let message = format!(
                "this record is not read: it has more than {} MiB, {} million tokens, {} million \
                 tags, or {} million words that are not standard notation",
                MAX_RECORD >> 20,
                pgn::MAX_TOKENS / 1_000_000,
                pgn::MAX_TAGS / 1_000_000,
                pgn::MAX_ODD_WORDS / 1_000_000,
            );
            let help = "look for a comment that is never closed, or for other data in the file";
            findings.add(
                Finding::new(&LIMIT_EXCEEDED, span, message)
                    .help(help)
                    .fatal(),
            );
        }
    }
}

fn not_chess(kind: NotChess, span: Span) -> Finding {
    let help = match kind {
        NotChess::Binary => "if it is a database of another program, export it as PGN",
        NotChess::WebPage => "the download has probably failed; fetch the file again",
        NotChess::Json => "ask the server for PGN",
        NotChess::Table => "name the column that holds games or positions",
        NotChess::RichText => "save it as plain text",
        NotChess::Pdf => "copy the moves into a plain text file",
        NotChess::AppendedToUtf16 => "convert files to one encoding before joining them",
        NotChess::GitLfsPointer => "`git lfs pull` fetches the real file",
    };
    let mut message = format!("this is {}, not chess notation", kind.description());
    // UTF-16 without a byte-order mark looks like binary data.
    let remedy = (kind == NotChess::Binary).then_some(Remedy::Encoding("utf-16le"));
    if let Some(remedy) = &remedy {
        message += &format!("; if it is UTF-16, read it with {remedy}");
    }
    let mut finding = Finding::new(&NOT_CHESS, span, message).help(help).fatal();
    finding.remedies.extend(remedy);
    finding
}

#[inline]
pub(crate) fn check_between(tokens: &[Token], is_whole_input: bool, findings: &mut Findings<'_>) {
    if !tokens.is_empty() {
        check_text_between(tokens, is_whole_input, findings);
    }
}

fn check_text_between(tokens: &[Token], is_whole_input: bool, findings: &mut Findings<'_>) {
    conflicts(tokens, findings);
    if let Some(comment) = tokens
        .iter()
        .find(|token| token.kind == TokenKind::Comment(CommentKind::Unclosed))
    {
        findings.add(structure::unclosed_comment(comment.span, false).fatal());
    }
    let is_wrapper = |token: &&Token| {
        matches!(
            token.kind,
            TokenKind::Wrapper(Wrapper::Opening | Wrapper::Fence)
        )
    };
    if let Some(wrapper) = tokens.iter().find(is_wrapper) {
        findings.add(markup::wrapper(wrapper.span, findings));
    }
    // `%5BEvent` is an escape line by the standard, and a tag by its author.
    let is_line = |token: &&Token| match token.kind {
        TokenKind::Comment(CommentKind::Escape) => token.span.of(findings.text).starts_with(b"%5"),
        kind => kind == TokenKind::Stray,
    };
    let hidden_game = tokens
        .iter()
        .filter(is_line)
        .find_map(|line| markup::hidden_game(line.span, findings));
    if let Some(finding) = hidden_game {
        findings.add(finding);
    } else if let Some(stray) = tokens.iter().find(|token| token.kind == TokenKind::Stray) {
        findings.add(stray_between(stray.span, is_whole_input, findings));
    }
}

fn stray_between(span: Span, is_whole_input: bool, findings: &Findings<'_>) -> Finding {
    if let Some(kind) = sniff::not_chess(&findings.text[span.start()..])
        && (is_whole_input || kind != NotChess::Binary || span.range().len() > 16)
    {
        return not_chess(kind, span);
    }
    if !is_whole_input {
        return markup::stray(span, findings).unwrap_or_else(|| {
            let message = format!(
                "`{}` stands between games and belongs to none",
                findings.quote(span)
            );
            Finding::new(&STRAY_TEXT, span, message)
                .help("start its line with `%` to keep it as a remark")
        });
    }
    let mut words = span
        .of(findings.text)
        .split(|&byte| byte == b' ' || byte == b',');
    let finding = if words.any(sniff::looks_like_position) {
        Finding::new(
            &NOT_CHESS,
            span,
            "other text stands before the FEN on this line",
        )
        .help("a FEN or EPD line starts with its board")
    } else {
        let message = "this text holds no game and no position, so it is not chess notation";
        Finding::new(&NOT_CHESS, span, message)
    };
    finding.fatal()
}

/// Every marker is reported here. `Sequence` keeps only the first of each conflict.
pub(super) fn conflicts(tokens: &[Token], findings: &mut Findings<'_>) {
    for token in tokens {
        if let TokenKind::Conflict(mark) = token.kind {
            findings.add(conflict(token.span).pending(Pending::Conflict(mark)));
        }
    }
}

pub(super) fn conflict(span: Span) -> Finding {
    Finding::new(
        &MERGE_CONFLICT,
        span,
        "this is the marker of an unresolved merge conflict",
    )
    .help("keep one side, and delete the lines with `<<<<<<<`, `=======` and `>>>>>>>`")
    .fatal()
}

pub(crate) fn unsupported_variant(game: &Game<'_>, findings: &mut Findings<'_>) {
    let Some(tag) = game.tag(TagName::Variant) else {
        return;
    };
    let message = format!(
        "the variant `{}` is not supported, so this game is skipped",
        findings.quote(tag.value)
    );
    findings.add(
        Finding::new(&UNSUPPORTED_VARIANT, tag.value, message)
            .help(
                "chess, Chess960, Crazyhouse, Atomic, Antichess, Horde, Racing Kings, \
                   King of the Hill and Three-check are replayed",
            )
            .fatal(),
    );
}

pub(crate) fn no_records(settings: &Settings) -> Option<Finding> {
    let mut findings = Findings::new(&[], settings);
    findings.add(Finding::new(
        &NO_RECORDS,
        Span::default(),
        "this input holds no game and no position",
    ));
    findings.finish().pop()
}
