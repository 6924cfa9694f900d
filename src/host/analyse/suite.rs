//! Scoring an engine on the positions of a test suite.

use super::{pool::Answers, read::Record, search::Goal, sink::Task};
use crate::{
    Evaluation, History, Move, Position, Table,
    record::{OperandReading, PositionLine},
    syntax::epd,
    write::san::MoveStyle,
};

/// What a line of a suite expects. All of it has to hold.
#[derive(Default)]
pub(super) struct Test {
    id: Option<String>,
    /// One of these, unless there are none.
    best: Vec<Move>,
    avoided: Vec<Move>,
    /// A mate in at most this many moves.
    mate: Option<i64>,
}

impl Test {
    /// `None` if an expected move is not legal, or the like. The linter says why.
    pub(super) fn of(line: &PositionLine<'_>, position: &Position) -> Option<Test> {
        let mut test = Test::default();
        for operation in &line.operations.list {
            let text = || line.operands_text(operation);
            let moves = || {
                let operands = line.replay_operands(operation, position);
                Option::<Vec<Move>>::from_iter(operands.map(|operand| match operand.reading {
                    OperandReading::Legal(_, resolved) => Some(resolved.played),
                    _ => None,
                }))
            };
            match operation.opcode.of(line.text) {
                b"id" => test.id = Some(String::from_utf8_lossy(&text()).into_owned()),
                b"bm" => test.best.extend(moves()?),
                b"am" => test.avoided.extend(moves()?),
                b"dm" => test.mate = Some(epd::integer(&text())?.try_into().ok()?),
                _ => {}
            }
        }
        Some(test)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.best.is_empty() && self.avoided.is_empty() && self.mate.is_none()
    }

    fn is_solved(&self, played: Move, score: Evaluation) -> bool {
        let mates_within =
            |most| matches!(score, Evaluation::MateIn(moves) if (1..=most).contains(&moves));
        (self.best.is_empty() || self.best.contains(&played))
            && !self.avoided.contains(&played)
            && self.mate.is_none_or(mates_within)
    }

    /// As in `Qd1+ Qe1`, `not Bxh7` or `mate in 3`.
    fn expected(&self, position: &Position) -> String {
        let sans = |moves: &[Move]| {
            Vec::from_iter(moves.iter().map(|&it| MoveStyle::SAN.text(position, it))).join(" ")
        };
        let mut parts = Vec::new();
        parts.extend((!self.best.is_empty()).then(|| sans(&self.best)));
        parts.extend((!self.avoided.is_empty()).then(|| format!("not {}", sans(&self.avoided))));
        parts.extend(self.mate.map(|moves| format!("mate in {moves}")));
        parts.join(", ")
    }
}

pub(super) struct Row {
    id: String,
    played: Option<String>,
    expected: String,
    is_solved: bool,
}

#[derive(Default)]
pub(super) struct Suite {
    pub(super) rows: Vec<Row>,
}

impl Suite {
    pub(super) fn table(self) -> Table {
        let mut table = Table::new(["id", "move", "expected", "solved"]);
        for row in self.rows {
            table.push([
                row.id.into(),
                row.played.into(),
                row.expected.into(),
                row.is_solved.into(),
            ]);
        }
        table
    }
}

impl Task for Suite {
    type Done = Option<Row>;

    fn work(&self, record: &Record, answers: &mut Answers<'_>) -> Option<Option<Row>> {
        let Record::Position(line) = record else {
            return Some(None);
        };
        let (position, test) = (&line.position, &line.test);
        let mut choice = None;
        if position.has_legal_move() {
            let answer = answers.get(&History::new(position.clone()), Goal::Best)?;
            choice = answer
                .best
                .moves(position)
                .next()
                .map(|played| (played, answer.best.score));
        }
        Some(Some(Row {
            id: test.id.clone().unwrap_or_else(|| position.to_string()),
            played: choice.map(|(played, _)| MoveStyle::SAN.text(position, played)),
            expected: test.expected(position),
            is_solved: choice.is_some_and(|(played, score)| test.is_solved(played, score)),
        }))
    }

    fn finish(&mut self, row: Option<Row>) -> Vec<u8> {
        self.rows.extend(row);
        Vec::new()
    }
}
