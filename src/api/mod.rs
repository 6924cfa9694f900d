//! The public face of the library: owned types and conversions over the same code that the command line runs.

mod epd;
mod error;
mod games;
mod position;
mod stream;
mod validator;

pub use epd::{Epd, Operation};
pub use error::{IllegalMove, ParseError, ParseErrorKind, ReadError};
pub use games::Games;
pub(crate) use position::parse_move;
#[cfg(any(test, fuzzing))]
pub(crate) use stream::Stream;
pub use validator::Validator;
