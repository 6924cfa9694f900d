//! Unpacking zstd, gzip, bzip2 and zip in memory, which the library does only with files, threads
//! and C. Data that is cut off or corrupt is refused as a whole.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use bzip2::bufread::BzDecoder;
use chesskit::Validator;
use flate2::bufread::GzDecoder;
use ruzstd::decoding::{
    BlockDecodingStrategy, StreamingDecoder,
    errors::{FrameDecoderError, ReadFrameHeaderError},
};
use zip::{
    read::{Config, ZipFileEntry, ZipReadOptions},
    unstable::read::ZipIterable,
};

use crate::{
    failure::{Failure, Kind, Result},
    host::Host,
};

/// Containers may lie inside one another this deep. An archive can be made to contain itself.
const MAX_NESTING: usize = 4;

/// One stream of text: an input, or a member of an archive.
pub struct Part {
    pub name: String,
    pub bytes: Vec<u8>,
}

pub struct Unpacker {
    pub parts: Vec<Part>,
    /// The most bytes that all parts may have together, and those that they have.
    limit: usize,
    used: usize,
    host: Host,
}

/// Decodes one of the compressed members that follow each other in a file, up to a number of bytes.
type Decoder = fn(&mut dyn BufRead, &mut Vec<u8>, u64) -> io::Result<()>;

enum Container {
    Stream(&'static str, Decoder),
    Zip,
    Refused(&'static str),
}

fn container(bytes: &[u8]) -> Option<Container> {
    Some(match bytes {
        // A skippable frame may come first, as it does in what `pzstd` writes.
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            Container::Stream("zstd", zstd_frame)
        }
        [0x1f, 0x8b, ..] => Container::Stream("gzip", |input, text, room| {
            GzDecoder::new(input).take(room).read_to_end(text).map(drop)
        }),
        [b'B', b'Z', b'h', b'1'..=b'9', ..] => Container::Stream("bzip2", |input, text, room| {
            BzDecoder::new(input).take(room).read_to_end(text).map(drop)
        }),
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Container::Zip,
        [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Container::Refused("xz"),
        [b'7', b'z', 0xbc, 0xaf, ..] => Container::Refused("7z"),
        [b'R', b'a', b'r', b'!', 0x1a, ..] => Container::Refused("RAR"),
        [0x04, 0x22, 0x4d, 0x18, ..] => Container::Refused("lz4"),
        _ if bytes.get(257..262) == Some(b"ustar") => Container::Refused("tar"),
        _ => return None,
    })
}

fn fault(name: &str, reason: impl std::fmt::Display) -> Failure {
    Failure::new(Kind::Input, format!("{name}: {reason}"))
}

impl Unpacker {
    pub fn new(limit: usize, host: Host) -> Unpacker {
        Unpacker {
            parts: Vec::new(),
            limit,
            used: 0,
            host,
        }
    }

    pub fn expect(&self, name: &str, bytes: usize) -> Result<()> {
        if bytes <= self.limit - self.used {
            return Ok(());
        }
        let message = format!(
            "{name}: the text is longer than the limit of {} bytes",
            self.limit
        );
        Err(Failure::new(Kind::TooLarge, message))
    }

    /// One byte more than fits, so that reading this much shows that the limit is passed.
    fn room(&self) -> u64 {
        (self.limit - self.used) as u64 + 1
    }

    pub fn add_plain(&mut self, name: String, bytes: Vec<u8>) -> Result<()> {
        self.expect(&name, bytes.len())?;
        self.used += bytes.len();
        self.parts.push(Part { name, bytes });
        Ok(())
    }

    pub fn add(&mut self, name: String, bytes: Vec<u8>) -> Result<()> {
        self.add_nested(name, bytes, 0)
    }

    fn add_nested(&mut self, name: String, bytes: Vec<u8>, depth: usize) -> Result<()> {
        match container(&bytes) {
            None => match database_program(&name)
                .filter(|_| bytes.iter().take(64).any(|&it| it < b'\t'))
            {
                Some(program) => Err(fault(&name, not_read(program))),
                None => self.add_plain(name, bytes),
            },
            Some(Container::Refused(kind)) => Err(fault(
                &name,
                format!(
                    "{kind} archives are not read; unpack it (zstd, gzip, bzip2 and zip are read)"
                ),
            )),
            Some(_) if depth == MAX_NESTING => Err(fault(
                &name,
                format!("containers are nested more than {MAX_NESTING} deep"),
            )),
            Some(Container::Zip) => self.add_archive(&name, &bytes, depth + 1),
            Some(Container::Stream(kind, decoder)) => {
                let text = self
                    .decompress(bytes, decoder)
                    .map_err(|error| match error.kind() {
                        io::ErrorKind::UnexpectedEof => {
                            fault(&name, format!("the {kind} data is cut off"))
                        }
                        _ => fault(&name, format!("the {kind} data cannot be read: {error}")),
                    })?;
                self.expect(&name, text.len())?;
                self.add_nested(name, text, depth + 1)
            }
        }
    }

    /// Reads every member, or until the text is longer than the limit.
    fn decompress(&self, bytes: Vec<u8>, decoder: Decoder) -> io::Result<Vec<u8>> {
        let total = bytes.len();
        let mut input = BufReader::with_capacity(64 << 10, self.host.watch(bytes, 0, total));
        let mut text = Vec::new();
        while (text.len() as u64) < self.room() {
            // Tapes and some servers pad a file with zeros.
            while input.fill_buf()?.first() == Some(&0) {
                input.consume(1);
            }
            if input.fill_buf()?.is_empty() {
                break;
            }
            let room = self.room() - text.len() as u64;
            decoder(&mut input, &mut text, room)?;
        }
        Ok(text)
    }

    fn add_archive(&mut self, name: &str, bytes: &[u8], depth: usize) -> Result<()> {
        let entries = directory(bytes).map_err(|reason| fault(name, reason))?;
        let parts_before = self.parts.len();
        let mut skipped = Vec::new();
        for entry in entries {
            let member = entry
                .name()
                .unwrap_or_else(|_| String::from_utf8_lossy(entry.name_raw()));
            let member = member.into_owned();
            let has_part = |test: fn(&str) -> bool| member.split('/').any(test);
            if member.ends_with('/') || has_part(is_macos_metadata) {
                continue;
            } else if has_part(|part| part.starts_with('.') && part != "." && part != "..") {
                skipped.push(member);
                continue;
            }
            let full_name = format!("{name}/{member}");
            let unreadable = |error| {
                fault(
                    &full_name,
                    format!("the zip member cannot be read: {error}"),
                )
            };
            let mut cursor = Cursor::new(bytes);
            let reader = entry.with_reader(&mut cursor, ZipReadOptions::new());
            let mut reader = reader.map_err(|error| unreadable(io::Error::from(error)))?;
            let mut text = Vec::new();
            reader
                .by_ref()
                .take(4096)
                .read_to_end(&mut text)
                .map_err(unreadable)?;
            if !is_chess_name(&member) && !holds_chess(&text) {
                skipped.push(member);
                continue;
            }
            reader
                .take(self.room())
                .read_to_end(&mut text)
                .map_err(unreadable)?;
            self.expect(&full_name, text.len())?;
            self.add_nested(full_name, text, depth)?;
        }
        let more = if skipped.len() > 5 { ", ..." } else { "" };
        let list = skipped[..skipped.len().min(5)].join(", ") + more;
        if self.parts.len() == parts_before {
            let reason = match skipped.iter().find_map(|it| database_program(it)) {
                Some(program) => not_read(program),
                None if skipped.is_empty() => "the zip archive is empty".to_owned(),
                None => format!("the zip archive holds no PGN, FEN or EPD, only {list}"),
            };
            return Err(fault(name, reason));
        } else if !skipped.is_empty() {
            let text = format!("{name}: hidden or not chess, and not read: {list}");
            self.host.say("notice", &text);
        }
        Ok(())
    }
}

fn zstd_frame(input: &mut dyn BufRead, text: &mut Vec<u8>, room: u64) -> io::Result<()> {
    let fault = |error: io::Error, input: &mut dyn BufRead| match input.fill_buf() {
        Ok([]) => io::ErrorKind::UnexpectedEof.into(),
        _ => error,
    };
    // Each header of `pzstd` is a skippable frame of four bytes, which a frame of data must follow.
    let mut is_frame_due = false;
    let mut frame = loop {
        match StreamingDecoder::new(&mut *input).map(StreamingDecoder::into_frame_decoder) {
            Ok(frame) => break frame,
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                magic_number,
                length,
            })) => {
                let skipped = io::copy(&mut input.take(length.into()), &mut io::sink())?;
                if skipped < u64::from(length) || is_frame_due {
                    return Err(io::ErrorKind::UnexpectedEof.into());
                }
                is_frame_due = (magic_number, length) == (0x184d_2a50, 4);
                if !is_frame_due {
                    return Ok(());
                }
            }
            Err(error) => return Err(fault(io::Error::other(error), input)),
        }
    };
    let start = text.len();
    while !frame.is_finished() && ((text.len() - start) as u64) < room {
        if let Err(error) = frame.decode_blocks(&mut *input, BlockDecodingStrategy::UptoBlocks(1)) {
            return Err(fault(io::Error::other(error), input));
        }
        frame
            .collect_to_writer(&mut *text)
            .map_err(io::Error::other)?;
    }
    match frame.get_checksum_from_data() {
        Some(sum) if Some(sum) != frame.get_calculated_checksum() => {
            Err(io::Error::other("its checksum is wrong"))
        }
        _ => Ok(()),
    }
}

/// The members of a zip archive, if it is one whole archive and nothing else.
fn directory(bytes: &[u8]) -> Result<Vec<ZipFileEntry<'static>>, &'static str> {
    let read = || {
        ZipIterable::try_new(Cursor::new(bytes), Config::default())?
            .files()?
            .collect()
    };
    let entries: Result<Vec<ZipFileEntry<'static>>, _> = read();
    let entries = entries.map_err(|_| "the zip archive is cut off or corrupt")?;
    if entries.iter().map(ZipFileEntry::header_start).min() > Some(0) {
        return Err("several zip archives are joined here; give each as an input of its own");
    }
    // The record at the end has 22 bytes, of which the last two give the length of a comment.
    let end = bytes
        .windows(4)
        .rposition(|it| it == b"PK\x05\x06")
        .unwrap_or(0);
    if let Some(([.., low, high], rest)) = bytes[end..].split_first_chunk::<22>() {
        let mut after = rest.iter().skip(u16::from_le_bytes([*low, *high]).into());
        if after.any(|&byte| byte != 0 && !byte.is_ascii_whitespace()) {
            return Err("other data follows the end of the zip archive");
        }
    }
    Ok(entries)
}

fn is_macos_metadata(part: &str) -> bool {
    part == "__MACOSX" || part == ".DS_Store" || part.starts_with("._")
}

fn is_chess_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let mut extensions = name.rsplit('.').take(2);
    name.ends_with(".zip") || extensions.any(|it| ["pgn", "fen", "epd"].contains(&it))
}

/// Whether the start of a member has a game or a position, and not only other words.
fn holds_chess(head: &[u8]) -> bool {
    let mut has_foreign_text = false;
    let summary = Validator::new().validate(head, |it| has_foreign_text |= it.rule == "not-chess");
    !has_foreign_text && summary.is_ok_and(|summary| summary.records > 0)
}

/// The program whose database files have this name's extension.
fn database_program(name: &str) -> Option<&'static str> {
    match name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
        "cbh" | "cbv" | "cbz" | "cbg" | "cbf" | "cbone" | "2cbh" | "2cbg" | "2cbz" => {
            Some("ChessBase")
        }
        "si4" | "sg4" | "sn4" | "si5" | "sg5" | "sn5" => Some("SCID"),
        _ => None,
    }
}

fn not_read(program: &str) -> String {
    format!("this is a {program} database, which is not read; export it as PGN")
}
