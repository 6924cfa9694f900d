//! Turning UTF-16, or an encoding that the user has named, into UTF-8 before anything is cut or
//! parsed.

use std::{
    fmt,
    io::{self, Read},
};

use encoding_rs::{Decoder, DecoderResult, UTF_8};

use crate::syntax::encoding::Encoding;

/// Reads until `head` has `count` bytes, or a line or the input ends: a slow pipe must not be
/// waited for.
pub(crate) fn peek(input: &mut impl Read, head: &mut Vec<u8>, count: usize) -> io::Result<()> {
    let mut block = [0; 512];
    while head.len() < count && !head.ends_with(b"\n") {
        match input.read(&mut block) {
            Ok(0) => break,
            Ok(length) => head.extend_from_slice(&block[..length]),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

/// A reader that gives the input as UTF-8 if it has UTF-16's byte-order mark or its encoding is
/// declared, and otherwise as it is.
pub(crate) struct Text<R> {
    input: io::Chain<io::Cursor<Vec<u8>>, R>,
    declared: Option<Encoding>,
    decoding: Decoding,
}

enum Decoding {
    /// The start of the input has not been seen yet.
    Undecided,
    Unchanged,
    Transcoded(Box<Transcoder>),
}

impl<R: Read> Text<R> {
    pub(crate) fn new(input: R, declared: Option<Encoding>) -> Text<R> {
        Text {
            input: io::Cursor::new(Vec::new()).chain(input),
            declared,
            decoding: Decoding::Undecided,
        }
    }

    /// The encoding that is being turned into UTF-8.
    pub(crate) fn encoding(&mut self) -> io::Result<Option<Encoding>> {
        if let Decoding::Undecided = self.decoding {
            let (head, rest) = self.input.get_mut();
            peek(rest, head.get_mut(), 2)?;
            // Programs put UTF-8's mark before text of any encoding, so it decides nothing.
            let marked = encoding_rs::Encoding::for_bom(head.get_ref()).map(|(found, _)| found);
            self.decoding = match marked.filter(|&found| found != UTF_8).or(self.declared) {
                Some(encoding) => Decoding::Transcoded(Box::new(Transcoder::new(encoding))),
                None => Decoding::Unchanged,
            };
        }
        match &self.decoding {
            Decoding::Transcoded(transcoder) => Ok(Some(transcoder.decoder.encoding())),
            _ => Ok(None),
        }
    }
}

impl<R: Read> Read for Text<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.encoding()?;
        let Decoding::Transcoded(transcoder) = &mut self.decoding else {
            return self.input.read(buffer);
        };
        loop {
            match transcoder.decoded.read(buffer)? {
                0 if !transcoder.is_finished => transcoder.refill(&mut self.input)?,
                0 => {
                    return transcoder.faults.take().map_or(Ok(0), |faults| {
                        Err(io::Error::new(io::ErrorKind::InvalidData, faults))
                    });
                }
                count => return Ok(count),
            }
        }
    }
}

struct Transcoder {
    decoder: Decoder,
    raw: Vec<u8>,
    decoded: io::Cursor<Vec<u8>>,
    consumed: u64,
    is_finished: bool,
    faults: Option<InvalidBytes>,
}

impl Transcoder {
    fn new(encoding: Encoding) -> Transcoder {
        Transcoder {
            decoder: encoding.new_decoder(),
            raw: vec![0; 128 << 10],
            decoded: io::Cursor::default(),
            consumed: 0,
            is_finished: false,
            faults: None,
        }
    }

    fn refill(&mut self, input: &mut impl Read) -> io::Result<()> {
        let count = input.read(&mut self.raw)?;
        self.is_finished = count == 0;
        // No byte becomes more than three, and the decoder may have held a few back.
        let mut decoded = String::with_capacity(3 * count + 32);
        let mut rest = &self.raw[..count];
        loop {
            let (result, read) = self.decoder.decode_to_string_without_replacement(
                rest,
                &mut decoded,
                self.is_finished,
            );
            rest = &rest[read..];
            self.consumed += read as u64;
            match result {
                DecoderResult::InputEmpty => break,
                DecoderResult::OutputFull => decoded.reserve(decoded.capacity()),
                DecoderResult::Malformed(length, after) => {
                    let first = self.consumed.saturating_sub(u64::from(length + after));
                    self.faults
                        .get_or_insert(InvalidBytes {
                            encoding: self.decoder.encoding(),
                            first,
                            count: 0,
                        })
                        .count += 1;
                    decoded.push(char::REPLACEMENT_CHARACTER);
                }
            }
        }
        self.decoded = io::Cursor::new(decoded.into_bytes());
        Ok(())
    }
}

/// Bytes that the encoding does not have. They are reported after the last record, so that they
/// cost no game.
#[derive(Debug)]
pub(super) struct InvalidBytes {
    encoding: Encoding,
    first: u64,
    count: u64,
}

impl InvalidBytes {
    pub(super) fn is_cause_of(error: &io::Error) -> bool {
        error
            .get_ref()
            .is_some_and(|cause| cause.is::<InvalidBytes>())
    }
}

impl fmt::Display for InvalidBytes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let InvalidBytes {
            encoding,
            first,
            count,
        } = self;
        write!(
            formatter,
            "not valid {} at byte {first} ({count} in all, each read as U+FFFD)",
            encoding.name()
        )
    }
}

impl std::error::Error for InvalidBytes {}
