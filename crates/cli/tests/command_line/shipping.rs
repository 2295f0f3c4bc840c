//! Executables, and bytecode files that must keep running.

use std::collections::BTreeSet;
use std::path::Path;

use opline_bytecode::Instruction;
use opline_bytecode::file::Image;

use crate::{OPLINE, Project, VM};

#[test]
fn an_executable_runs_alone_and_takes_every_argument() {
    let entry = "<?php require __DIR__ . '/lib.php'; echo eval('return twice(21);'), json_encode([array_slice($argv, 1), PHP_BINARY]);";
    let project = Project::with(&[
        ("app/main.php", entry),
        ("app/lib.php", "<?php function twice($n) { return 2 * $n; }"),
        ("empty/.keep", ""),
    ]);
    project.run(OPLINE, &["compile", "app", "--exe", "-o", "empty/tool"]).refuses_in_one_line("--entry");
    project.run(OPLINE, &["compile", "app", "--entry", "main.php", "--exe", "-o", "empty/tool"]).prints("");
    std::fs::remove_dir_all(project.path("app")).unwrap();
    project
        .run(project.path("empty/tool").to_str().unwrap(), &["compile", "-d", "--help"])
        .prints(r#"42[["compile","-d","--help"],""]"#);
}

#[test]
fn the_fixture_uses_every_opcode_and_runs() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures");
    let fixture = folder.join("every_opcode.opc");
    let image = Image::open(Box::new(std::fs::read(&fixture).unwrap())).unwrap();
    let bodies: Vec<_> = image.entries().flat_map(|entry| image.unit(entry).unwrap().bodies).collect();
    let used: BTreeSet<_> = bodies.iter().flat_map(|body| &body.instructions).map(Instruction::name).collect();
    assert_eq!(Instruction::NAMES.iter().filter(|name| !used.contains(*name)).collect::<Vec<_>>(), [&""; 0]);
    Project::with(&[])
        .run(VM, &[fixture.to_str().unwrap()])
        .prints(std::fs::read(folder.join("every_opcode.out")).unwrap());
}
