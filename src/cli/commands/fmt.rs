//! `chesskit fmt`.

use std::{ops::ControlFlow, path::PathBuf};

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};

use crate::{
    CastlingStyle, EnPassantMode, Severity,
    cli::{
        Status,
        args::{self, OutputArgs, ReadArgs, SelectArgs},
        config::ConfigArgs,
        console, counted,
        drive::{Entry, Job, Run, Sink},
        gate::{Fate, Gate, OnInvalid},
        input::{self, Origin, Source},
        output::{Output, Revision, Rewriter},
        report::line_start,
    },
    lint::{self, Diagnostic, Finding, Settings, rules},
    query::Selection,
    record::{Fingerprint, Game, Item, Items, ReadOptions, Sameness, Unread},
    syntax::{Language, leaf, sniff::Notation, text::Charset},
    write::{
        self,
        fen::Restyle,
        pgn::{PgnStyle, Strip},
        san::{MoveNotation, MoveStyle},
    },
};

/// Rewrite a file in the canonical form of its own notation
#[derive(Args)]
#[command(after_help = "\
Examples:
  chesskit fmt pasted.pgn
  chesskit fmt --strip comments,nags,variations games.pgn -o bare.pgn
  chesskit fmt --check games/
  chesskit fmt --write --ep-mode=legal suites/")]
pub(crate) struct Fmt {
    /// Files or directories [default: standard input]
    #[arg(value_name = "INPUT")]
    paths: Vec<PathBuf>,

    /// Write nothing, and exit with 1 if anything would change
    #[arg(long, conflicts_with_all = ["conditions", "limit"])]
    check: bool,

    /// Print what would change, as a patch
    #[arg(long, conflicts_with_all = ["conditions", "limit"])]
    diff: bool,

    /// Replace each file that changes, atomically
    #[arg(long, conflicts_with_all = ["check", "diff", "output", "conditions", "limit"])]
    write: bool,

    /// Leave these out
    #[arg(long, value_name = "PARTS", value_enum, value_delimiter = ',')]
    strip: Vec<Part>,

    /// The longest line of movetext; 0 for one line
    #[arg(long, value_name = "N", default_value_t = 79)]
    width: usize,

    /// How to write moves in PGN
    #[arg(long, default_value = "san")]
    #[arg(value_parser = args::word_of(&[("san", MoveNotation::San), ("lan", MoveNotation::Lan), ("uci", MoveNotation::Uci), ("figurine", MoveNotation::Figurine)]))]
    notation: MoveNotation,

    /// The language of the piece letters to write in PGN
    #[arg(long, value_name = "CODE", default_value = "en", value_parser = args::language)]
    to_lang: &'static Language,

    /// Rewrite en-passant fields, in FEN tags too
    #[arg(long, value_name = "MODE", value_parser = args::en_passant_mode())]
    ep_mode: Option<EnPassantMode>,

    /// Rewrite castling fields, in FEN tags too
    #[arg(long, value_name = "STYLE", value_parser = args::castling_style())]
    castling: Option<CastlingStyle>,

    /// Drop rights that the board rules out, and false marks such as `x` and `+`
    #[arg(long)]
    repair: bool,

    #[command(flatten)]
    config: ConfigArgs,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    select: SelectArgs,

    #[command(flatten)]
    read: ReadArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Part {
    Comments,
    Nags,
    Variations,
    Commands,
    Tags,
}

impl Fmt {
    pub(super) fn run(self) -> Result<Status> {
        let flags = [
            (self.write, Revision::Write),
            (self.diff, Revision::Diff),
            (self.check, Revision::Check),
        ];
        let revision = flags
            .into_iter()
            .find_map(|(is_set, revision)| is_set.then_some(revision));
        let mut inputs = input::expand(&self.paths, false)?;
        if revision.is_some() {
            inputs = self.config.apply(inputs, &self.paths)?;
        }
        if self.write
            && inputs
                .iter()
                .any(|input| matches!(input.origin, Origin::Stdin))
        {
            bail!(
                "--write needs files; without it, standard input is formatted to standard output"
            );
        }
        let strips = |part: Part| self.strip.contains(&part);
        let style = PgnStyle {
            moves: MoveStyle {
                notation: self.notation,
                language: self.to_lang,
            },
            positions: Restyle {
                en_passant: self.ep_mode,
                castling: self.castling,
            },
            strip: Strip {
                comments: strips(Part::Comments),
                nags: strips(Part::Nags),
                variations: strips(Part::Variations),
                commands: strips(Part::Commands),
                tags: strips(Part::Tags),
            },
            width: self.width,
        };
        let job = Format {
            style,
            repairs: self.repair,
            selection: self.select.selection(),
            compares: revision.is_some(),
            settings: Settings::default(),
        };
        let mut writer = Writer {
            out: self.output.create()?,
            gate: Gate::new(OnInvalid::Report, self.select.limit),
            rewriter: revision.map(Rewriter::new),
            lists_files: revision == Some(Revision::Check),
            changed: 0,
            last: Vec::new(),
            is_pgn: false,
        };
        let status = Run {
            repair: self.repair,
            is_in_place: self.write,
            ..Run::new(inputs, &self.read)
        }
        .drive(job, &mut writer)?;
        writer.out.finish_unless(status)?;
        let status = status.max(writer.gate.finish("copied unchanged"));
        if writer.changed > 0 {
            console::note(format_args!(
                "{} {}",
                counted(writer.changed, "file"),
                if self.write {
                    "rewritten"
                } else {
                    "would change"
                }
            ));
        }
        Ok(status.max(Status::faulty_if(self.check && writer.changed > 0)))
    }
}

#[derive(Clone, Copy)]
struct Note {
    fate: Fate,
    /// If the texts are to be compared, the data starts with this much of the old one.
    old_length: usize,
    /// Nothing but blank lines, which may be the end of the record before.
    is_blank: bool,
    /// The new text is the old, and not a canonical form.
    is_copy: bool,
}

#[derive(Clone)]
struct Format {
    style: PgnStyle,
    repairs: bool,
    selection: Selection,
    compares: bool,
    settings: Settings,
}

impl Format {
    /// The findings that keep an item from being formatted or, if there are none, those that the user should hear of
    /// because formatting removes their evidence.
    fn obstacles(&self, item: &Item<'_>) -> Result<Vec<Finding>, Vec<Finding>> {
        let (mut remarks, mut obstacles) = (Vec::new(), Vec::new());
        for finding in lint::check(item, &self.settings) {
            if self.repairs && rules::is_repairable(finding.rule) {
                remarks.push(finding.repaired());
            } else if finding.severity == Severity::Error || finding.is_fatal {
                obstacles.push(finding);
            } else if [
                &rules::results::MISSING_MARKER,
                &rules::moves::WRONG_MOVE_NUMBER,
            ]
            .contains(&finding.rule)
            {
                remarks.push(finding);
            }
        }
        if obstacles.is_empty() {
            Ok(remarks)
        } else {
            Err(obstacles)
        }
    }

    fn game(&self, game: &Game<'_>, data: &mut Vec<u8>) -> Option<()> {
        let start = data.len();
        write::pgn::game(data, game, &game.start().ok()?, &self.style);
        let moves = self.style.moves;
        // Figurines and Cyrillic need UTF-8, and one game cannot be in two encodings.
        if (moves.notation == MoveNotation::Figurine || moves.language.is_cyrillic())
            && Charset::of(game.text) != Charset::Utf8
        {
            data.truncate(start);
            let (text, mut items) = (Charset::Windows1252.decode(game.text), Items::default());
            let Item::Game(game) = items.first(text.as_bytes(), Notation::Pgn, game.options) else {
                return None;
            };
            write::pgn::game(data, &game, &game.start().ok()?, &self.style);
        }
        Some(())
    }

    /// A warning, if `written` is in a language that its own moves do not give away.
    fn misleading_letters(&self, item: &Item<'_>, written: &[u8]) -> Option<Finding> {
        let (language, mut items) = (self.style.moves.language, Items::default());
        let Item::Game(game) = item else { return None };
        let reread = items.first(
            written,
            Notation::Pgn,
            ReadOptions {
                language: None,
                ..game.options
            },
        );
        let [before, after] =
            [item, &reread].map(|item| Fingerprint::of_record(item, Sameness::MovesAlone));
        let message = format!(
            "in {}, this game reads back as the same moves only with `--lang {}`",
            language.name, language.codes[0]
        );
        (before != after).then(|| {
            Finding::new(
                &rules::spelling::FOREIGN_LETTERS,
                rules::input::first_line(game.text),
                message,
            )
        })
    }

    /// `None` if there is nothing to go by but the item's own bytes.
    fn canonical(&self, item: &Item<'_>, data: &mut Vec<u8>) -> Option<()> {
        match item {
            Item::Game(game) => self.game(game, data)?,
            Item::Position(line) => {
                write::epd::canonical(data, line, &line.position()?, self.style.positions);
                data.push(b'\n');
            }
            Item::Between {
                text,
                notation: Notation::Pgn,
                tokens,
                ..
            } => write::pgn::between_games(data, text, tokens, &self.style),
            Item::Between { text, .. } => {
                let remark = leaf::skip_blank(text).trim_ascii_end();
                if remark.is_empty() || !self.style.strip.comments {
                    data.extend(remark.iter().chain(b"\n"));
                }
            }
            Item::Unread { .. } => return None,
        }
        Some(())
    }
}

impl Job for Format {
    type Note = Note;

    fn item(&mut self, item: &Item<'_>, _: &Source, data: &mut Vec<u8>) -> (Note, Vec<Finding>) {
        let old = if self.compares { item.text() } else { &[] };
        data.extend_from_slice(old);
        let is_blank = matches!(
            item,
            Item::Between { tokens: [], .. }
                | Item::Unread {
                    reason: Unread::Overflow,
                    ..
                }
        );
        let note = |fate: Fate| Note {
            fate,
            old_length: old.len(),
            is_blank,
            is_copy: false,
        };
        let copy = |fate: Fate, data: &mut Vec<u8>| {
            data.extend_from_slice(item.text());
            Note {
                is_copy: true,
                ..note(fate)
            }
        };
        if item.is_record() && self.selection.selects(item) == Some(false) {
            return (note(Fate::Passed), Vec::new());
        }
        let start = data.len();
        match self.obstacles(item) {
            // Only the writer knows whether they end a record that was copied.
            Ok(remarks)
                if matches!(
                    item,
                    Item::Between {
                        tokens: [],
                        notation: Notation::Pgn,
                        ..
                    }
                ) =>
            {
                (copy(Fate::Passed, data), remarks)
            }
            Ok(mut remarks) if self.canonical(item, data).is_some() => {
                if !self.style.moves.language.is_english() {
                    remarks.splice(..0, self.misleading_letters(item, &data[start..]));
                }
                (
                    note(if item.is_record() {
                        Fate::Taken
                    } else {
                        Fate::Passed
                    }),
                    remarks,
                )
            }
            // Only the start of an input that is not chess has been read, so there is no copying it.
            Err(obstacles)
                if matches!(
                    item,
                    Item::Unread {
                        reason: Unread::NotChess(_),
                        ..
                    }
                ) && !self.compares =>
            {
                (note(Fate::Invalid), obstacles)
            }
            Err(obstacles) => (copy(Fate::Invalid, data), obstacles),
            Ok(_) => (copy(Fate::Passed, data), Vec::new()),
        }
    }
}

struct Writer {
    out: Output,
    gate: Gate,
    rewriter: Option<Rewriter>,
    lists_files: bool,
    changed: u64,
    /// The end of what was written last, if that was copied and so may lack its line end.
    last: Vec<u8>,
    is_pgn: bool,
}

impl Writer {
    /// What has to stand between a copied record and the next, so that the result reads back the same.
    fn separator(&mut self, note: &Note, new: &[u8]) -> &'static [u8] {
        let is_after_copy = !self.last.is_empty();
        let separator = if is_after_copy && !note.is_blank && !new.is_empty() {
            write::separator(&self.last, self.is_pgn)
        } else {
            b""
        };
        if note.is_copy || (is_after_copy && note.is_blank) {
            self.last
                .extend_from_slice(&new[new.len().saturating_sub(4)..]);
            self.last.drain(..self.last.len().saturating_sub(4));
        } else if !new.is_empty() {
            self.last.clear();
        }
        separator
    }
}

impl Sink<Note> for Writer {
    fn start(&mut self, source: &Source, notation: Option<Notation>) -> Result<()> {
        self.is_pgn = notation == Some(Notation::Pgn);
        if let Some(rewriter) = &mut self.rewriter {
            rewriter.start(source);
            self.last.clear();
        }
        Ok(())
    }

    fn entry(&mut self, entry: Entry<'_, Note>) -> Result<ControlFlow<()>> {
        if self.gate.is_full() {
            return Ok(ControlFlow::Break(()));
        }
        let (old, new) = entry.data.split_at(entry.note.old_length);
        let is_spare = entry.note.is_blank && entry.note.is_copy && self.last.is_empty();
        let new = if is_spare { &[] } else { new };
        let separator = self.separator(entry.note, new);
        match &mut self.rewriter {
            None => [separator, new]
                .into_iter()
                .try_for_each(|bytes| self.out.put(bytes))?,
            Some(rewriter) => {
                if entry
                    .source
                    .encoding
                    .is_some_and(|encoding| encoding != encoding_rs::UTF_8)
                    && !new.is_ascii()
                {
                    rewriter.force();
                }
                rewriter.push(entry.source, &[], separator, true, &mut self.out)?;
                rewriter.push(entry.source, old, new, entry.note.is_blank, &mut self.out)?;
            }
        }
        Ok(self.gate.pass(entry.note.fate, &entry))
    }

    fn end(&mut self, source: &Source, is_complete: bool, _: Option<Diagnostic>) -> Result<()> {
        let Some(rewriter) = &mut self.rewriter else {
            return Ok(());
        };
        let is_changed = rewriter.end(source, is_complete, &mut self.out)?;
        self.changed += u64::from(is_changed);
        if is_changed && self.lists_files {
            self.out.put(format!(
                "{}: not in canonical form\n",
                line_start(&source.name)
            ))
        } else {
            Ok(())
        }
    }

    fn flush(&mut self) -> Result<ControlFlow<()>> {
        self.out.flush()
    }
}
