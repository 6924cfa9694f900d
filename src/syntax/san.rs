//! A move as written, and the grammar of standard algebraic notation. Other spellings are in `dialect`.

use std::ops::BitOr;

use nom::{
    Parser,
    branch::alt,
    combinator::{opt, value},
    sequence::preceded,
};

pub(crate) use super::dialect::{descriptive_move, detached_suffix, lenient_move};
use super::{
    Letter,
    leaf::{Parsed, byte, class, fail, is_space, literal, whole},
};
use crate::board::{File, Rank, Side, Square};

/// What a text says about a move. It becomes a move only once a position has been asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct WrittenMove {
    pub(crate) form: Form,
    pub(crate) letter: Letter,
    pub(crate) from_file: Option<File>,
    pub(crate) from_rank: Option<Rank>,
    pub(crate) to: Square,
    pub(crate) promotion: Letter,
    pub(crate) marks: Marks,
}

/// Only a `Step` has letters and squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Step,
    Castle(Side),
    Null,
}

/// A set of things that a written move claims, beyond which move it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Marks(u8);

impl Marks {
    pub(crate) const NONE: Marks = Marks(0);
    pub(crate) const CAPTURE: Marks = Marks(1);
    pub(crate) const CHECK: Marks = Marks(2);
    pub(crate) const MATE: Marks = Marks(4);
    /// `++`, which is mate to FIDE and a double check in older books.
    pub(crate) const DOUBLE_PLUS: Marks = Marks(8);
    pub(crate) const EN_PASSANT: Marks = Marks(16);
    /// Read by the lenient grammar, so perhaps not spelled as the standard asks.
    pub(crate) const LENIENT: Marks = Marks(32);

    #[inline]
    pub(crate) const fn only_if(self, keep: bool) -> Marks {
        Marks(self.0 * keep as u8)
    }

    #[inline]
    pub(crate) const fn has_any(self, marks: Marks) -> bool {
        self.0 & marks.0 != 0
    }
}

impl BitOr for Marks {
    type Output = Marks;

    #[inline]
    fn bitor(self, other: Marks) -> Marks {
        Marks(self.0 | other.0)
    }
}

impl WrittenMove {
    #[inline]
    pub(super) const fn new(form: Form, letter: Letter, to: Square) -> WrittenMove {
        WrittenMove { form, letter, from_file: None, from_rank: None, to, promotion: Letter::NONE, marks: Marks::NONE }
    }

    #[inline]
    pub(super) const fn without_squares(form: Form) -> WrittenMove {
        WrittenMove::new(form, Letter::NONE, Square::at(0))
    }

    #[inline]
    pub(crate) fn marked(self, marks: Marks) -> WrittenMove {
        WrittenMove { marks: self.marks | marks, ..self }
    }

    /// The origin, if both its file and its rank are given.
    pub(crate) fn origin(self) -> Option<Square> {
        Some(Square::new(self.from_file?, self.from_rank?))
    }

    pub(crate) fn letters(self) -> [Letter; 2] {
        [self.letter, self.promotion]
    }
}

/// Reads a text that is one move and nothing else, in any spelling.
pub(crate) fn lone_move(text: &[u8]) -> Option<WrittenMove> {
    whole(standard_move, text).or_else(|| whole(lenient_move, text))
}

/// A move in the shape of English SAN, where nothing that follows could belong to it.
#[inline(always)]
pub(crate) fn standard_move(input: &[u8]) -> Parsed<'_, WrittenMove> {
    let (rest, written) = match input.first() {
        Some(b'a'..=b'h') => pawn_move(input)?,
        Some(b'O') => castling(input)?,
        _ => piece_move(input)?,
    };
    let (rest, check) = opt(check_mark).parse(rest)?;
    match rest.first() {
        Some(&next) if !is_space(next) && !matches!(next, b')' | b'!' | b'?') => fail(),
        _ => Ok((rest, written.marked(check.unwrap_or(Marks::NONE)))),
    }
}

#[inline(always)]
pub(super) fn file(input: &[u8]) -> Parsed<'_, File> {
    class(|byte| File::new(byte.wrapping_sub(b'a')))(input)
}

#[inline(always)]
pub(super) fn rank(input: &[u8]) -> Parsed<'_, Rank> {
    class(|byte| Rank::new(byte.wrapping_sub(b'1')))(input)
}

#[inline(always)]
pub(crate) fn square(input: &[u8]) -> Parsed<'_, Square> {
    (file, rank).map(|(file, rank)| Square::new(file, rank)).parse(input)
}

#[inline(always)]
fn english_letter(input: &[u8]) -> Parsed<'_, Letter> {
    class(|byte| matches!(byte, b'N' | b'B' | b'R' | b'Q' | b'K').then_some(Letter::latin(byte)))(input)
}

#[inline(always)]
fn check_mark(input: &[u8]) -> Parsed<'_, Marks> {
    alt((value(Marks::CHECK, byte(b'+')), value(Marks::MATE, byte(b'#')))).parse(input)
}

#[inline(always)]
fn pawn_move(input: &[u8]) -> Parsed<'_, WrittenMove> {
    let step = |to: Square| WrittenMove::new(Form::Step, Letter::NONE, to);
    let capture = (file, byte(b'x'), square).map(|(file, (), to)| WrittenMove {
        from_file: Some(file),
        marks: Marks::CAPTURE,
        ..step(to)
    });
    (alt((square.map(step), capture)), opt(preceded(byte(b'='), english_letter)))
        .map(|(written, promotion)| WrittenMove { promotion: promotion.unwrap_or(Letter::NONE), ..written })
        .parse(input)
}

#[inline(always)]
fn piece_move(input: &[u8]) -> Parsed<'_, WrittenMove> {
    let (rest, letter) = english_letter(input)?;
    let destination = || {
        (opt(byte(b'x')), square).map(|(capture, to)| {
            WrittenMove::new(Form::Step, letter, to).marked(Marks::CAPTURE.only_if(capture.is_some()))
        })
    };
    let from_file = (file, destination()).map(|(file, written)| WrittenMove { from_file: Some(file), ..written });
    let from_rank = (rank, destination()).map(|(rank, written)| WrittenMove { from_rank: Some(rank), ..written });
    // A whole origin square is so rare that it is left to the lenient grammar.
    alt((destination(), from_file, from_rank)).parse(rest)
}

#[inline(always)]
fn castling(input: &[u8]) -> Parsed<'_, WrittenMove> {
    preceded(literal("O-O"), opt(literal("-O")))
        .map(|long| WrittenMove::without_squares(Form::Castle(if long.is_some() { Side::Queen } else { Side::King })))
        .parse(input)
}
