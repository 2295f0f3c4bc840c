//! Array literals.

use opline_bytecode::{ArrayItem, Instruction as I, Literal, LiteralKey, Tmp, Updated};
use opline_syntax::{Node, Operands, TokenKind as T};

use super::is_inert;
use crate::compiler::Compiler;
use crate::emitter::Value;
use crate::fold;
use crate::report::Code;

/// What one `NewArray` may hold.
const MOST_FIRST_ITEMS: usize = 32;
/// A bytecode file limits the depth of a literal, so deeper arrays are put together from literals of this depth.
const DEEPEST_LITERAL: usize = 128;

/// Items wait here for as long as the array might be a literal, or come from a single instruction.
#[derive(Default)]
struct PendingArray {
    items: Vec<(Option<Literal>, Value)>,
    has_operands: bool,
    created: Option<Tmp>,
}

impl<'a> Compiler<'a> {
    pub(crate) fn check_array(&mut self, node: Node<'a>) {
        if node.children().next().is_some_and(|opener| opener.token_kind() == T::List) {
            self.error(Code::Expression, node, "Cannot use list() as standalone expression", &[]);
        }
    }

    pub(crate) fn refuse_hole(&mut self, node: Node<'a>) {
        self.error(Code::Expression, node, "Cannot use empty array elements in arrays", &[]);
    }

    pub(crate) fn refuse_spread(&mut self, node: Node<'a>, source: &Literal) {
        let template = "Only arrays and Traversables can be unpacked, {} given";
        self.error(Code::Expression, node, template, &[fold::type_name(source).as_bytes()]);
    }

    pub(super) fn array(&mut self, node: Node<'a>, items: Operands<'a>) -> Value {
        self.check_array(node);
        let mut array = PendingArray::default();
        self.array_depth += 1;
        for item in items {
            self.array_item(&mut array, item);
        }
        let is_boundary = self.array_depth.is_multiple_of(DEEPEST_LITERAL);
        self.array_depth -= 1;
        if array.created.is_some() || array.has_operands || is_boundary {
            return self.create_array(&mut array).into();
        }
        let literals = array.items.into_iter().filter_map(|(key, value)| match value {
            Value::Literal(value) => Some((key, value)),
            Value::Operand(_) => None,
        });
        Value::Literal(fold::array(literals.collect()))
    }

    fn array_item(&mut self, array: &mut PendingArray, node: Node<'a>) {
        let item = node.array_item();
        let Some(value) = item.value else { return self.refuse_hole(node) };
        if array.has_operands && array.items.len() >= MOST_FIRST_ITEMS {
            self.create_array(array);
        }
        if array.has_operands && (item.by_reference || !is_inert(value) || item.key.is_some_and(|key| !is_inert(key))) {
            for (_, earlier) in &mut array.items {
                *earlier = self.code.snapshot(std::mem::replace(earlier, Value::NULL));
            }
        }
        let key = item.key.map(|key| self.value(key));
        let value = if item.by_reference { self.reference_to(value).into() } else { self.value(value) };
        if item.is_spread {
            return self.spread(array, node, value);
        }
        match key {
            None if array.created.is_none() => array.push(None, value),
            Some(Value::Literal(key)) if array.created.is_none() && fold::is_plain_key(&key) => {
                array.push(Some(key), value)
            }
            _ => {
                if !array.has_operands
                    && matches!((&key, &value), (Some(Value::Literal(key)), Value::Literal(_)) if fold::is_array(key))
                {
                    self.error(Code::Expression, node, "Illegal offset type", &[]);
                }
                let array = self.create_array(array);
                self.add_element(array, key, value);
            }
        }
    }

    fn spread(&mut self, array: &mut PendingArray, node: Node<'a>, source: Value) {
        let source = match source {
            Value::Literal(literal) if array.created.is_none() && !array.has_operands => {
                return match fold::spread(literal) {
                    Ok(items) => items.into_iter().for_each(|(key, value)| array.push(key, Value::Literal(value))),
                    Err(literal) => self.refuse_spread(node, &literal),
                };
            }
            _ => self.code.operand(source),
        };
        let array = Updated(self.create_array(array));
        self.code.emit(I::AddSpread { array, source });
    }

    fn add_element(&mut self, array: Tmp, key: Option<Value>, value: Value) {
        let (key, value) = (key.map(|key| self.code.operand(key)), self.code.operand(value));
        self.code.emit(I::AddElement { array: Updated(array), key, value });
    }

    /// Emits the waiting items: as many as may be in one `NewArray`, and the rest one by one.
    fn create_array(&mut self, array: &mut PendingArray) -> Tmp {
        if let Some(created) = array.created {
            return created;
        }
        array.has_operands = false;
        let mut waiting = std::mem::take(&mut array.items).into_iter().peekable();
        let mut items: Vec<ArrayItem> = Vec::with_capacity(waiting.len().min(MOST_FIRST_ITEMS));
        while let Some((key, _)) = waiting.peek().filter(|_| items.len() < MOST_FIRST_ITEMS) {
            let key = key.as_ref().and_then(fold::key).map(|key| match key {
                LiteralKey::Int(index) => self.code.literal(Literal::Int(index)),
                LiteralKey::String(text) => self.code.literal(Literal::String(text)),
            });
            let fits =
                |earlier: &ArrayItem| earlier.key.is_some() == key.is_some() && (key.is_none() || earlier.key != key);
            let Some((_, value)) = waiting.next_if(|_| items.iter().all(fits)) else { break };
            items.push(ArrayItem { key, value: self.code.operand(value) });
        }
        let created = self.code.produce(|result| I::NewArray { result, items: items.into() });
        for (key, value) in waiting {
            self.add_element(created, key.map(Value::Literal), value);
        }
        *array.created.insert(created)
    }
}

impl PendingArray {
    fn push(&mut self, key: Option<Literal>, value: Value) {
        self.has_operands |= matches!(value, Value::Operand(_));
        self.items.push((key, value));
    }
}
