//! The results of the games that share the values of some fields.

use std::{cmp::Reverse, collections::HashMap};

use serde_json::Value as Cell;

use super::{
    facts,
    group_key::{decode, encode},
    player::{Finder, Seats, Spellings},
    respellings::respellings,
};
use crate::{
    Color, Database, Error, NoticeKind, Per, Report, Table,
    fields::{FactsVisitor, Field, FieldWatch, Needs, Record, Value, View},
    jobs::Stats,
    jobs::{
        Result, counted, games_only,
        input::{Interest, Source},
        run::{Context, Entry, Job, Log, Requirements, Sink, Verdict},
    },
    lint::Finding,
    record::Item,
    results::{GameResult, Tally},
    syntax::sniff::Notation,
};

const COLUMNS_BY_COLOR: &[&str] = &["games", "white", "draws", "black", "score"];
const COLUMNS_OF_PLAYER: &[&str] = &[
    "games",
    "wins",
    "draws",
    "losses",
    "score",
    "opponent_elo",
    "performance",
];

/// One column of a group's key.
#[derive(Clone)]
enum Key {
    Field(Field),
    Player,
    Opponent,
    Side,
}

impl Stats {
    /// Adds up results for each value of some fields, as `chesskit stats --by` does. There is a row
    /// for each group: the commonest first, and among equals the earliest.
    ///
    /// `fields` are tags and fields of a game. The field `player` counts each game from the side of
    /// each of its players. From a player's side there are also `side` and `opponent`.
    ///
    /// A `player` takes only the games of that player, in any spelling, and counts them from that
    /// side. It is an error if the name fits several people, or nobody.
    ///
    /// The columns are the fields, and then `games white draws black score`. From a player's side
    /// they are `games wins draws losses score opponent_elo performance`. Moves are replayed only if
    /// a field or the selection needs them.
    ///
    /// ```
    /// use chesskit::{Database, jobs::Stats};
    ///
    /// let (table, _) = Stats::by(Database::open("fixtures/tournament.pgn"), &["year"], None)?;
    /// assert_eq!(table.to_csv(), "year,games,white,draws,black,score\n2024,6,3,2,1,0.6666666666666666\n");
    /// # Ok::<(), chesskit::Error>(())
    /// ```
    pub fn by(
        mut database: Database,
        fields: &[impl AsRef<str>],
        player: Option<&str>,
    ) -> Result<(Table, Report)> {
        let names: Vec<&str> = fields.iter().map(|name| name.as_ref().trim()).collect();
        let has_sides = player.is_some() || names.contains(&"player");
        let totals = if has_sides {
            COLUMNS_OF_PLAYER
        } else {
            COLUMNS_BY_COLOR
        };
        let keys = keys(&names, has_sides, totals)?;
        let fields = keys.iter().filter_map(Key::field);
        let job = Grouper {
            needs: fields
                .clone()
                .fold(Needs::NOTHING, |all, field| all | field.needs()),
            field_watch: FieldWatch::default().with(fields),
            finder: player.map(Finder::new),
            keys,
            has_sides,
            scratch: Vec::new(),
        };
        let field_watch = job.field_watch.clone();
        database.field_watch = field_watch.clone();
        database.interest = job.finder.clone().map_or(Interest::Games, Interest::Player);
        let mut groups = Groups {
            names: &names,
            indices: HashMap::new(),
            tallies: Vec::new(),
            spellings: Spellings::default(),
            unfinished: 0,
        };
        let mut log = database.run(job, &mut groups)?;
        games_only::require_games(&log)?;
        // A run that ends early has not seen all games.
        if let Some(missing) = field_watch.missing().into_iter().next()
            && !log.is_stopped()
        {
            let mut text = missing.message;
            let is_opening = |name: &&str| ["opening", "eco"].contains(&&*name.to_lowercase());
            if names.iter().any(is_opening) {
                text += "; `opening_name` and `opening_eco` are found from the moves";
            }
            return Err(Error::Request(text));
        }
        if let Some(player) = player {
            groups.spellings.conclude(player, &mut log)?;
        }
        if groups.unfinished > 0 {
            let games = counted(groups.unfinished, "game");
            log.notice(
                NoticeKind::Remark,
                format!("{games} without a result counted in `games` only"),
            );
        }
        let table = groups.table(has_sides, totals);
        for column in ["player", "opponent"] {
            if has_sides && (column == "opponent" || player.is_none()) {
                note_respellings(&table, column, &mut log);
            }
        }
        Ok((table, log.report))
    }
}

fn keys(names: &[&str], has_sides: bool, totals: &[&str]) -> Result<Vec<Key>> {
    let mut keys = Vec::new();
    for (index, &name) in names.iter().enumerate() {
        let refused = |reason: &str| Error::Request(format!("cannot group by `{name}`: {reason}"));
        keys.push(match name {
            _ if names[..index].contains(&name) => return Err(refused("it is named twice")),
            "player" => Key::Player,
            "side" if has_sides => Key::Side,
            "opponent" if has_sides => Key::Opponent,
            "side" | "opponent" => {
                return Err(refused("name a player, or group by `player` too"));
            }
            _ => {
                let field = Field::parse(name, Per::Game);
                let field = field.map_err(|error| Error::Request(error.to_string()))?;
                if totals.contains(&name) {
                    let ways = format!("take `Result`, or `tag:{name}` for a tag or a column");
                    return Err(refused(&format!("each row has that already; {ways}")));
                }
                if let Some(advice) = field.advice_for_games(Per::Game) {
                    return Err(refused(&format!("games have {advice} instead")));
                }
                Key::Field(field)
            }
        });
    }
    Ok(keys)
}

impl Key {
    fn field(&self) -> Option<&Field> {
        match self {
            Key::Field(field) => Some(field),
            _ => None,
        }
    }
}

fn note_respellings(table: &Table, column: &str, log: &mut Log) {
    let cells = (0..table.rows().len()).filter_map(|row| match table.cell(row, column)? {
        Cell::String(name) => Some(name.as_str()),
        _ => None,
    });
    let mut names: Vec<&str> = cells.collect();
    names.sort_unstable();
    names.dedup();
    let pairs = respellings(&names);
    if let Some(&(one, other)) = pairs.first() {
        let mut text = format!("`{}` and `{}` may be one player", names[one], names[other]);
        if pairs.len() > 1 {
            text += &format!(", and there are {} such pairs in all", pairs.len());
        }
        log.notice(NoticeKind::Remark, text + "; names count as written");
    }
}

#[derive(Clone)]
struct Grouper {
    keys: Vec<Key>,
    has_sides: bool,
    needs: Needs,
    field_watch: FieldWatch,
    finder: Option<Finder>,
    scratch: Vec<u8>,
}

#[derive(Default)]
struct Sample {
    result: Option<GameResult>,
    /// For White's side and Black's, if it counts: the length of its key in the batch, and the
    /// rating of its opponent.
    sides: [Option<(usize, Option<u32>)>; 2],
    /// The columns whose values did not fit their type.
    unfit: Vec<usize>,
    seats: Seats,
}

impl Grouper {
    fn write_key(
        &mut self,
        view: &View<'_>,
        side: Color,
        unfit: &mut Vec<usize>,
        out: &mut Vec<u8>,
    ) {
        for (column, key) in self.keys.iter().enumerate() {
            match key {
                Key::Field(field) => {
                    let value = field.read(view, &mut self.scratch);
                    if value == Value::Unfit && !unfit.contains(&column) {
                        unfit.push(column);
                    }
                    encode(value, out);
                }
                Key::Side => encode(Value::Notation([b"white", b"black"][side as usize]), out),
                Key::Player | Key::Opponent => {
                    let whose = if matches!(key, Key::Player) {
                        side
                    } else {
                        !side
                    };
                    let name = facts::name(view.record, whose);
                    let name = name.as_deref().map(String::from_utf8_lossy);
                    encode(
                        name.as_ref()
                            .map_or(Value::Null, |it| Value::Text(it.as_bytes())),
                        out,
                    );
                }
            }
        }
    }
}

impl Job for Grouper {
    /// The keys of the groups.
    type Batch = Vec<u8>;
    type Note = Sample;

    fn requirements(&self) -> Requirements {
        let mut fields = self.keys.iter().filter_map(Key::field);
        Requirements {
            needs_numbers: self.needs.has(Needs::NUMBERS),
            ..facts::requirements(fields.all(Field::reads_only_tags))
        }
    }

    fn step(
        &mut self,
        item: &Item<'_>,
        context: &mut Context<'_, Grouper>,
    ) -> Result<(Verdict, Sample, Vec<Finding>)> {
        let mut sample = Sample::default();
        let options = &context.selection.options;
        // A field is a slip only if no game has it, whether selected or not.
        if let Item::Game(_) = item {
            self.field_watch.count(&Record::new(item, context.place));
        }
        let (verdict, findings) = facts::take_game(item, context, |context, game, candidate| {
            let record = candidate.record();
            let seats = self.finder.as_mut().map(|finder| finder.seats(record));
            if let Some(seats) = seats.as_ref()
                && seats.is_empty()
            {
                if seats.has_similar_name() && candidate.matches().is_some_and(|it| it.is_any()) {
                    sample.seats = seats.clone();
                }
                return Some(false);
            }
            let mut found = None;
            let matches = if self.needs.has(Needs::FACTS) {
                let mut visitor = FactsVisitor::new(self.needs, &options.openings);
                let replayed = candidate.replay(&mut visitor)?;
                found = Some(visitor.finish(replayed.start, replayed.line));
                replayed.matches
            } else {
                candidate.matches()?
            };
            if !matches.is_any() {
                return Some(false);
            }
            let view = View {
                facts: found.as_ref(),
                ..View::new(record, options)
            };
            sample.result = facts::result(record, game);
            for side in Color::ALL {
                let counts = match &seats {
                    Some(seats) => seats.has_player(side),
                    None => self.has_sides || side == Color::White,
                };
                if counts {
                    let start = context.batch.len();
                    self.write_key(&view, side, &mut sample.unfit, context.batch);
                    let rating = self.has_sides.then(|| facts::rating(record, !side));
                    sample.sides[side as usize] =
                        Some((context.batch.len() - start, rating.flatten()));
                }
            }
            sample.seats = seats.unwrap_or_default();
            Some(true)
        });
        Ok((verdict, sample, findings))
    }
}

struct Groups<'a> {
    names: &'a [&'a str],
    /// For each key, its place in `tallies`, which are in the order of their first games.
    indices: HashMap<Vec<u8>, usize>,
    /// With the number of games that the other side won. Both sides can lose one game.
    tallies: Vec<(Tally, u64)>,
    spellings: Spellings,
    unfinished: u64,
}

impl Sink<Grouper> for Groups<'_> {
    fn start(&mut self, source: &Source, notation: Option<Notation>, log: &mut Log) -> Result<()> {
        games_only::note_position_lines(source, notation, log);
        Ok(())
    }

    fn entry(&mut self, entry: Entry<'_, Grouper>, log: &mut Log) -> Result<()> {
        let (sample, mut keys) = (entry.note, &entry.batch[entry.range]);
        self.spellings.add(sample.seats);
        self.unfinished += u64::from(*entry.verdict == Verdict::Taken && sample.result.is_none());
        for column in sample.unfit {
            log.count_unfit(self.names[column], 1);
        }
        for (side, part) in Color::ALL.into_iter().zip(sample.sides) {
            let Some((length, rating)) = part else {
                continue;
            };
            let (key, rest) = keys.split_at(length);
            keys = rest;
            let index = self.indices.get(key).copied().unwrap_or_else(|| {
                self.indices.insert(key.to_vec(), self.tallies.len());
                self.tallies.push(Default::default());
                self.tallies.len() - 1
            });
            let (tally, other_wins) = &mut self.tallies[index];
            *tally += Tally::of(sample.result, side, rating);
            *other_wins += u64::from(sample.result.is_some_and(|it| it.half_points(!side) == 2));
        }
        Ok(())
    }
}

impl Groups<'_> {
    fn table(self, has_sides: bool, totals: &[&str]) -> Table {
        let mut groups: Vec<(Vec<u8>, usize)> = self.indices.into_iter().collect();
        groups.sort_unstable_by_key(|&(_, index)| (Reverse(self.tallies[index].0.games), index));
        let mut table = Table::new(self.names.iter().chain(totals).copied());
        for (key, index) in groups {
            let (tally, other_wins) = self.tallies[index];
            let losses = if has_sides { tally.losses } else { other_wins };
            let counts = [tally.games, tally.wins, tally.draws, losses].map(Cell::from);
            let ratings = [tally.opponent_elo().into(), tally.performance().into()];
            let cells = decode(&key).chain(counts).chain([tally.score().into()]);
            table.push(cells.chain(ratings.into_iter().filter(|_| has_sides)));
        }
        table
    }
}
