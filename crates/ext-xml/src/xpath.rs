//! Evaluating XPath 1.0 on the tree.

mod functions;

use std::iter::successors;

use opline_runtime::{Engine, PhpResult, Str, Thrown};
use xmloxide::xpath::ast::{Axis, BinaryOp, Expr, NodeTest, Step};

use crate::libxml;
use crate::tree::names::XML_NAMESPACE;
use crate::tree::{Binding, Kind, Node};

#[derive(Clone)]
pub(crate) enum Outcome {
    /// In document order.
    Nodes(Vec<Node>),
    Bool(bool),
    Number(f64),
    Text(Str),
}

enum Stop {
    Thrown,
    /// With libxml's code.
    Invalid(i64, String),
}

impl From<Thrown> for Stop {
    fn from(_: Thrown) -> Self {
        Self::Thrown
    }
}

type Evaluated<T> = Result<T, Stop>;

/// Calls a function by its namespace and name; `None` if there is no such function.
pub(crate) type Extensions<'a> = &'a dyn Fn(&mut Engine, &[u8], &str, Vec<Outcome>) -> PhpResult<Option<Outcome>>;

struct Evaluator<'a> {
    engine: &'a mut Engine,
    /// The first for a prefix counts.
    bindings: &'a [Binding],
    extensions: Extensions<'a>,
}

/// The context node, its position from 1, and the size.
#[derive(Clone, Copy)]
struct Focus<'a>(&'a Node, usize, usize);

/// `None` after a problem has been reported.
pub(crate) fn evaluate(
    engine: &mut Engine,
    expression: &[u8],
    context: &Node,
    bindings: &[Binding],
    extensions: Extensions<'_>,
) -> PhpResult<Option<Outcome>> {
    // The library's parser recurses, so nesting is bounded first.
    let nesting = expression.iter().scan(0_i32, |depth, byte| {
        *depth += i32::from(b"([".contains(byte)) - i32::from(b")]".contains(byte));
        Some(*depth)
    });
    let parsed = (nesting.max() < Some(100) && expression.len() < 100_000)
        .then(|| xmloxide::xpath::parser::parse(&String::from_utf8_lossy(expression)).ok());
    let outcome = match parsed.flatten() {
        Some(parsed) => Evaluator { engine, bindings, extensions }.evaluate(&parsed, Focus(context, 1, 1)),
        None => Err(Stop::Invalid(1207, "Invalid expression".into())),
    };
    match outcome {
        Ok(outcome) => Ok(Some(outcome)),
        Err(Stop::Thrown) => Err(Thrown),
        Err(Stop::Invalid(code, message)) => libxml::report_plain(engine, code, message).map(|()| None),
    }
}

fn number_in(text: &[u8]) -> f64 {
    let text = str::from_utf8(text).unwrap_or_default().trim();
    text.parse().ok().filter(|_| !text.starts_with('+') && !text.contains(['i', 'I'])).unwrap_or(f64::NAN)
}

impl Outcome {
    pub fn text(&self) -> Str {
        match self {
            Self::Nodes(nodes) => nodes.first().map(Node::text).unwrap_or_default(),
            Self::Bool(truth) => truth.to_string().into(),
            Self::Number(number) => xmloxide::xpath::types::format_xpath_number(*number).into(),
            Self::Text(text) => text.clone(),
        }
    }

    fn number(&self) -> f64 {
        match self {
            Self::Bool(truth) => f64::from(*truth),
            Self::Number(number) => *number,
            _ => number_in(&self.text()),
        }
    }

    fn truth(&self) -> bool {
        match self {
            Self::Nodes(nodes) => !nodes.is_empty(),
            Self::Bool(truth) => *truth,
            Self::Number(number) => *number != 0.0 && !number.is_nan(),
            Self::Text(text) => !text.is_empty(),
        }
    }

    fn into_nodes(self) -> Evaluated<Vec<Node>> {
        if let Self::Nodes(nodes) = self { Ok(nodes) } else { Err(Stop::Invalid(1211, "Invalid type".into())) }
    }
}

fn compare(op: BinaryOp, left: &Outcome, right: &Outcome) -> bool {
    use Outcome::{Bool, Nodes, Text};
    let is_equality = matches!(op, BinaryOp::Eq | BinaryOp::Neq);
    let (left, right) = match (left, right) {
        (Nodes(_), Bool(_)) | (Bool(_), Nodes(_)) => (f64::from(left.truth()), f64::from(right.truth())),
        (Nodes(nodes), _) => return nodes.iter().any(|node| compare(op, &Text(node.text()), right)),
        (_, Nodes(nodes)) => return nodes.iter().any(|node| compare(op, left, &Text(node.text()))),
        (Bool(_), _) | (_, Bool(_)) if is_equality => (f64::from(left.truth()), f64::from(right.truth())),
        (Text(left), Text(right)) if is_equality => return (left == right) == (op == BinaryOp::Eq),
        _ => (left.number(), right.number()),
    };
    match op {
        BinaryOp::Eq => left == right,
        BinaryOp::Neq => left != right,
        BinaryOp::Lt => left < right,
        BinaryOp::Lte => left <= right,
        BinaryOp::Gt => left > right,
        _ => left >= right,
    }
}

fn sort(nodes: &mut Vec<Node>) {
    if let [first, _, ..] = &**nodes {
        first.number_tree();
        nodes.sort_by_cached_key(Node::order);
        nodes.dedup();
    }
}

/// Nearest first.
fn along(axis: Axis, node: &Node) -> Box<dyn Iterator<Item = Node>> {
    let later = |node: Node| successors(node.next(), Node::next);
    let earlier = |node: Node| successors(node.previous(), Node::previous);
    match axis {
        Axis::Self_ => Box::new([node.clone()].into_iter()),
        Axis::Child => Box::new(node.children()),
        Axis::Descendant => Box::new(node.subtree().skip(1)),
        Axis::DescendantOrSelf => Box::new(node.subtree()),
        Axis::Parent => Box::new(node.parent().into_iter()),
        Axis::Ancestor => Box::new(node.lineage().skip(1)),
        Axis::AncestorOrSelf => Box::new(node.lineage()),
        Axis::FollowingSibling => Box::new(later(node.clone())),
        Axis::PrecedingSibling => Box::new(earlier(node.clone())),
        Axis::Following => Box::new(node.lineage().flat_map(later).flat_map(|sibling| sibling.subtree())),
        Axis::Preceding => Box::new(
            node.lineage()
                .flat_map(earlier)
                .flat_map(|sibling| sibling.subtree().collect::<Vec<_>>().into_iter().rev()),
        ),
        Axis::Attribute => Box::new(node.attributes().into_iter()),
        Axis::Namespace => {
            let (element, xml) = (node.clone(), Binding { prefix: Some("xml".into()), uri: XML_NAMESPACE.into() });
            let bindings = [xml].into_iter().chain(node.bindings_in_scope().into_iter().rev());
            Box::new(
                bindings.filter_map(move |binding| element.is(Kind::Element).then(|| element.namespace_node(&binding))),
            )
        }
    }
}

impl Evaluator<'_> {
    fn namespace(&self, prefix: &str) -> Evaluated<Str> {
        let found = self
            .bindings
            .iter()
            .find(|binding| binding.prefix.as_deref() == Some(prefix.as_bytes()))
            .map(|binding| binding.uri.clone());
        found
            .or((prefix == "xml").then(|| XML_NAMESPACE.into()))
            .ok_or_else(|| Stop::Invalid(1219, format!("Undefined namespace prefix: {prefix}")))
    }

    fn evaluate(&mut self, expression: &Expr, focus: Focus<'_>) -> Evaluated<Outcome> {
        let (bindings, extensions) = (self.bindings, self.extensions);
        self.engine.descend(|engine| Ok(Evaluator { engine, bindings, extensions }.dispatch(expression, focus)))?
    }

    fn dispatch(&mut self, expression: &Expr, focus: Focus<'_>) -> Evaluated<Outcome> {
        let nodes = match expression {
            Expr::Number(number) => return Ok(Outcome::Number(*number)),
            Expr::String(text) => return Ok(Outcome::Text(text.as_str().into())),
            Expr::Variable(name) => return Err(Stop::Invalid(1205, format!("Undefined variable: {name}"))),
            Expr::UnaryNeg(operand) => return Ok(Outcome::Number(-self.evaluate(operand, focus)?.number())),
            Expr::BinaryOp { op, left, right } => return self.binary(*op, left, right, focus),
            Expr::FunctionCall { name, args } => {
                let arguments = args.iter().map(|argument| self.evaluate(argument, focus)).collect::<Evaluated<_>>()?;
                return self.call(name, arguments, focus);
            }
            Expr::Path { steps } => self.follow(vec![focus.0.clone()], steps)?,
            Expr::RootPath { steps } => self.follow(vec![focus.0.owner().unwrap_or_else(|| focus.0.root())], steps)?,
            Expr::Filter { expr, predicates } => {
                self.evaluate(expr, focus)?.into_nodes().and_then(|nodes| self.filter(nodes, predicates))?
            }
            Expr::FilterPath { expr, steps } => {
                self.evaluate(expr, focus)?.into_nodes().and_then(|nodes| self.follow(nodes, steps))?
            }
            Expr::Union(left, right) => {
                let mut nodes =
                    [self.evaluate(left, focus)?.into_nodes()?, self.evaluate(right, focus)?.into_nodes()?].concat();
                sort(&mut nodes);
                nodes
            }
        };
        Ok(Outcome::Nodes(nodes))
    }

    fn binary(&mut self, op: BinaryOp, left: &Expr, right: &Expr, focus: Focus<'_>) -> Evaluated<Outcome> {
        let left = self.evaluate(left, focus)?;
        if matches!((op, left.truth()), (BinaryOp::And, false) | (BinaryOp::Or, true)) {
            return Ok(Outcome::Bool(left.truth()));
        }
        let right = self.evaluate(right, focus)?;
        Ok(Outcome::Number(match op {
            BinaryOp::Add => left.number() + right.number(),
            BinaryOp::Sub => left.number() - right.number(),
            BinaryOp::Mul => left.number() * right.number(),
            BinaryOp::Div => left.number() / right.number(),
            BinaryOp::Mod => left.number() % right.number(),
            BinaryOp::And | BinaryOp::Or => return Ok(Outcome::Bool(right.truth())),
            _ => return Ok(Outcome::Bool(compare(op, &left, &right))),
        }))
    }

    fn filter(&mut self, mut nodes: Vec<Node>, predicates: &[Expr]) -> Evaluated<Vec<Node>> {
        for predicate in predicates {
            let (size, mut kept) = (nodes.len(), Vec::new());
            for (node, position) in nodes.into_iter().zip(1..) {
                let holds = match self.evaluate(predicate, Focus(&node, position, size))? {
                    Outcome::Number(wanted) => wanted == position as f64,
                    other => other.truth(),
                };
                kept.extend(holds.then_some(node));
            }
            nodes = kept;
        }
        Ok(nodes)
    }

    fn follow(&mut self, mut nodes: Vec<Node>, steps: &[Step]) -> Evaluated<Vec<Node>> {
        for Step { axis, node_test, predicates } in steps {
            let principal = match axis {
                Axis::Attribute => Kind::Attribute,
                Axis::Namespace => Kind::Namespace,
                _ => Kind::Element,
            };
            let (prefix, local) = match node_test {
                NodeTest::Name(name) => {
                    name.split_once(':').map_or((None, &**name), |(prefix, local)| (Some(prefix), local))
                }
                NodeTest::PrefixWildcard(prefix) => (Some(&**prefix), ""),
                _ => (None, ""),
            };
            let uri = prefix.map(|prefix| self.namespace(prefix)).transpose()?;
            let passes = |node: &Node| match node_test {
                NodeTest::Node => !node.is(Kind::Doctype),
                NodeTest::Text => node.is_text(),
                NodeTest::Comment => node.is(Kind::Comment),
                NodeTest::ProcessingInstruction(target) => {
                    node.is(Kind::Instruction)
                        && target.as_ref().is_none_or(|target| node.data().name.is_spelled(target.as_bytes()))
                }
                _ if !node.is(principal) => false,
                NodeTest::Wildcard => true,
                NodeTest::PrefixWildcard(_) => node.data().name.uri == uri,
                NodeTest::Name(_) => node.data().name.is(uri.as_deref(), local.as_bytes()),
            };
            // A leading `[1]` need not see the rest of the axis.
            let most =
                if let Some(Expr::Number(position)) = predicates.first() { *position as usize } else { usize::MAX };
            let mut found = Vec::new();
            for node in &nodes {
                found.extend(self.filter(along(*axis, node).filter(passes).take(most).collect(), predicates)?);
            }
            if nodes.len() > 1 && !matches!(axis, Axis::Attribute | Axis::Namespace | Axis::Self_) {
                sort(&mut found);
            } else if matches!(axis, Axis::Ancestor | Axis::AncestorOrSelf | Axis::Preceding | Axis::PrecedingSibling) {
                found.reverse();
            }
            nodes = found;
        }
        Ok(nodes)
    }
}
