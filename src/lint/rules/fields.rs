//! Rules about how the fields of a FEN are written.

use crate::{
    board::{Position, Variant},
    lint::{Finding, Findings, Help, Remedy, rule::rules},
    record::Continuation,
    syntax::{
        Span,
        fen::{Dialect, Fen, FenError, Field, PIECE_LETTERS, Quirk, is_check_count},
        leaf,
        sniff::looks_like_position,
        text,
    },
    write::{self, fen::Restyle},
};

rules! {
    INVALID_FEN = "invalid-fen", Deny {
        summary: "A field of a FEN or EPD line cannot be read",
        explanation: "The fields are the board, the side to move, the castling rights and the \
            en-passant square, and in a FEN the halfmove clock and the move number.",
        bad: "4k3/8/8/8/8/8/7/4K3 w - - 0 1",
        good: "4k3/8/8/8/8/8/8/4K3 w - - 0 1",
    }
    FEN_SPELLING = "fen-spelling", Warn, fixable {
        summary: "A FEN has one reading, but is not written as the standard says",
        explanation: "This covers castling rights out of order, move number 0, `startpos`, \
            typographic dashes and spaces, a stray dash, other separators such as the `_` and \
            `%20` of a URL, quotes or `position fen` around the fields, and missing fields. \
            Missing castling and en-passant fields are read as `-`, and are not fixed, since they \
            may have been lost. Four fields with no counters are an EPD line, and are fine.",
        bad: "r3k3/8/8/8/8/8/8/4K2R w qK - 0 1",
        good: "r3k3/8/8/8/8/8/8/4K2R w Kq - 0 1",
    }
}

/// More than any variant's board has.
const MOST_RANKS: usize = 32;

fn name(field: Field) -> &'static str {
    match field {
        Field::Board => "board",
        Field::Turn => "side to move",
        Field::Castling => "castling field",
        Field::EnPassant => "en-passant field",
        Field::Halfmove => "halfmove clock",
        Field::Fullmove => "move number",
    }
}

/// `outer` is where the FEN lies in its record.
#[cold]
pub(super) fn invalid(error: FenError, outer: Span, variant: Variant, findings: &mut Findings<'_>) {
    let span = error.span.within(outer);
    let word = span.of(findings.text);
    let quoted = findings.quote(span);
    let is_link = word.starts_with(b"https://") || word.starts_with(b"http://");
    let is_coloured = word.windows(2).any(|pair| pair == b"\x1b[");
    if let Some((message, help)) = variant_fault(error.field, word, variant) {
        let finding = Finding::new(&INVALID_FEN, span, format!("`{quoted}` {message}"));
        return findings.add(finding.help(help).fatal());
    }
    let help = match error.field {
        _ if is_coloured => "save the output of the program without colours",
        Field::Board if is_link => "copy the FEN itself from the page",
        Field::Board if word.starts_with(b"\"") => "take the line out of its quotes",
        Field::Board if word.contains(&b'%') => {
            "decode the URL first: `%2F` is `/`, and `%20` is a space"
        }
        _ if word.contains(&b',') => "if this is a table, cut out the column with the FEN first",
        Field::Board if word.is_empty() => "a remark in a position file starts with `#`",
        Field::Board => "the board is eight ranks of PNBRQK, pnbrqk and digits, joined by `/`",
        Field::Turn => "write `w` or `b`",
        Field::Castling => "write `-`, letters from `KQkq`, or in Chess960 the rooks' files",
        Field::EnPassant => {
            "write `-`, or the square that a pawn has just passed over, such as `e3`"
        }
        Field::Halfmove | Field::Fullmove => "the counters are whole numbers, as in `0 1`",
    };
    let may_be_crazyhouse = error.field == Field::Board && variant != Variant::Crazyhouse;
    let help = if is_check_count(word) {
        let three_check = Remedy::Variant(Some(Variant::ThreeCheck));
        Help::naming(
            "say so with a Variant tag or with {}, or delete this field",
            [three_check],
        )
    } else if may_be_crazyhouse && !is_coloured && has_pocket(word) {
        Help::name_the_variant(Variant::Crazyhouse)
    } else {
        Help::from(help)
    };
    let (span, message) = match error.field {
        _ if is_coloured => (
            span,
            "the line holds the colour codes of a terminal".to_owned(),
        ),
        Field::Board if word.is_empty() => {
            (span, "the line does not start with a board".to_owned())
        }
        Field::Board if is_link => (
            span,
            "this link holds no valid FEN of standard chess".to_owned(),
        ),
        Field::Board if !looks_like_position(word) && !word.contains(&b'/') => (
            span,
            format!("`{quoted}` is not the start of a FEN or EPD line"),
        ),
        Field::Board => board_fault(if variant == Variant::Crazyhouse {
            without_pocket(word)
        } else {
            word
        })
        .map_or(
            (span, format!("`{quoted}` is not a board")),
            |(place, fault)| (place.within(span), fault),
        ),
        _ if is_check_count(word) => (span, check_count_message(&quoted)),
        field if word.is_empty() => (span, format!("the {} is missing", name(field))),
        field => (span, format!("`{quoted}` is not a valid {}", name(field))),
    };
    findings.add(Finding::new(&INVALID_FEN, span, message).help(help).fatal());
}

const CHECK_COUNT_HELP: &str = "write either the checks still needed before the counters, as \
    `3+3`, or those given after them, as `+0+0`";

/// The message and help for a fault in a part that only the FEN of `variant` has.
fn variant_fault(
    field: Field,
    word: &[u8],
    variant: Variant,
) -> Option<(&'static str, &'static str)> {
    match variant {
        Variant::ThreeCheck if is_check_count(word) => {
            Some(("is not a valid count of checks", CHECK_COUNT_HELP))
        }
        Variant::Crazyhouse
            if field == Field::Board && board_fault(without_pocket(word)).is_none() =>
        {
            Some((
                "has a faulty pocket or `~`",
                "a pocket is written `[QRBNPqrbnp]` or as a ninth rank, \
                 and `~` follows a promoted queen, rook, bishop or knight",
            ))
        }
        _ => None,
    }
}

/// The board field up to a bracket or a ninth rank.
fn without_pocket(field: &[u8]) -> &[u8] {
    let board = leaf::run(field, |byte| byte != b'[').1;
    let eighth_slash = memchr::memchr_iter(b'/', board).nth(7);
    &board[..eighth_slash.unwrap_or(board.len())]
}

fn has_pocket(field: &[u8]) -> bool {
    let (board, pocket) = field.split_at(without_pocket(field).len());
    !pocket.is_empty() && !pocket.iter().any(u8::is_ascii_digit) && board_fault(board).is_none()
}

pub(super) fn needless_castling(variant: Variant, span: Span, findings: &mut Findings<'_>) {
    let message = format!(
        "{} has no castling, so these rights are ignored",
        variant.title()
    );
    findings.add(Finding::new(&FEN_SPELLING, span, message).replace("-"));
}

pub(super) fn check_count_message(field: &str) -> String {
    format!("`{field}` counts checks, so this FEN is of the variant Three-check")
}

/// What marks a board as that of another game than chess.
fn variant_sign(board: &[u8]) -> Option<(Span, String)> {
    let from = |at: usize| Span::new(at, board.len());
    if let Some(at) = memchr::memchr(b'[', board)
        && board[..at].contains(&b'/')
    {
        let message = "this is a pocket, so this FEN is of a variant such as Crazyhouse";
        return Some((from(at), message.to_owned()));
    }
    let ranks: Vec<&[u8]> = board.splitn(MOST_RANKS, |&byte| byte == b'/').collect();
    let last = ranks[ranks.len() - 1];
    if ranks.len() == 9 && last.iter().all(|byte| b"PNBRQpnbrq".contains(byte)) {
        let message =
            "the board has 9 ranks, not 8; a ninth is the pocket of the variant Crazyhouse";
        return Some((from(board.len() - last.len() - 1), message.to_owned()));
    }
    let files = width(last);
    if ranks.len() < 5 || ranks.iter().any(|rank| width(rank) != files) {
        return None;
    }
    if files != 8 {
        let message = format!(
            "the board has {files} files and {} ranks, so this FEN is of a variant or another game",
            ranks.len()
        );
        return Some((from(0), message));
    }
    let duck = memchr::memchr(b'*', board)?;
    let message = "`*` is not a piece letter, but the duck of the variant Duck chess";
    Some((from(duck).head(1), message.to_owned()))
}

/// The squares of a rank. On a wider board than ours, a gap may have two digits.
fn width(rank: &[u8]) -> u64 {
    let mut squares = 0;
    let mut rest = rank;
    while let [first, after @ ..] = rest {
        if let Ok((after, gap)) = leaf::number(rest) {
            squares += u64::from(gap);
            rest = after;
        } else {
            squares += u64::from(*first != b'~');
            rest = after;
        }
    }
    squares
}

fn board_fault(board: &[u8]) -> Option<(Span, String)> {
    if let Some(sign) = variant_sign(board) {
        return Some(sign);
    }
    if let Some(at) = board
        .iter()
        .position(|byte| !PIECE_LETTERS.contains(byte) && !b"12345678/~".contains(byte))
    {
        let span = Span::new(at, at + text::character_length(&board[at..]));
        let quoted = text::excerpt(span.of(board));
        return Some(match board[at] {
            b'"' => (
                span,
                "this quote does not close after the fields of the FEN".to_owned(),
            ),
            b'%' => (
                span,
                "the board is percent-encoded, as in a URL, and is faulty".to_owned(),
            ),
            b'0' | b'9' => (
                span,
                format!("`{quoted}` is not a count of empty squares, which runs from 1 to 8"),
            ),
            _ => (
                span,
                format!("`{quoted}` is not a piece letter; a FEN uses the English ones"),
            ),
        });
    }
    let ranks = board.split(|&byte| byte == b'/');
    let count = ranks.clone().count();
    if count != 8 {
        return Some((
            Span::new(0, board.len()),
            format!("the board has {count} ranks, not 8"),
        ));
    }
    let mut start = 0;
    for (rank, number) in ranks.zip((1..=8).rev()) {
        let span = Span::new(start, start + rank.len());
        if rank
            .windows(2)
            .any(|pair| pair.iter().all(u8::is_ascii_digit))
        {
            let message = format!(
                "rank {number} has two digits in a row; a piece may be missing, or write their sum"
            );
            return Some((span, message));
        }
        let squares = width(rank);
        if squares != 8 {
            return Some((span, format!("rank {number} has {squares} squares, not 8")));
        }
        start = span.end() + 1;
    }
    None
}

#[cold]
pub(super) fn quirk(fen: &Fen, position: &Position, outer: Span, findings: &mut Findings<'_>) {
    let Some((quirk, span)) = fen.quirk else {
        return;
    };
    let span = span.within(outer);
    let style = Restyle::default().of(fen, position, true);
    let standard = write::to_string(|out| write::fen::fen(out, position, style));
    let finding = |message: String| Finding::new(&FEN_SPELLING, span, message);
    findings.add(match quirk {
        Quirk::Startpos => {
            finding("`startpos` is a word of the UCI protocol, not a FEN".to_owned())
                .replace(standard.trim_end_matches(" 0 1"))
        }
        Quirk::TypographicSpace => {
            finding("the fields are separated by a typographic space".to_owned()).replace(" ")
        }
        Quirk::Dialect(dialect) => {
            let finding = finding(dialect_message(dialect));
            let is_start = fen.span(Field::Turn).range().is_empty();
            if fen.span(Field::EnPassant).range().is_empty() && !is_start {
                finding.help(format!(
                    "fields are missing too, and the position is read as `{standard}`"
                ))
            } else if fen.has_counters() {
                finding.replace(standard)
            } else {
                finding.replace(write::to_string(|out| {
                    write::fen::four_fields(out, position, style)
                }))
            }
        }
        Quirk::Missing(field) => finding(format!("the {} is missing", name(field)))
            .help(format!("the position is read as `{standard}`")),
        Quirk::Spelling(field) => {
            let mut fields = standard
                .split(' ')
                .filter(|word| !is_check_count(word.as_bytes()));
            let right = fields.nth(field as usize).unwrap_or_default();
            let finding = finding(format!(
                "the {} `{}` is read as `{right}`",
                name(field),
                findings.quote(span)
            ));
            if field == Field::Fullmove {
                finding.help("moves are numbered from 1, so write `1`")
            } else {
                finding.replace(right)
            }
        }
    });
}

fn dialect_message(dialect: Dialect) -> String {
    match dialect {
        Dialect::Uci => "`position` is a command of the UCI protocol, not part of a FEN".to_owned(),
        Dialect::Url => "the FEN stands inside a URL".to_owned(),
        Dialect::Caption => "the word before the board is not part of a FEN".to_owned(),
        Dialect::Quotes => "the FEN stands in quotes".to_owned(),
        Dialect::PercentEncoding => "the FEN is percent-encoded, as in a URL".to_owned(),
        Dialect::EscapedSlashes => "the slashes of the FEN are escaped, as in JSON".to_owned(),
        Dialect::RankSeparator(byte) => {
            format!("the ranks are separated by `{}`", char::from(byte))
        }
        Dialect::Separator(byte @ (b'_' | b'+')) => {
            format!(
                "the fields are separated by `{}`, as in a URL",
                char::from(byte)
            )
        }
        Dialect::Separator(byte) => {
            format!(
                "the fields are separated by `{}`, not by spaces",
                char::from(byte)
            )
        }
        Dialect::StrayDash => "the FEN has a dash that stands for no field".to_owned(),
    }
}

/// A UCI command gets one finding, about its `moves`, and none about how it starts.
fn retract_uci_quirk(fen: &Fen, findings: &mut Findings<'_>) {
    if let Some((Quirk::Startpos | Quirk::Dialect(_), span)) = fen.quirk {
        findings.retract(&FEN_SPELLING, span);
    }
}

pub(super) fn continuation(
    fen: &Fen,
    continuation: Continuation,
    span: Span,
    findings: &mut Findings<'_>,
) {
    let (message, help) = match continuation {
        Continuation::SecondPosition => (
            "a second position starts here",
            Help::from("put each on a line of its own"),
        ),
        Continuation::CheckCount => (
            "this count of checks is out of place",
            CHECK_COUNT_HELP.into(),
        ),
        Continuation::Moves => {
            retract_uci_quirk(fen, findings);
            (
                "the position is followed by moves, as in a UCI command",
                Help::naming("to play them, give them to {}", [Remedy::PlayMoves]),
            )
        }
    };
    findings.add(Finding::new(&INVALID_FEN, span, message).help(help).fatal());
}

pub(super) fn empty_move_list(fen: &Fen, span: Span, findings: &mut Findings<'_>) {
    retract_uci_quirk(fen, findings);
    let message = "`moves` is a word of the UCI protocol, and no move follows it";
    findings.add(Finding::new(&FEN_SPELLING, span, message).help("keep only the FEN"));
}

pub(super) fn text_after_fen(span: Span, findings: &mut Findings<'_>) {
    let text = findings.quote(span);
    let message = if is_check_count(span.of(findings.text)) {
        check_count_message(&text)
    } else {
        format!("`{text}` follows the fields of the FEN")
    };
    let finding = Finding::new(&FEN_SPELLING, span, message);
    findings.add(finding.help("a FEN tag holds six fields and nothing else"));
}
