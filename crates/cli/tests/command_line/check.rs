use serde_json::Value;

use crate::{OPLINE, Project};

fn found(project: &Project) -> Vec<String> {
    let lines = project.run(OPLINE, &["check", "--format", "short", "."]).text();
    lines.lines().map(|line| line.splitn(3, ": ").take(2).collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn every_mistake_is_reported_in_order() {
    let class = "<?php\nclass A {\n    function a() { $x = ; }\n    function b() { $this = 1; }\n    function c() { f(1; }\n}\n";
    let project = Project::with(&[
        ("b/a.php", class),
        ("a.INC", "<?php\r\n\t'é' = 1;\r\n"),
        ("fine.php", "<?php"),
        ("notes.txt", "<?php ("),
    ]);
    let expected = [
        "a.INC:2:6 error[syntax]",
        "b/a.php:3:25 error[syntax]",
        "b/a.php:4:20 error[write-context]",
        "b/a.php:5:23 error[syntax]",
    ];
    assert_eq!(found(&project), expected);
    assert_eq!(project.run(OPLINE, &["check", "."]).status, Some(1));
    assert_eq!(project.run(OPLINE, &["check", "fine.php"]).status, Some(0));
    let outcome = project.run(OPLINE, &["check", "--format=short", "absent.php", "a.INC"]);
    assert!(outcome.status == Some(2) && outcome.stderr.contains("absent.php") && outcome.text().contains("a.INC:2"));
}

#[test]
fn classes_that_cannot_link_are_warned_of() {
    let project = Project::with(&[
        ("base.php", "<?php final class Sealed {} interface Shape { function area(int $scale): float; }"),
        (
            "child.php",
            "<?php\nclass Child extends Sealed {}\nclass Empty1 implements Shape {}\nclass Grandchild extends Child {}",
        ),
        ("square.php", "<?php\nclass Square implements Shape {\n    function area(): string {}\n}"),
    ]);
    assert_eq!(
        found(&project),
        ["child.php:2:1 warning[link]", "child.php:3:1 warning[link]", "square.php:3:5 warning[link]"]
    );
    assert_eq!(project.run(OPLINE, &["check", "."]).status, Some(0));
}

#[test]
fn nothing_in_doubt_is_warned_of() {
    let project = Project::with(&[
        (
            "twice.php",
            "<?php if (PHP_OS === 'x') { final class Twice {} } else { class Twice {} } class A extends Twice {}",
        ),
        (
            "unknown.php",
            "<?php class B extends Elsewhere {} class C { function f(): One {} } class D extends C { function f(): Other {} }",
        ),
        ("guarded.php", "<?php if (!defined('X')) return; class E implements Countable {}"),
        ("asks.php", "<?php if (function_exists('pg_connect')) pg_connect('');"),
        ("polyfill.php", "<?php namespace App; function pg_query() {} pg_query();"),
    ]);
    assert_eq!(found(&project), [""; 0]);
}

#[test]
fn source_text_stays_text_in_every_format() {
    let project = Project::with(&[("a,b:%\n.php", "")]);
    project.write("a,b:%\n.php", b"<?php 1 '\x1b[2J\xc2\x9b\xff%0A{0}[x](y)';");
    for format in ["rich", "short", "json", "github", "sarif"] {
        let printed = project.run(OPLINE, &["check", "--format", format, "."]).stdout;
        let text = String::from_utf8(printed).unwrap();
        assert!(!text.chars().any(|found| found.is_control() && found != '\n'), "{format}: {text:?}");
        assert!(format == "rich" || text.lines().count() == 1, "{format}: {text:?}");
        match format {
            "github" => assert!(
                text.starts_with("::error file=a%2Cb%3A%25\\n.php,line=1,col=9,") && text.contains("%250A"),
                "{text}"
            ),
            "json" => assert_eq!(serde_json::from_str::<Value>(&text).unwrap()["file"], "a,b:%\n.php"),
            "sarif" => assert!(
                serde_json::from_str::<Value>(&text).is_ok()
                    && text.contains("a%2Cb%3A%25%0A.php")
                    && text.contains("{{0}}")
            ),
            _ => {}
        }
    }
}

#[test]
fn a_missing_bracket_points_at_its_opening() {
    let project = Project::with(&[("a.php", "<?php\n$a = [\n    f(1),\n    2;\n")]);
    let outcome = project.run(OPLINE, &["check", "a.php"]);
    let report = outcome.text() + &outcome.stderr;
    assert!(report.contains("2 │ $a = [") && report.contains("opened here"), "{report}");
    assert_eq!(report.matches("a.php:").count(), 1, "{report}");
}
