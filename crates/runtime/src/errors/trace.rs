//! Stack traces, as arrays and as text.

use crate::{Array, ClassKind, Engine, Frame, FrameFlags, Key, ObjectExt, PhpResult, Value, View, text};

#[derive(Clone, Copy, Default)]
pub struct TraceOptions {
    /// Leaves out this many of the innermost calls.
    pub skip: usize,
    /// Zero for none.
    pub limit: usize,
    pub with_arguments: bool,
    pub with_objects: bool,
}

impl Engine {
    pub fn backtrace(&mut self, options: TraceOptions) -> Array {
        let place = |frame: Frame| (frame.function().unit.path.clone(), frame.line());
        let is_shown = |frame: &Frame| match frame.flags() {
            flags if flags.contains(FrameFlags::INITIALIZER) => {
                Some(*frame) == self.frame && frame.visible_caller().map(place) != Some(place(*frame))
            }
            flags if flags.contains(FrameFlags::SCRIPT) => frame.caller().is_some(),
            flags => !flags.contains(FrameFlags::STAND_IN) && !frame.is_intrinsic(),
        };
        let calls = self.frames().filter(is_shown);
        let calls = calls.skip(options.skip).take(if options.limit == 0 { usize::MAX } else { options.limit });
        calls.collect::<Vec<_>>().into_iter().map(|frame| self.trace_entry(frame, options)).collect()
    }

    pub fn trace_entry(&mut self, frame: Frame, options: TraceOptions) -> Array {
        let mut entry = Array::table_with_capacity(6);
        let mut set =
            |engine: &mut Self, key: &str, value: Value| entry.set(Key::String(&engine.intern(key.as_bytes())), value);
        if let Some(caller) = frame.visible_caller().filter(|caller| !caller.function().is_builtin()) {
            set(self, "file", (&caller.function().unit.path).into());
            set(self, "line", caller.line().into());
        }
        let function = frame.function();
        if frame.has(FrameFlags::INITIALIZER) {
            set(self, "function", "[constant expression]".into());
            return entry;
        }
        if let Some(keyword) = frame.include_keyword() {
            if keyword != "eval"
                && options.with_arguments
                && options.skip + usize::from(Some(frame) != self.user_frame()) > 0
            {
                set(self, "args", Array::from_iter([&function.unit.path]).into());
            }
            set(self, "function", keyword.into());
            return entry;
        }
        set(self, "function", (&function.name).into());
        let this = frame.this();
        if let Some(class) = function.scope.or(this.as_ref().map(ObjectExt::class)) {
            set(self, "class", (&class.name).into());
            if let Some(this) = this.as_ref().filter(|_| options.with_objects) {
                set(self, "object", this.into());
            }
            let operator = self.intern(if this.is_some() { b"->" } else { b"::" });
            set(self, "type", operator.into());
        }
        if options.with_arguments {
            let mut arguments = frame.arguments();
            let named = frame.extra_named_arguments().unwrap_or_default();
            named.iter().for_each(|(name, value)| arguments.set(name, value.dereferenced()));
            self.hide_sensitive_arguments(frame, &mut arguments);
            set(self, "args", arguments.into());
        }
        entry
    }

    fn hide_sensitive_arguments(&mut self, frame: Frame, arguments: &mut Array) {
        for position in 0..arguments.end_position() {
            let Some(parameter) = frame.function().parameter_for(position) else { return };
            let attributes = &parameter.declared.annotations.attributes;
            if attributes.iter().any(|attribute| attribute.name.eq_ignore_ascii_case(b"SensitiveParameter"))
                && let (Ok(wrapper), Some(argument)) =
                    (self.new_builtin_object("SensitiveParameterValue"), arguments.value_at_mut(position))
            {
                wrapper.replace_slot(0, argument.replace((&wrapper).into()));
            }
        }
    }

    /// The text of `getTraceAsString`, or without `with_main`, of `debug_print_backtrace`.
    pub fn describe_trace(&mut self, trace: &Array, with_main: bool) -> PhpResult<Vec<u8>> {
        let mut out = Vec::new();
        let mut number = 0_usize;
        for (index, entry) in trace {
            let entry = entry.plain();
            let Some(entry) = entry.as_array() else {
                self.warn(text!["Expected array for frame ", index.to_str()])?;
                continue;
            };
            out.extend(text!["#", number, " "]);
            number += 1;
            match entry.get_named("file").map(Value::as_string) {
                Some(Some(file)) => {
                    out.extend(text![file, "(", entry.get_named("line").and_then(Value::as_int).unwrap_or(0), "): "]);
                }
                Some(None) => out.extend(self.warn("File name is not a string").map(|()| b"[unknown file]: ")?),
                None => out.extend(b"[internal function]: "),
            }
            for part in ["class", "type", "function"] {
                match entry.get_named(part).map(Value::as_string) {
                    Some(Some(name)) => out.extend(name.iter().take_while(|&&byte| byte != 0)),
                    Some(None) => {
                        out.extend(self.warn(text!["Value for ", part, " is not a string"]).map(|()| b"[unknown]")?)
                    }
                    None => {}
                }
            }
            let arguments = entry.get_named("args").and_then(Value::as_array).into_iter().flatten();
            let arguments = arguments.map(|(key, argument)| match key {
                Key::String(name) => text![name, ": ", self.describe_value(argument)],
                Key::Int(_) => self.describe_value(argument),
            });
            out.extend(text!["(", arguments.collect::<Vec<_>>().join(&b", "[..]), ")\n"]);
        }
        if with_main {
            out.extend(text!["#", number, " {main}"]);
        }
        Ok(out)
    }

    /// A value as traces and `UnhandledMatchError` abbreviate it.
    pub fn describe_value(&self, value: &Value) -> Vec<u8> {
        match value.view() {
            View::Undefined | View::Null => "NULL".into(),
            View::Bool(_) => text![crate::value_name(value)],
            View::Int(int) => text![int],
            View::Float(float) => {
                let digits = text![float];
                let is_whole = digits.iter().all(|byte| byte.is_ascii_digit() || *byte == b'-');
                text![digits, if is_whole { ".0" } else { "" }]
            }
            View::String(string) => {
                let limit = self.setting("zend.exception_string_param_max_len").unwrap_or_default();
                let shown = &string[..string.len().min(opline_scalar::string_to_int(&limit) as usize)];
                let escaped: Vec<u8> = shown.iter().flat_map(|&byte| escape_byte(byte)).collect();
                text!["'", escaped, if shown.len() < string.len() { "...'" } else { "'" }]
            }
            View::Array(_) => "Array".into(),
            View::Resource(resource) => text!["Resource id #", resource.id()],
            View::Object(object) if object.class().kind == ClassKind::Enum => {
                text![object.class(), "::", object.slot(0).into_string().unwrap_or_default()]
            }
            View::Object(object) => text!["Object(", object.class(), ")"],
            View::Reference(reference) => self.describe_value(&reference.get()),
        }
    }
}

/// A byte as traces show it.
pub fn escape_byte(byte: u8) -> Vec<u8> {
    match b"\n\r\t\x0c\x0b\\\x1b".iter().position(|&special| special == byte) {
        Some(position) => vec![b'\\', b"nrtfv\\e"[position]],
        None if (32..127).contains(&byte) => vec![byte],
        None => format!("\\x{byte:02X}").into_bytes(),
    }
}
