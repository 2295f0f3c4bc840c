//! XPath's core functions.

use opline_runtime::Str;

use super::Outcome::{Bool, Nodes, Number, Text};
use super::{Evaluated, Evaluator, Focus, Outcome, Stop, number_in, sort};

/// The least and most arguments.
fn arity(name: &str) -> Option<(usize, usize)> {
    Some(match name {
        "last" | "position" | "true" | "false" => (0, 0),
        "local-name" | "namespace-uri" | "name" | "string" | "string-length" | "normalize-space" | "number" => (0, 1),
        "count" | "id" | "boolean" | "not" | "lang" | "sum" | "floor" | "ceiling" | "round" => (1, 1),
        "starts-with" | "contains" | "substring-before" | "substring-after" => (2, 2),
        "substring" => (2, 3),
        "translate" => (3, 3),
        "concat" => (2, usize::MAX),
        _ => return None,
    })
}

fn round(number: f64) -> f64 {
    (number + 0.5).floor()
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

impl Evaluator<'_> {
    pub(super) fn call(
        &mut self,
        name: &str,
        mut arguments: Vec<Outcome>,
        Focus(node, position, size): Focus<'_>,
    ) -> Evaluated<Outcome> {
        let unknown = || Stop::Invalid(1209, format!("Unregistered function: {name}"));
        if let Some((prefix, local)) = name.split_once(':') {
            let uri = self.namespace(prefix)?;
            return (self.extensions)(self.engine, &uri, local, arguments)?.ok_or_else(unknown);
        }
        let (least, most) = arity(name).ok_or_else(unknown)?;
        if !(least..=most).contains(&arguments.len()) {
            return Err(Stop::Invalid(1212, "Invalid number of arguments".into()));
        }
        if arguments.is_empty() {
            arguments.push(Nodes(vec![node.clone()]));
        }
        let (first, text) = (&arguments[0], |index: usize| arguments[index].text());
        let letters = |index| String::from_utf8_lossy(&text(index)).chars().collect::<Vec<_>>();
        let find = || memchr::memmem::find(&text(0), &text(1));
        Ok(match name {
            "last" => Number(size as f64),
            "position" => Number(position as f64),
            "true" | "false" => Bool(name == "true"),
            "local-name" | "namespace-uri" | "name" => {
                let found = first.clone().into_nodes()?.first().map(|node| node.name()).unwrap_or_default();
                Text(match name {
                    "local-name" => found.local,
                    "name" => found.qualified(),
                    _ => found.uri.unwrap_or_default(),
                })
            }
            "string" => Text(text(0)),
            "string-length" => Number(letters(0).len() as f64),
            "normalize-space" => Text(words(&text(0)).collect::<Vec<_>>().join(&b' ').into()),
            "number" => Number(first.number()),
            "count" => Number(first.clone().into_nodes()?.len() as f64),
            "sum" => Number(first.clone().into_nodes()?.iter().fold(0.0, |sum, node| sum + number_in(&node.text()))),
            "id" => {
                let lists = if let Nodes(nodes) = first {
                    nodes.iter().map(|node| node.text()).collect()
                } else {
                    vec![text(0)]
                };
                let mut found = lists
                    .iter()
                    .flat_map(|list| words(list))
                    .filter_map(|id| crate::dom::document::element_by_id(&node.root(), id))
                    .collect();
                sort(&mut found);
                Nodes(found)
            }
            "boolean" | "not" => Bool(first.truth() == (name == "boolean")),
            "lang" => {
                let language = node
                    .lineage()
                    .find_map(|node| node.attribute(b"xml:lang"))
                    .map(|language| language.text().to_lowercase());
                Bool(language.is_some_and(|language| {
                    matches!(language.strip_prefix(&*text(0).to_lowercase()), Some([] | [b'-', ..]))
                }))
            }
            "floor" => Number(first.number().floor()),
            "ceiling" => Number(first.number().ceil()),
            "round" => Number(round(first.number())),
            "starts-with" => Bool(text(0).starts_with(&text(1))),
            "contains" => Bool(find().is_some()),
            "substring-before" => Text(text(0).slice(0..find().unwrap_or(0))),
            "substring-after" => Text(find().map(|at| Str::new(&text(0)[at + text(1).len()..])).unwrap_or_default()),
            "substring" => {
                let start = round(arguments[1].number());
                let wanted = start..arguments.get(2).map_or(f64::INFINITY, |length| start + round(length.number()));
                Text(
                    letters(0)
                        .into_iter()
                        .zip(1..)
                        .filter(|&(_, at)| wanted.contains(&f64::from(at)))
                        .map(|pair| pair.0)
                        .collect::<String>()
                        .into(),
                )
            }
            "translate" => {
                let (from, to) = (letters(1), letters(2));
                let translate = |letter| {
                    from.iter().position(|&known| known == letter).map_or(Some(letter), |at| to.get(at).copied())
                };
                Text(letters(0).into_iter().filter_map(translate).collect::<String>().into())
            }
            _ => Text(arguments.iter().flat_map(|argument| argument.text().to_vec()).collect::<Vec<_>>().into()),
        })
    }
}
