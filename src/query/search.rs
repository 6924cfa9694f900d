//! Running a program on one record, in three stages: the tags, the replay, and then the
//! connectives.
//!
//! The replay only notes where each test holds. The connectives then work on whole lines of bits,
//! so they take time in proportion to the game however they nest.

use super::{
    board::{Changes, Men},
    comparison::Fixed,
    program::{Node, NodeId, Program, Test},
    truth::{Lines, Truth},
};
use crate::{
    board::{Placement, Position},
    fields::{GameFacts, Needs, Trail, View},
    record::Item,
    replay::{LineFault, Ply, Visitor},
};

/// What the tags say of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Known {
    /// Its value does not matter.
    NotAsked,
    /// At every position.
    Always,
    Never,
    DependsOnMoves,
}

impl From<bool> for Known {
    fn from(truth: bool) -> Known {
        if truth { Known::Always } else { Known::Never }
    }
}

/// What the tags say of each node that matters to `root`. `known` is what is settled already.
pub(super) fn screen(
    program: &Program,
    root: NodeId,
    view: &View<'_>,
    known: Vec<Known>,
) -> Vec<Known> {
    let mut screening = Screening {
        program,
        view,
        known,
        scratch: Vec::new(),
    };
    screening.decide(root);
    screening.known
}

struct Screening<'a> {
    program: &'a Program,
    view: &'a View<'a>,
    known: Vec<Known>,
    scratch: Vec<u8>,
}

impl Screening<'_> {
    fn decide(&mut self, id: NodeId) -> Known {
        if self.known[id] != Known::NotAsked {
            return self.known[id];
        }
        self.known[id] = match &self.program.nodes[id] {
            Node::Constant(truth) => Known::from(*truth),
            Node::OfTags(comparison) => {
                Known::from(comparison.holds_for_record(self.view, &mut self.scratch))
            }
            Node::OfFacts(_) | Node::OfPosition(..) => Known::DependsOnMoves,
            Node::Not(part) => match self.decide(*part) {
                Known::Always => Known::Never,
                Known::Never => Known::Always,
                other => other,
            },
            Node::And(parts) => self.join(parts, Known::Never, Known::Always),
            Node::Or(parts) => self.join(parts, Known::Always, Known::Never),
            Node::Ever(part) => self.decide(*part),
            Node::Previous(part) | Node::Holds(part, _) | Node::Earlier(part) => {
                match self.decide(*part) {
                    Known::Never => Known::Never,
                    _ => Known::DependsOnMoves,
                }
            }
        };
        self.known[id]
    }

    /// One part that is `decisive` settles the whole, and parts that are `neutral` do not count.
    fn join(&mut self, parts: &[NodeId], decisive: Known, neutral: Known) -> Known {
        let mut whole = neutral;
        for &part in parts {
            match self.decide(part) {
                known if known == decisive => return decisive,
                Known::DependsOnMoves => whole = Known::DependsOnMoves,
                _ => {}
            }
        }
        whole
    }
}

/// A test that is being run on a game.
struct Running<'a> {
    test: &'a Test,
    depends_on: Changes,
    node: NodeId,
    fixed: Fixed,
    /// At the latest position.
    holds: bool,
}

/// As `Running`, for the commonest test. It is so cheap that a choice among tests would cost more.
struct RunningMen {
    men: Men,
    node: NodeId,
    holds: bool,
}

pub(super) struct Search<'a> {
    program: &'a Program,
    known: Vec<Known>,
    view: View<'a>,
    running: Vec<Running<'a>>,
    /// What some test depends on. Other moves need no look.
    depends_on: Changes,
    running_men: Vec<RunningMen>,
    men_depend_on: Changes,
    in_variations: bool,
    /// Only if a field or the variations need it.
    trail: Option<Trail>,
    lines: Lines,
    /// During the replay, a set bit is a position at which a test changes its value.
    truth: Truth,
    scratch: Vec<u8>,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        program: &'a Program,
        known: Vec<Known>,
        view: View<'a>,
        in_variations: bool,
    ) -> Search<'a> {
        let mut scratch = Vec::new();
        let (mut running, mut running_men) = (Vec::new(), Vec::new());
        let (mut all, mut men_depend_on) = (Changes::NONE, Changes::NONE);
        for (node, kind) in program.nodes.iter().enumerate() {
            let (Node::OfPosition(test, depends_on), Known::DependsOnMoves) = (kind, known[node])
            else {
                continue;
            };
            if let Test::AnyMen(men) = *test {
                men_depend_on = men_depend_on.with(*depends_on);
                let holds = false;
                running_men.push(RunningMen { men, node, holds });
                continue;
            }
            let fixed = match test {
                Test::Comparison(comparison) => comparison.fixed(&view, &mut scratch),
                _ => Fixed::Nothing,
            };
            all = all.with(*depends_on);
            running.push(Running {
                test,
                depends_on: *depends_on,
                node,
                fixed,
                holds: false,
            });
        }
        let most_positions = match view.record.item {
            Item::Game(game) => 1 + game.syntax.tokens.len(),
            _ => 1,
        };
        Search {
            program,
            known,
            view,
            running,
            depends_on: all,
            running_men,
            men_depend_on,
            in_variations,
            trail: (in_variations || program.needs.has(Needs::PLY))
                .then(|| Trail::new(program.needs)),
            lines: Lines::new(in_variations),
            truth: Truth::new(program.nodes.len(), most_positions),
            scratch,
        }
    }

    /// Tests the position before any move.
    pub(super) fn start(&mut self, position: &Position) {
        self.test_men(position.placement());
        for running in &mut self.running {
            if holds(running, &self.view, position, None, &mut self.scratch) {
                running.holds = true;
                self.truth.set(running.node, 0);
            }
        }
    }

    #[inline(always)]
    fn test_men(&mut self, board: &Placement) {
        for running in &mut self.running_men {
            if running.men.on(board).is_any() != running.holds {
                running.holds = !running.holds;
                self.truth.set(running.node, self.lines.positions - 1);
            }
        }
    }

    #[inline(never)]
    fn test(&mut self, ply: &Ply, changes: Changes) {
        let with_ply;
        let mut view = &self.view;
        if let (Some(trail), Item::Game(game)) = (&mut self.trail, view.record.item) {
            let step = trail.advance(view.record, game, ply);
            self.lines.note_parent(step.parent);
            with_ply = View {
                ply: Some((ply, step)),
                ..*view
            };
            view = &with_ply;
        }
        for running in &mut self.running {
            if running.depends_on.touch(changes)
                && holds(running, view, &ply.after, Some(ply), &mut self.scratch) != running.holds
            {
                running.holds = !running.holds;
                self.truth.set(running.node, self.lines.positions - 1);
            }
        }
    }

    /// A bit for each position that was visited, which is set if `root` holds there.
    pub(super) fn finish(mut self, root: NodeId, facts: Option<&GameFacts<'_>>) -> Vec<u64> {
        let view = View { facts, ..self.view };
        let (truth, lines) = (&mut self.truth, &self.lines);
        truth.limit(lines.positions);
        for (id, node) in self.program.nodes.iter().enumerate() {
            match (self.known[id], node) {
                (Known::NotAsked | Known::Never, _) | (_, Node::Constant(false)) => {}
                (Known::Always, _) | (_, Node::Constant(true)) => truth.fill(id),
                (_, Node::OfTags(comparison) | Node::OfFacts(comparison)) => {
                    if comparison.holds_for_record(&view, &mut self.scratch) {
                        truth.fill(id);
                    }
                }
                (_, Node::OfPosition(..)) => truth.accumulate_changes(id),
                (_, Node::Not(part)) => {
                    truth.fill(id);
                    truth.combine(id, *part, |all, part| all & !part);
                }
                (_, Node::And(parts)) => {
                    truth.fill(id);
                    parts
                        .iter()
                        .for_each(|&part| truth.combine(id, part, |all, part| all & part));
                }
                (_, Node::Or(parts)) => parts
                    .iter()
                    .for_each(|&part| truth.combine(id, part, |any, part| any | part)),
                (_, Node::Previous(part)) => truth.previous(id, *part, lines),
                (_, Node::Holds(part, count)) => truth.holds(id, *part, *count, lines),
                (_, Node::Earlier(part)) => truth.earlier(id, *part, lines),
                (_, Node::Ever(part)) => truth.ever(id, *part, lines),
            }
        }
        self.truth.into_row(root)
    }
}

impl Visitor for Search<'_> {
    #[inline(always)]
    fn ply(&mut self, ply: &Ply) {
        if ply.depth > 0 && !self.in_variations {
            return;
        }
        self.lines.positions += 1;
        // A variation jumps to a position that may differ in any way from the last.
        let changes = if self.in_variations {
            Changes::ALL
        } else {
            Changes::of(ply)
        };
        if self.men_depend_on.touch(changes) {
            self.test_men(ply.after.placement());
        }
        if self.depends_on.touch(changes) || self.trail.is_some() {
            self.test(ply, changes);
        }
    }

    fn fault(&mut self, _: LineFault, _: usize, _: usize, depth: usize, _: &Position) {
        if depth > 0 && self.in_variations {
            self.view.record.has_broken_variation.set(true);
        }
    }
}

#[inline(always)]
fn holds(
    running: &Running<'_>,
    view: &View<'_>,
    position: &Position,
    ply: Option<&Ply>,
    scratch: &mut Vec<u8>,
) -> bool {
    let board = position.placement();
    match running.test {
        Test::AnyMen(men) => men.on(board).is_any(),
        Test::Material(material) => material.holds(board),
        Test::Pattern(pattern) => pattern.holds(board),
        Test::Positions(set) => set.has(position),
        Test::Move(pattern) => ply.is_some_and(|ply| pattern.matches(ply)),
        Test::HasPly { or_is_line } => {
            ply.is_some() || (*or_is_line && matches!(view.record.item, Item::Position(_)))
        }
        Test::Comparison(comparison) => comparison.holds(&running.fixed, view, board, scratch),
    }
}
