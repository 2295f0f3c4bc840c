//! `phpinfo`, as plain text.

use opline_runtime::{Engine, PhpResult, Str, text};

use crate::ini::{php_ini_loaded_file, php_ini_scanned_files};

const GENERAL: i64 = 1;
const CONFIGURATION: i64 = 4;
const MODULES: i64 = 8;
const ENVIRONMENT: i64 = 16;

pub fn phpinfo(engine: &mut Engine, flags: i64) -> PhpResult<bool> {
    let mut report = b"phpinfo()\n".to_vec();
    if flags & GENERAL != 0 {
        let version = engine.read_constant(b"PHP_VERSION", false)?.value.into_string().unwrap_or_default();
        report.extend(text!["PHP Version => ", version, "\n\nOpline Version => ", env!("CARGO_PKG_VERSION"), "\n"]);
        report.extend(b"Server API => Command Line Interface\n");
        report.extend(text![
            "Loaded Configuration File => ",
            php_ini_loaded_file(engine).unwrap_or("(none)".into()),
            "\n"
        ]);
        report.extend(text![
            "Additional .ini files parsed => ",
            php_ini_scanned_files(engine).unwrap_or("(none)\n".into())
        ]);
    }
    if flags & MODULES != 0 {
        engine
            .extension_names()
            .into_iter()
            .for_each(|name| report.extend(text!["\n", name, "\n\n", name, " support => enabled\n"]));
    }
    if flags & CONFIGURATION != 0 {
        report.extend(b"\nConfiguration\n\nDirective => Local Value => Master Value\n");
        let mut names: Vec<_> = engine.declared_settings().map(|setting| setting.name).collect();
        names.sort_unstable();
        for name in names {
            let shown = |value: Option<Str>| value.filter(|value| !value.is_empty()).unwrap_or("no value".into());
            report.extend(text![
                name,
                " => ",
                shown(engine.setting(name)),
                " => ",
                shown(engine.startup_setting(name.as_bytes())),
                "\n"
            ]);
        }
    }
    if flags & ENVIRONMENT != 0 {
        report.extend(b"\nEnvironment\n\nVariable => Value\n");
        for (name, value) in &opline_ext_file::variables(engine) {
            report.extend(text![name.to_str(), " => ", engine.to_string(value)?, "\n"]);
        }
    }
    engine.echo(&report).map(|()| true)
}
