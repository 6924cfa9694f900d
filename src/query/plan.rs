//! Which games a program can select, as far as an index tells without reading them.
//!
//! The plan of a node bounds the games in which the node holds at some position. Whatever the index
//! cannot answer is unknown for all games, so a plan is never wrong, only wide.

use std::{collections::HashMap, io, ops::RangeInclusive};

use super::{
    board::{Changes, Men},
    comparison::Comparison,
    game_set::{Bounds, GameSet},
    positions::Rights,
    program::{Node, NodeId, Program, Test},
};
use crate::{
    board::{Color, Piece, Placement, Role, Square},
    fields::{FieldOptions, Record, View},
    record::{Item, Place},
    syntax::sniff::Notation,
};

/// Looking one position up costs about as much as reading this many games.
const GAMES_FOR_A_POSITION: usize = 32;
/// A list of this many positions is always looked up, since that takes no time to speak of.
const FEW_POSITIONS: usize = 64;

/// What an index knows about the main lines of some games of standard chess.
pub(crate) trait Catalogue {
    /// How many games there are.
    fn size(&self) -> usize;

    fn with_variations(&self) -> io::Result<GameSet>;

    /// The games with one of these numbers as records, if their numbers are known.
    fn numbered(&self, numbers: &[RangeInclusive<u64>]) -> io::Result<Option<GameSet>>;

    /// The games that have the tag with a value that fits, if its values are known.
    fn with_tag(
        &self,
        name: &str,
        fits: &mut dyn FnMut(&[u8]) -> bool,
    ) -> io::Result<Option<GameSet>>;

    /// The games in which the piece ever stands on the square.
    fn with_piece(&self, piece: Piece, square: Square) -> io::Result<GameSet>;

    /// At least the games that have these men on these squares at one time.
    fn may_have(&self, pattern: &Placement) -> io::Result<GameSet>;

    /// The games that ever have material that fits. `fits` gets the men on any squares.
    fn with_material(&self, fits: &dyn Fn(&Placement) -> bool) -> io::Result<GameSet>;

    /// The games that reach the board with rights that fit.
    fn reaching(&self, board: &Placement, fits: &dyn Fn(Rights) -> bool) -> io::Result<Bounds>;
}

/// Whether a plan may rule some games out.
pub(super) fn can_narrow(program: &Program) -> bool {
    program.nodes.iter().any(|node| match node {
        Node::OfTags(comparison) => comparison.of_one_tag().is_some(),
        Node::OfPosition(Test::Comparison(comparison), _) => is_of_material(comparison),
        Node::OfPosition(Test::HasPly { .. }, _) => false,
        Node::OfPosition(..) => true,
        _ => false,
    })
}

pub(super) fn plan(
    program: &Program,
    root: NodeId,
    in_variations: bool,
    catalogue: &dyn Catalogue,
) -> io::Result<Bounds> {
    let mut is_steady = Vec::new();
    for node in &program.nodes {
        is_steady.push(match node {
            Node::Constant(_) | Node::OfTags(_) | Node::OfFacts(_) | Node::Ever(_) => true,
            Node::Not(part) => is_steady[*part],
            Node::And(parts) | Node::Or(parts) => parts.iter().all(|&part| is_steady[part]),
            _ => false,
        });
    }
    let mut planner = Planner {
        program,
        catalogue,
        is_steady,
        unindexed: match in_variations {
            true => catalogue.with_variations()?,
            false => GameSet::none(catalogue.size()),
        },
        alternatives: HashMap::new(),
    };
    planner.somewhere(root, true)
}

struct Planner<'a> {
    program: &'a Program,
    catalogue: &'a dyn Catalogue,
    /// For each node, whether it has one value all through a line.
    is_steady: Vec<bool>,
    /// The games that have positions to search which the index does not know.
    unindexed: GameSet,
    /// The plans of `or` nodes. Nested flips share those, and would otherwise take exponential time.
    alternatives: HashMap<(NodeId, bool), Bounds>,
}

impl Planner<'_> {
    /// The games in which the node has this value at some position.
    fn somewhere(&mut self, id: NodeId, value: bool) -> io::Result<Bounds> {
        let size = self.catalogue.size();
        let steady = |holds: Bounds| if value { holds } else { holds.inverse() };
        Ok(match &self.program.nodes[id] {
            Node::Constant(truth) if *truth == value => Bounds::exactly(GameSet::all(size)),
            Node::Constant(_) => Bounds::exactly(GameSet::none(size)),
            Node::OfTags(comparison) => steady(self.of_tags(comparison)?),
            Node::Ever(part) => steady(self.somewhere(*part, true)?),
            Node::OfPosition(test, _) => {
                let Bounds { sure, possible } = self.of_position(test, value)?;
                Bounds {
                    sure: sure.without(&self.unindexed),
                    possible: possible.or(&self.unindexed),
                }
            }
            Node::Not(part) => self.somewhere(*part, !value)?,
            Node::And(parts) if value => self.all_at_once(parts, value)?,
            Node::And(parts) => self.any(parts, value)?,
            Node::Or(parts) => {
                if let Some(known) = self.alternatives.get(&(id, value)) {
                    return Ok(known.clone());
                }
                let bounds = match value {
                    true => self.any(parts, value)?,
                    false => self.all_at_once(parts, value)?,
                };
                self.alternatives.insert((id, value), bounds.clone());
                bounds
            }
            Node::Previous(part) | Node::Holds(part, _) | Node::Earlier(part) if value => {
                Bounds::at_most(self.somewhere(*part, true)?.possible)
            }
            Node::Previous(_) | Node::Holds(..) | Node::Earlier(_) | Node::OfFacts(_) => {
                Bounds::unknown(size)
            }
        })
    }

    fn any(&mut self, parts: &[NodeId], value: bool) -> io::Result<Bounds> {
        let mut bounds = Bounds::exactly(GameSet::none(self.catalogue.size()));
        for &part in parts {
            bounds = bounds.or(&self.somewhere(part, value)?);
        }
        Ok(bounds)
    }

    fn all_at_once(&mut self, parts: &[NodeId], value: bool) -> io::Result<Bounds> {
        let mut bounds = Bounds::exactly(GameSet::all(self.catalogue.size()));
        for &part in parts {
            if bounds.possible.count() > 0 {
                bounds = bounds.and(&self.somewhere(part, value)?);
            }
        }
        // Two parts that change may each have the value somewhere, and never at one position.
        let changing = parts.iter().filter(|&&part| !self.is_steady[part]);
        Ok(match changing.count() {
            0 | 1 => bounds,
            _ => Bounds::at_most(bounds.possible),
        })
    }

    fn of_tags(&self, comparison: &Comparison) -> io::Result<Bounds> {
        let found = match comparison.of_one_tag() {
            Some((name, mut fits)) => self.catalogue.with_tag(name, &mut fits)?,
            None => None,
        };
        Ok(found.map_or_else(|| Bounds::unknown(self.catalogue.size()), Bounds::exactly))
    }

    fn of_position(&self, test: &Test, value: bool) -> io::Result<Bounds> {
        let size = self.catalogue.size();
        let of_material = |holds: &dyn Fn(&Placement) -> bool| {
            let games = self.catalogue.with_material(&|men| holds(men) == value)?;
            Ok(Bounds::exactly(games))
        };
        match test {
            Test::Material(material) => of_material(&|men| material.holds(men)),
            Test::AnyMen(wanted) if wanted.depends_on() == Changes::MATERIAL => {
                of_material(&|men| wanted.on(men).is_any())
            }
            Test::Comparison(comparison) if is_of_material(comparison) => {
                // The comparison reads no field, so any record will do.
                let nothing = Item::Between {
                    text: &[],
                    notation: Notation::Pgn,
                    tokens: &[],
                    is_whole_input: false,
                };
                let record = Record::new(&nothing, Place::default());
                let view = View::new(&record, &FieldOptions::default());
                let fixed = comparison.fixed(&view, &mut Vec::new());
                of_material(&|men| comparison.holds(&fixed, &view, men, &mut Vec::new()))
            }
            Test::AnyMen(men) if value => Ok(Bounds::exactly(self.with_any(*men)?)),
            Test::Pattern(pattern) if value => {
                let mut men = Placement::EMPTY;
                for (piece, square) in pattern.men().iter().flat_map(each_man) {
                    men.put(square, piece.color(), piece.role());
                }
                Ok(Bounds::at_most(self.catalogue.may_have(&men)?))
            }
            Test::Move(pattern) if value => {
                let Some((role, squares)) = pattern.arrival() else {
                    return Ok(Bounds::unknown(size));
                };
                let [white, black] = Color::ALL.map(|color| {
                    self.with_any(Men {
                        color,
                        role: Some(role),
                        squares,
                    })
                });
                Ok(Bounds::at_most(white?.or(&black?)))
            }
            Test::Positions(set)
                if value && set.all().len() <= FEW_POSITIONS + size / GAMES_FOR_A_POSITION =>
            {
                let mut bounds = Bounds::exactly(GameSet::none(size));
                for wanted in set.all().filter(|wanted| wanted.may_be_standard()) {
                    let fits = |rights| wanted.fits(rights);
                    bounds = bounds.or(&self.catalogue.reaching(&wanted.placement(), &fits)?);
                }
                Ok(bounds)
            }
            _ => Ok(Bounds::unknown(size)),
        }
    }

    fn with_any(&self, men: Men) -> io::Result<GameSet> {
        let mut games = GameSet::none(self.catalogue.size());
        for (piece, square) in each_man(&men) {
            games = games.or(&self.catalogue.with_piece(piece, square)?);
        }
        Ok(games)
    }
}

fn is_of_material(comparison: &Comparison) -> bool {
    comparison.depends_on() == Changes::MATERIAL && comparison.operands().is_empty()
}

fn each_man(men: &Men) -> impl Iterator<Item = (Piece, Square)> {
    let roles = Role::ALL.into_iter();
    let roles = roles.filter(|&role| men.role.is_none_or(|wanted| wanted == role));
    roles.flat_map(|role| {
        let piece = Piece::new(men.color, role);
        men.squares.into_iter().map(move |square| (piece, square))
    })
}
