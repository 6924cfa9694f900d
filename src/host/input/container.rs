//! Detecting compressed and foreign files by their first bytes, and decompressing.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
    sync::mpsc::Sender,
};

use bzip2::bufread::BzDecoder;
use flate2::bufread::GzDecoder;

use super::{frames, zstd};
use crate::{jobs::input::Reader, record::peek};

pub(super) const BLOCK_SIZE: usize = 128 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Container {
    Zstd,
    /// Zstandard in the independent frames that `pzstd` writes.
    ZstdFrames,
    Gzip,
    Bzip2,
    Zip,
    Parquet,
}

impl Container {
    pub(super) fn name(self) -> &'static str {
        match self {
            Container::Zstd | Container::ZstdFrames => "zstd",
            Container::Gzip => "gzip",
            Container::Bzip2 => "bzip2",
            Container::Zip => "zip",
            Container::Parquet => "Parquet",
        }
    }

    /// Rewords an error of the decoder so that it names the container.
    pub(super) fn fault(self, error: io::Error) -> io::Error {
        let name = self.name();
        match error.kind() {
            _ if error.raw_os_error().is_some() => error,
            kind @ io::ErrorKind::UnexpectedEof => {
                io::Error::new(kind, format!("the {name} data is cut off"))
            }
            kind => io::Error::new(kind, format!("the {name} data is corrupt: {error}")),
        }
    }
}

/// The container that `reader` starts with, if any, and a reader that still has those bytes.
pub(super) fn identify(mut reader: Reader, name: &str) -> io::Result<(Option<Container>, Reader)> {
    let mut head = Vec::new();
    peek(&mut reader, &mut head, frames::HEADER_SIZE)?;
    let container = of(&head, name)?;
    Ok((container, Box::new(io::Cursor::new(head).chain(reader))))
}

/// Where a file that has just been opened can be read from: anywhere if it is plain, or at the offsets
/// of pzstd's frames. Any other container has no such places, and gives its name.
pub(crate) fn frames_of(
    file: &mut File,
    name: &str,
) -> io::Result<Result<Option<Vec<u64>>, &'static str>> {
    Ok(match identify(Box::new(file.try_clone()?), name)?.0 {
        None => Ok(None),
        Some(Container::ZstdFrames) => match frames::offsets(file)? {
            offsets if offsets.is_empty() => Err(Container::Zstd.name()),
            offsets => Ok(Some(offsets)),
        },
        Some(other) => Err(other.name()),
    })
}

/// The name of the container that starts with these bytes, if one does.
pub(crate) fn container_name(head: &[u8]) -> io::Result<Option<&'static str>> {
    Ok(of(head, "")?.map(Container::name))
}

/// The container that starts with these bytes. One that is not read is an error.
pub(super) fn of(head: &[u8], name: &str) -> io::Result<Option<Container>> {
    let container = match head {
        _ if frames::announced_length(head).is_some() => Some(Container::ZstdFrames),
        // A skippable frame may come first.
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Container::Zstd),
        [0x1f, 0x8b, ..] => Some(Container::Gzip),
        [b'B', b'Z', b'h', b'1'..=b'9', ..] => Some(Container::Bzip2),
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Some(Container::Zip),
        [b'P', b'A', b'R', b'1', ..b' ', ..] => Some(Container::Parquet),
        _ => None,
    };
    if container.is_none() {
        refuse_foreign(head, name)?;
    }
    Ok(container)
}

fn refuse_foreign(head: &[u8], name: &str) -> io::Result<()> {
    let archives: [(&[u8], &str); 6] = [
        (b"\xfd7zXZ\0", "xz"),
        (b"7z\xbc\xaf\x27\x1c", "7z"),
        (b"Rar!\x1a", "RAR"),
        (b"\x04\x22\x4d\x18", "lz4"),
        (b"LZIP", "lzip"),
        (b"\x1f\x9d", "compress"),
    ];
    if head.starts_with(crate::host::index::MAGIC) {
        return Err(unsupported("this is an index; name the PGN file beside it"));
    }
    let is_tar = head.get(257..262) == Some(b"ustar");
    if let Some(kind) = archives
        .iter()
        .find(|(magic, _)| head.starts_with(magic))
        .map(|(_, kind)| *kind)
        .or(is_tar.then_some("tar"))
    {
        return Err(unsupported(format!(
            "{kind} archives are not read; unpack it, or pipe its contents in (zstd, gzip, bzip2 and zip are read)"
        )));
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
        Some(program) => Err(unsupported(format!(
            "this is a {program} database, which is not read; export it as PGN"
        ))),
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

pub(crate) fn unsupported(reason: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::Unsupported, reason.into())
}

/// Reads every frame, member or stream. Zip and Parquet are no streams, and are left as they are.
/// `remarks` gets what is odd about the data but costs nothing.
pub(super) fn decompress(
    container: Container,
    reader: Reader,
    remarks: Sender<&'static str>,
) -> io::Result<Reader> {
    let buffered = BufReader::with_capacity(BLOCK_SIZE, reader);
    Ok(match container {
        Container::Zip | Container::Parquet => buffered.into_inner(),
        Container::Gzip => {
            let member = Some(GzDecoder::new(buffered));
            in_blocks(container, Members { member, remarks })
        }
        Container::Bzip2 => {
            let member = Some(BzDecoder::new(buffered));
            in_blocks(container, Members { member, remarks })
        }
        Container::Zstd | Container::ZstdFrames => zstd::decode(buffered)?,
    })
}

/// A decoder that fails loses what it has decoded in that call. It is always asked for one block,
/// so that the text before a fault does not depend on who reads it.
pub(super) fn in_blocks(container: Container, decoder: impl Read + Send + 'static) -> Reader {
    Box::new(BufReader::with_capacity(
        BLOCK_SIZE,
        Blocks { container, decoder },
    ))
}

/// Reads from a decoder a block at a time, and names the container in its errors.
struct Blocks<R> {
    container: Container,
    decoder: R,
}

impl<R: Read> Read for Blocks<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(BLOCK_SIZE);
        let count = self.decoder.read(&mut buffer[..length]);
        count.map_err(|error| self.container.fault(error))
    }
}

/// The decoder of one of the compressed parts that follow each other in a file.
trait Member: Read {
    const FIRST_BYTE: u8;
    const PADDED: &str;

    fn start(input: BufReader<Reader>) -> Self;
    fn rest(self) -> BufReader<Reader>;
}

impl Member for GzDecoder<BufReader<Reader>> {
    const FIRST_BYTE: u8 = 0x1f;
    const PADDED: &str = "the gzip data is padded with zeros";

    fn start(input: BufReader<Reader>) -> Self {
        GzDecoder::new(input)
    }

    fn rest(self) -> BufReader<Reader> {
        self.into_inner()
    }
}

impl Member for BzDecoder<BufReader<Reader>> {
    const FIRST_BYTE: u8 = b'B';
    const PADDED: &str = "the bzip2 data is padded with zeros";

    fn start(input: BufReader<Reader>) -> Self {
        BzDecoder::new(input)
    }

    fn rest(self) -> BufReader<Reader> {
        self.into_inner()
    }
}

/// Reads one compressed member after another. Unlike the libraries' own readers, it accepts the
/// zeros with which tapes and some servers pad a file.
struct Members<M> {
    member: Option<M>,
    remarks: Sender<&'static str>,
}

impl<M: Member> Members<M> {
    fn next_member(&mut self) -> io::Result<()> {
        let Some(finished) = self.member.take() else {
            return Ok(());
        };
        let mut rest = finished.rest();
        if rest.fill_buf()?.starts_with(&[0]) {
            // The receiver may be gone, and then the remark is not needed.
            let _ = self.remarks.send(M::PADDED);
        }
        while let zeros @ 1.. = rest
            .fill_buf()?
            .iter()
            .take_while(|&&byte| byte == 0)
            .count()
        {
            rest.consume(zeros);
        }
        match rest.fill_buf()? {
            [] => {}
            [first, ..] if *first == M::FIRST_BYTE => self.member = Some(M::start(rest)),
            _ => {
                return Err(io::Error::new(
                    io::ErrorKind::InvalidData,
                    "other data follows its end",
                ));
            }
        }
        Ok(())
    }
}

impl<M: Member> Read for Members<M> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.member {
            match member.read(buffer)? {
                0 if !buffer.is_empty() => self.next_member()?,
                count => return Ok(count),
            }
        }
        Ok(0)
    }
}
