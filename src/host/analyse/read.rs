//! Deciding which records go to an engine, and making owned copies of them.

use super::{options::Offer, search::Rules, suite::Test};
use crate::{
    Color, Game, OnInvalid, Position, Role, Severity, Variant,
    jobs::{
        Result,
        games_only::add_warnings,
        output::Edges,
        run::{Context, Job, Requirements, Tables, Verdict},
    },
    lint::{self, Finding, Settings, rules},
    record::{Item, Unread},
    write::{
        self,
        epd::{Keep, Written},
    },
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    Annotations,
    Puzzles,
    Suite,
}

#[expect(
    clippy::large_enum_variant,
    reason = "a record is always kept in a box"
)]
pub(super) enum Record {
    Game(Game),
    Position(PositionRecord),
}

pub(super) struct PositionRecord {
    pub(super) position: Position,
    pub(super) operations: Vec<Written>,
    pub(super) test: Test,
}

/// What becomes of one item.
#[derive(Default)]
pub(super) struct Piece {
    pub(super) record: Option<Box<Record>>,
    /// Without a record, the text that is written in its place.
    pub(super) copy: Vec<u8>,
    /// Why a sound record is not analysed, as the end of a sentence.
    pub(super) obstacle: Option<String>,
    pub(super) edges: Edges,
    /// It is more of a record that is too large to read.
    pub(super) is_continued: bool,
    pub(super) was_ascii: bool,
}

#[derive(Clone)]
pub(super) struct Reader {
    pub(super) purpose: Purpose,
    pub(super) offer: Offer,
    /// Whether what is not analysed is copied to the output.
    pub(super) copies: bool,
    /// Whether the output replaces an input.
    pub(super) is_in_place: bool,
    /// Whether the last item was copied. One thread reads them all.
    pub(super) has_copied: bool,
}

impl Job for Reader {
    type Batch = ();
    type Note = Piece;

    fn requirements(&self) -> Requirements {
        Requirements {
            // The estimate of the time left goes by the bytes that have been read.
            read_size: 64 << 10,
            tables: Tables::Read,
            drops_unselected: true,
            decodes_text: true,
            ..Requirements::default()
        }
    }

    fn step(
        &mut self,
        item: &Item<'_>,
        context: &mut Context<'_, Reader>,
    ) -> Result<(Verdict, Piece, Vec<Finding>)> {
        let mut record = None;
        let (mut verdict, mut findings) = context.take(item, |_| {
            record = own(item);
            record.is_some()
        });
        let mut piece = Piece {
            edges: Edges::of(item),
            is_continued: matches!(
                item,
                Item::Unread {
                    reason: Unread::Continued,
                    ..
                }
            ),
            was_ascii: item.text().is_ascii(),
            ..Piece::default()
        };
        if let (Verdict::Taken, Some(record)) = (verdict, record) {
            let faults = self.faults(item, &record);
            if faults.is_empty() {
                add_warnings(item, true, &mut findings);
                piece.obstacle = self.obstacle(&record);
                piece.record = piece.obstacle.is_none().then(|| Box::new(record));
            } else {
                (verdict, findings) = (Verdict::LeftOut, faults);
            }
        }
        let is_copied = match item {
            _ if !self.copies || piece.record.is_some() => false,
            // Only the start of an input that is not chess has been read.
            Item::Unread {
                reason: Unread::NotChess(_),
                ..
            } => false,
            _ if piece.is_continued => self.has_copied,
            _ if verdict == Verdict::LeftOut => context.on_invalid != OnInvalid::Skip,
            _ if item.is_record() => verdict == Verdict::Taken,
            _ => !item.text().trim_ascii().is_empty(),
        };
        self.has_copied = is_copied;
        if is_copied {
            piece.copy = item.text().to_vec();
            if verdict == Verdict::LeftOut {
                verdict = Verdict::Copied;
            }
        }
        Ok((verdict, piece, findings))
    }
}

impl Reader {
    /// The faults for which a record that can be replayed is still not used.
    fn faults(&self, item: &Item<'_>, record: &Record) -> Vec<Finding> {
        let is_unsound_test = match (item, record) {
            (Item::Position(line), Record::Position(record)) => {
                self.purpose == Purpose::Suite && Test::of(line, &record.position).is_none()
            }
            _ => false,
        };
        if !is_unsound_test && !self.is_in_place {
            return Vec::new();
        }
        // Writing a game anew would erase a gap in its move numbers, the only sign of lost moves.
        let mut findings = lint::check(item, &Settings::default());
        findings.retain(|finding| {
            finding.severity == Severity::Error || *finding.rule == rules::moves::WRONG_MOVE_NUMBER
        });
        findings
    }

    fn obstacle(&self, record: &Record) -> Option<String> {
        let start = match (record, self.purpose) {
            (Record::Game(_), Purpose::Suite) => {
                return Some("a suite holds positions, not games".into());
            }
            (Record::Position(_), Purpose::Puzzles) => {
                return Some("puzzles come from games, not positions".into());
            }
            (Record::Position(line), Purpose::Suite) if line.test.is_empty() => {
                return Some("a test needs `bm`, `am` or `dm`".into());
            }
            (Record::Game(game), _) => game.start(),
            (Record::Position(line), _) => &line.position,
        };
        let rules = Rules::of(start);
        if !self.offer.plays(rules) {
            let name = match self.offer.plays(Rules {
                is_chess960: false,
                ..rules
            }) {
                true => "Chess960",
                false => rules.variant.title(),
            };
            return Some(format!("the engine does not play {name}"));
        }
        has_too_many_men(start).then(|| "engines take at most 16 men and 8 pawns of a side".into())
    }
}

fn own(item: &Item<'_>) -> Option<Record> {
    Some(match item {
        Item::Game(game) => Record::Game(Game::from_record(game)?),
        Item::Position(line) => {
            let position = line.position()?;
            Record::Position(PositionRecord {
                operations: write::epd::carried_over(line, Keep::All),
                test: Test::of(line, &position).unwrap_or_default(),
                position,
            })
        }
        _ => return None,
    })
}

/// Engines for chess keep the men in tables of fixed size, and crash on more.
fn has_too_many_men(position: &Position) -> bool {
    position.variant() == Variant::Standard
        && Color::ALL.into_iter().any(|color| {
            position.occupied_by(color).into_iter().count() > 16
                || position.pieces(color, Role::Pawn).into_iter().count() > 8
        })
}
