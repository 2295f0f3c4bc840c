//! Response headers. They are checked as PHP checks them, and only the status code and the content type are kept.

use opline_runtime::builtin::Arguments;
use opline_runtime::{Array, Callee, Engine, Key, PhpResult, Reference, Value, is_true, text};

/// The end of the year 9999.
const LATEST_EXPIRY: i64 = 253_402_300_799;

#[derive(Default)]
struct Response {
    code: Option<i64>,
    has_status_line: bool,
    content_type: Option<Vec<u8>>,
}

/// What the program has set, if it has.
pub fn content_type(engine: &mut Engine) -> Option<Vec<u8>> {
    engine.state::<Response>().content_type.clone()
}

/// Warns if it is too late for headers.
fn are_open(engine: &mut Engine) -> PhpResult<bool> {
    let Some((file, line)) = engine.output.started_at.clone() else { return Ok(true) };
    engine
        .warn(text![
            "Cannot modify header information - headers already sent by (output started at ",
            file,
            ":",
            line,
            ")"
        ])
        .map(|()| false)
}

pub(crate) fn header(engine: &mut Engine, line: &[u8], _replaces: bool, code: i64) -> PhpResult<()> {
    let line = line.trim_ascii_end();
    if !are_open(engine)? || line.is_empty() {
        return Ok(());
    }
    match line.iter().find(|byte| b"\r\n\0".contains(byte)) {
        Some(0) => return engine.warn("Header may not contain NUL bytes"),
        Some(_) => return engine.warn("Header may not contain more than a single header, new line detected"),
        None => {}
    }
    let (lower, response) = (line.to_ascii_lowercase(), engine.state::<Response>());
    if lower.starts_with(b"http/") {
        let written = line.split(|&byte| byte == b' ').filter(|word| !word.is_empty()).nth(1);
        (response.code, response.has_status_line) = (Some(written.map_or(200, opline_scalar::string_to_int)), true);
    } else if let Some(value) = lower.strip_prefix(b"content-type:") {
        response.content_type = Some(value.trim_ascii().to_vec());
    } else if lower.starts_with(b"location:") && !matches!(response.code, Some(201 | 300..400)) {
        response.code = Some(302);
    } else if lower.starts_with(b"www-authenticate:") {
        response.code = Some(401);
    }
    response.code = (code != 0).then_some(code).or(response.code);
    Ok(())
}

pub(crate) fn header_remove(engine: &mut Engine, name: Option<&[u8]>) -> PhpResult<()> {
    if are_open(engine)? && name.is_some_and(|name| name.contains(&b':')) {
        engine.warn("Header to delete may not contain colon.")?;
    }
    Ok(())
}

/// Always empty on a command line, as in PHP.
pub(crate) fn headers_list() -> Array {
    Array::new()
}

pub(crate) fn headers_sent(engine: &mut Engine, file: Option<&Reference>, line: Option<&Reference>) -> PhpResult<bool> {
    let start = engine.output.started_at.clone();
    let (name, number) = start.clone().unwrap_or_default();
    line.map(|line| engine.assign_reference(line, number)).transpose()?;
    file.map(|file| engine.assign_reference(file, name)).transpose()?;
    Ok(start.is_some())
}

pub(crate) fn header_register_callback(engine: &mut Engine, callback: Callee) -> bool {
    engine.output.before_start = engine.output.started_at.is_none().then_some(callback);
    true
}

pub(crate) fn http_response_code(engine: &mut Engine, code: i64) -> PhpResult<Value> {
    if code == 0 {
        return Ok(engine.state::<Response>().code.map_or(Value::FALSE, Value::from));
    }
    if let Some((file, line)) = engine.output.started_at.clone() {
        let complaint =
            text!["Cannot set response code - headers already sent (output started at ", file, ":", line, ")"];
        return engine.function_warning(complaint).map(|()| Value::FALSE);
    }
    if engine.state::<Response>().has_status_line {
        engine.function_warning("Calling http_response_code() after header('HTTP/...') has no effect")?;
    }
    Ok(engine.state::<Response>().code.replace(code).map_or(Value::TRUE, Value::from))
}

fn cookie_options(engine: &mut Engine, function: &str, arguments: &Arguments) -> PhpResult<Array> {
    let given = arguments.parameters();
    let Some(options) = given[2].as_array() else {
        return Ok(crate::record([
            ("expires", given[2].clone()),
            ("path", given[3].clone()),
            ("domain", given[4].clone()),
        ]));
    };
    if arguments.count() != 3 {
        let complaint = "(): Expects exactly 3 arguments when argument #3 ($expires_or_options) is an array";
        return Err(engine.throw("ArgumentCountError", text![function, complaint]));
    }
    let mut known = Array::new();
    for (name, value) in options {
        let Key::String(name) = name else {
            return Err(engine.value_error(text![function, "(): option array cannot have numeric keys"]));
        };
        match name.to_ascii_lowercase().as_slice() {
            name @ (b"expires" | b"path" | b"domain" | b"secure" | b"httponly" | b"samesite" | b"partitioned") => {
                known.set_named(name, value.dereferenced())
            }
            _ => return Err(engine.value_error(text![function, "(): option \"", name, "\" is invalid"])),
        }
    }
    Ok(known)
}

/// `raw_value` is the value if it is sent without encoding.
fn set_cookie(
    engine: &mut Engine,
    function: &str,
    arguments: &Arguments,
    name: &[u8],
    raw_value: &[u8],
) -> PhpResult<bool> {
    const FORBIDDEN: &str = r#"",", ";", " ", "\t", "\r", "\n", "\013", or "\014""#;
    let has_separator = |text: &[u8]| text.iter().any(|byte| b",; \t\r\n\x0b\x0c".contains(byte));
    let options = cookie_options(engine, function, arguments)?;
    if name.is_empty() {
        return Err(engine.argument_value_error(1, "must not be empty"));
    } else if has_separator(name) || name.contains(&b'=') {
        return Err(engine.argument_value_error(1, text!["cannot contain \"=\", ", FORBIDDEN]));
    } else if has_separator(raw_value) {
        return Err(engine.argument_value_error(2, text!["cannot contain ", FORBIDDEN]));
    }
    let option = |name| options.get_named(name).unwrap_or(const { &Value::NULL });
    for name in ["path", "domain"] {
        if has_separator(&engine.to_string(option(name))?) {
            return Err(engine.value_error(text![function, "(): \"", name, "\" option cannot contain ", FORBIDDEN]));
        }
    }
    if engine.to_int(option("expires"))? > LATEST_EXPIRY {
        return Err(engine.value_error(text![function, "(): \"expires\" option cannot have a year greater than 9999"]));
    } else if is_true(option("partitioned")) && !is_true(option("secure")) {
        return Err(
            engine.value_error(text![function, "(): \"partitioned\" option cannot be used without \"secure\" option"])
        );
    }
    are_open(engine)
}

pub(crate) fn setcookie(engine: &mut Engine, arguments: Arguments, name: &[u8]) -> PhpResult<bool> {
    set_cookie(engine, "setcookie", &arguments, name, b"")
}

pub(crate) fn setrawcookie(engine: &mut Engine, arguments: Arguments, name: &[u8], value: &[u8]) -> PhpResult<bool> {
    set_cookie(engine, "setrawcookie", &arguments, name, value)
}

/// A closed pipe ends the program, so while it runs the connection is whole.
pub(crate) fn connection_aborted() -> i64 {
    0
}

pub(crate) fn connection_status() -> i64 {
    0
}

pub(crate) fn ignore_user_abort(engine: &mut Engine, enable: Option<bool>) -> i64 {
    let earlier = engine.setting_is_on("ignore_user_abort");
    enable.map(|enable| engine.change_setting(b"ignore_user_abort", if enable { "1" } else { "0" }.into()));
    earlier.into()
}

pub(crate) fn is_uploaded_file(engine: &mut Engine, path: &[u8]) -> PhpResult<bool> {
    opline_ext_file::refuse_null_bytes(engine, 1, path).map(|()| false)
}

pub(crate) fn move_uploaded_file(engine: &mut Engine, _from: &[u8], to: &[u8]) -> PhpResult<bool> {
    opline_ext_file::refuse_null_bytes(engine, 2, to).map(|()| false)
}
