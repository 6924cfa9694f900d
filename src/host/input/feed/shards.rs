//! How the feed opens a shard.

use std::{io, ops::ControlFlow, path::Path, sync::Arc};

use super::Feed;
use crate::{
    Input, NoticeKind,
    host::input::{
        container::unsupported,
        frames,
        shard::{Layout, Stored},
    },
    jobs::input::{Access, FeedOptions, Origin, Share},
    jobs::message::Notice,
    syntax::sniff::Notation,
};

impl Feed {
    /// Opens a shard's part of the input. Continues if the shard is to read all of it.
    pub(super) fn open_share(&mut self, input: &Input) -> io::Result<ControlFlow<()>> {
        let name = input.name();
        let part = match &input.share {
            Share::Whole => return Ok(ControlFlow::Continue(())),
            Share::Nothing => return Ok(ControlFlow::Break(())),
            Share::Part(part) => part,
            Share::Unknown => {
                input.file_path().map(Path::metadata).transpose()?;
                return Err(unsupported(
                    "only files can be divided into shards, and this is a stream",
                ));
            }
        };
        let FeedOptions {
            notation,
            encoding,
            threads,
            access,
            ..
        } = self.options;
        #[cfg(feature = "parquet")]
        if self.options.columns.is_given()
            && let Some(file) = parquet_file(&input.origin)?
        {
            self.open_parquet_part(&name, file, part)?;
            return Ok(ControlFlow::Break(()));
        }
        let stored = match &input.origin {
            _ if matches!(access, Access::Diff | Access::Rewrite) => None,
            _ if self.options.columns.is_given() => None,
            Origin::File(path) => Some(Stored::File(path)),
            Origin::Memory(bytes) => Some(Stored::Memory(Arc::clone(bytes))),
            _ => None,
        };
        // Position lines are divided at any line end, which is right for games on lines too.
        let by_lines = self
            .options
            .has_record_per_line
            .then_some(Notation::Positions);
        if let Some(stored) = stored
            && let Some(layout) = Layout::of(&stored, by_lines.or(notation), encoding)?
        {
            let decompress = |stored| frames::decode(stored, threads);
            if let Some(text) = part.open(&stored, &layout, &self.control, decompress)? {
                self.open_text(&name, text, None, None)?;
            }
            return Ok(ControlFlow::Break(()));
        }
        if part.holds_middle() {
            return Ok(ControlFlow::Continue(()));
        }
        let text = format!("{name} is not divided, and another shard reads all of it");
        self.notice(Notice::new(NoticeKind::Remark, text));
        Ok(ControlFlow::Break(()))
    }
}

/// The input as a file, if it is Parquet and not inside another container.
#[cfg(feature = "parquet")]
fn parquet_file(origin: &Origin) -> io::Result<Option<std::fs::File>> {
    use crate::host::input::{
        archive,
        container::{self, Container},
    };

    // The shard that gets a faulty input whole will say what is wrong with it.
    let is_parquet = |head: &[u8]| matches!(container::of(head, ""), Ok(Some(Container::Parquet)));
    match origin {
        Origin::File(path) => {
            let (mut file, mut head) = (std::fs::File::open(path)?, Vec::new());
            crate::record::peek(&mut file, &mut head, frames::HEADER_SIZE)?;
            Ok(is_parquet(&head).then_some(file))
        }
        Origin::Memory(bytes) if is_parquet(bytes) => {
            archive::spool(Box::new(io::Cursor::new(Arc::clone(bytes)))).map(Some)
        }
        _ => Ok(None),
    }
}
