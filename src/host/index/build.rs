//! Gathering the described items into segments, and writing those in their order.

use std::{
    collections::VecDeque,
    io::{self, Write},
    mem,
    thread::{self, JoinHandle},
};

use super::{
    contents::Listing,
    describe::{Described, Describer},
    encode::encode,
    pages,
    parts::MAX_GAMES,
    stretches::{MAX_WEIGHT, Stretch, Stretches},
};
use crate::{
    Error,
    jobs::{
        Result,
        input::Extent,
        run::{Entry, Log, Sink},
    },
};

/// This many segments are encoded on threads of their own while the next one fills. More would pass
/// the limit on memory.
const MAX_UNDER_WAY: usize = 2;

/// The content of a segment, and its line in the table of contents.
type Encoded = (Vec<u8>, Listing);

pub(super) struct Builder<'a> {
    out: &'a mut dyn Write,
    /// The name of the index, for errors.
    name: &'a str,
    has_threads: bool,
    /// The latest stretch. The last of the file is in no segment, since appended text may change it.
    latest: Stretch,
    /// The next item that is not blank starts another stretch.
    is_latest_whole: bool,
    is_in_comment: bool,
    stretches: Stretches,
    weight: usize,
    under_way: VecDeque<JoinHandle<(Encoded, Stretches)>>,
    written: Vec<Listing>,
}

impl<'a> Builder<'a> {
    pub(super) fn new(out: &'a mut dyn Write, name: &'a str, threads: usize) -> Builder<'a> {
        Builder {
            out,
            name,
            has_threads: threads > 1,
            latest: Stretch::default(),
            is_latest_whole: false,
            is_in_comment: false,
            stretches: Stretches::default(),
            weight: 0,
            under_way: VecDeque::new(),
            written: Vec::new(),
        }
    }

    fn add(&mut self, item: Described) -> Result<()> {
        if !item.is_blank {
            if self.is_latest_whole {
                self.end_stretch()?;
            }
            self.latest.game = item.game.filter(|_| self.latest.extent.bytes == 0);
            self.is_in_comment = item.opens_comment || (self.is_in_comment && !item.ends_comment);
            self.is_latest_whole = item.is_finished && !self.is_in_comment;
        }
        self.latest.extent += item.extent;
        Ok(())
    }

    fn end_stretch(&mut self) -> Result<()> {
        self.weight += self.latest.game.as_ref().map_or(0, |game| game.weight());
        self.stretches.push(mem::take(&mut self.latest));
        if self.stretches.len() == MAX_GAMES || self.weight >= MAX_WEIGHT {
            self.end_segment()?;
        }
        Ok(())
    }

    fn end_segment(&mut self) -> Result<()> {
        self.weight = 0;
        if self.stretches.len() == 0 {
            return Ok(());
        } else if self.has_threads {
            let spare = self.wait_until(MAX_UNDER_WAY - 1)?;
            let full = mem::replace(&mut self.stretches, spare);
            let thread = thread::Builder::new().spawn(move || (encode(&full), full))?;
            self.under_way.push_back(thread);
        } else {
            self.write(encode(&self.stretches))?;
        }
        self.stretches.clear();
        Ok(())
    }

    /// Writes the segments that are ready, and more until only so many are under way. Gives the
    /// memory of the last, for reuse.
    fn wait_until(&mut self, count: usize) -> Result<Stretches> {
        let mut spare = Stretches::default();
        while (self.under_way.len() > count
            || self.under_way.front().is_some_and(JoinHandle::is_finished))
            && let Some(thread) = self.under_way.pop_front()
        {
            let failed = |_| io::Error::other("a thread that made the index has failed");
            let (encoded, stretches) = thread.join().map_err(failed)?;
            self.write(encoded)?;
            spare = stretches;
        }
        Ok(spare)
    }

    fn write(&mut self, (content, listing): Encoded) -> Result<()> {
        self.written.push(listing);
        let written = self.out.write_all(&pages::write(&content, listing.seed));
        written.map_err(|cause| Error::write(self.name, cause))
    }

    /// The segments that were written, and the text after them.
    pub(super) fn finish(mut self) -> Result<(Vec<Listing>, Extent)> {
        self.end_segment()?;
        self.wait_until(0)?;
        Ok((self.written, self.latest.extent))
    }
}

impl Sink<Describer> for Builder<'_> {
    fn entry(&mut self, entry: Entry<'_, Describer>, _: &mut Log) -> Result<()> {
        self.add(entry.note)
    }
}
