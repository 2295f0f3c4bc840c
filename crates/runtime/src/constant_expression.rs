//! Evaluating initialisers and default values.

use opline_bytecode::{Annotations, ConstArgument, ConstClass, ConstExpr, ConstItem, ConstOp, Magic};

use crate::access::ReadMode;
use crate::{Array, BinaryOp, Callee, Class, Engine, FrameFlags, Function, PhpResult, Str, Unit, Value, text};

/// Where an expression is written.
#[derive(Clone, Copy)]
pub struct Context {
    pub unit: &'static Unit,
    pub scope: Option<&'static Class>,
    pub function: Option<&'static Function>,
}

impl Context {
    pub fn new(unit: &'static Unit, scope: Option<&'static Class>) -> Self {
        Self { unit, scope, function: None }
    }

    pub fn of(function: &'static Function) -> Self {
        Self { unit: function.unit, scope: function.scope, function: Some(function) }
    }

    pub fn magic(self, magic: Magic) -> Str {
        let path = &self.unit.path;
        match (magic, self.function) {
            (Magic::File, _) => path.clone(),
            (Magic::Dir, _) => match memchr::memrchr(b'/', path) {
                Some(slash) => path.slice(0..slash.max(1)),
                None => std::env::current_dir().unwrap_or_default().as_os_str().as_encoded_bytes().into(),
            },
            (Magic::Class, _) => self.scope.map(|scope| scope.name.clone()).unwrap_or_default(),
            (Magic::Method, Some(function @ Function { scope: Some(scope), .. })) if !function.is_closure() => {
                text![scope.name, "::", function.name].into()
            }
            (Magic::Function | Magic::Method, function) => {
                function.map(|function| function.name.clone()).unwrap_or_default()
            }
        }
    }
}

impl Engine {
    pub fn evaluate(&mut self, expression: &ConstExpr, context: Context) -> PhpResult<Value> {
        match expression {
            ConstExpr::Literal(literal) => Ok(self.literal(literal)),
            _ => self.descend(|engine| engine.evaluate_tree(expression, context, ReadMode::Normal)),
        }
    }

    /// Evaluates the initialiser of a class member that is declared on `line`.
    pub(crate) fn evaluate_member(&mut self, expression: &ConstExpr, context: Context, line: u32) -> PhpResult<Value> {
        if matches!(expression, ConstExpr::Literal(_) | ConstExpr::Constant { .. }) {
            return self.evaluate(expression, context);
        }
        let flags = FrameFlags::STAND_IN | FrameFlags::INITIALIZER;
        self.standing_in(context, line, flags, |engine| engine.evaluate(expression, context))
    }

    /// A chain of elements and properties; `None` if a `?->` cut it short.
    fn evaluate_access(
        &mut self,
        expression: &ConstExpr,
        context: Context,
        mode: ReadMode,
    ) -> PhpResult<Option<Value>> {
        let (ConstExpr::Dim { container, key } | ConstExpr::Property { object: container, name: key, .. }) = expression
        else {
            return self.evaluate_tree(expression, context, mode).map(Some);
        };
        let container = self.descend(|engine| engine.evaluate_access(container, context, mode))?;
        let is_nullsafe = matches!(expression, ConstExpr::Property { nullsafe: true, .. });
        let Some(container) = container.filter(|container| !(is_nullsafe && container.is_null())) else {
            return Ok(None);
        };
        if matches!(expression, ConstExpr::Dim { .. }) {
            if container.as_object().is_some() {
                return Err(self.error("Cannot use [] on objects in constant expression"));
            }
            let key = self.evaluate(key, context)?;
            return self.read_dimension(&container, &key, mode).map(Some);
        }
        let name = self.evaluate(key, context).and_then(|name| self.to_string(&name))?;
        if container.as_object().is_some_and(|object| crate::ObjectExt::class(object).kind != crate::ClassKind::Enum) {
            return Err(self.error("Fetching properties on non-enums in constant expressions is not allowed"));
        }
        self.read_property_of(&container, &name.into(), context.scope, mode).map(Some)
    }

    fn evaluate_tree(&mut self, expression: &ConstExpr, context: Context, mode: ReadMode) -> PhpResult<Value> {
        Ok(match expression {
            ConstExpr::Literal(literal) => self.literal(literal),
            ConstExpr::Magic(magic) => context.magic(*magic).into(),
            ConstExpr::Constant { name, fallback } => self.read_constant(name, *fallback)?.value,
            ConstExpr::ClassConstant { class, name } => {
                let written: &[u8] = match class {
                    ConstClass::Named(name) => name,
                    ConstClass::SelfClass => b"self",
                    ConstClass::Parent => b"parent",
                };
                let class = self.evaluate_class(class, context)?;
                let name = self.evaluate(name, context)?;
                self.read_class_constant_as(class, Some(written), &name, context.scope)?.0
            }
            ConstExpr::ClassName(class) if context.scope.is_none() && !matches!(class, ConstClass::Named(_)) => {
                let keyword = if *class == ConstClass::Parent { "parent" } else { "self" };
                return Err(self.error(text!["Cannot use \"", keyword, "\" when no class scope is active"]));
            }
            ConstExpr::ClassName(class) => (&self.evaluate_class(class, context)?.name).into(),
            ConstExpr::Unary(op, operand) => {
                let operand = self.evaluate(operand, context)?;
                self.unary(*op, &operand)?
            }
            ConstExpr::Chain { first, rest } => {
                let is_coalesced = |index: usize| matches!(rest.get(index), Some((ConstOp::Coalesce, _)));
                let mut left = self.evaluate_tree(first, context, ReadMode::quiet_if(is_coalesced(0)))?;
                for (index, (op, right)) in rest.iter().enumerate() {
                    let mode = ReadMode::quiet_if(is_coalesced(index) && is_coalesced(index + 1));
                    left = self.evaluate_link(left, *op, right, context, mode)?;
                }
                left
            }
            ConstExpr::Conditional { condition, then, otherwise } => {
                let condition = self.evaluate(condition, context)?;
                match (self.to_bool(&condition)?, then) {
                    (true, None) => condition,
                    (true, Some(then)) => self.evaluate(then, context)?,
                    (false, _) => self.evaluate(otherwise, context)?,
                }
            }
            ConstExpr::Array(items) => self.evaluate_array(items, context)?.into(),
            ConstExpr::Dim { .. } | ConstExpr::Property { .. } => {
                self.evaluate_access(expression, context, mode)?.into()
            }
            ConstExpr::New { class, arguments } => {
                let class = self.evaluate_class(class, context)?;
                let object = self.instantiate(class)?;
                let arguments = self.evaluate_arguments(arguments, context)?;
                self.construct(&object, context.scope, &arguments)?;
                object.into()
            }
            ConstExpr::Closure(id) => {
                let function = self.closure_function(context.unit, *id, context.scope, context.function);
                self.new_closure(Callee { called_class: context.scope, ..Callee::of(function) }, Vec::new()).into()
            }
            ConstExpr::FunctionCallable { name, fallback } => {
                let function = self.require_function(name, *fallback)?;
                self.closure_from(Callee::of(function)).into()
            }
            ConstExpr::MethodCallable { class, name } => {
                let class = self.evaluate_class(class, context)?;
                let callee = self.static_method_callee(class, &Str::new(name), context.scope, None)?;
                if callee.magic_name.is_some() {
                    return Err(self.error("Creating a callable for the magic __callStatic() method is not supported in constant expressions"));
                }
                self.closure_from(callee).into()
            }
        })
    }

    fn evaluate_link(
        &mut self,
        left: Value,
        op: ConstOp,
        right: &ConstExpr,
        context: Context,
        mode: ReadMode,
    ) -> PhpResult<Value> {
        match op {
            ConstOp::And if !self.to_bool(&left)? => return Ok(Value::FALSE),
            ConstOp::Or if self.to_bool(&left)? => return Ok(Value::TRUE),
            ConstOp::Coalesce if !left.is_null() => return Ok(left),
            _ => {}
        }
        let right = self.descend(|engine| engine.evaluate_tree(right, context, mode))?;
        match op {
            ConstOp::Binary(op) => self.binary(op, &left, &right),
            ConstOp::Greater => self.binary(BinaryOp::Less, &right, &left),
            ConstOp::GreaterOrEqual => self.binary(BinaryOp::LessOrEqual, &right, &left),
            ConstOp::And | ConstOp::Or => self.to_bool(&right).map(Value::from),
            ConstOp::Coalesce => Ok(right),
        }
    }

    fn evaluate_array(&mut self, items: &[ConstItem], context: Context) -> PhpResult<Array> {
        let mut array = Array::with_capacity(items.len());
        for item in items {
            match item {
                ConstItem::Value(value) => {
                    let value = self.evaluate(value, context)?;
                    self.add_element(&mut array, None, value)?;
                }
                ConstItem::Keyed(key, value) => {
                    let (key, value) = (self.evaluate(key, context)?, self.evaluate(value, context)?);
                    self.add_element(&mut array, Some(&key), value)?;
                }
                ConstItem::Spread(source) => {
                    let source = self.evaluate(source, context)?;
                    if source.as_array().is_none() {
                        return Err(self.error("Only arrays can be unpacked in constant expression"));
                    }
                    self.add_spread(&mut array, &source)?;
                }
            }
        }
        Ok(array)
    }

    /// Positional arguments get int keys, and named ones their names.
    pub fn evaluate_arguments(&mut self, arguments: &[ConstArgument], context: Context) -> PhpResult<Array> {
        let mut values = Array::with_capacity(arguments.len());
        for argument in arguments {
            let value = self.evaluate(&argument.value, context)?;
            match &argument.name {
                Some(name) if values.get_named(&**name).is_some() => return Err(self.named_argument_repeated(name)),
                Some(name) => values.set_named(&**name, value),
                None => drop(values.push(value)),
            }
        }
        Ok(values)
    }

    fn evaluate_class(&mut self, class: &ConstClass, context: Context) -> PhpResult<&'static Class> {
        match class {
            ConstClass::Named(name) => self.require_class(name),
            ConstClass::SelfClass => self.self_class(context.scope),
            ConstClass::Parent => self.parent_class(context.scope),
        }
    }

    /// The arguments of the attribute with this name, if there is one.
    pub fn attribute_arguments(
        &mut self,
        annotations: &Annotations,
        name: &str,
        context: Context,
    ) -> PhpResult<Option<Array>> {
        let attribute =
            annotations.attributes.iter().find(|attribute| attribute.name.eq_ignore_ascii_case(name.as_bytes()));
        attribute.map(|attribute| self.evaluate_arguments(&attribute.arguments, context)).transpose()
    }
}
