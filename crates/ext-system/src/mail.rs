//! Handing mail to `sendmail`.

use std::io::Write;
use std::process::Stdio;

use opline_ext_file::{escapeshellcmd, refuse_null_bytes, shell_command};
use opline_runtime::{Array, Engine, Key, PhpResult, Value, text, value_name};

/// The exit status for mail that has been queued.
const TEMPORARY_FAILURE: i32 = 75;

/// Whether a line break at this position continues the header on the next line.
fn is_fold(text: &[u8], at: usize) -> bool {
    let starts_fold = |at: usize| matches!(text[at..], [b'\r', b'\n', b' ' | b'\t', ..]);
    starts_fold(at) || at > 0 && starts_fold(at - 1)
}

/// Control characters become spaces, so that a value cannot add a header.
fn one_header(text: &[u8]) -> Vec<u8> {
    let text = text.trim_ascii_end();
    let is_kept = |at: usize| !text[at].is_ascii_control() || is_fold(text, at) || at > 0 && is_fold(text, at - 1);
    (0..text.len()).map(|at| if is_kept(at) { text[at] } else { b' ' }).collect()
}

fn header_line(engine: &mut Engine, name: &[u8], value: &[u8]) -> PhpResult<Vec<u8>> {
    if name.iter().any(|&byte| !byte.is_ascii_graphic() || byte == b':') {
        return Err(engine.value_error(text!["Header name \"", name, "\" contains invalid characters"]));
    }
    let problem =
        match (0..value.len()).find(|&at| b"\r\n\0".contains(&value[at]) && !is_fold(value, at)).map(|at| &value[at..])
        {
            None => return Ok(text![name, ": ", value]),
            Some([b'\r', b'\n', ..]) => "CRLF characters that are used as a line separator and are",
            Some([b'\r', ..]) => "CR character that is",
            Some([b'\n', ..]) => "LF character that is",
            Some(_) => "NULL character that is",
        };
    Err(engine.value_error(text!["Header \"", name, "\" contains ", problem, " not allowed in the header"]))
}

fn join_headers(engine: &mut Engine, headers: &Array) -> PhpResult<Vec<u8>> {
    let mut lines = Vec::new();
    for (name, value) in headers {
        let (Key::String(name), value) = (name, value.dereferenced()) else {
            return Err(engine.type_error(text!["Header name cannot be numeric, ", name.to_str(), " given"]));
        };
        if let Some(reserved) =
            ["To", "Subject"].into_iter().find(|reserved| name.eq_ignore_ascii_case(reserved.as_bytes()))
        {
            return Err(engine.value_error(text![
                "The additional headers cannot contain the \"",
                reserved,
                "\" header"
            ]));
        }
        let rule = if value.as_array().is_some() {
            "only contain values of type string, "
        } else {
            "be of type array|string, "
        };
        for value in
            value.clone().into_array().unwrap_or_else(|only| Array::from_iter([only])).values().map(Value::dereferenced)
        {
            let text = value.as_string().ok_or_else(|| {
                engine.type_error(text!["Header \"", name, "\" must ", rule, value_name(&value), " given"])
            })?;
            lines.push(header_line(engine, name, text)?);
        }
    }
    Ok(lines.join(&b"\r\n"[..]))
}

pub(crate) fn mail(
    engine: &mut Engine,
    to: &[u8],
    subject: &[u8],
    message: &[u8],
    headers: &Value,
    parameters: &[u8],
) -> PhpResult<bool> {
    let written = headers.as_string().map_or(&b""[..], |headers| headers.trim_ascii_end());
    (1..)
        .zip([to, subject, message, written, parameters])
        .try_for_each(|(number, text)| refuse_null_bytes(engine, number, text))?;
    let mut headers =
        headers.as_array().map_or_else(|| Ok(written.to_vec()), |headers| join_headers(engine, headers))?;
    if !headers.is_empty() {
        if headers.split(|&byte| byte == b'\n').any(|line| line.trim_ascii().is_empty()) {
            return engine
                .function_warning("Multiple or malformed newlines found in additional_header")
                .map(|()| false);
        }
        headers.extend(b"\r\n");
    }
    let forced = engine.changed_setting("mail.force_extra_parameters");
    let line = text![
        engine.setting("sendmail_path").unwrap_or_default(),
        " ",
        escapeshellcmd(engine, forced.as_deref().unwrap_or(parameters))?
    ];
    let letter =
        text!["To: ", one_header(to), "\r\nSubject: ", one_header(subject), "\r\n", headers, "\r\n", message, "\r\n"];
    engine.flush_output();
    let status = shell_command(engine, &line).stdin(Stdio::piped()).spawn().and_then(|mut child| {
        // The exit status tells whether it mattered that the program did not read everything.
        let _ = child.stdin.take().map(|mut input| input.write_all(&letter));
        child.wait()
    });
    Ok(status.is_ok_and(|status| matches!(status.code(), Some(0 | TEMPORARY_FAILURE))))
}
