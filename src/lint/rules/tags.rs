//! Rules about tag pairs and their values.

mod repeats;

use self::repeats::{NameFilter, check_repeats};
use crate::{
    lint::{Finding, Findings, Help, Remedy, illegal::list, rule::rules},
    record::{Damage, Game},
    syntax::{
        Span,
        pgn::{Tag, TagFlaw, TagName},
        tag_value::{self, Date, VariantTag},
    },
    write,
};

rules! {
    MALFORMED_TAG = "malformed-tag", Warn, fixable {
        summary: "A tag pair is not written `[Name \"value\"]`",
        explanation: "A quote or a bracket is missing, curly or not escaped. The tag is still \
            read. It is fixed only if both of its ends are there, since otherwise part of the \
            value may be lost.",
        bad: "[Event \"The \"Spring\" Cup\"]\n\n1. e4 *",
        good: "[Event \"The \\\"Spring\\\" Cup\"]\n\n1. e4 *",
    }
    REPEATED_TAG = "repeated-tag", Warn {
        summary: "A tag stands twice, with the same value or with a private name",
        explanation: "The standard allows each name once in a game. Some programs repeat a tag of \
            their own for each line of a text; `fmt` keeps them all, and other commands read the \
            first.",
        bad: "[Round \"1\"]\n[Round \"1\"]\n\n1. e4 *",
        good: "[Round \"1\"]\n\n1. e4 *",
    }
    CONFLICTING_TAG = "conflicting-tag", Deny {
        summary: "Two tags contradict each other",
        explanation: "A standard tag stands twice with different values, or `SetUp` and `FEN` \
            disagree on whether the game starts from a position of its own.",
        bad: "[Round \"1\"]\n[Round \"2\"]\n\n1. e4 *",
        good: "[Round \"1\"]\n\n1. e4 *",
    }
    SETUP_TAG = "setup-tag", Warn {
        summary: "A FEN tag comes without `[SetUp \"1\"]`, is empty, or is missing in Chess960",
        explanation: "The position is honoured all the same, but some readers would start from the \
            initial one. `fmt` adds the tag. Games with a Variant tag are excused, since servers \
            export them so.",
        bad: "[FEN \"4k3/8/8/8/8/8/4P3/4K3 w - - 0 1\"]\n\n1. e4 *",
        good: "[SetUp \"1\"]\n[FEN \"4k3/8/8/8/8/8/4P3/4K3 w - - 0 1\"]\n\n1. e4 *",
    }
    MISSING_TAG = "missing-tag", Allow {
        summary: "A tag of the seven-tag roster is missing",
        explanation: "Archives must give Event, Site, Date, Round, White, Black and Result. `fmt` \
            adds them as unknown.",
        bad: "[White \"Alpha\"]\n[Black \"Beta\"]\n\n1. e4 *",
        good: "[Event \"?\"]\n[Site \"?\"]\n[Date \"????.??.??\"]\n[Round \"?\"]\n\
            [White \"Alpha\"]\n[Black \"Beta\"]\n[Result \"*\"]\n\n1. e4 *",
    }
    INVALID_DATE = "invalid-date", Warn {
        summary: "A date is not in the calendar, or not written `YYYY.MM.DD`",
        explanation: "This applies to Date, EventDate and UTCDate. Unknown digits are question \
            marks, as in `1982.??.??`.",
        bad: "[Date \"2023.02.29\"]\n\n1. e4 *",
        good: "[Date \"2024.02.29\"]\n\n1. e4 *",
    }
    INVALID_ELO = "invalid-elo", Warn {
        summary: "A rating is not a plausible number",
        explanation: "WhiteElo and BlackElo are whole numbers below 5000, or `-` for an unrated \
            player.",
        bad: "[WhiteElo \"27100\"]\n\n1. e4 *",
        good: "[WhiteElo \"2710\"]\n\n1. e4 *",
    }
    INVALID_ECO = "invalid-eco", Warn {
        summary: "An opening code is not a letter from A to E and two digits",
        explanation: "Whether the code fits the moves is not checked.",
        bad: "[ECO \"G12\"]\n\n1. e4 *",
        good: "[ECO \"B00\"]\n\n1. e4 *",
    }
    LOOSE_TAG_VALUE = "loose-tag-value", Allow {
        summary: "A tag says \"unknown\" or extends a code in a way that the standard does not",
        explanation: "Exports are full of `[WhiteElo \"\"]`, `[ECO \"?\"]`, `[ECO \"E04b\"]`, \
            `[Date \"?\"]` and `[Result \"?\"]`. Their meaning is plain.",
        bad: "[WhiteElo \"\"]\n\n1. e4 *",
        good: "[WhiteElo \"-\"]\n\n1. e4 *",
    }
    TIME_CONTROL = "time-control", Allow {
        summary: "TimeControl does not follow the standard's grammar",
        explanation: "The standard has `?`, `-`, `300`, `300+2`, `40/7200` and `*180`, joined by \
            colons. It has no room for `300+0` or `40/5400+30`, which servers and arbiters write \
            every day.",
        bad: "[TimeControl \"300+0\"]\n\n1. e4 *",
        good: "[TimeControl \"300\"]\n\n1. e4 *",
    }
    WRONG_PLY_COUNT = "wrong-ply-count", Warn {
        summary: "PlyCount is not the length of the main line",
        explanation: "Moves may have been lost or added since the tag was written.",
        bad: "[PlyCount \"3\"]\n\n1. e4 e5 *",
        good: "[PlyCount \"2\"]\n\n1. e4 e5 *",
    }
}

#[inline]
pub(crate) fn check(game: &Game<'_>, damage: Option<(Damage, Span)>, findings: &mut Findings<'_>) {
    let mut names = NameFilter::default();
    for tag in &game.syntax.tags {
        if damage == Some((Damage::CutOff, tag.span)) {
            continue;
        }
        names.insert(tag, game.text);
        if let Some(flaw) = tag.flaw {
            malformed(tag, flaw, findings);
        }
        check_value(tag, findings);
    }
    if names.may_repeat {
        check_repeats(game, findings);
    }
    if game.tag(TagName::Fen).is_some() || game.tag(TagName::SetUp).is_some() {
        check_setup(game, findings);
    } else if let Some(tag) = game.tag(TagName::Variant) {
        check_variant_without_fen(tag, findings);
    }
    if findings.wants(&MISSING_TAG) {
        check_roster(game, findings);
    }
}

#[cold]
fn malformed(tag: &Tag, flaw: TagFlaw, findings: &mut Findings<'_>) {
    let complaint = match flaw {
        TagFlaw::UnescapedQuote => "has a quote in its value that is not escaped",
        TagFlaw::TrailingBackslash => "ends in a backslash, which escapes the closing quote",
        TagFlaw::Typography => "has curly quotes or typographic spaces",
        TagFlaw::NoOpeningBracket => "has no opening bracket",
        TagFlaw::NoClosingBracket => "has no closing bracket",
        TagFlaw::NoClosingQuote => "has no closing quote",
        TagFlaw::Unfinished => "has no closing quote and bracket",
        TagFlaw::NoQuotes => "lacks a quote around its value",
        TagFlaw::TextAfterValue => "has text after its value, which is read as a comment",
        TagFlaw::LineBreak => "has a line break in its value",
        TagFlaw::OddName => "has a name with other characters than letters, digits and `_`",
    };
    let mut fixed = [b"[", tag.name.of(findings.text), b" "].concat();
    write::quoted(&mut fixed, &tag.text(findings.text));
    fixed.push(b']');
    let finding = Finding::new(
        &MALFORMED_TAG,
        tag.span,
        format!("the {} tag {complaint}", findings.quote(tag.name)),
    );
    let help = format!("write {}", crate::syntax::text::excerpt(&fixed));
    findings.add(match flaw {
        TagFlaw::UnescapedQuote | TagFlaw::TrailingBackslash | TagFlaw::Typography => {
            finding.help(help).replace(fixed)
        }
        TagFlaw::OddName => finding,
        _ => finding.help(help),
    });
}

#[inline(always)]
fn check_value(tag: &Tag, findings: &mut Findings<'_>) {
    let value = || tag.value.of(findings.text);
    let is_plainly_sound = match tag.known {
        TagName::Date | TagName::EventDate | TagName::UtcDate => {
            Date::standard(value()).is_some_and(Date::exists)
        }
        TagName::WhiteElo | TagName::BlackElo => {
            tag_value::count(value()).is_some_and(|elo| elo < 5000)
        }
        TagName::Eco => tag_value::eco_suffix(value()).is_some_and(<[u8]>::is_empty),
        TagName::TimeControl => {
            !findings.wants(&TIME_CONTROL) || tag_value::is_standard_time_control(value())
        }
        _ => true,
    };
    if !is_plainly_sound {
        check_odd_value(tag, findings);
    }
}

#[inline(never)]
fn check_odd_value(tag: &Tag, findings: &mut Findings<'_>) {
    let value = tag.value.of(findings.text);
    let is_elo = matches!(tag.known, TagName::WhiteElo | TagName::BlackElo);
    let eco_suffix = tag_value::eco_suffix(value).filter(|_| tag.known == TagName::Eco);
    if (is_elo && value == b"-") || matches!(eco_suffix, Some([b'/', b'0'..=b'9', b'0'..=b'9'])) {
        return;
    }
    // Servers mark a provisional rating with a question mark.
    let is_provisional = is_elo
        && value
            .strip_suffix(b"?")
            .and_then(tag_value::count)
            .is_some();
    let is_loose = tag_value::is_unknown(value)
        || is_provisional
        || eco_suffix.is_some_and(|suffix| !suffix[0].is_ascii_digit());
    let (rule, complaint, help) = match tag.known {
        TagName::TimeControl => (
            &TIME_CONTROL,
            "is not a standard time control",
            "write seconds, as in `300`, `300+2` or `40/7200:1800`",
        ),
        _ if is_loose => return loose_value(tag, findings),
        TagName::Eco => (
            &INVALID_ECO,
            "is not an opening code",
            "codes run from `A00` to `E99`",
        ),
        _ if is_elo => (
            &INVALID_ELO,
            "is not a rating",
            "write a whole number, or `-` for an unrated player",
        ),
        _ if Date::standard(value).is_some() => (
            &INVALID_DATE,
            "is not a day of the calendar",
            "the order is year, month, day; write `??` for what is not known",
        ),
        _ => (
            &INVALID_DATE,
            "is not written `YYYY.MM.DD`",
            "write `?` for each digit that is not known, as in `1982.??.??`",
        ),
    };
    findings.add(
        Finding::new(
            rule,
            tag.value,
            format!(
                "{} `{}` {complaint}",
                findings.quote(tag.name),
                findings.quote(tag.value)
            ),
        )
        .help(help),
    );
}

pub(super) fn loose_value(tag: &Tag, findings: &mut Findings<'_>) {
    if findings.wants(&LOOSE_TAG_VALUE) {
        let message = format!(
            "`{}` is not a standard value for {}",
            findings.quote(tag.value),
            findings.quote(tag.name)
        );
        findings.add(
            Finding::new(&LOOSE_TAG_VALUE, tag.span, message)
                .help("unknown is `-` for a rating, `????.??.??` for a date and `*` for a result"),
        );
    }
}

fn check_setup(game: &Game<'_>, findings: &mut Findings<'_>) {
    let setup = game.tag(TagName::SetUp);
    let fen_tag = game.tag(TagName::Fen);
    let is_initial = || {
        game.start().is_ok_and(|start| {
            start.identity() == crate::board::Position::initial(start.variant()).identity()
        })
    };
    let finding = match (
        setup.map(|tag| (tag, tag.value.of(game.text))),
        fen_tag,
        game.fen().is_some(),
    ) {
        (Some((tag, b"1")), _, false) => Finding::new(
            &CONFLICTING_TAG,
            tag.span,
            "SetUp says that the game starts from a position of its own, but no FEN tag gives it",
        )
        .help("add the FEN tag or, if the game starts from the initial position, delete this one")
        .fatal(),
        (Some((tag, b"0")), _, true) if !is_initial() => Finding::new(
            &CONFLICTING_TAG,
            tag.span,
            "SetUp says that the game starts from the initial position, but the FEN tag gives \
             another",
        )
        .help("write [SetUp \"1\"]"),
        (_, Some(tag), false) => Finding::new(
            &SETUP_TAG,
            tag.span,
            "the FEN tag is empty, so the game starts from the initial position",
        )
        .help("delete it"),
        (Some((_, b"0" | b"1")), ..) => return,
        (Some((tag, _)), ..) => Finding::new(&SETUP_TAG, tag.span, "SetUp is neither `0` nor `1`")
            .help("write `1` if there is a FEN tag"),
        (None, Some(tag), true) if game.tag(TagName::Variant).is_none() && !is_initial() => {
            Finding::new(
                &SETUP_TAG,
                tag.span,
                "the FEN tag comes without a SetUp tag",
            )
            .help("add [SetUp \"1\"]")
        }
        _ => return,
    };
    findings.add(finding);
}

#[inline]
fn check_variant_without_fen(tag: &Tag, findings: &mut Findings<'_>) {
    if VariantTag::of(tag.value.of(findings.text)).is_some_and(|rules| rules.chess960) {
        let message =
            "this Chess960 game has no FEN tag, so it starts from the position of standard chess";
        findings.add(
            Finding::new(&SETUP_TAG, tag.span, message)
                .help("add its starting position as a FEN tag"),
        );
    }
}

fn check_roster(game: &Game<'_>, findings: &mut Findings<'_>) {
    let missing = TagName::ROSTER
        .iter()
        .filter(|(known, _)| game.tag(*known).is_none())
        .map(|(_, name)| (*name).to_owned());
    let missing = list(missing, "or");
    let first = game.syntax.tags.first().map(|tag| tag.span).or(game
        .syntax
        .tokens
        .first()
        .map(|token| token.span));
    if let Some(span) = first.filter(|_| !missing.is_empty()) {
        findings.add(
            Finding::new(
                &MISSING_TAG,
                span,
                format!("this game has no {missing} tag"),
            )
            .help(Help::naming("{} adds the roster", [Remedy::Format])),
        );
    }
}

#[inline]
pub(crate) fn check_ply_count(game: &Game<'_>, plies: u32, findings: &mut Findings<'_>) {
    let Some(tag) = game.tag(TagName::PlyCount) else {
        return;
    };
    let value = tag.value.of(game.text);
    if tag_value::is_unknown(value) {
        loose_value(tag, findings);
    } else if tag_value::count(value) != Some(plies) {
        let message = format!(
            "PlyCount is {}, but the main line has {plies} {}",
            findings.quote(tag.value),
            if plies == 1 { "ply" } else { "plies" }
        );
        findings.add(
            Finding::new(&WRONG_PLY_COUNT, tag.value, message)
                .help("see whether moves are missing; if not, correct the tag"),
        );
    }
}
