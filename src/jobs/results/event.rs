//! The ranking of one event, and the reasons why it may not be the official one.

use std::{
    cmp::Reverse,
    collections::{BTreeSet, HashMap},
};

use super::{pairings::Games, respellings::respellings};
use crate::{
    Color,
    jobs::counted,
    lint::is_bye,
    results::{GameResult, Tally},
    syntax::order::Order,
    twins::name::Name,
};

/// A note names so many players or games.
const MAX_NAMED: usize = 3;

/// Whether a name stands for a player, and not for a bye or somebody unknown.
pub(super) fn is_player(name: &str) -> bool {
    // Most names are a surname, a comma and more, and so need no closer look.
    let surname = name.split_once(',').map_or("", |(surname, _)| surname);
    let is_plain = surname.len() > 3 && surname.chars().all(char::is_alphabetic);
    is_plain || Name::parse(name).is_known() && !is_bye(name)
}

/// Some games of a player that are alike, which is mostly one.
pub(super) struct Encounter {
    /// The opponent's place in `Event::players`. `None` for a bye or an unknown opponent.
    pub(super) opponent: Option<usize>,
    pub(super) side: Color,
    pub(super) round: Option<u8>,
    pub(super) result: Option<GameResult>,
    pub(super) tally: Tally,
    copies: u64,
}

pub(super) struct Player<'a> {
    pub(super) name: &'a str,
    pub(super) tally: Tally,
    /// In the order of the rounds.
    pub(super) encounters: Vec<Encounter>,
    /// Players who cannot be told apart share it.
    pub(super) rank: u64,
    /// In half points.
    pub(super) buchholz: u64,
    /// In quarters of a point.
    pub(super) sonneborn_berger: u64,
}

pub(super) struct Event<'a> {
    pub(super) name: String,
    /// The best first.
    pub(super) players: Vec<Player<'a>>,
    /// Everybody has been paired with everybody else.
    pub(super) is_round_robin: bool,
}

impl<'a> Event<'a> {
    /// `names` has `None` for a name that is no player's.
    pub(super) fn new(name: String, games: &[Games], names: &[Option<&'a str>]) -> Event<'a> {
        let mut players = players(games, names);
        let half_points: Vec<u64> = players.iter().map(|it| it.tally.half_points()).collect();
        for player in &mut players {
            player.encounters.order_by_key(|encounter| encounter.round);
            for encounter in &player.encounters {
                let theirs = encounter.opponent.map_or(0, |at| half_points[at]);
                player.buchholz += theirs * encounter.tally.finished();
                player.sonneborn_berger += theirs * encounter.tally.half_points();
            }
        }
        let meets_all = |player: &Player<'_>| {
            let opponents = player.encounters.iter().filter_map(|it| it.opponent);
            opponents.collect::<BTreeSet<_>>().len() == players.len() - 1
        };
        let is_round_robin = players.iter().all(meets_all);
        let mut event = Event {
            name,
            players,
            is_round_robin,
        };
        event.rank();
        event
    }

    fn rank(&mut self) {
        let is_round_robin = self.is_round_robin;
        let merit = |player: &Player<'_>| {
            let buchholz = if is_round_robin { 0 } else { player.buchholz };
            Reverse((
                player.tally.half_points(),
                buchholz,
                player.sonneborn_berger,
            ))
        };
        let mut order: Vec<(usize, Player<'a>)> = self.players.drain(..).enumerate().collect();
        order.sort_by_key(|(_, player)| (merit(player), player.name));
        let mut places = vec![0; order.len()];
        for (place, (old_place, _)) in order.iter().enumerate() {
            places[*old_place] = place;
        }
        for (_, mut player) in order {
            for encounter in &mut player.encounters {
                encounter.opponent = encounter.opponent.map(|old_place| places[old_place]);
            }
            player.rank = match self.players.last() {
                Some(above) if merit(above) == merit(&player) => above.rank,
                _ => self.players.len() as u64 + 1,
            };
            self.players.push(player);
        }
    }

    pub(super) fn rounds(&self) -> BTreeSet<u8> {
        let encounters = self.players.iter().flat_map(|player| &player.encounters);
        encounters.filter_map(|encounter| encounter.round).collect()
    }

    /// Each is a sentence.
    pub(super) fn doubts(&self) -> Vec<String> {
        let twice = self.games_entered_twice();
        let doubts = [
            self.missing_rounds(twice.is_some()),
            self.respelled_names(),
            twice,
            self.named_games(|it| it.result.is_none())
                .map(|games| format!("games without a result do not count: {games}")),
            self.named_games(|it| it.opponent.is_none()).map(|games| {
                format!("games without a known opponent add to no tie-break: {games}")
            }),
            self.named_games(|it| {
                !self.is_round_robin && it.result.is_some_and(|it| it.is_forfeit)
            })
            .map(|games| format!("tie-breaks count forfeits as games, unlike FIDE's: {games}")),
        ];
        doubts.into_iter().flatten().collect()
    }

    fn most_games(&self) -> u64 {
        self.players
            .iter()
            .map(|it| it.tally.games)
            .max()
            .unwrap_or(0)
    }

    /// With `has_extra_games`, the number of games to expect is that of the rounds, since otherwise
    /// a game that is entered twice would leave everybody else short.
    fn missing_rounds(&self, has_extra_games: bool) -> Option<String> {
        const DOUBT: &str = "so the table may not be the official one";
        let rounds = self.rounds();
        let absent = (1..rounds.last().copied().unwrap_or(0)).filter(|it| !rounds.contains(it));
        let absent: Vec<String> = absent.map(|round| round.to_string()).collect();
        // The final of a knockout is a round robin of two, whose round has a high number.
        if !absent.is_empty() && !self.is_round_robin {
            let absent = some_of(absent);
            return Some(format!(
                "rounds are missing, {DOUBT}: no game is of round {absent}"
            ));
        }
        let count = |player: &Player<'_>| match has_extra_games {
            true => {
                let is_one_round =
                    |a: &Encounter, b: &Encounter| a.round.is_some() && a.round == b.round;
                player.encounters.chunk_by(is_one_round).count() as u64
            }
            false => player.tally.games,
        };
        let most = self.players.iter().map(count).max()?;
        let short = self
            .players
            .iter()
            .filter(|player| player.tally.games < most);
        let short: Vec<String> = short.map(|it| format!("`{}`", it.name)).collect();
        (!short.is_empty()).then(|| {
            let short = some_of(short);
            format!("rounds are missing, as byes are, {DOUBT}: fewer than {most} games for {short}")
        })
    }

    /// Two spellings of a name have never met, and have no more games between them than others have.
    fn respelled_names(&self) -> Option<String> {
        let most = self.most_games();
        let short = self.players.iter().enumerate();
        let short: Vec<_> = short
            .filter(|(_, player)| player.tally.games < most)
            .collect();
        let names: Vec<&str> = short.iter().map(|(_, player)| player.name).collect();
        let mut pairs = Vec::new();
        for (one, other) in respellings(&names) {
            let ((_, one), (place, other)) = (short[one], short[other]);
            let have_met = one.encounters.iter().any(|it| it.opponent == Some(place));
            if !have_met && one.tally.games + other.tally.games <= most {
                pairs.push(format!("`{}` and `{}`", one.name, other.name));
            }
        }
        (!pairs.is_empty()).then(|| {
            format!(
                "these names count apart, but may be one player: {}",
                some_of(pairs)
            )
        })
    }

    fn games_entered_twice(&self) -> Option<String> {
        if let Some(games) = self.named_games(|encounter| encounter.copies > 0) {
            return Some(format!("games that are there twice count twice: {games}"));
        }
        let (mut rounds, mut doubled) = (0, Vec::new());
        for player in &self.players {
            for games in player
                .encounters
                .chunk_by(|one, other| one.round == other.round)
            {
                let count: u64 = games.iter().map(|it| it.tally.games).sum();
                let Some(round) = games[0].round else {
                    continue;
                };
                rounds += 1;
                if count > 1 {
                    doubled.push(format!("`{}` has {count} in round {round}", player.name));
                }
            }
        }
        // Where many rounds have several games, as in a match or a knockout, that is meant.
        (!doubled.is_empty() && 4 * doubled.len() <= rounds)
            .then(|| format!("a game may have been entered twice: {}", some_of(doubled)))
    }

    /// `None` if no game is wanted.
    fn named_games(&self, is_wanted: impl Fn(&Encounter) -> bool) -> Option<String> {
        let mut games = Vec::new();
        for player in &self.players {
            for encounter in player.encounters.iter().filter(|it| is_wanted(it)) {
                let mut game = match encounter.opponent {
                    Some(_) if encounter.side == Color::Black => continue,
                    Some(at) => format!("`{}` against `{}`", player.name, self.players[at].name),
                    None => format!("`{}`", player.name),
                };
                if let Some(round) = encounter.round {
                    game += &format!(" in round {round}");
                } else if encounter.tally.games > 1 {
                    game += &format!(" ({})", counted(encounter.tally.games, "game"));
                }
                games.push(game);
            }
        }
        (!games.is_empty()).then(|| some_of(games))
    }
}

/// In the order in which they first appear.
fn players<'a>(games: &[Games], names: &[Option<&'a str>]) -> Vec<Player<'a>> {
    let mut players: Vec<Player<'a>> = Vec::new();
    let mut places = HashMap::new();
    for games in games {
        let seats = games.pairing.names.map(|number| {
            let name = names[number as usize]?;
            Some(*places.entry(number).or_insert_with(|| {
                players.push(Player {
                    name,
                    tally: Tally::default(),
                    encounters: Vec::new(),
                    rank: 0,
                    buchholz: 0,
                    sonneborn_berger: 0,
                });
                players.len() - 1
            }))
        });
        for side in Color::ALL {
            let Some(place) = seats[side as usize] else {
                continue;
            };
            // Nobody is their own opponent, so that name is a slip.
            let opponent = seats[!side as usize].filter(|&other| other != place);
            let tally = games.tallies[side as usize];
            let tally = if opponent.is_some() {
                tally
            } else {
                tally.unrated()
            };
            players[place].tally += tally;
            players[place].encounters.push(Encounter {
                opponent,
                side,
                round: games.pairing.round,
                result: games.pairing.result,
                tally,
                copies: games.copies,
            });
        }
    }
    players
}

fn some_of(mut items: Vec<String>) -> String {
    if items.len() > MAX_NAMED + 1 {
        let more = format!("and {} more", items.len() - MAX_NAMED);
        items.splice(MAX_NAMED.., [more]);
    }
    items.join(", ")
}
