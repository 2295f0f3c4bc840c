//! php's own flags. They end at the script's name, and the rest belongs to the program.

use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};

use crate::Failure;

#[derive(Default)]
pub struct Options {
    pub settings: Vec<(Vec<u8>, Vec<u8>)>,
    /// From `-r`.
    pub code: Option<OsString>,
    /// `None` for standard input.
    pub file: Option<OsString>,
    pub lint: bool,
    pub version: bool,
    pub help: bool,
    pub arguments: Vec<OsString>,
}

impl Options {
    pub fn parse(arguments: impl IntoIterator<Item = OsString>) -> Result<Self, Failure> {
        let (mut options, mut arguments) = (Self::default(), arguments.into_iter());
        while let Some(argument) = arguments.next() {
            let (flag, attached) = match argument.as_bytes() {
                b"--" => break,
                [b'-', letter @ (b'd' | b'r' | b'f'), value @ ..] => {
                    (vec![b'-', *letter], Some(value.to_vec()).filter(|value| !value.is_empty()))
                }
                flag @ [b'-', _, ..] => (flag.to_vec(), None),
                _ if options.code.is_some() || options.file.is_some() => {
                    options.arguments.push(argument);
                    break;
                }
                _ => {
                    options.file = Some(argument);
                    break;
                }
            };
            let name = String::from_utf8_lossy(&flag).escape_debug().to_string();
            let value = || {
                attached
                    .map(OsString::from_vec)
                    .or_else(|| arguments.next())
                    .ok_or_else(|| Failure::usage(format!("{name} needs a value")))
            };
            match name.as_str() {
                "-d" | "--define" => options.settings.push(parse_setting(value()?.as_bytes())),
                "-r" | "--run" => options.code = Some(value()?),
                "-f" | "--file" => options.file = Some(value()?),
                "-l" | "--syntax-check" => options.lint = true,
                "-v" | "--version" => options.version = true,
                "-h" | "--help" => options.help = true,
                // No php.ini is read and no headers are printed anyway.
                "-n" | "--no-php-ini" | "-q" | "--no-header" => {}
                _ => return Err(Failure::usage(format!("unknown option {name}; try --help"))),
            }
        }
        options.arguments.extend(arguments);
        Ok(options)
    }
}

/// Splits `name=value`. A name alone means 1.
pub fn parse_setting(text: &[u8]) -> (Vec<u8>, Vec<u8>) {
    let mut parts = text.splitn(2, |&byte| byte == b'=');
    (parts.next().unwrap_or_default().trim_ascii().to_vec(), parts.next().unwrap_or(b"1").trim_ascii().to_vec())
}
