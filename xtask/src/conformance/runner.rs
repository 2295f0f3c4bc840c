//! Runs one test.

use std::ffi::OsString;
use std::fs;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};

use super::cause;
use super::expectation::{Expectation, normalise};
use super::phpt::Phpt;
use super::ratchet::Status;
use crate::process::{self, Ending};

const SETTINGS: [&str; 15] = [
    "output_buffering=Off",
    "error_reporting=E_ALL",
    "display_errors=1",
    "display_startup_errors=1",
    "log_errors=0",
    "html_errors=0",
    "fatal_error_backtraces=Off",
    "precision=14",
    "serialize_precision=-1",
    "memory_limit=128M",
    "zend.assertions=1",
    "zend.exception_ignore_args=0",
    "zend.exception_string_param_max_len=15",
    "short_open_tag=1",
    "date.timezone=UTC",
];

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Mode {
    /// Runs the script.
    Source,
    /// Runs a saved bytecode file. A script with a compile error has none, and runs from source.
    Bytecode,
    /// Runs the script with native code compiled early.
    Eager,
    /// Collects cycles at every safe point, and fails only on a crash or a leak. Needs a build with assertions.
    Heap,
}

pub struct Outcome {
    pub status: Status,
    /// Empty for a pass.
    pub cause: String,
    pub diff: Option<String>,
}

pub struct Runner {
    pub engine: PathBuf,
    /// The writable copy of the corpus.
    pub root: PathBuf,
    pub temporary: PathBuf,
    pub mode: Mode,
    pub timeout: Duration,
    pub keep_diffs: bool,
}

impl Runner {
    pub fn run(&self, name: &str) -> Result<Outcome> {
        let path = self.root.join(name);
        let folder = path.parent().context("the test has no folder")?;
        let test = Phpt::parse(&fs::read(&path)?, folder);
        let script = path.with_extension("php");
        fs::write(&script, test.section("FILE")?.context("the test has no FILE section")?)?;
        let ending = self.execute(&test, folder, &script)?;
        if let Some(code) = test.section("CLEAN")? {
            let clean = path.with_extension("clean.php");
            fs::write(&clean, code)?;
            let mut command = self.command();
            command.arg("-n").arg(&clean);
            process::run(command, Vec::new(), self.timeout)?;
        }
        // A test may have removed these itself, and the compiled file exists only in one mode.
        for extension in ["php", "clean.php", "opc"] {
            fs::remove_file(path.with_extension(extension)).ok();
        }
        Ok(self.judge(ending, &test.expectation()?))
    }

    fn execute(&self, test: &Phpt, folder: &Path, script: &Path) -> Result<Ending> {
        let settings = self.settings(test, folder);
        let mut program = script.to_owned();
        if self.mode == Mode::Bytecode {
            let compiled = script.with_extension("opc");
            let mut command = self.command();
            command.arg("compile").arg(script).arg("-o").arg(&compiled).arg("--keep-source").args(&settings);
            match process::run(command, Vec::new(), self.timeout)? {
                Ending::Exited(status, _) if status.success() => program = compiled,
                Ending::Exited(status, _) if status.code() == Some(1) => {}
                failure => return Ok(failure),
            }
        }
        let mut command = self.command();
        command.arg("-n").args(&settings).arg("-f").arg(program);
        if let Some(arguments) = test.section("ARGS")? {
            command.arg("--").args(String::from_utf8(arguments)?.split_whitespace());
        }
        for (name, value) in test.assignments("ENV") {
            command.env(OsString::from_vec(name.to_vec()), self.expand(value, folder));
        }
        process::run(command, test.section("STDIN")?.unwrap_or_default(), self.timeout)
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.engine);
        command.current_dir(&self.root).env("TEST_PHP_EXECUTABLE", &self.engine).env("TMPDIR", &self.temporary);
        command.env("OPLINE_CACHE", "off").env("RUST_BACKTRACE", "0");
        if self.mode == Mode::Heap {
            command.env("OPLINE_CHECK_HEAP", "1");
        }
        if self.mode == Mode::Eager {
            command.env("OPLINE_JIT", "eager");
        }
        command
    }

    fn settings(&self, test: &Phpt, folder: &Path) -> Vec<OsString> {
        let own = test.assignments("INI").into_iter();
        let own = own.map(|(name, value)| self.expand(&[name, b"=", value].concat(), folder));
        SETTINGS.into_iter().map(OsString::from).chain(own).flat_map(|setting| ["-d".into(), setting]).collect()
    }

    fn expand(&self, mut text: &[u8], folder: &Path) -> OsString {
        let mut expanded = Vec::new();
        while let [first, rest @ ..] = text {
            let (part, after) = match text.split_at_checked("{PWD}".len()) {
                Some((b"{PWD}", after)) => (folder.as_os_str().as_encoded_bytes(), after),
                Some((b"{TMP}", after)) => (self.temporary.as_os_str().as_encoded_bytes(), after),
                _ => (std::slice::from_ref(first), rest),
            };
            expanded.extend_from_slice(part);
            text = after;
        }
        OsString::from_vec(expanded)
    }

    fn judge(&self, ending: Ending, expectation: &Expectation) -> Outcome {
        let (exit, output) = match ending {
            Ending::Exited(exit, output) => (exit, normalise(&output)),
            Ending::TimedOut => return Outcome { status: Status::Timeout, cause: "timeout".into(), diff: None },
            // Like a timeout, this is a program that would not stop.
            Ending::TooMuchOutput => {
                return Outcome { status: Status::Timeout, cause: "endless output".into(), diff: None };
            }
        };
        let (status, cause) = if let Some(site) = cause::panic_site(&output) {
            (Status::Crash, format!("crash: panic at {site}"))
        } else if let Some(signal) = exit.signal() {
            (Status::Crash, format!("crash: signal {signal}"))
        } else if self.mode == Mode::Heap {
            // Collecting so often changes what a program sees of destructors and of the collector.
            if !output.contains("opline: leaked ") {
                return Outcome { status: Status::Pass, cause: String::new(), diff: None };
            }
            (Status::Crash, "crash: leak".into())
        } else {
            match expectation.matches(&output) {
                Ok(true) => return Outcome { status: Status::Pass, cause: String::new(), diff: None },
                Ok(false) => (Status::Fail, cause::of_mismatch(expectation, &output)),
                Err(error) => (Status::Fail, format!("the runner cannot read the expected pattern: {error}")),
            }
        };
        Outcome { status, cause, diff: self.keep_diffs.then(|| expectation.diff(&output)) }
    }
}
