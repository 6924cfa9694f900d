//! Where syntax meets the rules: which move a text means, and the one loop that plays through a
//! game.

mod compose;
mod language;
mod proof;
mod resolve;
mod walk;

pub(crate) use compose::{Both, EachPly};
pub(crate) use language::{DetectedLanguage, detect_language};
pub(crate) use proof::prove;
pub(crate) use resolve::{MoveFault, Resolved, origin_hint, resolve};
pub(crate) use walk::{
    LineFault, MainLine, Ply, Visitor, replay, replay_inlined, replay_silently, replay_slowly,
};
