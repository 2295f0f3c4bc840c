//! Random PHP programs: operators over all types, references, arrays and control flow. Each one ends.
//!
//! They stay clear of the known differences: no variable is undefined, no typed property is changed in place, and
//! `foreach` by reference gets only what it can iterate.

use fastrand::Rng;

const VARIABLES: &[&str] = &["$a", "$b", "$c", "$d"];
const INTS: &[&str] = &["0", "1", "2", "3", "7", "64", "(-1)", "(-5)", "4294967296", "9223372036854775807"];
const SCALARS: &[&str] = &[
    "null", "true", "false", "0.0", "(-0.0)", "1.5", "2.0", "(-2.5)", "1e25", "0.1", "''", "'0'", "'1'", "'12'",
    "'1.5'", "'1e3'", "' 4'", "'4 '", "'5x'", "'abc'", "'Az'", "'007'",
];
const CONTAINERS: &[&str] = &["[]", "[1, 2, 3]", "['x' => 1, 5 => 'y']", "[[1], [2.5, 'z']]", "(new Box)"];
const KEYS: &[&str] = &["0", "1", "2", "-1", "'x'", "'1'", "$i"];
const PROPERTIES: &[&str] = &["any", "list", "extra"];
const ARITHMETIC: &[&str] = &["+", "-", "*", "+", "-", "*", "/", "%", "**", ".", "&", "|", "^", "<<", ">>", "??"];
const TESTS: &[&str] = &["==", "!=", "===", "!==", "<", "<=", ">", ">=", "<=>", "&&", "||", "xor", "?:"];
const PREFIXES: &[&str] = &["-", "+", "!", "~", "@", "(int)", "(float)", "(string)", "(bool)", "(array)"];
const FUNCTIONS: &[&str] = &["same", "number", "whole", "count", "strlen", "is_int", "gettype", "abs"];

/// The function `program{number}`. The same seed and number give the same text.
pub fn generate(seed: u64, number: u32) -> String {
    let mut writer = Writer { random: Rng::with_seed(seed.rotate_left(32) ^ u64::from(number)), loops: 0 };
    let mut text = format!("function program{number}() {{\n$i = $steps = 0;\n");
    for variable in VARIABLES {
        text += &format!("{variable} = {};\n", writer.literal());
    }
    for _ in 0..6 {
        text += &format!("try {{ {} }} catch (Error $e) {{ echo $e->getMessage(), \"\\n\"; }}\n", writer.statement(2));
    }
    text + "var_dump($a, $b, $c, $d, Box::$shared);\n}\n"
}

struct Writer {
    random: Rng,
    /// How many loops enclose what is being written.
    loops: u32,
}

impl Writer {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }

    fn literal(&mut self) -> &'static str {
        let kind = [INTS, SCALARS, CONTAINERS][self.random.usize(..3)];
        self.pick(kind)
    }

    /// Something to write. With `may_append`, it is not also read.
    fn place(&mut self, may_append: bool) -> String {
        let mut place = if self.random.u32(..12) == 0 { "Box::$shared" } else { self.pick(VARIABLES) }.to_owned();
        while self.random.u32(..3) == 0 {
            place += &match self.random.u32(..8) {
                0 if may_append => "[]".into(),
                1 => format!("[small({})]", self.pick(VARIABLES)),
                2 | 3 => format!("->{}", self.pick(PROPERTIES)),
                _ => format!("[{}]", self.pick(KEYS)),
            };
        }
        place
    }

    /// Replaces each placeholder: `E` an expression, `P` a place, `W` a place that is only written, `V` a variable,
    /// `K` a literal, `A`, `T` and `U` operators, `F` a function, `S` statements and `L` those of a loop.
    fn fill(&mut self, template: &str, depth: u32) -> String {
        let mut pieces = template.split('#');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (placeholder, rest) = piece.split_at(1);
            text += &match placeholder {
                "E" => self.expression(depth),
                "P" => self.place(false),
                "W" => self.place(true),
                "V" => self.pick(VARIABLES).into(),
                "K" => self.literal().into(),
                "A" => self.pick(ARITHMETIC).into(),
                "T" => self.pick(TESTS).into(),
                "U" => self.pick(PREFIXES).into(),
                "F" => self.pick(FUNCTIONS).into(),
                "S" => self.block(depth),
                _ => {
                    self.loops += 1;
                    let body = format!("{{ if (++$steps > 12) break; {} }}", self.block(depth));
                    self.loops -= 1;
                    body
                }
            };
            text += rest;
        }
        text
    }

    fn expression(&mut self, depth: u32) -> String {
        if depth == 0 || self.random.u32(..4) == 0 {
            return if self.random.u32(..5) < 2 { format!("same({})", self.literal()) } else { self.place(false) };
        }
        let template = self.pick(&[
            "(#E #A #E)",
            "(#E #A #E)",
            "(#P #A #K)",
            "(#K #A #P)",
            "(#P #T #K)",
            "(#P #A= #K)",
            "(#E #T #E)",
            "(#E #T #E)",
            "(#U #E)",
            "#F(#E)",
            "(#E ? #E : #E)",
            "(#W = #E)",
            "(#P #A= #E)",
            "(#P++)",
            "(--#P)",
            "isset(#P)",
            "empty(#P)",
            "[#E, #E]",
            "[small(#E) => #E, &#V]",
            "[...#V, #E]",
            "\"<{#V}{#V}>\"",
            "store(#W, #E)",
            "#V?->swap(#E)",
            "#V->add(#E)",
            "(fn($x) => #E)(#E)",
            "match (#E) { 1, 'abc' => #E, null => 2, default => #E }",
        ]);
        self.fill(template, depth - 1)
    }

    fn block(&mut self, depth: u32) -> String {
        (0..self.random.u32(1..3)).map(|_| self.statement(depth.saturating_sub(1)) + " ").collect()
    }

    fn statement(&mut self, depth: u32) -> String {
        if depth == 0 || self.random.u32(..3) > 0 {
            if self.loops > 0 && self.random.u32(..10) == 0 {
                let template = self.pick(&["if (#E) break;", "if (#E) continue;"]);
                return self.fill(template, 1);
            }
            let template = self.pick(&[
                "#W = #E;",
                "#W = #E;",
                "#P #A= #E;",
                "#P++;",
                "#P--;",
                "#V = &#W;",
                "#W = &alias(#W);",
                "#V = &alias(#W);",
                "unset(#P[small(#E)]);",
                "unset(#V->any);",
                "var_dump(#E);",
                "var_dump(#E);",
                "[#W, #W] = #E;",
                "[#V, [&#V]] = #V;",
            ]);
            return self.fill(template, 2);
        }
        let template = self.pick(&[
            "if (#E) { #S} else { #S}",
            "for ($i = 0; $i < 3; $i++) #L",
            "while (#E) #L",
            "foreach (#E as #V) #L",
            "foreach (#V as #V => #V) #L",
            "if (is_array($a[0] ?? null)) foreach ($a[0] as &#V) #L",
            "if (is_object($b) || is_array($b)) foreach ($b as &#V) #L",
            "foreach (each_of(#E, #E) as #V) #L",
            "try { #S} finally { echo 'finally'; #W = #E; }",
            "try { #S} catch (TypeError) { #S}",
            "switch (#E) { case 0: #V = 1; case 1: #V = #E; break; case 2: default: echo 'other'; }",
        ]);
        self.fill(template, depth)
    }
}
