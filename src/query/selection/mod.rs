//! Which records a job takes, and which of their positions match.

mod candidate;
mod plan;

use std::{
    ops::{Bound, RangeBounds, RangeInclusive},
    sync::Arc,
};

pub(crate) use self::candidate::{Candidate, Matches, Replayed};
use super::{
    compile, condition,
    error::Fault,
    positions::{PositionSet, Wanted},
    program::{Node, NodeId, Program, Test},
    search::{Known, screen},
};
use crate::{
    ParseError,
    board::Variant,
    book::Repertoire,
    fields::{CellWatch, Field, FieldOptions, FieldWatch, Needs, Record, View, lacking_repertoire},
    openings::Openings,
    record::{Game, Item, Place, ReadOptions},
};

/// Which records a job takes. The default is all of them.
///
/// Conditions, queries and positions must all hold at one position of a record. The manual's page
/// on queries has the language.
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
    pub(crate) is_inverted: bool,
    pub(crate) repertoire: Option<Repertoire>,
    /// Whether there is anything to do for a record.
    is_active: bool,
    pub(crate) options: FieldOptions,
    pub(crate) field_watch: FieldWatch,
    pub(crate) cells: CellWatch,
    /// The run ends after this record. Workers may read on, which must not change what is noticed.
    pub(crate) last_watched: Option<u64>,
}

#[derive(Clone, Copy, Debug)]
struct Sample {
    fraction: f64,
    seed: u64,
}

impl Selection {
    /// The reference of the query language, as plain text.
    pub fn reference() -> String {
        super::reference()
    }

    /// Selects every record.
    pub fn new() -> Selection {
        Selection::default()
    }

    /// Sets the rules under which the FENs of later queries and lists are read, as for a board
    /// without kings. It leaves no record out.
    pub fn variant(mut self, variant: Variant) -> Selection {
        self.program.variant = variant;
        self
    }

    /// Adds one comparison whose value needs no quotes, such as `player~Carlsen` or `Date>=2020`.
    pub fn condition(mut self, text: &str) -> Result<Selection, ParseError> {
        let node =
            condition::compile(&mut self.program, text).map_err(|fault| fault.within(text))?;
        Ok(self.and(node))
    }

    /// Adds a query, such as `clock < 10 and cp_loss > 300`.
    pub fn query(mut self, text: &str) -> Result<Selection, ParseError> {
        let node = compile::compile(&mut self.program, text).map_err(|fault| fault.within(text))?;
        Ok(self.and(node))
    }

    /// Adds a list of positions in FEN or EPD, of which any one has to be reached. Fields left off
    /// the end match anything.
    pub fn positions<'a>(
        mut self,
        positions: impl IntoIterator<Item = &'a str>,
        chess960: bool,
    ) -> Result<Selection, ParseError> {
        let options = ReadOptions {
            chess960,
            variant: self.program.variant,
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

    /// Takes only the records with these numbers, which count from 1 through all inputs. Each call
    /// adds a range.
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

    /// Takes about this fraction of the records, from 0 to 1. A record's text and the seed decide,
    /// and not its place.
    pub fn sample(self, fraction: f64, seed: u64) -> Selection {
        let sample = Some(Sample { fraction, seed });
        Selection {
            sample,
            is_active: true,
            ..self
        }
    }

    /// Sets whether to take the other records instead: those that the conditions, queries, positions,
    /// numbers and sample would leave out. Such a record is taken whole, with all its plies.
    ///
    /// ```
    /// use chesskit::{Database, Selection};
    ///
    /// let count = |selection| Database::open("fixtures/club.pgn").select(selection).games().count();
    /// let first = Selection::new().records(1..=1);
    /// assert_eq!((count(first.clone()), count(first.invert(true))), (1, 3));
    /// ```
    pub fn invert(mut self, is_inverted: bool) -> Selection {
        self.is_inverted = is_inverted;
        self.is_active |= is_inverted;
        self
    }

    /// Sets what the fields `in_repertoire`, `deviation` and `repertoire_moves` compare the moves
    /// with, in queries and in rows. It leaves no record out.
    pub fn repertoire(self, repertoire: Repertoire) -> Selection {
        Selection {
            repertoire: Some(repertoire),
            is_active: true,
            ..self
        }
    }

    /// What to say if a field needs a repertoire and there is none.
    pub(crate) fn lacking_repertoire(&self) -> Option<String> {
        let message = self.field_watch.fields().find_map(lacking_repertoire);
        message.filter(|_| self.repertoire.is_none())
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

    /// Adds fields that are to be reported if no record has them.
    pub(crate) fn watch(&mut self, fields: &[Field]) {
        self.field_watch = self.field_watch.with(fields);
        self.is_active |= !fields.is_empty();
    }

    /// Call it before each run, since clones share what they have counted.
    pub(crate) fn prepare(&mut self, openings: &Openings) {
        self.options.openings = openings.clone();
        self.watch(&[]);
        self.cells = CellWatch::new(self.field_watch.fields(), self.program.expectations());
    }

    /// Whether it selects every record.
    pub fn is_empty(&self) -> bool {
        self.root.is_none() && self.records.is_none() && self.sample.is_none() && !self.is_inverted
    }

    /// Whether it is the inverse of taking every record, which is never what was meant.
    pub(crate) fn inverts_nothing(&self) -> bool {
        self.is_inverted && self.root.is_none() && self.records.is_none() && self.sample.is_none()
    }

    pub(crate) fn searches_variations(&self) -> bool {
        self.in_variations
    }

    /// Whether it may hold at some positions of a game and not at others.
    pub(crate) fn looks_at_positions(&self) -> bool {
        let mut nodes = self.program.nodes.iter();
        nodes.any(|node| matches!(node, Node::OfPosition(..)))
    }

    /// Whether the conditions let the game be selected, if that is so whatever follows its tags. Its
    /// tokens are not looked at.
    pub(crate) fn verdict_of_tags(&self, game: &Game<'_>) -> Option<bool> {
        let Some(root) = self.root else {
            return Some(true);
        };
        let item = Item::Game(*game);
        let record = Record::new(&item, Place::default());
        let view = View::new(&record, &self.options);
        let known = self.program.before_movetext.clone();
        match screen(&self.program, root, &view, known)[root] {
            // Its number or the sample may yet leave it out, and so put it in the inverse.
            Known::Always => {
                Some(!self.is_inverted || self.records.is_some() || self.sample.is_some())
            }
            Known::Never => Some(self.is_inverted),
            Known::DependsOnMoves | Known::NotAsked => None,
        }
    }

    /// Whether to ask `verdict_of_tags` before the moves are read. Not while a field of the
    /// comments has yet to be met, since it may be in a game whose moves would be skipped.
    pub(crate) fn may_skip_movetext(&self) -> bool {
        let mut nodes = self.program.nodes.iter();
        let may_decide = self.root.is_none() || nodes.any(|node| matches!(node, Node::OfTags(_)));
        may_decide && !self.field_watch.awaits_comments()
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
        let ranges = self.records.as_ref().filter(|_| !self.is_inverted)?;
        Some(ranges.last().map_or(0, |range| *range.end()))
    }

    /// Decides all that needs no replay. `None` if the record is not selected.
    #[inline(always)]
    pub(crate) fn screen<'a>(&'a self, record: &'a Record<'a>) -> Option<Candidate<'a>> {
        let candidate = || Candidate {
            selection: self,
            record,
            known: Vec::new(),
        };
        // A candidate of its own stays in registers, since nothing borrows it.
        if !self.is_active {
            return Some(candidate());
        }
        let mut screened = candidate();
        let may_match = screened.screen();
        let may_be_selected = match self.is_inverted {
            true => !(may_match && screened.is_decided()),
            false => may_match,
        };
        may_be_selected.then_some(screened)
    }

    /// `None` if the answer depends on moves that cannot be replayed.
    #[inline(always)]
    pub(crate) fn selects(&self, record: &Record<'_>) -> Option<bool> {
        match self.screen(record) {
            Some(candidate) => Some(candidate.matches()?.is_any()),
            None => Some(false),
        }
    }
}
