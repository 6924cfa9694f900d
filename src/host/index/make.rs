//! Making the index of one file, bringing it up to date, and checking it.

use std::{
    fs::{File, Metadata},
    io::{self, Read, Write},
    path::Path,
    sync::Arc,
    time::Duration,
};

use xxhash_rust::xxh3::Xxh3Default;

use super::{
    build::Builder,
    contents::{self, Contents, IndexFile, Listing, Stamp},
    describe::Describer,
    pages,
    parts::MAX_GAMES,
    path_of_index,
    text::{Frame, Text, changed},
};
use crate::{
    Control, Database, Error, Input, NoticeKind,
    host::{
        input::{frames_of, unsupported},
        output::{AtomicFile, FileState},
    },
    jobs::{
        Result, counted,
        input::{Extent, display_name},
        run::Log,
    },
    record,
    syntax::sniff::{MOST_TEXT_SNIFFED, Notation, sniff},
};

/// After an append, a last segment with less text than this is always made again.
const SMALL_SEGMENT: u64 = 1 << 20;

/// A file that can have an index.
struct Indexable {
    file: Arc<File>,
    stamp: Stamp,
    /// The offsets of its frames and of its end, if it is compressed.
    frames: Option<Vec<u64>>,
}

impl Indexable {
    fn open(path: &Path) -> io::Result<Indexable> {
        let refused = |reason: &str| unsupported(format!("this cannot be indexed, since {reason}"));
        // Opening a named pipe would wait.
        if !path.metadata()?.is_file() {
            return Err(refused("it is not a regular file"));
        }
        let mut file = File::open(path)?;
        let stamp = Stamp::of(&file.metadata()?)?;
        let frames = frames_of(&mut file, &display_name(path))?.map_err(|kind| {
            refused(&format!(
                "a {kind} file can only be read from its start; unpack it, or compress its text \
                 with pzstd"
            ))
        })?;
        let indexable = Indexable {
            file: Arc::new(file),
            stamp,
            frames: frames.map(|frames| [frames, vec![stamp.size]].concat()),
        };
        let mut head = Vec::new();
        let text = indexable.text(&[], 1);
        text.take(MOST_TEXT_SNIFFED as u64).read_to_end(&mut head)?;
        if record::Text::new(&head[..], None).encoding()?.is_some() {
            return Err(refused("it is UTF-16; a copy in UTF-8 can be"));
        }
        match sniff(&head, true) {
            Some(Ok(Notation::Positions)) => Err(refused("it holds position lines, and no games")),
            Some(Err(kind)) => Err(refused(&format!("it is {}", kind.description()))),
            _ => Ok(indexable),
        }
    }

    fn text(&self, known: &[Frame], threads: usize) -> Text {
        let file = Arc::clone(&self.file);
        match &self.frames {
            Some(stored) => Text::in_frames(file, stored.clone(), known, threads),
            None => Text::plain(file),
        }
    }

    /// The checksums of the file's first bytes and of all its bytes.
    fn checksums(&self, first: u64, control: &Control) -> io::Result<[u64; 2]> {
        let (mut hasher, mut block) = (Xxh3Default::new(), vec![0; 128 << 10]);
        let mut bytes = Text::plain(Arc::clone(&self.file));
        let mut up_to = |end: u64| {
            while bytes.offset() < end && !control.is_cancelled() {
                let length = (end - bytes.offset()).min(block.len() as u64);
                bytes
                    .read_exact(&mut block[..length as usize])
                    .map_err(|_| changed())?;
                hasher.update(&block[..length as usize]);
                control.add_done(length);
            }
            io::Result::Ok(hasher.digest())
        };
        Ok([up_to(first.min(self.stamp.size))?, up_to(self.stamp.size)?])
    }

    /// A change within the same tick of the file system's clock would leave the file's time as it is,
    /// so a file that has just been written is read only once that tick is over.
    fn wait_for_next_tick(&self) -> io::Result<()> {
        let modified = self.file.metadata()?.modified()?;
        let since_1970 = modified
            .duration_since(std::time::UNIX_EPOCH)
            .unwrap_or_default();
        // FAT counts in steps of two seconds.
        let tick = Duration::from_millis(if since_1970.subsec_nanos() == 0 {
            2000
        } else {
            20
        });
        std::thread::sleep(tick.saturating_sub(modified.elapsed().unwrap_or(tick)));
        Ok(())
    }
}

pub(super) fn check(path: &Path, database: &Database, log: &mut Log) -> Result<()> {
    let (source, name) = (Indexable::open(path)?, display_name(path));
    let verified = IndexFile::open_fresh(&path_of_index(path), &source.file.metadata()?);
    let verified = verified.and_then(|index| {
        let index = index.ok_or_else(|| io::Error::other("does not exist"))?;
        (index.pages.iter()).try_for_each(|pages| pages.read_all().map(drop))?;
        Ok(index.contents.checksum)
    });
    let [_, checksum] = source.checksums(0, &database.control)?;
    database.control.add_bytes_read(source.stamp.size);
    log.check_cancelled()?;
    let fault = match verified {
        Ok(stored) if stored == checksum => {
            log.notice(
                NoticeKind::Summary,
                format!("{name}: its index is up to date"),
            );
            return Ok(());
        }
        Ok(_) => contents::stale(),
        Err(reason) => reason,
    };
    log.report.other_errors += 1;
    log.notice(
        NoticeKind::UnusableIndex,
        format!("{name}: its index {fault}"),
    );
    Ok(())
}

pub(super) fn make(path: &Path, database: &Database, log: &mut Log) -> Result<()> {
    let (source, name) = (Indexable::open(path)?, display_name(path));
    let (index_path, threads) = (path_of_index(path), database.thread_count());
    let (index_name, index_state) = (display_name(&index_path), FileState::at(&index_path));
    let failed = |cause| Error::write(&index_name, cause);
    source.wait_for_next_tick()?;

    let old = IndexFile::open(&index_path).ok().flatten();
    let old_size = old.as_ref().map_or(0, |old| old.contents.stamp.size);
    let [of_old_bytes, checksum] = source.checksums(old_size, &database.control)?;
    log.check_cancelled()?;
    let old =
        old.filter(|old| old_size <= source.stamp.size && old.contents.checksum == of_old_bytes);
    let (old, old_pages) = old.map_or_else(Default::default, |old| (old.contents, old.pages));
    let sound = old_pages
        .iter()
        .take_while(|pages| pages.read_all().is_ok());
    let mut segments = old.segments[..sound.count()].to_vec();
    let is_sound = segments.len() == old.segments.len();
    if old.stamp == source.stamp && is_sound && !is_more_open(&index_path, path) {
        database.control.add_bytes_read(source.stamp.size);
        log.report.records += old.records;
        log.notice(
            NoticeKind::Summary,
            format!("{name}: its index is up to date"),
        );
        return Ok(());
    }
    let text = source.text(&old.frames, threads);
    drop_small_ends(
        &mut segments,
        source.stamp.size.saturating_sub(old_size),
        &text,
    )?;

    let mut out = AtomicFile::create_beside(&index_path, path).map_err(failed)?;
    out.write_all(&contents::head()).map_err(failed)?;
    for kept in &old_pages[..segments.len()] {
        out.write_all(&pages::write(&kept.read_all()?, kept.seed))
            .map_err(failed)?;
    }
    let kept = covered(&segments);
    let mut builder = Builder::new(&mut out, &index_name, threads);
    let reader = Watched {
        text: text.at(kept.bytes),
        control: database.control(),
        counted: 0,
    };
    let mut rest = Database::new([Input::reader(&name, reader)]).threads(threads);
    rest.options.notation = Some(Notation::Pgn);
    rest.run(Describer::default(), &mut builder)?;
    let (added, tail) = builder.finish()?;
    segments.extend(added);

    let whole = covered(&segments) + tail;
    if Stamp::of(&source.file.metadata()?)? != source.stamp {
        return Err(changed().into());
    } else if !ends_at(&text, whole.bytes)? {
        return Err(unsupported("this cannot be indexed, since it holds another container").into());
    }
    let contents = Contents {
        stamp: source.stamp,
        checksum,
        records: whole.records,
        frames: text.frames(),
        segments,
    };
    out.write_all(&contents.to_bytes()).map_err(failed)?;
    // Windows does not replace a file that is open.
    drop(old_pages);
    out.commit(index_state)?;
    log.report.records += whole.records;
    log.report.files += 1;
    let kept = if old.checksum == checksum {
        0
    } else {
        kept.records
    };
    log.notice(NoticeKind::Summary, summary(&name, &contents, kept));
    Ok(())
}

/// Whether the file has been made private since its index was written.
fn is_more_open(index: &Path, indexed: &Path) -> bool {
    #[cfg(unix)]
    let readers = |file: Metadata| std::os::unix::fs::MetadataExt::mode(&file) & 0o044;
    #[cfg(not(unix))]
    let readers = |_: Metadata| 0;
    let [of_index, of_file] = [index, indexed].map(|path| path.metadata().map_or(0, readers));
    of_index & !of_file != 0
}

fn covered(segments: &[Listing]) -> Extent {
    let extents = segments.iter().map(|segment| segment.extent);
    extents.fold(Extent::default(), |all, extent| all + extent)
}

/// Many small segments would slow every search. So a last one that is not half full is made again,
/// if that no more than doubles the work. The text after those that stay is read as an input, so it
/// has to start with a tag or a move, which no container's signature does.
fn drop_small_ends(segments: &mut Vec<Listing>, mut work: u64, text: &Text) -> io::Result<()> {
    while let Some(last) = segments.last() {
        let is_small = last.games < MAX_GAMES / 2 && last.extent.bytes <= work.max(SMALL_SEGMENT);
        let mut next = [0];
        text.read_exact_at(&mut next, covered(segments).bytes)?;
        if !is_small && b"[1".contains(&next[0]) {
            break;
        }
        work += last.extent.bytes;
        segments.pop();
    }
    Ok(())
}

fn ends_at(text: &Text, length: u64) -> io::Result<bool> {
    let last = text
        .at(length.saturating_sub(1))
        .take(2)
        .read_to_end(&mut Vec::new())?;
    Ok(last as u64 == length.min(1))
}

fn summary(name: &str, contents: &Contents, kept: u64) -> String {
    let mut text = format!("{name}: {} indexed", counted(contents.records, "game"));
    if kept > 0 {
        text += &format!(", of which {} had to be read", contents.records - kept);
    }
    let odd: u64 = contents
        .segments
        .iter()
        .map(|segment| segment.odd_games)
        .sum();
    // A few such games cost nothing to speak of.
    if 100 * odd > contents.records.max(10_000) {
        let games = counted(odd, "game");
        text += &format!("; every search still reads {games}, which are variants or have faults");
    }
    text
}

/// The text as an input, which shows its progress and ends when the job is cancelled.
struct Watched {
    text: Text,
    control: Control,
    /// The stored bytes that `control` has been told of.
    counted: u64,
}

impl Read for Watched {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.control.is_cancelled() {
            return Err(io::Error::other(Error::Cancelled));
        }
        let count = self.text.read(buffer)?;
        let stored = self.text.stored_offset(self.text.offset());
        self.control.add_bytes_read(stored - self.counted);
        self.counted = stored;
        Ok(count)
    }
}
