//! Runs each `tests/php/AREA/NAME.php` down every path, and compares what it prints with `NAME.out`.

use std::path::{Path, PathBuf};
use std::process::Command;

fn programs() -> Vec<PathBuf> {
    let entries = |folder: PathBuf| folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/php").canonicalize().unwrap();
    let programs: Vec<_> = entries(root)
        .flat_map(entries)
        .filter(|path| path.with_extension("out").exists() && path.extension().unwrap() == "php")
        .collect();
    assert!(!programs.is_empty());
    programs
}

/// Runs every program by the command that `prepare` gives, with the folder that its messages will name.
fn check_all(prepare: impl Fn(&Path, &Path) -> (Command, PathBuf)) {
    let scratch = tempfile::tempdir().unwrap();
    let mut failures = Vec::new();
    for program in programs() {
        let (mut command, folder) = prepare(&program, &scratch.path().canonicalize().unwrap());
        let output = command.current_dir(scratch.path()).output().unwrap();
        let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
            .replace(&format!("{}/", folder.display()), "");
        let expected = String::from_utf8_lossy(&std::fs::read(program.with_extension("out")).unwrap()).into_owned();
        if printed != expected {
            let (got, wanted) = printed
                .lines()
                .chain(["<end>"])
                .zip(expected.lines().chain(["<end>"]))
                .find(|(got, wanted)| got != wanted)
                .unwrap_or_default();
            failures.push(format!(
                "{} ({})\n  expected: {wanted}\n   printed: {got}",
                program.display(),
                output.status
            ));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn from_source(program: &Path, jit: &str) -> (Command, PathBuf) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_opline"));
    command.arg(program).env("OPLINE_JIT", jit);
    (command, program.parent().unwrap().into())
}

#[test]
fn programs_print_what_php_does_when_interpreted() {
    check_all(|program, _| from_source(program, "off"));
}

#[test]
fn programs_print_what_php_does_in_native_code() {
    check_all(|program, _| from_source(program, "eager"));
}

#[test]
fn programs_print_what_php_does_from_bytecode() {
    check_all(|program, scratch| {
        let (opline, folder) = (env!("CARGO_BIN_EXE_opline"), scratch.join("area"));
        let image = folder.join("program.opc");
        std::fs::create_dir_all(&folder).unwrap();
        for shared in ["each_call.inc", "support.inc"] {
            std::fs::copy(program.with_file_name("..").join(shared), scratch.join(shared)).unwrap();
        }
        assert!(
            Command::new(opline)
                .args(["compile", "--keep-source", "-o"])
                .args([&image, program])
                .status()
                .unwrap()
                .success()
        );
        let mut command = Command::new(opline);
        command.arg(image);
        (command, folder)
    });
}
