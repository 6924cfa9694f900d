//! The short fields of a FEN, each as the standard writes it and as it is also read.

use nom::{Parser, branch::alt, combinator::value};

use crate::{
    board::{CastlingClaim, CastlingClaims, Color, Counters, File, Side, Square},
    syntax::{
        leaf::{Parsed, byte, class, dash, fail, literal, number, whole},
        san::square,
    },
};

#[inline(always)]
pub(super) fn turn(input: &[u8]) -> Parsed<'_, Color> {
    // Either side is as likely, so a branch on the letter would be mispredicted.
    let color = |byte: u8| {
        let is_black = byte == b'b';
        ((byte == b'w') | is_black).then_some(Color::ALL[usize::from(is_black)])
    };
    class(color)(input)
}

pub(super) fn lenient_turn(word: &[u8]) -> Option<Color> {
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

/// In order, no right is repeated, White's come first, and `K` precedes `Q`. No source fixes an
/// order for file letters.
#[inline(always)]
pub(super) fn castling<const IN_ORDER: bool>(input: &[u8]) -> Parsed<'_, CastlingClaims> {
    let mut claims = CastlingClaims::default();
    if let Ok((rest, ())) = byte(b'-')(input) {
        return Ok((rest, claims));
    }
    // By far the commonest rights need no loop.
    if let Ok((rest @ [b' ', ..], ())) = literal("KQkq")(input) {
        return Ok((rest, CastlingClaims::ORTHODOX));
    }
    let (mut rest, mut previous) = class(castling_claim)(input)?;
    claims = claims.with(previous);
    while let Ok((next, claim)) = class(castling_claim)(rest) {
        let is_repeated = claims.with(claim) == claims;
        if IN_ORDER && (is_repeated || is_out_of_order(previous, claim)) {
            return fail();
        }
        claims = claims.with(claim);
        previous = claim;
        rest = next;
    }
    Ok((rest, claims))
}

#[inline(always)]
fn is_out_of_order(first: CastlingClaim, second: CastlingClaim) -> bool {
    let color = second.color();
    (first.color() == Color::Black && color == Color::White)
        || (first == CastlingClaim::Side(color, Side::Queen)
            && second == CastlingClaim::Side(color, Side::King))
}

/// Some programs hold the place of each lost right with a dash: `K--q`.
pub(super) fn lenient_castling(word: &[u8]) -> Option<CastlingClaims> {
    let letters: Vec<u8> = word.iter().copied().filter(|&byte| byte != b'-').collect();
    if letters.is_empty() || whole(dash, word).is_some() {
        return Some(CastlingClaims::default());
    }
    whole(castling::<false>, &letters)
}

#[inline(always)]
pub(super) fn en_passant(input: &[u8]) -> Parsed<'_, Option<Square>> {
    alt((value(None, byte(b'-')), square.map(Some))).parse(input)
}

/// With any dash for the hyphen.
pub(super) fn lenient_en_passant(input: &[u8]) -> Parsed<'_, Option<Square>> {
    alt((value(None, dash), square.map(Some))).parse(input)
}

#[inline(always)]
pub(super) fn counter(input: &[u8]) -> Parsed<'_, u32> {
    match number(input) {
        Ok((rest, count)) if count <= Counters::MAX => Ok((rest, count)),
        _ => fail(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rights_out_of_order_are_read_only_leniently() {
        let standard = |text: &str| whole(castling::<true>, text.as_bytes());
        for (written, meant) in [
            ("qkQK", "KQkq"),
            ("kK", "Kk"),
            ("KKQ", "KQ"),
            ("K--q", "Kq"),
        ] {
            assert_eq!(standard(written), None, "{written}");
            assert!(standard(meant).is_some());
            assert_eq!(lenient_castling(written.as_bytes()), standard(meant));
        }
        assert_eq!(standard("KQkq"), Some(CastlingClaims::ORTHODOX));
        assert_eq!(standard("HAha"), standard("AHah"));
    }

    #[test]
    fn a_counter_fits_a_signed_32_bit_number() {
        assert_eq!(whole(counter, b"2147483647"), Some(2_147_483_647));
        assert_eq!(whole(counter, b"2147483648"), None);
    }
}
