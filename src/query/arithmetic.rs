//! Sums, products and absolute values of numbers, fields and counts of men.

use super::{
    board::{Changes, Men},
    operand::Operand,
};
use crate::{
    board::Placement,
    fields::{Needs, View},
};

/// Terms that are added up, each times 1 or -1.
#[derive(Clone, Debug, Default)]
pub(super) struct Sum {
    constant: f64,
    /// The terms that are the same at every position of a record, and so are worked out once.
    fixed: Vec<(f64, Term)>,
    changing: Vec<(f64, Term)>,
}

#[derive(Clone, Debug)]
pub(super) enum Term {
    Men(Men),
    Field(Operand),
    Abs(Sum),
    Product(Vec<(Factor, Sum)>),
}

/// What a product does with one of its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Factor {
    Multiplier,
    Divisor,
}

impl Sum {
    pub(super) fn add_constant(&mut self, number: f64) {
        self.constant += number;
    }

    pub(super) fn add(&mut self, sign: f64, term: Term) {
        if term.depends_on() == Changes::NONE {
            self.fixed.push((sign, term));
        } else {
            self.changing.push((sign, term));
        }
    }

    pub(super) fn operands(&self) -> Vec<&Operand> {
        let mut operands = Vec::new();
        for (_, term) in self.fixed.iter().chain(&self.changing) {
            match term {
                Term::Men(_) => {}
                Term::Field(operand) => operands.push(operand),
                Term::Abs(sum) => operands.extend(sum.operands()),
                Term::Product(parts) => {
                    operands.extend(parts.iter().flat_map(|(_, sum)| sum.operands()));
                }
            }
        }
        operands
    }

    pub(super) fn depends_on(&self) -> Changes {
        let each = self.changing.iter().map(|(_, term)| term.depends_on());
        each.fold(Changes::NONE, Changes::with)
    }

    /// Swaps the colours, and says whether that changed anything.
    pub(super) fn flip(&mut self) -> bool {
        let mut is_changed = false;
        for (_, term) in self.fixed.iter_mut().chain(&mut self.changing) {
            match term {
                Term::Men(men) => {
                    *men = men.flipped();
                    is_changed = true;
                }
                Term::Field(operand) => is_changed |= operand.flip(),
                Term::Abs(sum) => is_changed |= sum.flip(),
                Term::Product(parts) => {
                    for (_, sum) in parts {
                        is_changed |= sum.flip();
                    }
                }
            }
        }
        is_changed
    }

    /// The part that is the same at every position. `None` if a value is absent.
    pub(super) fn fixed_part(&self, view: &View<'_>, scratch: &mut Vec<u8>) -> Option<f64> {
        Some(self.constant + total(&self.fixed, view, &Placement::EMPTY, scratch)?)
    }

    /// The rest, at the position with this board. `None` if a value is absent.
    pub(super) fn changing_part(
        &self,
        view: &View<'_>,
        board: &Placement,
        scratch: &mut Vec<u8>,
    ) -> Option<f64> {
        total(&self.changing, view, board, scratch)
    }

    fn value(&self, view: &View<'_>, board: &Placement, scratch: &mut Vec<u8>) -> Option<f64> {
        Some(self.changing_part(view, board, scratch)? + self.fixed_part(view, scratch)?)
    }
}

impl Term {
    fn depends_on(&self) -> Changes {
        match self {
            Term::Men(men) => men.depends_on(),
            Term::Field(operand) if operand.field.needs().has(Needs::PLY) => Changes::ALL,
            Term::Field(_) => Changes::NONE,
            Term::Abs(sum) => sum.depends_on(),
            Term::Product(parts) => {
                let each = parts.iter().map(|(_, sum)| sum.depends_on());
                each.fold(Changes::NONE, Changes::with)
            }
        }
    }
}

fn total(
    terms: &[(f64, Term)],
    view: &View<'_>,
    board: &Placement,
    scratch: &mut Vec<u8>,
) -> Option<f64> {
    let mut total = 0.0;
    for (sign, term) in terms {
        let value = match term {
            Term::Men(men) => f64::from(men.on(board).len()),
            Term::Field(operand) => operand.number(view, scratch)?,
            Term::Abs(sum) => sum.value(view, board, scratch)?.abs(),
            Term::Product(parts) => product(parts, view, board, scratch)?,
        };
        total += sign * value;
    }
    Some(total)
}

fn product(
    parts: &[(Factor, Sum)],
    view: &View<'_>,
    board: &Placement,
    scratch: &mut Vec<u8>,
) -> Option<f64> {
    let mut product = 1.0;
    for (factor, sum) in parts {
        let value = sum.value(view, board, scratch)?;
        match factor {
            Factor::Multiplier => product *= value,
            Factor::Divisor if is_zero(value) => return None,
            Factor::Divisor => product /= value,
        }
    }
    Some(product)
}

/// Floats make a little more than 0.3 of 0.1 + 0.2, so a tiny difference counts as none.
pub(super) fn is_zero(number: f64) -> bool {
    number.abs() < 1e-7
}
