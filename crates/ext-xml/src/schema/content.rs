//! Matching an element's children against a content model. Every position that can be reached is followed at once.

use std::collections::BTreeSet;

use opline_runtime::text;

use super::{MOST_DERIVATIONS, Schema, allows, attribute, declared_name, expanded, is, parts};
use crate::tree::{Name, Node};

const PARTICLES: &str = "element any sequence choice all group";

/// Counts of children that have been matched.
type Positions = BTreeSet<usize>;

pub(super) struct Matcher<'a> {
    schema: &'a Schema,
    names: Vec<Name>,
    /// The declaration or wildcard of each child, as far as any has matched.
    pub rules: Vec<Node>,
    /// What could have come after those.
    expected: Vec<Vec<u8>>,
}

fn bound(particle: &Node, name: &str) -> usize {
    attribute(particle, name).map_or(1, |text| {
        str::from_utf8(&text).ok().and_then(|digits| digits.trim().parse().ok()).unwrap_or(usize::MAX)
    })
}

impl<'a> Matcher<'a> {
    pub fn new(schema: &'a Schema, children: &[Node]) -> Self {
        Self {
            schema,
            names: children.iter().map(|child| Name { prefix: None, ..child.name() }).collect(),
            rules: Vec::new(),
            expected: Vec::new(),
        }
    }

    pub fn matches(&mut self, particles: &[Node]) -> bool {
        particles
            .iter()
            .fold(Positions::from([0]), |from, particle| self.repeated(particle, from, 0))
            .contains(&self.names.len())
    }

    pub fn expectation(&self) -> Vec<u8> {
        let list = self.expected[..self.expected.len().min(10)].join(&b", "[..]);
        match self.expected.len() {
            0 => Vec::new(),
            count => text![" Expected is ", if count > 1 { "one of " } else { "" }, "( ", list, " )."],
        }
    }

    fn repeated(&mut self, particle: &Node, mut frontier: Positions, depth: usize) -> Positions {
        let (least, most) = (bound(particle, "minOccurs"), bound(particle, "maxOccurs"));
        let mut reached = if least == 0 { frontier.clone() } else { Positions::new() };
        for count in 1..=most {
            let next = self.once(particle, &frontier, depth);
            // What can match nothing has come often enough.
            frontier = if count >= least || next == frontier {
                next.into_iter().filter(|&position| reached.insert(position)).collect()
            } else {
                next
            };
            if frontier.is_empty() {
                break;
            }
        }
        reached
    }

    fn once(&mut self, particle: &Node, from: &Positions, depth: usize) -> Positions {
        let Some(term) = self.schema.referent(particle).filter(|_| depth < MOST_DERIVATIONS && !from.is_empty()) else {
            return Positions::new();
        };
        let members = parts(&term, PARTICLES);
        match &*term.name().local {
            b"element" | b"any" => {
                from.iter().filter(|&&position| self.takes(&term, position)).map(|position| position + 1).collect()
            }
            b"choice" => members.flat_map(|member| self.repeated(&member, from.clone(), depth + 1)).collect(),
            b"all" => from.iter().filter_map(|&start| self.in_any_order(&term, start)).collect(),
            _ => members.fold(from.clone(), |from, member| self.repeated(&member, from, depth + 1)),
        }
    }

    fn in_any_order(&mut self, group: &Node, mut position: usize) -> Option<usize> {
        let mut unused: Vec<_> = parts(group, PARTICLES).collect();
        while let Some(index) = unused
            .iter()
            .position(|member| self.schema.referent(member).is_some_and(|term| self.takes(&term, position)))
        {
            unused.remove(index);
            position += 1;
        }
        unused.iter().all(|member| bound(member, "minOccurs") == 0).then_some(position)
    }

    fn takes(&mut self, term: &Node, position: usize) -> bool {
        let (is_wildcard, wanted) = (is(term, "any"), declared_name(term));
        let rule = self.names.get(position).and_then(|name| match self.schema.global("element", name) {
            _ if is_wildcard => allows(term, name).then(|| term.clone()),
            _ if *name == wanted => Some(term.clone()),
            global => global.filter(|global| self.schema.heads(global.clone()).any(|head| head == *term)),
        });
        if position == self.rules.len() {
            match &rule {
                Some(rule) => {
                    self.rules.push(rule.clone());
                    self.expected.clear();
                }
                None => {
                    let label = if is_wildcard { text!["##other*"] } else { expanded(&wanted) };
                    self.expected.extend((!self.expected.contains(&label)).then_some(label));
                }
            }
        }
        rule.is_some()
    }
}
