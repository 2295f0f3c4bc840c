//! Listings, diagnostics, limits, and the verifier's approval of whatever compiles.

use std::path::Path;

use opline_bytecode::{disassemble, verify};
use opline_compiler::{Options, Severity, check, compile};
use opline_diagnostics::printable;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const CODE: Options = Options { eval: true, short_open_tag: false, skip_shebang: false };

/// Each `NAME.php` in `listings/` must compile to `NAME.txt`. Set `UPDATE_LISTINGS` to rewrite those.
#[test]
fn listings_are_as_recorded() {
    for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/listings").read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "php") {
            let listing = disassemble::unit(&compile(&std::fs::read(&path).unwrap(), &Options::default()).unwrap());
            if std::env::var_os("UPDATE_LISTINGS").is_some() {
                std::fs::write(path.with_extension("txt"), &listing).unwrap();
            }
            assert_eq!(listing, std::fs::read_to_string(path.with_extension("txt")).unwrap(), "{}", path.display());
        }
    }
}

/// Each line of the file is `source ⇒ message ¶ message…`, with what PHP 8.5 reports up to its first error.
#[test]
fn diagnostics_are_those_of_php() {
    for case in include_str!("diagnostics.txt").lines() {
        let (source, expected) = case.split_once(" ⇒ ").unwrap();
        let messages: Vec<_> = match compile(source.as_bytes(), &CODE) {
            Ok(unit) => unit.outline.notices.iter().map(|notice| printable(&notice.message)).collect(),
            Err(all) => all
                .iter()
                .filter(|each| !each.severity.is_error())
                .chain(all.first())
                .map(|each| printable(&each.message))
                .collect(),
        };
        assert_eq!(messages.join(" ¶ "), expected, "{source}");
    }
}

#[test]
fn every_mistake_is_found_and_the_parser_speaks_first() {
    let source = b"class A {
        function a() { break; }
        function b() { $a = ; }
        function c(int $a = null) { $this = 1; }
    }";
    let found: Vec<_> =
        check(source, &CODE).1.iter().map(|diagnostic| (diagnostic.line, diagnostic.severity)).collect();
    assert_eq!(
        found,
        [(2, Severity::Fatal), (3, Severity::ParseError), (4, Severity::Deprecated), (4, Severity::Fatal)]
    );
    assert_eq!(compile(source, &CODE).unwrap_err()[0].line, 3);
}

fn assert_verifies(source: &str) {
    let shown = &source[..source.len().min(80)];
    let unit =
        compile(source.as_bytes(), &CODE).unwrap_or_else(|errors| panic!("{shown}: {}", printable(&errors[0].message)));
    verify::unit(&unit).unwrap_or_else(|error| panic!("{shown}: {error}"));
}

#[test]
fn long_chains_compile() {
    let chains = [
        ("$a", " . $b", ";"),
        ("$a", "->b()", ";"),
        ("$a", " ?? $b", ";"),
        ("$a", " && $b", ";"),
        ("$a", "?->b[1]", ";"),
        ("if ($a) {}", " else if ($a) {}", ""),
        ("$a = [", "$b, 1, ", "];"),
        ("const A = B", " . C", ";"),
        ("assert($a", " + 1", ");"),
    ];
    for (start, link, end) in chains {
        assert_verifies(&format!("{start}{}{end}", link.repeat(20_000)));
    }
}

#[test]
fn nesting_is_limited_and_needs_little_of_the_callers_stack() {
    let nestings = [
        ("(", ")"),
        ("[$a, ", "]"),
        ("f(", ")"),
        ("$a->b(", ")"),
        ("$a[", "]"),
        ("new A(", ")"),
        ("-", ""),
        ("$a = ", ""),
        ("fn() => ", ""),
        ("function () { return ", "; }"),
        ("new class { function f() { return ", "; } }"),
        ("match (1) { 1 => ", " }"),
        ("\"{$a[", "]}\""),
    ];
    let compile_all = move || {
        for (open, close) in nestings {
            let source = |depth| format!("$x = {} $a{};", format!("{open} ").repeat(depth), close.repeat(depth));
            assert_verifies(&source(500));
            for depth in [10, 15, 22, 44, 680, 1020, 2040, 3000] {
                let refusal = compile(source(depth).as_bytes(), &CODE).err().map(|errors| errors[0].code);
                assert!(refusal == Some("limit") || (refusal.is_none() && depth < 3000), "{open}");
            }
        }
    };
    std::thread::Builder::new().stack_size(512 << 10).spawn(compile_all).unwrap().join().unwrap();
}

/// Fills each `E` of a template with an expression, each `V` with a variable and each `S` with a statement.
fn expand(symbol: char, depth: u32, choices: &mut impl Iterator<Item = usize>, text: &mut String) {
    const EXPRESSIONS: &[&str] = &[
        "1",
        "'s'",
        "$a",
        "null",
        "c",
        "V",
        "(E + E)",
        "(E . E . E)",
        "(E && E)",
        "(E || E)",
        "!E",
        "(E ? E : E)",
        "(E ?: E)",
        "(V ?? E)",
        "(V = E)",
        "(V .= E)",
        "(V ??= E)",
        "(V = &V)",
        "(V++)",
        "f(E, E)",
        "f(...E)",
        "(E)?->m(E)",
        "V?->p[E]",
        "isset(V?->p, V)",
        "empty(V?->m()[E])",
        "[E, E => E, &V]",
        "['k' => E, 'l' => E]",
        "[E, ...V]",
        "([V, [V, &V]] = V)",
        "([V, V] = [E, E])",
        "(@E)",
        "match (E) { E => E, 1, 2, 3 => E }",
        "match (E) { 1, 2, 3 => E, default => E }",
        "(yield E)",
        "(throw E)",
        "new k(E)",
        "(E |> f(...) |> V)",
        "assert(E)",
        "\"a{$b[E]}$c\"",
        "(fn() => E)",
        "(V instanceof k)",
        "V::m(E)",
        "V?->p::c",
        "(V?->m())(E)",
    ];
    const VARIABLES: &[&str] =
        &["$a", "$b", "$this->p", "$_GET", "k::$s", "V[E]", "V->{E}", "f()[E]", "${E}", "$GLOBALS[E]", "V::$s"];
    const STATEMENTS: &[&str] = &[
        "E;",
        "echo E;",
        "break;",
        "continue;",
        "return E;",
        "break 2;",
        "goto end;",
        "{ S S }",
        "if (E) S else S",
        "while (E) S",
        "foreach (E as V => V) S",
        "foreach (V as [&$a]) S",
        "for (E; E, E; E) S",
        "switch (E) { case 1: S case E: S default: S }",
        "try { S S } catch (k $e) { S }",
        "try { S S } finally { S }",
        "try { S } catch (k) { S } finally { S }",
        "unset(V);",
        "global ${E};",
    ];
    let (templates, leaves) = match symbol {
        'E' => (EXPRESSIONS, 5),
        'V' => (VARIABLES, 5),
        _ => (STATEMENTS, 7),
    };
    let template = templates[choices.next().unwrap_or(0) % if depth == 0 { leaves } else { templates.len() }];
    let mut is_in_name = false;
    for character in template.chars() {
        is_in_name = character == '$' || (is_in_name && (character.is_ascii_uppercase() || character == '_'));
        if matches!(character, 'E' | 'V' | 'S') && !is_in_name {
            let depth = if symbol == 'S' && character != 'S' { 3 } else { depth.saturating_sub(1) };
            expand(character, depth, choices, text);
        } else {
            text.push(character);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn property_all_compiler_output_verifies(choices in prop::collection::vec(0..10_000usize, 0..200), by_reference: bool) {
        let mut source = format!("function {}f() {{ foreach ($a as $b) switch (f()) {{ default: ", if by_reference { "&" } else { "" });
        expand('S', 4, &mut choices.into_iter(), &mut source);
        source += " } end: }";
        match compile(source.as_bytes(), &CODE) {
            Ok(unit) => prop_assert_eq!(verify::unit(&unit).map_err(|error| error.to_string()), Ok(()), "{}", source),
            Err(errors) => prop_assert_eq!(errors[0].severity, Severity::Fatal, "{}", source),
        }
    }

    #[test]
    fn property_damaged_source_never_panics(cuts in prop::collection::vec((0..4000usize, 0..12usize), 1..4)) {
        let lines = include_str!("diagnostics.txt").lines().filter_map(|case| Some(case.split_once(" ⇒ ")?.0));
        let mut source = lines.skip(cuts[0].0 % 140).take(3).collect::<String>().into_bytes();
        for (start, length) in cuts {
            let start = start % (source.len() + 1);
            source.drain(start..source.len().min(start + length));
        }
        for diagnostic in check(&source, &CODE).1 {
            prop_assert!(diagnostic.span().end <= source.len());
        }
    }
}
