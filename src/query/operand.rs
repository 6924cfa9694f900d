//! A field in a condition, whose value may be seen from the other side.

use std::borrow::Cow;

use super::{
    comparison::Check,
    flip::{self, Flip},
};
use crate::{
    fields::{Field, FieldType, Per, Scale, Target, Value, View, number},
    record::Item,
    write,
};

/// A field in a condition.
#[derive(Clone, Debug)]
pub(super) struct Operand {
    pub(super) field: Field,
    /// Inside `flip`, how its value changes.
    flip: Option<Flip>,
    /// For the records in which the field yields to their own tag, opcode or column.
    namesake: Option<Box<Operand>>,
}

impl Operand {
    pub(super) fn new(field: Field) -> Operand {
        let namesake = field.namesake().cloned().map(Operand::new);
        Operand {
            field,
            flip: None,
            namesake: namesake.map(Box::new),
        }
    }

    /// Swaps the colours and mirrors the ranks, and says whether that changed anything.
    pub(super) fn flip(&mut self) -> bool {
        let name = self.field.tag_name().unwrap_or(self.field.name());
        let other = flip::other_side(name);
        if other != name {
            let builtin = Field::parse(&other, Per::Ply)
                .ok()
                .filter(|_| self.field.tag_name().is_none());
            *self = Operand::new(builtin.unwrap_or_else(|| Field::tag(&other)));
            return true;
        }
        let flip = Flip::of(&self.field);
        self.flip = self.flip.xor(flip);
        flip.is_some()
    }

    /// The operand to ask instead, if the record has its own value for the name.
    #[inline]
    fn namesake(&self, view: &View<'_>) -> Option<&Operand> {
        self.namesake
            .as_deref()
            .filter(|_| self.field.yields_in(view.record))
    }

    #[inline]
    fn value<'s>(&self, view: &View<'_>, scratch: &'s mut Vec<u8>) -> Value<'s> {
        match (self.field.read(view, scratch), self.flip) {
            (value, Some(flip)) => flip.of_number(value),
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
        if let Some(namesake) = self.namesake(view) {
            return namesake.text(view, scratch);
        }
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
        if let Some(namesake) = self.namesake(view) {
            return namesake.number(view, scratch);
        }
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

    #[inline(always)]
    pub(super) fn is_true(&self, view: &View<'_>, scratch: &mut Vec<u8>) -> bool {
        let operand = self.namesake(view).unwrap_or(self);
        match operand.value(view, scratch) {
            Value::Boolean(truth) => truth,
            value => operand.counts_as_true(value),
        }
    }

    fn counts_as_true(&self, value: Value<'_>) -> bool {
        match value {
            Value::Null | Value::Unfit | Value::Integers([]) | Value::Words([]) => false,
            Value::Numeral(text) | Value::Text(text) if self.field.tag_name().is_some() => {
                !text.eq_ignore_ascii_case(b"false")
                    && number(&String::from_utf8_lossy(text)) != Some(0.0)
            }
            value => as_number(value) != Some(0.0),
        }
    }

    /// Like `?`, a rating of 0 can be asked for as it is written, but is not low.
    fn is_no_rating(&self, check: &Check, text: &[u8]) -> bool {
        matches!(check, Check::Order(operator, _) if operator.is_ordered())
            && self.field.is_unrated(text)
    }

    /// As `meets`, for a game that has the operand's tag with this value.
    pub(super) fn tag_meets(&self, check: &Check, value: &[u8]) -> bool {
        !self.is_no_rating(check, value) && check.accepts(&self.seen(value))
    }

    /// A list meets the check if all of it or any one item does, so `bm=Nf3` holds for `bm Nf3 e4`.
    pub(super) fn meets(&self, check: &Check, view: &View<'_>, scratch: &mut Vec<u8>) -> bool {
        if let Some(namesake) = self.namesake(view) {
            // A word such as `blitz` was accepted in any letter case, and is kept in lower case.
            if let (Scale::Choice(_) | Scale::Boolean, Check::Order(_, Target::Text(word))) =
                (self.field.scale(), check)
            {
                let own = namesake.text(view, scratch);
                return own.is_some_and(|own| own.trim().eq_ignore_ascii_case(word));
            }
            return namesake.meets(check, view, scratch);
        }
        let accepts = |text: &[u8]| check.accepts(&self.seen(text));
        if let Some(name) = self.field.tag_name() {
            let Some(named) = view.record.named(name) else {
                return false;
            };
            if self.is_no_rating(check, &named.text) {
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
        Value::Float(number) => Some(number),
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
