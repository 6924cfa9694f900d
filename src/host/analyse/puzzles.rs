//! Finding the positions after a mistake in which only one line wins.

use std::collections::HashSet;

use super::{
    pool::{Answers, all},
    read::Record,
    review::{self, Scored, judgement},
    search::{Answer, Goal, for_side},
    sink::Task,
};
use crate::{
    Color, Evaluation, Game, History, Move, NodeId, Position, Role,
    board::Identity,
    fields::quality::{Judgement, win_chance},
};

/// In centipawns. A solver who had this much before the mistake was winning already, and another
/// move that keeps this much is good too.
const GOOD: i64 = 150;
/// What each of the solver's moves has to keep.
const WINNING: i64 = 250;
/// How far the next best move has to lower the chance to win, out of 100.
const LEAST_GAP: f64 = 25.0;
/// What a line that is no mate has to gain, in pawns, besides what its first move simply takes.
const LEAST_GAIN: i32 = 2;
const MOST_MOVES: usize = 7;
/// The tags that say which game a puzzle is from.
const SOURCE_TAGS: [&str; 10] = [
    "Event", "Site", "Date", "Round", "White", "Black", "WhiteElo", "BlackElo", "GameURL", "Link",
];

#[derive(Default)]
pub(super) struct Puzzles {
    /// Whether the scores that a game has are ignored.
    pub(super) overwrites: bool,
    /// The starts of those that have been written.
    pub(super) starts: HashSet<Identity>,
}

impl Task for Puzzles {
    type Done = Vec<Game>;

    fn work(&self, record: &Record, answers: &mut Answers<'_>) -> Option<Vec<Game>> {
        let Record::Game(game) = record else {
            return Some(Vec::new());
        };
        let line = review::main_line(game, self.overwrites, answers)?;
        let chances = line
            .windows(2)
            .filter(|pair| gives_chance(&pair[0], &pair[1]));
        let solved =
            all(chances.map(|pair| Some((pair, solution(pair[1].history.position(), answers)?))))?;
        let mut solved = Vec::from_iter(solved.into_iter().filter(|(_, moves)| !moves.is_empty()));
        // Both players may overlook one tactic for several moves.
        solved.dedup_by_key(|(pair, moves)| (pair[1].history.position().turn(), moves[0]));
        let puzzles = solved
            .iter()
            .map(|(pair, moves)| puzzle(game, &pair[0], &pair[1], moves));
        Some(puzzles.collect())
    }

    fn finish(&mut self, mut puzzles: Vec<Game>) -> Vec<u8> {
        puzzles.retain(|puzzle| self.starts.insert(puzzle.start().identity()));
        String::from_iter(puzzles.iter().map(Game::to_string)).into_bytes()
    }
}

/// Whether the move between two positions is a mistake that turns the game for the other side.
fn gives_chance(before: &Scored, after: &Scored) -> bool {
    let position = after.history.position();
    let has = |scored: &Scored, least| {
        scored
            .score
            .is_some_and(|score| reaches(for_side(position.turn(), score), least))
    };
    matches!(
        judgement(before, after),
        Some(Judgement::Mistake | Judgement::Blunder)
    ) && !has(before, GOOD)
        && has(after, WINNING)
        && position.legal_moves().len() > 1
}

fn reaches(score: Evaluation, centipawns: i64) -> bool {
    match score {
        Evaluation::Centipawns(count) => count >= centipawns,
        Evaluation::MateIn(moves) => moves > 0,
    }
}

/// Whether the best move wins, and no other is good.
fn is_only_move(position: &Position, answer: &Answer) -> bool {
    let chance = |score| win_chance(score, Color::Black);
    reaches(answer.best.score, WINNING)
        && match &answer.second {
            Some(second) => {
                !reaches(second.score, GOOD)
                    && chance(answer.best.score) - chance(second.score) >= LEAST_GAP
            }
            None => position.legal_moves().len() == 1,
        }
}

/// The solver's only moves with the best replies, up to the last that mates or has won material.
/// It is empty if the position makes no puzzle.
fn solution(start: &Position, answers: &mut Answers<'_>) -> Option<Vec<Move>> {
    let solver = start.turn();
    let mut history = History::new(start.clone());
    let mut moves = Vec::new();
    let mut plies_worth_asking = 0;
    let mut gain_to_reach = LEAST_GAIN;
    for number in 1..=MOST_MOVES {
        let position = history.position().clone();
        let answer = answers.get(&history, Goal::TwoBest)?;
        let mut line = answer.best.moves(&position);
        let Some(played) = line.next().filter(|_| is_only_move(&position, &answer)) else {
            break;
        };
        if number == 1 {
            gain_to_reach += plain_gain(start, played);
        }
        history.apply(played);
        moves.push(played);
        if history.ending().is_some() {
            if history.position().is_won() {
                plies_worth_asking = moves.len();
            }
            break;
        }
        let reply = match line.next() {
            None => answers
                .get(&history, Goal::Best)?
                .best
                .moves(history.position())
                .next(),
            known => known,
        };
        let Some(reply) = reply else { break };
        history.apply(reply);
        // One move is no puzzle, and a move without an alternative is no end to one.
        let gain = balance(history.position(), solver) - balance(start, solver);
        let is_mating = matches!(answer.best.score, Evaluation::MateIn(_));
        if number > 1 && answer.second.is_some() && gain >= gain_to_reach && !is_mating {
            gain_to_reach = gain + LEAST_GAIN;
            plies_worth_asking = moves.len();
        }
        moves.push(reply);
        if history.ending().is_some() {
            break;
        }
    }
    moves.truncate(plies_worth_asking);
    Some(moves)
}

/// In pawns.
fn value(role: Role) -> i32 {
    match role {
        Role::Pawn => 1,
        Role::Knight | Role::Bishop => 3,
        Role::Rook => 5,
        Role::Queen => 9,
        Role::King => 0,
    }
}

/// How much more material `side` has.
fn balance(position: &Position, side: Color) -> i32 {
    let count = |color, role| position.pieces(color, role).into_iter().count() as i32;
    let terms = Role::ALL.map(|role| value(role) * (count(side, role) - count(!side, role)));
    terms.iter().sum()
}

/// What a move wins without any tactic, if both sides go on taking on its square while that pays.
fn plain_gain(position: &Position, played: Move) -> i32 {
    let (side, after) = (position.turn(), position.after(played));
    let replies = after.legal_moves().into_iter();
    let recaptures =
        replies.filter(|it| it.is_capture() && it.destination() == played.destination());
    let cheapest = recaptures.min_by_key(|reply| value(reply.role()));
    let price = cheapest.map_or(0, |reply| plain_gain(&after, reply));
    (balance(&after, side) - balance(position, side) - price).max(0)
}

fn puzzle(source: &Game, before: &Scored, after: &Scored, moves: &[Move]) -> Game {
    let mut puzzle = Game::new(after.history.position().clone());
    for name in SOURCE_TAGS {
        if let Some(value) = source.tag(name) {
            let value = value.replace(char::is_control, " ");
            puzzle
                .set_tag(name, &value)
                .expect("the tag is an ordinary one");
        }
    }
    let number = before.history.position().fullmove_number();
    let mistake = source.san(after.node).unwrap_or_default();
    let task = match puzzle.start().turn() {
        Color::White => format!("White to move, after {number}... {mistake}"),
        Color::Black => format!("Black to move, after {number}. {mistake}"),
    };
    let mut node = NodeId::START;
    puzzle
        .add_comment(node, &task)
        .expect("every game has a start");
    for &played in moves {
        node = puzzle
            .add_move(node, played)
            .expect("a solution has only legal moves");
    }
    puzzle
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_gain_is_what_is_taken_less_what_is_taken_back() {
        let position: Position = "6k1/8/2p1p3/1q1r4/n7/2N5/8/3Q2K1 w - - 0 1"
            .parse()
            .unwrap();
        for (san, gain) in [
            ("Nxb5", 6),
            ("Nxd5", 2),
            ("Nxa4", 3),
            ("Qxd5", 0),
            ("Kh1", 0),
        ] {
            assert_eq!(
                plain_gain(&position, position.parse_move(san).unwrap()),
                gain,
                "{san}"
            );
        }
    }
}
