//! The caller's own work on each game, on all cores.

use std::sync::Arc;

use crate::{
    Database, Error, Game, GameView, OnInvalid, ParseError, ParseErrorKind, Results,
    jobs::{
        Result,
        input::Source,
        run::{Context, Entry, Job, Log, Queue, Requirements, Sink, Tables, Verdict},
    },
    lint::Finding,
    record::Item,
    syntax::sniff::Notation,
};

impl Database {
    /// The selected games, owned and ready to be edited.
    pub fn games(self) -> Results<Game> {
        self.map(|game| game.to_game())
    }

    /// Calls `work` for each selected game, on the worker threads, and gives the values in the
    /// order of the input. Where `work` finds a game unplayable, the item is an [`Error::Record`]
    /// with the reason. Any other error of `work` ends the run in [`Error::Request`].
    ///
    /// ```
    /// let checks = chesskit::Database::open("fixtures/clocks.pgn").map(|game| {
    ///     let mut checks = 0;
    ///     game.for_each_ply(|ply| checks += u32::from(ply.after().is_check()))?;
    ///     Ok(checks)
    /// });
    /// assert_eq!(checks.sum::<Result<u32, _>>()?, 1);
    /// # Ok::<(), chesskit::Error>(())
    /// ```
    pub fn map<T, F>(mut self, work: F) -> Results<T>
    where
        T: Send + 'static,
        F: Fn(&GameView<'_>) -> Result<T, ParseError> + Send + Sync + 'static,
    {
        // The caller gets an error for each game that is left out, and needs no other at the end.
        if self.on_invalid == OnInvalid::Fail {
            self.on_invalid = OnInvalid::Report;
        }
        let job = Map(Arc::new(work));
        self.pull(job, Values(Queue::new()), |sink| &mut sink.0)
    }
}

type Work<T> = dyn Fn(&GameView<'_>) -> Result<T, ParseError> + Send + Sync;

struct Map<T>(Arc<Work<T>>);

impl<T> Clone for Map<T> {
    fn clone(&self) -> Map<T> {
        Map(Arc::clone(&self.0))
    }
}

impl<T: Send + 'static> Job for Map<T> {
    type Batch = ();
    type Note = Option<T>;

    fn requirements(&self) -> Requirements {
        Requirements {
            // What a value holds cannot be weighed, and an owned game is many times its text.
            read_size: 128 << 10,
            drops_unselected: true,
            tables: Tables::Read,
            decodes_text: true,
            ..Requirements::default()
        }
    }

    fn step(
        &mut self,
        item: &Item<'_>,
        context: &mut Context<'_, Self>,
    ) -> Result<(Verdict, Option<T>, Vec<Finding>)> {
        let mut done = None;
        let (verdict, findings) = context.take(item, |_| {
            // The sink refuses position lines before it sees any.
            let Item::Game(game) = item else { return true };
            done = match (self.0)(&GameView::new(*game)) {
                Err(error) if error.kind() == ParseErrorKind::Unplayable => None,
                other => Some(other),
            };
            done.is_some()
        });
        let value = done
            .transpose()
            .map_err(|error| Error::Request(error.to_string()))?;
        Ok((verdict, value, findings))
    }
}

struct Values<T>(Queue<T>);

impl<T: Send + 'static> Sink<Map<T>> for Values<T> {
    fn start(&mut self, source: &Source, notation: Option<Notation>, _: &mut Log) -> Result<()> {
        if notation == Some(Notation::Positions) {
            return Err(Error::Request(format!(
                "{} holds position lines, not games",
                source.name
            )));
        }
        Ok(())
    }

    fn switch(&mut self, source: &Source, _: Notation) -> Result<()> {
        let message = format!("{} holds position lines among its games", source.name);
        Err(Error::Request(message))
    }

    fn entry(&mut self, entry: Entry<'_, Map<T>>, log: &mut Log) -> Result<()> {
        let is_skipped = log.on_invalid == OnInvalid::Skip && entry.records > 0;
        match entry.note {
            Some(value) => self.0.push_back(Ok(value)),
            None if *entry.verdict == Verdict::LeftOut
                && !is_skipped
                && !entry.diagnostics.is_empty() =>
            {
                let file = entry.source.name.clone();
                let diagnostic = entry.diagnostics.remove(0);
                self.0.push_back(Err(Error::Record { file, diagnostic }));
            }
            None => {}
        }
        Ok(())
    }
}
