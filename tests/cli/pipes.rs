//! Threads, pipes and full disks.

use std::io::{BufRead, BufReader, Read};

use super::*;

#[test]
fn the_output_is_the_same_on_any_number_of_threads_and_through_a_pipe() {
    let text =
        (annotated_games(3, 150) + &bad() + "{between}\n\n" + &game("A", "1. e4 {oops")).repeat(5);
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", &text);
    for command in [
        "validate --format json",
        "fen --at all --unique",
        "fmt",
        "fmt --diff",
        "filter --unique --invert",
        "export --per ply",
        "stats",
    ] {
        let wanted = sandbox.run(&format!("{command} -j 1 a.pgn"));
        assert!(!wanted.stdout.is_empty());
        assert!(
            sandbox.run(&format!("{command} -j 5 a.pgn")).stdout == wanted.stdout,
            "{command}"
        );
        assert!(
            sandbox
                .pipe(&format!("{command} -j 2"), &text)
                .text()
                .replace("<stdin>", "a.pgn")
                == wanted.text(),
            "{command}"
        );
    }
}

/// If the answer were held back, this would wait for ever rather than depend on a clock.
#[test]
fn a_co_process_gets_each_answer_before_the_next_question() {
    for (threads, question) in [
        (1, good()),
        (2, good()),
        (2, "1. e4 e5 *\n".to_owned()),
        (2, format!("{AFTER_E4_E5}\n")),
    ] {
        let sandbox = Sandbox::new();
        let mut child = sandbox
            .command(&format!("fen --limit 3 -j {threads}"))
            .spawn()
            .unwrap();
        let (mut stdin, mut answers) = (
            child.stdin.take().unwrap(),
            BufReader::new(child.stdout.take().unwrap()).lines(),
        );
        for _ in 0..3 {
            stdin.write_all(question.as_bytes()).unwrap();
            assert_eq!(answers.next().unwrap().unwrap(), AFTER_E4_E5);
        }
        // The limit ends the run although the pipe is still open.
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn a_closed_pipe_is_a_quiet_stop() {
    let sandbox = Sandbox::new();
    let mut child = sandbox
        .write("a.pgn", annotated_games(4, 300))
        .command("fen --at all a.pgn")
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_a_failure() {
    pipe("fen -o /dev/full", good())
        .exits(2)
        .says("cannot write /dev/full");
}

#[test]
fn a_pause_after_a_copied_record_changes_nothing() {
    for first in [
        "[Event \"a\"]\r\n\r\n1. Ke2 *\r\n",
        "[Variant \"Bughouse\"]\r\n\r\n1. e4 *\r\n",
    ] {
        let (sandbox, rest) = (Sandbox::new(), format!("\r\n\r\n{}", good()));
        let mut child = sandbox.command("fmt").spawn().unwrap();
        let (mut stdin, mut stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        let mut written = vec![0; first.len()];
        stdin.write_all(first.as_bytes()).unwrap();
        stdout.read_exact(&mut written).unwrap();
        stdin.write_all(rest.as_bytes()).unwrap();
        drop(stdin);
        stdout.read_to_end(&mut written).unwrap();
        child.wait().unwrap();
        assert_eq!(
            String::from_utf8(written).unwrap(),
            first.to_owned() + &rest
        );
    }
}
