use serde_json::Value;

use crate::{OPLINE, Project};

fn events(source: &str, flags: &[&str]) -> Vec<Value> {
    let outcome =
        Project::with(&[("a.php", source)]).run(OPLINE, &[&["trace", "--format", "json"], flags, &["a.php"]].concat());
    assert_eq!(outcome.status, Some(0), "{outcome:?}");
    outcome.stderr.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn named<'a>(events: &'a [Value], name: &str) -> Vec<&'a Value> {
    events.iter().filter(|event| event["event"] == name).collect()
}

#[test]
fn a_trace_follows_a_count() {
    let events = events("<?php $a = time().\"hello\"; $b = $a; unset($b); $b = $a; $b = \"hi\".time();", &[]);
    let counts: Vec<_> =
        events.iter().filter(|event| event["value"] == 1).map(|event| event["refcount"].as_u64().unwrap()).collect();
    assert_eq!(counts, [1, 2, 1, 2, 1]);
}

#[test]
fn a_trace_shows_one_separation_at_the_write() {
    let events = events("<?php\n$c = range(1, 9);\n$d = $c;\n$d[] = 1;\n$d[] = 2;", &[]);
    let [separation] = named(&events, "separate")[..] else { panic!("{events:?}") };
    assert_eq!(
        (&separation["line"], &separation["variable"], &separation["from"]),
        (&4.into(), &"$d".into(), &1.into())
    );
}

#[test]
fn a_trace_follows_values_that_grow_cycle_or_end_with_a_call() {
    let source = "<?php function f() { $s = str_repeat('x', 2); for ($i = 0; $i < 9; $i++) $s .= $s; }\nf();\n\
        $o = new stdClass; $o->self = $o; $r = &$o; unset($o, $r);\ngc_collect_cycles();";
    let all = events(source, &[]);
    assert_eq!(["reference", "root", "collect"].map(|name| named(&all, name).len()), [1, 1, 1]);
    assert_eq!(
        named(&all, "free").len(),
        ["alloc", "separate", "reference"].iter().map(|name| named(&all, name).len()).sum::<usize>()
    );
    assert!(
        events(source, &["--variable", "$s"])
            .iter()
            .all(|event| event["variable"] == "$s" || event["event"] == "collect")
    );
    assert!(events(source, &["--file", "other.php"]).is_empty());
}

#[test]
fn a_profile_puts_an_accidental_copy_first() {
    let source = "<?php\nfunction add(array $list) {\n    $list[] = 1;\n    return $list;\n}\n$list = [];\n\
        for ($i = 0; $i < 1000; $i++) {\n    $list = add($list);\n    $small = [$i];\n    $other = $small;\n    $other[] = 1;\n}\necho $argv[1];";
    let project = Project::with(&[("<a>.php", source)]);
    let outcome = project.run(OPLINE, &["profile", "--flamegraph", "out.svg", "<a>.php", "-x"]);
    outcome.prints("-x");
    let first = outcome.stderr.lines().skip_while(|line| !line.starts_with("Copies")).nth(1).unwrap();
    assert!(first.contains("7992000 bytes") && first.ends_with("<a>.php:3"), "{}", outcome.stderr);
    let picture = String::from_utf8(project.read("out.svg")).unwrap();
    assert!(picture.contains("&lt;a&gt;.php") && !picture.contains("<a>.php"));
}

#[test]
fn each_stage_can_be_dumped() {
    let project = Project::with(&[(
        "a.php",
        "<?php\nclass A { public $x; function f(int $y) { return $this->x + $y; } }\n$a = 1;",
    )]);
    for (arguments, part) in [
        (&["tokens"][..], "T_VARIABLE"),
        (&["tree"], "Class"),
        (&["bytecode"], "ASSIGN CV0($a) int(1)"),
        (&["bytecode", "--lowered"], "objects::fetch<THIS"),
    ] {
        let listing = project.run(OPLINE, &[&["dump"], arguments, &["a.php"]].concat()).text();
        assert!(listing.contains(part) && !listing.contains("unnamed"), "{listing}");
    }
}
