//! The run-time limits of `docs/limits.md`, on a small stack and in little address space.

use std::path::Path;
use std::process::{Command, Output};

fn confined(script: &Path, jit: &str) -> Output {
    let mut command = Command::new("sh");
    command.args(["-c", r#"ulimit -s 8192 && ulimit -v 4194304 && exec "$0" "$1""#, env!("CARGO_BIN_EXE_opline")]);
    command.arg(script).env("OPLINE_JIT", jit).output().unwrap()
}

#[test]
fn programs_within_the_limits_run() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/php/limits");
    for name in ["nested_calls", "nested_callbacks", "live_fibers", "deep_structures"] {
        let expected = std::fs::read_to_string(folder.join(name).with_extension("out")).unwrap();
        for jit in ["off", "on"] {
            let output = confined(&folder.join(name).with_extension("php"), jit);
            assert_eq!(String::from_utf8_lossy(&output.stdout), expected, "{name} with native code {jit}");
        }
    }
}

#[test]
fn endless_recursion_is_a_php_error() {
    let scratch = tempfile::tempdir().unwrap();
    let script = scratch.path().join("endless.php");
    for (source, error) in [
        ("function f() { f(); } f();", "Allowed memory size of 134217728 bytes exhausted"),
        ("function f() { array_map('f', [1]); } f();", "Maximum call stack size"),
        ("class A { function __get($name) { return new A()->$name; } } new A()->x;", "Maximum call stack size"),
    ] {
        std::fs::write(&script, format!("<?php {source}")).unwrap();
        for jit in ["off", "on"] {
            let output = confined(&script, jit);
            let printed = String::from_utf8_lossy(&output.stdout);
            assert!(output.status.code() == Some(255) && printed.contains(error), "{source}: {}", output.status);
        }
    }
}
