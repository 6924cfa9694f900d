//! One record on its way through a selection: first its number and tags, and then its moves.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Sample, Selection};
use crate::{
    board::Position,
    fields::{FactsVisitor, GameFacts, Needs, Record, View},
    query::search::{Known, Search, screen},
    record::{Fingerprint, Game, Item},
    replay::{Both, MainLine, Ply, Visitor},
};

/// A record that its number and its tags do not rule out.
pub(crate) struct Candidate<'a> {
    pub(super) selection: &'a Selection,
    pub(super) record: &'a Record<'a>,
    /// For each node of the program. It is empty if the tags have decided.
    pub(super) known: Vec<Known>,
}

/// A record that has been replayed.
pub(crate) struct Replayed {
    pub(crate) start: Position,
    pub(crate) line: MainLine,
    pub(crate) matches: Matches,
}

impl<'a> Candidate<'a> {
    #[inline]
    pub(crate) fn record(&self) -> &'a Record<'a> {
        self.record
    }

    /// False if the record's number, the sample or its tags rule out a match.
    pub(super) fn screen(&mut self) -> bool {
        let Candidate {
            selection, record, ..
        } = *self;
        if let Some(repertoire) = &selection.repertoire {
            record.repertoire.get_or_init(|| repertoire.clone());
        }
        let is_unread = matches!(record.item, Item::Unread { .. });
        let is_past_end = (selection.last_watched).is_some_and(|last| record.place.record > last);
        if !is_unread && !is_past_end {
            selection.field_watch.count(record);
            if let Some(row) = record.place.row {
                selection.cells.count(row);
            }
        }
        if let Some(ranges) = &selection.records {
            let number = record.place.record;
            let next = ranges.get(ranges.partition_point(|range| *range.end() < number));
            if !next.is_some_and(|range| range.contains(&number)) {
                return false;
            }
        }
        if let Some(Sample { fraction, seed }) = selection.sample {
            let content = Fingerprint::of_text(record.item.text()).0.to_le_bytes();
            // The top 53 bits, which a float holds exactly, as a fraction below 1.
            let draw = (xxh3_64_with_seed(&content, seed) >> 11) as f64 / (1u64 << 53) as f64;
            if draw >= fraction {
                return false;
            }
        }
        let (Some(root), false) = (selection.root, is_unread) else {
            return true;
        };
        let view = View::new(record, &selection.options);
        let nothing = vec![Known::NotAsked; selection.program.nodes.len()];
        let known = screen(&selection.program, root, &view, nothing);
        let verdict = known[root];
        if verdict == Known::DependsOnMoves {
            self.known = known;
        }
        verdict != Known::Never
    }

    /// Whether the record is selected whatever its moves are.
    #[inline]
    pub(crate) fn is_decided(&self) -> bool {
        self.known.is_empty()
            && !(self.selection.has_query() && matches!(self.record.item, Item::Unread { .. }))
    }

    fn everywhere(&self) -> Matches {
        Matches {
            bits: None,
            in_variations: self.selection.in_variations,
        }
    }

    /// Replays the record only if the tags have not decided. `None` if that fails.
    #[inline(always)]
    pub(crate) fn matches(self) -> Option<Matches> {
        if self.is_decided() {
            return Some(self.everywhere());
        }
        Some(self.search(&mut ())?.matches)
    }

    /// One replay, for both the selection and `visitor`. `None` if the record cannot be replayed.
    #[inline(always)]
    pub(crate) fn replay(self, visitor: &mut impl Visitor) -> Option<Replayed> {
        if !self.is_decided() {
            return self.search(visitor);
        }
        let (start, line) = self.record.item.replay(visitor)?;
        Some(Replayed {
            start,
            line,
            matches: self.everywhere(),
        })
    }

    #[inline(never)]
    fn search(self, visitor: &mut impl Visitor) -> Option<Replayed> {
        let Selection {
            program,
            options,
            in_variations,
            ..
        } = self.selection;
        let item = self.record.item;
        let start = item.start()?;
        let mut facts = None;
        if program.needs_facts_first {
            facts = Some(GameFacts::of(item, program.needs, &options.openings)?);
        }
        let view = View {
            facts: facts.as_ref(),
            ..View::new(self.record, options)
        };
        let mut search = Search::new(program, self.known, view, *in_variations);
        let mut finder = FactsVisitor::new(program.needs, &options.openings);
        search.start(&start);
        let line = item.replay_from(
            &start,
            &mut Both(&mut Both(&mut search, &mut finder), visitor),
        )?;
        self.selection.field_watch.count_variations(self.record);
        let found = program
            .needs
            .has(Needs::FACTS)
            .then(|| finder.finish(start.clone(), line.clone()));
        let matching = search.finish(self.selection.root?, found.as_ref());
        let bits = match self.selection.is_inverted {
            false => Some(matching),
            // A record that matches nowhere is taken whole, and any other not at all.
            true => matching.iter().any(|&word| word != 0).then(Vec::new),
        };
        Some(Replayed {
            start,
            line,
            matches: Matches {
                bits,
                in_variations: *in_variations,
            },
        })
    }
}

/// The positions of a record at which the selection holds.
#[derive(Clone, Debug)]
pub(crate) struct Matches {
    /// One for the start, and one for each ply in the order of the text. `None` is all.
    bits: Option<Vec<u64>>,
    /// Whether the plies of variations count.
    pub(crate) in_variations: bool,
}

impl Matches {
    #[inline]
    pub(crate) fn is_any(&self) -> bool {
        self.bits
            .as_ref()
            .is_none_or(|bits| bits.iter().any(|&word| word != 0))
    }

    /// How many plies are visited up to the first match.
    #[inline]
    pub(crate) fn first(&self) -> Option<u32> {
        let Some(bits) = &self.bits else {
            return Some(0);
        };
        let index = bits.iter().position(|&word| word != 0)?;
        Some(64 * index as u32 + bits[index].trailing_zeros())
    }

    /// At the position after this many plies were visited. 0 is the start.
    #[inline]
    pub(crate) fn has(&self, visited: u32) -> bool {
        let Some(bits) = &self.bits else { return true };
        bits.get(visited as usize / 64)
            .is_some_and(|word| word >> (visited % 64) & 1 == 1)
    }

    /// Replays the game, and shows `each` the plies that lead to a match. `None` if the game
    /// cannot be judged.
    pub(crate) fn each_ply(
        &self,
        game: &Game<'_>,
        start: &Position,
        each: impl FnMut(&Ply),
    ) -> Option<MainLine> {
        game.visit(
            start,
            &mut MatchingPlies {
                matches: self,
                visited: 0,
                each,
            },
        )
    }
}

struct MatchingPlies<'a, F> {
    matches: &'a Matches,
    visited: u32,
    each: F,
}

impl<F: FnMut(&Ply)> Visitor for MatchingPlies<'_, F> {
    fn ply(&mut self, ply: &Ply) {
        if ply.depth == 0 || self.matches.in_variations {
            self.visited += 1;
            if self.matches.has(self.visited) {
                (self.each)(ply);
            }
        }
    }
}
