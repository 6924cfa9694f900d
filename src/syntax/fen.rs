//! The fields of a FEN, of which the first four also begin an EPD line.

mod board;
mod dialect;
mod values;
mod variants;

pub(crate) use board::PIECE_LETTERS;
pub(crate) use dialect::{Dialect, is_check_count};
pub(crate) use values::castling_claim;
pub(crate) use variants::parse_as;

use self::{
    board::lenient_placement,
    values::{counter, lenient_castling, lenient_turn},
};
use super::{
    Span,
    leaf::{self, Parsed, dash, is_space, literal, number, typographic_space, whole},
    opcode::Operands,
    san::square,
};
use crate::board::{CastlingClaims, Counters, Extras, Setup, Variant};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Field {
    Board,
    Turn,
    Castling,
    EnPassant,
    Halfmove,
    Fullmove,
}

impl Field {
    const ALL: [Field; 6] = [
        Field::Board,
        Field::Turn,
        Field::Castling,
        Field::EnPassant,
        Field::Halfmove,
        Field::Fullmove,
    ];
}

/// The field that could not be read. Its span is empty if it is missing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FenError {
    pub(crate) field: Field,
    pub(crate) span: Span,
}

/// A way of writing a field that the standard does not allow, but that has one reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quirk {
    Spelling(Field),
    Missing(Field),
    TypographicSpace,
    Startpos,
    /// Its span holds all the fields, with whatever is wrapped around them.
    Dialect(Dialect),
}

#[derive(Clone, Debug)]
pub(crate) struct Fen {
    pub(crate) setup: Setup,
    /// By `Field`. Empty for a field that is not written.
    spans: [Span; 6],
    /// The first one, if there are any.
    pub(crate) quirk: Option<(Quirk, Span)>,
    /// Where the last field ends.
    pub(crate) end: usize,
}

impl Fen {
    /// Something to read over.
    const BLANK: Fen = Fen {
        setup: Setup::INITIAL,
        spans: [Span::EMPTY; 6],
        quirk: None,
        end: 0,
    };

    pub(crate) fn span(&self, field: Field) -> Span {
        self.spans[field as usize]
    }

    /// The board field of `text`, if it is known to be in the one spelling that the standard has
    /// for its position.
    #[inline]
    pub(crate) fn canonical_board<'a>(&self, text: &'a [u8]) -> Option<&'a [u8]> {
        self.quirk
            .is_none()
            .then(|| self.span(Field::Board).of(text))
    }

    /// All six fields of `text`, if each is in its standard spelling, with one space between them.
    /// Castling rights by file have no such spelling, and the caller has to rule them out.
    #[inline(always)]
    pub(crate) fn canonical_fields<'a>(&self, text: &'a [u8]) -> Option<&'a [u8]> {
        let is_spaced = |pair: &[Span]| {
            pair[0].end() + 1 == pair[1].start() && text.get(pair[0].end()) == Some(&b' ')
        };
        let is_plain_number = |field| matches!(self.span(field).of(text), [_] | [b'1'..=b'9', ..]);
        let is_canonical = self.quirk.is_none()
            && self.spans.windows(2).all(is_spaced)
            && is_plain_number(Field::Halfmove)
            && is_plain_number(Field::Fullmove);
        is_canonical.then(|| &text[self.span(Field::Board).start()..self.end])
    }

    #[inline]
    pub(crate) fn has_counters(&self) -> bool {
        !self.span(Field::Halfmove).range().is_empty()
    }
}

/// Reads the fields with which `text` starts. Operations or a label may follow them.
#[inline]
pub(crate) fn parse(text: &[u8]) -> Result<Fen, FenError> {
    let mut parsed = parse_plain(text);
    if parsed.is_err() {
        dialect::read_again(text, &mut parsed);
    }
    parsed
}

/// As `parse_as`, into the place of an earlier result. A `Fen` is large, and moving it into place
/// would take a tenth of the time of a line.
#[inline(always)]
pub(crate) fn parse_over(earlier: &mut Result<Fen, FenError>, text: &[u8], variant: Variant) {
    if variant == Variant::Standard
        && let Ok(fen) = earlier
        && fill_plain(fen, text).is_ok()
    {
        return;
    }
    *earlier = parse_as(text, variant);
}

/// Reads fields that start the text and are separated by white space.
#[inline]
fn parse_plain(text: &[u8]) -> Result<Fen, FenError> {
    let mut fen = Fen::BLANK;
    fill_plain(&mut fen, text)?;
    Ok(fen)
}

/// Unless it fails, nothing is left of what `fen` held.
fn fill_plain(fen: &mut Fen, text: &[u8]) -> Result<(), FenError> {
    let Fen {
        setup,
        spans,
        quirk,
        end,
    } = fen;
    *spans = Fen::BLANK.spans;
    *quirk = None;
    let mut fields = Fields {
        text,
        rest: text,
        spans,
        quirk,
        end: 0,
    };
    if !text.first().is_some_and(u8::is_ascii_graphic) {
        fields.skip_separator(leaf::skip_blank(text));
    }
    match literal("startpos")(fields.rest) {
        Ok((rest, ())) if at_field_end(rest) => {
            fields.accept(Field::Board, rest);
            fields.note(Quirk::Startpos, fields.spans[0]);
            *setup = Setup::INITIAL;
        }
        _ => fields.fill(setup)?,
    }
    *end = fields.end;
    Ok(())
}

struct Fields<'a> {
    text: &'a [u8],
    rest: &'a [u8],
    spans: &'a mut [Span; 6],
    quirk: &'a mut Option<(Quirk, Span)>,
    end: usize,
}

impl<'a> Fields<'a> {
    #[inline(always)]
    fn fill(&mut self, setup: &mut Setup) -> Result<(), FenError> {
        let Setup {
            placement,
            turn,
            castling,
            en_passant,
            counters,
            variant,
            extras,
        } = setup;
        *castling = CastlingClaims::default();
        *en_passant = None;
        *counters = Counters::INITIAL;
        *variant = Variant::Standard;
        *extras = Extras::NONE;

        // Not through `field`, which would move the board.
        match board::placement(self.rest) {
            Ok((rest, board)) if at_field_end(rest) => {
                *placement = board;
                self.accept(Field::Board, rest);
            }
            _ => *placement = self.lenient_field(Field::Board, lenient_placement)?,
        }
        *turn = self.field(Field::Turn, values::turn, lenient_turn)?;
        if self.is_missing(Field::Castling) {
            return Ok(());
        }
        *castling = self.field(Field::Castling, values::castling::<true>, lenient_castling)?;
        if self.is_missing(Field::EnPassant) {
            return Ok(());
        }
        *en_passant = self.field(Field::EnPassant, values::en_passant, |word| {
            whole(values::lenient_en_passant, &word.to_ascii_lowercase())
        })?;
        if self.rest.first().is_some_and(u8::is_ascii_digit) || self.has_faulty_counters() {
            *counters = self.counters()?;
        }
        Ok(())
    }

    #[inline(always)]
    fn counters(&mut self) -> Result<Counters, FenError> {
        let halfmove = self.counter(Field::Halfmove)?;
        if !self.rest.first().is_some_and(u8::is_ascii_digit)
            && (self.at_operations() || self.is_exhausted())
        {
            self.note(
                Quirk::Missing(Field::Fullmove),
                Span::new(self.end, self.end),
            );
            return Ok(Counters {
                halfmove,
                ..Counters::INITIAL
            });
        }
        let fullmove = self.counter(Field::Fullmove)?;
        if fullmove == 0 {
            self.note(
                Quirk::Spelling(Field::Fullmove),
                self.spans[Field::Fullmove as usize],
            );
        }
        Ok(Counters { halfmove, fullmove })
    }

    /// Not through `field`, in which the compiler would leave two calls.
    #[inline(always)]
    fn counter(&mut self, field: Field) -> Result<u32, FenError> {
        match counter(self.rest) {
            Ok((rest, count)) if at_field_end(rest) => {
                self.accept(field, rest);
                Ok(count)
            }
            _ => self.lenient_field(field, |_| None),
        }
    }

    /// Reads one field by its `standard` grammar or, failing that, gives its text to the `lenient`
    /// one.
    #[inline(always)]
    fn field<T>(
        &mut self,
        field: Field,
        standard: impl Fn(&'a [u8]) -> Parsed<'a, T>,
        lenient: fn(&[u8]) -> Option<T>,
    ) -> Result<T, FenError> {
        if let Ok((rest, parsed)) = standard(self.rest)
            && at_field_end(rest)
        {
            self.accept(field, rest);
            return Ok(parsed);
        }
        self.lenient_field(field, lenient)
    }

    #[inline(always)]
    fn lenient_field<T>(
        &mut self,
        field: Field,
        lenient: fn(&[u8]) -> Option<T>,
    ) -> Result<T, FenError> {
        let (rest, word) = self.word();
        let span = Span::consumed(self.text, self.rest, rest);
        let parsed = lenient(word).ok_or(FenError { field, span })?;
        self.note(Quirk::Spelling(field), span);
        self.accept(field, rest);
        Ok(parsed)
    }

    #[inline(always)]
    fn accept(&mut self, field: Field, rest: &'a [u8]) {
        self.spans[field as usize] = Span::consumed(self.text, self.rest, rest);
        self.end = self.text.len() - rest.len();
        match rest {
            [b' ', b'!'..=b'~', ..] | [] => self.rest = rest.get(1..).unwrap_or_default(),
            _ => self.skip_separator(rest),
        }
    }

    #[cold]
    fn skip_separator(&mut self, rest: &'a [u8]) {
        self.rest = leaf::run(rest, is_space).0;
        while let Ok((rest, ())) = typographic_space(self.rest) {
            self.note(
                Quirk::TypographicSpace,
                Span::consumed(self.text, self.rest, rest),
            );
            self.rest = leaf::run(rest, is_space).0;
        }
    }

    fn note(&mut self, quirk: Quirk, span: Span) {
        self.quirk.get_or_insert((quirk, span));
    }

    fn word(&self) -> (&'a [u8], &'a [u8]) {
        leaf::word(self.rest, |byte| byte == b';')
    }

    #[inline(always)]
    fn is_exhausted(&self) -> bool {
        matches!(self.rest, [] | [b';', ..])
    }

    fn at_operations(&self) -> bool {
        Operands::of(self.word().1).is_some()
    }

    #[inline(always)]
    fn is_missing(&mut self, field: Field) -> bool {
        let is_missing = self.is_exhausted();
        if is_missing {
            self.note(Quirk::Missing(field), Span::new(self.end, self.end));
        }
        is_missing
    }

    /// Whether the line goes on as `-1 1`, `x 1`, `- 0 1` or `e6 0 1` does: as a FEN with a
    /// mistake in it, and not as an EPD operation.
    fn has_faulty_counters(&self) -> bool {
        let (rest, word) = self.word();
        let rest = rest.trim_ascii();
        match word {
            [b'+' | b'-', ..] => true,
            [_] if whole(number, rest).is_some() => true,
            _ if whole(square, word).is_some() => {
                whole((number, leaf::run1(is_space), number), rest).is_some()
            }
            _ => whole(dash, word).is_some(),
        }
    }
}

#[inline(always)]
fn at_field_end(rest: &[u8]) -> bool {
    rest.first().is_none_or(|&next| {
        next == b' ' || is_space(next) || next == b';' || typographic_space(rest).is_ok()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const BOARD: &str = "4k3/8/8/8/8/8/8/4K3";

    fn after_board(rest: &str) -> Result<Fen, FenError> {
        parse(format!("{BOARD} {rest}").as_bytes())
    }

    #[test]
    fn the_fields_end_where_operations_start() {
        for (fields, operations) in [("w - -", " bm Kd1;"), ("w - - 3 40", " id \"a\";")] {
            let fen = after_board(&format!("{fields}{operations}")).unwrap();
            assert_eq!(fen.end, format!("{BOARD} {fields}").len());
            assert!(fen.quirk.is_none());
        }
    }

    #[test]
    fn a_field_with_one_reading_is_a_quirk() {
        let quirk = |rest| after_board(rest).unwrap().quirk.unwrap().0;
        assert_eq!(quirk("W - - 0 1"), Quirk::Spelling(Field::Turn));
        assert_eq!(quirk("w"), Quirk::Missing(Field::Castling));
        assert_eq!(quirk("w - - 7"), Quirk::Missing(Field::Fullmove));
    }

    #[test]
    fn only_six_standard_fields_are_canonical() {
        for (rest, is_canonical) in [
            ("w - - 0 1", true),
            ("b Kq - 10 200", true),
            ("w - -", false),
            ("w - - 0", false),
            ("w - - 0 0", false),
            ("w - - 00 1", false),
            ("w - - 0 01", false),
            ("w qK - 0 1", false),
            ("w  - - 0 1", false),
            ("w - -\t0 1", false),
        ] {
            let text = format!("{BOARD} {rest}").into_bytes();
            let fields = parse(&text).unwrap().canonical_fields(&text);
            assert_eq!(fields, is_canonical.then_some(&text[..]), "{rest}");
        }
    }

    #[test]
    fn a_field_without_one_is_an_error() {
        let field = |rest| after_board(rest).unwrap_err().field;
        assert_eq!(field(""), Field::Turn);
        assert_eq!(field("w - e9 0 1"), Field::EnPassant);
        assert_eq!(field("w - - -1 1"), Field::Halfmove);
    }
}
