//! The independent frames of Zstandard that `pzstd` writes, decoded side by side.
//!
//! Lichess's dumps are such frames, of 32 MiB of text each. Before every frame stands a skippable
//! frame that holds its compressed length, so even a pipe can be cut into frames without decoding.

use std::{
    io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom},
    sync::{
        Arc, Mutex,
        mpsc::{Receiver, SyncSender, sync_channel},
    },
    thread,
};

use memmap2::MmapMut;

use super::{container::BLOCK_SIZE, zstd as stream};
use crate::{host::pipeline::ReadAhead, jobs::input::Reader};

/// The magic number of the first kind of skippable frame, and a content of four bytes.
const LENGTH_PREFIX: [u8; 8] = [0x50, 0x2a, 0x4d, 0x18, 4, 0, 0, 0];
pub(super) const HEADER_SIZE: usize = 12;
const FRAME_MAGIC: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];
/// A longer frame is decoded as it is read, and not held in memory first.
const MAX_HELD_FRAME: u32 = 64 << 20;
/// The text of one of Lichess's frames. More than this is decoded as it is read.
const FRAME_TEXT: usize = 32 << 20;
/// This many decoders give more text than one reader can take, so more would only cost memory.
const MAX_DECODERS: usize = 16;

/// The length of the frame that follows, if `bytes` start with one of pzstd's headers.
pub(super) fn announced_length(bytes: &[u8]) -> Option<u32> {
    let length = bytes.strip_prefix(&LENGTH_PREFIX)?.first_chunk()?;
    Some(u32::from_le_bytes(*length))
}

/// The text of the frames, of which up to `threads` are decoded at once.
pub(crate) fn decode(input: Reader, threads: usize) -> io::Result<Reader> {
    let input = BufReader::with_capacity(BLOCK_SIZE, input);
    if threads == 1 {
        return stream::decode_announced(input);
    }
    let threads = threads.min(MAX_DECODERS);
    let (queue, promises) = sync_channel(threads);
    let input = Some(input);
    let source = Arc::new(Mutex::new(Source { input, queue }));
    let spares = Spares::default();
    for _ in 0..threads {
        let (source, spares) = (Arc::clone(&source), Arc::clone(&spares));
        // The thread is not joined: it may be blocked on a pipe that stays open without data.
        thread::Builder::new().spawn(move || serve(&source, &spares))?;
    }
    let current = Some(Box::new(io::empty()) as Reader);
    Ok(Box::new(InOrder { promises, current }))
}

/// Where the text of a frame will arrive.
type Promise = Receiver<io::Result<Reader>>;
/// Buffers whose text has been read.
type Spares = Arc<Mutex<Vec<MmapMut>>>;

/// Reads the texts one after another.
struct InOrder {
    /// The last frame is followed by `None`, so that a channel closed by a crashed thread is not
    /// mistaken for the end.
    promises: Receiver<Option<Promise>>,
    /// `None` at the end.
    current: Option<Reader>,
}

impl Read for InOrder {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let failed = |_| io::Error::other("a decoding thread has failed");
        while let Some(text) = &mut self.current {
            let count = text.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            // This frees its buffer for the frame that may now be started.
            *text = Box::new(io::empty());
            match self.promises.recv().map_err(failed)? {
                Some(promise) => *text = promise.recv().map_err(failed)??,
                None => self.current = None,
            }
        }
        Ok(0)
    }
}

/// What only one thread at a time may touch, so that the frames are queued in their order.
struct Source {
    /// `None` once it has ended, or has been handed on.
    input: Option<BufReader<Reader>>,
    queue: SyncSender<Option<Promise>>,
}

enum Piece {
    /// Whole frames with their headers, which are in the caller's bytes.
    Frames,
    /// From the first frame that is not as announced, one decoder takes all the rest, and so finds
    /// the same faults as on one thread.
    Rest(Reader),
}

impl Source {
    fn next(&mut self, bytes: &mut Vec<u8>) -> Option<Piece> {
        let mut input = self.input.take()?;
        bytes.clear();
        let rest: Reader = match read_frame(&mut input, bytes) {
            Ok(true) => {
                // Handing a small frame to a thread costs more than decoding it, so the frames
                // that have arrived with it go along. Waiting for more would hold up a slow pipe.
                while let Some(size) = size_with_header(input.buffer()) {
                    bytes.extend_from_slice(&input.buffer()[..size]);
                    input.consume(size);
                }
                self.input = Some(input);
                return Some(Piece::Frames);
            }
            Ok(false) if bytes.is_empty() => return None,
            Ok(false) => Box::new(input),
            Err(error) => Box::new(Failing(Some(error))),
        };
        let head = Cursor::new(std::mem::take(bytes));
        Some(Piece::Rest(Box::new(head.chain(rest))))
    }
}

/// Decodes one frame after another, until they end or nobody listens.
fn serve(source: &Mutex<Source>, spares: &Spares) -> Option<()> {
    let mut bytes = Vec::new();
    loop {
        let mut source = source.lock().ok()?;
        let Some(piece) = source.next(&mut bytes) else {
            return source.queue.send(None).ok();
        };
        let (sender, promise) = sync_channel(1);
        source.queue.send(Some(promise)).ok()?;
        drop(source);
        let text = match piece {
            Piece::Frames => match FrameText::decode(&bytes, spares) {
                Ok(text) => Ok(Box::new(text) as Reader),
                // The text is too long for the buffer, or has a fault. A stream gives the text up
                // to the fault.
                Err(_) => as_stream(Box::new(Cursor::new(std::mem::take(&mut bytes)))),
            },
            Piece::Rest(rest) => as_stream(rest),
        };
        sender.send(text).ok()?;
    }
}

fn as_stream(input: Reader) -> io::Result<Reader> {
    let text = stream::decode_announced(BufReader::with_capacity(BLOCK_SIZE, input))?;
    Ok(Box::new(ReadAhead::of_pipe(text)?))
}

/// The whole text of some frames. Decoding it in one call spares a copy out of the decoder's window.
struct FrameText {
    /// `None` only while it is dropped.
    buffer: Option<MmapMut>,
    unread: std::ops::Range<usize>,
    spares: Spares,
}

impl FrameText {
    fn decode(frame: &[u8], spares: &Spares) -> io::Result<FrameText> {
        let spare = spares.lock().ok().and_then(|mut spares| spares.pop());
        let mut buffer = spare.map_or_else(new_buffer, Ok)?;
        let length = zstd::bulk::decompress_to_buffer(frame, &mut buffer)?;
        Ok(FrameText {
            buffer: Some(buffer),
            unread: 0..length,
            spares: Arc::clone(spares),
        })
    }
}

fn new_buffer() -> io::Result<MmapMut> {
    let buffer = MmapMut::map_anon(FRAME_TEXT)?;
    // A page fault for every 4 KiB would take as long as the decoding. The advice may be refused.
    #[cfg(target_os = "linux")]
    let _ = buffer.advise(memmap2::Advice::HugePage);
    Ok(buffer)
}

impl Read for FrameText {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let text = self.buffer.as_deref().unwrap_or_default();
        let count = (&text[self.unread.clone()]).read(into)?;
        self.unread.start += count;
        Ok(count)
    }
}

impl Drop for FrameText {
    fn drop(&mut self) {
        if let Ok(mut spares) = self.spares.lock() {
            spares.extend(self.buffer.take());
        }
    }
}

/// Whether `bytes` now hold a header and exactly the frame that it announces.
fn read_frame(input: &mut impl Read, bytes: &mut Vec<u8>) -> io::Result<bool> {
    input.take(HEADER_SIZE as u64).read_to_end(bytes)?;
    let Some(length @ ..=MAX_HELD_FRAME) = announced_length(bytes) else {
        return Ok(false);
    };
    bytes.reserve_exact(length as usize);
    input.take(length.into()).read_to_end(bytes)?;
    Ok(size_with_header(bytes).is_some())
}

/// The size of a header and its frame, if `bytes` start with both and the frame is as announced.
fn size_with_header(bytes: &[u8]) -> Option<usize> {
    let length = announced_length(bytes)? as usize;
    let frame = bytes[HEADER_SIZE..].get(..length)?;
    let is_whole = zstd::zstd_safe::find_frame_compressed_size(frame) == Ok(length);
    (is_whole && frame.starts_with(&FRAME_MAGIC)).then_some(HEADER_SIZE + length)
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
pub(super) fn offsets(file: &mut (impl Read + Seek)) -> io::Result<Vec<u64>> {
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
        let length = (frame.len() as u32).to_le_bytes();
        [&LENGTH_PREFIX, &length[..], &frame].concat()
    }

    /// The text, and the message of the fault that ends it.
    fn drain(mut reader: Reader) -> (Vec<u8>, Option<String>) {
        let mut text = Vec::new();
        let fault = reader.read_to_end(&mut text).err();
        (text, fault.map(|error| error.to_string()))
    }

    fn in_parallel(bytes: &[u8]) -> (Vec<u8>, Option<String>) {
        drain(decode(Box::new(Cursor::new(bytes.to_vec())), 3).unwrap())
    }

    #[test]
    fn frames_keep_their_order_whether_announced_or_not() {
        let plain = zstd::encode_all(&b"c"[..], 1).unwrap();
        let bytes = [frame(b"a"), frame(b""), frame(b"b"), plain, frame(b"d")].concat();
        assert_eq!(in_parallel(&bytes), (b"abcd".to_vec(), None));
        let (first, empty) = (frame(b"a").len() as u64, frame(b"").len() as u64);
        let found = offsets(&mut Cursor::new(bytes)).unwrap();
        assert_eq!(found, [0, first, first + empty]);
    }

    #[test]
    fn a_frame_may_fill_its_buffer_or_outgrow_it() {
        let texts = [vec![1; FRAME_TEXT], vec![2; FRAME_TEXT + 1], vec![3; 5]];
        let bytes: Vec<u8> = texts.iter().flat_map(|text| frame(text)).collect();
        assert!(in_parallel(&bytes) == (texts.concat(), None));
    }

    #[test]
    fn a_header_without_its_frame_is_a_cut() {
        let (first, second) = (frame(b"a"), frame(b"b"));
        for after in [&[][..], &second] {
            let bytes = [&first, &second[..HEADER_SIZE], after].concat();
            for threads in [1, 2] {
                let (text, fault) =
                    drain(decode(Box::new(Cursor::new(bytes.clone())), threads).unwrap());
                assert_eq!(text, b"a");
                assert_eq!(fault.as_deref(), Some("the zstd data is cut off"));
            }
        }
    }

    #[test]
    fn small_frames_are_handed_over_together() {
        let frames = frame(b"a").repeat(100);
        let input = Some(BufReader::new(
            Box::new(Cursor::new(frames.clone())) as Reader
        ));
        let queue = sync_channel(1).0;
        let mut bytes = Vec::new();
        let piece = Source { input, queue }.next(&mut bytes);
        assert!(matches!(piece, Some(Piece::Frames)) && bytes == frames);
    }

    #[test]
    fn a_wrong_length_costs_no_text() {
        let mut bytes = [frame(b"a"), frame(b"b")].concat();
        bytes[LENGTH_PREFIX.len()] += 3;
        assert_eq!(in_parallel(&bytes), (b"ab".to_vec(), None));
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
            let serial = drain(stream::decode_announced(trickle).unwrap());
            assert!(serial == in_parallel(&bytes), "round {round}");
            faults += usize::from(serial.1.is_some());
        }
        assert!(faults >= 20, "every cut is a fault");
    }
}
