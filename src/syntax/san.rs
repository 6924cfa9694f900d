//! A move as written, and the grammar of standard algebraic notation. Other spellings are in
//! `dialect`.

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
    leaf::{Parsed, byte, class, fail, is_separator, is_space, literal, whole},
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

/// Castling and null moves have no letters or squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// A step in one of the four commonest shapes: `e4`, `exd5`, `Nf3` or `Nxe5`.
    Plain,
    Step,
    /// A pawn's capture that names only the two files: `ed` or `exd`. The rank of `to` means
    /// nothing.
    FileCapture,
    /// `N@f3`. A pawn has `P` or no letter.
    Drop,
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

    /// These marks, or none. Multiplying by 1 or 0 takes no branch.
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
        WrittenMove {
            form,
            letter,
            from_file: None,
            from_rank: None,
            to,
            promotion: Letter::NONE,
            marks: Marks::NONE,
        }
    }

    #[inline]
    pub(crate) const fn without_squares(form: Form) -> WrittenMove {
        WrittenMove::new(form, Letter::NONE, Square::at(0))
    }

    #[inline]
    pub(crate) fn marked(self, marks: Marks) -> WrittenMove {
        WrittenMove {
            marks: self.marks | marks,
            ..self
        }
    }

    /// The origin, if both its file and its rank are given.
    pub(crate) fn origin(self) -> Option<Square> {
        Some(Square::new(self.from_file?, self.from_rank?))
    }

    /// Whether the text could as well be part of a heading, like `de`, `pass` and `--`.
    pub(crate) fn may_be_prose(self) -> bool {
        matches!(self.form, Form::FileCapture | Form::Null)
    }

    /// `P@e4`, where the `P` is no sign of Dutch and is understood in every other language.
    pub(crate) fn is_lettered_pawn_drop(self) -> bool {
        self.form == Form::Drop && self.letter == Letter::latin(b'P')
    }

    pub(crate) fn letters(self) -> [Letter; 2] {
        [self.letter, self.promotion]
    }
}

/// Reads a text that is one move and nothing else, in any spelling.
pub(crate) fn lone_move(text: &[u8]) -> Option<WrittenMove> {
    whole(standard_move, text).or_else(|| whole(lenient_move, text))
}

/// A `Form::Plain` move, perhaps with a `+`, before a space or a line end.
///
/// Which of the shapes comes next cannot be predicted, so a table distinguishes them and no branch
/// does.
#[inline(always)]
pub(super) fn plain_move(input: &[u8]) -> Parsed<'_, WrittenMove> {
    let (rest, prefix) = plain_prefix(input)?;
    let (rest, to) = square(rest)?;
    let (rest, check) = match rest {
        [next, ..] if is_separator(*next) => (rest, Marks::NONE),
        [b'+', next, ..] if is_separator(*next) => (&rest[1..], Marks::CHECK),
        _ => return fail(),
    };
    let Prefix {
        letter,
        from_file,
        marks,
        ..
    } = *prefix;
    Ok((
        rest,
        WrittenMove {
            from_file,
            marks: marks | check,
            ..WrittenMove::new(Form::Plain, letter, to)
        },
    ))
}

/// What stands before the destination of a plain move: nothing, `ex`, `N` or `Nx`.
#[derive(Clone, Copy)]
struct Prefix {
    letter: Letter,
    from_file: Option<File>,
    marks: Marks,
    length: u8,
}

#[inline(always)]
fn plain_prefix(input: &[u8]) -> Parsed<'_, &'static Prefix> {
    /// By the first byte, and by whether the second is an `x`. With no prefix, the destination has
    /// to come first.
    static PREFIXES: [[Prefix; 2]; 256] = {
        let none = Prefix {
            letter: Letter::NONE,
            from_file: None,
            marks: Marks::NONE,
            length: 0,
        };
        let capture = Prefix {
            marks: Marks::CAPTURE,
            length: 2,
            ..none
        };
        let mut prefixes = [[none; 2]; 256];
        let mut index = 0;
        while index < 8 {
            let file = File::ALL[index];
            let capital = b"NBRQK"[index % 5];
            let letter = Letter::latin(capital);
            prefixes[file.letter() as usize][1] = Prefix {
                from_file: Some(file),
                ..capture
            };
            prefixes[capital as usize] = [
                Prefix {
                    letter,
                    length: 1,
                    ..none
                },
                Prefix { letter, ..capture },
            ];
            index += 1;
        }
        prefixes
    };
    let [first, second, _, ..] = *input else {
        return fail();
    };
    let prefix = &PREFIXES[usize::from(first)][usize::from(second == b'x')];
    // The mask changes no length, but shows the compiler that the index is in bounds.
    Ok((&input[usize::from(prefix.length & 3)..], prefix))
}

/// A move in the shape of English SAN, where nothing that follows could belong to it.
pub(crate) fn standard_move(input: &[u8]) -> Parsed<'_, WrittenMove> {
    let (rest, written) = match input.first() {
        Some(b'a'..=b'h') => pawn_move(input)?,
        Some(b'O') => castling(input)?,
        _ => piece_move(input).or_else(|_| drop(input))?,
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
    let Some((name, rest)) = input.split_first_chunk() else {
        return fail();
    };
    // File and rank at once, as the two bytes of one number. For `e4`:
    //
    //     "e4" - "a1"            0x3465 - 0x3161 = 0x0304    rank 3 and file 4, from 0
    //     0x0304 & 0xf8f8        0                           both are less than 8
    //     0x0304 | 0x0304 >> 5   0x031c                      the low six bits are 3 * 8 + 4
    //
    // A byte below `a` or `1` wraps around to a large one, and so fails the same test.
    let offsets = u32::from(u16::from_le_bytes(*name).wrapping_sub(u16::from_le_bytes(*b"a1")));
    if offsets & 0xf8f8 == 0 {
        Ok((rest, Square::at(offsets | offsets >> 5)))
    } else {
        fail()
    }
}

#[inline(always)]
fn english_letter(input: &[u8]) -> Parsed<'_, Letter> {
    class(|byte| matches!(byte, b'N' | b'B' | b'R' | b'Q' | b'K').then_some(Letter::latin(byte)))(
        input,
    )
}

#[inline(always)]
fn check_mark(input: &[u8]) -> Parsed<'_, Marks> {
    alt((
        value(Marks::CHECK, byte(b'+')),
        value(Marks::MATE, byte(b'#')),
    ))
    .parse(input)
}

#[inline(always)]
fn pawn_move(input: &[u8]) -> Parsed<'_, WrittenMove> {
    let step = |to: Square| WrittenMove::new(Form::Step, Letter::NONE, to);
    let capture = (file, byte(b'x'), square).map(|(file, (), to)| WrittenMove {
        from_file: Some(file),
        marks: Marks::CAPTURE,
        ..step(to)
    });
    (
        alt((square.map(step), capture)),
        opt(preceded(byte(b'='), english_letter)),
    )
        .map(|(written, promotion)| WrittenMove {
            promotion: promotion.unwrap_or(Letter::NONE),
            ..written
        })
        .parse(input)
}

#[inline(always)]
fn piece_move(input: &[u8]) -> Parsed<'_, WrittenMove> {
    let (rest, letter) = english_letter(input)?;
    let destination = || {
        (opt(byte(b'x')), square).map(|(capture, to)| {
            WrittenMove::new(Form::Step, letter, to)
                .marked(Marks::CAPTURE.only_if(capture.is_some()))
        })
    };
    let from_file = (file, destination()).map(|(file, written)| WrittenMove {
        from_file: Some(file),
        ..written
    });
    let from_rank = (rank, destination()).map(|(rank, written)| WrittenMove {
        from_rank: Some(rank),
        ..written
    });
    // A whole origin square is so rare that it is left to the lenient grammar.
    alt((destination(), from_file, from_rank)).parse(rest)
}

#[inline(never)]
fn drop(input: &[u8]) -> Parsed<'_, WrittenMove> {
    let pawn = value(Letter::latin(b'P'), byte(b'P'));
    (opt(alt((pawn, english_letter))), byte(b'@'), square)
        .map(|(letter, (), to)| WrittenMove::new(Form::Drop, letter.unwrap_or(Letter::NONE), to))
        .parse(input)
}

#[inline(always)]
fn castling(input: &[u8]) -> Parsed<'_, WrittenMove> {
    preceded(literal("O-O"), opt(literal("-O")))
        .map(|long| {
            WrittenMove::without_squares(Form::Castle(if long.is_some() {
                Side::Queen
            } else {
                Side::King
            }))
        })
        .parse(input)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn square_agrees_with_reading_file_and_rank() {
        for text in (0..=u16::MAX).map(u16::to_le_bytes) {
            let plainly = (file, rank).map(|(file, rank)| Square::new(file, rank));
            assert_eq!(whole(square, &text), whole(plainly, &text), "{text:?}");
        }
    }

    #[test]
    fn the_table_of_prefixes_agrees_with_the_grammar() {
        for text in ["e4 ", "exd5 ", "Nf3+\n", "Bxb7\r", "Kh1 ", "Qxa8+ ", "Ra1 "] {
            let (rest, fast) = plain_move(text.as_bytes()).unwrap();
            let general = WrittenMove {
                form: Form::Step,
                ..fast
            };
            assert_eq!(
                standard_move(text.as_bytes()),
                Ok((rest, general)),
                "{text}"
            );
        }
    }

    #[test]
    fn other_shapes_are_left_to_the_grammar() {
        for text in ["Nbd2 ", "e8=Q ", "O-O ", "Qh4# ", "e4! ", "Sf3 ", "ixh3 "] {
            assert!(plain_move(text.as_bytes()).is_err(), "{text}");
        }
    }
}
