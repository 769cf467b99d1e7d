//! Bevy tells of a broken shader or asset only in its log, so the tests read that.

use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use bevy::log::{Level, tracing_subscriber};

static TEXT: Mutex<String> = Mutex::new(String::new());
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

    /// Whether one line since the last [`Self::take`] has all of these.
    pub(crate) fn says(&self, phrases: &[&str]) -> bool {
        TEXT.lock().unwrap().lines().any(|line| phrases.iter().all(|phrase| line.contains(phrase)))
    }

    /// Forgets the lines that have this phrase, of which there must be some.
    #[track_caller]
    pub(crate) fn expect(&self, phrase: &str) {
        assert!(self.says(&[phrase]), "nothing was logged about {phrase}");
        let mut text = TEXT.lock().unwrap();
        let others = text.lines().filter(|line| !line.is_empty() && !line.contains(phrase));
        *text = others.collect::<Vec<_>>().join("\n");
    }

    /// What was logged since the last call.
    pub(crate) fn take(&self) -> String {
        std::mem::take(&mut TEXT.lock().unwrap())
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

struct Sink;

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        TEXT.lock().unwrap().push_str(&String::from_utf8_lossy(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
