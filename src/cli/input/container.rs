//! Telling compressed and foreign files by their first bytes, and decompressing.

use std::io::{self, BufReader, Read};

use anyhow::{Result, bail};

use crate::record::peek;

pub(super) type Reader = Box<dyn Read + Send>;

const BUFFER_SIZE: usize = 128 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Container {
    Zstd,
    Gzip,
    Bzip2,
    Zip,
}

impl Container {
    pub(super) fn name(self) -> &'static str {
        match self {
            Container::Zstd => "zstd",
            Container::Gzip => "gzip",
            Container::Bzip2 => "bzip2",
            Container::Zip => "zip",
        }
    }
}

/// The container that `reader` starts with, if any, and a reader that still has those bytes.
pub(super) fn identify(mut reader: Reader, name: &str) -> Result<(Option<Container>, Reader)> {
    let mut head = Vec::new();
    peek(&mut reader, &mut head, 8)?;
    let container = match head[..] {
        // A skippable frame may come first, as in the dumps of Lichess.
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Container::Zstd),
        [0x1f, 0x8b, ..] => Some(Container::Gzip),
        [b'B', b'Z', b'h', b'1'..=b'9', ..] => Some(Container::Bzip2),
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Some(Container::Zip),
        _ => None,
    };
    if container.is_none() {
        refuse_foreign(&head, name)?;
    }
    Ok((container, Box::new(io::Cursor::new(head).chain(reader))))
}

fn refuse_foreign(head: &[u8], name: &str) -> Result<()> {
    let archives: [(&[u8], &str); 6] = [
        (b"\xfd7zXZ\0", "xz"),
        (b"7z\xbc\xaf\x27\x1c", "7z"),
        (b"Rar!\x1a", "RAR"),
        (b"\x04\x22\x4d\x18", "lz4"),
        (b"LZIP", "lzip"),
        (b"\x1f\x9d", "compress"),
    ];
    let is_tar = head.get(257..262) == Some(b"ustar");
    if let Some(kind) = archives
        .iter()
        .find(|(magic, _)| head.starts_with(magic))
        .map(|(_, kind)| *kind)
        .or(is_tar.then_some("tar"))
    {
        bail!(
            "{kind} archives are not read; unpack it, or pipe its contents in (zstd, gzip, bzip2 and zip are read)"
        );
    }
    // Most of ChessBase's files have no signature, so for binary data the name has to tell.
    let is_binary = head.iter().take(64).any(|&byte| byte < b'\t');
    let program = if head.starts_with(b"Scid.") {
        Some("SCID")
    } else {
        database_program(name).filter(|_| is_binary)
    };
    match program.or(head
        .starts_with(b"\x08\x00")
        .then_some("ChessBase")
        .filter(|_| head.get(4..6) == Some(b"\xad\x00")))
    {
        Some(program) => bail!("this is a {program} database, which is not read; export it as PGN"),
        None => Ok(()),
    }
}

/// The program whose database files have this name's extension.
pub(super) fn database_program(name: &str) -> Option<&'static str> {
    match name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
        "cbh" | "cbv" | "cbz" | "cbg" | "cbf" | "cba" | "cbp" | "cbt" | "cbone" | "2cbh"
        | "2cbg" | "2cbz" => Some("ChessBase"),
        "si3" | "sg3" | "sn3" | "si4" | "sg4" | "sn4" | "si5" | "sg5" | "sn5" => Some("SCID"),
        _ => None,
    }
}

/// Reads every frame, member or stream. A zip archive is not a stream, and is given back as it is.
pub(super) fn decompress(container: Container, reader: Reader) -> io::Result<Reader> {
    let buffered = BufReader::with_capacity(BUFFER_SIZE, reader);
    Ok(match container {
        Container::Zip => buffered.into_inner(),
        Container::Gzip => named(container, flate2::bufread::MultiGzDecoder::new(buffered)),
        Container::Bzip2 => named(container, bzip2::bufread::MultiBzDecoder::new(buffered)),
        Container::Zstd => {
            let mut decoder = zstd::Decoder::with_buffer(buffered)?;
            decoder.window_log_max(if usize::BITS > 32 { 31 } else { 30 })?;
            named(container, decoder)
        }
    })
}

/// A reader whose errors say that they are the container's.
pub(super) fn named(container: Container, reader: impl Read + Send + 'static) -> Reader {
    Box::new(Named { container, reader })
}

struct Named<R> {
    container: Container,
    reader: R,
}

impl<R: Read> Read for Named<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader
            .read(buffer)
            .map_err(|error| match error.kind() {
                _ if error.raw_os_error().is_some() => error,
                kind @ io::ErrorKind::UnexpectedEof => io::Error::new(
                    kind,
                    format!("the {} data is cut off", self.container.name()),
                ),
                kind => io::Error::new(
                    kind,
                    format!("the {} data is corrupt: {error}", self.container.name()),
                ),
            })
    }
}
