//! The parallel end of a run: from a chunk of text to packets of results.

use std::{ops::ControlFlow, sync::Arc};

use super::{
    Batch, Context, Job, Out, Verdict,
    numbering::{Count, CountLink},
};
use crate::{
    api::Scanner,
    engine::{
        Database, OnInvalid,
        input::{
            Event, Source,
            table::{self, StoredRow},
        },
        pipeline::{Emit, Worker},
    },
    lint::{Diagnostic, Location},
    query::Selection,
    record::{Chunk, Content, Item, Items, Place, ReadOptions, TagTest, Unread},
    syntax::{encoding::Guess, leaf::skip_blank, sniff::Notation, text::count_lines},
};

/// A packet is passed on once it weighs this much, so that memory stays bounded however much a
/// chunk yields.
pub(super) const PACKET_WEIGHT: usize = 1 << 20;
const DIAGNOSTIC_WEIGHT: usize = 1 << 10;

#[derive(Default)]
pub(super) struct Task {
    pub(super) event: Option<Event>,
    pub(super) chunk: Chunk,
    pub(super) count_link: Option<CountLink>,
}

/// Where an entry ends within its packet.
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
}

/// A batch, with what the collector needs to know about it.
pub(super) struct Packet<J: Job> {
    pub(super) event: Option<Event>,
    /// On the first packet of a source, what its first chunk holds.
    pub(super) start: Option<Content>,
    /// Its records are lines of another notation than those before.
    pub(super) switch: Option<Notation>,
    pub(super) marks: Vec<Mark<J::Note>>,
    pub(super) batch: J::Batch,
    pub(super) diagnostics: Vec<Diagnostic>,
    /// The input ends inside a game, which has been left out since only whole ones are wanted.
    pub(super) has_cut_game: bool,
    /// On the last packet of a chunk, how far the chunk reaches.
    pub(super) extent: Option<Location>,
}

impl<J: Job> Default for Packet<J> {
    fn default() -> Packet<J> {
        Packet {
            event: None,
            start: None,
            switch: None,
            marks: Vec::new(),
            batch: J::Batch::default(),
            diagnostics: Vec::new(),
            has_cut_game: false,
            extent: None,
        }
    }
}

impl<J: Job> Packet<J> {
    #[inline]
    pub(super) fn weight(&self) -> usize {
        self.batch.weight()
            + self.diagnostics.len() * DIAGNOSTIC_WEIGHT
            + size_of_val(self.marks.as_slice())
    }

    /// The event of the next packet of the same chunk.
    pub(super) fn continuation(&self) -> Option<Event> {
        match &self.event {
            Some(Event::Chunk(source)) => Some(Event::Chunk(Arc::clone(source))),
            _ => None,
        }
    }
}

#[derive(Clone)]
pub(super) struct ChunkWorker<J> {
    pub(super) job: J,
    pub(super) selection: Selection,
    pub(super) items: Items,
    pub(super) options: ReadOptions,
    pub(super) on_invalid: OnInvalid,
    pub(super) keeps_partial: bool,
    /// A limit may fall between any two records.
    may_merge: bool,
    is_alone: bool,
}

impl<J: Job> ChunkWorker<J> {
    pub(super) fn new(job: J, database: &Database, threads: usize) -> ChunkWorker<J> {
        ChunkWorker {
            job,
            selection: database.selection.clone(),
            items: Items::default(),
            options: database.options.record,
            on_invalid: database.on_invalid,
            keeps_partial: database.keeps_partial,
            may_merge: database.limit.is_none(),
            is_alone: threads == 1,
        }
    }

    pub(super) fn needs_numbers(&self) -> bool {
        self.job.needs_numbers() || self.selection.needs_numbers()
    }

    /// What came before the chunk. Other workers are given what comes after it at once, so that
    /// they need not wait for the real work. `None` if the run has ended.
    fn count_before(&mut self, chunk: &Chunk, count_link: &CountLink) -> Option<Count> {
        let mut own = Count::default();
        if !self.is_alone {
            own.lines = count_lines(chunk.text());
            let mut offset = 0;
            // Only the ends of the games matter here.
            let skims_all: Option<TagTest<'_>> = Some(&|_| true);
            while let Some(item) = self
                .items
                .at_or_skimmed(chunk, offset, self.options, skims_all)
            {
                own.records +=
                    u64::from(item.is_record() && !(self.keeps_partial && is_cut_off(&item)));
                offset += item.text().len();
            }
        }
        let mut before = count_link.before.recv().ok()?;
        if chunk.is_first {
            before.lines = 0;
        }
        if !self.is_alone {
            let records = before.records + own.records;
            let lines = before.lines + own.lines;
            // The last chunk has nobody to tell.
            let _ = count_link.after.send(Count { records, lines });
        }
        Some(before)
    }

    /// `count` is kept up to date, if there is one.
    fn read_items<'a>(
        &'a mut self,
        chunk: &Chunk,
        source: &'a Source,
        count: &mut Option<Count>,
        out: Out<'a, J>,
    ) -> ControlFlow<()> {
        let mut context = Context {
            source,
            place: Place {
                file: &source.name,
                ..Place::default()
            },
            notation: match chunk.content {
                Content::Records(notation) => Some(notation),
                Content::Unread(_) => None,
            },
            selection: &self.selection,
            on_invalid: self.on_invalid,
            out,
        };
        let options = source.settings.options(self.options);
        let only_copies = self.job.only_copies();
        let tags_suffice: TagTest<'_> = &|game| {
            let verdict = self.selection.verdict_of_tags(game);
            verdict.is_some_and(|is_selected| only_copies || !is_selected)
        };
        let may_drop = self.job.drops_unselected() && self.selection.has_query();
        let may_skim = (only_copies || may_drop) && self.selection.may_skip_movetext();
        let tags_suffice = may_skim.then_some(tags_suffice);
        let mut scanner = Scanner::default();
        while let Some(item) = scanner.peek(&mut self.items, chunk, options, tags_suffice) {
            if self.keeps_partial && is_cut_off(&item) {
                context.out.packet.has_cut_game = true;
                break;
            }
            if let Some(count) = count {
                advance(count, &item, &mut context.place);
                if source.starts_late {
                    context.place.line = 0;
                }
            }
            context.place.guess = scanner.guess(chunk);
            context.out.guess = context.place.guess;
            context.out.start = context.out.packet.batch.len();
            context.out.is_playable = None;
            let handled = self.job.item(&item, &mut context);

            let packet = &mut *context.out.packet;
            let mark = Mark {
                verdict: handled.verdict,
                note: handled.note,
                records: u64::from(item.is_record()),
                batch_end: packet.batch.len(),
                diagnostics: handled.findings.len(),
                guess: context.place.guess,
                row: None,
            };
            match packet.marks.last_mut() {
                Some(last)
                    if self.may_merge
                        && last.diagnostics + mark.diagnostics == 0
                        && last.verdict == mark.verdict
                        && last.guess.is_none()
                        && mark.guess.is_none()
                        && self.job.merges(&last.note, &mark.note) =>
                {
                    last.records += mark.records;
                    last.batch_end = mark.batch_end;
                }
                _ => packet.marks.push(mark),
            }
            scanner.step(chunk, &item, handled.findings, &mut packet.diagnostics);
            if packet.weight() >= PACKET_WEIGHT {
                context.out.pass_on();
            }
            if context.out.is_closed {
                return ControlFlow::Break(());
            }
        }
        context.out.packet.extent = Some(scanner.finish(chunk));
        ControlFlow::Continue(())
    }
}

/// Moves `count` past the item, and says where the item is.
fn advance(count: &mut Count, item: &Item<'_>, place: &mut Place<'_>) {
    let text = item.text();
    let blank = &text[..text.len() - skip_blank(text).len()];
    count.records += u64::from(item.is_record());
    place.record = count.records;
    place.line = count.lines + count_lines(blank) + 1;
    count.lines += count_lines(text);
}

/// Whether the item is a game in the middle of which the input ends.
fn is_cut_off(item: &Item<'_>) -> bool {
    let Item::Game(game) = item else { return false };
    let is_unfinished = game.ends_input && game.syntax.marker.is_none();
    let is_unplayable = || {
        !game
            .start()
            .is_ok_and(|start| game.main_line(&start, |_| {}).is_some())
    };
    let is_only_header = game.syntax.plies == 0;
    is_unfinished
        && (is_only_header
            || game.damage().is_some()
            || (!game.text.ends_with(b"\n") && is_unplayable()))
}

impl<J: Job> Worker for ChunkWorker<J> {
    type Task = Task;
    type Output = Packet<J>;

    fn work(
        &mut self,
        task: &mut Task,
        packet: &mut Packet<J>,
        emit: Emit<'_, Packet<J>>,
    ) -> ControlFlow<()> {
        packet.event = task.event.take();
        if let Some(Event::Rows(source, block)) = &packet.event {
            let (source, block) = (Arc::clone(source), Arc::clone(block));
            packet.event = Some(Event::Chunk(Arc::clone(&source)));
            return self.read_rows(&block, &source, task.count_link.take(), packet, emit);
        }
        let Some(Event::Chunk(source)) = packet.continuation() else {
            return ControlFlow::Continue(());
        };
        let chunk = &mut task.chunk;
        chunk.decode(&mut self.items);
        let count_link = task.count_link.take();
        let mut count = None;
        if let Some(count_link) = &count_link {
            count = self.count_before(chunk, count_link);
            if count.is_none() {
                return ControlFlow::Break(());
            }
        }
        packet.start = chunk.is_first.then_some(chunk.content);
        if let Some(note) = self.job.revise(chunk, &source, &mut packet.batch) {
            packet.marks.push(Mark::without_record(
                Verdict::Ignored,
                note,
                packet.batch.len(),
            ));
        }
        let out = Out {
            packet,
            emit: &mut |packet| emit(packet),
            start: 0,
            is_playable: None,
            is_closed: false,
            row: None,
            guess: None,
        };
        self.read_items(chunk, &source, &mut count, out)?;
        table::list_keys(chunk, &mut packet.diagnostics);
        if let (true, Some(count_link), Some(count)) = (self.is_alone, count_link, count) {
            let _ = count_link.after.send(count);
        }
        ControlFlow::Continue(())
    }
}

/// Whether only the start of the source is read, since it is not chess.
pub(super) fn is_abandoned(content: Content) -> bool {
    matches!(content, Content::Unread(Unread::NotChess(_)))
}
