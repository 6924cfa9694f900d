//! From a parsed query to nodes: names are looked up, and types are checked.

use super::{
    arithmetic::{Sum, Term},
    comparison::{Comparison, Operator},
    error::Fault,
    functions::{FUNCTIONS, no_function},
    grammar::{self, Expression, Kind},
    operand::Operand,
    program::{Node, NodeId, Program, Test},
    types::{can_compare, has_slashes, is_number, may_be_number, meeting, takes_as_written},
};
use crate::{
    fields::{Field, number},
    syntax::{san, text::excerpt},
};

/// The search keeps a bit for each node and position.
const MAX_NODES: usize = 5000;

pub(super) fn compile(program: &mut Program, text: &str) -> Result<NodeId, Fault> {
    let expression = grammar::parse(text)?;
    let limit = program.nodes.len() + MAX_NODES;
    Compiler {
        program,
        text,
        limit,
    }
    .condition(&expression)
}

pub(super) fn fault<T>(at: &Expression, cause: impl Into<String>) -> Result<T, Fault> {
    Err(Fault::new(at.span.clone(), cause))
}

/// Gives a cause its place.
pub(super) fn at<T>(expression: &Expression, result: Result<T, String>) -> Result<T, Fault> {
    result.or_else(|cause| fault(expression, cause))
}

/// One side of a comparison.
enum Side {
    /// Any one of them has to meet it.
    Fields(Vec<Operand>),
    /// Text in quotes, or `true` or `false`.
    Text(String),
    /// Numbers alone, as they are written: `2500`, `180+2` or `2020.01.31`.
    Numerals(String),
    Sum,
}

pub(super) struct Compiler<'a> {
    pub(super) program: &'a mut Program,
    pub(super) text: &'a str,
    limit: usize,
}

impl Compiler<'_> {
    pub(super) fn condition(&mut self, expression: &Expression) -> Result<NodeId, Fault> {
        if self.program.nodes.len() > self.limit {
            return fault(
                expression,
                format!("a query may have at most {MAX_NODES} parts"),
            );
        }
        let node = match &expression.kind {
            Kind::Or(parts) => Node::Or(self.conditions(parts)?),
            Kind::And(parts) => Node::And(self.conditions(parts)?),
            Kind::Not(part) => Node::Not(self.condition(part)?),
            Kind::Compare(left, operator, right) => {
                let first_field = self.program.fields.len();
                let (text, limit) = (self.text, self.limit);
                let positive = self.program.with_builtins_or_tags(|program| {
                    Compiler {
                        program,
                        text,
                        limit,
                    }
                    .comparison(left, *operator, right)
                })?;
                if !operator.is_negative() {
                    return Ok(positive);
                }
                return Ok(self.program.negation(positive, first_field));
            }
            Kind::Men(men) => return Ok(self.program.add_test(Test::AnyMen(*men))),
            Kind::Call(name, arguments) if name != "tag" && name != "abs" => {
                return self.call(expression, name, arguments);
            }
            _ => return self.bare_value(expression),
        };
        Ok(self.program.add(node))
    }

    fn conditions(&mut self, parts: &[Expression]) -> Result<Vec<NodeId>, Fault> {
        parts.iter().map(|part| self.condition(part)).collect()
    }

    fn bare_value(&mut self, expression: &Expression) -> Result<NodeId, Fault> {
        let comparisons = match self.side(expression)? {
            Side::Fields(mut operands) => {
                if let Kind::Name(name) = &expression.kind
                    && san::lone_move(name.as_bytes()).is_some()
                {
                    let advice = format!("for the move, write moves(\"{name}\")");
                    operands[0].field.advice = Some(advice);
                }
                operands.into_iter().map(Comparison::IsTrue).collect()
            }
            Side::Text(word) if matches!(expression.kind, Kind::Name(_)) => {
                return Ok(self.program.add(Node::Constant(word == "true")));
            }
            Side::Text(_) => {
                return fault(expression, "text is no condition; compare a field with it");
            }
            Side::Numerals(_) | Side::Sum => {
                let sum = self.sum(expression)?;
                vec![
                    Comparison::Sum(sum.clone(), Operator::Less),
                    Comparison::Sum(sum, Operator::Greater),
                ]
            }
        };
        Ok(self.any(comparisons))
    }

    fn any(&mut self, comparisons: Vec<Comparison>) -> NodeId {
        let parts = comparisons
            .into_iter()
            .map(|comparison| self.program.add_comparison(comparison));
        let parts = parts.collect();
        self.program.any(parts)
    }

    fn side(&self, expression: &Expression) -> Result<Side, Fault> {
        let is_numeral = |term: &Expression| matches!(term.kind, Kind::Number(_));
        Ok(match &expression.kind {
            Kind::Text(text) => Side::Text(text.clone()),
            Kind::Name(name) if name == "true" || name == "false" => Side::Text(name.clone()),
            Kind::Name(name) => {
                if let Some((_, example, _)) = FUNCTIONS.iter().find(|(known, ..)| known == name) {
                    return fault(
                        expression,
                        format!("`{name}` is a function, as in {example}"),
                    );
                }
                let named = self.program.operands(name).map_err(|cause| {
                    cause.replace(&format!("tag:{name}"), &format!("tag(\"{name}\")"))
                });
                Side::Fields(at(expression, named)?)
            }
            Kind::Call(name, arguments) if name == "tag" => match &arguments[..] {
                [
                    Expression {
                        kind: Kind::Text(name),
                        ..
                    },
                ] if !name.is_empty() => Side::Fields(vec![Operand::new(Field::tag(name))]),
                _ => return fault(expression, "`tag` is written as in tag(\"My Tag\")"),
            },
            Kind::Number(digits) => Side::Numerals(digits.clone()),
            Kind::Sum(terms) if terms.iter().all(|(_, term)| is_numeral(term)) => Side::Numerals(
                self.text[expression.span.clone()]
                    .split_whitespace()
                    .collect(),
            ),
            Kind::Sum(_) | Kind::Product(_) | Kind::Men(_) => Side::Sum,
            Kind::Call(name, _) if name == "abs" => Side::Sum,
            Kind::Call(name, _) if FUNCTIONS.iter().all(|(known, ..)| known != name) => {
                return Err(no_function(expression, name));
            }
            _ => {
                return fault(
                    expression,
                    "this is a condition, and cannot be compared or calculated with",
                );
            }
        })
    }

    /// Without the `not` of a negative operator.
    fn comparison(
        &mut self,
        left: &Expression,
        operator: Operator,
        right: &Expression,
    ) -> Result<NodeId, Fault> {
        let query = self.text;
        let written =
            |side: &Expression| String::from_iter(query[side.span.clone()].split_whitespace());
        let comparisons = match (self.side(left)?, self.side(right)?) {
            (Side::Fields(operands), Side::Text(text)) => {
                meeting(operands, operator, &text, right, &mut self.program.regexes)?
            }
            (Side::Fields(operands), Side::Sum)
                if !operator.is_regex() && has_slashes(&operands[0].field, &written(right)) =>
            {
                let text = written(right);
                meeting(operands, operator, &text, right, &mut self.program.regexes)?
            }
            (Side::Sum, Side::Fields(operands))
                if !operator.is_regex() && has_slashes(&operands[0].field, &written(left)) =>
            {
                return self.comparison(right, operator.reversed(), left);
            }
            _ if operator.is_regex() => {
                return fault(
                    right,
                    "`~` goes between a field and a regular expression in double quotes",
                );
            }
            (Side::Text(text), Side::Fields(operands)) => meeting(
                operands,
                operator.reversed(),
                &text,
                left,
                &mut self.program.regexes,
            )?,
            (Side::Fields(operands), Side::Numerals(text))
                if takes_as_written(&operands[0].field, &text) =>
            {
                meeting(operands, operator, &text, right, &mut self.program.regexes)?
            }
            (Side::Numerals(text), Side::Fields(operands))
                if takes_as_written(&operands[0].field, &text) =>
            {
                meeting(
                    operands,
                    operator.reversed(),
                    &text,
                    left,
                    &mut self.program.regexes,
                )?
            }
            (Side::Fields(lefts), Side::Fields(mut rights))
                if !is_number(&lefts[0].field) && !is_number(&rights[0].field) =>
            {
                at(
                    right,
                    can_compare(&lefts[0].field, operator, &rights[0].field),
                )?;
                // `WhiteTeam = BlackTeam` is a fair question even where no game has teams.
                if let (Kind::Name(name), [only]) = (&right.kind, &mut rights[..])
                    && !name.starts_with("White")
                    && !name.starts_with("Black")
                {
                    let name = excerpt(name.as_bytes());
                    only.field.advice = Some(format!("text goes in double quotes: \"{name}\""));
                }
                let mut pairs = Vec::new();
                for left in &lefts {
                    for right in &rights {
                        pairs.push(Comparison::of_fields(left.clone(), operator, right.clone()));
                    }
                }
                pairs
            }
            _ => {
                let mut sum = self.sum(left)?;
                self.add_terms(&mut sum, -1.0, right)?;
                vec![Comparison::Sum(sum, operator)]
            }
        };
        Ok(self.any(comparisons))
    }

    fn sum(&self, expression: &Expression) -> Result<Sum, Fault> {
        let mut sum = Sum::default();
        self.add_terms(&mut sum, 1.0, expression)?;
        Ok(sum)
    }

    fn add_terms(&self, sum: &mut Sum, sign: f64, expression: &Expression) -> Result<(), Fault> {
        match &expression.kind {
            Kind::Sum(terms) => {
                for (own, term) in terms {
                    self.add_terms(sum, sign * own, term)?;
                }
            }
            Kind::Men(men) => sum.add(sign, Term::Men(*men)),
            Kind::Product(parts) => {
                let mut factors = Vec::new();
                for (factor, part) in parts {
                    factors.push((*factor, self.sum(part)?));
                }
                sum.add(sign, Term::Product(factors));
            }
            Kind::Call(name, arguments) if name == "abs" => match &arguments[..] {
                [number] => sum.add(sign, Term::Abs(self.sum(number)?)),
                _ => return fault(expression, "`abs` takes one number"),
            },
            Kind::Number(digits) => match number(digits) {
                Some(number) => sum.add_constant(sign * number),
                None => return fault(expression, "this is not a number"),
            },
            _ => match self.side(expression)? {
                Side::Fields(operands)
                    if operands.len() == 1 && may_be_number(&operands[0].field) =>
                {
                    sum.add(sign, Term::Field(operands[0].clone()));
                }
                _ => {
                    let written = excerpt(self.text[expression.span.clone()].as_bytes());
                    return fault(
                        expression,
                        format!("a number is needed here, and `{written}` is none"),
                    );
                }
            },
        }
        Ok(())
    }
}
