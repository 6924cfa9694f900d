//! Tests of the values of fields.

use std::cmp::Ordering;

use regex::Regex;

use super::{
    arithmetic::{Sum, is_zero},
    board::Changes,
    operand::Operand,
    regexes::RegexBudget,
};
use crate::{
    board::Placement,
    fields::{Expected, Field, Needs, Scale, Target, View},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Matches,
    NotMatches,
}

impl Operator {
    /// `!=` and `!~` are compiled as the `not` of `=` and `~`, so they hold for an absent value.
    /// `Program::negation` has the exception.
    pub(super) fn is_negative(self) -> bool {
        matches!(self, Operator::NotEqual | Operator::NotMatches)
    }

    pub(super) fn is_regex(self) -> bool {
        matches!(self, Operator::Matches | Operator::NotMatches)
    }

    pub(super) fn is_ordered(self) -> bool {
        !self.is_regex() && !matches!(self, Operator::Equal | Operator::NotEqual)
    }

    /// For the same comparison with its sides exchanged.
    pub(super) fn reversed(self) -> Operator {
        match self {
            Operator::Less => Operator::Greater,
            Operator::LessOrEqual => Operator::GreaterOrEqual,
            Operator::Greater => Operator::Less,
            Operator::GreaterOrEqual => Operator::LessOrEqual,
            other => other,
        }
    }

    /// Without the `not` of a negative operator.
    #[inline]
    pub(super) fn accepts(self, order: Option<Ordering>) -> bool {
        order.is_some_and(|order| match self {
            Operator::Less => order.is_lt(),
            Operator::LessOrEqual => order.is_le(),
            Operator::Greater => order.is_gt(),
            Operator::GreaterOrEqual => order.is_ge(),
            _ => order.is_eq(),
        })
    }
}

/// What a value has to meet.
#[derive(Clone, Debug)]
pub(super) enum Check {
    Regex(Regex),
    Order(Operator, Target),
}

impl Check {
    pub(super) fn new(
        field: &Field,
        operator: Operator,
        text: &str,
        regexes: &mut RegexBudget,
    ) -> Result<Check, String> {
        if !operator.is_regex() {
            return Check::of_order(field, operator, text);
        }
        if matches!(field.scale(), Scale::Boolean) {
            return Err(format!("`{}` is true or false, and no text", field.name()));
        }
        regexes.compile(text).map(Check::Regex)
    }

    fn of_order(field: &Field, operator: Operator, text: &str) -> Result<Check, String> {
        let target = Target::parse(field.name(), &field.scale(), text, operator.is_ordered())?;
        Ok(Check::Order(operator, target))
    }

    pub(super) fn accepts(&self, found: &[u8]) -> bool {
        let found = String::from_utf8_lossy(found);
        match self {
            Check::Regex(regex) => regex.is_match(&found),
            Check::Order(operator, target) => operator.accepts(target.compare(&found)),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) enum Comparison {
    /// A bare field.
    IsTrue(Operand),
    Meets(Operand, Check),
    /// Two fields as text. If only one is of a ply, it is the first.
    Fields(Operand, Operator, Operand),
    /// The sum against zero.
    Sum(Sum, Operator),
}

/// The part of a comparison that is the same for a whole record, and so is worked out once.
#[derive(Clone, Debug, Default)]
pub(super) enum Fixed {
    /// There is no such part, or it is absent.
    #[default]
    Nothing,
    Sum(f64),
    Check(Check),
}

fn is_of_ply(operand: &Operand) -> bool {
    operand.field.needs().has(Needs::PLY)
}

impl Comparison {
    pub(super) fn of_fields(left: Operand, operator: Operator, right: Operand) -> Comparison {
        if is_of_ply(&right) && !is_of_ply(&left) {
            Comparison::Fields(right, operator.reversed(), left)
        } else {
            Comparison::Fields(left, operator, right)
        }
    }

    pub(super) fn operands(&self) -> Vec<&Operand> {
        match self {
            Comparison::IsTrue(operand) | Comparison::Meets(operand, _) => vec![operand],
            Comparison::Fields(left, _, right) => vec![left, right],
            Comparison::Sum(sum, _) => sum.operands(),
        }
    }

    /// If it holds just for some values of one tag of a game: the tag, and the test of a value.
    pub(super) fn of_one_tag(&self) -> Option<(&str, impl Fn(&[u8]) -> bool)> {
        let Comparison::Meets(operand, check) = self else {
            return None;
        };
        let name = operand.field.tag_name()?;
        Some((name, |value: &[u8]| operand.tag_meets(check, value)))
    }

    /// A test of equality with a number is often one of text, as with an identifier.
    pub(super) fn expectations(&self) -> Vec<(&Field, Expected)> {
        let expected = match self {
            Comparison::Sum(..) => Expected::Number,
            Comparison::Meets(_, Check::Order(_, Target::Date(_))) => Expected::Date,
            Comparison::Meets(_, Check::Order(operator, Target::Number(_)))
                if operator.is_ordered() =>
            {
                Expected::Number
            }
            _ => return Vec::new(),
        };
        let operands = self.operands().into_iter();
        operands.map(|operand| (&operand.field, expected)).collect()
    }

    pub(super) fn needs(&self) -> Needs {
        let each = self
            .operands()
            .into_iter()
            .map(|operand| operand.field.needs());
        each.fold(Needs::NOTHING, |all, needs| all | needs)
    }

    /// Nothing, if it is the same at every position.
    pub(super) fn depends_on(&self) -> Changes {
        match self {
            _ if self.needs().has(Needs::PLY) => Changes::ALL,
            Comparison::Sum(sum, _) => sum.depends_on(),
            _ => Changes::NONE,
        }
    }

    /// `None` if it is the same either way.
    pub(super) fn flipped(&self) -> Option<Comparison> {
        let mut flipped = self.clone();
        let is_changed = match &mut flipped {
            Comparison::IsTrue(operand) | Comparison::Meets(operand, _) => operand.flip(),
            Comparison::Fields(left, _, right) => left.flip() | right.flip(),
            Comparison::Sum(sum, _) => sum.flip(),
        };
        is_changed.then_some(flipped)
    }

    pub(super) fn fixed(&self, view: &View<'_>, scratch: &mut Vec<u8>) -> Fixed {
        match self {
            Comparison::Fields(left, operator, right) if !is_of_ply(right) => {
                check_from(left, *operator, right, view, scratch)
                    .map_or(Fixed::Nothing, Fixed::Check)
            }
            Comparison::Sum(sum, _) => sum
                .fixed_part(view, scratch)
                .map_or(Fixed::Nothing, Fixed::Sum),
            _ => Fixed::Nothing,
        }
    }

    /// For a comparison that is the same at every position.
    pub(super) fn holds_for_record(&self, view: &View<'_>, scratch: &mut Vec<u8>) -> bool {
        let fixed = self.fixed(view, scratch);
        self.holds(&fixed, view, &Placement::EMPTY, scratch)
    }

    pub(super) fn holds(
        &self,
        fixed: &Fixed,
        view: &View<'_>,
        board: &Placement,
        scratch: &mut Vec<u8>,
    ) -> bool {
        match (self, fixed) {
            (Comparison::IsTrue(operand), _) => operand.is_true(view, scratch),
            (Comparison::Meets(operand, check), _)
            | (Comparison::Fields(operand, ..), Fixed::Check(check)) => {
                operand.meets(check, view, scratch)
            }
            (Comparison::Fields(left, operator, right), _) if is_of_ply(right) => {
                check_from(left, *operator, right, view, scratch)
                    .is_some_and(|check| left.meets(&check, view, scratch))
            }
            (Comparison::Sum(sum, operator), Fixed::Sum(fixed)) => {
                let Some(changing) = sum.changing_part(view, board, scratch) else {
                    return false;
                };
                let total = fixed + changing;
                let total = if is_zero(total) { 0.0 } else { total };
                operator.accepts(total.partial_cmp(&0.0))
            }
            _ => false,
        }
    }
}

/// The check that `left` has to meet, with the present value of `right`.
fn check_from(
    left: &Operand,
    operator: Operator,
    right: &Operand,
    view: &View<'_>,
    scratch: &mut Vec<u8>,
) -> Option<Check> {
    Check::of_order(&left.field, operator, &right.text(view, scratch)?).ok()
}
