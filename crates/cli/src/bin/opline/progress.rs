//! A count of finished files, on a terminal only.

use std::io::{IsTerminal, stderr};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// So few files are done before anyone could read it.
const FEWEST_SHOWN: usize = 200;

pub struct Progress {
    verb: &'static str,
    done: AtomicUsize,
    /// `None` when nothing is shown.
    total: Option<usize>,
}

impl Progress {
    pub fn new(verb: &'static str, total: usize) -> Self {
        Self {
            verb,
            done: AtomicUsize::new(0),
            total: (total >= FEWEST_SHOWN && stderr().is_terminal()).then_some(total),
        }
    }

    pub fn advance(&self) {
        let done = self.done.fetch_add(1, Relaxed) + 1;
        if let Some(total) = self.total.filter(|total| done.is_multiple_of(total / 100)) {
            eprint!("\r{} {done} of {total} files", self.verb);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.total.inspect(|_| eprint!("\r\x1b[K"));
    }
}
