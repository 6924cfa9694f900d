//! What a job has to provide, and what it is given.

use std::sync::Arc;

use super::{
    Emit, Packet,
    worker::{Mark, PACKET_WEIGHT, pass_on},
};
use crate::{
    OnInvalid,
    board::MoveCode,
    fields::Record,
    jobs::{
        Result,
        input::{Access, MoveResults, Source, table::StoredRow},
    },
    lint::{self, Finding},
    query::{Candidate, Selection},
    record::{Chunk, Game, Item, Place},
    syntax::sniff::Notation,
};

/// The work on each item. Every thread has a clone, which is dropped when the run ends. So a job
/// may start something of its own at its first step, and stop it in `Drop`.
pub(crate) trait Job: Clone + Send + 'static {
    /// Where the results of many items gather, such as text or rows.
    type Batch: Batch;
    /// What the sink needs to know about one item, besides its part of the batch. The default is for
    /// games that are not selected, which an index may pass over many at a time.
    type Note: Default + Send + 'static;

    fn requirements(&self) -> Requirements;

    /// Says what has become of the item, with findings in the order of their places. An error ends
    /// the run, once the sink has had all items before this one.
    fn step(
        &mut self,
        item: &Item<'_>,
        context: &mut Context<'_, Self>,
    ) -> Result<(Verdict, Self::Note, Vec<Finding>)>;

    /// A chance to change the text of a chunk before its items are read.
    fn revise(&mut self, _: &mut Chunk, _: &Source, _: &mut Self::Batch) -> Option<Self::Note> {
        None
    }

    /// The note for games that an index has counted, if the job's `Interest` allows that.
    fn counted(&self, _moves: Vec<(MoveCode, MoveResults)>) -> Self::Note {
        Self::Note::default()
    }

    /// Whether two items can reach the sink as one entry, which spares the serial part of the run.
    fn merges(&self, _earlier: &Self::Note, _later: &Self::Note) -> bool {
        false
    }
}

/// How the input has to be read for a job.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Requirements {
    /// How much input makes a chunk: about as much as gives one batch.
    pub(crate) read_size: usize,
    pub(crate) access: Access,
    pub(crate) tables: Tables,
    /// `Context::place` is to have numbers. On several threads, that costs a second parse.
    pub(crate) needs_numbers: bool,
    /// Records that are not selected leave no trace, so the run may end after the last one that
    /// can be selected.
    pub(crate) drops_unselected: bool,
    /// The job looks at nothing of a game but its text, its tags and its marker.
    pub(crate) only_copies: bool,
    /// The results depend on the encoding, so a guess at it has to be announced.
    pub(crate) decodes_text: bool,
    /// One item can take so long that a run which ends early should not wait for it.
    pub(crate) is_slow: bool,
}

impl Default for Requirements {
    fn default() -> Requirements {
        Requirements {
            read_size: 256 << 10,
            access: Access::Read,
            tables: Tables::Refused,
            needs_numbers: false,
            drops_unselected: false,
            only_copies: false,
            decodes_text: false,
            is_slow: false,
        }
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

/// The batch of a job that puts all its results into its notes.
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
    /// The item is not selected, or is no record.
    Ignored,
    Taken,
    /// The item cannot be used, and its findings say why.
    LeftOut,
    /// The item cannot be used, and its findings say why. Its text is in the output all the same.
    Copied,
}

/// What a job has at hand for one item, and where it puts its results.
pub(crate) struct Context<'a, J: Job> {
    pub(crate) source: &'a Arc<Source>,
    pub(crate) place: Place<'a>,
    /// `None` for text that is not read.
    pub(crate) notation: Option<Notation>,
    pub(crate) selection: &'a Selection,
    pub(crate) on_invalid: OnInvalid,
    pub(crate) batch: &'a mut J::Batch,
    /// Where the results of the item start in the batch.
    pub(super) start: usize,
    pub(super) packet: &'a mut Packet<J::Note>,
    pub(super) emit: Emit<'a, J>,
    pub(super) row: Option<&'a StoredRow>,
    /// Whether the game can be replayed to its end, once that has been tried.
    pub(super) is_playable: Option<bool>,
    /// Nobody wants any more results.
    pub(super) is_closed: bool,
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
        write: impl FnOnce(&mut Self) -> bool,
    ) -> (Verdict, Vec<Finding>) {
        self.take_with(
            item,
            #[inline(always)]
            |context, candidate| {
                if !candidate.matches()?.is_any() {
                    return Some(false);
                }
                write(context).then_some(true)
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
        write: impl FnOnce(&mut Self, Candidate<'_>) -> Option<bool>,
    ) -> (Verdict, Vec<Finding>) {
        match item {
            _ if item.is_filler() => return (Verdict::Ignored, Vec::new()),
            Item::Game(_) | Item::Position(_) => {
                let (record, selection) = (Record::new(item, self.place), self.selection);
                let Some(candidate) = selection.screen(&record) else {
                    return (Verdict::Ignored, Vec::new());
                };
                let is_match = write(self, candidate);
                self.selection.field_watch.count_variations(&record);
                if is_match == Some(true) {
                    return (Verdict::Taken, lint::loss_warnings(item));
                }
                self.discard();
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

    /// Drops what has been written for the current item.
    pub(crate) fn discard(&mut self) {
        self.batch.truncate(self.start);
    }

    /// For a job that writes something for each ply: call it between plies, so that one long game
    /// cannot fill the memory. The sink gets the first parts as entries of no records, with `note`.
    #[inline(always)]
    pub(crate) fn pass_on_if_large(&mut self, game: &Game<'_>, note: impl FnOnce() -> J::Note) {
        if self.batch.weight() > 2 * PACKET_WEIGHT {
            self.pass_on_part(game, note());
        }
    }

    #[cold]
    fn pass_on_part(&mut self, game: &Game<'_>, note: J::Note) {
        // Results that have been passed on cannot be taken back, so the whole game is replayed
        // first.
        if self.is_closed || !*self.is_playable.get_or_insert_with(|| game.is_playable()) {
            return self.discard();
        }
        let end = self.batch.len();
        self.packet.marks.push(Mark {
            row: self.row.cloned(),
            guess: self.place.guess,
            ..Mark::without_record(Verdict::Taken, note, end)
        });
        self.is_closed = pass_on::<J>(self.source, self.packet, self.batch, self.emit).is_break();
        self.start = 0;
    }
}
