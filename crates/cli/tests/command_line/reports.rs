//! Rich reports of a running program's errors.

use crate::{OPLINE, Outcome, Project, VM};

fn rich(project: &Project, program: &str, script: &str) -> Outcome {
    Outcome::of(project.command(program, &[script]).env("OPLINE_ERRORS", "rich"))
}

#[test]
fn misspelt_names_get_a_suggestion() {
    for (source, meant) in [
        ("$total = 1; echo $totl;", "$total"),
        ("strlne('');", "strlen"),
        ("class Box { function open() {} } new Box()->opne();", "open"),
        ("class Box { public $width; } new Box()->widht;", "width"),
        ("new ArrayObjet();", "ArrayObject"),
    ] {
        let report = rich(&Project::with(&[("a.php", &format!("<?php {source}"))]), OPLINE, "a.php").stderr;
        assert!(report.contains(&format!("did you mean `{meant}`?")) && report.contains(source), "{report}");
    }
}

const FAILING: &str = "<?php\nfunction inner() { return 1 + intdiv(1, 0); }\n\
    try { inner(); } catch (Error $cause) { echo 'out'; throw new Exception('wrapped', 0, $cause); }";

#[test]
fn an_exception_shows_its_expression_its_calls_and_its_cause() {
    let outcome = rich(&Project::with(&[("a.php", FAILING)]), OPLINE, "a.php");
    assert_eq!((outcome.text().as_str(), outcome.status), ("out", Some(255)));
    for part in [
        "error[uncaught]: Exception: wrapped",
        "a.php:3:59",
        "error[previous]: DivisionByZeroError",
        "a.php:2:31",
        "in inner(), called at",
    ] {
        assert!(outcome.stderr.contains(part), "{part}\n{}", outcome.stderr);
    }
}

#[test]
fn bytecode_without_source_still_gives_a_column() {
    let project = Project::with(&[("a.php", FAILING)]);
    project.run(OPLINE, &["compile", "a.php", "-o", "a.opc"]).prints("");
    let report = rich(&project, VM, "a.opc").stderr;
    assert!(report.contains("a.php:2:31") && !report.contains("return 1"), "{report}");
}

#[test]
fn nothing_that_a_program_sees_changes() {
    let source = "<?php @$quiet; ob_start(); echo $buffered; $text = ob_get_clean(); echo str_contains($text, 'Warning: Undefined variable');\
        set_error_handler(fn ($level, $message) => print $message); echo $handled;";
    let outcome = rich(&Project::with(&[("a.php", source)]), OPLINE, "a.php");
    outcome.prints("1Undefined variable $handled");
    assert_eq!(outcome.stderr, "");
}
