//! The settings of `php.ini`. Only those that differ from their defaults are stored.

use crate::{Engine, Level, NameMap, Str, heap, parse_quantity, text};

/// A setting that the engine or an extension declares.
pub struct Setting {
    pub name: &'static str,
    pub default: Option<&'static str>,
    /// PHP's `INI_*` mask: 1 for scripts, 2 for each folder, 4 for the system.
    pub access: u8,
    /// Checks and applies a new value; false refuses it.
    pub on_change: Option<fn(&mut Engine, &[u8]) -> bool>,
}

impl Setting {
    pub const fn new(name: &'static str, default: Option<&'static str>) -> Self {
        Self { name, default, access: 7, on_change: None }
    }

    pub const fn with_access(self, access: u8) -> Self {
        Self { access, ..self }
    }

    pub const fn on_change(self, on_change: fn(&mut Engine, &[u8]) -> bool) -> Self {
        Self { on_change: Some(on_change), ..self }
    }
}

#[derive(Default)]
pub(crate) struct Settings {
    at_startup: NameMap<Str>,
    changed: NameMap<Str>,
}

/// The settings that hot paths read, already parsed.
pub struct CoreSettings {
    pub error_reporting: i64,
    pub precision: i32,
    pub serialize_precision: i32,
    pub assertions: i64,
}

impl Default for CoreSettings {
    fn default() -> Self {
        Self { error_reporting: Level::ALL.0, precision: 14, serialize_precision: -1, assertions: 1 }
    }
}

const DEFAULT_MEMORY_LIMIT: usize = 128 << 20;

static CORE: &[Setting] = &[
    Setting::new("error_reporting", None).on_change(|engine, value| {
        engine.core.error_reporting = opline_scalar::string_to_int(value);
        true
    }),
    Setting::new("precision", Some("14")).on_change(|engine, value| set_precision(&mut engine.core.precision, value)),
    Setting::new("serialize_precision", Some("-1"))
        .on_change(|engine, value| set_precision(&mut engine.core.serialize_precision, value)),
    Setting::new("zend.assertions", Some("1")).on_change(|engine, value| {
        let level = parse_quantity(value);
        if engine.frame.is_some() && level != engine.core.assertions && (level < 0 || engine.core.assertions < 0) {
            return engine.warn("zend.assertions may be completely enabled or disabled only in php.ini").is_err();
        }
        engine.core.assertions = level;
        true
    }),
    Setting::new("zend.enable_gc", Some("1")).on_change(|engine, value| {
        engine.collector.set_enabled(parse_switch(value));
        true
    }),
    Setting::new("memory_limit", Some("128M")).on_change(set_memory_limit),
    Setting::new("max_memory_limit", Some("-1")).with_access(4),
    Setting::new("max_execution_time", Some("0")).on_change(|engine, value| {
        engine.time_limit.set(opline_scalar::string_to_int(value).max(0) as u64);
        true
    }),
    // A fiber's stack grows as it needs to, so the size is only checked.
    Setting::new("fiber.stack_size", None).on_change(|engine, value| {
        parse_quantity(value) >= 0 || engine.warn("fiber.stack_size must be a positive number").is_err()
    }),
    Setting::new("disable_functions", Some("")).with_access(4),
    Setting::new("error_log_mode", Some("0644")),
    Setting::new("ignore_repeated_errors", Some("0")),
    Setting::new("ignore_repeated_source", Some("0")),
    Setting::new("report_memleaks", Some("1")).on_change(|engine, value| {
        let message = b"Directive 'report_memleaks' is deprecated";
        parse_switch(value) || engine.raise_in_function(Level::DEPRECATED, b"", message).is_ok()
    }),
    Setting::new("display_errors", Some("1")),
    Setting::new("display_startup_errors", Some("1")),
    Setting::new("error_log", None),
    Setting::new("error_prepend_string", None),
    Setting::new("error_append_string", None),
    Setting::new("fatal_error_backtraces", Some("1")),
    Setting::new("html_errors", Some("0")),
    Setting::new("include_path", Some(".:")).on_change(|_, value| !value.is_empty()),
    Setting::new("log_errors", Some("0")),
    Setting::new("short_open_tag", Some("1")).with_access(6),
    Setting::new("zend.max_allowed_stack_size", Some("0")).with_access(4),
    Setting::new("zend.reserved_stack_size", Some("0")).with_access(4),
    Setting::new("zend.exception_ignore_args", Some("0")),
    Setting::new("zend.exception_string_param_max_len", Some("15"))
        .on_change(|_, value| (0..=1_000_000).contains(&opline_scalar::string_to_int(value))),
];

fn memory_size(value: &[u8]) -> usize {
    usize::try_from(parse_quantity(value)).unwrap_or(usize::MAX)
}

fn set_memory_limit(engine: &mut Engine, value: &[u8]) -> bool {
    // PHP takes memory from the system in chunks of this size.
    let (limit, used) = (memory_size(value), heap::memory_used().max(1).next_multiple_of(2 << 20));
    if limit < used {
        let usage = text!["(Current memory usage is ", used, " bytes)"];
        // What a handler throws waits in the engine.
        let _ = engine.warn(text!["Failed to set memory limit to ", limit, " bytes ", usage]);
        return false;
    }
    heap::set_memory_limit(limit);
    true
}

fn set_precision(precision: &mut i32, value: &[u8]) -> bool {
    let digits = opline_scalar::string_to_int(value);
    if digits >= -1 {
        *precision = digits.min(i32::MAX.into()) as i32;
    }
    digits >= -1
}

/// Reads a setting that is on or off.
pub fn parse_switch(value: &[u8]) -> bool {
    ["on", "yes", "true"].iter().any(|word| value.eq_ignore_ascii_case(word.as_bytes()))
        || opline_scalar::string_to_int(value) != 0
}

impl Engine {
    pub(crate) fn apply_default_settings(&mut self) {
        heap::set_memory_limit(DEFAULT_MEMORY_LIMIT);
        self.collector.set_enabled(true);
    }

    pub fn declared_settings(&self) -> impl Iterator<Item = &'static Setting> + use<> {
        CORE.iter().chain(self.extensions.iter().flat_map(|extension| extension.settings))
    }

    pub fn declared_setting(&self, name: &[u8]) -> Option<&'static Setting> {
        self.declared_settings().find(|setting| setting.name.as_bytes() == name)
    }

    /// The value in force; `None` for a setting that has none or is unknown.
    pub fn setting(&self, name: impl AsRef<[u8]>) -> Option<Str> {
        self.settings.changed.get(name.as_ref()).cloned().or_else(|| self.startup_setting(name.as_ref()))
    }

    /// A setting's value if it has been set to something other than empty. This does not search for its default.
    #[inline]
    pub fn changed_setting(&self, name: &str) -> Option<Str> {
        let Settings { changed, at_startup } = &self.settings;
        changed
            .get(name.as_bytes())
            .or_else(|| at_startup.get(name.as_bytes()))
            .filter(|value| !value.is_empty())
            .cloned()
    }

    pub fn startup_setting(&self, name: &[u8]) -> Option<Str> {
        self.settings.at_startup.get(name).cloned().or_else(|| self.declared_setting(name)?.default.map(Str::from))
    }

    /// What `php.ini` or the command line gave.
    pub fn configured_setting(&self, name: &[u8]) -> Option<Str> {
        self.settings.at_startup.get(name).cloned()
    }

    pub fn setting_is_on(&self, name: &str) -> bool {
        self.setting(name).is_some_and(|value| parse_switch(&value))
    }

    /// Sets a value from `php.ini` or the command line. An unknown name is kept, for `get_cfg_var`.
    pub fn configure(&mut self, name: &[u8], value: &[u8]) {
        let value = &self.capped(name, Str::new(value));
        if self.declared_setting(name).and_then(|setting| setting.on_change).is_none_or(|apply| apply(self, value)) {
            self.settings.at_startup.insert(Str::new(name), value.clone());
        }
        if name == b"max_memory_limit" {
            self.configure(b"memory_limit", &self.setting("memory_limit").unwrap_or_default());
        }
    }

    /// The value, or `max_memory_limit` if it is a memory limit above that.
    fn capped(&mut self, name: &[u8], value: Str) -> Str {
        let cap = self.changed_setting("max_memory_limit").filter(|_| name == b"memory_limit");
        let Some(cap) = cap.filter(|cap| memory_size(cap) < memory_size(&value)) else { return value };
        if memory_size(&value) != usize::MAX {
            let remedy = text!["Setting to max_memory_limit instead (currently: ", memory_size(&cap), " bytes)"];
            // What a handler throws waits in the engine.
            let _ = self.warn(text!["Failed to set memory_limit to ", memory_size(&value), " bytes. ", remedy]);
        }
        cap
    }

    pub(crate) fn is_function_disabled(&self, name: &[u8]) -> bool {
        let list = self.changed_setting("disable_functions");
        list.is_some_and(|list| list.split(|byte| b", ".contains(byte)).any(|listed| listed == name))
            && !matches!(name, b"exit" | b"die")
    }

    /// Sets a value as `ini_set` does, and tells whether it was accepted.
    pub fn change_setting(&mut self, name: &[u8], value: Str) -> bool {
        let value = self.capped(name, value);
        let accepted = self.declared_setting(name).is_some_and(|setting| {
            setting.access & 1 != 0 && setting.on_change.is_none_or(|apply| apply(self, &value))
        });
        if accepted {
            self.settings.changed.insert(Str::new(name), value);
        }
        accepted
    }

    pub fn restore_setting(&mut self, name: &[u8]) {
        match self.startup_setting(name) {
            Some(value) => drop(self.change_setting(name, value)),
            None if name == b"error_reporting" => self.core.error_reporting = Level::ALL.0,
            None => {}
        }
        self.settings.changed.swap_remove(name);
    }
}
