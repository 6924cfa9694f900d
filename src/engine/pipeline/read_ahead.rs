//! A reader that runs on a thread of its own, a bounded way ahead of its consumer.
//!
//! It is for sources that are costly to read, such as a decompressor. Workers that took turns at one would mostly sleep
//! while they wait for their turn, and would drag its state from core to core.

use std::{
    io::{self, Cursor, Read},
    sync::mpsc::{Receiver, Sender, SyncSender, channel, sync_channel},
    thread,
};

const BLOCK_SIZE: usize = 128 << 10;
/// Enough to keep the workers busy while the thread waits for a core.
const BLOCKS_AHEAD: usize = 32;

/// Empty at the end of the input.
type Block = Vec<u8>;

pub(crate) struct ReadAhead {
    blocks: Receiver<io::Result<Block>>,
    spares: Sender<Block>,
    current: Cursor<Block>,
    /// What came after the bytes that the last read gave.
    pending: Option<io::Result<Block>>,
    is_finished: bool,
}

impl ReadAhead {
    pub(crate) fn new(input: impl Read + Send + 'static) -> io::Result<ReadAhead> {
        let ((filled, blocks), (spares, emptied)) = (sync_channel(BLOCKS_AHEAD), channel());
        // The thread is not joined: it may be blocked on a pipe that has nothing more to say.
        thread::Builder::new().spawn(move || fill(input, &filled, &emptied))?;
        Ok(ReadAhead {
            blocks,
            spares,
            current: Cursor::default(),
            pending: None,
            is_finished: false,
        })
    }
}

impl Read for ReadAhead {
    /// Gives all that is ready, and waits only while it has nothing.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut count = self.current.read(buffer)?;
        while count < buffer.len() && !self.is_finished {
            let next = match self.pending.take().or_else(|| self.blocks.try_recv().ok()) {
                Some(next) => next,
                None if count > 0 => break,
                None => self
                    .blocks
                    .recv()
                    .map_err(|_| io::Error::other("the reading thread has failed"))?,
            };
            if next.is_err() && count > 0 {
                self.pending = Some(next);
                break;
            }
            let block = next?;
            self.is_finished = block.is_empty();
            // Once the thread has ended, it needs no spares.
            let _ = self
                .spares
                .send(std::mem::replace(&mut self.current, Cursor::new(block)).into_inner());
            count += self.current.read(&mut buffer[count..])?;
        }
        Ok(count)
    }
}

/// Sends each read at once, until the input ends or fails or nobody listens.
fn fill(mut input: impl Read, filled: &SyncSender<io::Result<Block>>, emptied: &Receiver<Block>) {
    loop {
        let mut block = emptied.try_recv().unwrap_or_default();
        block.resize(BLOCK_SIZE, 0);
        let count = match input.read(&mut block) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            count => count,
        };
        let is_last = !matches!(count, Ok(1..));
        let result = count.map(|count| {
            block.truncate(count);
            block
        });
        if filled.send(result).is_err() || is_last {
            return;
        }
    }
}

#[cfg(test)]
mod tests {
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
        let bytes: Vec<u8> = (0..2 * BLOCKS_AHEAD * BLOCK_SIZE + 7)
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
