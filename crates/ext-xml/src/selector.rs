//! CSS selectors.

use std::iter::successors;

use crate::tree::{Kind, Node};

/// Compounds from left to right, each with the combinator before it.
type Complex = Vec<(u8, Vec<Test>)>;

pub(crate) struct Selectors(Vec<Complex>);

enum Test {
    Tag(Vec<u8>),
    Attribute {
        name: Vec<u8>,
        operator: u8,
        value: Vec<u8>,
        ignores_case: bool,
    },
    /// The position is `step * n + offset`.
    Nth {
        step: i64,
        offset: i64,
        from_end: bool,
        of_type: bool,
    },
    Root,
    Empty,
    Is(Selectors),
    Not(Selectors),
    Has(Selectors),
}

/// Bounds the nesting and the length of a selector, over which parsing and matching recurse.
const MOST_PARTS: usize = 200;

struct Reader<'a> {
    rest: &'a [u8],
    parts: usize,
}

impl Reader<'_> {
    fn take(&mut self, one_of: &[u8]) -> Option<u8> {
        let (&first, rest) = self.rest.split_first().filter(|(first, _)| one_of.contains(first))?;
        self.rest = rest;
        Some(first)
    }

    fn take_after_spaces(&mut self, one_of: &[u8]) -> Option<u8> {
        self.rest = self.rest.trim_ascii_start();
        self.take(one_of)
    }

    fn word(&mut self, accepts: impl Fn(u8) -> bool) -> Vec<u8> {
        let mut word = Vec::new();
        loop {
            let (byte, rest) = match self.rest {
                [b'\\', escaped, rest @ ..] => (escaped, rest),
                [byte, rest @ ..] if accepts(*byte) => (byte, rest),
                _ => return word,
            };
            word.push(*byte);
            self.rest = rest;
        }
    }

    fn identifier(&mut self) -> Option<Vec<u8>> {
        self.rest = self.rest.trim_ascii_start();
        Some(self.word(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | 0x80..)))
            .filter(|word| !word.is_empty())
    }

    fn list(&mut self) -> Option<Selectors> {
        let mut list = vec![self.complex()?];
        while self.take_after_spaces(b",").is_some() {
            list.push(self.complex()?);
        }
        Some(Selectors(list))
    }

    fn complex(&mut self) -> Option<Complex> {
        let mut compounds = Vec::new();
        while compounds.is_empty() || !matches!(self.rest.trim_ascii_start(), [] | [b',' | b')', ..]) {
            self.parts = Some(self.parts + 1).filter(|&parts| parts < MOST_PARTS)?;
            compounds.push((self.take_after_spaces(b">+~").unwrap_or(b' '), self.compound()?));
        }
        Some(compounds)
    }

    fn compound(&mut self) -> Option<Vec<Test>> {
        let is_universal = self.take_after_spaces(b"*").is_some();
        let mut tests: Vec<_> =
            (!is_universal).then(|| self.identifier()).flatten().map(Test::Tag).into_iter().collect();
        while let Some(mark) = self.take(b"#.[:") {
            let shorthand = |name: &[u8], operator, value| Test::Attribute {
                name: name.into(),
                operator,
                value,
                ignores_case: false,
            };
            match mark {
                b'#' => tests.push(shorthand(b"id", b'=', self.identifier()?)),
                b'.' => tests.push(shorthand(b"class", b'~', self.identifier()?)),
                b'[' => tests.push(self.attribute()?),
                _ => self.pseudo_class(&mut tests)?,
            }
        }
        (is_universal || !tests.is_empty()).then_some(tests)
    }

    fn attribute(&mut self) -> Option<Test> {
        let (name, operator) = (self.identifier()?, self.take_after_spaces(b"~|^$*=]")?);
        if operator == b']' {
            return Some(Test::Attribute { name, operator, value: Vec::new(), ignores_case: false });
        }
        (operator == b'=' || self.take(b"=").is_some()).then_some(())?;
        let value = match self.take_after_spaces(b"\"'") {
            Some(quote) => (self.word(|byte| byte != quote), self.take(&[quote])?).0,
            None => self.identifier()?,
        };
        let ignores_case = matches!(self.take_after_spaces(b"iIsS"), Some(b'i' | b'I'));
        self.take_after_spaces(b"]").map(|_| Test::Attribute { name, operator, value, ignores_case })
    }

    fn formula(&mut self) -> Option<(i64, i64)> {
        let text = String::from_utf8(self.word(|byte| byte != b')'))
            .ok()?
            .to_ascii_lowercase()
            .replace(char::is_whitespace, "");
        let number = |digits: &str| digits.parse::<i32>().ok().map(i64::from);
        match (&*text, text.split_once('n')) {
            ("odd", _) => Some((2, 1)),
            ("even", _) => Some((2, 0)),
            (_, Some((step, offset))) => Some((
                number(step).or_else(|| number(&format!("{step}1")))?,
                if offset.is_empty() { 0 } else { number(offset)? },
            )),
            _ => Some((0, number(&text)?)),
        }
    }

    fn pseudo_class(&mut self, tests: &mut Vec<Test>) -> Option<()> {
        let name = String::from_utf8(self.identifier()?).ok()?.to_ascii_lowercase();
        let nth = |(step, offset), from_end| Test::Nth { step, offset, from_end, of_type: name.ends_with("of-type") };
        let standing_for = |selectors: &str| Selectors::parse(selectors.as_bytes()).ok().map(Test::Is);
        let takes_arguments = self.take(b"(").is_some();
        let test = match (&*name, takes_arguments) {
            ("is" | "where", true) => Test::Is(self.list()?),
            ("not", true) => Test::Not(self.list()?),
            ("has", true) => Test::Has(self.list()?),
            ("nth-child" | "nth-last-child" | "nth-of-type" | "nth-last-of-type", true) => {
                nth(self.formula()?, name.contains("last"))
            }
            ("first-child" | "last-child" | "first-of-type" | "last-of-type", false) => {
                nth((0, 1), name.contains("last"))
            }
            ("only-child" | "only-of-type", false) => {
                tests.push(nth((0, 1), false));
                nth((0, 1), true)
            }
            ("root", false) => Test::Root,
            ("empty", false) => Test::Empty,
            ("link" | "any-link", false) => standing_for("a[href], area[href]")?,
            ("checked", false) => standing_for("input[checked], option[selected]")?,
            ("disabled", false) => {
                standing_for(":is(button, input, select, textarea, optgroup, option, fieldset)[disabled]")?
            }
            ("enabled", false) => {
                standing_for(":is(button, input, select, textarea, optgroup, option, fieldset):not([disabled])")?
            }
            ("required", false) => standing_for(":is(input, select, textarea)[required]")?,
            ("optional", false) => standing_for(":is(input, select, textarea):not([required])")?,
            _ => return None,
        };
        tests.push(test);
        (!takes_arguments || self.take_after_spaces(b")").is_some()).then_some(())
    }
}

fn elements_from(start: Option<Node>, step: fn(&Node) -> Option<Node>) -> impl Iterator<Item = Node> {
    successors(start, step).filter(|node| node.is(Kind::Element))
}

impl Test {
    fn holds_for(&self, element: &Node) -> bool {
        let spelled = |name: &[u8]| if element.is_html_element() { name.to_ascii_lowercase() } else { name.to_vec() };
        match self {
            Self::Tag(name) => *element.data().name.local == spelled(name),
            Self::Attribute { name, operator, value, ignores_case } => {
                element.attribute(&spelled(name)).is_some_and(|attribute| {
                    let fold = |text: &[u8]| if *ignores_case { text.to_ascii_lowercase() } else { text.to_vec() };
                    let (found, wanted) = (fold(&attribute.text()), fold(value));
                    match operator {
                        b']' => true,
                        b'=' => found == wanted,
                        b'|' => matches!(found.strip_prefix(&*wanted), Some([] | [b'-', ..])),
                        _ if wanted.is_empty() => false,
                        b'~' => found.split(u8::is_ascii_whitespace).any(|word| word == wanted),
                        b'^' => found.starts_with(&wanted),
                        b'$' => found.ends_with(&wanted),
                        _ => memchr::memmem::find(&found, &wanted).is_some(),
                    }
                })
            }
            Self::Nth { step, offset, from_end, of_type } => {
                let counted = elements_from(Some(element.clone()), if *from_end { Node::next } else { Node::previous });
                let counted =
                    counted.filter(|sibling| !of_type || sibling.data().name.local == element.data().name.local);
                let distance = counted
                    .take(if *step > 0 { usize::MAX } else { offset.unsigned_abs() as usize + 1 })
                    .count() as i64
                    - offset;
                if *step == 0 { distance == 0 } else { distance % step == 0 && distance / step >= 0 }
            }
            Self::Root => element.parent().is_some_and(|parent| parent.is(Kind::Document)),
            Self::Empty => element.children().all(|child| matches!(child.kind(), Kind::Comment | Kind::Instruction)),
            Self::Is(selectors) => selectors.matches(element),
            Self::Not(selectors) => !selectors.matches(element),
            Self::Has(selectors) => selectors.0.iter().any(|complex| leads_on(complex, element)),
        }
    }
}

/// Matches from left to right, starting at an element.
fn leads_on(compounds: &[(u8, Vec<Test>)], from: &Node) -> bool {
    let Some(((combinator, tests), rest)) = compounds.split_first() else { return true };
    let fits =
        |node: Node| node.is(Kind::Element) && tests.iter().all(|test| test.holds_for(&node)) && leads_on(rest, &node);
    match combinator {
        b' ' => from.subtree().skip(1).any(fits),
        b'>' => from.children().any(fits),
        _ => elements_from(from.next(), Node::next).take(if *combinator == b'+' { 1 } else { usize::MAX }).any(fits),
    }
}

/// Matches from right to left. `None` means that no ancestor further up can match either, which keeps it from
/// trying them all again.
fn ends_at(compounds: &[(u8, Vec<Test>)], element: &Node) -> Option<bool> {
    let Some(((combinator, tests), earlier)) = compounds.split_last() else { return Some(true) };
    if !tests.iter().all(|test| test.holds_for(element)) {
        return Some(false);
    }
    if earlier.is_empty() {
        return Some(true);
    }
    let step = if b" >".contains(combinator) { Node::parent } else { Node::previous };
    for candidate in elements_from(step(element), step).take(if b">+".contains(combinator) { 1 } else { usize::MAX }) {
        if ends_at(earlier, &candidate)? {
            return Some(true);
        }
    }
    (*combinator != b' ').then_some(false)
}

impl Selectors {
    /// The error is the text from where it goes wrong.
    pub fn parse(text: &[u8]) -> Result<Self, &[u8]> {
        let mut reader = Reader { rest: text, parts: 0 };
        reader
            .list()
            .filter(|list| reader.rest.is_empty() && list.0.iter().all(|complex| complex[0].0 == b' '))
            .ok_or(reader.rest)
    }

    pub fn matches(&self, node: &Node) -> bool {
        node.is(Kind::Element) && self.0.iter().any(|complex| ends_at(complex, node) == Some(true))
    }
}
