//! The compiled form of queries: a list of nodes, each after those that it is made of.

use std::sync::Arc;

use super::{
    board::{Changes, Material, Men, Pattern},
    comparison::Comparison,
    error::Fault,
    moves::MovePattern,
    operand::{Operand, operands},
    positions::PositionSet,
    regexes::RegexBudget,
    search::Known,
};
use crate::fields::{Expected, Field, Needs};

pub(super) type NodeId = usize;

/// Something that holds at some positions and not at others.
#[derive(Clone, Debug)]
pub(super) enum Test {
    AnyMen(Men),
    Material(Material),
    Pattern(Pattern),
    Positions(Arc<PositionSet>),
    Move(MovePattern),
    /// Holds wherever the fields of a ply describe something: after any move and, for those that a
    /// position line has too, on such a line.
    HasPly {
        or_is_line: bool,
    },
    Comparison(Comparison),
}

impl Test {
    pub(super) fn depends_on(&self) -> Changes {
        match self {
            Test::AnyMen(men) => men.depends_on(),
            Test::Material(_) => Changes::MATERIAL,
            Test::Pattern(pattern) => pattern.depends_on(),
            Test::Positions(_) | Test::Move(_) | Test::HasPly { .. } => Changes::ALL,
            Test::Comparison(comparison) => comparison.depends_on(),
        }
    }

    /// `None` if it is the same either way.
    fn flipped(&self) -> Option<Test> {
        Some(match self {
            Test::AnyMen(men) => Test::AnyMen(men.flipped()),
            Test::Material(material) if material.flipped() == *material => return None,
            Test::Material(material) => Test::Material(material.flipped()),
            Test::Pattern(pattern) => Test::Pattern(pattern.flipped()),
            Test::Positions(set) => Test::Positions(Arc::new(set.flipped())),
            Test::Move(pattern) => Test::Move(pattern.flipped()),
            Test::HasPly { .. } => return None,
            Test::Comparison(comparison) => Test::Comparison(comparison.flipped()?),
        })
    }
}

#[derive(Clone, Debug)]
pub(super) enum Node {
    Constant(bool),
    /// Decided before any move is replayed.
    OfTags(Comparison),
    /// Decided once, after the replay.
    OfFacts(Comparison),
    /// With what it depends on.
    OfPosition(Test, Changes),
    Not(NodeId),
    And(Vec<NodeId>),
    Or(Vec<NodeId>),
    /// At the position before.
    Previous(NodeId),
    Holds(NodeId, u32),
    Earlier(NodeId),
    Ever(NodeId),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Program {
    pub(super) nodes: Vec<Node>,
    /// For each node, its counterpart under `flip` once that has been made. So nested flips at most
    /// double the program.
    counterparts: Vec<Option<NodeId>>,
    /// For each node, `DependsOnMoves` if it reads more of a record than its tags.
    pub(super) before_movetext: Vec<Known>,
    /// What all its fields need.
    pub(super) needs: Needs,
    /// Whether a test of positions reads the facts of the whole game, as `ply = plies` does.
    pub(super) needs_facts_first: bool,
    pub(super) fields: Vec<Field>,
    /// The rules under which the FENs of a query are read.
    pub(super) variant: crate::Variant,
    pub(super) regexes: RegexBudget,
    /// While a comparison is compiled for the second time: why the first time failed.
    refusal: Option<Box<crate::ParseError>>,
}

impl Program {
    /// The fields that a name stands for, of which any one has to meet a comparison.
    pub(super) fn operands(&self, name: &str) -> Result<Vec<Operand>, String> {
        let mut operands = operands(name)?;
        for operand in &mut operands {
            if let (Some(namesake), Some(_)) = (operand.field.namesake(), &self.refusal) {
                let mut field = namesake.clone();
                field.refusal.clone_from(&self.refusal);
                *operand = Operand::new(field);
            }
        }
        Ok(operands)
    }

    /// Compiles one comparison. `speed > 30` makes no sense of the built-in field, but does of a
    /// table's own column. So it is taken that way, and is an error only if no record has one.
    pub(super) fn with_builtins_or_tags(
        &mut self,
        compile: impl Fn(&mut Program) -> Result<NodeId, Fault>,
    ) -> Result<NodeId, Fault> {
        compile(self).or_else(|fault| {
            let error = crate::ParseError::new(fault.kind, fault.span.clone(), fault.cause.clone());
            self.refusal = Some(Box::new(error));
            let with_tags = compile(self);
            self.refusal = None;
            with_tags.map_err(|_| fault)
        })
    }

    pub(super) fn add(&mut self, node: Node) -> NodeId {
        let reads_more_than_tags = match &node {
            Node::OfTags(comparison) => {
                let operands = comparison.operands();
                !operands
                    .iter()
                    .all(|operand| operand.field.reads_only_tags())
            }
            _ => false,
        };
        self.before_movetext.push(if reads_more_than_tags {
            Known::DependsOnMoves
        } else {
            Known::NotAsked
        });
        self.nodes.push(node);
        self.counterparts.push(None);
        self.nodes.len() - 1
    }

    /// The fields that are compared as numbers or as dates.
    pub(super) fn expectations(&self) -> impl Iterator<Item = (&Field, Expected)> {
        self.nodes.iter().flat_map(|node| match node {
            Node::OfTags(comparison)
            | Node::OfFacts(comparison)
            | Node::OfPosition(Test::Comparison(comparison), _) => comparison.expectations(),
            _ => Vec::new(),
        })
    }

    pub(super) fn add_test(&mut self, test: Test) -> NodeId {
        let depends_on = test.depends_on();
        self.add(Node::OfPosition(test, depends_on))
    }

    pub(super) fn add_comparison(&mut self, comparison: Comparison) -> NodeId {
        let needs = comparison.needs();
        self.needs = self.needs | needs;
        self.fields.extend(
            comparison
                .operands()
                .iter()
                .map(|operand| operand.field.clone()),
        );
        if comparison.depends_on() != Changes::NONE {
            self.needs_facts_first |= needs.has(Needs::FACTS);
            self.add_test(Test::Comparison(comparison))
        } else if needs.has(Needs::FACTS) {
            self.add(Node::OfFacts(comparison))
        } else {
            self.add(Node::OfTags(comparison))
        }
    }

    pub(super) fn any(&mut self, parts: Vec<NodeId>) -> NodeId {
        match parts[..] {
            [only] => only,
            _ => self.add(Node::Or(parts)),
        }
    }

    /// Makes `!=` of `=`, and `!~` of `~`. `first_field` is the length that `fields` had before
    /// `positive` was compiled. A comparison of a ply's field never holds where there is no ply.
    pub(super) fn negation(&mut self, positive: NodeId, first_field: usize) -> NodeId {
        let negation = self.add(Node::Not(positive));
        let compared = self.fields[first_field..].iter();
        let of_ply = Vec::from_iter(compared.filter(|field| field.needs().has(Needs::PLY)));
        if of_ply.is_empty() {
            return negation;
        }
        // `promotion != "queen"` asks for a promotion to something else.
        if let Some(&promotion) = of_ply.iter().find(|field| field.name() == "promotion") {
            let promotes = Comparison::IsTrue(Operand::new(promotion.clone()));
            let promotes = self.add_comparison(promotes);
            return self.add(Node::And(vec![negation, promotes]));
        }
        let or_is_line = of_ply
            .iter()
            .all(|field| field.is_state_of_king() || field.namesake().is_some());
        let has_ply = self.add_test(Test::HasPly { or_is_line });
        self.add(Node::And(vec![negation, has_ply]))
    }

    /// The node, or the same with colours swapped and ranks mirrored.
    pub(super) fn either_way(&mut self, node: NodeId) -> NodeId {
        // The user did not name the other side's tags, so it is no slip if no record has them.
        let named = self.fields.len();
        let counterpart = self.flipped(node);
        self.fields.truncate(named);
        if counterpart == node {
            return node;
        }
        let either = self.add(Node::Or(vec![node, counterpart]));
        self.counterparts[either] = Some(either);
        either
    }

    fn flipped(&mut self, id: NodeId) -> NodeId {
        if let Some(counterpart) = self.counterparts[id] {
            return counterpart;
        }
        let mut node = self.nodes[id].clone();
        let counterpart = match &mut node {
            Node::Constant(_) => id,
            Node::OfTags(comparison) | Node::OfFacts(comparison) => comparison
                .flipped()
                .map_or(id, |flipped| self.add_comparison(flipped)),
            Node::OfPosition(test, _) => {
                test.flipped().map_or(id, |flipped| self.add_test(flipped))
            }
            Node::And(parts) | Node::Or(parts) => {
                let flipped: Vec<NodeId> = parts.iter().map(|&part| self.flipped(part)).collect();
                let old = std::mem::replace(parts, flipped);
                if old == *parts { id } else { self.add(node) }
            }
            Node::Not(part)
            | Node::Previous(part)
            | Node::Holds(part, _)
            | Node::Earlier(part)
            | Node::Ever(part) => {
                let flipped = self.flipped(*part);
                let old = std::mem::replace(part, flipped);
                if old == flipped { id } else { self.add(node) }
            }
        };
        self.counterparts[id] = Some(counterpart);
        self.counterparts[counterpart] = Some(id);
        counterpart
    }
}
