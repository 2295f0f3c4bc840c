//! Evaluating initialisers and default values.

use opline_bytecode::{Annotations, ConstArgument, ConstClass, ConstExpr, ConstItem, ConstOp, Magic};

use crate::access::ReadMode;
use crate::{Array, BinaryOp, Callee, Class, Engine, Function, Level, PhpResult, Str, Unit, Value, text};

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

    fn evaluate_tree(&mut self, expression: &ConstExpr, context: Context, mode: ReadMode) -> PhpResult<Value> {
        Ok(match expression {
            ConstExpr::Literal(literal) => self.literal(literal),
            ConstExpr::Magic(magic) => context.magic(*magic).into(),
            ConstExpr::Constant { name, fallback } => self.read_constant(name, *fallback)?.value,
            ConstExpr::ClassConstant { class, name } => {
                let class = self.evaluate_class(class, context)?;
                let name = self.evaluate(name, context)?;
                self.read_class_constant(class, &name, context.scope)?.0
            }
            ConstExpr::ClassName(class) => (&self.evaluate_class(class, context)?.name).into(),
            ConstExpr::Unary(op, operand) => {
                let operand = self.evaluate(operand, context)?;
                self.unary(*op, &operand)?
            }
            ConstExpr::Chain { first, rest } => {
                let is_coalesced = matches!(rest.first(), Some((ConstOp::Coalesce, _)));
                let mut left = self.evaluate_tree(first, context, ReadMode::quiet_if(is_coalesced))?;
                for (op, right) in rest {
                    left = self.evaluate_link(left, *op, right, context)?;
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
            ConstExpr::Dim { container, key } => {
                let container = self.evaluate_tree(container, context, mode)?;
                if container.as_object().is_some() {
                    return Err(self.error("Cannot use [] on objects in constant expression"));
                }
                let key = self.evaluate(key, context)?;
                self.read_dimension(&container, &key, mode)?
            }
            ConstExpr::Property { object, name, nullsafe } => {
                use crate::ObjectExt;
                let object = self.evaluate(object, context)?;
                if *nullsafe && object.is_null() {
                    return Ok(Value::NULL);
                }
                let name = self.evaluate(name, context)?;
                if object.as_object().is_some_and(|object| object.class().kind != crate::ClassKind::Enum) {
                    return Err(self.error("Fetching properties on non-enums in constant expressions is not allowed"));
                }
                self.read_property_of(&object, &name, context.scope, mode)?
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

    fn evaluate_link(&mut self, left: Value, op: ConstOp, right: &ConstExpr, context: Context) -> PhpResult<Value> {
        match op {
            ConstOp::And if !self.to_bool(&left)? => return Ok(Value::FALSE),
            ConstOp::Or if self.to_bool(&left)? => return Ok(Value::TRUE),
            ConstOp::Coalesce if !left.is_null() => return Ok(left),
            _ => {}
        }
        let right = self.evaluate(right, context)?;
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

    /// Reports that `subject` is deprecated, with what its `#[Deprecated]` says.
    pub fn report_deprecated(&mut self, subject: &[u8], annotations: &Annotations, context: Context) -> PhpResult<()> {
        let Some(arguments) = self.attribute_arguments(annotations, "Deprecated", context)? else { return Ok(()) };
        let mut message = text![subject, " is deprecated"];
        for (name, position, lead) in [("since", 1, " since "), ("message", 0, ", ")] {
            message.extend(self.attribute_text(&arguments, name, position, lead)?);
        }
        let level = if context.unit.extension().is_some() { Level::DEPRECATED } else { Level::USER_DEPRECATED };
        self.raise(level, &message)
    }

    /// An optional text argument of an attribute, after `lead`; nothing if it is absent or empty.
    pub(crate) fn attribute_text(
        &mut self,
        arguments: &Array,
        name: &str,
        position: i64,
        lead: &str,
    ) -> PhpResult<Vec<u8>> {
        let argument = arguments.get_named(name).or_else(|| arguments.get(position));
        let argument = argument.map(|argument| self.to_string(argument)).transpose()?;
        Ok(argument.filter(|text| !text.is_empty()).map(|text| text![lead, text]).unwrap_or_default())
    }
}
