//! What a job has to provide, and what it is given.

use std::ops::{ControlFlow, Range};

use super::{
    Log,
    worker::{Mark, PACKET_WEIGHT, Packet},
};
use crate::{
    engine::{
        InputError, OnInvalid, Result,
        input::{Access, Source, table::StoredRow},
        output::Origin,
        pipeline::Emit,
    },
    fields::Record,
    lint::{self, Diagnostic, Finding},
    query::{Candidate, Selection},
    record::{Chunk, Game, Item, Place, Unread},
    syntax::{encoding::Guess, sniff::Notation},
};

/// The work on each item. Every thread has a clone.
pub(crate) trait Job: Clone + Send + 'static {
    /// Where the results of many items gather, such as text or rows.
    type Batch: Batch;
    /// What the sink needs to know about one item, besides its part of the batch.
    type Note: Send + 'static;

    fn item(&mut self, item: &Item<'_>, context: &mut Context<'_, Self>) -> Handled<Self::Note>;

    /// A chance to change the text of a chunk before its items are read.
    fn revise(&mut self, _: &mut Chunk, _: &Source, _: &mut Self::Batch) -> Option<Self::Note> {
        None
    }

    /// Whether two items can reach the sink as one entry, which spares the serial part of the run.
    fn merges(&self, _earlier: &Self::Note, _later: &Self::Note) -> bool {
        false
    }

    /// How much input makes a chunk: about as much as gives one batch.
    fn read_size(&self) -> usize {
        256 << 10
    }

    fn access(&self) -> Access {
        Access::Read
    }

    fn tables(&self) -> Tables {
        Tables::Refused
    }

    /// Whether `Context::place` is to have numbers. On several threads, that costs a second parse.
    fn needs_numbers(&self) -> bool {
        false
    }

    /// Whether records that are not selected leave no trace, so that the run may end after the last
    /// one that can be.
    fn drops_unselected(&self) -> bool {
        false
    }

    /// Whether the job looks at nothing of a game but its text, its tags and its marker.
    fn only_copies(&self) -> bool {
        false
    }

    /// Whether the results depend on the encoding, so that a guess at it has to be announced.
    fn decodes_text(&self) -> bool {
        false
    }

    /// Whether one item can take so long that a run which ends early should not wait for it.
    fn is_slow(&self) -> bool {
        false
    }
}

/// What a job does with a table, or with text that has a record on each line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tables {
    Refused,
    /// It gets an item for each row. A row whose cell is empty is an `Item::Between`.
    Read,
    /// Blank lines are items too, and the sink gets each item's row, to write it back.
    Copied,
}

/// The results of some items, in their order.
pub(crate) trait Batch: Default + Send + 'static {
    /// In the batch's own unit, such as bytes or rows.
    fn len(&self) -> usize;

    fn truncate(&mut self, len: usize);

    /// About how much memory it takes, in bytes.
    fn weight(&self) -> usize;

    /// Makes it ready to be used again.
    fn clear(&mut self) {
        self.truncate(0);
    }
}

impl<T: Send + 'static> Batch for Vec<T> {
    #[inline]
    fn len(&self) -> usize {
        Vec::len(self)
    }

    fn truncate(&mut self, len: usize) {
        Vec::truncate(self, len);
    }

    #[inline]
    fn weight(&self) -> usize {
        size_of_val(self.as_slice())
    }

    fn clear(&mut self) {
        Vec::clear(self);
        // One huge record must not keep its memory for the rest of the run.
        self.shrink_to(4 * PACKET_WEIGHT);
    }
}

/// For a job whose notes say it all.
impl Batch for () {
    fn len(&self) -> usize {
        0
    }

    fn truncate(&mut self, _: usize) {}

    fn weight(&self) -> usize {
        0
    }
}

/// What has become of an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// It is not selected, or is no record.
    Ignored,
    Taken,
    /// It cannot be used, and its findings say why.
    LeftOut,
    /// It cannot be used, and its findings say why. Its text is in the output all the same.
    Copied,
}

pub(crate) struct Handled<Note> {
    pub(crate) verdict: Verdict,
    pub(crate) note: Note,
    /// In the order of their places.
    pub(crate) findings: Vec<Finding>,
}

impl<Note> Handled<Note> {
    #[inline]
    pub(crate) fn new(verdict: Verdict, note: Note, findings: Vec<Finding>) -> Handled<Note> {
        Handled {
            verdict,
            note,
            findings,
        }
    }
}

/// What a job has at hand for one item.
pub(crate) struct Context<'a, J: Job> {
    pub(crate) source: &'a Source,
    pub(crate) place: Place<'a>,
    /// `None` for text that is not read.
    pub(crate) notation: Option<Notation>,
    pub(crate) selection: &'a Selection,
    pub(crate) on_invalid: OnInvalid,
    pub(crate) out: Out<'a, J>,
}

impl<J: Job> Context<'_, J> {
    /// Whether a record is selected. `None` if that depends on moves that cannot be replayed.
    #[inline(always)]
    pub(crate) fn selects(&self, item: &Item<'_>) -> Option<bool> {
        self.selection.selects(&Record::new(item, self.place))
    }

    /// The one decision on whether a record is usable. A selected record goes to `write`, which
    /// says whether it could be replayed. If not, what it wrote is dropped, and the linter says
    /// why.
    #[inline(always)]
    pub(crate) fn take(
        &mut self,
        item: &Item<'_>,
        write: impl FnOnce(&mut Out<'_, J>) -> bool,
    ) -> (Verdict, Vec<Finding>) {
        self.take_with(
            item,
            #[inline(always)]
            |out, candidate| {
                if !candidate.matches()?.is_any() {
                    return Some(false);
                }
                write(out).then_some(true)
            },
        )
    }

    /// As `take`, for a job that shares its replay with the selection or needs the positions that
    /// match. `write` gets each record that its tags do not rule out. It says whether the record
    /// matches, or `None` if it cannot be replayed. What it wrote is kept only for a match.
    #[inline(always)]
    pub(crate) fn take_with(
        &mut self,
        item: &Item<'_>,
        write: impl FnOnce(&mut Out<'_, J>, Candidate<'_>) -> Option<bool>,
    ) -> (Verdict, Vec<Finding>) {
        match item {
            Item::Between { tokens: [], .. }
            | Item::Unread {
                reason: Unread::Continued,
                ..
            } => {
                return (Verdict::Ignored, Vec::new());
            }
            Item::Game(_) | Item::Position(_) => {
                let record = Record::new(item, self.place);
                let Some(candidate) = self.selection.screen(&record) else {
                    return (Verdict::Ignored, Vec::new());
                };
                let is_match = write(&mut self.out, candidate);
                self.selection.field_watch.count_variations(&record);
                if is_match == Some(true) {
                    return (Verdict::Taken, lint::loss_warnings(item));
                }
                self.out.discard();
                if is_match == Some(false) {
                    return (Verdict::Ignored, Vec::new());
                }
            }
            _ if item.is_record() && self.selects(item) == Some(false) => {
                return (Verdict::Ignored, Vec::new());
            }
            _ => {}
        }
        let reasons = lint::fatal_findings(item);
        if reasons.is_empty() && !item.is_record() {
            return (Verdict::Ignored, lint::loss_warnings(item));
        }
        debug_assert!(
            !reasons.is_empty(),
            "a record is never left out without a reason"
        );
        (Verdict::LeftOut, reasons)
    }
}

/// Where a job puts the results of an item.
pub(crate) struct Out<'a, J: Job> {
    pub(super) packet: &'a mut Packet<J>,
    pub(super) emit: Emit<'a, Packet<J>>,
    /// Where the results of the current item start in the batch.
    pub(super) start: usize,
    /// Whether the current game can be replayed to its end, once that has been tried.
    pub(super) is_playable: Option<bool>,
    /// Nobody wants any more results.
    pub(super) is_closed: bool,
    pub(super) row: Option<StoredRow>,
    pub(super) guess: Guess,
}

impl<J: Job> Out<'_, J> {
    #[inline(always)]
    pub(crate) fn batch(&mut self) -> &mut J::Batch {
        &mut self.packet.batch
    }

    /// Drops what has been written for the current item.
    pub(crate) fn discard(&mut self) {
        self.packet.batch.truncate(self.start);
    }

    /// For a job that writes something for each ply: call it between plies, so that one long game
    /// cannot fill the memory. The sink gets the first parts as entries of no records, with `note`.
    #[inline(always)]
    pub(crate) fn pass_on_if_large(&mut self, game: &Game<'_>, note: impl FnOnce() -> J::Note) {
        if self.packet.batch.weight() > 2 * PACKET_WEIGHT {
            self.pass_on_part(game, note());
        }
    }

    #[cold]
    fn pass_on_part(&mut self, game: &Game<'_>, note: J::Note) {
        // What has left cannot be taken back, so the rest of the game is tried first.
        let plays = || {
            game.start()
                .is_ok_and(|start| game.main_line(&start, |_| {}).is_some())
        };
        if self.is_closed || !*self.is_playable.get_or_insert_with(plays) {
            return self.discard();
        }
        let end = self.packet.batch.len();
        self.packet.marks.push(Mark {
            row: self.row.clone(),
            guess: self.guess,
            ..Mark::without_record(Verdict::Taken, note, end)
        });
        self.pass_on();
    }

    pub(super) fn pass_on(&mut self) {
        let event = self.packet.continuation();
        self.is_closed |= (self.emit)(self.packet).is_break();
        self.packet.event = event;
        self.start = 0;
    }
}

/// One item as the sink gets it, or several that were merged.
pub(crate) struct Entry<'a, J: Job> {
    pub(crate) source: &'a Source,
    pub(crate) note: J::Note,
    pub(crate) batch: &'a mut J::Batch,
    /// Its part of the batch.
    pub(crate) range: Range<usize>,
    pub(crate) records: u64,
    /// The number of the last of those records, counting through all inputs.
    pub(crate) number: u64,
    /// The sink may overrule it. It is counted afterwards.
    pub(crate) verdict: &'a mut Verdict,
    /// Those that the sink leaves here become messages.
    pub(crate) diagnostics: &'a mut Vec<Diagnostic>,
    /// Its row, if the input is a table and the job copies those.
    pub(crate) row: Option<&'a StoredRow>,
    /// The encoding from which the item was decoded.
    pub(crate) guess: Guess,
}

impl<J: Job> Entry<'_, J> {
    pub(crate) fn origin(&self) -> Origin {
        Origin::of(self.source, self.guess)
    }
}

impl<J: Job<Batch = Vec<u8>>> Entry<'_, J> {
    #[inline]
    pub(crate) fn bytes(&self) -> &[u8] {
        &self.batch[self.range.clone()]
    }
}

/// The work that needs the results in their order, on the calling thread.
pub(crate) trait Sink<J: Job> {
    /// `notation` is `None` for an input that is not chess.
    fn start(&mut self, _: &Source, _notation: Option<Notation>, _: &mut Log) -> Result<()> {
        Ok(())
    }

    /// The source has a record on each line, and the next ones are of this notation.
    fn switch(&mut self, _: &Source, _: Notation) -> Result<()> {
        Ok(())
    }

    /// To end the run here, call `Log::stop`.
    fn entry(&mut self, entry: Entry<'_, J>, log: &mut Log) -> Result<()>;

    /// The source has been closed. `diagnostics` concern it as a whole, and those that are left
    /// become messages.
    fn end(
        &mut self,
        _: &Source,
        _is_complete: bool,
        _diagnostics: &mut Vec<Diagnostic>,
        _: &mut Log,
    ) -> Result<()> {
        Ok(())
    }

    /// An input could not be read. That becomes a message or an error afterwards.
    fn failure(&mut self, _: &InputError) -> Result<()> {
        Ok(())
    }

    /// All entries of this batch have been seen, and the sink may take it.
    fn batch(&mut self, _: &mut J::Batch) -> Result<()> {
        Ok(())
    }

    /// Called after each batch, since the next may be long in coming. Breaks if nobody is reading.
    fn flush(&mut self) -> Result<ControlFlow<()>> {
        Ok(ControlFlow::Continue(()))
    }
}
