//! The facts that need a replay of the whole main line. Only what some field needs is worked out.

use super::Needs;
use crate::{
    board::{Color, Ending, Position, Repetitions},
    openings::{LatestOpening, Opening, Openings},
    record::Item,
    replay::{MainLine, Ply, Visitor},
    write::{
        self,
        san::{self, MoveStyle},
    },
};

/// The facts of one record. A position line counts as a game without moves.
pub(crate) struct GameFacts<'a> {
    pub(crate) start: Position,
    pub(crate) end: Position,
    pub(crate) plies: u32,
    pub(crate) ending: Option<Ending>,
    pub(crate) opening: Option<&'a Opening>,
    /// These three have a space after each move.
    pub(super) san: Vec<u8>,
    pub(super) uci: Vec<u8>,
    pub(super) movetext: Vec<u8>,
}

impl<'a> GameFacts<'a> {
    /// Replays the record to find its facts. `None` if the record cannot be replayed.
    pub(crate) fn of(item: &Item<'_>, needs: Needs, openings: &'a Openings) -> Option<Self> {
        let mut visitor = FactsVisitor::new(needs, openings);
        let (start, line) = item.replay(&mut visitor)?;
        Some(visitor.finish(start, line))
    }
}

pub(crate) struct FactsVisitor<'a> {
    needs: Needs,
    /// Whether anything has to be done for each ply.
    is_busy: bool,
    openings: &'a Openings,
    latest: LatestOpening<'a>,
    repetitions: Option<Repetitions>,
    san: Vec<u8>,
    uci: Vec<u8>,
    movetext: Vec<u8>,
}

impl<'a> FactsVisitor<'a> {
    pub(crate) fn new(needs: Needs, openings: &'a Openings) -> FactsVisitor<'a> {
        // Room for most games: threads that grow small vectors contend for the allocator.
        let list = |part: Needs| Vec::with_capacity(if needs.has(part) { 1000 } else { 0 });
        let parts = [
            Needs::ENDING,
            Needs::SAN,
            Needs::UCI,
            Needs::MOVETEXT,
            Needs::OPENING,
        ];
        FactsVisitor {
            needs,
            is_busy: parts.into_iter().any(|part| needs.has(part)),
            openings,
            latest: LatestOpening::default(),
            repetitions: None,
            san: list(Needs::SAN),
            uci: list(Needs::UCI),
            movetext: list(Needs::MOVETEXT),
        }
    }

    pub(crate) fn finish(self, start: Position, line: MainLine) -> GameFacts<'a> {
        let ending = match &self.repetitions {
            Some(repetitions) => repetitions.ending(&line.end),
            None if self.needs.has(Needs::ENDING) => line.end.ending(),
            None => None,
        };
        let mut opening = self.latest.opening;
        if opening.is_none() && self.needs.has(Needs::OPENING) {
            opening = self.openings.find(&start);
        }
        GameFacts {
            start,
            end: line.end,
            plies: line.plies,
            ending,
            opening,
            san: self.san,
            uci: self.uci,
            movetext: self.movetext,
        }
    }

    #[inline(never)]
    fn add(&mut self, ply: &Ply) {
        if self.needs.has(Needs::ENDING) {
            self.repetitions
                .get_or_insert_with(|| Repetitions::new(&ply.before()))
                .push(&ply.after);
        }
        if self.needs.has(Needs::SAN) {
            MoveStyle::SAN.ply(&mut self.san, ply);
            self.san.push(b' ');
        }
        if self.needs.has(Needs::UCI) {
            san::uci(&mut self.uci, &ply.after, ply.played());
            self.uci.push(b' ');
        }
        if self.needs.has(Needs::MOVETEXT) {
            let (number, mover) = ply.undo.move_number();
            if mover == Color::White || ply.number == 1 {
                write::integer(&mut self.movetext, number);
                let dots = if mover == Color::White { ". " } else { "... " };
                self.movetext.extend_from_slice(dots.as_bytes());
            }
            MoveStyle::SAN.ply(&mut self.movetext, ply);
            self.movetext.push(b' ');
        }
        if self.needs.has(Needs::OPENING) {
            self.latest.add(self.openings, ply);
        }
    }
}

impl Visitor for FactsVisitor<'_> {
    #[inline(always)]
    fn ply(&mut self, ply: &Ply) {
        if self.is_busy && ply.depth == 0 {
            self.add(ply);
        }
    }
}
