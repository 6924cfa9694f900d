//! The final table of each event.

use serde_json::Value as Cell;

use super::{
    crosstable::Crosstable,
    event::{Event, is_player},
    pairings::{PairingReader, Pairings},
    pairs,
};
use crate::{
    Database, Error, NoticeKind, Report, Table,
    jobs::{Result, counted, games_only, run::Log},
};

/// After this many notes, the remaining events are only counted.
const MAX_NOTES: usize = 20;
/// Every row has the columns of all events, so the crosstable of a whole database would be huge.
const MAX_CROSSTABLE_CELLS: usize = 10_000_000;

/// Ranks the players of each event, as `chesskit standings` does.
///
/// An event is the games with one Event, Section and Stage, without a gap of half a year. Notices
/// in the report say why a table may not be the official one. No moves are replayed, unless the
/// selection needs them.
///
/// ```
/// use chesskit::{Database, jobs::Standings};
///
/// let (table, _) = Standings::default().ranking(Database::open("fixtures/tournament.pgn"))?;
/// assert_eq!(table.cell(0, "points").unwrap(), 2.5);
/// # Ok::<(), chesskit::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Standings {
    /// Whether to give each player a `number`, and the games in place of their counts: a column for
    /// each opponent in a round robin, and else for each round.
    pub crosstable: bool,
}

impl Standings {
    /// The columns are `event rank player games wins draws losses points performance
    /// sonneborn_berger buchholz`.
    pub fn ranking(&self, database: Database) -> Result<(Table, Report)> {
        let mut pairings = Pairings::default();
        let mut log = database.run(PairingReader, &mut pairings)?;
        games_only::require_games(&log)?;
        let (names, events) = pairings.into_events();
        let names: Vec<Option<&str>> = names
            .iter()
            .map(|it| is_player(it).then_some(&**it))
            .collect();
        let events = events
            .into_iter()
            .map(|(name, games)| Event::new(name, &games, &names));
        let events: Vec<Event<'_>> = events.collect();
        log.check_cancelled()?;
        let table = table(&events, self.crosstable.then(|| Crosstable::new(&events)))?;
        note_doubts(&events, &mut log);
        Ok((table, log.report))
    }

    /// Takes all games as one match of two players, from the side of the first game's White. The
    /// columns are `player opponent games wins draws losses score elo elo_error los pentanomial`.
    pub fn of_match(database: Database) -> Result<(Table, Report)> {
        let (table, log) = pairs::run(database)?;
        Ok((table, log.report))
    }
}

fn table(events: &[Event<'_>], crosstable: Option<Crosstable>) -> Result<Table> {
    let words = |text: &str| text.split(' ').map(str::to_owned).collect::<Vec<_>>();
    let start = match &crosstable {
        Some(crosstable) => [words("event number rank player"), crosstable.columns()].concat(),
        None => words("event rank player games wins draws losses"),
    };
    let rows: usize = events.iter().map(|event| event.players.len()).sum();
    if crosstable.is_some() && rows * start.len() > MAX_CROSSTABLE_CELLS {
        return Err(Error::Request(format!(
            "a crosstable of {rows} players would be too large; select fewer events"
        )));
    }
    let mut table =
        Table::new([start, words("points performance sonneborn_berger buchholz")].concat());
    for event in events {
        for (place, player) in event.players.iter().enumerate() {
            let tally = player.tally;
            let mut row = vec![Some(&*event.name).filter(|name| !name.is_empty()).into()];
            row.extend(crosstable.as_ref().map(|_| Cell::from(place as u64 + 1)));
            row.extend([player.rank.into(), player.name.into()]);
            match &crosstable {
                Some(crosstable) => row.extend(crosstable.cells(event, place)),
                None => row.extend(
                    [tally.finished(), tally.wins, tally.draws, tally.losses].map(Cell::from),
                ),
            }
            table.push(row.into_iter().chain([
                (tally.half_points() as f64 / 2.0).into(),
                tally.performance().into(),
                (player.sonneborn_berger as f64 / 4.0).into(),
                (player.buchholz as f64 / 2.0).into(),
            ]));
        }
    }
    Ok(table)
}

fn note_doubts(events: &[Event<'_>], log: &mut Log) {
    let mut notes = 0;
    for (index, event) in events.iter().enumerate() {
        if notes >= MAX_NOTES {
            let rest = counted((events.len() - index) as u64, "more event");
            let text = format!("{rest} not checked for missing rounds and the like; select fewer");
            return log.notice(NoticeKind::Remark, text);
        }
        for doubt in event.doubts() {
            notes += 1;
            let text = match &*event.name {
                "" if events.len() == 1 => doubt,
                "" => format!("the games without an Event: {doubt}"),
                name => format!("{name}: {doubt}"),
            };
            log.notice(NoticeKind::Remark, text);
        }
    }
}
