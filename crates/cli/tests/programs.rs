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
        let (opline, image, sources) =
            (env!("CARGO_BIN_EXE_opline"), scratch.join("program.opc"), tempfile::tempdir().unwrap());
        let (area, root) = (program.parent().unwrap(), program.ancestors().nth(2).unwrap());
        let siblings =
            [area, root].into_iter().flat_map(|folder| folder.read_dir().unwrap()).map(|entry| entry.unwrap().path());
        std::fs::create_dir(sources.path().join(area.file_name().unwrap())).unwrap();
        for file in siblings.filter(|file| file == program || file.is_file() && !file.with_extension("out").exists()) {
            std::fs::copy(&file, sources.path().join(file.strip_prefix(root).unwrap())).unwrap();
        }
        let mut compile = Command::new(opline);
        compile.args(["compile", "--keep-source", "--include=**", "--entry"]).arg(program.strip_prefix(root).unwrap());
        let compiled = compile.arg(sources.path()).arg("-o").arg(&image).output().unwrap();
        assert!(compiled.status.success(), "{}", String::from_utf8_lossy(&compiled.stderr));
        let mut command = Command::new(opline);
        command.arg(image);
        (command, scratch.join(area.file_name().unwrap()))
    });
}
