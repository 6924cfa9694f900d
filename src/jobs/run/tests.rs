use std::sync::Arc;

use super::*;
use crate::{Input, OnInvalid, lint::Finding, record::Item};

/// Notes the place of each record that can be replayed, and fails at the record `fails_at`.
#[derive(Clone, Default)]
struct Probe {
    fails_at: u64,
    /// Each clone of the job holds one reference.
    alive: Arc<()>,
}

/// The number, the line and the byte offset.
type Spot = (u64, u64, Option<u64>);

impl Job for Probe {
    type Batch = ();
    type Note = Option<Spot>;

    fn requirements(&self) -> Requirements {
        Requirements {
            read_size: 64,
            needs_numbers: true,
            ..Requirements::default()
        }
    }

    fn step(
        &mut self,
        item: &Item<'_>,
        context: &mut Context<'_, Probe>,
    ) -> Result<(Verdict, Option<Spot>, Vec<Finding>)> {
        let place = context.place;
        if item.is_record() && place.record == self.fails_at {
            return Err(Error::Request(format!("record {}", place.record)));
        }
        let (verdict, findings) = context.take(item, |_| match item {
            Item::Game(game) => crate::Game::from_record(game).is_some(),
            _ => true,
        });
        let spot = (place.record, place.line, place.offset);
        Ok((
            verdict,
            (verdict == Verdict::Taken).then_some(spot),
            findings,
        ))
    }
}

impl Sink<Probe> for Vec<Spot> {
    fn entry(&mut self, entry: Entry<'_, Probe>, _: &mut Log) -> Result<()> {
        self.extend(entry.note);
        Ok(())
    }
}

/// Three lines and 21 bytes.
const GAME: &[u8] = b"[White \"A\"]\n1. e4 *\n\n";

fn database(text: impl Into<Vec<u8>>, threads: usize) -> Database {
    Database {
        threads,
        ..Database::new([Input::text(text)])
    }
}

#[test]
fn records_come_in_order_and_know_their_places() {
    for threads in [1, 3] {
        let mut spots = Vec::new();
        let database = database(GAME.repeat(200), threads);
        let log = database.run(Probe::default(), &mut spots).unwrap();
        let wanted: Vec<Spot> = (0..200).map(|n| (n + 1, 3 * n + 1, Some(21 * n))).collect();
        assert_eq!((spots, log.report.selected), (wanted, 200));
    }
}

#[test]
fn offsets_count_the_bytes_as_they_are_stored() {
    // The one byte of the accented letter becomes two when it is decoded.
    let latin = b"[White \"R\xe9ti, Richard\"]\n1. e4 *\n\n";
    let mut spots = Vec::new();
    let database = database(latin.repeat(9), 1);
    database.run(Probe::default(), &mut spots).unwrap();
    let offsets = spots.iter().map(|spot| spot.2.unwrap() as usize);
    assert!(offsets.eq((0..9).map(|n| n * latin.len())));
}

#[test]
fn a_step_that_fails_ends_the_run_after_the_records_before_it() {
    for threads in [1, 3] {
        let probe = Probe {
            fails_at: 120,
            ..Probe::default()
        };
        let alive = Arc::clone(&probe.alive);
        let mut spots = Vec::new();
        let failed = database(GAME.repeat(200), threads).run(probe, &mut spots);
        assert_eq!(failed.err().unwrap().to_string(), "record 120");
        assert!(spots.iter().map(|spot| spot.0).eq(1..120));
        assert_eq!(Arc::strong_count(&alive), 1, "a worker outlives the run");
    }
}

#[test]
fn a_limit_ends_the_run() {
    let mut spots = Vec::new();
    let database = database(GAME.repeat(200), 3).limit(7);
    database.run(Probe::default(), &mut spots).unwrap();
    assert_eq!(spots.len(), 7);
}

#[test]
fn a_record_that_is_left_out_is_an_error_unless_the_caller_chose_that() {
    let run = |on_invalid| {
        let database = database("1. e5 *\n\n1. e4 *\n", 1).on_invalid(on_invalid);
        let log = database.run(Probe::default(), &mut Vec::new())?;
        Ok(log.report)
    };
    for (on_invalid, selected) in [(OnInvalid::default(), 1), (OnInvalid::Stop, 0)] {
        let Err(Error::LeftOut(report)) = run(on_invalid) else {
            panic!("{on_invalid:?} gives no error");
        };
        assert_eq!((report.selected, report.invalid), (selected, 1));
    }
    assert_eq!(run(OnInvalid::Report).unwrap().invalid, 1);
    assert_eq!(run(OnInvalid::Skip).unwrap().skipped, 1);
}
