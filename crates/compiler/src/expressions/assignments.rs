//! Assignment in all its forms, destructuring, `++`, `unset` and `global`.

use opline_bytecode::{
    Base, Borrowed, ClassRef, IncDecOp, Instruction as I, Literal, Operand, Place, ResultOnJump, Step, Tmp,
};
use opline_syntax::ast::{ArrayItem, Expression as E};
use opline_syntax::{Node, NodeKind as N, TokenKind as T};

use super::binary_operator;
use super::chains::Purpose;
use super::places::{BUILT_IN_RESULT, Path, Root, Shape, bare_place, is_variable, shape};
use crate::compiler::Compiler;
use crate::emitter::Value;
use crate::report::Code;

/// Whether a destructuring pattern takes anything by reference.
pub(crate) fn has_references(pattern: Node<'_>) -> bool {
    pattern.is(N::Array)
        && pattern
            .operands()
            .map(Node::array_item)
            .any(|item| item.by_reference || item.value.is_some_and(has_references))
}

fn opener(pattern: Node<'_>) -> Option<T> {
    pattern.children().next().map(Node::token_kind)
}

impl<'a> Compiler<'a> {
    /// The place that an assignment replaces.
    fn target(&mut self, node: Node<'a>) -> Place {
        let place = self.writable_place(node);
        if place.base == Base::This && place.path.is_empty() {
            self.error(Code::WriteContext, node, "Cannot re-assign $this", &[]);
        }
        place
    }

    fn store(&mut self, place: Place, value: Value, result: Option<Tmp>) {
        let value = self.code.operand(value);
        self.code.emit(match place.base {
            Base::Cv(variable) if place.path.is_empty() => I::Assign { result, variable, value },
            _ => I::AssignPlace { result, place: Box::new(place), value },
        });
    }

    pub(super) fn assignment(&mut self, target: Node<'a>, operator: T, source: Node<'a>, is_used: bool) -> Value {
        if target.is(N::Array) {
            return self.destructuring(target, source, is_used);
        }
        if operator == T::CoalesceEqual {
            return self.coalescing_assignment(target, source);
        }
        let place = if operator == T::Equal { self.target(target) } else { self.writable_place(target) };
        let line = self.code.line;
        let value = self.value(source);
        // PHP leaves `$a += 1` on the line of its right side.
        if operator == T::Equal || target.is(N::Chain) {
            self.code.line = line;
        }
        let result = self.code.temporary_if(is_used);
        if operator == T::Equal {
            self.store(place, value, result);
        } else {
            let value = self.code.operand(value);
            self.code.emit(I::AssignOp { op: binary_operator(operator), result, place: Box::new(place), value });
        }
        result.into()
    }

    // $a = &$b
    pub(super) fn reference_assignment(&mut self, target: Node<'a>, source: Node<'a>, is_used: bool) -> Value {
        let place = Box::new(self.target(target));
        if is_variable(source, b"GLOBALS") {
            self.error(Code::WriteContext, source, "Cannot acquire reference to $GLOBALS", &[]);
        }
        let source = if shape(source) == Shape::FunctionCall {
            let mut path = self.walk(source, Purpose::Refer);
            if matches!(path.root, Root::Intrinsic(_)) {
                self.error(Code::WriteContext, source, BUILT_IN_RESULT, &[]);
            }
            self.fetch_for_reading(&mut path)
        } else {
            self.returned_reference(source)
        };
        let (source, result) = (self.code.operand(source), self.code.temporary_if(is_used));
        self.code.emit(I::AssignRef { result, place, source });
        result.into()
    }

    // $a[f()] ??= 1
    fn coalescing_assignment(&mut self, target: Node<'a>, source: Node<'a>) -> Value {
        let place = self.target(target);
        // The keys are evaluated once, so the test works on duplicates of them.
        let mut originals = Vec::new();
        let mut path = self.duplicate_path(target, &place, &mut originals);
        let current = self.fetch(&mut path, true);
        let (current, is_set) = (self.code.operand(current), self.code.label());
        let result =
            self.code.produce(|result| I::Coalesce { result: ResultOnJump(result), value: current, target: is_set });
        let value = self.value(source);
        self.store(place, value, Some(result));
        if originals.is_empty() {
            self.code.bind(is_set);
            return result.into();
        }
        let end = self.code.label();
        self.code.jump(end);
        self.code.bind(is_set);
        for original in originals {
            self.code.emit_on_side_path(I::Free { value: Operand::Tmp(original) });
        }
        self.code.bind(end);
        result.into()
    }

    fn duplicate_path(&mut self, node: Node<'a>, place: &Place, originals: &mut Vec<Tmp>) -> Path<'a> {
        let line = self.code.line;
        let mut duplicate = |operand: Operand| match operand {
            Operand::Tmp(original) => {
                originals.push(original);
                Operand::Tmp(self.code.produce(|result| I::Duplicate { result, value: Borrowed(operand) }))
            }
            _ => operand,
        };
        let mut path = Path::new(node);
        path.root = match place.base {
            Base::Tmp(result) => Root::Result(Value::Operand(duplicate(Operand::Tmp(result)))),
            Base::Named(name) => Root::Variable(Base::Named(duplicate(name)), line),
            Base::Global(name) => Root::Variable(Base::Global(duplicate(name)), line),
            Base::Static { class, name } => {
                let class =
                    if let ClassRef::Dynamic(value) = class { ClassRef::Dynamic(duplicate(value)) } else { class };
                Root::Variable(Base::Static { class, name: duplicate(name) }, line)
            }
            base => Root::Variable(base, line),
        };
        path.steps.extend(place.path.iter().map(|&step| match step {
            Step::Dim(key) => (Step::Dim(duplicate(key)), line),
            Step::Property(name) => (Step::Property(duplicate(name)), line),
            Step::Append => (step, line),
        }));
        if let Root::Result(Value::Operand(value)) = path.root {
            // A call's result may be a reference.
            path.root = Root::Result(self.code.produce(|result| I::Copy { result, value }).into());
        }
        path
    }

    pub(super) fn increment(&mut self, operator: T, operand: Node<'a>, is_postfix: bool, is_used: bool) -> Value {
        let op = match (operator, is_postfix && is_used) {
            (T::Increment, false) => IncDecOp::PreIncrement,
            (T::Increment, true) => IncDecOp::PostIncrement,
            (_, false) => IncDecOp::PreDecrement,
            (_, true) => IncDecOp::PostDecrement,
        };
        let place = Box::new(self.writable_place(operand));
        let result = self.code.temporary_if(is_used);
        self.code.emit(I::IncDec { op, result, place });
        result.into()
    }

    // [$a, 'b' => [&$c]] = $d
    fn destructuring(&mut self, pattern: Node<'a>, source: Node<'a>, is_used: bool) -> Value {
        if !is_used && self.assign_in_parallel(pattern, source) {
            return Value::NULL;
        }
        if has_references(pattern) {
            let value = self.destructure_by_reference(pattern, source);
            return self.code.produce(|result| I::Copy { result, value }).into();
        }
        let value = self.value(source);
        let container = self.code.snapshot(value);
        let container = self.code.operand(container);
        self.destructure(pattern, container);
        match container {
            Operand::Const(_) if !is_used => Value::NULL,
            _ => Value::Operand(container),
        }
    }

    /// Gives the source, which is a reference unless a call returned a plain value.
    pub(super) fn destructure_by_reference(&mut self, pattern: Node<'a>, source: Node<'a>) -> Operand {
        if shape(source) == Shape::Other {
            self.error(Code::WriteContext, source, "Cannot assign reference to non referenceable value", &[]);
        }
        let value = self.returned_reference(source);
        let container = Operand::Tmp(self.code.in_temporary(value));
        self.destructure(pattern, container);
        container
    }

    /// Compiles `[$a, $b] = [$b, $a]` with no array, if the two sides are that simple.
    fn assign_in_parallel(&mut self, pattern: Node<'a>, source: Node<'a>) -> bool {
        let is_plain = |array: Node<'a>| array.operands().all(|item| !item.is(N::ArrayItem));
        let count = pattern.operands().count();
        let applies = source.is(N::Array)
            && opener(source) != Some(T::List)
            && is_plain(pattern)
            && is_plain(source)
            && count > 0
            && count == source.operands().count()
            && pattern.operands().all(|target| !target.is(N::Array));
        if applies {
            let values: Vec<Value> = source
                .operands()
                .map(|item| {
                    let value = self.value(item);
                    self.code.snapshot(value)
                })
                .collect();
            for (target, value) in pattern.operands().zip(values) {
                self.check_pattern_target(target);
                self.assign_value(target, value, false);
            }
        }
        applies
    }

    fn check_pattern_target(&mut self, target: Node<'a>) {
        if matches!(shape(target), Shape::NullsafeVariable | Shape::NullsafeCall) {
            self.error(Code::WriteContext, target, "Assignments can only happen to writable values", &[]);
        }
    }

    /// Assigns, binds or destructures a value that has been evaluated already.
    pub(crate) fn assign_value(&mut self, target: Node<'a>, value: Value, by_reference: bool) {
        if target.is(N::Array) {
            let container = self.code.operand(value);
            self.destructure(target, container);
            return self.code.emit(I::Free { value: container });
        }
        let place = self.target(target);
        if by_reference {
            let source = self.code.operand(value);
            self.code.emit(I::AssignRef { result: None, place: Box::new(place), source });
        } else {
            self.store(place, value, None);
        }
    }

    /// Leaves `container` live.
    fn destructure(&mut self, pattern: Node<'a>, container: Operand) {
        let first = pattern.operands().map(Node::array_item).find(|item| item.value.is_some());
        if first.is_none() {
            self.error(Code::WriteContext, pattern, "Cannot use empty list", &[]);
        }
        let is_keyed = first.is_some_and(|item| item.key.is_some());
        for (node, index) in pattern.operands().zip(0..) {
            let item = node.array_item();
            self.check_pattern_item(pattern, node, item, is_keyed);
            let Some(target) = item.value else { continue };
            let key = match item.key {
                Some(key) => self.operand(key),
                None => self.code.constant(Literal::Int(index)),
            };
            let by_reference = item.by_reference || has_references(target);
            let element = if by_reference {
                self.code.produce(|result| I::FetchListRef { result, container: Borrowed(container), key })
            } else {
                self.code.produce(|result| I::FetchList { result, container: Borrowed(container), key })
            };
            self.assign_value(target, element.into(), by_reference);
        }
    }

    fn check_pattern_item(&mut self, pattern: Node<'a>, node: Node<'a>, item: ArrayItem<'a>, is_keyed: bool) {
        let message = match item.value {
            None if is_keyed => "Cannot use empty array entries in keyed array assignment",
            None => return,
            Some(_) if item.is_spread => "Spread operator is not supported in assignments",
            Some(_) if item.key.is_some() != is_keyed => "Cannot mix keyed and unkeyed array entries in assignments",
            Some(target) if !target.is(N::Array) => return self.check_pattern_target(target),
            Some(target) if opener(target) == Some(T::Array) => "Cannot assign to array(), use [] instead",
            Some(target) if opener(target) != opener(pattern) => "Cannot mix [] and list()",
            Some(_) => return,
        };
        self.error(Code::WriteContext, node, message, &[]);
    }

    pub(crate) fn unset(&mut self, node: Node<'a>) {
        if matches!(node.expression(), E::Chain { base, suffixes } if is_variable(base, b"GLOBALS") && suffixes.clone().next().is_some_and(|index| index.operands().next().is_none()))
        {
            self.error(Code::WriteContext, node, "Cannot use [] for unsetting", &[]);
        }
        let place = Box::new(self.writable_place(node));
        if place.base == Base::This && place.path.is_empty() {
            self.error(Code::WriteContext, node, "Cannot unset $this", &[]);
        } else if place.path.contains(&Step::Append) {
            self.error(Code::WriteContext, node, "Cannot use [] for unsetting", &[]);
        }
        self.code.emit(I::Unset { place });
    }

    pub(crate) fn global(&mut self, node: Node<'a>) {
        self.locate(node);
        let name = match node.expression() {
            E::Variable(name) => Value::string(name),
            _ => self.value(node.inner()),
        };
        let (global, local) = match name {
            Value::Literal(Literal::String(name)) => match self.named_root(node, &name) {
                Root::Variable(local @ Base::Cv(_), _) => (self.code.name_operand(&name), local),
                Root::Variable(Base::This, _) => {
                    return self.error(Code::WriteContext, node, "Cannot use $this as global variable", &[]);
                }
                _ => return,
            },
            _ => {
                let name = Operand::Tmp(self.code.in_temporary(name));
                (
                    Operand::Tmp(self.code.produce(|result| I::Duplicate { result, value: Borrowed(name) })),
                    Base::Named(name),
                )
            }
        };
        let source = Operand::Tmp(self.make_reference(Place { base: Base::Global(global), path: Vec::new() }));
        self.code.emit(I::AssignRef { result: None, place: bare_place(local), source });
    }
}
