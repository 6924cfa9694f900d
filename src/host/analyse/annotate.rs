//! Adding scores, marks and better lines to a game, or operations to a position line.

use super::{
    players::{GameFigures, Players},
    pool::{Answers, all},
    read::{PositionRecord, Record},
    review::{self, judgement},
    search::{Goal, Line},
    sink::Task,
};
use crate::{
    Evaluation, Game, History, NodeId, Position,
    fields::quality::Judgement,
    write::{self, epd::Written, fen::FenStyle, san::MoveStyle},
};

/// A better line is cut here, unless it leads to a mate.
const LINE_PLIES: usize = 8;
/// In EPD, the `ce` of a side that is mated. Each ply until the mate adds one.
const MATED: i64 = -32_767;

pub(super) struct Annotator {
    pub(super) overwrites: bool,
    /// What the engine calls itself.
    pub(super) engine: String,
    pub(super) players: Players,
}

impl Task for Annotator {
    type Done = (Vec<u8>, Option<GameFigures>);

    fn work(&self, record: &Record, answers: &mut Answers<'_>) -> Option<Self::Done> {
        Some(match record {
            Record::Game(game) => {
                let (annotated, figures) = self.game(game, answers)?;
                (annotated.to_string().into_bytes(), Some(figures))
            }
            Record::Position(line) => (self.position(line, answers)?, None),
        })
    }

    fn finish(&mut self, (text, figures): Self::Done) -> Vec<u8> {
        if let Some(figures) = figures {
            self.players.add(figures);
        }
        text
    }
}

impl Annotator {
    fn game(&self, game: &Game, answers: &mut Answers<'_>) -> Option<(Game, GameFigures)> {
        let line = review::main_line(game, self.overwrites, answers)?;
        let judged = line
            .windows(2)
            .filter_map(|pair| Some((pair, judgement(&pair[0], &pair[1])?)));
        let judged = all(judged.map(|(pair, judgement)| {
            Some((
                &pair[0],
                pair[1].node,
                judgement,
                answers.get(&pair[0].history, Goal::Best)?,
            ))
        }))?;

        let mut annotated = game.clone();
        let mut figures = GameFigures::of(game, &line);
        for after in line.iter().skip(1).filter(|after| after.is_new) {
            annotated.set_evaluation(after.node, after.score);
        }
        for (before, node, judgement, answer) in judged {
            let position = before.history.position();
            // A score may fall after the engine's own choice, since the next search sees further.
            if answer.best.moves(position).next() != game.played(node) {
                figures.count(position.turn(), judgement);
                mark(&mut annotated, node, judgement);
                add_line(&mut annotated, before.node, position, &answer.best);
            }
        }
        if game.tag("Annotator").is_none() && !self.engine.is_empty() && annotated != *game {
            // A name that no tag can hold is left out.
            let _ = annotated.set_tag("Annotator", &self.engine);
        }
        Some((annotated, figures))
    }

    fn position(&self, line: &PositionRecord, answers: &mut Answers<'_>) -> Option<Vec<u8>> {
        let (position, mut operations) = (&line.position, line.operations.clone());
        let has = |opcode: &str| {
            line.operations
                .iter()
                .any(|it| it.opcode() == opcode.as_bytes())
        };
        let wants_score = self.overwrites || !(has("ce") || has("dm"));
        // The predicted move has to agree with the predicted variation.
        let wants_move = self.overwrites || !(has("pm") || has("pv"));
        if position.has_legal_move() && (wants_score || wants_move) {
            let answer = answers.get(&History::new(position.clone()), Goal::Best)?;
            let moves = sans(position, &answer.best);
            let mut new = Vec::new();
            if wants_score {
                new.push(match answer.best.score {
                    Evaluation::Centipawns(count) => ("ce", count.to_string()),
                    Evaluation::MateIn(moves @ 1..) => ("dm", moves.to_string()),
                    Evaluation::MateIn(moves) => ("ce", (MATED - 2 * moves).to_string()),
                });
            }
            if wants_move {
                new.extend(moves.first().map(|first| ("pm", first.clone())));
            }
            if self.overwrites && has("pv") {
                new.push(("pv", moves.join(" ")));
            }
            if self.overwrites || (wants_score && !has("acd")) {
                new.push(("acd", answer.best.depth.to_string()));
            }
            if self.overwrites {
                let outdated: [&[u8]; 7] = [b"ce", b"dm", b"pm", b"pv", b"acd", b"acn", b"acs"];
                operations.retain(|operation| !outdated.contains(&operation.opcode()));
            }
            for (opcode, operands) in new {
                let mut operation = Written::new(opcode.as_bytes());
                operation.operand().extend_from_slice(operands.as_bytes());
                operations.push(operation);
            }
        }
        let mut text = Vec::new();
        let style = FenStyle::default().unambiguous(position);
        write::epd::with_counters(&mut text, position, style, operations);
        text.push(b'\n');
        Some(text)
    }
}

/// A mark from `!` to `?!` that the move has already is somebody's own opinion, and stays alone.
fn mark(game: &mut Game, node: NodeId, judgement: Judgement) {
    let nag = match judgement {
        Judgement::Inaccuracy => 6,
        Judgement::Mistake => 2,
        Judgement::Blunder => 4,
    };
    if !game.nags(node).any(|nag| (1..=6).contains(&nag)) {
        game.add_nag(node, nag)
            .expect("the node is a move of this game");
    }
}

/// Adds `line` after `node`, unless a variation there starts with the same move.
fn add_line(game: &mut Game, mut node: NodeId, position: &Position, line: &Line) {
    let first = line.moves(position).next();
    if game
        .next_moves(node)
        .into_iter()
        .any(|next| game.played(next) == first)
    {
        return;
    }
    let plies = match line.score {
        Evaluation::MateIn(1..) => usize::MAX,
        _ => LINE_PLIES,
    };
    for played in line.moves(position).take(plies) {
        node = game
            .add_move(node, played)
            .expect("a line has only legal moves");
    }
}

fn sans(start: &Position, line: &Line) -> Vec<String> {
    let mut position = start.clone();
    Vec::from_iter(line.moves(start).map(|played| {
        let san = MoveStyle::SAN.text(&position, played);
        position.apply(played);
        san
    }))
}
