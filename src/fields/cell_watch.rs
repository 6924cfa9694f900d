//! Noticing the cells of a table that a request cannot use, so that the user hears of them.

use std::sync::{
    Arc, Mutex, PoisonError,
    atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
};

use super::{Field, cells::cell_number};
use crate::{
    record::{Row, without_time},
    syntax::{
        tag_value::{Date, is_unknown},
        text::excerpt,
    },
};

/// The columns of this many rows are compared with the built-in fields.
const SAMPLED: usize = 100;

/// What a query takes a column's values for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Expected {
    Number,
    Date,
}

/// Counts such cells. All clones share their counts.
#[derive(Clone, Debug, Default)]
pub(crate) struct CellWatch(Arc<Watched>);

#[derive(Debug, Default)]
struct Watched {
    compared: Vec<Compared>,
    /// Built-in fields, each with whether it hides a column of the same name.
    builtins: Vec<(String, AtomicBool)>,
    /// The other names, each with whether several columns have it.
    columns: Vec<(String, AtomicBool)>,
    sampled_rows: AtomicUsize,
}

#[derive(Debug)]
struct Compared {
    name: String,
    expected: Expected,
    /// How many values were of another kind, and the least of them as an example. The least is the
    /// same for any number of threads.
    unfit: Mutex<(u64, Vec<u8>)>,
}

impl CellWatch {
    pub(crate) fn new<'a>(
        named: impl Iterator<Item = &'a Field>,
        comparisons: impl Iterator<Item = (&'a Field, Expected)>,
    ) -> CellWatch {
        let mut watched = Watched::default();
        for field in named {
            let (list, name) = match field.own_name() {
                Some(name) => (&mut watched.columns, name),
                None => (&mut watched.builtins, field.name()),
            };
            list.push((name.to_owned(), AtomicBool::new(false)));
        }
        for (field, expected) in comparisons {
            if let Some(name) = field.own_name()
                && watched.compared.iter().all(|known| known.name != name)
            {
                watched.compared.push(Compared {
                    name: name.to_owned(),
                    expected,
                    unfit: Mutex::default(),
                });
            }
        }
        CellWatch(Arc::new(watched))
    }

    pub(crate) fn count(&self, row: &Row) {
        for column in &self.0.compared {
            let Some((value, kind)) = row.typed_value(column.name.as_bytes()) else {
                continue;
            };
            let day = without_time(value.trim_ascii());
            let fits = match column.expected {
                // A date compares with a year.
                Expected::Number if matches!(day, [_, _, _, _, b'-', _, _, b'-', _, _]) => true,
                Expected::Number => {
                    cell_number(&String::from_utf8_lossy(value), kind, row).is_some()
                }
                Expected::Date => Date::lenient(day).is_some(),
            };
            if !fits && !is_unknown(value) {
                let mut unfit = column.unfit.lock().unwrap_or_else(PoisonError::into_inner);
                if unfit.0 == 0 || value < &unfit.1[..] {
                    unfit.1 = value.to_vec();
                }
                unfit.0 += 1;
            }
        }
        if self.0.sampled_rows.load(Relaxed) < SAMPLED {
            self.0.sampled_rows.fetch_add(1, Relaxed);
            for (name, is_hiding) in &self.0.builtins {
                let is_column = row.others().any(|(column, _)| column == name.as_bytes());
                is_hiding.fetch_or(is_column, Relaxed);
            }
            for (name, is_repeated) in &self.0.columns {
                let namesakes = row.names().filter(|column| *column == name.as_bytes());
                is_repeated.fetch_or(namesakes.count() > 1, Relaxed);
            }
        }
    }

    /// Whether the request names this built-in field.
    pub(crate) fn names(&self, builtin: &str) -> bool {
        self.0.builtins.iter().any(|(name, _)| name == builtin)
    }

    pub(crate) fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        for column in &self.0.compared {
            let (count, example) = &*column.unfit.lock().unwrap_or_else(PoisonError::into_inner);
            let form = match column.expected {
                Expected::Number => "no plain number",
                Expected::Date => "no date of the form 2020-01-31",
            };
            if *count > 0 {
                remarks.push(format!(
                    "`{}` holds {form}, and so counts as absent, in {count} of the rows, \
                     as with `{}`",
                    excerpt(column.name.as_bytes()),
                    excerpt(example)
                ));
            }
        }
        for (name, is_hiding) in &self.0.builtins {
            if is_hiding.load(Relaxed) {
                remarks.push(format!(
                    "`{name}` is a built-in field; for the column of that name, write `tag:{name}`"
                ));
            }
        }
        for (name, is_repeated) in &self.0.columns {
            if is_repeated.load(Relaxed) {
                let name = excerpt(name.as_bytes());
                remarks.push(format!(
                    "several columns are named `{name}`; the first is used"
                ));
            }
        }
        remarks
    }
}
