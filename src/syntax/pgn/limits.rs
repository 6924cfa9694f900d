//! The limits that bound the time and memory of one record, whatever it holds.

/// Variations may nest this deep.
pub(crate) const MAX_DEPTH: usize = 1000;

/// A token takes 16 bytes, so these take 128 MB.
pub(crate) const MAX_TOKENS: usize = 8_000_000;

pub(crate) const MAX_TAGS: usize = 1_000_000;

/// How many words of one record may be unknown or spelled in a way that the standard does not have.
/// They are the slowest to read, since every spelling has to be tried on them.
pub(crate) const MAX_ODD_WORDS: usize = 1_000_000;

/// Longer movetext takes no shortcut, since it might be past one of the limits.
pub(super) const MAX_SHORTCUT: usize = 256 << 10;

/// A tag that is not closed properly ends after this many bytes at the latest.
pub(super) const MAX_BROKEN_TAG: usize = 64 << 10;

/// No decision looks further ahead than this, so a record is settled once more than this follows
/// it. The exception is an open comment, which says so itself.
pub(super) const LOOKAHEAD: usize = 512;
