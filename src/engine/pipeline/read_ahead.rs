//! A reader that runs on threads of its own, a bounded way ahead of its consumer.
//!
//! It is for sources that are costly to read, such as a decompressor. Workers that took turns at
//! one would mostly sleep while they wait for their turn, and would drag its state from core to
//! core. A source that comes in independent parts gets a thread for each of the next few.

use std::{
    io::{self, Cursor, Read},
    sync::{
        Arc, Mutex,
        mpsc::{Receiver, SyncSender, TryRecvError, sync_channel},
    },
    thread,
};

const BLOCK_SIZE: usize = 128 << 10;
/// Enough to keep the workers busy while the thread waits for a core.
const STREAM_AHEAD: usize = 4 << 20;

/// Empty at the end of a part.
type Block = Vec<u8>;
type Blocks = Receiver<io::Result<Block>>;
/// Blocks that have been read. The last in is the first out, since it may still be in a cache.
type Spares = Arc<Mutex<Vec<Block>>>;

pub(crate) struct ReadAhead {
    /// `None` says that there are no more, so that threads that have died cannot be taken for that.
    parts: Receiver<Option<Blocks>>,
    part: Option<Blocks>,
    spares: Spares,
    current: Cursor<Block>,
    /// What came after the bytes that the last read gave.
    failure: Option<io::Error>,
    is_finished: bool,
}

impl ReadAhead {
    pub(crate) fn new(input: impl Read + Send + 'static) -> io::Result<ReadAhead> {
        ReadAhead::in_parts(std::iter::once(Ok(input)), 1, STREAM_AHEAD)
    }

    /// Reads `threads` of the parts at once, and holds about `ahead` bytes of each at the most.
    pub(crate) fn in_parts<R: Read>(
        parts: impl Iterator<Item = io::Result<R>> + Send + 'static,
        threads: usize,
        ahead: usize,
    ) -> io::Result<ReadAhead> {
        // The part that is being consumed is no longer in the queue.
        let (queue, receiver) = sync_channel(threads - 1);
        let source = Arc::new(Mutex::new(Source { parts, queue }));
        let spares = Spares::default();
        for _ in 0..threads {
            let (source, spares) = (Arc::clone(&source), Arc::clone(&spares));
            // The thread is not joined: it may be blocked on a pipe that has nothing more to say.
            thread::Builder::new().spawn(move || serve(&source, &spares, ahead))?;
        }
        Ok(ReadAhead {
            parts: receiver,
            part: None,
            spares,
            current: Cursor::default(),
            failure: None,
            is_finished: false,
        })
    }

    /// Moves on by a block or a part. Without `may_wait`, false says that nothing was ready.
    fn advance(&mut self, may_wait: bool) -> io::Result<bool> {
        let Some(part) = &self.part else {
            let Some(part) = receive(&self.parts, may_wait)? else {
                return Ok(false);
            };
            self.is_finished = part.is_none();
            self.part = part;
            return Ok(true);
        };
        let Some(block) = receive(part, may_wait)?.transpose()? else {
            return Ok(false);
        };
        if block.is_empty() {
            self.part = None;
            return Ok(true);
        }
        let emptied = std::mem::replace(&mut self.current, Cursor::new(block));
        if let Ok(mut spares) = self.spares.lock() {
            spares.push(emptied.into_inner());
        }
        Ok(true)
    }
}

fn receive<T>(channel: &Receiver<T>, may_wait: bool) -> io::Result<Option<T>> {
    let failed = || io::Error::other("the reading thread has failed");
    match channel.try_recv() {
        Ok(message) => Ok(Some(message)),
        Err(TryRecvError::Empty) if !may_wait => Ok(None),
        Err(_) => channel.recv().map(Some).map_err(|_| failed()),
    }
}

impl Read for ReadAhead {
    /// Gives all that is ready, and waits only while it has nothing.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(failure) = self.failure.take() {
            return Err(failure);
        }
        let mut count = self.current.read(buffer)?;
        while count < buffer.len() && !self.is_finished {
            match self.advance(count == 0) {
                Ok(true) => count += self.current.read(&mut buffer[count..])?,
                Ok(false) => break,
                Err(failure) if count == 0 => return Err(failure),
                Err(failure) => {
                    self.failure = Some(failure);
                    break;
                }
            }
        }
        Ok(count)
    }
}

/// What only one thread at a time may touch, so that the parts are queued in their order.
struct Source<Parts> {
    parts: Parts,
    queue: SyncSender<Option<Blocks>>,
}

/// Reads one part after another, until they end or nobody listens.
fn serve<R: Read>(
    source: &Mutex<Source<impl Iterator<Item = io::Result<R>>>>,
    spares: &Spares,
    ahead: usize,
) -> Option<()> {
    loop {
        let mut source = source.lock().ok()?;
        let Some(part) = source.parts.next() else {
            return source.queue.send(None).ok();
        };
        let (filled, blocks) = sync_channel(ahead / BLOCK_SIZE + 1);
        source.queue.send(Some(blocks)).ok()?;
        drop(source);
        match part {
            Ok(part) => fill(part, &filled, spares)?,
            Err(error) => filled.send(Err(error)).ok()?,
        }
    }
}

/// Sends each read at once. `None` if the input has failed, or nobody listens.
fn fill(
    mut input: impl Read,
    filled: &SyncSender<io::Result<Block>>,
    spares: &Spares,
) -> Option<()> {
    loop {
        let mut block = spares.lock().ok()?.pop().unwrap_or_default();
        block.resize(BLOCK_SIZE, 0);
        match input.read(&mut block) {
            Ok(0) => {
                spares.lock().ok()?.push(block);
                return filled.send(Ok(Block::new())).ok();
            }
            Ok(count) => {
                block.truncate(count);
                filled.send(Ok(block)).ok()?;
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => {
                filled.send(Err(error)).ok()?;
                return None;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::channel;

    use super::*;

    /// Gives one message for each read, and waits for the next as a pipe does.
    struct Pipe(Receiver<io::Result<&'static [u8]>>);

    impl Read for Pipe {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.recv().unwrap_or(Ok(b""))?.read(buffer)
        }
    }

    #[test]
    fn every_byte_comes_in_order() {
        let bytes: Vec<u8> = (0..2 * STREAM_AHEAD + 7)
            .map(|index| (index % 251) as u8)
            .collect();
        let (mut reader, mut all) = (
            ReadAhead::new(Cursor::new(bytes.clone())).unwrap(),
            Vec::new(),
        );
        reader.read_to_end(&mut all).unwrap();
        assert!(all == bytes);
        assert_eq!(reader.read(&mut [0]).unwrap(), 0);
    }

    #[test]
    fn parts_keep_their_order_whatever_their_sizes() {
        let part = |number: u8| vec![number; usize::from(number % 7) * BLOCK_SIZE / 2];
        let parts = (0..30).map(move |number| Ok(Cursor::new(part(number))));
        let mut all = Vec::new();
        let mut reader = ReadAhead::in_parts(parts, 3, BLOCK_SIZE).unwrap();
        reader.read_to_end(&mut all).unwrap();
        assert!(all == (0..30).flat_map(part).collect::<Vec<u8>>());
    }

    #[test]
    fn a_panic_is_not_taken_for_the_end() {
        let parts = (0..2).map(|number| match number {
            0 => Ok(&b"ab"[..]),
            _ => panic!("broken"),
        });
        let mut reader = ReadAhead::in_parts(parts, 2, BLOCK_SIZE).unwrap();
        assert!(reader.read_to_end(&mut Vec::new()).is_err());
    }

    #[test]
    fn a_failure_comes_after_the_bytes_before_it() {
        let (writer, pipe) = channel();
        for message in [
            Ok(&b"ab"[..]),
            Err(io::ErrorKind::Interrupted.into()),
            Ok(b"c"),
            Err(io::Error::other("cut")),
        ] {
            writer.send(message).unwrap();
        }
        let mut all = Vec::new();
        let error = ReadAhead::new(Pipe(pipe))
            .unwrap()
            .read_to_end(&mut all)
            .unwrap_err();
        assert_eq!((&all[..], error.to_string().as_str()), (&b"abc"[..], "cut"));
    }

    #[test]
    fn a_read_does_not_wait_to_be_full() {
        let (writer, pipe) = channel();
        writer.send(Ok(&b"ab"[..])).unwrap();
        assert_eq!(
            ReadAhead::new(Pipe(pipe))
                .unwrap()
                .read(&mut [0; 100])
                .unwrap(),
            2
        );
    }
}
