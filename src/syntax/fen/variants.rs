//! What the FEN of a variant has beyond that of chess, in the two dialects that are in use.
//!
//! ```text
//!                python-chess, Fairy-Stockfish         Lichess
//! Crazyhouse     4k3/8/8/8/8/8/8/3Q~K3[Np] w - - 0 9   4k3/8/8/8/8/8/8/3Q~K3/Np w - - 0 9
//! Three-check    ... w - - 2+1 0 9  (still needed)     ... w - - 0 9 +1+2  (given)
//! ```
//!
//! These parts are read and cut out, and the parser of chess gets the rest.

use std::ops::Range;

use nom::{
    Parser,
    branch::alt,
    combinator::opt,
    sequence::{delimited, preceded},
};

use super::{Fen, FenError, Field, PIECE_LETTERS, Quirk, is_check_count, parse};
use crate::{
    board::{Bitboard, CHECKS_TO_WIN, Color, Extras, Piece, Pocket, Square, Variant},
    syntax::{
        Span,
        leaf::{self, Parsed, byte, digit, is_space, number, whole},
    },
};

/// As `parse`, for a position of `variant`. A missing pocket is empty, and missing counts are 0.
#[inline(always)]
pub(crate) fn parse_as(text: &[u8], variant: Variant) -> Result<Fen, FenError> {
    if variant == Variant::Standard {
        parse(text)
    } else {
        parse_variant(text, variant)
    }
}

#[cold]
#[inline(never)]
fn parse_variant(text: &[u8], variant: Variant) -> Result<Fen, FenError> {
    let mut parts = Parts {
        text,
        extras: Extras::NONE,
        cuts: Vec::new(),
    };
    match (variant, find_board(text)) {
        (Variant::Crazyhouse, Some(board)) => parts.read_crazyhouse(board)?,
        (Variant::ThreeCheck, Some(board)) => parts.read_checks(board.end)?,
        _ => {}
    }
    let mut fen = parse(&parts.rest()).map_err(|error| FenError {
        span: parts.span_in_text(error.span, error.field),
        ..error
    })?;

    for (span, field) in fen.spans.iter_mut().zip(Field::ALL) {
        if !span.range().is_empty() {
            *span = parts.span_in_text(*span, field);
        }
    }
    fen.end = parts.offset_in_text(fen.end);
    if let Some((quirk, span)) = &mut fen.quirk {
        *span = match quirk {
            Quirk::Spelling(field) => fen.spans[*field as usize],
            _ => parts.span_in_text(*span, Field::Board),
        };
    }
    if fen.span(Field::Turn).range().is_empty() {
        // `startpos`.
        fen.setup = variant.start();
    }
    fen.setup.variant = variant;
    fen.setup.extras = parts.extras;
    Ok(fen)
}

/// The first run of letters, digits and marks that has the slashes of a board.
fn find_board(text: &[u8]) -> Option<Range<usize>> {
    let mut start = 0;
    for run in text.split(|byte| !byte.is_ascii_alphanumeric() && !b"/~".contains(byte)) {
        if memchr::memchr_iter(b'/', run).count() >= 7 {
            return Some(start..start + run.len());
        }
        start += run.len() + 1;
    }
    None
}

/// The parts of a text that belong to its variant.
struct Parts<'a> {
    text: &'a [u8],
    extras: Extras,
    /// Where they stand, in order.
    cuts: Vec<Range<usize>>,
}

impl Parts<'_> {
    fn read_crazyhouse(&mut self, board: Range<usize>) -> Result<(), FenError> {
        let text = self.text;
        let mut slashes = board.clone().filter(|&at| text[at] == b'/');
        let end = slashes.nth(7).unwrap_or(board.end);
        let fault = FenError {
            field: Field::Board,
            span: Span::consumed(
                text,
                &text[board.start..],
                leaf::word(&text[end..], |_| false).0,
            ),
        };

        // Squares are counted as they are written, from a8.
        let mut squares = 0;
        for at in board.start..end {
            match text[at] {
                b'~' if at > board.start && b"NBRQnbrq".contains(&text[at - 1]) => {
                    self.extras.promoted |= Bitboard::of(Square::at((squares - 1) ^ 56));
                    self.cuts.push(at..at + 1);
                }
                b'~' => return Err(fault),
                b'/' => {}
                gap @ b'1'..=b'8' => squares += u32::from(gap - b'0'),
                _ => squares += 1,
            }
            if squares > 64 {
                return Err(fault);
            }
        }

        if let Ok((rest, letters)) = pocket(&text[end..]) {
            for &letter in letters {
                let piece = pocket_piece(letter).ok_or(fault)?;
                self.extras.pockets[piece.color() as usize].add(piece.role());
            }
            self.cuts.push(end..text.len() - rest.len());
        }
        Ok(())
    }

    /// The counts are the fifth field, or the seventh.
    fn read_checks(&mut self, board_end: usize) -> Result<(), FenError> {
        let is_separator = |byte: u8| is_space(byte) || byte == b'_';
        let mut rest = &self.text[board_end..];
        for index in 1..=6 {
            let start = leaf::run(rest, is_separator).0;
            let (after, word) = leaf::word(start, |byte| b"_;,|\"'`".contains(&byte));
            if index >= 4 && is_check_count(word) {
                self.extras.checks_given = checks_given(word).ok_or(FenError {
                    field: Field::Halfmove,
                    span: Span::consumed(self.text, start, after),
                })?;
                self.cuts
                    .push(Span::consumed(self.text, rest, after).range());
                break;
            } else if index >= 4 && whole(number, word).is_none() {
                break;
            }
            rest = after;
        }
        Ok(())
    }

    /// The text without the parts.
    fn rest(&self) -> Vec<u8> {
        let mut rest = self.text.to_vec();
        for cut in self.cuts.iter().rev() {
            rest.drain(cut.clone());
        }
        rest
    }

    /// Where an offset of `rest` lies in the text. If a part was cut out just there, it is after
    /// it.
    fn offset_in_text(&self, mut offset: usize) -> usize {
        for cut in &self.cuts {
            if cut.start <= offset {
                offset += cut.len();
            }
        }
        offset
    }

    /// The board takes in the pocket after it, but no other field takes in the counts of checks.
    fn span_in_text(&self, span: Span, field: Field) -> Span {
        let start = self.offset_in_text(span.start());
        if field == Field::Board {
            Span::new(start, self.offset_in_text(span.end()))
        } else {
            Span::new(start, start + span.range().len())
        }
    }
}

/// The letters of `[NPq]`, `[]`, `[-]` or `/NPq`.
fn pocket(input: &[u8]) -> Parsed<'_, &[u8]> {
    let letters = |input| {
        let (rest, _) = opt(byte(b'-')).parse(input)?;
        Ok(leaf::run(rest, |byte| {
            byte.is_ascii_alphanumeric() || byte == b'/'
        }))
    };
    alt((
        delimited(byte(b'['), letters, byte(b']')),
        preceded(byte(b'/'), letters),
    ))
    .parse(input)
}

fn pocket_piece(letter: u8) -> Option<Piece> {
    let pieces = |color: Color| Pocket::ROLES.map(|role| Piece::new(color, role));
    Color::ALL
        .into_iter()
        .flat_map(pieces)
        .find(|&piece| PIECE_LETTERS[Piece::slot(Some(piece))] == letter)
}

/// By White and by Black, from `+1+2` or from `2+1`.
fn checks_given(word: &[u8]) -> Option<[u8; 2]> {
    let (plus, white, (), black) = whole((opt(byte(b'+')), digit, byte(b'+'), digit), word)?;
    let written = [white as u8, black as u8];
    if written.iter().any(|&count| count > CHECKS_TO_WIN) {
        None
    } else if plus.is_some() {
        Some(written)
    } else {
        Some(written.map(|needed| CHECKS_TO_WIN - needed))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Position;

    fn rewritten(variant: Variant, text: &str) -> Option<String> {
        let position = Position::from_variant_fen(variant, text).ok()?;
        Some(position.to_string())
    }

    #[test]
    fn every_form_of_pocket_is_read() {
        let read =
            |end: &str| rewritten(Variant::Crazyhouse, &format!("4k3/8/8/8/8/8/8/{end} w - -"));
        for (written, meant) in [
            ("4K3/PNq", "4K3[NPq]"),
            ("4K3[qPPN]", "4K3[NPPq]"),
            ("4K3[-]", "4K3[]"),
            ("4K3/", "4K3[]"),
            ("4K3", "4K3[]"),
            ("n~3K2B~/p", "n~3K2B~[p]"),
        ] {
            assert_eq!(
                read(written),
                Some(format!("4k3/8/8/8/8/8/8/{meant} w - - 0 1"))
            );
        }
        for faulty in [
            "4K3[K]",
            "4K3[N",
            "4K3/8",
            "4K~3",
            "4K3/N/p",
            "4K3[N][p]",
            "4K3/N[p]",
        ] {
            assert_eq!(read(faulty), None, "{faulty}");
        }
    }

    #[test]
    fn checks_are_counted_up_or_down() {
        let read = |end: &str| {
            rewritten(
                Variant::ThreeCheck,
                &format!("4k3/8/8/8/8/8/8/4K3 w - - {end}"),
            )
        };
        for (written, meant) in [
            ("5 9 +1+2", "2+1 5 9"),
            ("2+1 5 9", "2+1 5 9"),
            ("+0+2", "3+1 0 1"),
            ("5 9", "3+3 5 9"),
        ] {
            assert_eq!(
                read(written),
                Some(format!("4k3/8/8/8/8/8/8/4K3 w - - {meant}"))
            );
        }
        for faulty in ["4+3 5 9", "5 9 +0+4", "2+1 5 9 +1+2"] {
            assert_eq!(read(faulty), None, "{faulty}");
        }
    }

    #[test]
    fn spans_point_into_the_text_as_it_is_written() {
        let text = b"8/8/8/8/8/8/8/Q~7[Np]_b_Kq_-_3_40,1-0";
        let fen = parse_as(text, Variant::Crazyhouse).unwrap();
        assert_eq!(fen.span(Field::Board).of(text), b"8/8/8/8/8/8/8/Q~7[Np]");
        assert_eq!(fen.span(Field::Castling).of(text), b"Kq");
        assert_eq!(&text[fen.end..], b",1-0");

        let text = b"8/8/8/8/8/8/8/8 w - e6 1+2 bm e4;";
        let fen = parse_as(text, Variant::ThreeCheck).unwrap();
        assert_eq!(fen.span(Field::EnPassant).of(text), b"e6");
        assert_eq!(&text[fen.end..], b" bm e4;");
    }
}
