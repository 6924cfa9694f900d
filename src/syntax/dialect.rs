//! The other ways in which people write a move. None of this runs on a clean file.

use nom::{
    Parser,
    branch::alt,
    combinator::{cond, not, opt, peek, value},
    sequence::{delimited, preceded, terminated},
};

use super::{
    Letter,
    leaf::{Parsed, any_of, byte, class, dash, fail, inline_space, literal, run1, spelled},
    san::{self, Form, Marks, WrittenMove, rank},
};
use crate::board::{Bitboard, File, Role, Side, Square};

/// A move in any spelling that has one reading. The caller decides whether what follows may follow a move.
pub(crate) fn lenient_move(input: &[u8]) -> Parsed<'_, WrittenMove> {
    let (mut rest, mut written) = alt((null_move, castling, step)).parse(input)?;
    // `exd6+ e.p.` and `exd6e.p.+` both occur.
    for _ in 0..2 {
        let (after, marks) = opt(alt((en_passant_mark, check_mark))).parse(rest)?;
        (rest, written) = (after, written.marked(marks.unwrap_or(Marks::NONE)));
    }
    Ok((rest, written.marked(Marks::LENIENT)))
}

/// The end of `written`, where a space has parted it from the rest: `e.p.`, `+` or `= Q`.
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
    let spelling = alt((
        terminated(literal("--"), not(alt((dash, byte(b'+'))))),
        any_of(&[b"Z0", b"0000", b"@@@@"]),
    ));
    value(WrittenMove::without_squares(Form::Null), spelling).parse(input)
}

fn castling(input: &[u8]) -> Parsed<'_, WrittenMove> {
    let ring = || any_of(const { &[b"O", b"0", b"o", "О".as_bytes(), "Ο".as_bytes()] });
    let dashed = preceded(
        (ring(), dash, ring()),
        opt((dash, ring())).map(|third| third.is_some()),
    );
    let joined = spelled(&[("OOO", true), ("OO", false), ("000", true), ("00", false)]);
    alt((dashed, joined))
        .map(|long| {
            WrittenMove::without_squares(Form::Castle(if long { Side::Queen } else { Side::King }))
        })
        .parse(input)
}

fn step(input: &[u8]) -> Parsed<'_, WrittenMove> {
    // `bc4` is read as a pawn move here, and as a bishop's only if the board has no such pawn. `bc1f4` cannot be a pawn's.
    let lower_case_bishop = preceded(byte(b'b'), squares).map_opt(|written| {
        written.origin().map(|_| WrittenMove {
            letter: Letter::latin(b'B'),
            ..written
        })
    });
    let lettered =
        (piece_letter, squares).map(|(letter, written)| WrittenMove { letter, ..written });
    let (rest, written) = alt((lettered, lower_case_bishop, squares)).parse(input)?;
    if written.letter == Letter::NONE && written.from_file.is_none() && written.from_rank.is_some()
    {
        return fail();
    }
    // Where nothing can promote, an `N` marks a novelty.
    let is_novelty = rest.starts_with(b"N")
        && !(written.letter == Letter::NONE && Bitboard::BACK_RANKS.has(written.to));
    let is_uci = written.letter == Letter::NONE && written.origin().is_some();
    let letter = alt((cond(is_uci, uci_letter).map_opt(|letter| letter), promotion));
    let (rest, (promotion, colon)) = (
        cond(!is_novelty, opt(letter)).map(Option::flatten),
        opt(byte(b':')),
    )
        .parse(rest)?;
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
    let capture = any_of(const { &[b"x", b"X", b":", "×".as_bytes(), "х".as_bytes(), b"\xd7"] });
    let link = alt((value(Marks::CAPTURE, capture), value(Marks::NONE, dash)));
    let with_origin =
        (opt(file), opt(rank), opt(link), square()).map(|(from_file, from_rank, link, written)| {
            WrittenMove {
                from_file,
                from_rank,
                ..written.marked(link.unwrap_or(Marks::NONE))
            }
        });
    let (rest, written) = alt((with_origin, square())).parse(input)?;
    Ok((rest, written))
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
    alt((capital, lower_case(b"nrqk"))).parse(input)
}

fn uci_letter(input: &[u8]) -> Parsed<'_, Letter> {
    spelled(&[
        ("n", Role::Knight),
        ("b", Role::Bishop),
        ("r", Role::Rook),
        ("q", Role::Queen),
    ])
    .map(Letter::uci)
    .parse(input)
}

fn promotion(input: &[u8]) -> Parsed<'_, Letter> {
    let letter = || alt((capital, lower_case(b"nbrqk")));
    alt((
        preceded(opt(any_of(&[b"=", b"/"])), letter()),
        delimited(byte(b'('), letter(), byte(b')')),
    ))
    .parse(input)
}

fn en_passant_mark(input: &[u8]) -> Parsed<'_, Marks> {
    let letters = || {
        any_of(&[
            b"e.p.", b"e. p.", b"e.p", b"ep.", b"ep", b"e/p", b"E.P.", b"EP",
        ])
    };
    value(
        Marks::EN_PASSANT,
        alt((letters(), delimited(byte(b'('), letters(), byte(b')')))),
    )
    .parse(input)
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
