//! The other ways in which people write a move. None of this runs on a clean file.

use nom::{
    Parser,
    branch::alt,
    combinator::{not, opt, peek, value},
    sequence::{delimited, preceded, terminated},
};

use super::{
    Letter,
    leaf::{
        Parsed, any_of, byte, class, dash, digit, fail, inline_space, line_end, literal, run1,
        spelled,
    },
    san::{self, Form, Marks, WrittenMove, rank},
};
use crate::board::{Bitboard, File, Rank, Role, Side, Square};

/// A move in any spelling that has one reading. The caller decides whether what follows may follow
/// a move.
pub(crate) fn lenient_move(input: &[u8]) -> Parsed<'_, WrittenMove> {
    let (mut rest, mut written) =
        alt((step, castling, null_move, file_capture, drop)).parse(input)?;
    // `exd6+ e.p.` and `exd6e.p.+` both occur.
    for _ in 0..2 {
        if let Ok((after, marks)) = alt((en_passant_mark, check_mark)).parse(rest) {
            rest = after;
            written = written.marked(marks);
        }
    }
    Ok((rest, written.marked(Marks::LENIENT)))
}

/// The end of `written`, where a space has separated it from the rest: `e.p.`, `+` or `= Q`.
pub(crate) fn detached_suffix(written: WrittenMove, input: &[u8]) -> Parsed<'_, WrittenMove> {
    let checks = Marks::CHECK | Marks::MATE | Marks::DOUBLE_PLUS;
    let may_promote = written.letters() == [Letter::NONE; 2]
        && matches!(written.form, Form::Plain | Form::Step)
        && Bitboard::BACK_RANKS.has(written.to);
    let (rest, (promotion, en_passant, check)) = (
        opt(preceded(
            (byte(b'='), inline_space),
            terminated(capital, not(file)),
        )),
        opt(en_passant_mark),
        opt(check_mark),
    )
        .parse(input)?;
    let is_repeated = check.is_some() && written.marks.has_any(checks);
    if rest.len() == input.len() || is_repeated || (promotion.is_some() && !may_promote) {
        return fail();
    }
    let marks = en_passant.unwrap_or(Marks::NONE) | check.unwrap_or(Marks::NONE) | Marks::LENIENT;
    let form = if written.form == Form::Plain {
        Form::Step
    } else {
        written.form
    };
    Ok((
        rest,
        WrittenMove {
            form,
            promotion: promotion.unwrap_or(written.promotion),
            ..written.marked(marks)
        },
    ))
}

/// The start of a move in descriptive notation, such as `P-K4`, `N-KB3` or `QxP`.
pub(crate) fn descriptive_move(input: &[u8]) -> Parsed<'_, ()> {
    let men = || run1(|byte| b"PNBRQKt".contains(&byte));
    value(
        (),
        (
            men(),
            alt((
                value((), (dash, men(), rank)),
                value((), (byte(b'x'), men())),
            )),
        ),
    )
    .parse(input)
}

fn null_move(input: &[u8]) -> Parsed<'_, WrittenMove> {
    let dashes = (dash, dash, opt(dash), not(alt((dash, byte(b'+')))));
    let words = any_of(&[
        b"Z0", b"z0", b"0000", b"@@@@", b"<>", b"pass", b"null", b"NULL",
    ]);
    let null = WrittenMove::without_squares(Form::Null);
    value(null, alt((value((), dashes), words))).parse(input)
}

fn castling(input: &[u8]) -> Parsed<'_, WrittenMove> {
    // The last four are Cyrillic and Greek.
    const LETTERS: &[&[u8]] = &[
        b"O",
        b"o",
        "О".as_bytes(),
        "о".as_bytes(),
        "Ο".as_bytes(),
        "ο".as_bytes(),
    ];
    let letter = || any_of(LETTERS);
    let circle = || alt((letter(), byte(b'0')));
    // Word processors and mailers break lines after a hyphen.
    let hyphen = || alt((value((), (dash, opt(line_end))), byte(b'_')));
    let dashed = preceded((circle(), hyphen(), circle()), opt((hyphen(), circle())));
    // With zeros, this would be the score of a game that both players lost.
    let spaced_letter = || (byte(b' '), dash, byte(b' '), letter());
    let spaced = preceded((letter(), spaced_letter()), opt(spaced_letter()));
    let joined = preceded(
        (circle(), circle()),
        terminated(opt(circle()), not(circle())),
    );
    alt((
        dashed.map(|third| third.is_some()),
        spaced.map(|third| third.is_some()),
        joined.map(|third| third.is_some()),
    ))
    .map(|is_long| if is_long { Side::Queen } else { Side::King })
    .map(|side| WrittenMove::without_squares(Form::Castle(side)))
    .parse(input)
}

fn drop(input: &[u8]) -> Parsed<'_, WrittenMove> {
    (
        opt(alt((piece_letter, lower_case(b"b")))),
        byte(b'@'),
        san::square,
    )
        .map(|(letter, (), to)| WrittenMove::new(Form::Drop, letter.unwrap_or(Letter::NONE), to))
        .parse(input)
}

/// `ed`, `exd` or `gh=Q`, as older books write a pawn's capture.
fn file_capture(input: &[u8]) -> Parsed<'_, WrittenMove> {
    let (rest, (from, capture, to, (), promotion)) = (
        san::file,
        opt(any_of(&[b"x", b":"])),
        san::file,
        not(digit),
        opt(preceded(opt(byte(b'=')), capital)),
    )
        .parse(input)?;
    if (from as u8).abs_diff(to as u8) != 1 {
        return fail();
    }
    let written = WrittenMove {
        from_file: Some(from),
        promotion: promotion.unwrap_or(Letter::NONE),
        ..WrittenMove::new(
            Form::FileCapture,
            Letter::NONE,
            Square::new(to, Rank::First),
        )
    };
    Ok((
        rest,
        written.marked(Marks::CAPTURE.only_if(capture.is_some())),
    ))
}

fn step(input: &[u8]) -> Parsed<'_, WrittenMove> {
    // `bc4` is read as a pawn move here, and as a bishop's only if the board has no such pawn.
    // `bc1f4` cannot be a pawn's.
    let lower_case_bishop = preceded(byte(b'b'), squares).map_opt(|written| {
        written.origin().map(|_| WrittenMove {
            letter: Letter::latin(b'B'),
            ..written
        })
    });
    let lettered =
        (piece_letter, squares).map(|(letter, written)| WrittenMove { letter, ..written });
    let (rest, written) = alt((lettered, lower_case_bishop, squares)).parse(input)?;
    // `7e6` is a pawn's push from the seventh rank, but `1e4` is a move number that has lost its
    // dot.
    if let (Letter::NONE, None, Some(from)) = (written.letter, written.from_file, written.from_rank)
    {
        let distance = (from as u8).abs_diff(written.to.rank() as u8);
        if !(1..=2).contains(&distance) || matches!(from, Rank::First | Rank::Eighth) {
            return fail();
        }
    }
    // Where nothing can promote, an `N` marks a novelty.
    let is_novelty = rest.starts_with(b"N")
        && !(written.letter == Letter::NONE && Bitboard::BACK_RANKS.has(written.to));
    let is_uci = written.letter == Letter::NONE && written.origin().is_some();
    let (rest, promotion) = match uci_letter(rest) {
        Ok((rest, letter)) if is_uci => (rest, Some(letter)),
        _ if is_novelty => (rest, None),
        _ => opt(promotion).parse(rest)?,
    };
    let (rest, colon) = opt(byte(b':')).parse(rest)?;
    let written = WrittenMove {
        promotion: promotion.unwrap_or(Letter::NONE),
        ..written
    };
    Ok((
        rest,
        written.marked(Marks::CAPTURE.only_if(colon.is_some())),
    ))
}

fn squares(input: &[u8]) -> Parsed<'_, WrittenMove> {
    let square = || {
        (file, rank)
            .map(|(file, rank)| WrittenMove::new(Form::Step, Letter::NONE, Square::new(file, rank)))
    };
    let capture = any_of(const { &[b"x", b"X", b":", "×".as_bytes(), "х".as_bytes()] });
    let link = alt((value(Marks::CAPTURE, capture), value(Marks::NONE, dash)));
    let with_origin =
        (opt(file), opt(rank), opt(link), square()).map(|(from_file, from_rank, link, written)| {
            WrittenMove {
                from_file,
                from_rank,
                ..written.marked(link.unwrap_or(Marks::NONE))
            }
        });
    alt((with_origin, square())).parse(input)
}

fn file(input: &[u8]) -> Parsed<'_, File> {
    alt((
        san::file,
        spelled(&[("а", File::A), ("с", File::C), ("е", File::E)]),
    ))
    .parse(input)
}

fn capital(input: &[u8]) -> Parsed<'_, Letter> {
    const SYMBOLS: &[(&str, Letter)] = &[
        ("Кр", Letter::cyrillic(Role::King)),
        ("Кp", Letter::cyrillic(Role::King)),
        ("Kр", Letter::cyrillic(Role::King)),
        ("Kp", Letter::cyrillic(Role::King)),
        ("К", Letter::cyrillic(Role::Knight)),
        ("С", Letter::cyrillic(Role::Bishop)),
        ("Л", Letter::cyrillic(Role::Rook)),
        ("Ф", Letter::cyrillic(Role::Queen)),
    ];
    let latin =
        class(|byte| (byte.is_ascii_uppercase() && byte != b'X').then_some(Letter::latin(byte)));
    alt((spelled(SYMBOLS), figurine, latin)).parse(input)
}

/// White's or Black's, with the selector that some keyboards add to ask for a text or emoji glyph.
fn figurine(input: &[u8]) -> Parsed<'_, Letter> {
    // In UTF-8, `♔♕♖♗♘♙♚♛♜♝♞♟` differ only in the last byte: twice from the king down to the pawn.
    let [0xe2, 0x99, code @ 0x94..=0x9f, rest @ ..] = input else {
        return fail();
    };
    let (rest, _) = opt(any_of(
        const { &["\u{fe0e}".as_bytes(), "\u{fe0f}".as_bytes()] },
    ))
    .parse(rest)?;
    Ok((
        rest,
        Letter::figurine(Role::ALL[5 - usize::from(code - 0x94) % 6]),
    ))
}

fn lower_case<'a>(letters: &'static [u8]) -> impl Fn(&'a [u8]) -> Parsed<'a, Letter> {
    class(move |byte| letters.contains(&byte).then_some(Letter::latin(byte)))
}

fn piece_letter(input: &[u8]) -> Parsed<'_, Letter> {
    alt((capital, lower_case(b"pnrqk"))).parse(input)
}

fn uci_letter(input: &[u8]) -> Parsed<'_, Letter> {
    spelled(&[
        ("n", Role::Knight),
        ("b", Role::Bishop),
        ("r", Role::Rook),
        ("q", Role::Queen),
        ("k", Role::King),
    ])
    .map(Letter::uci)
    .parse(input)
}

fn promotion(input: &[u8]) -> Parsed<'_, Letter> {
    let letter = || alt((capital, lower_case(b"nbrqk")));
    alt((
        preceded(opt(any_of(&[b"=", b"/"])), letter()),
        delimited(any_of(&[b"(=", b"=(", b"("]), letter(), byte(b')')),
    ))
    .parse(input)
}

fn en_passant_mark(input: &[u8]) -> Parsed<'_, Marks> {
    // Spanish has `a.p.`, for "al paso".
    const SPELLINGS: &[&[u8]] = &[
        b"e.p.",
        b"e. p.",
        b"e.p",
        b"ep.",
        b"ep",
        b"e/p",
        b"E.P.",
        b"E.p.",
        b"E.P",
        b"EP",
        b"a.p.",
        b"en passant",
        b"en-passant",
    ];
    let letters = || any_of(SPELLINGS);
    let spelling = alt((
        letters(),
        delimited(byte(b'('), letters(), byte(b')')),
        delimited(byte(b'['), letters(), byte(b']')),
    ));
    value(Marks::EN_PASSANT, spelling).parse(input)
}

/// A plus that begins an evaluation, as in `Nf3+-` or `e4+/=`, is no check mark.
fn check_mark(input: &[u8]) -> Parsed<'_, Marks> {
    let starts_evaluation = || any_of(&[b"-+", b"-/+", b"=+", b"=/+"]);
    let ends_here = || {
        alt((
            peek(starts_evaluation()),
            not(alt((dash, any_of(&[b"/", b"="])))),
        ))
    };
    alt((
        value(Marks::DOUBLE_PLUS, (literal("++"), ends_here())),
        value(
            Marks::CHECK,
            (any_of(const { &[b"+", "†".as_bytes()] }), ends_here()),
        ),
        value(Marks::MATE, any_of(const { &[b"#", "‡".as_bytes()] })),
    ))
    .parse(input)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::leaf::whole;

    fn form(text: &str) -> Option<Form> {
        whole(lenient_move, text.as_bytes()).map(|written| written.form)
    }

    #[test]
    fn castling_is_counted_by_its_circles() {
        for short in ["0-0", "oo", "O_O", "O - O", "O-\nO", "о–о"] {
            assert_eq!(form(short), Some(Form::Castle(Side::King)), "{short}");
        }
        for long in ["0-0-0", "ooo", "000", "O - O - O", "O-O-\r\nO"] {
            assert_eq!(form(long), Some(Form::Castle(Side::Queen)), "{long}");
        }
    }

    #[test]
    fn null_moves_have_many_names() {
        for null in ["--", "---", "––", "Z0", "0000", "<>", "pass", "null"] {
            assert_eq!(form(null), Some(Form::Null), "{null}");
        }
    }

    #[test]
    fn figurines_of_both_colours_name_their_roles() {
        for set in ["♙♘♗♖♕♔", "♟♞♝♜♛♚"] {
            for (symbol, role) in set.chars().zip(Role::ALL) {
                let letter = whole(figurine, symbol.to_string().as_bytes());
                assert_eq!(letter, Some(Letter::figurine(role)));
            }
        }
    }

    #[test]
    fn near_misses_are_no_moves() {
        for text in ["0 - 0", "----", "-", "1e4", "7e4", "ec", "ed9"] {
            assert_eq!(form(text), None, "{text}");
        }
    }
}
