//! Reading operands and writing results.

use opline_bytecode::{ClassRef, Cv, Name, Operand, Tmp};
use opline_runtime::access::ReadMode;
use opline_runtime::{Class, Object, ObjectExt, PhpResult, Str, Value, text, type_name};

use super::Executor;

impl Executor<'_> {
    /// The cell must not stay borrowed while PHP code runs.
    #[inline(always)]
    pub(super) fn cell(&mut self, slot: u32) -> &mut Value {
        // SAFETY: the verifier bounded the slot, and proved that a temporary is defined where it is read.
        unsafe { &mut *self.frame.cell(slot) }
    }

    #[inline(always)]
    pub(super) fn literal(&self, index: u32) -> &'static Value {
        &self.code.body.literals[index as usize]
    }

    pub(super) fn name(&self, name: Name) -> &'static Str {
        self.literal(name.0).as_string().expect("the verifier checks names")
    }

    #[inline(always)]
    pub(super) fn define(&mut self, result: Tmp, value: Value) {
        // SAFETY: the verifier bounded the slot, and proved that it holds nothing.
        unsafe { self.frame.cell(self.code.slot(result)).write(value) };
    }

    /// Where a result will be written later; null if there is none.
    pub(super) fn result_cell(&self, result: Option<Tmp>) -> *mut Value {
        result.map_or(std::ptr::null_mut(), |result| self.frame.cell(self.code.slot(result)))
    }

    #[inline(always)]
    pub(super) fn take(&mut self, temporary: Tmp) -> Value {
        self.cell(self.code.slot(temporary)).take()
    }

    #[cold]
    pub(super) fn undefined_variable(&mut self, variable: Cv) -> PhpResult<()> {
        self.engine.warn(text!["Undefined variable $", self.code.body.variables[variable.0 as usize]])
    }

    pub(super) fn this(&mut self) -> PhpResult<Object> {
        self.frame.this().ok_or_else(|| self.engine.error("Using $this when not in object context"))
    }

    /// Consumes an operand. The result is neither undefined nor a reference.
    #[inline(always)]
    pub(super) fn read(&mut self, operand: Operand) -> PhpResult<Value> {
        self.read_in(operand, ReadMode::Normal)
    }

    #[inline]
    pub(super) fn read_in(&mut self, operand: Operand, mode: ReadMode) -> PhpResult<Value> {
        match operand {
            Operand::Tmp(temporary) => Ok(self.take(temporary).into_dereferenced()),
            _ => self.peek(operand, mode),
        }
    }

    /// Like [`Self::read_in`], but a temporary stays live.
    #[inline]
    pub(super) fn peek(&mut self, operand: Operand, mode: ReadMode) -> PhpResult<Value> {
        match operand {
            Operand::Cv(variable) if !self.cell(variable.0).is_undefined() => Ok(self.cell(variable.0).dereferenced()),
            Operand::Cv(_) if mode == ReadMode::Quiet => Ok(Value::NULL),
            Operand::Cv(variable) => self.undefined_variable(variable).map(Value::from),
            Operand::Tmp(temporary) => Ok(self.cell(self.code.slot(temporary)).dereferenced()),
            Operand::Const(literal) => Ok(self.literal(literal.0).clone()),
            Operand::This => self.this().map(Value::from),
        }
    }

    pub(super) fn peek_exactly(&mut self, operand: Operand) -> PhpResult<Value> {
        match operand {
            Operand::Tmp(temporary) => Ok(self.cell(self.code.slot(temporary)).clone()),
            _ => self.read(operand),
        }
    }

    /// A reference in a temporary stays one.
    pub(super) fn read_keeping_reference(&mut self, operand: Operand) -> PhpResult<Value> {
        match operand {
            Operand::Tmp(temporary) => Ok(self.take(temporary)),
            _ => self.read(operand),
        }
    }

    pub(super) fn read_expecting_reference(&mut self, operand: Operand, verb: &str) -> PhpResult<Value> {
        let mut value = self.read_keeping_reference(operand)?;
        if !value.is_reference() {
            self.engine.notice(text!["Only variable references should be ", verb, " by reference"])?;
            value.make_reference();
        }
        Ok(value)
    }

    pub(super) fn read_string(&mut self, operand: Operand) -> PhpResult<Str> {
        self.read(operand)?.into_string().or_else(|value| self.engine.to_string(&value))
    }

    pub(super) fn class(&mut self, class: ClassRef) -> PhpResult<&'static Class> {
        let function = self.code.function;
        match class {
            ClassRef::Named(name) => self.engine.require_class(self.name(name)),
            ClassRef::SelfClass => self.engine.self_class(function.scope),
            ClassRef::Parent => self.engine.parent_class(function.scope),
            ClassRef::Static => self.engine.static_class(),
            ClassRef::Dynamic(operand) => self.read(operand).and_then(|value| self.engine.class_of_value(&value)),
            ClassRef::Anonymous(class) => self.engine.declare_class(function.unit, class),
        }
    }

    pub(super) fn class_name(&mut self, class: ClassRef) -> PhpResult<Str> {
        let keyword = match class {
            ClassRef::Dynamic(operand) => {
                let value = self.read(operand)?;
                let name = value.as_object().map(|object| object.class().name.clone());
                return name
                    .ok_or_else(|| self.engine.type_error(text!["Cannot use \"::class\" on ", type_name(&value)]));
            }
            ClassRef::Parent => "parent",
            ClassRef::Static => "static",
            _ => "self",
        };
        match self.code.function.scope {
            None => Err(self.engine.error(text!["Cannot use \"", keyword, "\" in the global scope"])),
            Some(scope) if class == ClassRef::Parent && scope.parent.is_none() => {
                Err(self.engine.error("Cannot use \"parent\" when current class scope has no parent"))
            }
            Some(_) => self.class(class).map(|class| class.name.clone()),
        }
    }

    /// A class that is not declared has no instances, so nothing is autoloaded.
    pub(super) fn is_instance(&mut self, value: &Value, class: ClassRef) -> PhpResult<bool> {
        let class = match class {
            ClassRef::Named(name) => self.engine.declared_class(self.name(name)),
            ClassRef::Dynamic(operand) => match self.read(operand)?.into_string() {
                Ok(name) => {
                    self.engine.relative_class(&name).transpose()?.or_else(|| self.engine.declared_class(&name))
                }
                Err(other) => Some(self.engine.class_of_value(&other)?),
            },
            _ => Some(self.class(class)?),
        };
        Ok(value.as_object().zip(class).is_some_and(|(object, class)| object.class().is_a(class)))
    }
}
