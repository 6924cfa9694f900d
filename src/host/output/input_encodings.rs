//! Reading several inputs once more, to learn in time whether their encodings clash.

use std::{cell::LazyCell, rc::Rc};

use crate::{
    Database, Input,
    jobs::{
        Result,
        input::Origin,
        output::{Encodings, LazyEncodings},
        run::{Context, Entry, Job, Log, Requirements, Sink, Tables, Verdict},
    },
    lint::Finding,
    record::Item,
};

/// The encodings of all inputs, found when first needed. `None` if there is only one source.
pub(crate) fn input_encodings(original: &Database) -> Option<LazyEncodings> {
    let is_archive = |input: &Input| input.name().to_ascii_lowercase().ends_with(".zip");
    if original.inputs.len() < 2 && !original.inputs.iter().any(is_archive) {
        return None;
    }
    // A pipe can be read only once. An empty text keeps its place among the inputs.
    let again = |input: &Input| match &input.origin {
        Origin::File(path) if !input.may_block() => Input::path(path),
        Origin::Memory(bytes) => Input::new(Origin::Memory(bytes.clone())),
        _ => Input::text(""),
    };
    let mut database = original.alike([]);
    database.inputs = original.inputs.iter().map(again).collect();
    (database.options, database.threads) = (original.options, original.threads);
    database.keeps_going = true;
    Some(Rc::new(LazyCell::new(Box::new(|| {
        let mut encodings = Encodings::default();
        // The job itself reports what cannot be read.
        let _ = database.run(BeyondAscii, &mut encodings);
        encodings
    }))))
}

/// Passes on the text that is not plain ASCII.
#[derive(Clone)]
struct BeyondAscii;

impl Job for BeyondAscii {
    type Batch = Vec<u8>;
    type Note = ();

    fn requirements(&self) -> Requirements {
        Requirements {
            tables: Tables::Copied,
            only_copies: true,
            ..Requirements::default()
        }
    }

    fn step(
        &mut self,
        item: &Item<'_>,
        context: &mut Context<'_, BeyondAscii>,
    ) -> Result<(Verdict, (), Vec<Finding>)> {
        if !item.text().is_ascii() {
            context.batch.extend_from_slice(item.text());
        }
        Ok((Verdict::Ignored, (), Vec::new()))
    }
}

impl Sink<BeyondAscii> for Encodings {
    fn entry(&mut self, entry: Entry<'_, BeyondAscii>, log: &mut Log) -> Result<()> {
        match entry.row {
            Some(row) => self.foresee(entry.origin(), &row.text()),
            None => self.foresee(entry.origin(), entry.bytes()),
        }
        if self.to_utf8 {
            log.stop();
        }
        Ok(())
    }
}
