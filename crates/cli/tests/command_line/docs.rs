//! The examples in the docs are tests.

use std::path::Path;

use crate::{OPLINE, Outcome, Project};

/// Each fenced block, after what follows its opening fence.
fn blocks(page: &str) -> Vec<(String, String)> {
    let text = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(page)).unwrap();
    let fenced = text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    fenced.map(|(info, contents)| (info.into(), contents.into())).collect()
}

#[test]
fn each_code_has_an_example_that_gives_it() {
    let examples = blocks("docs/diagnostics.md");
    let examples: Vec<_> =
        examples.iter().filter_map(|(info, source)| Some((info.strip_prefix("php ")?, source))).collect();
    assert!(examples.len() > 20);
    for (code, source) in examples {
        let report = Project::with(&[("a.php", &format!("<?php\n{source}"))])
            .run(OPLINE, &["check", "--format=short", "a.php"])
            .text();
        assert!(report.lines().count() == 1 && report.contains(&format!("[{code}]")), "{code}: {report}");
    }
}

#[test]
fn sessions_print_what_the_pages_show() {
    for page in ["docs/inspecting.md", "README.md"] {
        let (project, mut commands) = (Project::with(&[]), 0);
        for (info, contents) in blocks(page) {
            if let Some(name) = info.strip_prefix("php ") {
                project.write(name, contents);
            } else if let Some((command, expected)) =
                contents.strip_prefix("$ opline ").and_then(|rest| rest.split_once('\n'))
            {
                let outcome = Outcome::of(
                    project.command(OPLINE, &command.split(' ').collect::<Vec<_>>()).env("OPLINE_ERRORS", "rich"),
                );
                let folder = format!("{}/", project.path("").canonicalize().unwrap().display());
                let printed = (outcome.text() + &outcome.stderr).replace(&folder, "");
                assert!(printed.lines().map(str::trim_end).eq(expected.lines()), "{page}: {command}\n{printed}");
                commands += 1;
            }
        }
        assert!(commands > 0);
    }
}
