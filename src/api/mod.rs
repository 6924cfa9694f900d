//! The public face of the library: owned types and conversions over the same code that the command
//! line runs.

mod epd;
mod error;
mod games;
mod history;
mod options;
mod position;
mod repertoire;
mod rules;
mod serialize;
mod stream;
mod validator;
mod view;
mod words;

pub use epd::Epd;
pub use error::{ParseError, ParseErrorKind, ReadError};
pub use games::Games;
pub use options::ReadOptions;
pub(crate) use position::parse_move;
pub(crate) use stream::Scanner;
#[cfg(any(test, fuzzing))]
pub(crate) use stream::Stream;
pub use validator::Validator;
pub use view::{GameView, PlyView};
