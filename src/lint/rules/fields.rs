//! Rules about how the fields of a FEN are written.

use crate::{
    board::Position,
    lint::{Finding, Findings, rule::rules},
    record::Sequel,
    syntax::{
        Span,
        fen::{Fen, FenError, Field, PIECE_LETTERS, Quirk},
        sniff::looks_like_position,
        text,
    },
    write::{self, fen::Restyle},
};

rules! {
    INVALID_FEN = "invalid-fen", Deny {
        summary: "A field of a FEN or EPD line cannot be read",
        explanation: "The fields are the board, the side to move, the castling rights and the en-passant square, and in a \
            FEN the halfmove clock and the move number.",
        bad: "4k3/8/8/8/8/8/7/4K3 w - - 0 1",
        good: "4k3/8/8/8/8/8/8/4K3 w - - 0 1",
    }
    FEN_SPELLING = "fen-spelling", Warn, fixable {
        summary: "A FEN has one reading, but is not written as the standard says",
        explanation: "This covers castling rights out of order, move number 0, `startpos`, typographic dashes and spaces, \
            and missing fields. Missing castling and en-passant fields are read as `-`, and are not fixed, since they \
            may have been lost. Four fields with no counters are an EPD line, and are fine.",
        bad: "r3k3/8/8/8/8/8/8/4K2R w qK - 0 1",
        good: "r3k3/8/8/8/8/8/8/4K2R w Kq - 0 1",
    }
}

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
pub(super) fn invalid(error: FenError, outer: Span, findings: &mut Findings<'_>) {
    let span = error.span.within(outer);
    let (word, quoted) = (span.of(findings.text), findings.quote(span));
    let help = match error.field {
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
    let (span, message) = match error.field {
        Field::Board if word.is_empty() => {
            (span, "the line does not start with a board".to_owned())
        }
        Field::Board if !looks_like_position(word) && !word.contains(&b'/') => (
            span,
            format!("`{quoted}` is not the start of a FEN or EPD line"),
        ),
        Field::Board => board_fault(word).map_or(
            (span, format!("`{quoted}` is not a board")),
            |(place, fault)| (place.within(span), fault),
        ),
        field if word.is_empty() => (span, format!("the {} is missing", name(field))),
        field => (span, format!("`{quoted}` is not a valid {}", name(field))),
    };
    findings.add(Finding::new(&INVALID_FEN, span, message).help(help).fatal());
}

fn board_fault(board: &[u8]) -> Option<(Span, String)> {
    if let Some(at) = board
        .iter()
        .position(|byte| !PIECE_LETTERS.contains(byte) && !b"12345678/~".contains(byte))
    {
        let span = Span::new(at, at + text::character_length(&board[at..]));
        let quoted = text::excerpt(span.of(board));
        return Some(match board[at] {
            b'[' => (
                span,
                "this is a Crazyhouse pocket, and variants are not supported".to_owned(),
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
        let width = |byte: &u8| {
            if byte.is_ascii_digit() {
                usize::from(byte - b'0')
            } else {
                usize::from(*byte != b'~')
            }
        };
        let squares: usize = rank.iter().map(width).sum();
        if squares != 8 {
            return Some((span, format!("rank {number} has {squares} squares, not 8")));
        } else if rank
            .windows(2)
            .any(|pair| pair.iter().all(u8::is_ascii_digit))
        {
            return Some((
                span,
                format!(
                    "rank {number} has two digits in a row; a piece may be missing, or write their sum"
                ),
            ));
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
    let standard = write::to_string(|out| {
        write::fen::fen(out, position, Restyle::default().of(fen, position, true))
    });
    let finding = |message: String| Finding::new(&FEN_SPELLING, span, message);
    findings.add(match quirk {
        Quirk::Startpos => {
            finding("`startpos` is a word of the UCI protocol, not a FEN".to_owned())
                .replace(standard.trim_end_matches(" 0 1"))
        }
        Quirk::TypographicSpace => {
            finding("the fields are parted by a typographic space".to_owned()).replace(" ")
        }
        Quirk::Missing(field) => finding(format!("the {} is missing", name(field)))
            .help(format!("the position is read as `{standard}`")),
        Quirk::Spelling(field) => {
            let right = standard.split(' ').nth(field as usize).unwrap_or_default();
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

pub(super) fn sequel(sequel: Sequel, span: Span, findings: &mut Findings<'_>) {
    let (message, help) = match sequel {
        Sequel::SecondPosition => (
            "a second position starts here",
            "put each on a line of its own",
        ),
        Sequel::Moves => (
            "the position is followed by moves, as in a UCI command",
            "to play them, give them to `chesskit fen --moves`",
        ),
    };
    findings.add(Finding::new(&INVALID_FEN, span, message).help(help).fatal());
}

pub(super) fn text_after_fen(span: Span, findings: &mut Findings<'_>) {
    let finding = Finding::new(
        &FEN_SPELLING,
        span,
        format!("`{}` follows the fields of the FEN", findings.quote(span)),
    );
    findings.add(finding.help("a FEN tag holds six fields and nothing else"));
}
