//! The two programs as a user meets them: flags, files, messages and exit statuses.

mod cache;
mod check;
mod compile;
mod docs;
mod folder;
mod inspect;
mod reports;
mod run;
mod shipping;

use std::path::PathBuf;
use std::process::{Command, Stdio};

const OPLINE: &str = env!("CARGO_BIN_EXE_opline");
const VM: &str = env!("CARGO_BIN_EXE_opline-vm");

/// A scratch folder in which commands run.
struct Project(tempfile::TempDir);

#[derive(Debug)]
struct Outcome {
    stdout: Vec<u8>,
    stderr: String,
    status: Option<i32>,
}

impl Project {
    fn with(files: &[(&str, &str)]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(self.0.path()).stdin(Stdio::null());
        command.env_remove("PHPRC").env_remove("PHP_INI_SCAN_DIR").env_remove("OPLINE_ERRORS");
        command.env("OPLINE_CACHE", "off");
        command
    }

    fn run(&self, program: &str, arguments: &[&str]) -> Outcome {
        Outcome::of(&mut self.command(program, arguments))
    }
}

impl Outcome {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr).into();
        Self { stdout: output.stdout, stderr, status: output.status.code() }
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&self.stdout).into()
    }

    #[track_caller]
    fn prints(&self, expected: impl AsRef<[u8]>) {
        let shown = |bytes: &[u8]| bytes.escape_ascii().to_string();
        assert_eq!((shown(&self.stdout), self.status), (shown(expected.as_ref()), Some(0)), "{}", self.stderr);
    }

    #[track_caller]
    fn refuses_in_one_line(&self, naming: &str) {
        assert_eq!((self.status, self.stderr.lines().count(), self.text().as_str()), (Some(2), 1, ""), "{self:?}");
        assert!(self.stderr.contains(naming), "{}", self.stderr);
    }
}
