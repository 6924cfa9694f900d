//! Writing records as one HTML page, with a board that replays them.

use std::{ffi::OsStr, path::Path};

use super::{Cuts, Formatter, Review, Shape, apply_levels, sink::settle};
use crate::{
    Color, Database, Diagnostic, Error, Report,
    jobs::{
        Result,
        baseline::Baseline,
        input::Source,
        output::{Writer, page::too_large},
        run::{Batch, Context, Entry, Job, Log, Requirements, Sink, Verdict},
    },
    lint::Finding,
    record::{Game, Item, MovetextSink, PositionLine},
    syntax::{order::Order, pgn::DIAGRAM},
    write::{
        html::{
            Article, Moves,
            page::{GamesPage, MAX_SIZE},
        },
        pgn::{Mark, PgnStyle, TagPair},
    },
};

/// A game with more tokens is refused at once, since gathering its moves would take much memory.
const MAX_GAME_TOKENS: usize = 1_000_000;

/// The page lists this many errors of one game.
const MAX_PROBLEMS: usize = 10;

/// Runs `formatter` for a page in place of text.
pub(super) fn run(
    formatter: Formatter,
    database: Database,
    baseline: Option<Baseline>,
    mut out: Writer<'_>,
) -> Result<Report> {
    let untitled = title_of_inputs(&database);
    let mut sink = PageWriter {
        page: GamesPage::default(),
        cuts: Cuts::default(),
        baseline,
    };
    let mut log = database.run(PageFormatter(formatter), &mut sink)?;
    sink.cuts.note(&mut log);
    out.put(sink.page.finish(&untitled))?;
    out.finish(&mut log)?;
    Ok(log.report)
}

/// The name of the only input, without its folder and its extensions.
fn title_of_inputs(database: &Database) -> String {
    let path = match &database.inputs[..] {
        [input] => input.file_path(),
        _ => None,
    };
    let name = path.and_then(Path::file_stem).and_then(OsStr::to_str);
    let name = name.unwrap_or("Games");
    name.strip_suffix(".pgn").unwrap_or(name).to_owned()
}

enum Piece {
    Article(Article),
    /// Text between records.
    Remark(String),
}

#[derive(Default)]
struct Pieces {
    /// The sink takes each piece out of its place.
    list: Vec<Option<Piece>>,
    size: usize,
}

impl Pieces {
    fn push(&mut self, piece: Piece) {
        self.size += match &piece {
            Piece::Article(article) => article.html.len(),
            Piece::Remark(text) => text.len(),
        };
        self.list.push(Some(piece));
    }
}

impl Batch for Pieces {
    fn len(&self) -> usize {
        self.list.len()
    }

    fn truncate(&mut self, len: usize) {
        self.list.truncate(len);
        if len == 0 {
            self.size = 0;
        }
    }

    fn weight(&self) -> usize {
        self.size
    }
}

#[derive(Clone)]
struct PageFormatter(Formatter);

impl Job for PageFormatter {
    type Batch = Pieces;
    type Note = Cuts;

    fn requirements(&self) -> Requirements {
        Requirements {
            decodes_text: true,
            read_size: 64 << 10,
            ..self.0.requirements()
        }
    }

    fn step(
        &mut self,
        item: &Item<'_>,
        context: &mut Context<'_, Self>,
    ) -> Result<(Verdict, Cuts, Vec<Finding>)> {
        let mut cuts = Cuts::default();
        let Some(mark) = self.0.select(item, context) else {
            return Ok((Verdict::Ignored, cuts, Vec::new()));
        };
        let shape = &self.0.shapes[context.source.input];
        let style = &shape.style;
        let Review { obstacles, remarks } = self.0.review(item, style.strip);
        let problems = problems(&obstacles);
        cuts.stripped = style.strip.count(item);
        let pieces = &mut *context.batch;
        match item {
            Item::Game(game) if game.syntax.tokens.len() > MAX_GAME_TOKENS => {
                return Err(Error::Request(too_large()));
            }
            Item::Game(game) if shape.changes_moves(game) && game.is_playable() => {
                add_cut_game(game, shape, &problems, &mut cuts, pieces);
            }
            Item::Game(game) => pieces.push(Piece::Article(of_game(game, style, mark, &problems))),
            Item::Position(line) => pieces.push(Piece::Article(of_line(line, style, &problems))),
            Item::Between { text, .. } if !style.strip.comments => {
                pieces.push(Piece::Remark(String::from_utf8_lossy(text).into_owned()));
            }
            // The text is stripped, but the reader has to know that it may have held a game.
            Item::Between { .. } if !problems.is_empty() => {
                pieces.push(Piece::Remark(problems.join("\n")));
            }
            // Its text is too large to show, so its place gets the reason.
            Item::Unread { .. } if item.is_record() => {
                let article = Article::new([], "", "Record", style).with_text("", &problems);
                pieces.push(Piece::Article(article));
            }
            _ => {}
        }
        let (verdict, mut findings) = match item {
            _ if obstacles.is_empty() && item.is_record() => (Verdict::Taken, remarks),
            _ if obstacles.is_empty() => (Verdict::Ignored, remarks),
            Item::Unread { .. } => (Verdict::LeftOut, obstacles),
            _ => (Verdict::Copied, obstacles),
        };
        findings.order_by_key(|finding| finding.span.start());
        apply_levels(&mut findings, &context.source.settings.levels);
        Ok((verdict, cuts, findings))
    }
}

/// The errors of a record, as sentences for the reader of the page.
fn problems(errors: &[Finding]) -> Vec<String> {
    let sentence = |finding: &Finding| match finding.at_move {
        Some((number, Color::White)) => {
            format!("Error at White's move {number}: {}", finding.message)
        }
        Some((number, Color::Black)) => {
            format!("Error at Black's move {number}: {}", finding.message)
        }
        None => format!("Error: {}", finding.message),
    };
    let mut problems: Vec<String> = errors.iter().take(MAX_PROBLEMS).map(sentence).collect();
    if errors.len() > MAX_PROBLEMS {
        problems.push(format!("And {} more.", errors.len() - MAX_PROBLEMS));
    }
    problems
}

/// A broken game can be replayed up to its fault. If not even that is certain, it is shown as text.
fn of_game(
    game: &Game<'_>,
    style: &PgnStyle,
    mark: Option<Mark<'_>>,
    problems: &[String],
) -> Article {
    let result = game.result_text();
    let result = String::from_utf8_lossy(&result);
    let article = Article::new(TagPair::all_of(game), &result, "Game", style);
    if let Ok(start) = game.start() {
        let mut moves = Moves::new(&start, style, mark);
        if game.feed(&start, &mut moves).is_some() || moves.is_broken {
            return article.with_moves(&start, &moves, problems, true);
        }
    }
    let text = style.strip.whole_game(game);
    article.with_text(&String::from_utf8_lossy(&text), problems)
}

fn add_cut_game(
    game: &Game<'_>,
    shape: &Shape,
    problems: &[String],
    cuts: &mut Cuts,
    pieces: &mut Pieces,
) {
    shape.for_each_cut(game, cuts, |line| {
        // Past this size the sink refuses the page.
        if pieces.size <= MAX_SIZE {
            pieces.push(Piece::Article(line.article(&shape.style, problems, true)));
        }
    });
}

/// A position is a diagram. Its operations, which may give a solution away, are under its tags.
fn of_line(line: &PositionLine<'_>, style: &PgnStyle, problems: &[String]) -> Article {
    let text = String::from_utf8_lossy(line.text);
    let id = line.operations.find(line.text, b"id");
    let id = id.and_then(|id| line.operations.operands(id).first());
    let title = id.map_or(b"Position".into(), |id| id.value(line.text));
    let tags = [TagPair::new("Line", text.trim())];
    let article = Article::new(tags, "", &String::from_utf8_lossy(&title), style);
    let Some(position) = line.position() else {
        return article.with_text(&text, problems);
    };
    let plain = PgnStyle::default();
    let mut moves = Moves::new(&position, &plain, None);
    moves.nag(DIAGRAM);
    article.with_moves(&position, &moves, problems, true)
}

struct PageWriter {
    page: GamesPage,
    cuts: Cuts,
    baseline: Option<Baseline>,
}

impl Sink<PageFormatter> for PageWriter {
    fn entry(&mut self, entry: Entry<'_, PageFormatter>, _: &mut Log) -> Result<()> {
        settle(
            &mut self.baseline,
            entry.source,
            entry.verdict,
            entry.diagnostics,
        )?;
        self.cuts += entry.note;
        let pieces = entry.batch.list[entry.range].iter_mut();
        for piece in pieces.filter_map(Option::take) {
            match piece {
                Piece::Article(article) => self.page.add(article),
                Piece::Remark(text) => self.page.add_remark(&text),
            }
        }
        // Lines may be missing from a batch that is too large, even before its last entry.
        if self.page.is_too_large() || entry.batch.size > MAX_SIZE {
            return Err(Error::Request(too_large()));
        }
        Ok(())
    }

    fn end(
        &mut self,
        source: &Source,
        _: bool,
        diagnostics: &mut Vec<Diagnostic>,
        _: &mut Log,
    ) -> Result<()> {
        match &mut self.baseline {
            Some(baseline) => baseline.excuse(&source.name, diagnostics).map(drop),
            None => Ok(()),
        }
    }
}
