//! Removing temporary files and ending engines when the user presses Ctrl-C, or the process is told to end.

use crate::Output;

/// Signals are left alone until there is something to remove.
pub(super) fn clean_up_when_interrupted() {
    Output::on_first_temporary(|| {
        static STARTED: std::sync::Once = std::sync::Once::new();
        STARTED.call_once(watch_signals);
    });
}

#[cfg(unix)]
fn watch_signals() {
    use signal_hook::{
        consts::{SIGHUP, SIGINT, SIGTERM},
        iterator::Signals,
        low_level::emulate_default_handler,
    };

    // `nohup`, and a shell that starts a job in the background, ask for a signal to be ignored.
    let mut fatal = vec![SIGHUP, SIGINT, SIGTERM];
    fatal.retain(|&signal| !is_ignored(signal));
    let (ready, is_ready) = std::sync::mpsc::channel();
    let watch = move || {
        // Without a watcher, a signal ends the process as it always does.
        let Ok(mut signals) = Signals::new(fatal) else {
            return;
        };
        let _ = ready.send(());
        if let Some(signal) = signals.forever().next() {
            let _no_more = Output::remove_temporaries(super::printer::say);
            // A shell stops its loop only if the program dies of the signal.
            let _ = emulate_default_handler(signal);
        }
    };
    if std::thread::Builder::new().spawn(watch).is_ok() {
        let _ = is_ready.recv();
    }
}

/// `sigaction` would tell, but it cannot be called without `unsafe`.
#[cfg(unix)]
fn is_ignored(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    match mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok()) {
        Some(mask) => (mask >> (signal - 1)) & 1 == 1,
        None => child_survives(signal),
    }
}

/// For systems without Linux's `/proc`. A child inherits the signals that its parent ignores.
#[cfg(unix)]
fn child_survives(signal: i32) -> bool {
    let mut shell = std::process::Command::new("/bin/sh");
    let run = shell.arg("-c").arg(format!("kill -{signal} $$")).output();
    run.is_ok_and(|run| run.status.success())
}

#[cfg(windows)]
fn watch_signals() {
    /// The status with which Windows ends a program at Ctrl-C.
    const CONTROL_C_EXIT: i32 = 0xC000_013A_u32 as i32;
    // Without a handler, Ctrl-C ends the process as it always does.
    let _ = ctrlc::set_handler(|| {
        let _no_more = Output::remove_temporaries(super::printer::say);
        std::process::exit(CONTROL_C_EXIT);
    });
}

#[cfg(not(any(unix, windows)))]
fn watch_signals() {}

#[cfg(all(test, unix))]
mod tests {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    use super::*;

    #[test]
    fn both_ways_of_asking_agree() {
        for signal in [SIGHUP, SIGINT, SIGTERM] {
            assert_eq!(child_survives(signal), is_ignored(signal));
        }
    }
}
