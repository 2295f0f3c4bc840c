use crate::{OPLINE, Project, VM};

const BROKEN: &str = "<?php\n$fine = 1;\n$total = 2 +;\n";

#[test]
fn a_syntax_error_is_reported_with_file_line_and_excerpt() {
    let project = Project::with(&[("broken.php", BROKEN)]);
    for arguments in [&["compile", "broken.php", "-o", "out.opc"][..], &["dump", "bytecode", "broken.php"]] {
        let outcome = project.run(OPLINE, arguments);
        assert_eq!(outcome.status, Some(1));
        for part in ["broken.php:3:", "$total = 2 +;", "unexpected token \";\""] {
            assert!(outcome.stderr.contains(part), "{}", outcome.stderr);
        }
    }
    assert!(!project.path("out.opc").exists());
}

#[test]
fn a_failed_compile_leaves_the_output_untouched() {
    let project = Project::with(&[("app/good.php", "<?php"), ("app/broken.php", BROKEN), ("out.opc", "earlier")]);
    for source in ["app", "app/broken.php"] {
        assert_eq!(project.run(OPLINE, &["compile", source, "-o", "out.opc"]).status, Some(1));
        assert_eq!(project.read("out.opc"), b"earlier");
    }
    assert_eq!(project.path("").read_dir().unwrap().count(), 2);
}

#[test]
fn a_source_is_never_overwritten() {
    let project = Project::with(&[("a.php", "<?php echo 1;")]);
    project.run(OPLINE, &["compile", "a.php", "-o", "./a.php"]).refuses_in_one_line("a.php");
    assert_eq!(project.read("a.php"), b"<?php echo 1;");
}

#[test]
fn missing_files_get_one_line() {
    let project = Project::with(&[("app/a.php", "<?php")]);
    project.run(OPLINE, &["compile", "absent.php", "-o", "out.opc"]).refuses_in_one_line("absent.php");
    project.run(OPLINE, &["compile", "app", "-o", "absent/out.opc"]).refuses_in_one_line("absent/out.opc");
    project.run(OPLINE, &["compile", "app", "--entry", "b.php", "-o", "out.opc"]).refuses_in_one_line("b.php");
    project.run(OPLINE, &["dump", "bytecode", "absent.php"]).refuses_in_one_line("absent.php");
    for path in ["absent.opc", "app", "app/a.php"] {
        project.run(VM, &[path]).refuses_in_one_line(path);
    }
}

#[test]
fn damaged_bytecode_gets_one_line() {
    let project = Project::with(&[("a.php", "<?php function twice($n) { return 2 * $n; } echo twice(21);")]);
    project.run(OPLINE, &["compile", "a.php", "-o", "a.opc"]).prints("");
    project.run(VM, &["a.opc"]).prints("42");
    let whole = project.read("a.opc");
    for position in (0..whole.len()).step_by(7) {
        let mut flipped = whole.clone();
        flipped[position] ^= 0x40;
        for damaged in [&whole[..position], &flipped] {
            project.write("damaged.opc", damaged);
            project.run(VM, &["damaged.opc"]).refuses_in_one_line("damaged.opc");
        }
    }
}

#[test]
fn source_and_bytecode_list_alike() {
    let project = Project::with(&[("a.php", "<?php $a = 1;")]);
    project.run(OPLINE, &["compile", "--keep-source", "a.php", "-o", "a.opc"]).prints("");
    let listing = project.run(OPLINE, &["dump", "bytecode", "a.php"]).text();
    assert!(listing.contains("ASSIGN CV0($a) int(1)"), "{listing}");
    project.run(OPLINE, &["dump", "bytecode", "a.opc"]).prints(format!("file a.php\n{listing}\n"));
}
