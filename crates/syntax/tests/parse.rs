//! Errors, recovery, limits and the round trip.

use opline_diagnostics::printable;
use opline_syntax::{NESTING_LIMIT, Options, Tree, parse};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn parse_code(source: &[u8]) -> Tree<'_> {
    parse(source, Options { start_in_code: true, ..Options::default() })
}

/// Each line of the file is `source ⇒ line: message`, with PHP 8.5's message; `\n` in the source is a line break.
#[test]
fn the_first_error_is_the_one_php_reports() {
    let mut differences = Vec::new();
    for case in include_str!("first_errors.txt").lines() {
        let (source, expected) = case.split_once(" ⇒ ").unwrap();
        let source = source.replace("\\n", "\n");
        let tree = parse_code(source.as_bytes());
        let first = tree.errors().first().map(|error| format!("{}: {}", error.line, printable(&error.message)));
        if first.as_deref() != Some(expected) {
            differences.push(format!("{case}\n    but got {}", first.unwrap_or_default()));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn each_mistake_is_reported_once() {
    let source = "class A {
        public function a() { $a = ; b(); }
        public function b() { if ($a { c(); } else { d(); } }
        public function c() { if ($a) { c(); }
        public function d() { for (;; 1 2) { } }
        public $e 1;
    }";
    let lines: Vec<_> = parse_code(source.as_bytes()).errors().iter().map(|error| error.line).collect();
    assert_eq!(lines, [2, 3, 5, 5, 6]);
}

#[test]
fn chains_are_flat() {
    for (start, link) in [
        ("$a", " . $b"),
        ("$a", "->b()"),
        ("$a", " ?? $b"),
        ("if (1) {}", " else if (1) {}"),
        ("if (1) {}", " elseif (1) {}"),
    ] {
        let source = format!("{start}{};", link.repeat(60_000));
        assert_eq!(parse_code(source.as_bytes()).errors(), []);
    }
}

#[test]
fn nesting_is_limited() {
    let check = || {
        for (open, close) in [
            ("(", ")"),
            ("[", "]"),
            ("f(", ")"),
            ("if (1) {", ";}"),
            ("$a = function () {", ";}"),
            ("1 + (", ")"),
            ("", " ?: 1"),
        ] {
            let errors = |depth| {
                parse_code(format!("{}1{};", open.repeat(depth), close.repeat(depth)).as_bytes()).errors().to_vec()
            };
            assert_eq!(errors(500), [], "{open}");
            assert_eq!(errors(NESTING_LIMIT as usize * 10)[0].code, "limit", "{open}");
        }
    };
    std::thread::Builder::new().stack_size(4 << 20).spawn(check).unwrap().join().unwrap();
}

fn fragments() -> impl Strategy<Value = Vec<u8>> {
    let words = "<?php ?> $a $ a \\ ( ) [ ] { } ; , : :: -> = => & ? . ... \" ' ` <<<A\n \nA; ${ {$ #[ /* */ // \n 1 0x \\u{ \
        if else class function fn new use public static try catch for switch case match list namespace const \u{10ffff} é";
    let word = prop::sample::select(words.split(' ').chain([" "; 12]).collect::<Vec<_>>()).prop_map(Vec::from);
    prop::collection::vec(prop_oneof![9 => word, 1 => any::<u8>().prop_map(|byte| vec![byte])], 0..60)
        .prop_map(|parts| parts.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn property_any_bytes_round_trip(source in prop_oneof![fragments(), any::<Vec<u8>>()], start_in_code: bool) {
        let tree = parse(&source, Options { start_in_code, ..Options::default() });
        prop_assert_eq!(tree.to_source(), source.clone());
        prop_assert_eq!(tree.root().text(), &source[..]);
    }
}
