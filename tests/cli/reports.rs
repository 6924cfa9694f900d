//! The report formats of `validate`.

use serde_json::json;

use super::*;

fn report(format: &str) -> Run {
    let hostile = game(
        "<A&\x1b[2J ##[error]>",
        "1. e4 {\x1b]0;x\x07 ##[group]} e5 2. Ke3",
    ) + &game("B", "1. e4 \x1b[31m##[x]%");
    Sandbox::new()
        .write("a, b%.pgn", hostile)
        .run(&format!("validate --format {format} a,␣b%.pgn"))
        .exits(1)
}

#[test]
fn no_format_lets_an_escape_or_a_workflow_command_through() {
    for format in ["human", "short", "json", "github", "sarif", "junit"] {
        let run = report(format);
        assert!(
            !run.text().contains(['\x1b', '\x07']) && !run.text().contains("##["),
            "{format}: {}",
            run.text()
        );
        assert!(
            format == "github"
                || !run
                    .lines()
                    .iter()
                    .any(|line| line.trim_start().starts_with("::")),
            "{format}"
        );
    }
}

#[test]
fn json_has_its_promised_keys() {
    let rows = pipe("validate --format json", good() + &bad())
        .exits(1)
        .rows();
    let pick = |row: &Value, keys: &str| {
        keys.split(' ')
            .map(|key| row[key].clone())
            .collect::<Value>()
    };
    assert_eq!(
        pick(&rows[0], "type file line column record rule severity"),
        json!(["finding", "<stdin>", 19, 13, 2, "illegal-move", "error"])
    );
    assert!(rows[0]["message"].is_string() && rows[0]["help"].is_string());
    assert_eq!(
        pick(
            &rows[1],
            "type files records invalid skipped errors warnings"
        ),
        json!(["summary", 1, 2, 1, 0, 1, 0])
    );
}

#[test]
fn github_escapes_properties_and_messages() {
    let run = report("github");
    assert!(
        run.text().starts_with(
            "::error file=a%2C b%25.pgn,line=9,endLine=9,col=32,endColumn=35,title=illegal-move::"
        ),
        "{}",
        run.text()
    );
    assert_eq!(run.lines().len(), 3);
}

#[test]
fn sarif_locates_results_and_declares_their_rules() {
    let log: Value = serde_json::from_str(report("sarif").text()).unwrap();
    let run = &log["runs"][0];
    let place = &run["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "a%2C%20b%25.pgn");
    assert_eq!(
        place["region"],
        json!({"startLine": 9, "startColumn": 32, "endLine": 9, "endColumn": 35, "snippet": {"text": "Ke3"}})
    );
    assert!(
        run["tool"]["driver"]["rules"]
            .as_array()
            .unwrap()
            .iter()
            .any(|rule| rule["id"] == run["results"][0]["ruleId"])
    );
    let clean: Value =
        serde_json::from_str(pipe("validate --format sarif", good()).exits(0).text()).unwrap();
    assert_eq!(clean["runs"][0]["results"], json!([]));
}

#[test]
fn junit_is_well_formed_and_fails_as_the_run_does() {
    let elements = |run: Run, name: &str| {
        let mut reader = quick_xml::Reader::from_str(run.text());
        let events = std::iter::from_fn(|| {
            Some(reader.read_event().unwrap())
                .filter(|event| *event != quick_xml::events::Event::Eof)
        });
        events.filter(|event| matches!(event, quick_xml::events::Event::Start(tag) if tag.name() == quick_xml::name::QName(name))).count()
    };
    assert_eq!(elements(report("junit"), "failure"), 2);
    assert_eq!(
        elements(
            pipe("validate --format junit", "1. e2e4 *").exits(0),
            "failure"
        ),
        0
    );
    assert_eq!(
        elements(
            pipe("validate --format junit --strict", "1. e2e4 *").exits(1),
            "failure"
        ),
        1
    );
    assert_eq!(
        elements(pipe("validate --format junit", good()).exits(0), "testcase"),
        1
    );
}

#[test]
fn the_human_format_gives_the_true_column_of_a_long_line() {
    let run = pipe("validate", format!("1. e4 {{{}}} Ke3 *", "é".repeat(500))).exits(1);
    assert!(
        run.text().contains("<stdin>:1:510\n")
            && run.lines().iter().all(|line| line.chars().count() < 120),
        "{}",
        run.text()
    );
    assert!(
        pipe("validate --color always", bad())
            .text()
            .contains('\x1b')
    );
}
