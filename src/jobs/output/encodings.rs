//! The encodings in one output. Text keeps the bytes that it was read from, unless the output would
//! then mix encodings that no input mixed.

use std::{borrow::Cow, cell::LazyCell, collections::HashMap, rc::Rc};

use encoding_rs::UTF_8;
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    NoticeKind, Refusal,
    jobs::{input::Source, run::Log},
    syntax::{
        encoding::{Encoding, Guess, encode},
        leaf::skip_blank,
    },
};

/// The encodings that one output of all inputs would have. Finding them takes a second read of the
/// inputs, which happens only once some text is not UTF-8.
pub(crate) type LazyEncodings = Rc<LazyCell<Encodings, Box<dyn FnOnce() -> Encodings>>>;

/// Where some text comes from, and how it was stored there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct TextOrigin {
    /// The index of its input.
    pub(crate) input: u32,
    /// A hash of its source's name, which tells the members of an archive apart.
    source: u32,
    pub(crate) guess: Guess,
    /// The text was ASCII before it was changed, so any other characters in it have no encoding
    /// yet.
    pub(crate) was_ascii: bool,
}

impl TextOrigin {
    pub(crate) fn of(source: &Source, guess: Guess) -> TextOrigin {
        TextOrigin {
            input: source.input as u32,
            source: xxh3_64(source.name.as_bytes()) as u32,
            guess,
            was_ascii: false,
        }
    }

    /// The origin as bytes, for a temporary file.
    pub(crate) fn to_bytes(self) -> Vec<u8> {
        let name = self.guess.map_or("", |encoding| encoding.name()).as_bytes();
        let (input, source) = (self.input.to_le_bytes(), self.source.to_le_bytes());
        [&input[..], &source, &[name.len() as u8], name].concat()
    }

    /// Reads what `to_bytes` gave, and gives the bytes after that.
    pub(crate) fn read(bytes: &[u8]) -> Option<(TextOrigin, &[u8])> {
        let (input, rest) = bytes.split_first_chunk()?;
        let (source, rest) = rest.split_first_chunk()?;
        let (&length, rest) = rest.split_first()?;
        let (name, rest) = rest.split_at_checked(length.into())?;
        let origin = TextOrigin {
            input: u32::from_le_bytes(*input),
            source: u32::from_le_bytes(*source),
            guess: encoding_rs::Encoding::for_label(name),
            was_ascii: false,
        };
        Some((origin, rest))
    }
}

#[derive(Default)]
pub(crate) struct Encodings {
    /// All text is to be written as UTF-8.
    pub(crate) to_utf8: bool,
    /// These are looked at before the first text is written in another encoding than UTF-8.
    pub(crate) input_encodings: Option<LazyEncodings>,
    /// The inputs that the output replaces.
    pub(crate) replaced: Vec<usize>,
    /// The encodings of the text that has been written. ASCII fits them all, and does not count.
    written: Vec<Encoding>,
    /// Whether each source keeps its bytes. Its first text beyond ASCII decides.
    keeps_bytes: HashMap<(u32, u32), bool>,
    /// The guessed encoding of the first text that was converted to UTF-8 although nobody asked for
    /// that.
    pub(crate) converted: Guess,
}

impl Encodings {
    /// Takes note that the output has text in this encoding.
    pub(crate) fn add(&mut self, encoding: Encoding) {
        if !self.written.contains(&encoding) {
            self.written.push(encoding);
        }
    }

    /// The bytes to write for the next `text`.
    #[inline]
    pub(crate) fn encode<'a>(
        &mut self,
        origin: TextOrigin,
        text: &'a [u8],
    ) -> Result<Cow<'a, [u8]>, Refusal> {
        // A byte-order mark says that a file is UTF-8, but says nothing in the middle of one.
        if text.is_ascii() || (!self.written.is_empty() && skip_blank(text).is_ascii()) {
            return Ok(text.into());
        }
        if origin.guess.is_some()
            && self.written.is_empty()
            && !self.to_utf8
            && let Some(input_encodings) = self.input_encodings.take()
        {
            if input_encodings.to_utf8 {
                (self.to_utf8, self.converted) = (true, origin.guess);
            } else {
                self.keeps_bytes.clone_from(&input_encodings.keeps_bytes);
            }
        }
        let takes_utf8 = self.written.is_empty() || self.written.contains(&UTF_8);
        if !self.to_utf8 {
            if origin.was_ascii && !takes_utf8 {
                return encode(Some(self.written[0]), text).ok_or(Refusal::MixedEncodings);
            } else if !origin.was_ascii
                && let Some(bytes) = self.own_bytes(origin, text)
            {
                self.add(origin.guess.unwrap_or(UTF_8));
                return Ok(bytes);
            }
            self.converted = self.converted.or(origin.guess);
        }
        if origin.guess.is_some() && self.replaced.contains(&(origin.input as usize)) {
            return Err(Refusal::GuessedEncoding);
        } else if !takes_utf8 {
            return Err(Refusal::MixedEncodings);
        }
        self.add(UTF_8);
        Ok(text.into())
    }

    /// Looks at text that will be written later, and switches the whole output to UTF-8 if its
    /// encodings would clash.
    pub(crate) fn foresee(&mut self, origin: TextOrigin, text: &[u8]) {
        if !self.to_utf8 && (self.encode(origin, text).is_err() || self.converted.is_some()) {
            let earlier = self.written.drain(..).find(|&encoding| encoding != UTF_8);
            self.converted = earlier.or(origin.guess);
            self.to_utf8 = true;
        }
    }

    /// The text in its original encoding, if that fits what the output holds already.
    fn own_bytes<'a>(&mut self, origin: TextOrigin, text: &'a [u8]) -> Option<Cow<'a, [u8]>> {
        let bytes = encode(origin.guess, text)?;
        // The guesses for one file vary between encodings that agree on the letters at hand.
        let agrees = |&other: &Encoding| encode(Some(other), text).as_ref() == Some(&bytes);
        let fits = || self.written.is_empty() || self.written.iter().any(agrees);
        let source = self.keeps_bytes.entry((origin.input, origin.source));
        source.or_insert_with(fits).then_some(bytes)
    }

    pub(crate) fn report(&self, name: &str, log: &mut Log) {
        if let Some(encoding) = self.converted.map(|encoding| encoding.name()) {
            let text = format!(
                "{name} is UTF-8 throughout, so text that seems to be {encoding} is converted"
            );
            log.notice(NoticeKind::AssumedEncoding, text);
        }
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

    use super::*;

    /// Writes texts, each with the index of its input and its encoding there.
    fn joined(texts: &[(u32, Guess, &str)]) -> Result<Vec<u8>, Refusal> {
        let (mut encodings, mut out) = (Encodings::default(), Vec::new());
        for &(input, guess, text) in texts {
            let origin = TextOrigin {
                input,
                guess,
                ..TextOrigin::default()
            };
            assert_eq!(
                TextOrigin::read(&origin.to_bytes()),
                Some((origin, &[][..]))
            );
            out.extend_from_slice(&encodings.encode(origin, text.as_bytes())?);
        }
        Ok(out)
    }

    #[test]
    fn an_input_that_mixes_encodings_is_copied_so() {
        let texts = [(0, Some(WINDOWS_1252), "é"), (0, None, "é")];
        assert_eq!(joined(&texts).unwrap(), b"\xe9\xc3\xa9");
    }

    #[test]
    fn inputs_are_joined_as_they_are_if_their_encodings_agree() {
        let after_western = |guess, text| joined(&[(0, Some(WINDOWS_1252), "é"), (1, guess, text)]);
        assert_eq!(after_western(Some(WINDOWS_1250), "ü").unwrap(), b"\xe9\xfc");
        for (guess, text) in [
            (Some(WINDOWS_1250), "ř"),
            (Some(WINDOWS_1251), "я"),
            (None, "é"),
        ] {
            assert_eq!(after_western(guess, text), Err(Refusal::MixedEncodings));
        }
    }

    #[test]
    fn an_output_that_starts_as_utf8_stays_so() {
        let texts = [(0, None, "é"), (1, Some(WINDOWS_1251), "я")];
        assert_eq!(joined(&texts).unwrap(), "éя".as_bytes());
    }
}
