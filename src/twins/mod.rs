//! Recognising copies of one game, as different databases have it.
//!
//! Two games are the same only if nothing that is known about them says otherwise. What copies
//! share exactly is hashed: the start, the first moves and White's surname. Games with one such
//! hash are a *family*, and only those are compared, by their [`Profile`](profile::Profile). The
//! [`Index`] gathers the games that have turned out to be copies of each other into *groups*.

mod compare;
mod crowd;
mod date;
mod index;
pub(crate) mod name;
mod notes;
mod profile;
mod store;
mod values;

pub(crate) use self::{
    compare::is_fuller,
    index::{Found, Index},
    notes::{comment_parts, note_hashes},
    profile::GameKey,
    store::{Address, Store, damaged},
};
