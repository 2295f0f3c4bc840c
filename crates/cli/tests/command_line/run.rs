use crate::{OPLINE, Outcome, Project, VM};

#[test]
fn files_run_as_people_save_them() {
    let cases: [(&str, &[u8], &[u8]); 6] = [
        ("tool", b"#!/usr/bin/env php\n<?php echo __LINE__;", b"2"),
        ("bom.php", b"\xef\xbb\xbf<?php echo 'a';", b"\xef\xbb\xbfa"),
        (
            "crlf.php",
            b"#!/usr/bin/php\r\n<?php\r\necho <<<A\r\n a\r\n b\r\n A, __LINE__;\r\n?>\r\nc\r\n",
            b"a\r\nb6c\r\n",
        ),
        ("latin.php", b"<?php $caf\xe9 = '\xe9'; echo $caf\xe9, strlen($caf\xe9);", b"\xe91"),
        ("UPPER.PHP", b"<?PHP ECHO STRLEN('abc');", b"3"),
        ("my folder/my file.php", b"<?php echo basename(__FILE__);", b"my file.php"),
    ];
    let project = Project::with(&[]);
    for (name, source, expected) in cases {
        project.write(name, source);
        project.run(OPLINE, &[name]).prints(expected);
        project.run(OPLINE, &["compile", name, "-o", "my app.opc"]).prints("");
        project.run(VM, &["my app.opc"]).prints(expected);
    }
}

#[test]
fn errors_have_the_text_and_status_of_php() {
    let project = Project::with(&[("broken.php", "<?php\n\necho 1 +;")]);
    let outcome = project.run(OPLINE, &["broken.php"]);
    assert_eq!(outcome.status, Some(255));
    assert!(outcome.text().starts_with("\nParse error: syntax error, unexpected token \";\" in /"), "{outcome:?}");
    assert!(outcome.text().ends_with("broken.php on line 3\n"), "{outcome:?}");
    let outcome = project.run(OPLINE, &["absent.php"]);
    assert_eq!((outcome.status, outcome.stderr.as_str()), (Some(1), "Could not open input file: absent.php\n"));
    assert_eq!(project.run(OPLINE, &["-r", "exit(7);"]).status, Some(7));
}

#[test]
fn flags_end_at_the_script() {
    let project = Project::with(&[("a.php", "<?php echo implode('|', $argv), ' ', ini_get('precision');")]);
    project.run(OPLINE, &["-n", "-dprecision=5", "a.php", "-d", "x y"]).prints("a.php|-d|x y 5");
    project.run(OPLINE, &["run", "-f", "a.php", "--", "-v"]).prints("a.php|-v 14");
}

#[test]
fn ini_files_come_before_flags() {
    let project = Project::with(&[
        ("etc/php.ini", "precision = 5\nerror_reporting = E_ALL & ~E_NOTICE\nmemory_limit = 64M ; enough\n"),
        ("more/10-limit.ini", "memory_limit = 32M\nauto_prepend_file = first.php"),
        ("first.php", "<?php $first = 'first';"),
        (
            "a.php",
            "<?php echo $first ?? '-', ' ', ini_get('precision'), ' ', error_reporting(), ' ', ini_get('memory_limit');",
        ),
    ]);
    let run = |flags: &[&str]| {
        Outcome::of(project.command(OPLINE, flags).arg("a.php").env("PHPRC", "etc").env("PHP_INI_SCAN_DIR", "more"))
    };
    run(&[]).prints("first 5 30711 32M");
    run(&["--define=precision=7"]).prints("first 7 30711 32M");
    run(&["-qn"]).prints("- 14 30719 128M");
    run(&["-nc", "etc/php.ini"]).prints("- 5 30711 64M");
}

#[test]
fn a_script_on_standard_input_can_start_its_own_binary() {
    let project = Project::with(&[(
        "in",
        "<?php passthru(escapeshellarg(PHP_BINARY) . ' -r \"exit(3);\"', $status); echo $argv[1], $status;",
    )]);
    let input = std::fs::File::open(project.path("in")).unwrap();
    Outcome::of(project.command(OPLINE, &["--", "status "]).stdin(input)).prints("status 3");
}

#[test]
fn linting_prints_what_php_does_for_each_file() {
    let project = Project::with(&[("bad.php", "<?php 1 +;"), ("good.php", "<?php exit(9);")]);
    let outcome = project.run(OPLINE, &["-l", "bad.php", "good.php"]);
    let error = "\nParse error: syntax error, unexpected token \";\" in bad.php on line 1\nErrors parsing bad.php\n";
    assert_eq!(
        (outcome.text(), outcome.status),
        (format!("{error}No syntax errors detected in good.php\n"), Some(255))
    );
}

#[test]
fn a_script_reads_its_own_options() {
    let project =
        Project::with(&[("a.php", "<?php echo json_encode([getopt('vo:x', ['level::', 'dry'], $rest), $rest]);")]);
    let outcome = project.run(OPLINE, &["a.php", "-vv", "-o", "out", "--level=3", "--dry", "file", "-x"]);
    outcome.prints(r#"[{"v":[false,false],"o":"out","level":"3","dry":false},6]"#);
}
