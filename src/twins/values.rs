//! Rounds, times, links and time controls, without the differences in how sources spell them.

/// `1.3.` for `01.3` and `1.` for `1.?`. Two rounds fit if one starts with the other.
pub(super) fn round(text: &str) -> String {
    let mut plain = String::new();
    if text.is_empty() {
        return plain;
    }
    let known = text.trim_end_matches(['?', '.', '-']);
    for part in known.split_terminator('.') {
        match part.trim().parse::<u32>() {
            Ok(number) => plain += itoa::Buffer::new().format(number),
            Err(_) => plain += &part.to_lowercase(),
        }
        plain.push('.');
    }
    plain
}

/// `600` for `600+0`. It is empty for anything but seconds and an increment, since sources have
/// too many ways to write the rest.
pub(super) fn time_control(text: &str) -> &str {
    let (base, increment) = text.split_once('+').unwrap_or((text, "0"));
    match (base.parse::<u32>(), increment.parse::<u32>()) {
        (Ok(_), Ok(0)) => base,
        (Ok(_), Ok(_)) => text,
        _ => "",
    }
}

/// What a link says about which game this is. `None` for a place, or for a server's front page.
pub(super) fn link(text: &str) -> Option<String> {
    // Most values are places, and a search for one character rules them out quickly.
    text.find('/')?;
    let address = text.split_once("://").map_or(text, |(_, rest)| rest);
    let (host, path) = address.split_once('/')?;
    let host = host.to_ascii_lowercase();
    let host = host.trim_start_matches("www.");
    let has_ending = |(_, ending): (&str, &str)| ending.len() > 1;
    let is_host = host.rsplit_once('.').is_some_and(has_ending) && !host.contains(' ');
    if !is_host && address.len() == text.len() {
        return None;
    }
    let page = path.split(['?', '#']).next().unwrap_or(path);
    let steps: Vec<&str> = page.split('/').filter(|step| !step.is_empty()).collect();
    let path = match (host, &steps[..]) {
        // A player's own link has four more letters, and any link may name a side.
        ("lichess.org", [id] | [id, "white" | "black"]) if matches!(id.len(), 8 | 12) => {
            id.get(..8)?.to_owned()
        }
        (
            "chess.com",
            [.., "game", kind @ ("live" | "daily"), id] | [kind @ ("live" | "daily"), "game", id],
        ) => format!("{kind}/{id}"),
        _ => path.trim_end_matches('/').to_owned(),
    };
    (!path.is_empty()).then(|| format!("{host}/{path}"))
}

/// A time of day.
struct Time {
    minute_of_day: u32,
    second: Option<u32>,
    zone: String,
}

impl Time {
    fn read(text: &str) -> Option<Time> {
        let end = text.find(|c: char| !c.is_ascii_digit() && c != ':');
        let (clock, rest) = text.split_at(end.unwrap_or(text.len()));
        let mut parts = clock.split(':').map(|part| part.parse::<u8>().ok());
        let (hour, minute) = (parts.next()??, parts.next()??);
        let rest = rest.trim().to_ascii_lowercase();
        let (hour, zone) = match rest.split_at_checked(2) {
            Some(("am", zone)) => (hour % 12, zone),
            Some(("pm", zone)) => (hour % 12 + 12, zone),
            // A fraction of a second is compared as it is written.
            _ if rest.starts_with('.') => return None,
            _ => (hour, &*rest),
        };
        Some(Time {
            minute_of_day: 60 * u32::from(hour) + u32::from(minute),
            second: parts.next().flatten().map(u32::from),
            zone: zone.trim().to_owned(),
        })
    }
}

/// Whether two times can be one instant. `is_one_clock` is false if only one of them is in UTC. An
/// empty text fits any, and one that cannot be read only itself.
pub(super) fn times_fit(one: &str, other: &str, is_one_clock: bool) -> bool {
    if one == other || one.is_empty() || other.is_empty() {
        return true;
    }
    let (Some(one), Some(other)) = (Time::read(one), Time::read(other)) else {
        return false;
    };
    let is_one_zone = one.zone == other.zone || one.zone.is_empty() || other.zone.is_empty();
    let minutes = one.minute_of_day.abs_diff(other.minute_of_day);
    // Time zones differ by whole quarters of an hour.
    let minutes_fit = minutes == 0 || !(is_one_clock && is_one_zone) && minutes.is_multiple_of(15);
    minutes_fit && one.second.zip(other.second).is_none_or(|(a, b)| a == b)
}

/// If two times on one clock fit, then the path of one starts with that of the other.
pub(super) fn time_path(text: &str) -> Vec<u8> {
    let Some(time) = Time::read(text) else {
        return text.into();
    };
    let parts = [Some(time.minute_of_day), time.second];
    let known = parts.into_iter().flatten();
    known.flat_map(u32::to_le_bytes).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_round_fits_its_boards() {
        let fits = |one, other| round(other).starts_with(&round(one));
        assert!(fits("1", "1.3") && fits("01.?", "1.3") && fits("?", "4"));
        assert!(!fits("1", "13") && !fits("1.1", "1.3") && !fits("0", "1"));
    }

    #[test]
    fn links_to_one_game_are_equal() {
        let plain = |text| link(text).unwrap();
        assert_eq!(
            plain("http://lichess.org/abcdEFGH/black#12"),
            plain("lichess.org/abcdEFGH")
        );
        assert_eq!(
            plain("https://www.chess.com/game/live/123"),
            plain("https://chess.com/live/game/123?tab=review")
        );
        assert_ne!(plain("http://a.org/g?id=1"), plain("http://a.org/g?id=2"));
        for place in [
            "Oslo",
            "Chess.com",
            "https://lichess.org/",
            "Frankfurt a.M/GER",
        ] {
            assert_eq!(link(place), None, "{place}");
        }
    }

    #[test]
    fn times_fit_if_they_can_be_one_instant() {
        assert!(times_fit("9:05:03", "09:05", true));
        assert!(times_fit("22:07:11 PST", "6:07:11 GMT+0000", true));
        assert!(times_fit("10:00:05", "15:30:05", false));
        assert!(!times_fit("10:00:05", "15:30:05", true));
        assert!(!times_fit("10:00:05", "15:31:05", false));
        assert!(!times_fit("3:00 AM", "3:00 PM", true));
    }
}
