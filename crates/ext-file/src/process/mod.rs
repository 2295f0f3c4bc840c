//! Child processes.

pub(crate) mod open;
pub(crate) mod shell;

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::process::Command;

use opline_runtime::{Array, Engine};
use rustix::io::Errno;
use rustix::process::{Pid, WaitOptions, WaitStatus, waitpid};

/// A child of ours, by its process number.
struct Child(u32);

impl Child {
    /// Output is flushed first, so that the child's comes after it.
    fn start(engine: &mut Engine, mut command: Command) -> std::io::Result<Self> {
        engine.flush_output();
        command.spawn().map(|child| Self(child.id()))
    }

    fn status(&self, options: WaitOptions) -> Result<Option<WaitStatus>, Errno> {
        let result = rustix::io::retry_on_intr(|| waitpid(Pid::from_raw(self.0 as i32), options));
        result.map(|changed| changed.map(|(_, status)| status))
    }

    fn wait(&self) -> i64 {
        self.status(WaitOptions::empty()).ok().flatten().map_or(-1, exit_code)
    }
}

fn exit_code(status: WaitStatus) -> i64 {
    status.exit_status().unwrap_or(status.as_raw()).into()
}

/// A command whose environment is these strings alone.
fn command_with(program: &[u8], variables: &Array) -> Command {
    let mut command = Command::new(OsStr::from_bytes(program));
    command.env_clear();
    for (name, value) in variables.iter().filter_map(|(name, value)| Some((name.to_str(), value.as_string()?))) {
        command.env(OsStr::from_bytes(&name), OsStr::from_bytes(value));
    }
    command
}

fn shell_with(line: &[u8], variables: &Array) -> Command {
    let mut command = command_with(b"/bin/sh", variables);
    std::os::unix::process::CommandExt::arg0(&mut command, "sh").arg("-c").arg(OsStr::from_bytes(line));
    command
}
