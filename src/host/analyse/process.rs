//! An engine as a process: finding its program, talking to it line by line, and ending it.

use std::{
    env,
    io::{self, BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
    process::{Child, ChildStdin, Command, Stdio},
    sync::{
        Arc, Mutex, PoisonError,
        mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel},
    },
    thread,
    time::{Duration, Instant},
};

use crate::{Control, host::output::Cleanup, syntax::text::excerpt};

/// The rest of a longer line is skipped.
const MAX_LINE: u64 = 16 << 10;
/// How often a wait looks whether the run has been stopped.
const TICK: Duration = Duration::from_millis(50);

/// The program that `name` means. A bare name is looked up as a shell does, but never by way of a
/// relative entry of the PATH, since a folder of games may come from anyone.
pub(super) fn find_program(name: &Path) -> Option<PathBuf> {
    if name.components().count() > 1 {
        return Some(name.to_owned());
    }
    let mut name = name.to_owned();
    if name.extension().is_none() {
        name.set_extension(env::consts::EXE_EXTENSION);
    }
    let path = env::var_os("PATH").unwrap_or_default();
    // Debian installs engines there, and root's PATH lacks it.
    let folders = env::split_paths(&path).chain([PathBuf::from("/usr/games")]);
    let folders = folders.filter(|folder| folder.is_absolute());
    folders
        .map(|folder| folder.join(&name))
        .find(|path| path.is_file())
}

/// Why a wait for a line has ended without one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Silence {
    TimedOut,
    Ended,
    Stopped,
}

enum Said {
    Output(String),
    Error(String),
}

/// A running program. Dropping it kills the program, and all that it has started.
pub(super) struct Process {
    /// `None` once it has been killed.
    child: Arc<Mutex<Option<Child>>>,
    input: ChildStdin,
    said: Receiver<Said>,
    /// Its last line on standard error.
    complaint: Option<String>,
    /// Cancelling it ends every wait.
    pub(super) stop: Control,
    _cleanup: Cleanup,
}

impl Process {
    pub(super) fn start(program: &Path, stop: &Control) -> io::Result<Process> {
        let mut command = Command::new(program);
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        // In a group of its own, the engine does not get the terminal's Ctrl-C, which would look
        // like a crash.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        #[cfg(windows)]
        {
            const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
            std::os::windows::process::CommandExt::creation_flags(
                &mut command,
                CREATE_NEW_PROCESS_GROUP,
            );
        }
        let child = Arc::new(Mutex::new(None));
        let listed = Arc::clone(&child);
        let spawn = || {
            let mut spawned = command.spawn()?;
            let pipes = (
                spawned.stdin.take(),
                spawned.stdout.take(),
                spawned.stderr.take(),
            );
            *child.lock().unwrap_or_else(PoisonError::into_inner) = Some(spawned);
            Ok(pipes)
        };
        let (pipes, cleanup) = Cleanup::of(spawn, |_| {
            move || {
                kill(&listed);
                None
            }
        })?;
        let (Some(input), Some(output), Some(errors)) = pipes else {
            unreachable!("all three streams are pipes");
        };
        let (sender, said) = sync_channel(256);
        let process = Process {
            child,
            input,
            said,
            complaint: None,
            stop: stop.clone(),
            _cleanup: cleanup,
        };
        pass_on_lines(output, Said::Output, sender.clone())?;
        pass_on_lines(errors, Said::Error, sender)?;
        Ok(process)
    }

    pub(super) fn send(&mut self, line: &str) {
        // If the program has ended, the next wait finds that out.
        let _ = self.input.write_all(format!("{line}\n").as_bytes());
    }

    /// The next line of its standard output.
    pub(super) fn receive(&mut self, deadline: Instant) -> Result<String, Silence> {
        loop {
            if self.stop.is_cancelled() {
                return Err(Silence::Stopped);
            } else if Instant::now() >= deadline {
                return Err(Silence::TimedOut);
            }
            match self.said.recv_timeout(TICK) {
                Ok(Said::Output(line)) => return Ok(line),
                Ok(Said::Error(line)) => self.complaint = Some(line),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(Silence::Ended),
            }
        }
    }

    /// What is known of why the program has ended, for the end of a message.
    pub(super) fn cause_of_end(&self) -> String {
        let status = kill(&self.child).map(|status| format!(" ({status})"));
        let complaint = self.complaint.as_ref();
        let complaint = complaint.map(|line| format!(", saying `{}`", excerpt(line.as_bytes())));
        status.unwrap_or_default() + &complaint.unwrap_or_default()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        kill(&self.child);
    }
}

/// Gives the exit status, which for a program that had ended is its own.
fn kill(child: &Mutex<Option<Child>>) -> Option<std::process::ExitStatus> {
    let mut slot = child.lock().unwrap_or_else(PoisonError::into_inner);
    let mut child = slot.take()?;
    // The program may be a script that has started the engine. Killing fails only if nothing is
    // left to kill.
    #[cfg(unix)]
    {
        use rustix::process::{Pid, Signal, kill_process_group};
        let _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
    }
    let _ = child.kill();
    child.wait().ok()
}

/// Reads `pipe` on a thread, which ends with the pipe.
fn pass_on_lines(
    pipe: impl Read + Send + 'static,
    label: fn(String) -> Said,
    sender: SyncSender<Said>,
) -> io::Result<()> {
    let mut pipe = BufReader::new(pipe);
    let read = move || {
        let mut line = Vec::new();
        while let Ok(1..) = pipe.by_ref().take(MAX_LINE).read_until(b'\n', &mut line) {
            let is_read = line.ends_with(b"\n") || pipe.skip_until(b'\n').is_ok();
            let text = String::from_utf8_lossy(line.trim_ascii()).into_owned();
            if !is_read || (!text.is_empty() && sender.send(label(text)).is_err()) {
                return;
            }
            line.clear();
        }
    };
    thread::Builder::new().spawn(read).map(drop)
}
