//! The WebAssembly side of the npm package, on the library's public names alone.
//!
//! Options and structured results cross as JSON, and texts as UTF-8. `../package` gives them their
//! types, and is the only caller.

#![forbid(unsafe_code)]

mod failure;
mod findings;
mod host;
mod options;
mod position;
mod request;
mod unpack;
