//! The limits of `docs/limits.md`, on a small stack and in little address space.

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

#[test]
fn large_sources_compile() {
    let scratch = tempfile::tempdir().unwrap();
    let script = scratch.path().join("large.php");
    let compiled = script.with_extension("opc");
    let numbered = |count: usize, part: fn(usize) -> String| (0..count).map(part).collect::<String>();
    for (source, expected) in [
        (format!("$x = 7; echo {}$x{};", "(1 + ".repeat(500), ")".repeat(500)), "507"),
        (format!("{}echo 'in';{}", "if ($argc) { ".repeat(500), " }".repeat(500)), "in"),
        (format!("echo count({}1{}, COUNT_RECURSIVE);", "[".repeat(500), "]".repeat(500)), "500"),
        (format!("$x = 'ab'; echo strlen($x{});", " . $x".repeat(5000)), "10002"),
        (
            format!("$x = 1999; if (!$x) {{}}{}", numbered(2000, |n| format!(" elseif ($x == {n}) {{ echo {n}; }}"))),
            "1999",
        ),
        (
            format!(
                "class A {{ public $n = 0; function f() {{ $this->n++; return $this; }} }} echo new A(){}->n;",
                "->f()".repeat(2000)
            ),
            "2000",
        ),
        (format!("echo count([{}]);", numbered(200_000, |n| format!("'k{n}' => {n},"))), "200000"),
        (
            format!("function f() {{ {} return $v49999; }} echo f();", numbered(50_000, |n| format!("$v{n} = {n};"))),
            "49999",
        ),
    ] {
        std::fs::write(&script, format!("<?php {source}")).unwrap();
        let mut compile = Command::new(env!("CARGO_BIN_EXE_opline"));
        assert!(compile.arg("compile").arg(&script).arg("-o").arg(&compiled).status().unwrap().success());
        for program in [&script, &compiled] {
            assert_eq!(String::from_utf8_lossy(&confined(program, "on").stdout), expected);
        }
    }
}

#[test]
fn endless_nesting_is_a_php_error() {
    let scratch = tempfile::tempdir().unwrap();
    let script = scratch.path().join("nested.php");
    std::fs::write(&script, format!("<?php echo {}1;", "[".repeat(100_000))).unwrap();
    assert_eq!(confined(&script, "on").status.code(), Some(255));
}
