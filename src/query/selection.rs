//! Which records a job takes, and which of their positions match.

use std::{
    ops::{Bound, RangeBounds, RangeInclusive},
    sync::Arc,
};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{
    QueryError, compile, condition,
    error::Fault,
    positions::{PositionSet, Wanted},
    program::{Node, NodeId, Program, Test},
    search::{Known, Search, screen},
};
use crate::{
    board::Position,
    fields::{Census, FactsVisitor, FieldOptions, GameFacts, Needs, Record, View},
    openings::Openings,
    record::{Fingerprint, Game, Item, Place, ReadOptions},
    replay::{Both, MainLine, Ply, Visitor},
};

/// Which records a job takes. The default is all of them.
///
/// Conditions, queries and positions must all hold at one position of a record. The manual's page on queries has the language.
///
/// ```
/// use chesskit::{Database, Selection};
///
/// let selection = Selection::new()
///     .condition("Date<1700")?
///     .query(r#"flip(moves("Bxh7 Kxh7 Ng5"))"#)?;
/// let mut games = Database::open("fixtures/classics.pgn").select(selection).games();
/// assert_eq!(games.next().unwrap()?.tag("White"), Some("Greco, Gioachino"));
/// assert!(games.next().is_none());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Selection {
    program: Program,
    root: Option<NodeId>,
    in_variations: bool,
    /// Sorted, and not overlapping.
    records: Option<Vec<RangeInclusive<u64>>>,
    sample: Option<Sample>,
    /// Whether there is anything to do for a record.
    is_active: bool,
    pub(crate) options: FieldOptions,
    pub(crate) census: Census,
}

#[derive(Clone, Copy, Debug)]
struct Sample {
    fraction: f64,
    seed: u64,
}

impl Selection {
    /// Selects every record.
    pub fn new() -> Selection {
        Selection::default()
    }

    /// Adds one comparison whose value needs no quotes, such as `player~Carlsen` or `Date>=2020`.
    pub fn condition(mut self, text: &str) -> Result<Selection, QueryError> {
        let node =
            condition::compile(&mut self.program, text).map_err(|fault| fault.within(text))?;
        Ok(self.and(node))
    }

    /// Adds a query, such as `clock < 10 and cp_loss > 300`.
    pub fn query(mut self, text: &str) -> Result<Selection, QueryError> {
        let node = compile::compile(&mut self.program, text).map_err(|fault| fault.within(text))?;
        Ok(self.and(node))
    }

    /// Adds a list of positions in FEN or EPD, of which any one has to be reached. Fields left off the end match anything.
    pub fn positions<'a>(
        mut self,
        positions: impl IntoIterator<Item = &'a str>,
        chess960: bool,
    ) -> Result<Selection, QueryError> {
        let options = ReadOptions {
            chess960,
            ..ReadOptions::default()
        };
        let mut all = Vec::new();
        for text in positions {
            all.push(
                Wanted::parse(text, options)
                    .map_err(|cause| Fault::new(0..text.len(), cause).within(text))?,
            );
        }
        let node = self
            .program
            .add_test(Test::Positions(Arc::new(PositionSet::new(all))));
        Ok(self.and(node))
    }

    /// Sets whether the positions of variations are searched too.
    pub fn in_variations(self, in_variations: bool) -> Selection {
        Selection {
            in_variations,
            ..self
        }
    }

    /// Takes only the records with these numbers, which count from 1 through all inputs. Each call adds a range.
    pub fn records(mut self, numbers: impl RangeBounds<u64>) -> Selection {
        let mut first = match numbers.start_bound() {
            Bound::Included(&first) => first,
            Bound::Excluded(&before) => before.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let mut last = match numbers.end_bound() {
            Bound::Included(&last) => last,
            Bound::Excluded(&after) => after.saturating_sub(1),
            Bound::Unbounded => u64::MAX,
        };
        let ranges = self.records.get_or_insert_default();
        if first <= last {
            let start = ranges.partition_point(|range| *range.end() < first);
            let end = ranges.partition_point(|range| *range.start() <= last);
            for overlapping in ranges.drain(start..end) {
                first = first.min(*overlapping.start());
                last = last.max(*overlapping.end());
            }
            ranges.insert(start, first..=last);
        }
        self.is_active = true;
        self
    }

    /// Takes about this fraction of the records, from 0 to 1. A record's text and the seed decide, and not its place.
    pub fn sample(self, fraction: f64, seed: u64) -> Selection {
        let sample = Some(Sample { fraction, seed });
        Selection {
            sample,
            is_active: true,
            ..self
        }
    }

    fn and(mut self, node: NodeId) -> Selection {
        self.root = Some(match self.root {
            Some(root) => self.program.add(Node::And(vec![root, node])),
            None => node,
        });
        let fields = std::mem::take(&mut self.program.fields);
        self.watch(&fields);
        self.is_active = true;
        self
    }

    /// Has `census` also say of these fields whether any record has them.
    pub(crate) fn watch(&mut self, fields: &[crate::fields::Field]) {
        self.census = self.census.with(fields);
        self.is_active |= !fields.is_empty();
    }

    /// Call it before each run, since clones share what they have counted.
    pub(crate) fn prepare(&mut self, openings: &Openings) {
        self.options.openings = openings.clone();
        self.watch(&[]);
    }

    /// Whether it selects every record.
    pub(crate) fn is_empty(&self) -> bool {
        self.root.is_none() && self.records.is_none() && self.sample.is_none()
    }

    /// Whether it may hold at some positions of a game and not at others.
    pub(crate) fn looks_at_positions(&self) -> bool {
        let mut nodes = self.program.nodes.iter();
        nodes.any(|node| matches!(node, Node::OfPosition(..)))
    }

    /// Whether the game is not selected, whatever follows its tags. Its tokens are not looked at.
    #[allow(dead_code, reason = "for a reader that skips movetext")]
    pub(crate) fn tags_reject(&self, game: &Game<'_>) -> bool {
        let Some(root) = self.root else {
            return false;
        };
        let item = Item::Game(*game);
        let record = Record::new(&item, Place::default());
        let view = View::new(&record, self.options.style);
        let known = self.program.before_movetext.clone();
        screen(&self.program, root, &view, known)[root] == Known::Never
    }

    /// The highest number at which a range of records starts.
    pub(crate) fn highest_start(&self) -> Option<u64> {
        Some(*self.records.as_ref()?.last()?.start())
    }

    /// Whether there is a condition, a query or a position.
    pub(crate) fn has_query(&self) -> bool {
        self.root.is_some()
    }

    /// Whether a record's `Place` must have its numbers.
    pub(crate) fn needs_numbers(&self) -> bool {
        self.records.is_some() || self.program.needs.has(Needs::NUMBERS)
    }

    /// No record after this one is selected.
    pub(crate) fn last_record(&self) -> Option<u64> {
        Some(
            self.records
                .as_ref()?
                .last()
                .map_or(0, |range| *range.end()),
        )
    }

    /// Decides all that needs no replay. `None` if the record is not selected.
    #[inline(always)]
    pub(crate) fn screen<'a>(&'a self, record: &'a Record<'a>) -> Option<Candidate<'a>> {
        let mut candidate = Candidate {
            selection: self,
            record,
            known: Vec::new(),
        };
        (!self.is_active || candidate.screen()).then_some(candidate)
    }

    /// `None` if the answer depends on moves that are in doubt.
    #[inline(always)]
    pub(crate) fn selects(&self, record: &Record<'_>) -> Option<bool> {
        match self.screen(record) {
            Some(candidate) => Some(candidate.matches()?.is_any()),
            None => Some(false),
        }
    }
}

/// A record that its number and its tags do not rule out.
pub(crate) struct Candidate<'a> {
    selection: &'a Selection,
    record: &'a Record<'a>,
    /// For each node of the program. It is empty if the tags have decided.
    known: Vec<Known>,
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

    fn screen(&mut self) -> bool {
        let Candidate {
            selection, record, ..
        } = *self;
        let is_unread = matches!(record.item, Item::Unread { .. });
        if !is_unread {
            selection.census.count(record);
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
        let view = View::new(record, selection.options.style);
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

    /// One replay, for both the selection and `visitor`. `None` if the record is in doubt.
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
            ..View::new(self.record, options.style)
        };
        let mut search = Search::new(program, self.known, view, *in_variations);
        let mut finder = FactsVisitor::new(program.needs, &options.openings);
        search.start(&start);
        let line = item.replay_from(
            &start,
            &mut Both(&mut Both(&mut search, &mut finder), visitor),
        )?;
        let found = program
            .needs
            .has(Needs::FACTS)
            .then(|| finder.finish(start.clone(), line.clone()));
        let bits = Some(search.finish(self.selection.root?, found.as_ref()));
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

    /// At the position after this many plies were visited. 0 is the start.
    #[inline]
    pub(crate) fn has(&self, visited: u32) -> bool {
        let Some(bits) = &self.bits else { return true };
        bits.get(visited as usize / 64)
            .is_some_and(|word| word >> (visited % 64) & 1 == 1)
    }

    /// Replays the game, and shows `each` the plies that lead to a match. `None` if the game is in doubt.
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
