//! A game's tags and its result.

use super::{EditError, Game};
use crate::{
    Outcome,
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
    pub fn set_tag(&mut self, name: &str, value: &str) -> Result<(), EditError> {
        check_name(name)?;
        if value.contains(char::is_control) {
            return Err(EditError::InvalidTagValue(name.to_owned()));
        }
        if name == "Result" {
            let outcome = whole(pgn::outcome, value.trim().as_bytes());
            return self.set_outcome(outcome.ok_or(EditError::InvalidResult(value.to_owned()))?);
        }
        self.put_tag(name, value);
        Ok(())
    }

    /// Removes every tag of this name, and returns the value of the first. Without a Result tag,
    /// the game still has its [`outcome`](Game::outcome).
    pub fn remove_tag(&mut self, name: &str) -> Result<Option<String>, EditError> {
        check_not_setup(name)?;
        let value = self.tag(name).map(str::to_owned);
        self.tags.retain(|(known, _)| known != name);
        Ok(value)
    }

    /// Renames a tag in its place, and says whether there was one. It never replaces another.
    pub fn rename_tag(&mut self, old: &str, new: &str) -> Result<bool, EditError> {
        check_not_setup(old)?;
        check_name(new)?;
        let Some(value) = self.tag(old).map(str::to_owned) else {
            return Ok(false);
        };
        if old != new && self.tag(new).is_some() {
            return Err(EditError::TagExists(new.to_owned()));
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
    pub fn set_outcome(&mut self, outcome: Outcome) -> Result<(), EditError> {
        if let Some(decided) = self.decided_outcome()
            && decided != outcome
        {
            return Err(EditError::ResultDecided(decided));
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

fn check_name(name: &str) -> Result<(), EditError> {
    let is_name_byte = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    if name.is_empty() || !name.bytes().all(is_name_byte) {
        return Err(EditError::InvalidTagName(name.to_owned()));
    }
    check_not_setup(name)
}

fn check_not_setup(name: &str) -> Result<(), EditError> {
    match TagName::of_setup(name) {
        Some(_) => Err(EditError::SetupTag(name.to_owned())),
        None => Ok(()),
    }
}
