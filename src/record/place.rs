//! Where a record stands among the inputs.

/// A record's position in the inputs. The numbers are 0 unless the job has asked for them, since
/// they depend on all that came before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Place<'a> {
    pub(crate) file: &'a str,
    /// The record's number, counted from 1 through all inputs.
    pub(crate) record: u64,
    /// Counted from 1, the line of its input on which the record's text starts. It is 0 in a shard
    /// that starts inside the input.
    pub(crate) line: u64,
    /// Where its text starts, in the bytes of its input once that is decompressed.
    pub(crate) offset: Option<u64>,
    /// The row of a table that holds it.
    pub(crate) row: Option<&'a super::Row>,
    /// The encoding from which its text has been decoded.
    pub(crate) guess: crate::syntax::encoding::Guess,
}
