//! A field in a condition, whose value may be seen from the other side.

use std::borrow::Cow;

use super::{
    comparison::Check,
    flip::{self, Flip},
};
use crate::{
    fields::{Field, FieldType, Per, Target, Value, View, number},
    record::Item,
    write,
};

/// A field in a condition.
#[derive(Clone, Debug)]
pub(super) struct Operand {
    pub(super) field: Field,
    /// Inside `flip`, how its value changes.
    flip: Option<Flip>,
}

impl Operand {
    pub(super) fn new(field: Field) -> Operand {
        Operand { field, flip: None }
    }

    /// The same with colours swapped and ranks mirrored. `None` if that changes nothing.
    pub(super) fn flipped(&self) -> Option<Operand> {
        if let Some(name) = self.field.tag_name() {
            let other = flip::other_side(name);
            if other != name {
                return Some(Operand::new(Field::tag(&other)));
            }
        }
        let flip = Flip::of(&self.field)?;
        Some(Operand {
            field: self.field.clone(),
            flip: self.flip.is_none().then_some(flip),
        })
    }

    #[inline]
    fn value<'s>(&self, view: &View<'_>, scratch: &'s mut Vec<u8>) -> Value<'s> {
        match (self.field.read(view, scratch), self.flip) {
            (Value::Integer(score), Some(Flip::Score)) => Value::Integer(-score),
            // A position line is a game without moves.
            (Value::Null, _) if view.facts.is_some() && self.field.name() == "plies" => {
                Value::Integer(0)
            }
            (value, _) => value,
        }
    }

    /// Text of the record as the query sees it.
    #[inline]
    fn seen<'t>(&self, text: &'t [u8]) -> Cow<'t, [u8]> {
        match self.flip {
            None => text.into(),
            Some(flip) => flip
                .apply(&String::from_utf8_lossy(text))
                .into_bytes()
                .into(),
        }
    }

    /// A tag as it is written.
    pub(super) fn text(&self, view: &View<'_>, scratch: &mut Vec<u8>) -> Option<String> {
        let text = if self.field.tag_name().is_some() {
            self.field.text(view)?
        } else {
            match self.value(view, scratch) {
                Value::Null | Value::Unfit => return None,
                value => write::to_string(|out| value.write_plain(out)),
            }
        };
        Some(String::from_utf8_lossy(&self.seen(text.as_bytes())).into_owned())
    }

    #[inline]
    pub(super) fn number(&self, view: &View<'_>, scratch: &mut Vec<u8>) -> Option<f64> {
        match self.field.tag_name() {
            Some(name) => {
                let named = view.record.named(name)?;
                view.record
                    .number(&named)
                    .filter(|_| !self.field.is_unrated(&named.text))
            }
            None => as_number(self.value(view, scratch)),
        }
    }

    pub(super) fn is_true(&self, view: &View<'_>, scratch: &mut Vec<u8>) -> bool {
        match self.value(view, scratch) {
            Value::Null | Value::Unfit | Value::Integers([]) | Value::Words([]) => false,
            Value::Boolean(truth) => truth,
            Value::Numeral(text) | Value::Text(text) if self.field.tag_name().is_some() => {
                !text.eq_ignore_ascii_case(b"false")
                    && number(&String::from_utf8_lossy(text)) != Some(0.0)
            }
            value => as_number(value) != Some(0.0),
        }
    }

    /// A list meets the check if all of it or any one item does, so `bm=Nf3` holds for `bm Nf3 e4`.
    pub(super) fn meets(&self, check: &Check, view: &View<'_>, scratch: &mut Vec<u8>) -> bool {
        let accepts = |text: &[u8]| check.accepts(&self.seen(text));
        if let Some(name) = self.field.tag_name() {
            let Some(named) = view.record.named(name) else {
                return false;
            };
            // Like `?`, a rating of 0 can be asked for as it is written, but is not low.
            if matches!(check, Check::Order(operator, _) if operator.is_ordered())
                && self.field.is_unrated(&named.text)
            {
                return false;
            }
            if let (Some(row), Check::Order(operator, Target::Number(wanted))) =
                (view.record.place.row, check)
            {
                match view.record.number(&named) {
                    Some(found) => return operator.accepts(found.partial_cmp(wanted)),
                    // It could be either of two numbers, as `1.500` could.
                    None if row.has_decimal_comma
                        && number(&String::from_utf8_lossy(&named.text)).is_some() =>
                    {
                        return false;
                    }
                    None => {}
                }
            }
            let line = view.record.item.text();
            return accepts(&named.text)
                || named
                    .operands
                    .iter()
                    .any(|operand| accepts(&operand.value(line)));
        }
        // For a game, `fen` is the tag in lower case.
        if matches!(view.record.item, Item::Game(_)) && self.field.name() == "fen" {
            return view
                .record
                .named("FEN")
                .is_some_and(|tag| accepts(&tag.text));
        }
        let value = self.value(view, scratch);
        if let (Some(found), Check::Order(operator, Target::Number(wanted))) =
            (as_number(value), check)
        {
            return operator.accepts(found.partial_cmp(wanted));
        }
        match value {
            Value::Null | Value::Unfit => false,
            Value::Boolean(truth) => accepts(if truth { b"true" } else { b"false" }),
            Value::Text(text) | Value::Notation(text) | Value::Json(text) => accepts(text),
            Value::Words(list) | Value::Integers(list) => {
                accepts(list) || list.split(|&byte| byte == b' ').any(accepts)
            }
            _ => accepts(write::to_string(|out| value.write_plain(out)).as_bytes()),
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

/// The fields that a name stands for in a condition, of which any one has to meet it.
pub(super) fn operands(name: &str) -> Result<Vec<Operand>, String> {
    if name == "player" {
        return Ok(["White", "Black"]
            .map(|tag| Operand::new(Field::tag(tag)))
            .to_vec());
    }
    let field = Field::parse(name, Per::Ply).map_err(|error| error.to_string())?;
    if field.field_type() == FieldType::Board {
        return Err(format!(
            "`{name}` cannot be compared; a query asks for men as in P[d4] or pattern(...)"
        ));
    }
    Ok(vec![Operand::new(field)])
}
