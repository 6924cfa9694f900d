//! One position out of an input, for the commands that work on a single one.

use std::{ops::ControlFlow, path::PathBuf};

use anyhow::{Result, bail};

use super::{
    Status,
    args::ReadArgs,
    counted,
    drive::{Entry, Job, Run, Sink},
    gate::{Fate, Gate, OnInvalid},
    input::{self, Source},
};
use crate::{
    board::{Ending, Move, Position, Repetitions},
    lint::{Finding, rules},
    query::Selection,
    record::{Game, Item},
    syntax::{pgn::TagName, text::excerpt},
};

#[derive(Clone)]
pub(super) struct Scene {
    pub(super) position: Position,
    /// The move that led here, and the position in which it was played.
    pub(super) last: Option<(Position, Move)>,
    pub(super) ending: Option<Ending>,
    /// For a game: its players, if it names any, and the ply that is shown.
    pub(super) game: Option<(Option<String>, u32)>,
}

/// The position at ply `at`, or else at the end, of the record with this number.
///
/// There is none if the record is in doubt before that point, and the reason has then been reported.
pub(super) fn pick(
    path: Option<PathBuf>,
    read: &ReadArgs,
    record: u64,
    at: Option<u32>,
) -> Result<(Option<Scene>, Status)> {
    let mut picker = Picker {
        wanted: record,
        seen: 0,
        gate: Gate::new(OnInvalid::Report, None),
        found: None,
        status: Status::Fine,
    };
    let status = Run::new(input::expand(path.as_slice(), true)?, read)
        .drive(Staging { at }, &mut picker)?
        .max(picker.status);
    match (&picker.found, at) {
        (None, _) if status == Status::Fine => {
            bail!(
                "there is no record {record}: the input has {}",
                counted(picker.seen, "record")
            )
        }
        (Some(Scene { game, .. }), Some(at)) if game.as_ref().map_or(0, |(_, ply)| *ply) < at => {
            match status {
                Status::Fine => {
                    bail!(
                        "there is no ply {at}: the record ends at ply {}",
                        game.as_ref().map_or(0, |(_, ply)| *ply)
                    )
                }
                _ => Ok((None, status)),
            }
        }
        _ => Ok((picker.found, status)),
    }
}

#[derive(Clone)]
struct Staging {
    at: Option<u32>,
}

impl Staging {
    /// Also says whether the whole main line is sound. A position before an illegal move is still worth showing.
    fn stage(&self, game: &Game<'_>) -> Option<(Scene, bool)> {
        let start = game.start().ok().filter(|_| game.damage().is_none())?;
        let mut repetitions = Repetitions::new(&start);
        let (mut position, mut last, mut plies) = (start.clone(), None, 0);
        let is_sound = game.main_line(&start, |ply| {
            if self.at.is_none_or(|at| plies < at) {
                repetitions.push(&ply.after);
                (position, last, plies) = (
                    ply.after.clone(),
                    Some((ply.before(), ply.played())),
                    plies + 1,
                );
            }
        });
        let name = |side: TagName| game.tag(side).map(|tag| excerpt(&tag.text(game.text)));
        let players = name(TagName::White)
            .zip(name(TagName::Black))
            .map(|(white, black)| format!("{white} vs {black}"));
        Some((
            Scene {
                ending: repetitions.ending(&position),
                position,
                last,
                game: Some((players, plies)),
            },
            is_sound.is_some(),
        ))
    }
}

impl Job for Staging {
    type Note = (Fate, Option<Box<Scene>>);

    fn item(
        &mut self,
        item: &Item<'_>,
        _: &Source,
        data: &mut Vec<u8>,
    ) -> (Self::Note, Vec<Finding>) {
        let staged = match item {
            Item::Game(game) => self.stage(game),
            Item::Position(line) => line.position().map(|position| {
                (
                    Scene {
                        ending: position.ending(),
                        position,
                        last: None,
                        game: None,
                    },
                    true,
                )
            }),
            _ => None,
        };
        let (fate, doubts) = Fate::of(item, &Selection::default(), data, |_| {
            staged.as_ref().is_some_and(|(_, is_sound)| *is_sound)
        });
        let is_usable = fate == Fate::Taken
            || (self.at.is_some()
                && doubts
                    .iter()
                    .all(|doubt| *doubt.rule != rules::spelling::AMBIGUOUS_LANGUAGE));
        (
            (
                fate,
                staged
                    .filter(|_| is_usable)
                    .map(|(scene, _)| Box::new(scene)),
            ),
            doubts,
        )
    }
}

struct Picker {
    wanted: u64,
    seen: u64,
    gate: Gate,
    found: Option<Scene>,
    status: Status,
}

impl Sink<(Fate, Option<Box<Scene>>)> for Picker {
    fn entry(&mut self, entry: Entry<'_, (Fate, Option<Box<Scene>>)>) -> Result<ControlFlow<()>> {
        let (fate, scene) = entry.note;
        self.seen = entry.number;
        let is_wanted = entry.records > 0 && entry.number == self.wanted;
        if is_wanted || entry.records == 0 {
            let _ = self.gate.pass(*fate, &entry);
            self.status = self.status.max(Status::faulty_if(*fate == Fate::Invalid));
        }
        self.found = scene.as_deref().filter(|_| is_wanted).cloned();
        Ok(if is_wanted {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        })
    }

    fn flush(&mut self) -> Result<ControlFlow<()>> {
        Ok(ControlFlow::Continue(()))
    }
}
