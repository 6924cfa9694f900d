//! Changing tags and results. Every other byte stays as it is.

mod changes;
mod editor;
mod header;
mod results;
mod sink;
mod table;
mod usage;

use std::sync::Arc;

pub(crate) use self::table::ValueMap;
use self::{editor::Editor, sink::EditWriter, usage::Usage};
use super::Revision;
use crate::{
    Database, Error, NoticeKind, Output, Report,
    jobs::{
        Result,
        output::{Content, Rewriter},
    },
    syntax::{order::Order, pgn::Outcome, text::excerpt},
};

/// Changes the tags and results of the selected games, as `chesskit edit` does, and copies all
/// else.
///
/// The changes are made in the order of the fields below, and values are mapped after the renaming.
/// A name means the tags that have it exactly or, in a game without any, those that have it in
/// another letter case. A change that cannot be made is reported, and the game counts as
/// [invalid](Report::invalid).
///
/// ```
/// use chesskit::{Database, Input, Output, jobs::Edit};
///
/// let mut job = Edit::default();
/// job.map_values("player", [("Reti,R", "Réti, Richard")])?;
/// job.ply_count = true;
/// let mut text = Vec::new();
/// let database = Database::new([Input::text("[White \"Reti,R\"]\n\n1.Nf3 *")]);
/// let report = job.run(database, Output::writer(&mut text))?;
/// assert_eq!(text, "[White \"Réti, Richard\"]\n[PlyCount \"1\"]\n\n1.Nf3 *".as_bytes());
/// assert_eq!(report.changed, 1);
/// # Ok::<(), chesskit::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Edit {
    /// The tags to remove.
    pub drop_tags: Vec<String>,
    /// Old names and new ones. All are changed at once, so two can be swapped.
    pub rename_tags: Vec<(String, String)>,
    /// Tags, each with replacements for its values. `player` is White and Black.
    pub(crate) map: Vec<(String, ValueMap)>,
    /// Tags and their values. One that is missing is added. Result also sets the marker.
    pub set: Vec<(String, String)>,
    /// Whether to write ECO and Opening, by the database's [openings](Database::openings). They
    /// replace Variation and SubVariation too.
    pub opening: bool,
    /// Whether to write PlyCount.
    pub ply_count: bool,
    /// Whether to make the Result tag and the marker agree with the board and with each other.
    pub fix_results: bool,
    /// With a revision, the inputs are replaced, or the output gets a patch, or they are only
    /// counted.
    pub revision: Option<Revision>,
    /// Whether to convert records in other encodings to UTF-8.
    pub to_utf8: bool,
}

impl Edit {
    /// What reports a change that cannot be made. It is no rule of validation, and has no level to set.
    pub fn refusal() -> &'static crate::Rule {
        &changes::EDIT_REFUSED
    }

    /// Replaces old values of `tag` by new ones. The tag `player` is White and Black.
    ///
    /// A value has to match in full, apart from spaces at its ends, and is replaced only once. It is
    /// an error if one value has two replacements, or holds a line break.
    pub fn map_values<S: AsRef<str>>(
        &mut self,
        tag: &str,
        pairs: impl IntoIterator<Item = (S, S)>,
    ) -> Result<()> {
        let mut map = ValueMap::default();
        for (old, new) in pairs {
            map.insert(old.as_ref(), new.as_ref())?;
        }
        self.map.push((tag.to_owned(), map));
        Ok(())
    }

    /// Edits the games of `database`. After its [limit](Database::limit), the rest are copied.
    pub fn run(self, mut database: Database, output: Output<'_>) -> Result<Report> {
        self.check()?;
        Revision::check(self.revision, &database)?;
        let tables = self.map.iter().filter_map(|(_, map)| map.path.as_deref());
        database.protected.extend(tables.map(Into::into));
        let content = match self.revision {
            Some(_) => Content::Other,
            None => Content::Records,
        };
        let mut out = output.open(&database, content)?;
        out.encodings.to_utf8 = self.to_utf8;
        let limit = database.limit.take();
        let mut sink = EditWriter::new(out, self.revision.map(Rewriter::new), limit);
        sink.is_in_place = self.revision == Some(Revision::Write);
        let job = Editor {
            keeps_old: self.revision.is_some() || limit.is_some(),
            usage: Arc::new(Usage::new(&self)),
            edit: Arc::new(self),
        };
        let (edit, usage) = (Arc::clone(&job.edit), Arc::clone(&job.usage));
        let mut log = database.run(job, &mut sink)?;
        // The records that were not selected are in the output too.
        for input in &mut log.inputs {
            input.kept += std::mem::take(&mut input.dropped);
        }
        if log.report.has_positions {
            let text = "position lines have no tags, and are copied as they are";
            log.notice(NoticeKind::NoEffect, text);
        }
        usage.report(&edit, &mut log);
        sink.finish(&mut log)?;
        Ok(log.report)
    }

    /// Refuses what could not be read back, and what contradicts itself.
    fn check(&self) -> Result<()> {
        // A tag that is only read may have any name, so that an odd one can be dropped or renamed.
        if self.tags_read().any(str::is_empty) {
            return Err(Error::request("the name of a tag is missing"));
        }
        for (_, new) in &self.rename_tags {
            check_name(new)?;
        }
        for (name, value) in &self.set {
            check_name(name)?;
            check_value(value)?;
            if name.eq_ignore_ascii_case("Result") && standard_outcome(value).is_none() {
                let value = excerpt(value.as_bytes());
                let text = format!("a result is `1-0`, `0-1`, `1/2-1/2` or `*`, and not `{value}`");
                return Err(Error::Request(text));
            }
        }
        let mut written: Vec<&str> = self.set.iter().map(|(name, _)| name.as_str()).collect();
        for (is_written, names) in [
            (self.opening, &["ECO", "Opening"][..]),
            (self.ply_count, &["PlyCount"]),
            (self.fix_results, &["Result"]),
        ] {
            written.extend(names.iter().filter(|_| is_written));
        }
        check_each_once(&written, "would get two values")?;
        let mut removed: Vec<&str> = self.drop_tags.iter().map(String::as_str).collect();
        removed.order_by_key(|name| name.to_ascii_lowercase());
        removed.dedup_by(|one, other| one.eq_ignore_ascii_case(other));
        removed.extend(self.rename_tags.iter().map(|(old, _)| old.as_str()));
        check_each_once(&removed, "is renamed, and also dropped or renamed again")
    }

    /// The names of the tags that are dropped, renamed or mapped.
    fn tags_read(&self) -> impl Iterator<Item = &str> {
        let dropped = self.drop_tags.iter().map(String::as_str);
        let renamed = self.rename_tags.iter().map(|(old, _)| old.as_str());
        let mapped = self.map.iter().flat_map(|(name, _)| mapped_tags(name));
        dropped.chain(renamed).chain(mapped)
    }

    fn may_write_non_ascii(&self) -> bool {
        let sets_non_ascii = self.set.iter().any(|(_, value)| !value.is_ascii());
        sets_non_ascii || self.opening || !self.map.is_empty()
    }

    fn needs_replay(&self) -> bool {
        self.opening || self.ply_count || self.fix_results
    }
}

fn mapped_tags(name: &str) -> impl Iterator<Item = &str> {
    let names = match name {
        "player" => [Some("White"), Some("Black")],
        _ => [Some(name), None],
    };
    names.into_iter().flatten()
}

fn standard_outcome(text: &str) -> Option<Outcome> {
    Outcome::ALL.into_iter().find(|known| known.text() == text)
}

fn check_name(name: &str) -> Result<()> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    if name.starts_with(|first: char| first.is_ascii_alphabetic()) && name.bytes().all(is_plain) {
        return Ok(());
    }
    Err(Error::Request(format!(
        "`{}` cannot name a tag: write a letter, and then letters, digits or `_`",
        excerpt(name.as_bytes())
    )))
}

fn check_value(value: &str) -> Result<()> {
    let fault = match value.chars().find(|character| character.is_control()) {
        None => return Ok(()),
        Some(_) if value.contains(['\n', '\r']) => "a line break",
        Some(_) => "a tab or another control character",
    };
    let value = excerpt(value.as_bytes());
    let text = format!("the value of a tag cannot hold {fault}, as `{value}` does");
    Err(Error::Request(text))
}

fn check_each_once(names: &[&str], fault: &str) -> Result<()> {
    for (index, name) in names.iter().enumerate() {
        if names[..index]
            .iter()
            .any(|other| other.eq_ignore_ascii_case(name))
        {
            let name = excerpt(name.as_bytes());
            return Err(Error::Request(format!("the tag `{name}` {fault}")));
        }
    }
    Ok(())
}
