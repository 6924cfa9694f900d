//! What a run leaves behind when it is stopped, so that another can go on from there.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use super::cache::has_answers;
use crate::{
    Message, NoticeKind,
    host::output::{Cleanup, in_temporary_folder},
    jobs::input::display_name,
};

/// The place of a run's cache: the user's file, or else a temporary one.
#[derive(Clone)]
pub(super) struct CachePlace {
    pub(super) path: PathBuf,
    is_temporary: bool,
}

impl CachePlace {
    /// While the cleanup lives, a signal that ends the process calls `leave`.
    pub(super) fn new(named: Option<&Path>) -> io::Result<(CachePlace, Cleanup)> {
        let create = || {
            let path = named.map_or_else(create_temporary, |path| Ok(path.to_owned()))?;
            let is_temporary = named.is_none();
            Ok(CachePlace { path, is_temporary })
        };
        Cleanup::of(create, |place| {
            let place = place.clone();
            move || place.leave()
        })
    }

    /// After a run that did not finish: says where its work is, if it has done any.
    pub(super) fn leave(&self) -> Option<Message> {
        if !has_answers(&self.path) {
            self.discard();
            return None;
        }
        let text = format!("{} keeps the searches so far", display_name(&self.path));
        let kind = NoticeKind::Unfinished;
        Some(Message::Notice { kind, text })
    }

    /// Removes a temporary cache.
    pub(super) fn discard(&self) {
        if self.is_temporary {
            // A file that stays in the temporary folder does no harm.
            let _ = fs::remove_file(&self.path);
        }
    }
}

fn create_temporary() -> io::Result<PathBuf> {
    let mut builder = tempfile::Builder::new();
    builder
        .prefix("chesskit-")
        .suffix(".cache")
        .disable_cleanup(true);
    Ok(builder
        .tempfile()
        .map_err(in_temporary_folder)?
        .path()
        .to_owned())
}
