//! Bevy tells of a broken shader or asset only in its log, so the tests read that.

use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use bevy::log::{Level, tracing_subscriber};

static ENTRIES: Mutex<Vec<String>> = Mutex::new(Vec::new());
static TURN: Mutex<()> = Mutex::new(());

/// The warnings and errors of one test. There is one log, so tests that hold one take turns.
pub(crate) struct Log {
    _turn: MutexGuard<'static, ()>,
}

impl Log {
    pub(crate) fn new() -> Self {
        static START: Once = Once::new();
        START.call_once(|| {
            let subscriber = tracing_subscriber::fmt().with_max_level(Level::WARN).with_ansi(false);
            subscriber.with_writer(|| Sink).init();
        });
        let log = Self { _turn: TURN.lock().unwrap_or_else(PoisonError::into_inner) };
        log.take();
        log
    }

    /// Whether one entry since the last [`Self::take`] has all of these.
    pub(crate) fn says(&self, phrases: &[&str]) -> bool {
        let entries = ENTRIES.lock().unwrap();
        entries.iter().any(|entry| phrases.iter().all(|phrase| entry.contains(phrase)))
    }

    /// Forgets the entries that have this phrase, of which there must be some.
    #[track_caller]
    pub(crate) fn expect(&self, phrase: &str) {
        assert!(self.says(&[phrase]), "nothing was logged about {phrase}");
        ENTRIES.lock().unwrap().retain(|entry| !entry.contains(phrase));
    }

    /// What was logged since the last call.
    pub(crate) fn take(&self) -> String {
        ENTRIES.lock().unwrap().drain(..).collect()
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        let text = self.take();
        if std::thread::panicking() {
            eprintln!("{text}");
        } else {
            assert!(text.is_empty(), "{text}");
        }
    }
}

/// The subscriber writes each entry in one call.
struct Sink;

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        ENTRIES.lock().unwrap().push(String::from_utf8_lossy(bytes).into_owned());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
