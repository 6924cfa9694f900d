//! Zstandard as one stream.

use std::io::{self, BufRead, Read};

use zstd::stream::raw::{DParameter, Decoder, InBuffer, Operation, OutBuffer};

use super::{
    container::Container,
    frames::{HEADER_SIZE, announced_length},
};
use crate::jobs::input::Reader;

/// The text of all frames in `input`.
pub(super) fn decode(input: impl BufRead + Send + 'static) -> io::Result<Reader> {
    start(input, None)
}

/// As `decode`, for what `pzstd` has written. There, a frame must follow each header.
pub(super) fn decode_announced(input: impl BufRead + Send + 'static) -> io::Result<Reader> {
    start(input, Some(Headers::default()))
}

fn start(input: impl BufRead + Send + 'static, headers: Option<Headers>) -> io::Result<Reader> {
    let mut decoder = Decoder::new()?;
    let largest_window = if usize::BITS > 32 { 31 } else { 30 };
    decoder.set_parameter(DParameter::WindowLogMax(largest_window))?;
    Ok(Box::new(Stream {
        input,
        decoder,
        is_in_frame: false,
        headers,
    }))
}

/// Watches for pzstd's headers, which the decoder takes for whole frames and skips.
#[derive(Default)]
struct Headers {
    /// The first bytes of the current frame.
    start: Vec<u8>,
    /// Whether the last whole frame was a header.
    is_frame_due: bool,
}

impl Headers {
    fn see(&mut self, bytes: &[u8], ends_frame: bool) -> io::Result<()> {
        self.start
            .extend(bytes.iter().take(HEADER_SIZE - self.start.len()));
        if ends_frame && !self.start.is_empty() {
            let is_header = announced_length(&self.start).is_some_and(|length| length > 0);
            if is_header && self.is_frame_due {
                return Err(cut_off());
            }
            self.is_frame_due = is_header;
            self.start.clear();
        }
        Ok(())
    }
}

fn cut_off() -> io::Error {
    Container::Zstd.fault(io::ErrorKind::UnexpectedEof.into())
}

/// A call of the decoder that fails loses what it has decoded. So each call either takes input or
/// gives text, never both, and every whole block before a fault is read, whatever the sizes of the
/// reads.
struct Stream<R> {
    input: R,
    decoder: Decoder<'static>,
    is_in_frame: bool,
    headers: Option<Headers>,
}

impl<R: BufRead> Stream<R> {
    fn run(&mut self, has_input: bool, text: &mut [u8]) -> io::Result<usize> {
        let bytes = if has_input {
            self.input.fill_buf()?
        } else {
            &[]
        };
        let (mut input, mut output) = (InBuffer::around(bytes), OutBuffer::around(text));
        let wanted = self.decoder.run(&mut input, &mut output);
        self.is_in_frame = wanted.map_err(|error| Container::Zstd.fault(error))? != 0;
        let consumed = input.pos();
        if let Some(headers) = &mut self.headers {
            headers.see(&bytes[..consumed], !self.is_in_frame)?;
        }
        self.input.consume(consumed);
        Ok(output.pos())
    }
}

impl<R: BufRead> Read for Stream<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !buffer.is_empty() {
            if self.is_in_frame
                && let count @ 1.. = self.run(false, buffer)?
            {
                return Ok(count);
            }
            if !self.input.fill_buf()?.is_empty() {
                self.run(true, &mut [])?;
            } else if self.is_in_frame
                || self.headers.as_ref().is_some_and(|seen| seen.is_frame_due)
            {
                return Err(cut_off());
            } else {
                break;
            }
        }
        Ok(0)
    }
}
