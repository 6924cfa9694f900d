//! Showing text that comes from an input or from a user.
//!
//! ```
//! use chesskit::text::{did_you_mean, printable};
//!
//! assert_eq!(printable("\x1b[2J"), "␛[2J");
//! assert_eq!(did_you_mean("fne", ["fen", "epd"]), "; did you mean `fen`?");
//! ```

#[cfg(feature = "engine")]
pub use crate::host::input::relative_name;
pub use crate::syntax::{
    similar::did_you_mean,
    text::{line_start, printable},
};

/// Bytes as text. Where they are not UTF-8, their encoding is guessed.
pub fn decode(bytes: &[u8]) -> String {
    String::from_utf8_lossy(&crate::syntax::encoding::decode(bytes).0).into_owned()
}
