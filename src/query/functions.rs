//! The functions of the language, and the nodes that each is compiled to.

use std::sync::Arc;

use super::{
    board::{Material, Pattern},
    compile::{Compiler, at, fault},
    error::Fault,
    flip,
    grammar::{Expression, Kind},
    moves::MovePattern,
    positions::{PositionSet, Wanted},
    program::{Node, NodeId, Test},
};
use crate::{
    record::ReadOptions,
    syntax::{fen, similar::did_you_mean, text::excerpt},
};

const NO_PATTERN: &str =
    "a pattern is the board of a FEN alone: eight ranks of eight squares, separated by `/`";

/// `moves` nests a node for each ply.
const MAX_MOVES: usize = 200;

/// Each function, with an example of its use and its meaning.
pub(super) const FUNCTIONS: [(&str, &str, &str); 10] = [
    (
        "material",
        "material(\"KRP*vKR\")",
        "Exactly these men. * is any number of that kind, or none",
    ),
    (
        "position",
        "position(\"FEN\")",
        "That position. Fields left off the end match anything",
    ),
    (
        "pattern",
        "pattern(\"8/8/p7/8/8/1B3N2/8/8\")",
        "At least these men on these squares",
    ),
    (
        "moves",
        "moves(\"Bxh7 Kxh7 ?\")",
        "The last plies. Only what is written must fit; ? is any ply",
    ),
    (
        "holds",
        "holds(QUERY, 4)",
        "Here and at the 3 positions before",
    ),
    (
        "earlier",
        "earlier(QUERY)",
        "At some position before this one",
    ),
    ("ever", "ever(QUERY)", "Anywhere in the line"),
    (
        "flip",
        "flip(QUERY)",
        "As written, or with all colours swapped and ranks mirrored",
    ),
    (
        "abs",
        "abs(WhiteElo - BlackElo)",
        "A number without its sign",
    ),
    ("tag", "tag(\"My Tag\")", "A tag or an opcode of any name"),
];

impl Compiler<'_> {
    pub(super) fn call(
        &mut self,
        call: &Expression,
        name: &str,
        arguments: &[Expression],
    ) -> Result<NodeId, Fault> {
        let Some((_, example, _)) = FUNCTIONS.iter().find(|(known, ..)| *known == name) else {
            return Err(no_function(call, name));
        };
        let node = match (name, arguments) {
            ("flip", [query]) => {
                let first_field = self.program.fields.len();
                let inner = self.condition(query)?;
                let mut fields = self.program.fields[first_field..].iter();
                if let Some(field) = fields.find(|field| flip::is_impossible(field)) {
                    let name = field.name();
                    let cause =
                        format!("`flip` cannot swap the colours in `{name}`; ask for it outside");
                    return fault(query, cause);
                }
                return Ok(self.program.either_way(inner));
            }
            ("earlier", [query]) => Node::Earlier(self.condition(query)?),
            ("ever", [query]) => Node::Ever(self.condition(query)?),
            ("holds", [query, count]) => match self.text[count.span.clone()].parse() {
                Ok(positions @ 1..) => Node::Holds(self.condition(query)?, positions),
                _ => return fault(count, "the number of positions is a whole number from 1"),
            },
            (
                "material" | "position" | "pattern" | "moves",
                [
                    argument @ Expression {
                        kind: Kind::Text(text),
                        ..
                    },
                ],
            ) => {
                return at(argument, self.text_function(name, text));
            }
            _ => return fault(call, format!("`{name}` is written as in {example}")),
        };
        Ok(self.program.add(node))
    }

    fn text_function(&mut self, name: &str, text: &str) -> Result<NodeId, String> {
        let test = match name {
            "material" => Test::Material(Material::parse(text)?),
            "pattern" => match fen::parse(format!("{} w - -", text.trim()).as_bytes()) {
                Ok(fen) if !text.trim().contains(' ') => {
                    Test::Pattern(Pattern::new(&fen.setup.placement))
                }
                _ => return Err(NO_PATTERN.to_owned()),
            },
            "position" => {
                let options = ReadOptions {
                    variant: self.program.variant,
                    ..ReadOptions::default()
                };
                let chess960 = ReadOptions {
                    chess960: true,
                    ..options
                };
                let wanted = Wanted::parse(text, options)
                    .or_else(|cause| Wanted::parse(text, chess960).map_err(|_| cause))?;
                Test::Positions(Arc::new(PositionSet::new([wanted])))
            }
            _ => return self.moves(text),
        };
        Ok(self.program.add_test(test))
    }

    /// The last move here, and all before it at the previous position.
    fn moves(&mut self, text: &str) -> Result<NodeId, String> {
        let patterns = MovePattern::parse_all(text)?;
        if patterns.len() > MAX_MOVES {
            return Err(format!("`moves` takes at most {MAX_MOVES} plies"));
        }
        let mut so_far = self.program.add_test(Test::Move(patterns[0]));
        for pattern in &patterns[1..] {
            let before = self.program.add(Node::Previous(so_far));
            let last = self.program.add_test(Test::Move(*pattern));
            so_far = self.program.add(Node::And(vec![before, last]));
        }
        Ok(so_far)
    }
}

pub(super) fn no_function(call: &Expression, name: &str) -> Fault {
    let names = FUNCTIONS.map(|(name, ..)| name);
    let mut hint = did_you_mean(name, names);
    if hint.is_empty() {
        hint = format!("; there are {}", names.join(", "));
    }
    let cause = format!("there is no function `{}`{hint}", excerpt(name.as_bytes()));
    Fault::new(call.span.start..call.span.start + name.len(), cause)
}
