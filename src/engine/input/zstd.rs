//! Zstandard, as one stream or as the independent frames that `pzstd` writes.
//!
//! Lichess's dumps are such frames, of 32 MiB of text each. Before every frame stands a skippable
//! frame that holds its compressed length, so even a pipe can be cut into frames without decoding.

use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom};

use zstd::stream::raw::{DParameter, Decoder, InBuffer, Operation, OutBuffer};

use super::{
    Reader,
    container::{BLOCK_SIZE, Container},
};
use crate::engine::pipeline::ReadAhead;

/// The magic number of the first kind of skippable frame, and a content of four bytes.
const LENGTH_PREFIX: [u8; 8] = [0x50, 0x2a, 0x4d, 0x18, 4, 0, 0, 0];
pub(super) const HEADER_SIZE: usize = 12;
const FRAME_MAGIC: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];
/// A longer frame is decoded as it is read, and not held in memory first.
const MAX_HELD_FRAME: u32 = 64 << 20;
/// How much of each frame's text may wait to be read: all of one of Lichess's.
const FRAME_TEXT: usize = 32 << 20;
/// These give more text than one reader can take, so more would only cost memory.
const MAX_DECODERS: usize = 16;

/// The length of the frame that follows, if `bytes` start with one of pzstd's headers.
pub(super) fn announced_length(bytes: &[u8]) -> Option<u32> {
    let length = bytes.strip_prefix(&LENGTH_PREFIX)?.first_chunk()?;
    Some(u32::from_le_bytes(*length))
}

/// The text of all frames in `input`.
pub(super) fn decode(input: impl BufRead + Send + 'static) -> io::Result<Reader> {
    let mut decoder = Decoder::new()?;
    let largest_window = if usize::BITS > 32 { 31 } else { 30 };
    decoder.set_parameter(DParameter::WindowLogMax(largest_window))?;
    Ok(Box::new(Stream {
        input,
        decoder,
        is_in_frame: false,
    }))
}

/// The text of pzstd's frames, of which up to `threads` are decoded at once.
pub(super) fn decode_frames(input: Reader, threads: usize) -> io::Result<Reader> {
    if threads == 1 {
        return decode(BufReader::with_capacity(BLOCK_SIZE, input));
    }
    let threads = threads.min(MAX_DECODERS);
    let text = ReadAhead::in_parts(Frames::new(input), threads, FRAME_TEXT)?;
    Ok(Box::new(text))
}

/// A call of the decoder that fails loses what it has decoded. So a call either decodes or hands
/// text over, and every whole block before a fault is read, whatever the sizes of the reads.
struct Stream<R> {
    input: R,
    decoder: Decoder<'static>,
    is_in_frame: bool,
}

impl<R: BufRead> Stream<R> {
    fn run(&mut self, has_input: bool, text: &mut [u8]) -> io::Result<usize> {
        let bytes = if has_input {
            self.input.fill_buf()?
        } else {
            &[]
        };
        let (mut input, mut output) = (InBuffer::around(bytes), OutBuffer::around(text));
        let wanted = self.decoder.run(&mut input, &mut output);
        self.is_in_frame = wanted.map_err(|error| Container::Zstd.fault(error))? != 0;
        let consumed = input.pos();
        self.input.consume(consumed);
        Ok(output.pos())
    }
}

impl<R: BufRead> Read for Stream<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !buffer.is_empty() {
            if self.is_in_frame
                && let count @ 1.. = self.run(false, buffer)?
            {
                return Ok(count);
            }
            if !self.input.fill_buf()?.is_empty() {
                self.run(true, &mut [])?;
            } else if self.is_in_frame {
                return Err(Container::Zstd.fault(io::ErrorKind::UnexpectedEof.into()));
            } else {
                break;
            }
        }
        Ok(0)
    }
}

/// Cuts a stream into readers of text that can run side by side. From the first frame that is not
/// as announced, one reader takes all the rest, and so finds the same faults as `decode`.
struct Frames {
    /// `None` once it has been handed on.
    input: Option<Reader>,
}

impl Frames {
    fn new(input: Reader) -> Frames {
        Frames { input: Some(input) }
    }
}

impl Iterator for Frames {
    type Item = io::Result<Reader>;

    fn next(&mut self) -> Option<io::Result<Reader>> {
        let mut input = self.input.take()?;
        let mut bytes = Vec::new();
        Some(match read_frame(&mut input, &mut bytes) {
            Ok(true) => {
                self.input = Some(input);
                decode(Cursor::new(bytes))
            }
            Ok(false) if bytes.is_empty() => return None,
            Ok(false) => decode(Cursor::new(bytes).chain(BufReader::new(input))),
            Err(error) => decode(Cursor::new(bytes).chain(BufReader::new(Failing(Some(error))))),
        })
    }
}

/// Whether `bytes` now hold a header and exactly the frame that it announces.
fn read_frame(input: &mut Reader, bytes: &mut Vec<u8>) -> io::Result<bool> {
    input.take(HEADER_SIZE as u64).read_to_end(bytes)?;
    let Some(length @ ..=MAX_HELD_FRAME) = announced_length(bytes) else {
        return Ok(false);
    };
    bytes.reserve_exact(length as usize);
    input.take(length.into()).read_to_end(bytes)?;
    Ok(zstd::zstd_safe::find_frame_compressed_size(&bytes[HEADER_SIZE..]) == Ok(length as usize))
}

/// Gives an error in its place in the stream, after the bytes that were read before it.
struct Failing(Option<io::Error>);

impl Read for Failing {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.take().map_or(Ok(0), Err)
    }
}

/// The offsets of the frames, found by hopping from header to header. Whatever follows the last
/// announced frame counts as part of it.
pub(super) fn frame_offsets(file: &mut (impl Read + Seek)) -> io::Result<Vec<u64>> {
    let mut offsets = Vec::new();
    let mut offset = 0;
    loop {
        let mut head = Vec::new();
        file.seek(SeekFrom::Start(offset))?;
        file.take((HEADER_SIZE + FRAME_MAGIC.len()) as u64)
            .read_to_end(&mut head)?;
        match announced_length(&head) {
            Some(length) if head[HEADER_SIZE..] == FRAME_MAGIC => {
                offsets.push(offset);
                offset += HEADER_SIZE as u64 + u64::from(length);
            }
            _ => return Ok(offsets),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frame(text: &[u8]) -> Vec<u8> {
        let frame = zstd::encode_all(text, 1).unwrap();
        [
            &LENGTH_PREFIX,
            &(frame.len() as u32).to_le_bytes()[..],
            &frame,
        ]
        .concat()
    }

    /// The text, and the message of the fault that ends it.
    fn drain(readers: impl Iterator<Item = io::Result<Reader>>) -> (Vec<u8>, Option<String>) {
        let mut text = Vec::new();
        for reader in readers {
            if let Err(error) = reader.unwrap().read_to_end(&mut text) {
                return (text, Some(error.to_string()));
            }
        }
        (text, None)
    }

    fn frames(bytes: &[u8]) -> Frames {
        Frames::new(Box::new(Cursor::new(bytes.to_vec())))
    }

    #[test]
    fn announced_frames_are_apart_and_the_rest_stays_together() {
        let plain = zstd::encode_all(&b"c"[..], 1).unwrap();
        let bytes = [frame(b"a"), frame(b""), frame(b"b"), plain, frame(b"d")].concat();
        assert_eq!(frames(&bytes).count(), 4);
        assert_eq!(drain(frames(&bytes)), (b"abcd".to_vec(), None));
        let (first, empty) = (frame(b"a").len() as u64, frame(b"").len() as u64);
        let offsets = frame_offsets(&mut Cursor::new(bytes)).unwrap();
        assert_eq!(offsets, [0, first, first + empty]);
    }

    #[test]
    fn a_wrong_length_costs_no_text() {
        let mut bytes = [frame(b"a"), frame(b"b")].concat();
        bytes[LENGTH_PREFIX.len()] += 3;
        assert_eq!(drain(frames(&bytes)), (b"ab".to_vec(), None));
    }

    #[test]
    fn damage_gives_the_same_text_and_fault_however_it_is_read() {
        let mut random = fastrand::Rng::with_seed(1);
        let text: Vec<u8> = (0..300_000).map(|_| random.u8(b'a'..b'e')).collect();
        let whole = [frame(&text), frame(&text)].concat();
        let mut faults = 0;
        for round in 0..40 {
            let mut bytes = whole.clone();
            let at = random.usize(1..bytes.len());
            if round % 2 == 0 {
                bytes.truncate(at);
            } else {
                bytes[at] ^= 0xff;
            }
            let trickle = BufReader::with_capacity(777, Cursor::new(bytes.clone()));
            let serial = drain(std::iter::once(decode(trickle)));
            assert!(serial == drain(frames(&bytes)), "round {round}");
            faults += usize::from(serial.1.is_some());
        }
        assert!(faults >= 20, "every cut is a fault");
    }
}
