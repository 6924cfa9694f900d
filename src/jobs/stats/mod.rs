//! Summarising a database.

mod counters;
mod sections;

use counters::Sample;
pub use counters::Stats;

use crate::{
    Database, Report,
    jobs::{
        Result,
        run::{Context, Entry, Job, Log, Requirements, Sink, Tables, Verdict},
    },
    lint::Finding,
    record::Item,
};

impl Stats {
    /// Counts the selected records of `database`.
    pub fn of(database: Database) -> Result<(Stats, Report)> {
        let mut stats = Stats::default();
        let log = database.run(Sampler, &mut stats)?;
        Ok((stats, log.report))
    }
}

#[derive(Clone)]
pub(crate) struct Sampler;

impl Job for Sampler {
    /// The names of the openings.
    type Batch = Vec<u8>;
    type Note = Option<Sample>;

    fn requirements(&self) -> Requirements {
        Requirements {
            drops_unselected: true,
            tables: Tables::Read,
            decodes_text: true,
            ..Requirements::default()
        }
    }

    fn step(
        &mut self,
        item: &Item<'_>,
        context: &mut Context<'_, Sampler>,
    ) -> Result<(Verdict, Option<Sample>, Vec<Finding>)> {
        let mut sample = Sample::default();
        let openings = &context.selection.options.openings;
        let (verdict, findings) = context.take_with(item, |out, candidate| {
            sample.read(candidate, openings, out.batch)
        });
        let sample = (verdict == Verdict::Taken).then_some(sample);
        Ok((verdict, sample, findings))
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
