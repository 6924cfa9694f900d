//! A reader that runs on a thread of its own, a bounded way ahead of its consumer.
//!
//! It is for sources that are costly to read, such as a decompressor. Workers that took turns at
//! one would mostly sleep while they wait for their turn, and would drag its state from core to
//! core.

use std::{
    io::{self, Cursor, Read},
    ops::RangeInclusive,
    sync::{
        Arc, Mutex,
        mpsc::{Receiver, SyncSender, TryRecvError, sync_channel},
    },
    thread,
};

/// Each block may wake a worker, and with small blocks the waking would take a tenth of the time.
const STORED_BLOCK: usize = 1 << 20;
/// As much as a decoder gives at once.
const PIPE_BLOCK: usize = 128 << 10;
/// This many bytes ahead keep the workers busy while the thread waits for a core.
const AHEAD: usize = 6 << 20;

/// A buffer, and how much of it is filled. An empty block marks the end of the input.
type Block = io::Take<Cursor<Vec<u8>>>;
/// Buffers that have been read. The last in is the first out, since it may still be in a cache.
type Spares = Arc<Mutex<Vec<Vec<u8>>>>;

pub(crate) struct ReadAhead {
    blocks: Receiver<io::Result<Block>>,
    spares: Spares,
    current: Block,
    /// An error that followed the bytes of the last read, and is reported by the next.
    failure: Option<io::Error>,
    is_finished: bool,
}

impl ReadAhead {
    /// For an input that never waits for another program.
    pub(crate) fn of_stored(input: impl Read + Send + 'static) -> io::Result<ReadAhead> {
        ReadAhead::start(input, STORED_BLOCK..=STORED_BLOCK)
    }

    /// Passes on each read at once, since the next may be long in coming.
    pub(crate) fn of_pipe(input: impl Read + Send + 'static) -> io::Result<ReadAhead> {
        ReadAhead::start(input, 1..=PIPE_BLOCK)
    }

    fn start(
        input: impl Read + Send + 'static,
        sizes: RangeInclusive<usize>,
    ) -> io::Result<ReadAhead> {
        let (filled, blocks) = sync_channel(AHEAD / sizes.end());
        let spares = Spares::default();
        let own_spares = Arc::clone(&spares);
        // The thread is not joined: it may be blocked on a pipe that stays open without data.
        thread::Builder::new().spawn(move || serve(input, sizes, &filled, &own_spares))?;
        Ok(ReadAhead {
            blocks,
            spares,
            current: Cursor::new(Vec::new()).take(0),
            failure: None,
            is_finished: false,
        })
    }

    /// Moves on by a block. Without `may_wait`, false says that none was ready.
    fn advance(&mut self, may_wait: bool) -> io::Result<bool> {
        let failed = |_| io::Error::other("the reading thread has failed");
        let block = match self.blocks.try_recv() {
            Ok(block) => block?,
            Err(TryRecvError::Empty) if !may_wait => return Ok(false),
            Err(_) => self.blocks.recv().map_err(failed)??,
        };
        self.is_finished = block.limit() == 0;
        let emptied = std::mem::replace(&mut self.current, block);
        if let Ok(mut spares) = self.spares.lock() {
            spares.push(emptied.into_inner().into_inner());
        }
        Ok(true)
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

/// Sends blocks of such sizes, until the input ends or fails, or nobody listens.
fn serve(
    mut input: impl Read,
    sizes: RangeInclusive<usize>,
    filled: &SyncSender<io::Result<Block>>,
    spares: &Spares,
) -> Option<()> {
    let mut end = None;
    while end.is_none() {
        let spare = spares.lock().ok()?.pop();
        let spare = spare.filter(|buffer| !buffer.is_empty());
        let mut buffer = spare.unwrap_or_else(|| vec![0; *sizes.end()]);
        let mut length = 0;
        while length < *sizes.start() && end.is_none() {
            match input.read(&mut buffer[length..]) {
                Ok(0) => end = Some(Ok(Cursor::new(Vec::new()).take(0))),
                Ok(count) => length += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => end = Some(Err(error)),
            }
        }
        if length > 0 {
            let block = Cursor::new(buffer).take(length as u64);
            filled.send(Ok(block)).ok()?;
        }
    }
    filled.send(end?).ok()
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
        let bytes: Vec<u8> = (0..2 * AHEAD + 7)
            .map(|index| (index % 251) as u8)
            .collect();
        let (mut reader, mut all) = (
            ReadAhead::of_stored(Cursor::new(bytes.clone())).unwrap(),
            Vec::new(),
        );
        reader.read_to_end(&mut all).unwrap();
        assert!(all == bytes);
        assert_eq!(reader.read(&mut [0]).unwrap(), 0);
    }

    #[test]
    fn a_panic_is_not_taken_for_the_end() {
        struct Broken;
        impl Read for Broken {
            fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
                panic!("broken")
            }
        }
        let mut reader = ReadAhead::of_stored(Broken).unwrap();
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
        let error = ReadAhead::of_stored(Pipe(pipe))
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
            ReadAhead::of_pipe(Pipe(pipe))
                .unwrap()
                .read(&mut [0; 100])
                .unwrap(),
            2
        );
    }
}
