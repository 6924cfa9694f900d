//! The fields of a FEN, of which the first four also begin an EPD line.

use nom::{Parser, branch::alt, combinator::value};

use super::{
    Span,
    leaf::{
        self, Parsed, byte, class, dash, fail, is_space, literal, number, typographic_space, whole,
    },
    opcode::Operands,
    san::square,
};
use crate::board::{
    Bitboard, CastlingClaim, CastlingClaims, Color, Counters, File, Piece, Placement, Role, Setup,
    Side, Square,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Field {
    Board,
    Turn,
    Castling,
    EnPassant,
    Halfmove,
    Fullmove,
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
    pub(crate) fn span(&self, field: Field) -> Span {
        self.spans[field as usize]
    }

    /// The board field of `text`, if it is known to be in the one spelling that the standard has for its position.
    #[inline]
    pub(crate) fn canonical_board<'a>(&self, text: &'a [u8]) -> Option<&'a [u8]> {
        self.quirk
            .is_none()
            .then(|| self.span(Field::Board).of(text))
    }

    #[inline]
    pub(crate) fn has_counters(&self) -> bool {
        !self.span(Field::Halfmove).range().is_empty()
    }
}

/// The piece letters of FEN, by `Piece::slot`.
pub(crate) const PIECE_LETTERS: &[u8; 16] = b" PNBRQK  pnbrqk ";

/// Reads the fields with which `text` starts. Operations may follow them.
#[inline]
pub(crate) fn parse(text: &[u8]) -> Result<Fen, FenError> {
    let mut fields = Fields {
        text,
        rest: text,
        spans: [Span::default(); 6],
        quirk: None,
        end: 0,
    };
    if !text.first().is_some_and(u8::is_ascii_graphic) {
        fields.skip_separator(leaf::skip_blank(text));
    }
    let setup = match literal("startpos")(fields.rest) {
        Ok((rest, ())) if at_field_end(rest) => {
            fields.accept(Field::Board, rest);
            fields.note(Quirk::Startpos, fields.spans[0]);
            Setup::INITIAL
        }
        _ => fields.setup()?,
    };
    Ok(Fen {
        setup,
        spans: fields.spans,
        quirk: fields.quirk,
        end: fields.end,
    })
}

struct Fields<'a> {
    text: &'a [u8],
    rest: &'a [u8],
    spans: [Span; 6],
    quirk: Option<(Quirk, Span)>,
    end: usize,
}

impl<'a> Fields<'a> {
    #[inline(always)]
    fn setup(&mut self) -> Result<Setup, FenError> {
        let placement = self.field(Field::Board, placement, lenient_placement)?;
        let turn = self.field(Field::Turn, turn, lenient_turn)?;
        let mut setup = Setup {
            placement,
            turn,
            castling: CastlingClaims::default(),
            ..Setup::INITIAL
        };
        if self.is_missing(Field::Castling) {
            return Ok(setup);
        }
        setup.castling = self.field(Field::Castling, castling::<true>, lenient_castling)?;
        if self.is_missing(Field::EnPassant) {
            return Ok(setup);
        }
        setup.en_passant = self.field(Field::EnPassant, en_passant, lenient_en_passant)?;
        if self.rest.first().is_some_and(u8::is_ascii_digit) || self.has_spoilt_counters() {
            setup.counters = self.counters()?;
        }
        Ok(setup)
    }

    #[inline(always)]
    fn counters(&mut self) -> Result<Counters, FenError> {
        let halfmove = self.field(Field::Halfmove, counter, |_| None)?;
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
        let fullmove = self.field(Field::Fullmove, counter, |_| None)?;
        if fullmove == 0 {
            self.note(
                Quirk::Spelling(Field::Fullmove),
                self.spans[Field::Fullmove as usize],
            );
        }
        Ok(Counters { halfmove, fullmove })
    }

    /// Reads one field by its `standard` grammar or, failing that, gives its text to the `lenient` one.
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

    /// Whether the line goes on as `-1 1` or `x 1` does: a FEN with a slip in it, and no EPD operation.
    fn has_spoilt_counters(&self) -> bool {
        let (rest, word) = self.word();
        matches!(word, [b'+' | b'-', ..])
            || (word.len() == 1 && whole(number, rest.trim_ascii()).is_some())
    }
}

#[inline(always)]
fn at_field_end(rest: &[u8]) -> bool {
    rest.first().is_none_or(|&next| {
        next == b' ' || is_space(next) || next == b';' || typographic_space(rest).is_ok()
    })
}

/// What one byte of the board field does on a grid of eight rows of sixteen cells, whose left half is the board.
#[derive(Clone, Copy)]
struct Stroke {
    /// What it leaves in the current cell.
    slot: u8,
    /// The cells that it moves on, with a count of slashes and of faults above them, so that one sum keeps all three.
    advance: u32,
}

const SLASH_SLOT: u8 = 7;
const ONE_SLASH: u32 = 1 << 12;
const ONE_FAULT: u32 = 1 << 20;

static STROKES: [Stroke; 256] = {
    let mut strokes = [Stroke {
        slot: 0,
        advance: ONE_FAULT,
    }; 256];
    let mut index = 0;
    while index < 12 {
        let slot = Piece::slot(Some(Piece::new(
            Color::ALL[index / 6],
            Role::ALL[index % 6],
        )));
        strokes[PIECE_LETTERS[slot] as usize] = Stroke {
            slot: slot as u8,
            advance: 1,
        };
        strokes[b'1' as usize + index % 8] = Stroke {
            slot: 0,
            advance: index as u32 % 8 + 1,
        };
        index += 1;
    }
    strokes[b'/' as usize] = Stroke {
        slot: SLASH_SLOT,
        advance: ONE_SLASH + 8,
    };
    strokes
};

/// One loop over all eight ranks, whose lengths cannot be predicted. They are right if each slash has landed in the ninth cell.
#[inline(always)]
fn placement(input: &[u8]) -> Parsed<'_, Placement> {
    let (rest, word) = leaf::run_until(input, |block| {
        !leaf::lanes_between(block, b'/', b'z') | leaf::lanes_of(block, b";")
    });
    let mut grid = [0; 128];
    let mut sum = 0;
    for &byte in &word[..word.len().min(72)] {
        let stroke = &STROKES[usize::from(byte)];
        grid[sum as usize % 128] = stroke.slot;
        sum += stroke.advance;
    }
    let rows = grid.as_chunks::<16>().0;
    if sum != 7 * ONE_SLASH + 120 || rows[..7].iter().any(|row| row[8] != SLASH_SLOT) {
        return fail();
    }
    let mut squares = [0; 64];
    squares
        .as_chunks_mut::<8>()
        .0
        .iter_mut()
        .zip(rows.iter().rev())
        .for_each(|(rank, row)| rank.copy_from_slice(&row[..8]));
    let placement = Placement::from_slots(squares);
    // The squares that take a byte, if no gap is written with two digits.
    let written =
        Bitboard(placement.occupied().0 << 1) | placement.occupied() | Bitboard::file(File::A);
    if word.len() == written.len() as usize + 7 {
        Ok((rest, placement))
    } else {
        fail()
    }
}

/// `Q~` marks a promoted piece, which matters only in Crazyhouse.
fn lenient_placement(word: &[u8]) -> Option<Placement> {
    whole(
        placement,
        &word
            .iter()
            .copied()
            .filter(|&byte| byte != b'~')
            .collect::<Vec<u8>>(),
    )
}

#[inline(always)]
fn turn(input: &[u8]) -> Parsed<'_, Color> {
    class(|byte| ((byte == b'w') | (byte == b'b')).then_some(Color::ALL[usize::from(byte == b'b')]))(
        input,
    )
}

fn lenient_turn(word: &[u8]) -> Option<Color> {
    whole(turn, &word.to_ascii_lowercase())
}

#[inline(always)]
pub(crate) fn castling_claim(letter: u8) -> Option<CastlingClaim> {
    let color = if letter.is_ascii_uppercase() {
        Color::White
    } else {
        Color::Black
    };
    match letter.to_ascii_lowercase() {
        b'k' => Some(CastlingClaim::Side(color, Side::King)),
        b'q' => Some(CastlingClaim::Side(color, Side::Queen)),
        file => File::new(file.wrapping_sub(b'a')).map(|file| CastlingClaim::File(color, file)),
    }
}

/// In order, no right is repeated, White's come first, and `K` precedes `Q`. No source fixes an order for file letters.
#[inline(always)]
fn castling<const IN_ORDER: bool>(input: &[u8]) -> Parsed<'_, CastlingClaims> {
    let mut claims = CastlingClaims::default();
    if let Ok((rest, ())) = byte(b'-')(input) {
        return Ok((rest, claims));
    }
    let (mut rest, mut previous) = class(castling_claim)(input)?;
    claims = claims.with(previous);
    while let Ok((next, claim)) = class(castling_claim)(rest) {
        let color = claim.color();
        let is_misplaced = (previous.color(), color) == (Color::Black, Color::White)
            || (previous, claim)
                == (
                    CastlingClaim::Side(color, Side::Queen),
                    CastlingClaim::Side(color, Side::King),
                );
        if IN_ORDER && (is_misplaced || claims.with(claim) == claims) {
            return fail();
        }
        (rest, previous, claims) = (next, claim, claims.with(claim));
    }
    Ok((rest, claims))
}

/// Some programs hold the place of each lost right with a dash: `K--q`.
fn lenient_castling(word: &[u8]) -> Option<CastlingClaims> {
    let letters: Vec<u8> = word.iter().copied().filter(|&byte| byte != b'-').collect();
    if letters.is_empty() || whole(dash, word).is_some() {
        return Some(CastlingClaims::default());
    }
    whole(castling::<false>, &letters)
}

#[inline(always)]
fn en_passant(input: &[u8]) -> Parsed<'_, Option<Square>> {
    alt((value(None, byte(b'-')), square.map(Some))).parse(input)
}

fn lenient_en_passant(word: &[u8]) -> Option<Option<Square>> {
    whole(dash, word)
        .map(|()| None)
        .or_else(|| whole(square, &word.to_ascii_lowercase()).map(Some))
}

#[inline(always)]
pub(crate) fn counter(input: &[u8]) -> Parsed<'_, u32> {
    number
        .map_opt(|count| (count <= Counters::MAX).then_some(count))
        .parse(input)
}
