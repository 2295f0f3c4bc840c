//! Runs a program with bounds on its time and output.

use std::io::{self, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::process::{Pid, Signal, kill_process_group};

const MOST_OUTPUT: usize = 8 << 20;

pub enum Ending {
    /// The status, and both output streams in the order written.
    Exited(ExitStatus, Vec<u8>),
    TimedOut,
    TooMuchOutput,
}

pub fn run(mut command: Command, input: Vec<u8>, timeout: Duration) -> Result<Ending> {
    let (reader, writer) = io::pipe()?;
    command.stdin(Stdio::piped()).stdout(writer.try_clone()?).stderr(writer).process_group(0);
    let mut child = command.spawn().with_context(|| format!("cannot start {}", command.get_program().display()))?;
    // The command holds the pipe's writing end, which must close for the output to end.
    drop(command);
    let group = Pid::from_child(&child);
    if let Some(mut stdin) = child.stdin.take().filter(|_| !input.is_empty()) {
        thread::spawn(move || stdin.write_all(&input));
    }
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut output = Vec::new();
        let ending = reader.take(MOST_OUTPUT as u64).read_to_end(&mut output).and_then(|length| {
            if length == MOST_OUTPUT {
                stop(group);
            }
            let status = child.wait()?;
            Ok(if length == MOST_OUTPUT { Ending::TooMuchOutput } else { Ending::Exited(status, output) })
        });
        sender.send(ending).ok();
    });
    Ok(receiver.recv_timeout(timeout).unwrap_or_else(|_| {
        stop(group);
        Ok(Ending::TimedOut)
    })?)
}

/// Ends the program and its children. The only possible error is that they have already ended.
fn stop(group: Pid) {
    kill_process_group(group, Signal::KILL).ok();
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shell(script: &str, timeout: Duration) -> Ending {
        let mut command = Command::new("sh");
        command.args(["-c", script]);
        run(command, b"in\n".to_vec(), timeout).unwrap()
    }

    #[test]
    fn programs_are_bounded() {
        let patience = Duration::from_secs(600);
        assert!(matches!(shell("cat; echo err >&2", patience), Ending::Exited(_, output) if output == b"in\nerr\n"));
        assert!(matches!(shell("yes", patience), Ending::TooMuchOutput));
        assert!(matches!(shell("sleep 600", Duration::ZERO), Ending::TimedOut));
    }
}
