//! Settings at start-up: from `php.ini`, the scanned folders and `-d`, in that order.

use std::path::{Path, PathBuf};

use opline_ext_system::ini::{self, Entry, LoadedFiles, Mode};
use opline_runtime::{Engine, NameMap, PhpResult, Str, Value, text};

use crate::Options;
use crate::options::Subject;

fn bytes(path: &Path) -> Str {
    path.as_os_str().as_encoded_bytes().into()
}

fn main_file(options: &Options) -> Option<PathBuf> {
    let place = options.ini_path.clone().or_else(|| std::env::var_os("PHPRC").filter(|_| !options.skips_ini))?;
    let in_folders = ["php-cli.ini", "php.ini"]
        .into_iter()
        .flat_map(|name| std::env::split_paths(&place).map(move |folder| folder.join(name)));
    std::iter::once(PathBuf::from(&place)).chain(in_folders).find(|path| path.is_file())?.canonicalize().ok()
}

fn scanned_files(options: &Options) -> Vec<PathBuf> {
    let folders = std::env::var_os("PHP_INI_SCAN_DIR").filter(|_| !options.skips_ini);
    let in_folder = |folder: PathBuf| {
        let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let mut paths: Vec<_> =
            paths.filter(|path| path.extension().is_some_and(|ending| ending == "ini") && path.is_file()).collect();
        paths.sort();
        paths
    };
    folders.iter().flat_map(std::env::split_paths).flat_map(in_folder).collect()
}

/// A later value replaces an earlier one, so that each setting is checked and applied once.
#[derive(Default)]
struct Values(NameMap<Str>);

impl Values {
    fn read(&mut self, engine: &mut Engine, source: &[u8], file: &[u8]) {
        let (entries, error) = ini::parse(engine, source, Mode::Normal);
        for entry in entries {
            match entry {
                // These hold the settings of a web server's folders and hosts.
                Entry::Section(name)
                    if [b"PATH=", b"HOST="].iter().any(|start| name.to_ascii_uppercase().starts_with(*start)) =>
                {
                    break;
                }
                Entry::Value(name, value) => drop(self.0.insert(name, value.into_string().unwrap_or_default())),
                _ => {}
            }
        }
        error.into_iter().for_each(|error| engine.write_stderr(&text!["PHP:  ", error.describe(file)]));
    }
}

pub(crate) fn apply(engine: &mut Engine, options: &Options) {
    let (main, scanned, mut values) = (main_file(options), scanned_files(options), Values::default());
    for path in main.iter().chain(&scanned) {
        match std::fs::read(path) {
            Ok(source) => values.read(engine, &source, &bytes(path)),
            Err(error) => engine.write_stderr(&text!["PHP:  cannot read ", bytes(path), ": ", error.to_string(), "\n"]),
        }
    }
    *engine.state() =
        LoadedFiles { main: main.as_deref().map(bytes), scanned: scanned.iter().map(|path| bytes(path)).collect() };
    // A command line has its own values for these.
    for name in ["html_errors", "implicit_flush", "output_buffering", "max_execution_time", "max_input_time"] {
        values.0.shift_remove(name.as_bytes());
    }
    for (name, value) in &options.settings {
        let quote = if value.first().is_none_or(|first| first.is_ascii_alphanumeric() || b"\"'".contains(first)) {
            ""
        } else {
            "\""
        };
        values.read(engine, &text![name, "=", quote, value, quote, "\n"], b"Unknown");
    }
    // Those that depend on others are declared after them.
    values.0.sort_by_cached_key(|name, _| {
        engine.declared_settings().position(|setting| *setting.name.as_bytes() == **name)
    });
    values.0.iter().for_each(|(name, value)| engine.configure(name, value));
}

/// Starts the output buffer that the settings ask for.
pub(crate) fn start_output(engine: &mut Engine) -> PhpResult<()> {
    let size = engine.changed_setting("output_buffering").map_or(0, |size| opline_runtime::parse_quantity(&size));
    let arguments: [Value; 2] = match engine.changed_setting("output_handler") {
        Some(handler) => [handler.into(), 0i64.into()],
        None if size != 0 => [Value::NULL, if size > 1 { size } else { 0 }.into()],
        None => return Ok(()),
    };
    let start = opline_runtime::Callee::of(engine.require_function(b"ob_start", false)?);
    engine.call(&start, arguments).map(drop)
}

pub(crate) fn describe(engine: &mut Engine, subject: Subject) -> PhpResult<()> {
    let report = match subject {
        Subject::Everything => return opline_ext_system::phpinfo(engine, -1).map(drop),
        Subject::Extensions => {
            let mut names = engine.extension_names();
            names.sort_by_key(|name| name.to_ascii_lowercase());
            text!["[PHP Modules]\n", names.join("\n"), "\n\n[Zend Modules]\n\n"]
        }
        Subject::IniFiles => {
            let quoted = |path: Option<Vec<u8>>| path.map_or("(none)".into(), |path| text!["\"", path, "\""]);
            let [own, scanned] = ["PHPRC", "PHP_INI_SCAN_DIR"]
                .map(|name| quoted(std::env::var_os(name).map(|path| path.into_encoded_bytes())));
            let loaded = quoted(ini::php_ini_loaded_file(engine).map(|path| path.to_vec()));
            text![
                text!["Configuration File (php.ini) Path: ", own, "\nLoaded Configuration File:         ", loaded],
                text!["\nScan for additional .ini files in: ", scanned, "\nAdditional .ini files parsed:      "],
                ini::php_ini_scanned_files(engine).unwrap_or("(none)\n".into())
            ]
        }
        Subject::ChangedSettings => {
            let mut settings: Vec<_> = engine.declared_settings().collect();
            settings.sort_by_key(|setting| setting.name);
            let lines = settings.into_iter().filter_map(|setting| {
                let value = engine
                    .setting(setting.name)
                    .filter(|value| Some(value.as_bytes()) != setting.default.map(str::as_bytes))?;
                Some(text![
                    setting.name,
                    ": ",
                    setting.default.map_or("(none)".into(), |default| format!("\"{default}\"")),
                    " -> \"",
                    value,
                    "\"\n"
                ])
            });
            text!["Non-default INI settings:\n", lines.flatten().collect::<Vec<_>>()]
        }
    };
    engine.echo(&report)
}
