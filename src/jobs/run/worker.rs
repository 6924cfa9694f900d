//! The one loop: from a piece of the input, item by item, to packets of results.

use std::{ops::ControlFlow, sync::Arc};

use super::{
    Batch, Context, Job, Requirements, Tables, Verdict,
    cursor::{Cursor, Found, Reading, Scratch, TextCursor},
    numbering::{Count, CountLink},
    rows::RowCursor,
};
use crate::{
    Database, Error, OnInvalid,
    jobs::input::{
        Event, Pick, Picks, Source,
        table::{self, StoredRow},
    },
    lint::{Diagnostic, Location},
    query::Selection,
    record::{Chunk, ChunkContent, TagTest},
    syntax::{encoding::Guess, sniff::Notation},
};

/// Results are passed on once they weigh this much, so that memory stays bounded however much a
/// chunk yields.
pub(super) const PACKET_WEIGHT: usize = 1 << 20;
const DIAGNOSTIC_WEIGHT: usize = 1 << 10;

/// Passes results on, and leaves an empty packet and batch in their place. Breaks if nobody wants
/// any more.
pub(crate) type Emit<'a, J> =
    &'a mut dyn FnMut(&mut Packet<<J as Job>::Note>, &mut <J as Job>::Batch) -> ControlFlow<()>;

/// A piece of the input. A worker reuses its task, so that its chunk's memory is reused.
#[derive(Default)]
pub(crate) struct Task {
    pub(super) event: Option<Event>,
    pub(super) chunk: Chunk,
    pub(super) count_link: Option<CountLink>,
}

/// One item in a packet, or several that were merged. The sink gets it as an `Entry`.
pub(super) struct Mark<Note> {
    pub(super) verdict: Verdict,
    pub(super) note: Note,
    pub(super) records: u64,
    pub(super) batch_end: usize,
    pub(super) diagnostics: usize,
    pub(super) guess: Guess,
    pub(super) row: Option<StoredRow>,
}

impl<Note> Mark<Note> {
    pub(super) fn without_record(verdict: Verdict, note: Note, batch_end: usize) -> Mark<Note> {
        Mark {
            verdict,
            note,
            records: 0,
            batch_end,
            diagnostics: 0,
            guess: None,
            row: None,
        }
    }

    /// Whether the item may be merged with its neighbours, since the sink needs no details of it.
    #[inline]
    fn is_plain(&self) -> bool {
        self.diagnostics == 0 && self.guess.is_none() && self.row.is_none()
    }
}

/// What the collector needs to know about a batch.
pub(crate) struct Packet<Note> {
    pub(super) event: Option<Event>,
    /// On the first packet of a source, what its first chunk holds.
    pub(super) start: Option<ChunkContent>,
    /// The notation of the packet's records, if it differs from that of the lines before.
    pub(super) switch: Option<Notation>,
    pub(super) marks: Vec<Mark<Note>>,
    pub(super) diagnostics: Vec<Diagnostic>,
    /// The input ends inside a game, which has been left out since only whole ones are wanted.
    pub(super) has_cut_game: bool,
    /// On the last packet of a chunk, how far the chunk reaches.
    pub(super) extent: Option<Location>,
    /// The step after the last mark has failed, which ends the run.
    pub(super) failure: Option<Error>,
}

impl<Note> Default for Packet<Note> {
    fn default() -> Packet<Note> {
        Packet {
            event: None,
            start: None,
            switch: None,
            marks: Vec::new(),
            diagnostics: Vec::new(),
            has_cut_game: false,
            extent: None,
            failure: None,
        }
    }
}

impl<Note> Packet<Note> {
    #[inline]
    fn weight(&self) -> usize {
        self.diagnostics.len() * DIAGNOSTIC_WEIGHT + size_of_val(self.marks.as_slice())
    }
}

/// Passes on the results so far, in the middle of a task.
pub(super) fn pass_on<J: Job>(
    source: &Arc<Source>,
    packet: &mut Packet<J::Note>,
    batch: &mut J::Batch,
    emit: Emit<'_, J>,
) -> ControlFlow<()> {
    let flow = emit(packet, batch);
    packet.event = Some(Event::Chunk(Arc::clone(source)));
    flow
}

#[derive(Clone)]
pub(crate) struct Worker<J> {
    job: J,
    needs: Requirements,
    selection: Selection,
    on_invalid: OnInvalid,
    reading: Reading,
    scratch: Scratch,
    /// Entries are not merged under a limit, which may fall between any two records.
    may_merge: bool,
}

impl<J: Job> Worker<J> {
    pub(super) fn new(job: J, database: &Database, threads: usize) -> Worker<J> {
        let needs = job.requirements();
        Worker {
            job,
            needs,
            selection: database.selection.clone(),
            on_invalid: database.on_invalid,
            reading: Reading {
                options: database.options.record,
                keeps_partial: database.keeps_partial,
                copies_rows: needs.tables == Tables::Copied,
                is_alone: threads == 1,
            },
            scratch: Scratch::default(),
            may_merge: database.limit.is_none(),
        }
    }

    /// May emit any number of packets. What is left in `packet` and `batch` is the task's last.
    pub(crate) fn work(
        &mut self,
        task: &mut Task,
        packet: &mut Packet<J::Note>,
        batch: &mut J::Batch,
        emit: Emit<'_, J>,
    ) -> ControlFlow<()> {
        let (source, block) = match task.event.take() {
            Some(Event::Chunk(source)) => (source, None),
            Some(Event::Rows(source, block)) => (source, Some(block)),
            Some(Event::Picks(source, picks)) => {
                packet.event = Some(Event::Chunk(Arc::clone(&source)));
                return self.take_picks(task, picks, &source, packet, batch, emit);
            }
            other => {
                packet.event = other;
                return ControlFlow::Continue(());
            }
        };
        packet.event = Some(Event::Chunk(Arc::clone(&source)));
        let (chunk, link) = (&mut task.chunk, task.count_link.take());
        if let (Some(block), Some(table)) = (&block, &source.table) {
            let content = ChunkContent::Records(table.first_notation);
            packet.start = block.is_first.then_some(content);
            let rows = RowCursor::new(&source, table, block, self.reading, link)?;
            return self.take_steps(rows, &source, packet, batch, emit);
        }
        chunk.decode(&mut self.scratch.items);
        let count = self.reading.count(chunk, &mut self.scratch, link)?;
        packet.start = chunk.is_first.then_some(chunk.content);
        if let Some(note) = self.job.revise(chunk, &source, batch) {
            let mark = Mark::without_record(Verdict::Ignored, note, batch.len());
            packet.marks.push(mark);
        }
        let text = TextCursor::new(&source, chunk, self.reading, count);
        self.take_steps(text, &source, packet, batch, emit)?;
        table::list_keys(chunk, &mut packet.diagnostics);
        ControlFlow::Continue(())
    }

    /// As `work`, for the parts of a stretch that an index has picked.
    fn take_picks(
        &mut self,
        task: &mut Task,
        picks: Picks,
        source: &Arc<Source>,
        packet: &mut Packet<J::Note>,
        batch: &mut J::Batch,
        emit: Emit<'_, J>,
    ) -> ControlFlow<()> {
        let (all, mut count) = (&task.chunk, None::<Count>);
        if let Some(link) = task.count_link.take() {
            let before = link.wait(all.is_first)?;
            link.pass_on(before.after(picks.extent));
            count = Some(before);
        }
        packet.start = all.is_first.then_some(all.content);
        let mut chunk = Chunk::default();
        for pick in picks.parts {
            let (verdict, records, note) = match pick {
                Pick::Ignored(games) => (Verdict::Ignored, games, J::Note::default()),
                Pick::Counted(games, moves) => (Verdict::Taken, games, self.job.counted(moves)),
                Pick::Read { text, before } => {
                    chunk.set_text(&all.text()[text]);
                    (chunk.start, chunk.is_last) = (all.start, false);
                    chunk.is_first = all.is_first && before.bytes == 0;
                    chunk.decode(&mut self.scratch.items);
                    let count = count.map(|count| (count.after(before), None));
                    let text = TextCursor::new(source, &chunk, self.reading, count).after(before);
                    self.take_steps(text, source, packet, batch, emit)?;
                    packet.extent = None;
                    if packet.failure.is_some() {
                        break;
                    }
                    continue;
                }
            };
            let mark = Mark::without_record(verdict, note, batch.len());
            packet.marks.push(Mark { records, ..mark });
        }
        packet.extent = Some(Location::new(picks.extent.bytes, picks.extent.lines, 0));
        ControlFlow::Continue(())
    }

    fn take_steps<'a>(
        &mut self,
        mut cursor: impl Cursor<'a>,
        source: &Arc<Source>,
        packet: &mut Packet<J::Note>,
        batch: &mut J::Batch,
        emit: Emit<'_, J>,
    ) -> ControlFlow<()> {
        let (selection, needs) = (&self.selection, self.needs);
        // The moves of a game are only skimmed if its tags decide, and nobody will look at them.
        let tags_suffice: TagTest<'_> = &|game| {
            let verdict = selection.verdict_of_tags(game);
            verdict.is_some_and(|is_selected| needs.only_copies || !is_selected)
        };
        let may_drop = needs.drops_unselected && selection.has_query();
        let may_skim = (needs.only_copies || may_drop) && selection.may_skip_movetext();
        let tags_suffice = may_skim.then_some(tags_suffice);

        while let Some(found) = cursor.peek(&mut self.scratch, tags_suffice) {
            let Found {
                item,
                place,
                notation,
                is_record,
                changes_notation,
                row,
                row_view,
            } = found;
            // No batch holds games and positions, since their rows may have different columns.
            if changes_notation {
                pass_on::<J>(source, packet, batch, emit)?;
                packet.switch = notation;
            }
            let mut context = Context {
                source,
                place,
                notation,
                selection,
                on_invalid: self.on_invalid,
                start: batch.len(),
                batch,
                packet,
                emit,
                row: row.as_ref(),
                is_playable: None,
                is_closed: false,
            };
            let step = self.job.step(&item, &mut context);
            if context.is_closed {
                return ControlFlow::Break(());
            }
            let (verdict, note, findings) = match step {
                Ok(step) => step,
                Err(error) => {
                    packet.failure = Some(error);
                    return ControlFlow::Continue(());
                }
            };
            let mark = Mark {
                verdict,
                note,
                records: u64::from(is_record),
                batch_end: batch.len(),
                diagnostics: findings.len(),
                guess: place.guess,
                row,
            };
            match packet.marks.last_mut() {
                Some(last)
                    if self.may_merge
                        && last.is_plain()
                        && mark.is_plain()
                        && last.verdict == mark.verdict
                        && self.job.merges(&last.note, &mark.note) =>
                {
                    last.records += mark.records;
                    last.batch_end = mark.batch_end;
                }
                _ => packet.marks.push(mark),
            }
            cursor.pass(&item, row_view, findings, &mut packet.diagnostics);
            if packet.weight() + batch.weight() >= PACKET_WEIGHT {
                pass_on::<J>(source, packet, batch, emit)?;
            }
        }
        (packet.has_cut_game, packet.extent) = cursor.finish();
        ControlFlow::Continue(())
    }
}
