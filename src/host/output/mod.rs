//! Files as outputs. Each appears whole or not at all, and only if the guard allows it.

mod access;
mod append;
mod atomic;
mod batch;
mod file;
mod guard;
mod input_encodings;
mod lock;
mod split;
mod temporary;

pub(crate) use atomic::AtomicFile;
pub(crate) use file::Original;
pub(crate) use guard::{FileId, FileState, Guard};
pub(crate) use input_encodings::input_encodings;
pub(crate) use split::{Existing, Splitter};
pub(crate) use temporary::{Cleanup, Spool, in_temporary_folder};
