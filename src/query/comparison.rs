//! Tests of the values of fields.

use std::cmp::Ordering;

use regex::Regex;

use super::board::{Changes, Men};
use crate::{
    board::Placement,
    fields::{Field, FieldType, Needs, Scale, Target, Value, View, number},
    record::Item,
    syntax::text::decode,
    write,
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
    fn accepts(self, order: Option<Ordering>) -> bool {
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
    pub(super) fn new(field: &Field, operator: Operator, text: &str) -> Result<Check, String> {
        if !operator.is_regex() {
            let target = Target::parse(field.name(), &field.scale(), text, operator.is_ordered())?;
            return Ok(Check::Order(operator, target));
        }
        if matches!(field.scale(), Scale::Boolean) {
            return Err(format!("`{}` is true or false, and no text", field.name()));
        }
        Regex::new(text).map(Check::Regex).map_err(|error| {
            // The lines before the last repeat the expression.
            let error = error.to_string();
            let cause = error.lines().last().unwrap_or_default();
            format!(
                "this is no regular expression: {}",
                cause.trim_start_matches("error: ")
            )
        })
    }

    fn accepts(&self, found: &[u8]) -> bool {
        let found = decode(found);
        match self {
            Check::Regex(regex) => regex.is_match(&found),
            Check::Order(operator, target) => operator.accepts(target.compare(&found)),
        }
    }
}

/// A field in a condition.
#[derive(Clone, Debug)]
pub(super) struct Operand {
    pub(super) field: Field,
    /// Colours are swapped and ranks mirrored, as inside `flip`.
    is_flipped: bool,
}

impl Operand {
    pub(super) fn new(field: Field) -> Operand {
        Operand {
            field,
            is_flipped: false,
        }
    }

    fn can_flip(&self) -> bool {
        self.field.tag_name().is_none()
            && matches!(self.field.name(), "side" | "winner" | "san" | "uci")
    }

    #[inline]
    fn value<'s>(&self, view: &View<'_>, scratch: &'s mut Vec<u8>) -> Value<'s> {
        if !self.is_flipped {
            return match self.field.read(view, scratch) {
                // A position line is a game without moves.
                Value::Null if view.facts.is_some() && self.field.name() == "plies" => {
                    Value::Integer(0)
                }
                value => value,
            };
        }
        let mirror = |byte: &u8| match byte {
            b'1'..=b'8' => b'1' + b'8' - byte,
            _ => *byte,
        };
        match self.field.read(view, scratch) {
            Value::Notation(b"white") => Value::Notation(b"black"),
            Value::Notation(b"black") => Value::Notation(b"white"),
            Value::Notation(written) => {
                *scratch = written.iter().map(mirror).collect();
                Value::Notation(scratch)
            }
            _ => Value::Null,
        }
    }

    /// A tag as it is written.
    fn text(&self, view: &View<'_>, scratch: &mut Vec<u8>) -> Option<String> {
        if self.field.tag_name().is_some() {
            return self.field.text(view);
        }
        match self.value(view, scratch) {
            Value::Null | Value::Unfit => None,
            value => Some(write::to_string(|out| value.write_plain(out))),
        }
    }

    #[inline]
    fn number(&self, view: &View<'_>, scratch: &mut Vec<u8>) -> Option<f64> {
        match self.field.tag_name() {
            Some(name) => number(&decode(&view.record.named(name)?.text)),
            None => as_number(self.value(view, scratch)),
        }
    }

    fn is_true(&self, view: &View<'_>, scratch: &mut Vec<u8>) -> bool {
        match self.value(view, scratch) {
            Value::Null | Value::Unfit | Value::Integers([]) | Value::Words([]) => false,
            Value::Boolean(truth) => truth,
            Value::Numeral(text) | Value::Text(text) if self.field.tag_name().is_some() => {
                !text.eq_ignore_ascii_case(b"false") && number(&decode(text)) != Some(0.0)
            }
            value => as_number(value) != Some(0.0),
        }
    }

    /// A list meets the check if all of it or any one item does, so `bm=Nf3` holds for `bm Nf3 e4`.
    fn meets(&self, check: &Check, view: &View<'_>, scratch: &mut Vec<u8>) -> bool {
        if let Some(name) = self.field.tag_name() {
            let Some(named) = view.record.named(name) else {
                return false;
            };
            let line = view.record.item.text();
            return check.accepts(&named.text)
                || named
                    .operands
                    .iter()
                    .any(|operand| check.accepts(&operand.value(line)));
        }
        // For a game, `fen` is the tag in lower case.
        if matches!(view.record.item, Item::Game(_)) && self.field.name() == "fen" {
            return view
                .record
                .named("FEN")
                .is_some_and(|tag| check.accepts(&tag.text));
        }
        let value = self.value(view, scratch);
        if let (Some(found), Check::Order(operator, Target::Number(wanted))) =
            (as_number(value), check)
        {
            return operator.accepts(found.partial_cmp(wanted));
        }
        match value {
            Value::Null | Value::Unfit => false,
            Value::Boolean(truth) => check.accepts(if truth { b"true" } else { b"false" }),
            Value::Text(text) | Value::Notation(text) | Value::Json(text) => check.accepts(text),
            Value::Words(list) | Value::Integers(list) => {
                check.accepts(list)
                    || list
                        .split(|&byte| byte == b' ')
                        .any(|item| check.accepts(item))
            }
            _ => check.accepts(write::to_string(|out| value.write_plain(out)).as_bytes()),
        }
    }
}

#[inline]
fn as_number(value: Value<'_>) -> Option<f64> {
    match value {
        Value::Integer(number) => Some(number as f64),
        Value::Milliseconds(time) => Some(time as f64 / 1000.0),
        _ => None,
    }
}

/// Terms that are added up, each times 1 or -1.
#[derive(Clone, Debug, Default)]
pub(super) struct Sum {
    pub(super) constant: f64,
    pub(super) men: Vec<(f64, Men)>,
    pub(super) fields: Vec<(f64, Operand)>,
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
            Comparison::Sum(sum, _) => sum.fields.iter().map(|(_, operand)| operand).collect(),
        }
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
            Comparison::Sum(sum, _) => {
                let each = sum.men.iter().map(|(_, men)| men.depends_on());
                each.fold(Changes::NONE, Changes::with)
            }
            _ => Changes::NONE,
        }
    }

    /// `None` if it is the same either way.
    pub(super) fn flipped(&self) -> Option<Comparison> {
        let mut flipped = self.clone();
        let operands = match &mut flipped {
            Comparison::IsTrue(_) => return None,
            Comparison::Meets(operand, _) => vec![operand],
            Comparison::Fields(left, _, right) => vec![left, right],
            Comparison::Sum(sum, _) if sum.men.is_empty() => return None,
            Comparison::Sum(sum, _) => {
                sum.men.iter_mut().for_each(|(_, men)| *men = men.flipped());
                return Some(flipped);
            }
        };
        let mut is_changed = false;
        for operand in operands.into_iter().filter(|operand| operand.can_flip()) {
            operand.is_flipped = !operand.is_flipped;
            is_changed = true;
        }
        is_changed.then_some(flipped)
    }

    pub(super) fn fixed(&self, view: &View<'_>, scratch: &mut Vec<u8>) -> Fixed {
        match self {
            Comparison::Fields(left, operator, right) if !is_of_ply(right) => {
                check_from(left, *operator, right, view, scratch)
                    .map_or(Fixed::Nothing, Fixed::Check)
            }
            Comparison::Sum(sum, _) => {
                let mut total = sum.constant;
                for (sign, operand) in sum.fields.iter().filter(|(_, operand)| !is_of_ply(operand))
                {
                    match operand.number(view, scratch) {
                        Some(number) => total += sign * number,
                        None => return Fixed::Nothing,
                    }
                }
                Fixed::Sum(total)
            }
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
                let mut total = *fixed;
                for (sign, men) in &sum.men {
                    total += sign * f64::from(men.on(board).len());
                }
                for (sign, operand) in sum.fields.iter().filter(|(_, operand)| is_of_ply(operand)) {
                    match operand.number(view, scratch) {
                        Some(number) => total += sign * number,
                        None => return false,
                    }
                }
                // Floats make a little more than 0.3 of 0.1 + 0.2.
                let total = if total.abs() < 1e-7 { 0.0 } else { total };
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
    Check::new(&left.field, operator, &right.text(view, scratch)?).ok()
}

/// The fields that a name stands for in a condition, of which any one has to meet it.
pub(super) fn operands(name: &str) -> Result<Vec<Operand>, String> {
    if name == "player" {
        return Ok(["White", "Black"]
            .map(|tag| Operand::new(Field::tag(tag)))
            .to_vec());
    }
    let field = Field::parse(name, crate::fields::Per::Ply).map_err(|error| error.to_string())?;
    if field.field_type() == FieldType::Board {
        return Err(format!(
            "`{name}` cannot be compared; a query asks for men as in P[d4] or pattern(...)"
        ));
    }
    Ok(vec![Operand::new(field)])
}
