//! Calling the Parquet crate, which panics on some damaged files.

use std::{
    any::Any,
    cell::Cell,
    io,
    marker::PhantomData,
    panic,
    sync::{Once, mpsc},
    thread,
};

type OnPanic = Box<dyn FnOnce(String)>;

thread_local! {
    /// Set on the threads that `Isolated` starts.
    static ON_PANIC: Cell<Option<OnPanic>> = const { Cell::new(None) };
}

/// Does the work on a thread of its own, and turns a panic there into an error.
pub(crate) fn isolated<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> io::Result<Result<T, String>> {
    Ok(Isolated::start(work)?.wait())
}

/// Work on a thread of its own, whose panic becomes an error.
///
/// `catch_unwind` cannot do this, since the command is built to abort on a panic. A panic hook
/// runs before the abort, so it can pass the message on and then stop that one thread for good.
pub(super) struct Isolated<T> {
    result: mpsc::Receiver<Result<Value, String>>,
    thread: thread::JoinHandle<()>,
    kind: PhantomData<T>,
}

/// Any result. With it, the thread and its channel are compiled only once.
type Value = Box<dyn Any + Send>;

type Started = (
    mpsc::Receiver<Result<Value, String>>,
    thread::JoinHandle<()>,
);

fn start(work: Box<dyn FnOnce() -> Value + Send>) -> io::Result<Started> {
    static HOOK: Once = Once::new();
    HOOK.call_once(add_hook);
    let (sender, result) = mpsc::channel();
    // The crate recurses into nested columns.
    let thread = thread::Builder::new().stack_size(8 << 20).spawn(move || {
        let for_panic = sender.clone();
        ON_PANIC.set(Some(Box::new(move |text| _ = for_panic.send(Err(text)))));
        _ = sender.send(Ok(work()));
    })?;
    Ok((result, thread))
}

impl<T: Send + 'static> Isolated<T> {
    pub(super) fn start(work: impl FnOnce() -> T + Send + 'static) -> io::Result<Isolated<T>> {
        let (result, thread) = start(Box::new(|| Box::new(work())))?;
        Ok(Isolated {
            result,
            thread,
            kind: PhantomData,
        })
    }

    /// What the work has returned, or the message of its panic.
    pub(super) fn wait(self) -> Result<T, String> {
        // No message comes if the program has replaced the hook, and the thread has unwound.
        let result = self.result.recv();
        let result = result.unwrap_or_else(|_| Err(UNKNOWN.to_owned()));
        if result.is_ok() {
            // The allocator can then give the next thread the memory of this one.
            _ = self.thread.join();
        }
        result.map(|value| *value.downcast().expect("the work gives its own type"))
    }
}

const UNKNOWN: &str = "the cause is unknown";

/// A panic on any other thread goes to the hook that the program had.
fn add_hook() {
    let earlier = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        let Ok(Some(report)) = ON_PANIC.try_with(Cell::take) else {
            return earlier(info);
        };
        let payload = info.payload();
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or(payload.downcast_ref::<&str>().copied());
        let first_line = text.and_then(|text| text.lines().next());
        report(first_line.unwrap_or(UNKNOWN).to_owned());
        if cfg!(panic = "abort") {
            loop {
                thread::park();
            }
        }
    }));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_its_message_and_later_work_is_done() {
        let failed = isolated::<()>(|| panic!("page {} is odd", "7".to_owned()));
        assert_eq!(failed.unwrap(), Err("page 7 is odd".to_owned()));
        assert_eq!(isolated(|| 2 + 2).unwrap(), Ok(4));
    }
}
