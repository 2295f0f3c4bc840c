//! php's own flags. They end at the script's name, and the rest belongs to the program.

use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};

use crate::Failure;

/// Each flag's letter, if it has one, its long names, and whether it takes a value.
const FLAGS: [(u8, &[&str], bool); 15] = [
    (b'c', &["php-ini"], true),
    (b'd', &["define"], true),
    (b'f', &["file"], true),
    (b'r', &["run"], true),
    (b'h', &["help", "usage"], false),
    (b'?', &[], false),
    (b'i', &["info"], false),
    (b'l', &["syntax-check"], false),
    (b'm', &["modules"], false),
    (b'n', &["no-php-ini"], false),
    (b'v', &["version"], false),
    (0, &["ini"], false),
    // These three change nothing on a command line.
    (b'q', &["no-header"], false),
    (b'C', &["no-chdir"], false),
    (b'H', &["hide-args"], false),
];

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Task {
    #[default]
    Run,
    Lint,
    Help,
    Version,
    Describe(Subject),
}

/// What a configured engine can tell about itself.
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    Everything,
    Extensions,
    IniFiles,
    ChangedSettings,
}

#[derive(Default)]
pub struct Options {
    pub task: Task,
    pub settings: Vec<(Vec<u8>, Vec<u8>)>,
    /// From `-c`.
    pub ini_path: Option<OsString>,
    /// From `-n`.
    pub skips_ini: bool,
    /// From `-r`.
    pub code: Option<OsString>,
    /// `None` for standard input.
    pub file: Option<OsString>,
    pub arguments: Vec<OsString>,
}

impl Options {
    pub fn parse(arguments: impl IntoIterator<Item = OsString>) -> Result<Self, Failure> {
        let (mut options, mut arguments) = (Self::default(), arguments.into_iter());
        while let Some(argument) = arguments.next() {
            match argument.as_bytes() {
                b"--" => break,
                [b'-', _, ..] => options.read_flags(argument.as_bytes(), &mut arguments)?,
                _ if options.code.is_some() || options.file.is_some() => {
                    options.arguments.push(argument);
                    break;
                }
                _ => {
                    options.file = Some(argument);
                    break;
                }
            }
        }
        options.arguments.extend(arguments);
        Ok(options)
    }

    /// `--name`, `--name=value`, or letters of which the last may have its value attached.
    fn read_flags(&mut self, argument: &[u8], later: &mut dyn Iterator<Item = OsString>) -> Result<(), Failure> {
        let shown = String::from_utf8_lossy(argument).escape_debug().to_string();
        let (is_long, mut rest) = argument.strip_prefix(b"--").map_or((false, &argument[1..]), |rest| (true, rest));
        while !rest.is_empty() {
            let length = if is_long { rest.iter().take_while(|&&byte| byte != b'=').count() } else { 1 };
            let (name, after) = rest.split_at(length);
            let known = FLAGS.iter().find(|(letter, names, _)| {
                if is_long { names.iter().any(|long| long.as_bytes() == name) } else { name == [*letter] }
            });
            let &(letter, _, takes_value) =
                known.ok_or_else(|| Failure::usage(format!("unknown option {shown}; try --help")))?;
            let attached =
                (!after.is_empty()).then(|| OsString::from_vec(after.strip_prefix(b"=").unwrap_or(after).to_vec()));
            let value = takes_value
                .then(|| {
                    attached.or_else(|| later.next()).ok_or_else(|| Failure::usage(format!("{shown} needs a value")))
                })
                .transpose()?;
            match letter {
                b'c' => self.ini_path = value,
                b'd' => self.settings.extend(value.map(|value| parse_setting(value.as_bytes()))),
                b'f' => self.file = value,
                b'r' => self.code = value,
                b'n' => self.skips_ini = true,
                b'h' | b'?' => self.task = Task::Help,
                b'l' => self.task = Task::Lint,
                b'v' => self.task = Task::Version,
                b'i' => self.task = Task::Describe(Subject::Everything),
                b'm' => self.task = Task::Describe(Subject::Extensions),
                0 => {
                    self.task =
                        Task::Describe(if after == b"=diff" { Subject::ChangedSettings } else { Subject::IniFiles })
                }
                _ => {}
            }
            rest = if is_long || takes_value { b"" } else { after };
        }
        Ok(())
    }
}

/// Splits `name=value`. A name alone means 1.
pub fn parse_setting(text: &[u8]) -> (Vec<u8>, Vec<u8>) {
    let mut parts = text.splitn(2, |&byte| byte == b'=');
    (parts.next().unwrap_or_default().trim_ascii().to_vec(), parts.next().unwrap_or(b"1").trim_ascii().to_vec())
}
