//! Annotations: NAGs, move suffixes, and the symbols that stand for them in print.

use nom::{
    Parser,
    branch::alt,
    combinator::{not, value},
    sequence::{delimited, preceded, terminated},
};

use super::{NagForm, TokenKind, movetext::word_end};
use crate::syntax::leaf::{Parsed, byte, class, dash, literal, number, run1, spelled};

pub(super) const ONLY_MOVE: u16 = 7;
const WHITE_IS_BETTER: u16 = 16;
const BLACK_IS_BETTER: u16 = 17;
const WHITE_IS_WINNING: u16 = 18;
const BLACK_IS_WINNING: u16 = 19;
pub(super) const NOVELTY: u16 = 146;
pub(crate) const DIAGRAM: u16 = 201;

const SUFFIXES: &[(&str, u16)] = &[
    ("!!", 3),
    ("??", 4),
    ("!?", 5),
    ("?!", 6),
    ("!", 1),
    ("?", 2),
];

/// Longer spellings come before those that they start with. Values above 139 are ChessBase's.
const GLYPHS: &[(&str, u16)] = &[
    ("+/-", 16),
    ("-/+", 17),
    ("+/=", 14),
    ("=/+", 15),
    ("=/∞", 44),
    ("=∞", 44),
    ("∞=", 44),
    ("∞/=", 44),
    ("~=", 44),
    ("=~", 44),
    ("⯹", 44),
    ("+--", 20),
    ("--+", 21),
    ("+=", 14),
    ("=+", 15),
    ("+-", 18),
    ("-+", 19),
    ("=", 10),
    ("‼", 3),
    ("⁇", 4),
    ("⁉", 5),
    ("⁈", 6),
    ("□", 7),
    ("∞", 13),
    ("~", 13),
    ("⩲", 14),
    ("⩱", 15),
    ("±", 16),
    ("∓", 17),
    ("⨀", 22),
    ("⊙", 22),
    ("○", 26),
    ("⟳", 32),
    ("↻", 32),
    ("↑↑", 32),
    ("↑", 36),
    ("→", 40),
    ("⇆", 132),
    ("⇄", 132),
    ("⨁", 138),
    ("⊕", 138),
    ("∆", 140),
    ("Δ", 140),
    ("∇", 141),
    ("⌓", 142),
    ("≤", 143),
];

/// `$14`, or one of the six suffixes.
#[inline]
pub(super) fn standard_nag(input: &[u8]) -> Parsed<'_, TokenKind> {
    let numeric =
        preceded(byte(b'$'), number).map(|value| u16::try_from(value).unwrap_or(u16::MAX));
    let suffix = terminated(spelled(SUFFIXES), not(run1(is_suffix)));
    alt((numeric, suffix))
        .map(|value| TokenKind::Nag(value, NagForm::Standard))
        .parse(input)
}

pub(super) fn glyph(input: &[u8]) -> Parsed<'_, TokenKind> {
    let alphanumeric = || class(|byte| byte.is_ascii_alphanumeric().then_some(()));
    let emphatic = terminated(spelled(SUFFIXES), run1(is_suffix));
    let dashed = alt((
        value(WHITE_IS_BETTER, (literal("+/"), dash)),
        value(BLACK_IS_BETTER, (dash, literal("/+"))),
        value(WHITE_IS_WINNING, (byte(b'+'), dash)),
        value(BLACK_IS_WINNING, (dash, byte(b'+'))),
    ));
    let novelty = value(
        NOVELTY,
        (
            alt((byte(b'N'), literal("TN"))),
            not(alt((alphanumeric(), dash, byte(b'@'), byte(b':')))),
        ),
    );
    // `=Q` after a space is a promotion gone astray, and a row of `=` is a rule under a heading.
    let symbol = terminated(
        spelled(GLYPHS),
        not(class(|byte| {
            (byte.is_ascii_uppercase() || byte == b'=').then_some(())
        })),
    );
    alt((emphatic, symbol, dashed, novelty))
        .map(|value| TokenKind::Nag(value, NagForm::Glyph))
        .parse(input)
}

/// A lone `D`, with which SCID asks for a diagram. It is also a queen's letter, so it is not read
/// as the end of a move, as other symbols are.
pub(super) fn diagram_mark(input: &[u8]) -> Parsed<'_, TokenKind> {
    value(
        TokenKind::Nag(DIAGRAM, NagForm::Glyph),
        (byte(b'D'), word_end),
    )
    .parse(input)
}

/// `(!)` or `(?)`.
pub(super) fn bracketed_suffix(input: &[u8]) -> Parsed<'_, TokenKind> {
    delimited(byte(b'('), spelled(SUFFIXES), byte(b')'))
        .map(|value| TokenKind::Nag(value, NagForm::Glyph))
        .parse(input)
}

fn is_suffix(byte: u8) -> bool {
    byte == b'!' || byte == b'?'
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::leaf::whole;

    #[test]
    fn no_symbol_is_hidden_by_a_shorter_one() {
        for (symbol, value) in GLYPHS {
            let wanted = TokenKind::Nag(*value, NagForm::Glyph);
            assert_eq!(whole(glyph, symbol.as_bytes()), Some(wanted), "{symbol}");
        }
    }
}
