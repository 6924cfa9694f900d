//! The one place where a record that is not UTF-8 becomes text, and becomes bytes again.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::WINDOWS_1252;

use super::leaf::{is_space, skip_blank};

pub(crate) type Encoding = &'static encoding_rs::Encoding;

/// The encoding in which a record is taken to be stored. It is `None` for UTF-8.
pub(crate) type Guess = Option<Encoding>;

/// Quotes, dashes, `…`, `±` and the no-break space, which the Windows code pages share.
const PUNCTUATION: &[u8] = b"\x84\x85\x91\x92\x93\x94\x96\x97\xa0\xb1";

/// Several times as fast as `str::from_utf8`, which matters since all input is checked.
#[inline]
pub(crate) fn is_utf8(bytes: &[u8]) -> bool {
    encoding_rs::Encoding::utf8_valid_up_to(bytes) == bytes.len()
}

/// A record as UTF-8. [`encode`] gives its bytes back exactly, so they need not be kept.
#[inline]
pub(crate) fn decode(record: &[u8]) -> (Cow<'_, [u8]>, Guess) {
    let guess = (!is_utf8(record)).then(|| guess(record));
    (decode_as(guess, record), guess)
}

/// A small file as UTF-8. Its lines are too short to be judged alone, so all that are not UTF-8 get
/// one guess.
pub(crate) fn decode_lines(file: &[u8]) -> Cow<'_, [u8]> {
    if is_utf8(file) {
        return file.into();
    }
    let lines = || file.split_inclusive(|byte| b"\r\n".contains(byte));
    let others: Vec<&[u8]> = lines().filter(|line| !is_utf8(line)).collect();
    let guess = guess(&others.concat());
    let decoded = lines().map(|line| decode_as((!is_utf8(line)).then_some(guess), line));
    decoded.collect::<Vec<_>>().concat().into()
}

#[cold]
fn guess(record: &[u8]) -> Encoding {
    let (_, record, _) = split_blank(record);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // The detector is slow and knows only languages, so it is spared the moves. It would take
    // `O–O–O` for Japanese.
    for word in record.split_inclusive(u8::is_ascii_whitespace) {
        if word
            .iter()
            .any(|byte| !byte.is_ascii() && !PUNCTUATION.contains(byte))
        {
            detector.feed(word, false);
        }
    }
    detector.feed(&[], true);
    let guess = detector.guess(None, Utf8Detection::Deny);
    // A copy must keep its bytes, and some East Asian encodings have two codes for one character.
    let is_reversible = encode(Some(guess), &decode_as(Some(guess), record)) == Some(record.into());
    if is_reversible { guess } else { WINDOWS_1252 }
}

/// The blanks at the start, the text, and the blanks at the end. The blanks stay as they are, since
/// UTF-8's byte-order mark may be among them: that of this file, or of one that was joined to it.
fn split_blank(record: &[u8]) -> (&[u8], &[u8], &[u8]) {
    let (before, rest) = record.split_at(record.len() - skip_blank(record).len());
    let mut text = rest;
    loop {
        text = match text {
            [shorter @ .., 0xef, 0xbb, 0xbf] => shorter,
            [shorter @ .., last] if is_space(*last) || *last == 0 => shorter,
            _ => return (before, text, &rest[text.len()..]),
        };
    }
}

pub(crate) fn decode_as(guess: Guess, record: &[u8]) -> Cow<'_, [u8]> {
    let Some(encoding) = guess else {
        return record.into();
    };
    let (before, rest, after) = split_blank(record);
    let (text, _) = encoding.decode_without_bom_handling(rest);
    [before, text.as_bytes(), after].concat().into()
}

/// `None` if the encoding lacks a character of the text.
pub(crate) fn encode(guess: Guess, text: &[u8]) -> Option<Cow<'_, [u8]>> {
    let Some(encoding) = guess else {
        return Some(text.into());
    };
    let (before, rest, after) = split_blank(text);
    let (bytes, _, is_lacking) = encoding.encode(str::from_utf8(rest).ok()?);
    (!is_lacking).then(|| [before, &bytes, after].concat().into())
}

/// The bytes from which a text was decoded.
pub(crate) fn stored(guess: Guess, text: &[u8]) -> Cow<'_, [u8]> {
    encode(guess, text).unwrap_or(text.into())
}

/// Turns offsets in a record's text into offsets in its stored bytes. It goes on from the last one,
/// so that many findings in a long record take linear time.
pub(crate) struct StoredOffsets<'a> {
    guess: Guess,
    text: &'a [u8],
    in_text: usize,
    in_stored: usize,
}

impl<'a> StoredOffsets<'a> {
    pub(crate) fn new(guess: Guess, text: &'a [u8]) -> StoredOffsets<'a> {
        StoredOffsets {
            guess,
            text,
            in_text: 0,
            in_stored: 0,
        }
    }

    pub(crate) fn of(&mut self, mut offset: usize) -> usize {
        if self.guess.is_none() {
            return offset;
        }
        offset = offset.min(self.text.len());
        while matches!(self.text.get(offset), Some(0x80..0xc0)) {
            offset -= 1;
        }
        let between = &self.text[offset.min(self.in_text)..offset.max(self.in_text)];
        let length = stored(self.guess, between).len();
        if offset < self.in_text {
            self.in_stored = self.in_stored.saturating_sub(length);
        } else {
            self.in_stored += length;
        }
        self.in_text = offset;
        self.in_stored
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{SHIFT_JIS, WINDOWS_1250, WINDOWS_1251};

    use super::*;

    #[test]
    fn the_mark_of_a_file_that_was_joined_on_stays_a_mark() {
        let record = b"[White \"H\xfcbner\"]\n\n1. e4 *\n\xef\xbb\xbf\r\n";
        let (text, guess) = decode(record);
        let expected = "[White \"Hübner\"]\n\n1. e4 *\n\u{feff}\r\n";
        assert_eq!(str::from_utf8(&text), Ok(expected));
        assert_eq!(*stored(guess, &text), *record);
    }

    #[test]
    fn names_come_out_right() {
        for (encoding, name) in [
            (WINDOWS_1252, "Hübner, Robert"),
            (WINDOWS_1251, "Таль, Михаил"),
            (WINDOWS_1250, "Dvořák, Jiří"),
            (SHIFT_JIS, "はぶ よしはる"),
        ] {
            let tag = format!("[White \"{name}\"]\n");
            let record = ["\u{feff}".as_bytes(), &encoding.encode(&tag).0].concat();
            assert_eq!(decode(&record).0, format!("\u{feff}{tag}").as_bytes());
        }
    }

    #[test]
    fn any_bytes_come_back_as_they_were() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let record: Vec<u8> = (0..random.usize(..12)).map(|_| random.u8(..)).collect();
            let (text, guess) = decode(&record);
            assert!(is_utf8(&text));
            assert_eq!(encode(guess, &text).unwrap(), record);
        }
    }

    #[test]
    fn lines_in_utf8_stay_beside_the_others() {
        let file = ["Réti\n".as_bytes(), b"H\xfcbner\n"].concat();
        assert_eq!(decode_lines(&file), "Réti\nHübner\n".as_bytes());
    }

    #[test]
    fn offsets_are_found_in_any_order() {
        let mut offsets = StoredOffsets::new(Some(WINDOWS_1252), "é…x".as_bytes());
        assert_eq!([5, 2, 6, 3, 0].map(|at| offsets.of(at)), [2, 1, 3, 1, 0]);
    }
}
