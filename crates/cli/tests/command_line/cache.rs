use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use crate::{OPLINE, Outcome, Project};

fn cached(project: &Project, program: &str, arguments: &[&str]) -> Command {
    let mut command = project.command(program, arguments);
    command.env("OPLINE_CACHE", project.path("cache"));
    command
}

fn run(project: &Project, arguments: &[&str]) -> Outcome {
    Outcome::of(&mut cached(project, OPLINE, arguments))
}

fn inside(folders: Vec<PathBuf>) -> Vec<PathBuf> {
    folders.iter().flat_map(|folder| folder.read_dir().unwrap()).map(|entry| entry.unwrap().path()).collect()
}

fn entries(project: &Project) -> Vec<PathBuf> {
    inside(inside(inside(vec![project.path("cache")])))
}

#[test]
fn a_second_run_takes_the_entry_of_the_first() {
    let project = Project::with(&[("a.php", "<?php echo 'a', __FILE__ === realpath($argv[0]);")]);
    run(&project, &["a.php"]).prints("a1");
    let written = entries(&project)[0].metadata().unwrap().modified().unwrap();
    project.write("elsewhere/b.php", project.read("a.php"));
    run(&project, &["elsewhere/b.php"]).prints("a1");
    assert_eq!(
        entries(&project).iter().map(|entry| entry.metadata().unwrap().modified().unwrap()).collect::<Vec<_>>(),
        [written]
    );
    assert!(run(&project, &["cache"]).text().contains(": 1 scripts"));
    assert!(run(&project, &["cache", "clear"]).text().contains("removed 1 scripts"));
    assert!(entries(&project).is_empty());
}

#[test]
fn a_rewrite_of_the_same_size_and_time_is_seen() {
    let script = "<?php foreach ([1, 2, 1] as $n) { file_put_contents('b.php', \"<?php echo $n;\"); touch('b.php', 1); include 'b.php'; }";
    let project = Project::with(&[("a.php", script)]);
    (0..2).for_each(|_| run(&project, &["a.php"]).prints("121"));
}

#[test]
fn settings_and_builds_have_entries_of_their_own() {
    let project = Project::with(&[("a.php", "<? echo 1;")]);
    run(&project, &["-d", "short_open_tag=1", "a.php"]).prints("1");
    run(&project, &["-d", "short_open_tag=0", "a.php"]).prints("<? echo 1;");
    let other = project.path("other-build");
    // A copy made by this process could still be open in a child of another test.
    assert!(Command::new("cp").arg(OPLINE).arg(&other).status().unwrap().success());
    Outcome::of(&mut cached(&project, other.to_str().unwrap(), &["a.php"])).prints("1");
    assert_eq!(entries(&project).len(), 3);
}

#[test]
fn compile_time_notices_are_repeated() {
    let project = Project::with(&[("a.php", "<?php function f($a = 1, $b) {}")]);
    (0..2).for_each(|_| assert!(run(&project, &["a.php"]).text().contains("Deprecated: f(): Optional parameter $a")));
}

#[test]
fn damage_is_only_a_miss() {
    let project =
        Project::with(&[("a.php", "<?php function f() { return 'aaaa'; } echo f();"), ("b.php", "<?php echo 'b';")]);
    run(&project, &["b.php"]).prints("b");
    let other = std::fs::read(&entries(&project)[0]).unwrap();
    run(&project, &["cache", "clear"]);
    run(&project, &["a.php"]).prints("aaaa");
    let entry = entries(&project).remove(0);
    let intact = std::fs::read(&entry).unwrap();
    let flipped =
        (0..intact.len()).step_by(17).map(|place| [&intact[..place], &[!intact[place]], &intact[place + 1..]].concat());
    for damaged in flipped.chain([Vec::new(), intact[..intact.len() / 2].to_vec(), other]) {
        std::fs::write(&entry, damaged).unwrap();
        run(&project, &["a.php"]).prints("aaaa");
        assert_eq!(std::fs::read(&entry).unwrap(), intact);
    }
}

#[test]
fn a_folder_that_is_unusable_or_open_to_others_is_left_alone() {
    let project = Project::with(&[("a.php", "<?php echo 1;"), ("b.php", "<?php echo 2;"), ("cache", "not a folder")]);
    run(&project, &["a.php"]).prints("1");
    std::fs::remove_file(project.path("cache")).unwrap();
    run(&project, &["a.php"]).prints("1");
    std::fs::set_permissions(&inside(vec![project.path("cache")])[0], PermissionsExt::from_mode(0o777)).unwrap();
    run(&project, &["b.php"]).prints("2");
    assert_eq!(entries(&project).len(), 1);
    run(&project, &["cache"]).refuses_in_one_line("not private");
}

#[test]
fn old_entries_make_room() {
    let project = Project::with(&[("a.php", &"x".repeat(2 << 20))]);
    run(&project, &["-d", "display_errors=0", "a.php"]);
    let entry = entries(&project).remove(0);
    std::fs::remove_file(&entry).unwrap();
    let old = std::fs::File::create(entry.with_file_name("old")).unwrap();
    old.set_len(15 << 20).and_then(|()| old.set_modified(std::time::UNIX_EPOCH)).unwrap();
    run(&project, &["a.php"]);
    assert_eq!(entries(&project), [entry]);
}

#[test]
fn runs_may_overlap_be_killed_and_clear_it() {
    let project = Project::with(&[(
        "a.php",
        "<?php $sum = 0; for ($n = 0; $n < 150; $n++) $sum += require \"parts/$n.php\"; echo $sum;",
    )]);
    (0..150).for_each(|number| project.write(&format!("parts/{number}.php"), format!("<?php return {number};")));
    let start = |arguments: &[&str]| cached(&project, OPLINE, arguments).stdout(Stdio::piped()).spawn().unwrap();
    let runs: Vec<_> = (0..6).map(|_| (start(&["a.php"]), start(&["a.php"]), start(&["cache", "clear"]))).collect();
    for (survivor, mut victim, mut clearing) in runs {
        victim.kill().and_then(|()| victim.wait()).unwrap();
        assert!(clearing.wait().unwrap().success());
        assert_eq!(survivor.wait_with_output().unwrap().stdout, b"11175");
    }
    run(&project, &["a.php"]).prints("11175");
}
