//! The names of files in a baseline, which mean the same from any working directory.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
};

use crate::jobs::input::display_name;

pub(super) struct Names {
    /// The baseline's directory. A stored name starts from it, or from one above it.
    home: PathBuf,
    read: HashSet<PathBuf>,
    /// By the names that this run has for its files.
    stored: HashMap<String, String>,
}

impl Names {
    pub(super) fn new(baseline: &Path) -> Names {
        let home = Path::new(".").join(baseline).with_file_name("");
        Names {
            home: home.canonicalize().unwrap_or(home),
            read: HashSet::new(),
            stored: HashMap::new(),
        }
    }

    pub(super) fn note_read(&mut self, name: &str) {
        self.read
            .insert(find(Path::new(""), name).unwrap_or(name.into()));
    }

    /// The name as it was given, unless a run from another directory could not find the file by it.
    pub(super) fn stored(&mut self, name: &str) -> String {
        if !self.stored.contains_key(name) {
            let file = find(Path::new(""), name);
            let misplaced = file.filter(|file| self.find_stored(name).as_ref() != Some(file));
            // A file that shares only the root with the baseline is of another project.
            let mut folders = self.home.ancestors().filter(|it| it.parent().is_some());
            let better = misplaced.and_then(|file| {
                folders.find_map(|folder| file.strip_prefix(folder).ok().map(display_name))
            });
            let stored = better.unwrap_or_else(|| name.to_owned());
            self.stored.insert(name.to_owned(), stored);
        }
        self.stored[name].clone()
    }

    pub(super) fn is_read_or_gone(&self, stored: &str) -> bool {
        let as_given = find(Path::new(""), stored);
        match self.find_stored(stored).or(as_given) {
            Some(file) => self.read.contains(&file),
            // A stream has a name such as `<stdin>`.
            None => !stored.starts_with('<') || self.read.contains(Path::new(stored)),
        }
    }

    fn find_stored(&self, name: &str) -> Option<PathBuf> {
        self.home.ancestors().find_map(|folder| find(folder, name))
    }
}

/// The full path of a file, or of a member of an archive.
fn find(folder: &Path, name: &str) -> Option<PathBuf> {
    let path = folder.join(name);
    let file = path.ancestors().find(|it| it.is_file())?;
    let mut found = file.canonicalize().ok()?;
    found.extend(path.strip_prefix(file).ok()?);
    Some(found)
}
