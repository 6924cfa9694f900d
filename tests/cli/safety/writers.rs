//! Other writers, links between outputs, and signals.

use std::process::Child;

use super::all_text;
use crate::{Sandbox, game, good};

/// Each adds the name `NEW` to what `db` holds. `NEW.pgn` has a faulty game of that player.
const COMMANDS: &[&str] = &[
    "filter --split-by Event --append --out-dir db NEW.pgn",
    "filter --split-by Black --append --out-dir db NEW.pgn",
    "filter --split-by Black --out-dir db NEW.pgn",
    "filter --split-every 1 --append --out-dir db NEW.pgn",
    "filter db/Test.pgn NEW.pgn -o db/Test.pgn",
    "sort --by White db/Test.pgn NEW.pgn -o db/Test.pgn",
    "edit --set NEW=1 --write db/Test.pgn",
    "validate NEW.pgn --baseline db/known.json --update-baseline",
];

#[test]
fn a_run_that_succeeds_beside_others_has_its_work_in_the_file() {
    let names = ["Anna", "Boris", "Carl", "Dina"];
    for command in COMMANDS.iter().cycle().take(COMMANDS.len() * 8) {
        let sandbox = Sandbox::new();
        sandbox.write("db/Test.pgn", good());
        for name in names {
            sandbox.write(&format!("{name}.pgn"), game(name, "1. e5"));
        }
        let start = |name| {
            sandbox
                .command(&command.replace("NEW", name))
                .spawn()
                .unwrap()
        };
        let runs = names
            .map(start)
            .map(Child::wait_with_output)
            .map(Result::unwrap);
        let left = String::from_utf8(all_text(&sandbox, "db")).unwrap();
        assert!(left.contains("Alpha") && runs.iter().any(|run| run.status.success()));
        for (name, run) in names.iter().zip(runs) {
            let said = String::from_utf8_lossy(&run.stderr);
            assert_eq!(
                left.contains(name),
                run.status.success(),
                "`{command}`: {said}"
            );
        }
    }
}

#[cfg(unix)]
#[test]
fn links_between_the_files_of_a_split_lose_no_game() {
    use std::{fs, os::unix::fs::symlink};

    for link in ["symbolic", "hard", "dangling"] {
        for policy in ["", " --append", " --overwrite"] {
            let sandbox = Sandbox::new();
            sandbox.write("d/Alpha.pgn", game("Old", "1. e4"));
            let (alpha, gamma) = (sandbox.path("d/Alpha.pgn"), sandbox.path("d/Gamma.pgn"));
            match link {
                "hard" => fs::hard_link(&alpha, gamma).unwrap(),
                _ => symlink("Alpha.pgn", gamma).unwrap(),
            }
            if link == "dangling" {
                fs::remove_file(alpha).unwrap();
            }
            let arguments = format!("filter --split-by White --out-dir d{policy}");
            let before = sandbox.list("d");
            let run = sandbox.pipe(&arguments, good() + &game("Gamma", "1. c4"));
            if policy == " --overwrite" {
                run.exits(0);
                assert_eq!(sandbox.read("d/Alpha.pgn"), good());
                assert_eq!(sandbox.read("d/Gamma.pgn"), game("Gamma", "1. c4"));
            } else {
                run.exits(2);
                assert_eq!(sandbox.list("d"), before);
                assert!(link == "dangling" || sandbox.read("d/Alpha.pgn") == game("Old", "1. e4"));
            }
        }
    }
}

#[cfg(unix)]
#[test]
fn appending_follows_a_link_to_another_directory() {
    let sandbox = Sandbox::new();
    sandbox.write("far/all.pgn", good()).write("d/notes", "");
    std::os::unix::fs::symlink("../far/all.pgn", sandbox.path("d/Alpha.pgn")).unwrap();
    let arguments = "filter --split-by White --out-dir d --append";
    sandbox.pipe(arguments, good()).exits(0);
    assert_eq!(all_text(&sandbox, "far"), good().repeat(2).as_bytes());
    assert!(sandbox.path("d/Alpha.pgn").is_symlink());
}

#[cfg(unix)]
mod signals {
    use std::{
        io::Write,
        process::{Command, Stdio},
    };

    use super::*;

    fn send(signal: &str, child: &Child) {
        let kill = format!("kill -{signal} {}", child.id());
        Command::new("sh").args(["-c", &kill]).status().unwrap();
    }

    /// Waits until the command has opened its output.
    fn start_writing(sandbox: &Sandbox, shell_prefix: &str) -> Child {
        let script = format!("{shell_prefix} exec \"$0\" fmt -o out.pgn");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_chesskit")]);
        let shell = shell.current_dir(sandbox.path(".")).stdin(Stdio::piped());
        let child = shell.spawn().unwrap();
        while sandbox.list(".").is_empty() {
            std::thread::yield_now();
        }
        child
    }

    /// Under `nohup` the tests themselves ignore SIGHUP, and so do their children.
    fn is_fatal(signal: &str) -> bool {
        let kill = format!("kill -{signal} $$");
        !Command::new("sh")
            .args(["-c", &kill])
            .status()
            .unwrap()
            .success()
    }

    #[test]
    fn an_interrupted_run_leaves_no_temporary_file() {
        for signal in ["TERM", "HUP", "INT"].into_iter().filter(|it| is_fatal(it)) {
            let sandbox = Sandbox::new();
            let mut child = start_writing(&sandbox, "");
            let _open_pipe = child.stdin.take();
            send(signal, &child);
            assert_eq!(child.wait().unwrap().code(), None);
            assert_eq!(sandbox.list("."), [""; 0]);
        }
    }

    #[test]
    fn an_ignored_signal_stays_ignored() {
        let sandbox = Sandbox::new();
        let mut child = start_writing(&sandbox, "trap '' INT HUP;");
        send("INT", &child);
        send("HUP", &child);
        child
            .stdin
            .take()
            .unwrap()
            .write_all(good().as_bytes())
            .unwrap();
        assert!(child.wait().unwrap().success());
        assert_eq!(sandbox.read("out.pgn"), good());
    }

    #[test]
    fn a_signal_waits_until_all_files_of_a_split_are_in_place() {
        let sandbox = Sandbox::new();
        sandbox.write("a.pgn", "1. e4 *\n".repeat(2000));
        let arguments = "filter --split-every 1 --out-dir d a.pgn";
        let mut child = sandbox.command(arguments).spawn().unwrap();
        while !sandbox.path("d/000001.pgn").exists() && child.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        if child.try_wait().unwrap().is_none() {
            send("TERM", &child);
        }
        child.wait().unwrap();
        assert_eq!(sandbox.list("d").len(), 2000);
    }
}
