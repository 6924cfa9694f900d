//! The part of a run on the calling thread: it passes the packets in order to the sink, and counts
//! them in the log.

use std::ops::{ControlFlow, Range};

use super::{Batch, Entry, Job, Log, Packet, Sink};
use crate::{
    Diagnostic, InputError, NoticeKind,
    jobs::{
        Result,
        input::{Event, Source},
    },
    lint::Sequence,
    record::{ChunkContent, Encoding, Unread},
    syntax::sniff::Notation,
};

pub(super) struct Collector {
    pub(super) log: Log,
    /// The request names the field `line`.
    pub(super) wants_lines: bool,
    /// The results depend on the encoding, so a guess at it is announced.
    pub(super) reads_text: bool,
    sequence: Sequence,
    current: SourceState,
}

#[derive(Default)]
struct SourceState {
    /// The source is not chess, so only its start is read.
    is_abandoned: bool,
    has_guessed_encoding: bool,
    has_cut_game: bool,
    has_findings: bool,
}

impl Collector {
    pub(super) fn new(log: Log) -> Collector {
        Collector {
            log,
            wants_lines: false,
            reads_text: false,
            sequence: Sequence::default(),
            current: SourceState::default(),
        }
    }

    /// Passes a packet to the sink, and leaves it empty. Breaks if the run is to end here.
    pub(super) fn take<J: Job>(
        &mut self,
        packet: &mut Packet<J::Note>,
        batch: &mut J::Batch,
        sink: &mut dyn Sink<J>,
    ) -> Result<ControlFlow<()>> {
        self.log.check_cancelled()?;
        match packet.event.take() {
            Some(Event::Chunk(source) | Event::Picks(source, _) | Event::Rows(source, _)) => {
                self.take_entries(&source, packet, batch, sink)?
            }
            Some(Event::End(source, failure)) => self.end_source(&source, failure, sink)?,
            Some(Event::Failure(input, error)) => self.fail(input, error, sink)?,
            Some(Event::Notice(input, notice)) => {
                self.log.inputs[input].has_loss |= notice.kind == NoticeKind::Unread;
                self.log.notice(notice.kind, notice.text);
            }
            None => {}
        }
        sink.batch(batch)?;
        packet.marks.clear();
        batch.clear();
        if sink.flush()?.is_break() {
            self.log.stop();
        }
        if let Some(error) = packet.failure.take().filter(|_| !self.log.is_stopped()) {
            return Err(error);
        }
        Ok(if self.log.is_stopped() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        })
    }

    /// Gives the source's notation, unless it is not chess.
    fn start_source(&mut self, source: &Source, content: ChunkContent) -> Option<Notation> {
        let notation = match content {
            ChunkContent::Records(notation) => Some(notation),
            ChunkContent::Unread(_) => None,
        };
        self.current = SourceState {
            is_abandoned: matches!(content, ChunkContent::Unread(Unread::NotChess(_))),
            ..SourceState::default()
        };
        if source.starts_late && self.wants_lines {
            let name = &source.name;
            let text = format!("{name}: `line` is absent, since the shard starts inside the file");
            self.log.notice(NoticeKind::Remark, text);
        }
        let skipped = shard_rows(source).map_or(0, |rows| rows.start);
        self.sequence.start_input(&source.name, skipped);
        self.log.start_source(source, notation);
        self.log.inputs[source.input].has_loss |= self.current.is_abandoned;
        notation
    }

    fn take_entries<J: Job>(
        &mut self,
        source: &Source,
        packet: &mut Packet<J::Note>,
        batch: &mut J::Batch,
        sink: &mut dyn Sink<J>,
    ) -> Result<()> {
        if let Some(content) = packet.start.take() {
            let notation = self.start_source(source, content);
            sink.start(source, notation, &mut self.log)?;
        }
        if let Some(notation) = packet.switch.take() {
            self.log.start_source(source, Some(notation));
            sink.switch(source, notation)?;
        }
        let mut start = 0;
        let mut unplaced = packet.diagnostics.drain(..);
        let mut diagnostics = Vec::new();
        for mark in packet.marks.drain(..) {
            if self.log.is_stopped() {
                return Ok(());
            }
            self.sequence.count_records(mark.records);
            if mark.diagnostics > 0 {
                let own = unplaced.by_ref().take(mark.diagnostics);
                self.place(source, own, mark.records > 0, &mut diagnostics);
            }
            if let Some(encoding) = mark.guess {
                self.note_guess(source, encoding);
            }
            let mut verdict = mark.verdict;
            let entry = Entry {
                source,
                note: mark.note,
                batch,
                range: start..mark.batch_end,
                records: mark.records,
                number: self.sequence.records_in_all(),
                verdict: &mut verdict,
                diagnostics: &mut diagnostics,
                row: mark.row.as_ref(),
                guess: mark.guess,
            };
            sink.entry(entry, &mut self.log)?;
            self.log
                .count(source, verdict, mark.records, &mut diagnostics);
            start = mark.batch_end;
        }
        self.current.has_cut_game |= std::mem::take(&mut packet.has_cut_game);
        if let Some(extent) = packet.extent.take() {
            self.sequence.end_chunk(extent);
        }
        Ok(())
    }

    /// Turns the places of one item's diagnostics in its chunk into places in the source.
    fn place(
        &mut self,
        source: &Source,
        unplaced: impl Iterator<Item = Diagnostic>,
        is_record: bool,
        placed: &mut Vec<Diagnostic>,
    ) {
        for diagnostic in unplaced {
            placed.extend(self.sequence.place(diagnostic, is_record));
        }
        self.current.has_findings |= !placed.is_empty();
        if source.starts_late {
            for number in placed.iter_mut().filter_map(|it| it.record.as_mut()) {
                *number += self.log.record_offset;
            }
        }
    }

    fn note_guess(&mut self, source: &Source, encoding: Encoding) {
        self.log.inputs[source.input].has_guess = true;
        if self.reads_text && !std::mem::replace(&mut self.current.has_guessed_encoding, true) {
            let text = format!(
                "{}: some text is not UTF-8, so its encoding is guessed, at first as {}",
                source.name,
                encoding.name()
            );
            self.log.notice(NoticeKind::AssumedEncoding, text);
        }
    }

    fn end_source<J: Job>(
        &mut self,
        source: &Source,
        failure: Option<InputError>,
        sink: &mut dyn Sink<J>,
    ) -> Result<()> {
        let is_read = failure.is_none() && !self.current.has_cut_game;
        let mut diagnostics = Vec::new();
        if let Some(error) = failure {
            self.fail(source.input, error, sink)?;
        } else if self.current.has_cut_game {
            self.log
                .keep_partial(source.input, &source.name, "the last game is cut off");
        } else if shard_rows(source).is_none() {
            diagnostics.extend(self.sequence.end_input(&source.settings));
        }
        if source.starts_late && self.current.has_findings {
            let name = &source.name;
            let text = format!("{name}: lines are counted from the start of the shard");
            self.log.notice(NoticeKind::Remark, text);
        }
        let is_complete = is_read && !self.current.is_abandoned;
        sink.end(source, is_complete, &mut diagnostics, &mut self.log)?;
        self.log.findings(source, &mut diagnostics);
        Ok(())
    }

    fn fail<J: Job>(
        &mut self,
        input: usize,
        error: InputError,
        sink: &mut dyn Sink<J>,
    ) -> Result<()> {
        if error.is_cut_off() && self.log.keeps_partial {
            self.log
                .keep_partial(input, &error.name, &error.cause.to_string());
            return Ok(());
        }
        sink.failure(&error)?;
        self.log.failure(error)
    }
}

fn shard_rows(source: &Source) -> Option<Range<u64>> {
    source.table.as_ref()?.shard_rows()
}
