//! A game's tags and its result.

use super::{Game, error::refused};
use crate::{
    Outcome, ParseError,
    syntax::text::excerpt,
    syntax::{
        leaf::whole,
        pgn::{self, TagName},
    },
};

impl Game {
    /// The names and values of the tags, in the order of the file. New tags come last.
    pub fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        self.tags
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// The value of the first tag with this name.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags()
            .find(|(known, _)| *known == name)
            .map(|(_, value)| value)
    }

    /// Gives a tag one value, which needs no escaping. A tag that exists keeps its place.
    ///
    /// `Result` is set as by [`set_outcome`](Game::set_outcome). FEN, SetUp and Variant are
    /// refused: [`Game::new`] makes a game from another position.
    pub fn set_tag(&mut self, name: &str, value: &str) -> Result<(), ParseError> {
        check_name(name)?;
        if value.contains(char::is_control) {
            let name = quote(name);
            let message =
                format!("the value of {name} holds a line break or another control character");
            return Err(ParseError::syntax(0..value.len(), message));
        }
        if name == "Result" {
            let outcome = whole(pgn::outcome, value.trim().as_bytes());
            return self.set_outcome(outcome.ok_or_else(|| {
                let message = quote(value) + " is not a result: use `1-0`, `0-1`, `1/2-1/2` or `*`";
                ParseError::syntax(0..value.len(), message)
            })?);
        }
        self.put_tag(name, value);
        Ok(())
    }

    /// Removes every tag of this name, and returns the value of the first. Without a Result tag,
    /// the game still has its [`outcome`](Game::outcome).
    pub fn remove_tag(&mut self, name: &str) -> Result<Option<String>, ParseError> {
        check_not_setup(name)?;
        let value = self.tag(name).map(str::to_owned);
        self.tags.retain(|(known, _)| known != name);
        Ok(value)
    }

    /// Renames a tag in its place, and says whether there was one. It never replaces another.
    pub fn rename_tag(&mut self, old: &str, new: &str) -> Result<bool, ParseError> {
        check_not_setup(old)?;
        check_name(new)?;
        let Some(value) = self.tag(old).map(str::to_owned) else {
            return Ok(false);
        };
        if old != new && self.tag(new).is_some() {
            return Err(refused(format!(
                "the game has a tag {} already",
                quote(new)
            )));
        }
        if new == "Result" && old != new {
            self.set_tag(new, &value)?;
            self.tags.pop();
        }
        for (name, _) in self.tags.iter_mut().filter(|(name, _)| name == old) {
            *name = new.to_owned();
        }
        Ok(true)
    }

    /// The result, by the Result tag or else by the termination marker.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// Sets the Result tag and the termination marker, unless the last position says otherwise.
    pub fn set_outcome(&mut self, outcome: Outcome) -> Result<(), ParseError> {
        if let Some(decided) = self.decided_outcome()
            && decided != outcome
        {
            let message = format!("the game ends in mate or stalemate, so its result is {decided}");
            return Err(refused(message));
        }
        self.put_outcome(outcome);
        Ok(())
    }

    /// The result that the end of the main line forces.
    pub(super) fn decided_outcome(&self) -> Option<Outcome> {
        self.end.outcome_without_moves()
    }

    pub(super) fn put_outcome(&mut self, outcome: Outcome) {
        self.outcome = outcome;
        self.other_result = None;
        self.put_tag("Result", outcome.text());
    }

    /// As `set_tag`, without its checks.
    pub(super) fn put_tag(&mut self, name: &str, value: &str) {
        let first = self.tags.iter().position(|(known, _)| known == name);
        self.tags.retain(|(known, _)| known != name);
        let place = first.unwrap_or(self.tags.len());
        self.tags.insert(place, (name.to_owned(), value.to_owned()));
    }
}

fn quote(text: &str) -> String {
    format!("`{}`", excerpt(text.as_bytes()))
}

fn check_name(name: &str) -> Result<(), ParseError> {
    let is_name_byte = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    if name.is_empty() || !name.bytes().all(is_name_byte) {
        let message = quote(name) + " is not a tag name: use only ASCII letters, digits and `_`";
        return Err(ParseError::syntax(0..name.len(), message));
    }
    check_not_setup(name)
}

fn check_not_setup(name: &str) -> Result<(), ParseError> {
    match TagName::of_setup(name) {
        Some(_) => Err(refused(format!(
            "the tag {} cannot be edited, since the moves depend on it",
            quote(name)
        ))),
        None => Ok(()),
    }
}
