//! The columns that a user has named, and what to say if a table lacks one.

use std::io;

use crate::syntax::{delimited::list_of_columns, similar::did_you_mean, text::excerpt};

#[derive(Clone, Debug, Default)]
pub(crate) struct Columns {
    /// The column that holds a position or a game.
    pub(crate) main: Option<String>,
    /// The column that holds moves to play.
    pub(crate) moves: Option<String>,
}

/// Where those columns stand in a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Chosen {
    pub(crate) main: Option<usize>,
    pub(crate) moves: Option<usize>,
}

impl Columns {
    pub(crate) fn is_given(&self) -> bool {
        self.main.is_some() || self.moves.is_some()
    }

    /// Whether the names have at least one of the columns.
    pub(crate) fn is_among(&self, names: &[String]) -> bool {
        let mut wanted = self.main.iter().chain(&self.moves);
        wanted.any(|wanted| names.iter().any(|name| is_same(name, wanted)))
    }

    /// The number of the column with the record, if all columns are asked for by number.
    pub(crate) fn first_number(&self) -> Option<usize> {
        let wanted = self.main.iter().chain(&self.moves);
        let numbers: Option<Vec<usize>> = wanted.map(|name| number(name)).collect();
        numbers?.first().copied()
    }

    pub(crate) fn choose(&self, names: &[String]) -> io::Result<Chosen> {
        self.choose_among(names, names.len())
    }

    /// As `choose`, for JSON, whose keys have no order and so no numbers.
    pub(crate) fn choose_by_name(&self, names: &[String]) -> io::Result<Chosen> {
        self.choose_among(names, 0)
    }

    fn choose_among(&self, names: &[String], last_number: usize) -> io::Result<Chosen> {
        let find = |wanted: &Option<String>| Some(find(wanted.as_ref()?, names, last_number));
        let chosen = Chosen {
            main: find(&self.main).transpose()?,
            moves: find(&self.moves).transpose()?,
        };
        if chosen.main == chosen.moves {
            return Err(invalid(
                "one column cannot hold both a position and its moves",
            ));
        }
        Ok(chosen)
    }
}

pub(crate) fn is_same(name: &str, wanted: &str) -> bool {
    name.trim().eq_ignore_ascii_case(wanted.trim())
}

/// Columns count from 1.
fn number(name: &str) -> Option<usize> {
    name.parse().ok().filter(|&number| number > 0)
}

/// Finds a column. The exact name wins over one in another letter case, and either wins over a
/// column's number.
fn find(wanted: &str, names: &[String], last_number: usize) -> io::Result<usize> {
    let has_exact = names.iter().any(|name| name == wanted);
    let fits = |name: &String| name == wanted || (!has_exact && is_same(name, wanted));
    let mut found = (0..names.len()).filter(|&index| fits(&names[index]));
    let shown = excerpt(wanted.as_bytes());
    let by_number = (0..last_number).find(|index| number(wanted) == Some(index + 1));
    match (found.next().or(by_number), found.next()) {
        (Some(index), None) => Ok(index),
        (Some(first), Some(second)) => Err(invalid(format!(
            "columns {} and {} are both named `{shown}`; rename one",
            first + 1,
            second + 1
        ))),
        (None, _) => Err(invalid(format!(
            "there is no column `{shown}`, only {}{}",
            list_of_columns(names),
            did_you_mean(wanted, names.iter().map(String::as_str))
        ))),
    }
}

pub(crate) fn invalid(reason: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, reason.into())
}
