//! What a job reads, and how.

use std::{fmt, path::PathBuf};

use super::{
    input::{Interest, Shard, Share, table::Columns},
    system,
};
use crate::{
    Control, Input, Message, Openings, ParseError, ReadOptions, Selection, Variant,
    fields::FieldWatch, syntax::sniff::Notation,
};

pub(crate) type Listener = Box<dyn FnMut(Message) + Send>;

/// What to do with a record that cannot be read or replayed.
///
/// ```
/// use chesskit::{Database, Input, OnInvalid};
///
/// let database = Database::new([Input::text("1. e5 *\n\n1. e4 *\n")]);
/// assert_eq!(database.on_invalid(OnInvalid::Skip).games().count(), 1);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum OnInvalid {
    /// Leave it out, say why, and go on. The job then ends in [`Error::LeftOut`](crate::Error).
    #[default]
    Fail,
    /// Leave it out, say why, and let the job succeed.
    Report,
    /// Leave it out, and only count it.
    Skip,
    /// Say why, and keep its place in the output, so that there is a line or a row for each record.
    Keep,
    /// Say why, and end the job at once in [`Error::LeftOut`](crate::Error).
    Stop,
}

/// Inputs, and how to read them. A job uses it up.
///
/// Inputs may be plain or in zstd, gzip, bzip2 or zip. They are read on all cores, in bounded
/// memory, and results keep the order of the input.
///
/// ```
/// use chesskit::Database;
///
/// for game in Database::open("fixtures/games.pgn").threads(2).limit(2).games() {
///     println!("{:?}", game?.tag("White"));
/// }
/// # Ok::<(), chesskit::Error>(())
/// ```
#[must_use]
pub struct Database {
    pub(crate) inputs: Vec<Input>,
    pub(crate) options: ReadOptions,
    pub(crate) columns: Columns,

    pub(crate) shard: Option<Shard>,
    pub(crate) threads: usize,
    pub(crate) selection: Selection,
    pub(crate) openings: Openings,
    pub(crate) limit: Option<u64>,
    pub(crate) on_invalid: OnInvalid,
    pub(crate) keeps_partial: bool,
    pub(crate) keeps_going: bool,
    pub(crate) control: Control,
    pub(crate) listener: Option<Listener>,
    /// Other files that the job reads, such as a baseline. No output may replace them.
    pub(crate) protected: Vec<PathBuf>,
    /// The options that the job has no use for, each with the words that say where or why.
    pub(crate) unused: Vec<(&'static str, &'static str)>,
    /// The options that the job has a use for only if it meets games.
    pub(crate) for_games: Vec<&'static str>,
    /// The job writes something for each ply, and so has a use for variations without a query.
    pub(crate) visits_plies: bool,
    /// The one input is also the output, so it must be a plain file, and is left alone if it would
    /// not change.
    pub(crate) is_in_place: bool,
    pub(crate) uses_index: bool,
    /// What an index may answer for the job, besides which games are not selected.
    pub(crate) interest: Interest,
    /// The fields that the job itself looks for in all games, whether selected or not.
    pub(crate) field_watch: FieldWatch,
}

impl Database {
    /// Several inputs, in order.
    pub fn new(inputs: impl IntoIterator<Item = Input>) -> Database {
        Database {
            inputs: system::expand(inputs),
            options: ReadOptions::default(),
            columns: Columns::default(),

            shard: None,
            threads: 0,
            selection: Selection::default(),
            openings: Openings::default(),
            limit: None,
            on_invalid: OnInvalid::default(),
            keeps_partial: false,
            keeps_going: false,
            control: Control::default(),
            listener: None,
            protected: Vec::new(),
            unused: Vec::new(),
            for_games: Vec::new(),
            visits_plies: false,
            is_in_place: false,
            uses_index: true,
            interest: Interest::default(),
            field_watch: FieldWatch::default(),
        }
    }

    /// Sets the notation, the encoding, the language and the rules, where the text does not say.
    pub fn options(mut self, options: ReadOptions) -> Database {
        for input in self.inputs.iter_mut().filter(|_| options.has_variant) {
            input.settings.variant = Some(options.record.variant);
        }
        Database { options, ..self }
    }

    /// Sets which records the job takes. [`Selection`] has an example.
    pub fn select(self, selection: Selection) -> Database {
        Database { selection, ..self }
    }

    /// A selection of every record, whose queries are read under the rules of the
    /// [options](Database::options).
    pub fn new_selection(&self) -> Selection {
        Selection::new().variant(self.options.record.variant)
    }

    /// Sets the table that names openings, in place of the built-in one.
    pub fn openings(self, openings: Openings) -> Database {
        Database { openings, ..self }
    }

    /// Whether the records are rows of a table, or lines that are read like those.
    pub(crate) fn reads_rows(&self) -> bool {
        self.columns.is_given()
            || self.options.has_record_per_line
            || self.inputs.iter().any(Input::is_arrow)
    }

    /// Whether games are read as they are without any option, which is how an index knows them.
    pub(crate) fn reads_as_usual(&self) -> bool {
        let ReadOptions {
            notation,
            encoding,
            record,
            ..
        } = self.options;
        !self.reads_rows()
            && notation != Some(Notation::Positions)
            && encoding.is_none()
            && record.language.is_none()
            && record.variant == Variant::Standard
            && !record.chess960
    }

    /// What the field `record` adds to the count of records. It is 0 except in a later shard.
    pub(crate) fn record_offset(&self) -> u64 {
        self.shard.map_or(0, Shard::record_offset)
    }

    /// Whether other shards read some of the inputs.
    pub(crate) fn is_partial(&self) -> bool {
        self.inputs.iter().any(|input| input.share != Share::Whole)
    }

    /// Stops after this many selected records.
    pub fn limit(self, records: u64) -> Database {
        let limit = Some(records);
        Database { limit, ..self }
    }

    /// Sets what becomes of a record that cannot be replayed.
    pub fn on_invalid(self, on_invalid: OnInvalid) -> Database {
        Database { on_invalid, ..self }
    }

    /// Whether an input that is cut off gives its whole records and a notice, in place of an error.
    pub fn keep_partial(self, keeps_partial: bool) -> Database {
        Database {
            keeps_partial,
            ..self
        }
    }

    /// Whether the job goes on after an input that cannot be read.
    ///
    /// That is then a [`Message::Failure`], and counts in [`Report::unreadable`](crate::Report).
    /// An output file is still not written.
    pub fn keep_going(self, keeps_going: bool) -> Database {
        Database {
            keeps_going,
            ..self
        }
    }

    /// Gives each message to `listener` as it comes, in the order of the input.
    pub fn on_message(self, listener: impl FnMut(Message) + Send + 'static) -> Database {
        let listener: Option<Listener> = Some(Box::new(listener));
        Database { listener, ..self }
    }

    /// What becomes of a record that cannot be replayed.
    pub fn invalid_policy(&self) -> OnInvalid {
        self.on_invalid
    }

    /// Names another file that belongs to the request, and that no output may replace.
    pub fn protect(mut self, path: impl Into<PathBuf>) -> Database {
        self.protected.push(path.into());
        self
    }

    /// Whether every input is a file or a directory, and so could be rewritten.
    pub fn has_only_files(&self) -> bool {
        !self.inputs.iter().any(Input::is_stream)
    }

    /// Takes only the records that reach this position, of those that are [selected](Database::select)
    /// so far. Fields that are left off the end of the FEN match anything.
    pub fn reaching(self, fen: &str) -> Result<Database, ParseError> {
        self.reaching_one_of([fen])
    }

    pub(crate) fn reaching_one_of<'a>(
        mut self,
        fens: impl IntoIterator<Item = &'a str>,
    ) -> Result<Database, ParseError> {
        let selection = self.selection.variant(self.options.record.variant);
        self.selection = selection.positions(fens, self.options.record.chess960)?;
        Ok(self)
    }

    /// Takes note of those options that are set, and that mean nothing for position lines.
    pub(crate) fn expect_games(&mut self, options: &[(&'static str, bool)]) {
        let set = options.iter().filter(|(_, is_set)| *is_set);
        self.for_games.extend(set.map(|(option, _)| option));
    }

    /// A handle with which another thread can watch or cancel the job.
    pub fn control(&self) -> Control {
        self.control.clone()
    }
}

impl fmt::Debug for Database {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Database");
        fields.field("inputs", &self.inputs).finish_non_exhaustive()
    }
}
