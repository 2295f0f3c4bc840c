use crate::{OPLINE, Project, VM};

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
