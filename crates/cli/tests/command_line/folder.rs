use crate::{OPLINE, Project, VM};

/// Compiles `app` into `out/app.opc`, and deletes the sources.
fn compiled(files: &[(&str, &str)], flags: &[&str]) -> Project {
    let project = Project::with(files);
    std::fs::create_dir_all(project.path("out")).unwrap();
    let outcome =
        project.run(OPLINE, &[&["compile", "app", "--entry", "main.php", "-o", "out/app.opc"], flags].concat());
    outcome.prints("");
    std::fs::remove_dir_all(project.path("app")).unwrap();
    project
}

#[test]
fn a_folder_runs_without_its_sources() {
    let main = r#"<?php
        set_include_path(__DIR__ . '/lib');
        spl_autoload_register(fn ($class) => require "my classes/$class.PHP");
        echo Greeter::greet($argv[1]), ' ', basename(__DIR__), ' ';
        echo json_encode([is_file(__DIR__ . '/lib/../main.php'), is_dir(__DIR__ . '/lib'), scandir(__DIR__)]);
        echo ' ', implode(',', array_map('basename', glob(__DIR__ . '/lib/*/*')));"#;
    let class = "<?php class Greeter { static function greet($who) { return \"hello $who\"; } }";
    let project = compiled(&[("app/main.php", main), ("app/lib/my classes/Greeter.PHP", class)], &[]);
    for program in [VM, OPLINE] {
        let expected = r#"hello you out [true,true,[".","..","app.opc","lib","main.php"]] Greeter.PHP"#;
        project.run(program, &["out/app.opc", "you"]).prints(expected);
    }
}

#[test]
fn source_data_and_secrets_ship_only_when_asked_for() {
    let main = "<?php foreach (['.env', 'data.txt', 'kept.php', 'wp-config.php'] as $name) {
        echo var_export(@file_get_contents(__DIR__ . \"/$name\"), true), ' ';
    }";
    let files = [
        ("app/main.php", main),
        ("app/.env", "secret"),
        ("app/data.txt", "data"),
        ("app/kept.php", "<?php"),
        ("app/wp-config.php", "<?php 'secret';"),
    ];
    compiled(&files, &[]).run(VM, &["out/app.opc"]).prints("false false false false ");
    let project = compiled(&files, &["--include", "*.txt", "--keep-source=kept.php"]);
    project.run(VM, &["out/app.opc"]).prints("false 'data' '<?php' false ");
}

#[test]
fn compiled_files_are_read_only_and_their_neighbours_are_not() {
    let main = "<?php var_dump(@file_put_contents(__FILE__, 'x'), file_put_contents(__DIR__ . '/lib/note', 'x'));
        file_get_contents(__FILE__);";
    let project = compiled(&[("app/main.php", main), ("app/lib/a.php", "<?php")], &[]);
    let printed = project.run(VM, &["out/app.opc"]).text();
    assert!(printed.starts_with("bool(false)\nint(1)\n") && printed.contains("--keep-source"), "{printed}");
    assert_eq!(project.read("out/lib/note"), b"x");
}

#[test]
fn the_vm_says_why_it_cannot_run_source() {
    let project = compiled(&[("app/main.php", "<?php eval('echo 1;');")], &[]);
    let outcome = project.run(VM, &["out/app.opc"]);
    assert!(outcome.status == Some(255) && outcome.text().contains("has no compiler"), "{outcome:?}");
    project.run(OPLINE, &["out/app.opc"]).prints("1");
}
