//! Holds back Ctrl-C while files are being written, so that none is left half done.

use std::io;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// The signal that has arrived, or 0.
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
/// Whether the next signal ends the program at once.
static IS_FATAL: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static HAS_HANDLERS: AtomicBool = AtomicBool::new(false);

/// Until [`resume`], a first request to stop is only noted. A second ends the program at once, since a
/// driver that is compiling cannot be asked to stop.
pub(crate) fn defer() -> io::Result<()> {
    IS_FATAL.store(poll().is_break(), Ordering::SeqCst);
    if HAS_HANDLERS.swap(true, Ordering::SeqCst) {
        return Ok(());
    }
    // With a handler, a file that reaches the size limit is an error like a full disk, not the end.
    #[cfg(unix)]
    flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
    [SIGINT, SIGTERM].into_iter().try_for_each(|signal| {
        flag::register_conditional_default(signal, IS_FATAL.clone())?;
        flag::register(signal, IS_FATAL.clone())?;
        flag::register_usize(signal, SIGNAL.clone(), signal as usize).map(drop)
    })
}

/// Whether to go on.
pub(crate) fn poll() -> ControlFlow<()> {
    if SIGNAL.load(Ordering::Relaxed) == 0 {
        ControlFlow::Continue(())
    } else {
        ControlFlow::Break(())
    }
}

/// Ends the program by the signal that was held back, if any, which also stops a calling script.
/// Later signals end it at once.
pub(crate) fn resume() {
    IS_FATAL.store(true, Ordering::SeqCst);
    if poll().is_break() {
        _ = signal_hook::low_level::emulate_default_handler(SIGNAL.load(Ordering::Relaxed) as i32);
    }
}
