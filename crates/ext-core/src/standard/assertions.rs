//! `assert`, and its deprecated options.

use opline_runtime::{Engine, Level, PhpResult, Str, Value, is_true, text};

/// The callback that `assert_options` set, which takes the place of the setting `assert.callback`.
#[derive(Default)]
pub(crate) struct AssertionCallback(pub(crate) Option<Value>);

fn callback(engine: &mut Engine) -> Value {
    let given = engine.state::<AssertionCallback>().0.clone();
    given.unwrap_or_else(|| engine.setting("assert.callback").filter(|name| !name.is_empty()).into())
}

pub(crate) fn assert(engine: &mut Engine, assertion: &Value, description: &Value) -> PhpResult<bool> {
    if is_true(assertion) || !engine.setting_is_on("assert.active") {
        return Ok(true);
    }
    if let Some(exception) = description.as_object() {
        return Err(engine.throw_object(exception.clone()));
    }
    let (description, callback) = (description.as_string(), callback(engine));
    if !callback.is_null() {
        let (callee, (file, line)) = (engine.require_callable(&callback)?, engine.location());
        let mut arguments = vec![file.into(), line.into(), Value::NULL];
        arguments.extend(description.map(Value::from));
        engine.call_with(&callee, &mut arguments)?;
    }
    let bails = engine.setting_is_on("assert.bail");
    if engine.setting_is_on("assert.exception") {
        let thrown = engine.throw("AssertionError", description.map_or(&b"assert(false)"[..], |text| text));
        if !bails {
            return Err(thrown);
        }
        let exception = engine.catch_exception()?;
        let uncaught = text!["Uncaught ", engine.to_string(&exception.into())?, "\n  thrown"];
        engine.raise(Level::WARNING, &uncaught)?;
    } else if engine.setting_is_on("assert.warning") {
        engine
            .function_warning(description.map_or_else(|| text!["Assertion failed"], |text| text![text, " failed"]))?;
    }
    if bails { Err(engine.exit(engine.exit_status)) } else { Ok(false) }
}

pub(crate) fn assert_options(engine: &mut Engine, option: i64, value: Option<&Value>) -> PhpResult<Value> {
    let name = match option {
        1 => "assert.active",
        2 => {
            let earlier = callback(engine);
            if let Some(value) = value {
                engine.state::<AssertionCallback>().0 = Some(value.clone());
            }
            return Ok(earlier);
        }
        3 => "assert.bail",
        4 => "assert.warning",
        5 => "assert.exception",
        _ => return Err(engine.argument_value_error(1, "must be an ASSERT_* constant")),
    };
    let earlier = i64::from(engine.setting_is_on(name));
    if let Some(value) = value {
        let value: Str = engine.to_string(value)?;
        engine.change_setting(name.as_bytes(), value);
    }
    Ok(earlier.into())
}
