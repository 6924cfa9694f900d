//! Remembers what the grammar has made of each word, such as `Nf3`. A database of any size is written
//! with a few thousand of them, and finding one again takes no branch that depends on its shape.

use crate::syntax::{
    leaf::{Parsed, fail, is_separator},
    san::{Form, WrittenMove, plain_move, standard_move},
};

const SLOT_BITS: u32 = 12;

/// A move that is copied as one machine word.
#[derive(Clone, Copy, Debug)]
#[repr(align(8))]
pub(crate) struct KnownMove(pub(crate) WrittenMove);

impl KnownMove {
    pub(super) const NONE: KnownMove = KnownMove(WrittenMove::without_squares(Form::Null));
}

/// The two words with one hash that were learnt last, the later one first.
type Slot = [(u64, KnownMove); 2];

#[derive(Clone)]
pub(super) struct Vocabulary(Box<[Slot; 1 << SLOT_BITS]>);

impl Vocabulary {
    pub(super) fn new() -> Vocabulary {
        // No key has a byte after a zero.
        let empty = vec![[(0xff00, KnownMove::NONE); 2]; 1 << SLOT_BITS];
        Vocabulary(empty.try_into().unwrap_or_else(|_| unreachable!()))
    }

    /// A move that has been learnt, and the blank after it.
    #[inline(always)]
    pub(super) fn known_move<'a>(&self, input: &'a [u8]) -> Parsed<'a, &KnownMove> {
        let (rest, key) = word(input)?;
        let slot = &self.0[slot(key)];
        // Which of the two it is cannot be predicted, so an index chooses and no branch.
        match &slot[usize::from(slot[0].0 != key)] {
            (known, written) if *known == key => Ok((rest, written)),
            _ => fail(),
        }
    }

    /// Any move in SAN. It is learnt if a blank follows.
    pub(super) fn learn_move<'a>(&mut self, input: &'a [u8]) -> Parsed<'a, KnownMove> {
        let (rest, written) = plain_move(input).or_else(|_| standard_move(input))?;
        if let Ok((after_word, key)) = word(input)
            && after_word.len() + 1 == rest.len()
            && is_separator(rest[0])
        {
            let slot = &mut self.0[slot(key)];
            if slot[0].0 != key {
                *slot = [(key, KnownMove(written)), slot[0]];
            }
        }
        Ok((rest, KnownMove(written)))
    }
}

/// Up to eight bytes, of which the last is the first blank, as one number.
///
/// ```text
/// bytes, the first one lowest    35 65 20 33 66 4e    `Nf3 e5`
/// less 0x21 each                 14 43 ff 12 45 2d    only a blank wraps around
/// the top bits                   00 00 80 00 00 00
/// all bits up to the lowest      00 00 ff ff ff ff    the mask of the key
/// ```
#[inline(always)]
fn word(input: &[u8]) -> Parsed<'_, u64> {
    let Some(bytes) = input.first_chunk() else {
        return fail();
    };
    let bytes = u64::from_le_bytes(*bytes);
    let blanks = bytes.wrapping_sub(0x2121_2121_2121_2121) & 0x8080_8080_8080_8080;
    if blanks == 0 {
        return fail();
    }
    let length = blanks.trailing_zeros() as usize / 8 + 1;
    Ok((&input[length..], bytes & (blanks ^ (blanks - 1))))
}

#[inline(always)]
fn slot(key: u64) -> usize {
    (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOT_BITS)) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_known_only_as_it_was_learnt() {
        let mut vocabulary = Vocabulary::new();
        for text in [
            "Nf3 and more",
            "exd8=Q+ and more",
            "e4! and more",
            "e5\tand more",
        ] {
            assert!(vocabulary.known_move(text.as_bytes()).is_err());
            vocabulary.learn_move(text.as_bytes()).unwrap();
        }
        let rest = |text: &'static str| {
            vocabulary
                .known_move(text.as_bytes())
                .ok()
                .map(|(rest, _)| rest)
        };
        assert_eq!(rest("Nf3 e5 2. d4"), Some(&b"e5 2. d4"[..]));
        assert_eq!(rest("exd8=Q+ Kxd8"), Some(&b"Kxd8"[..]));
        for text in [
            "Nf3+ and more",
            "e4! and more",
            "e5\tand more",
            "\0\0\0\0\0\0\0\0",
        ] {
            assert_eq!(rest(text), None, "{text}");
        }
    }
}
