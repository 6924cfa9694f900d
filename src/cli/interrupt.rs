//! Removing temporary files when the user presses Ctrl-C.

use crate::engine::output::on_first_temporary;

/// Signals are left alone until there is something to remove.
pub(super) fn clean_up_when_interrupted() {
    on_first_temporary(|| {
        static STARTED: std::sync::Once = std::sync::Once::new();
        STARTED.call_once(watch_signals);
    });
}

#[cfg(unix)]
fn watch_signals() {
    use signal_hook::{
        consts::{SIGINT, SIGTERM},
        iterator::Signals,
        low_level::emulate_default_handler,
    };

    let (ready, is_ready) = std::sync::mpsc::channel();
    let watch = move || {
        // Without a watcher, a signal ends the process as it always does.
        let Ok(mut signals) = Signals::new([SIGINT, SIGTERM]) else {
            return;
        };
        let _ = ready.send(());
        if let Some(signal) = signals.forever().next() {
            let _no_more = crate::engine::output::remove_temporaries();
            // A shell stops its loop only if the program dies of the signal.
            let _ = emulate_default_handler(signal);
        }
    };
    if std::thread::Builder::new().spawn(watch).is_ok() {
        let _ = is_ready.recv();
    }
}

#[cfg(windows)]
fn watch_signals() {
    /// The status with which Windows ends a program at Ctrl-C.
    const CONTROL_C_EXIT: i32 = 0xC000_013A_u32 as i32;
    // Without a handler, Ctrl-C ends the process as it always does.
    let _ = ctrlc::set_handler(|| {
        let _no_more = crate::engine::output::remove_temporaries();
        std::process::exit(CONTROL_C_EXIT);
    });
}

#[cfg(not(any(unix, windows)))]
fn watch_signals() {}
