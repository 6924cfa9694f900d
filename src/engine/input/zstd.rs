//! Zstandard as one stream.

use std::io::{self, BufRead, Read};

use zstd::stream::raw::{DParameter, Decoder, InBuffer, Operation, OutBuffer};

use super::{Reader, container::Container};

/// The text of all frames in `input`.
pub(super) fn decode(input: impl BufRead + Send + 'static) -> io::Result<Reader> {
    let mut decoder = Decoder::new()?;
    let largest_window = if usize::BITS > 32 { 31 } else { 30 };
    decoder.set_parameter(DParameter::WindowLogMax(largest_window))?;
    Ok(Box::new(Stream {
        input,
        decoder,
        is_in_frame: false,
    }))
}

/// A call of the decoder that fails loses what it has decoded. So a call either decodes or hands
/// text over, and every whole block before a fault is read, whatever the sizes of the reads.
struct Stream<R> {
    input: R,
    decoder: Decoder<'static>,
    is_in_frame: bool,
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
            } else if self.is_in_frame {
                return Err(Container::Zstd.fault(io::ErrorKind::UnexpectedEof.into()));
            } else {
                break;
            }
        }
        Ok(0)
    }
}
