//! How the feed opens a file that has an index.

use std::{fs::File, io, path::Path, sync::Arc};

use super::{Cutter, Feed, OpenSource};
use crate::{
    NoticeKind, Variant,
    host::{
        index::{self, Picked, Picker},
        input::frames_of,
    },
    jobs::{
        input::{Event, Source},
        message::Notice,
    },
    record::Chunk,
};

/// A smaller file is searched so soon that an index is not worth a word.
const LARGE_FILE: u64 = 32 << 20;

impl Feed {
    /// Whether the file is now read through its index.
    pub(super) fn open_indexed(
        &mut self,
        name: &str,
        path: &Path,
        file: &File,
    ) -> io::Result<bool> {
        let is_standard =
            (self.settings.variant).is_none_or(|variant| variant == Variant::Standard);
        let metadata = file.metadata()?;
        let (Some(search), true) = (&self.options.search, is_standard && metadata.is_file()) else {
            return Ok(false);
        };
        let control = self.control.clone();
        match Picker::open(path, file, search, &self.options, self.input == 0, control) {
            Ok(Some(picker)) => {
                let source = Source::of_text(name.to_owned(), self.input, None, &self.settings);
                self.current = Some(OpenSource {
                    source: Arc::new(source),
                    cutter: Cutter::Index(Box::new(picker)),
                    remarks: None,
                });
                return Ok(true);
            }
            Ok(None) if metadata.len() >= LARGE_FILE && may_be_indexed(name, path) => {
                let text = format!("{name}: an index would make such a search faster");
                self.notice(Notice::new(NoticeKind::NoIndex, text));
            }
            Ok(None) => {}
            Err(reason) => self.notice(index::unusable(name, &reason)),
        }
        Ok(false)
    }
}

fn may_be_indexed(name: &str, path: &Path) -> bool {
    let frames = File::open(path).and_then(|mut file| frames_of(&mut file, name));
    name.to_ascii_lowercase().contains(".pgn") && matches!(frames, Ok(Ok(_)))
}

/// The next event of a source that is read through its index, or `None` at its end.
pub(super) fn next_event(
    picker: &mut Picker,
    source: Arc<Source>,
    chunk: &mut Chunk,
) -> io::Result<Option<Event>> {
    Ok(picker.next(chunk)?.map(|picked| match picked {
        Picked::Text => Event::Chunk(source),
        Picked::Picks(picks) => Event::Picks(source, picks),
        Picked::Failure(reason) => {
            Event::Notice(source.input, index::unusable(&source.name, &reason))
        }
    }))
}
