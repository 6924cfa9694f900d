//! Summarising a database.

mod counters;

pub(crate) use counters::Distribution;
use counters::Sample;
pub use counters::Stats;

use crate::{
    engine::{
        Database, Report, Result,
        run::{Context, Entry, Handled, Job, Log, Sink, Tables, Verdict},
    },
    record::Item,
};

impl Stats {
    /// Counts the selected records of `database`.
    pub fn of(database: Database) -> Result<(Stats, Report)> {
        let (stats, log) = Stats::with_log(database)?;
        Ok((stats, log.report))
    }

    pub(crate) fn with_log(database: Database) -> Result<(Stats, Log)> {
        let mut stats = Stats::default();
        let log = database.run(Sampler, &mut stats)?;
        Ok((stats, log))
    }
}

#[derive(Clone)]
pub(crate) struct Sampler;

impl Job for Sampler {
    /// The names of the openings.
    type Batch = Vec<u8>;
    type Note = Option<Sample>;

    fn drops_unselected(&self) -> bool {
        true
    }

    fn tables(&self) -> Tables {
        Tables::Read
    }

    fn decodes_text(&self) -> bool {
        true
    }

    fn item(
        &mut self,
        item: &Item<'_>,
        context: &mut Context<'_, Sampler>,
    ) -> Handled<Option<Sample>> {
        let mut sample = Sample::default();
        let openings = &context.selection.options.openings;
        let (verdict, findings) = context.take_with(item, |out, candidate| {
            sample.read(candidate, openings, out.batch())
        });
        let sample = (verdict == Verdict::Taken).then_some(sample);
        Handled::new(verdict, sample, findings)
    }
}

impl Sink<Sampler> for Stats {
    fn entry(&mut self, entry: Entry<'_, Sampler>, _: &mut Log) -> Result<()> {
        match &entry.note {
            Some(sample) => self.add(sample, entry.bytes()),
            None if *entry.verdict == Verdict::LeftOut && entry.records > 0 => self.add_invalid(),
            None => {}
        }
        Ok(())
    }
}
