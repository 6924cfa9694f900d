//! Finding the fields that a user has named and that no record has, which would otherwise give
//! nothing in silence.

use std::{
    collections::BTreeSet,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
};

use super::{
    Field, Needs, Per, Record,
    field::Source,
    names,
    naming::COMMON_TAGS,
    registry::{Builtin, GameField, PlyField, PositionField},
    trail,
};
use crate::{
    ParseError,
    record::{Item, notes::Notes},
    syntax::{opcode::Operands, similar::nearest, text::excerpt},
};

/// Up to this many tags of up to this many records are remembered, to suggest what the user may
/// have meant.
const SAMPLED: usize = 100;

/// Notes which of the named fields some record has had. Its clones count together.
#[derive(Clone, Debug, Default)]
pub(crate) struct FieldWatch {
    counts: Arc<Counts>,
    per: Per,
}

#[derive(Debug, Default)]
struct Counts {
    /// The named fields, each with whether some record has it.
    fields: Vec<(Field, AtomicBool)>,
    has_broken_variation: AtomicBool,
    /// Whether there were games among the sampled records.
    has_games: AtomicBool,
    sampled_records: AtomicUsize,
    tags: Mutex<BTreeSet<String>>,
}

impl FieldWatch {
    /// A new watch, with nothing counted, of these fields and some more.
    pub(crate) fn with<'a>(&'a self, more: impl IntoIterator<Item = &'a Field>) -> FieldWatch {
        let mut counts = Counts::default();
        for field in self
            .counts
            .fields
            .iter()
            .map(|(field, _)| field)
            .chain(more)
        {
            if counts
                .fields
                .iter()
                .all(|(known, _)| known.source != field.source)
            {
                counts.fields.push((field.clone(), AtomicBool::new(false)));
            }
        }
        FieldWatch {
            counts: Arc::new(counts),
            per: self.per,
        }
    }

    /// Says what the rows stand for, which decides whether a position line has `check`.
    pub(crate) fn set_per(&mut self, per: Per) {
        self.per = per;
    }

    /// Notes which of the fields the record has. Once every field has been met, this costs next to
    /// nothing.
    #[inline]
    pub(crate) fn count(&self, record: &Record<'_>) {
        for (field, is_met) in &self.counts.fields {
            if is_met.load(Relaxed) {
                continue;
            }
            if has(record, field, self.per) {
                is_met.store(true, Relaxed);
            } else {
                self.sample(record);
            }
        }
    }

    /// Notes whether the record has a broken variation. Call it after a replay of the record.
    #[inline]
    pub(crate) fn count_variations(&self, record: &Record<'_>) {
        if record.has_broken_variation.get() {
            self.counts.has_broken_variation.store(true, Relaxed);
        }
    }

    pub(crate) fn has_broken_variation(&self) -> bool {
        self.counts.has_broken_variation.load(Relaxed)
    }

    fn sample(&self, record: &Record<'_>) {
        if self.counts.sampled_records.load(Relaxed) >= SAMPLED {
            return;
        }
        self.counts.sampled_records.fetch_add(1, Relaxed);
        self.counts
            .has_games
            .fetch_or(matches!(record.item, Item::Game(_)), Relaxed);
        let mut tags = self
            .counts
            .tags
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        for (name, _) in record.pairs().into_iter().take(SAMPLED) {
            tags.insert(excerpt(name));
        }
    }

    /// Whether some field has not been met yet.
    pub(crate) fn awaits_any(&self) -> bool {
        let mut fields = self.counts.fields.iter();
        fields.any(|(_, is_met)| !is_met.load(Relaxed))
    }

    /// Whether a field that only comments can give has not been met yet.
    pub(crate) fn awaits_comments(&self) -> bool {
        self.counts.fields.iter().any(|(field, is_met)| {
            (field.needs().has(Needs::NOTES) || is_quality_of_side(field)) && !is_met.load(Relaxed)
        })
    }

    pub(crate) fn fields(&self) -> impl Iterator<Item = &Field> {
        self.counts.fields.iter().map(|(field, _)| field)
    }

    /// The fields that no record had. There are none if there were no records.
    pub(crate) fn missing(&self) -> Vec<Missing> {
        if self.counts.sampled_records.load(Relaxed) == 0 {
            return Vec::new();
        }
        let tags = self
            .counts
            .tags
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let unmet = self
            .counts
            .fields
            .iter()
            .filter(|(_, is_met)| !is_met.load(Relaxed));
        let has_games = self.counts.has_games.load(Relaxed);
        unmet
            .map(|(field, _)| Missing::new(field, &tags, has_games))
            .collect()
    }
}

/// A field that no record has.
pub(crate) struct Missing {
    pub(crate) message: String,
    /// The name is one typing error away from that of a built-in field or of a tag which the
    /// records do have, or looks like a value.
    pub(crate) is_misspelled: bool,
    /// It is a standard tag or a built-in field of games, and the input has only position lines.
    pub(crate) is_for_games: bool,
    /// Given if the request made sense only for a tag or a column of this name.
    pub(crate) refusal: Option<ParseError>,
}

impl Missing {
    /// `tags` are some that the records have.
    fn new(field: &Field, tags: &BTreeSet<String>, has_games: bool) -> Missing {
        let lacking = || Some(ParseError::syntax(0..0, lacking_repertoire(field)?));
        if let Some(error) = field.refusal.as_deref().cloned().or_else(lacking) {
            return Missing {
                message: error.to_string(),
                is_misspelled: false,
                is_for_games: false,
                refusal: Some(error),
            };
        }
        let name = field.tag_name().unwrap_or(field.name());
        let mut message = format!("no record has the field `{}`", excerpt(name.as_bytes()));
        let mut is_misspelled = false;
        let is_common_tag = COMMON_TAGS.iter().any(|tag| tag.eq_ignore_ascii_case(name));
        let is_standard = is_common_tag || Operands::of(name.as_bytes()).is_some();
        let is_of_games =
            is_common_tag || matches!(field.source, Source::Builtin(Builtin::Game(_)));
        if field.tag_name().is_none() {
            if tags.contains(name) {
                message += &format!("; for the tag or opcode, write `tag:{name}`");
            } else if field.needs().has(Needs::PLY) && !has_games {
                message += "; a position line has no plies";
            } else if field.ply_field() == Some(PlyField::TimeSpent) {
                message += "; it takes [%emt], an engine's times, or clocks and a TimeControl tag";
            } else if is_quality_of_side(field) {
                message += "; it takes an evaluation of every move, such as [%eval 0.25]";
            } else if let Some(advice) = field.advice_for_games(Per::Ply) {
                message += &format!("; for games, did you mean {advice}?");
            }
        } else if name == "player" && !field.is_either_player {
            message += "; it stands for White or Black only in a comparison";
        } else if !is_standard {
            let mut known: Vec<&str> = tags.iter().map(String::as_str).collect();
            for other in COMMON_TAGS.into_iter().chain(names()) {
                known.push(other);
            }
            if let Some(meant) = nearest(name, known.into_iter().filter(|known| *known != name)) {
                message += &format!("; did you mean `{meant}`?");
                let slips = strsim::osa_distance(&name.to_lowercase(), &meant.to_lowercase());
                let exists = tags.contains(meant) || names().any(|builtin| builtin == meant);
                is_misspelled = exists && slips <= name.len() / 4 && slips <= 2;
            }
            if let Some(advice) = field.advice.as_ref().filter(|_| !is_misspelled) {
                message = format!(
                    "no record has the field `{}`; {advice}",
                    excerpt(name.as_bytes())
                );
                is_misspelled = true;
            }
        }
        Missing {
            message,
            is_misspelled,
            is_for_games: !has_games && is_of_games,
            refusal: None,
        }
    }
}

/// What to say if there is no repertoire, for a field that needs one.
pub(crate) fn lacking_repertoire(field: &Field) -> Option<String> {
    let message = || format!("the field `{}` needs a repertoire", field.name());
    field.needs().has(Needs::REPERTOIRE).then(message)
}

fn is_quality_of_side(field: &Field) -> bool {
    use GameField::{BlackAccuracy, BlackAcpl, WhiteAccuracy, WhiteAcpl};
    matches!(
        field.source,
        Source::Builtin(Builtin::Game(
            WhiteAccuracy | BlackAccuracy | WhiteAcpl | BlackAcpl
        ))
    )
}

/// A field that may well be absent, such as `promotion`, counts as met in any record of its kind.
fn has(record: &Record<'_>, field: &Field, per: Per) -> bool {
    use PlyField::*;
    let builtin = match &field.source {
        Source::Named { name, .. } => {
            let is_board = field.name() == "board" && matches!(record.item, Item::Position(_));
            let is_player = field.is_either_player && (record.has("White") || record.has("Black"));
            return is_board || is_player || record.has(name);
        }
        Source::Builtin(_) if field.yields_in(record) => return true,
        Source::Builtin(_) if field.needs().has(Needs::REPERTOIRE) => {
            return record.repertoire.get().is_some();
        }
        Source::Builtin(builtin) => *builtin,
    };
    let Item::Game(game) = record.item else {
        return match builtin {
            Builtin::Record(_) | Builtin::Position(_) => true,
            Builtin::Game(field) => matches!(field, GameField::OpeningEco | GameField::OpeningName),
            Builtin::Ply(_) => per != Per::Ply && field.is_state_of_king(),
        };
    };
    let any_move = |is_wanted: &dyn Fn(&Notes) -> bool| trail::any_notes(record, game, is_wanted);
    match builtin {
        Builtin::Game(GameField::Speed | GameField::TimeBase | GameField::TimeIncrement) => {
            record.named("TimeControl").is_some()
        }
        Builtin::Game(GameField::Year) => record.has("Date") || record.has("UTCDate"),
        Builtin::Ply(MoverElo | OpponentElo) => record.has("WhiteElo") || record.has("BlackElo"),
        Builtin::Game(_) if is_quality_of_side(field) => {
            any_move(&|notes| notes.evaluation.is_some())
        }
        Builtin::Position(PositionField::Fen) => record.named("FEN").is_some(),
        Builtin::Position(_) => false,
        Builtin::Ply(Clock | ClockBefore) => any_move(&|notes| notes.clock.is_some()),
        Builtin::Ply(TimeSpent) => any_move(&|notes| {
            notes.time_spent.is_some()
                || (notes.clock.is_some() && record.clock_rules().has_control())
        }),
        Builtin::Ply(
            CpBefore | CpAfter | CpLoss | MateBefore | MateAfter | WinBefore | WinAfter | Accuracy
            | Judgement,
        ) => any_move(&|notes| notes.evaluation.is_some()),
        Builtin::Ply(Depth) => any_move(&|notes| notes.depth.is_some()),
        Builtin::Record(_) | Builtin::Game(_) | Builtin::Ply(_) => true,
    }
}
