//! Which `chesskit.toml` governs each input, and which inputs it excludes.

mod file;
mod format;
mod patterns;

use std::{
    collections::{BTreeSet, HashMap},
    iter,
    path::{Component, Path, PathBuf},
    rc::Rc,
};

use self::{file::ConfigFile, patterns::Location};
use super::input::relative_name;
use crate::{
    Database, Error, Input, NoticeKind,
    jobs::{
        Format, Result,
        input::{Origin, display_name},
        message::Notice,
    },
};

const FILE_NAME: &str = "chesskit.toml";

/// A mistake in a configuration, and the byte at which it is.
type Mistake = (usize, String);

impl Format {
    /// As [`Database::configure`], but an input is excluded only from a revision. What is merely
    /// written out is not the configuration's to leave out.
    pub fn configure(&self, database: Database, file: Option<&Path>) -> Result<Database> {
        database.configure_with(file, self.revision.is_some())
    }
}

impl Database {
    /// Gives each input the settings of a `chesskit.toml`, and skips the inputs that it excludes.
    /// Without a `file`, that is the nearest one in the input's directory or above.
    /// [`Database::rules`] overrides it.
    ///
    /// ```
    /// use chesskit::{Database, Output, jobs::Validate};
    ///
    /// let database = Database::open("fixtures/games.pgn").configure(None)?;
    /// let summary = Validate::default().run(database, Output::writer(std::io::sink()), &mut Vec::new())?;
    /// assert_eq!((summary.records, summary.errors), (3, 0));
    /// # Ok::<(), chesskit::Error>(())
    /// ```
    pub fn configure(self, file: Option<&Path>) -> Result<Database> {
        self.configure_with(file, true)
    }

    fn configure_with(mut self, file: Option<&Path>, skips_excluded: bool) -> Result<Database> {
        let mut nearest = Nearest::default();
        let chosen = match file {
            None => None,
            Some(path) => Some(Rc::new(ConfigFile::load(&absolute(path))?)),
        };
        let working_directory = absolute(Path::new("."));
        let mut excludes_outside = false;
        let mut inputs = std::mem::take(&mut self.inputs).into_iter().peekable();
        while let Some(first) = inputs.next() {
            // Each pass of the loop takes one name that the user gave: one input, or all the inputs
            // of a directory.
            let named = first.first_of.as_deref().or(first.file_path());
            let name = named.map(display_name).unwrap_or_default();
            let directory = first.first_of.as_deref().map(absolute);
            let is_of_directory = |input: &Input| input.is_walked && input.first_of.is_none();
            let others = iter::from_fn(|| inputs.next_if(is_of_directory));
            let count_before = self.inputs.len();
            for mut input in iter::once(first).chain(others) {
                // What is not a file is configured as one in the working directory would be.
                let path = absolute(input.file_path().unwrap_or(Path::new("-")));
                let file = match &chosen {
                    Some(file) => Some(Rc::clone(file)),
                    None => nearest.above(&path)?,
                };
                if let Some(file) = file {
                    // A configuration that lies elsewhere does not exclude a named directory.
                    let (named, working) = (directory.as_deref(), Some(&*working_directory));
                    let location = locate(&path, &file, [named, working]);
                    let may_skip = skips_excluded && input.file_path().is_some();
                    if may_skip && file.exclude.matches(location) {
                        excludes_outside |= matches!(location, Location::Outside(_));
                        continue;
                    }
                    let (settings, format) = file.settings(locate(&path, &file, [working, named]));
                    let own = std::mem::replace(&mut input.settings, settings);
                    input.settings.overrule(&own);
                    input.format = format;
                }
                self.inputs.push(input);
            }
            if self.inputs.len() == count_before {
                let text = format!("{name} is excluded by {FILE_NAME}");
                let notice = Notice::new(NoticeKind::Unread, text);
                self.inputs.push(Input::new(Origin::Skipped(notice)));
            }
        }
        let is_skipped = |input: &Input| matches!(input.origin, Origin::Skipped(_));
        if let Some(file) = &chosen
            && excludes_outside
            && self.inputs.iter().all(is_skipped)
        {
            return Err(Error::Settings(format!(
                "{} excludes every input, though they lie outside its directory",
                relative_name(&file.path)
            )));
        }
        let files = nearest.0.into_values().flatten().chain(chosen);
        self.protected
            .extend(files.map(|file| file.path.clone()).collect::<BTreeSet<_>>());
        Ok(self)
    }
}

/// A path outside the configuration's directory is taken from the first of `starts` that holds it,
/// or else by its name alone. So no pattern matches a folder that merely lies above the inputs.
fn locate<'a>(path: &'a Path, file: &ConfigFile, starts: [Option<&Path>; 2]) -> Location<'a> {
    if let Ok(inside) = path.strip_prefix(file.directory()) {
        return Location::Inside(inside);
    }
    let mut starts = starts.into_iter().flatten();
    let end = starts.find_map(|start| path.strip_prefix(start).ok());
    Location::Outside(end.unwrap_or(Path::new(path.file_name().unwrap_or_default())))
}

/// The absolute path without `.` and `..`. Links are not followed, so that patterns see a path as
/// it is written.
fn absolute(path: &Path) -> PathBuf {
    let mut clean = PathBuf::new();
    for component in std::path::absolute(path)
        .as_deref()
        .unwrap_or(path)
        .components()
    {
        if component == Component::ParentDir {
            _ = clean.pop()
        } else {
            clean.push(component)
        }
    }
    clean
}

#[derive(Default)]
struct Nearest(HashMap<PathBuf, Option<Rc<ConfigFile>>>);

impl Nearest {
    fn above(&mut self, path: &Path) -> Result<Option<Rc<ConfigFile>>> {
        let Some(directory) = path.parent() else {
            return Ok(None);
        };
        if let Some(known) = self.0.get(directory) {
            return Ok(known.clone());
        }
        let file = directory.join(FILE_NAME);
        let config = if file.is_file() {
            Some(Rc::new(ConfigFile::load(&file)?))
        } else {
            self.above(directory)?
        };
        self.0.insert(directory.to_owned(), config.clone());
        Ok(config)
    }
}
