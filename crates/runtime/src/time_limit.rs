//! `max_execution_time`. As in PHP on Linux, it counts processor time, so waiting is free.

#![allow(unsafe_code)]

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use crate::{Engine, PhpResult, heap, text};

/// The engine can overwrite an interrupt before it has seen it, so the alarm repeats.
const REPEAT: Duration = Duration::from_millis(50);

/// A thread that interrupts the engine once the limit could have passed.
struct Alarm {
    delays: Option<Sender<Duration>>,
    has_rung: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Alarm {
    fn new() -> Self {
        let (delays, requests) = mpsc::channel();
        let has_rung = Arc::new(AtomicBool::new(false));
        // SAFETY: dropping the alarm ends the thread, and the engine that owns it stays on this one.
        let (bell, interrupter) = (has_rung.clone(), unsafe { heap::Interrupter::new() });
        let thread = std::thread::spawn(move || {
            let mut delay = Duration::MAX;
            loop {
                delay = match requests.recv_timeout(delay) {
                    Ok(delay) => delay,
                    Err(RecvTimeoutError::Disconnected) => return,
                    Err(RecvTimeoutError::Timeout) => {
                        bell.store(true, Ordering::SeqCst);
                        interrupter.interrupt();
                        REPEAT
                    }
                };
            }
        });
        Self { delays: Some(delays), has_rung, thread: Some(thread) }
    }

    fn ring_after(&self, delay: Duration) {
        self.delays.iter().for_each(|delays| delays.send(delay).unwrap_or_default());
    }
}

impl Drop for Alarm {
    fn drop(&mut self) {
        self.delays = None;
        self.thread.take().map(JoinHandle::join);
    }
}

#[derive(Default)]
pub(crate) struct TimeLimit {
    /// Zero for none.
    seconds: u64,
    started: Duration,
    alarm: Option<Alarm>,
}

fn processor_time() -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the call only fills `time`.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &raw mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

impl TimeLimit {
    /// Starts counting anew.
    pub fn set(&mut self, seconds: u64) {
        (self.seconds, self.started) = (seconds, processor_time());
        match &self.alarm {
            _ if seconds > 0 => self.alarm.get_or_insert_with(Alarm::new).ring_after(Duration::from_secs(seconds)),
            Some(alarm) => alarm.ring_after(Duration::MAX),
            None => {}
        }
    }
}

impl Engine {
    pub(crate) fn enforce_time_limit(&mut self) -> PhpResult<()> {
        let TimeLimit { seconds, started, alarm: Some(alarm) } = &self.time_limit else { return Ok(()) };
        let seconds = *seconds;
        if !alarm.has_rung.swap(false, Ordering::SeqCst) || seconds == 0 {
            return Ok(());
        }
        if let Some(left) = Duration::from_secs(seconds).checked_sub(processor_time() - *started) {
            alarm.ring_after(left);
            return Ok(());
        }
        // Shutdown functions get as long again.
        self.time_limit.set(seconds);
        let unit = if seconds == 1 { " second" } else { " seconds" };
        Err(self.fatal(text!["Maximum execution time of ", seconds, unit, " exceeded"]))
    }
}
