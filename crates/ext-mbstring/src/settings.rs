//! The language, the default encodings and the substitute character.

use opline_runtime::{Array, Engine, Level, PhpResult, Setting, Str, Value, text};

use crate::codec::Substitute;
use crate::encoding::{ENCODINGS, Encoding, UTF8, split_names};

pub(crate) struct Language {
    /// The proper one first.
    names: &'static [&'static str],
    /// The charset, and the transfer encodings of headers and of the body.
    pub mail: [&'static str; 3],
    detected: &'static str,
}

const fn language(names: &'static [&'static str], mail: [&'static str; 3], detected: &'static str) -> Language {
    Language { names, mail, detected }
}

const QUOTED: &str = "Quoted-Printable";
static LANGUAGES: &[Language] = &[
    language(&["neutral"], ["UTF-8", "BASE64", "BASE64"], "ASCII,UTF-8"),
    language(&["uni", "universal"], ["UTF-8", "BASE64", "BASE64"], "ASCII,UTF-8"),
    language(&["English", "en"], ["ISO-8859-1", QUOTED, "8bit"], "ASCII,UTF-8"),
    language(&["German", "de", "Deutsch"], ["ISO-8859-15", QUOTED, "8bit"], "ASCII,UTF-8"),
    language(&["Japanese", "ja"], ["ISO-2022-JP", "BASE64", "7bit"], "ASCII,JIS,UTF-8,EUC-JP,SJIS"),
    language(&["Korean", "ko"], ["ISO-2022-KR", "BASE64", "7bit"], "ASCII,UTF-8,EUC-KR,UHC"),
    language(&["Russian", "ru"], ["KOI8-R", QUOTED, "8bit"], "ASCII,UTF-8,KOI8-R,Windows-1251,CP866"),
    language(&["Simplified Chinese", "zh-cn"], ["HZ", "BASE64", "7bit"], "ASCII,UTF-8,EUC-CN,CP936"),
    language(&["Traditional Chinese", "zh-tw"], ["BIG-5", "BASE64", "8bit"], "ASCII,UTF-8,EUC-TW,BIG-5"),
    language(&["Armenian", "hy"], ["ArmSCII-8", QUOTED, "8bit"], "ASCII,UTF-8,ArmSCII-8"),
    language(&["Turkish", "tr"], ["ISO-8859-9", QUOTED, "8bit"], "ASCII,UTF-8,Windows-1254,ISO-8859-9"),
    language(&["Ukrainian", "ua"], ["KOI8-U", QUOTED, "8bit"], "ASCII,UTF-8,KOI8-U"),
];

impl Language {
    pub fn detect_order(&self) -> Vec<&'static Encoding> {
        split_names(self.detected.as_bytes()).filter_map(Encoding::find).collect()
    }
}

/// What is `None` follows other settings.
pub(crate) struct State {
    pub language: &'static Language,
    internal: Option<&'static Encoding>,
    /// The inner `None` is `pass`.
    output: Option<Option<&'static Encoding>>,
    input: Option<Vec<&'static Encoding>>,
    detect_order: Option<Vec<&'static Encoding>>,
    pub substitute: Substitute,
    pub substituted: usize,
    /// What `mb_parse_str` last found.
    pub detected_input: Option<&'static Encoding>,
    pub last_named: Option<&'static Encoding>,
}

impl Default for State {
    fn default() -> Self {
        Self {
            language: &LANGUAGES[0],
            internal: None,
            output: None,
            input: None,
            detect_order: None,
            substitute: Substitute::Character(b'?'.into()),
            substituted: 0,
            detected_input: None,
            last_named: None,
        }
    }
}

pub(crate) fn state(engine: &mut Engine) -> &mut State {
    engine.state()
}

fn complain(engine: &mut Engine, level: Level, message: &[u8]) {
    // `ini_set` looks for what an error handler has thrown.
    let _ = match engine.frame {
        Some(_) => engine.raise_in_function(level, b"", message),
        None => engine.raise(level, &text!["PHP Startup: ", message]),
    };
}

fn deprecate(engine: &mut Engine, name: &str) {
    complain(engine, Level::DEPRECATED, &text!["Use of mbstring.", name, " is deprecated"]);
}

fn configured_list(engine: &mut Engine, names: &[u8]) -> Option<Vec<&'static Encoding>> {
    let warn = |engine: &mut Engine, name| {
        complain(engine, Level::WARNING, &text!["INI setting contains invalid encoding \"", name, "\""])
    };
    Encoding::parse_list(engine, split_names(names))
        .map_err(|name| warn(engine, name))
        .ok()
        .filter(|list| !list.is_empty())
}

fn substitute_named(name: &[u8], current: Substitute) -> Option<Substitute> {
    let character = match current {
        Substitute::Character(point) | Substitute::Long(point) | Substitute::Entity(point) => point,
        Substitute::Nothing => b'?'.into(),
    };
    let modes = [
        ("none", Substitute::Nothing),
        ("long", Substitute::Long(character)),
        ("entity", Substitute::Entity(character)),
    ];
    modes.into_iter().find(|(known, _)| name.eq_ignore_ascii_case(known.as_bytes())).map(|(_, mode)| mode)
}

pub(crate) const SETTINGS: &[Setting] = &[
    Setting::new("mbstring.language", Some("neutral")).on_change(|engine, name| {
        let found = LANGUAGES
            .iter()
            .find(|language| language.names.iter().any(|known| name.eq_ignore_ascii_case(known.as_bytes())));
        // The order of detection is that of the language at start-up.
        if engine.frame.is_some() {
            state(engine).detect_order = Some(detect_order(engine));
        }
        state(engine).language = found.unwrap_or(&LANGUAGES[0]);
        found.is_some()
    }),
    Setting::new("mbstring.detect_order", None).on_change(|engine, names| {
        configured_list(engine, names).map(|list| state(engine).detect_order = Some(list)).is_some() || names.is_empty()
    }),
    Setting::new("mbstring.encoding_translation", Some("0")).with_access(6),
    Setting::new("mbstring.http_input", None).on_change(|engine, names| {
        deprecate(engine, "http_input");
        state(engine).input = if names == b"pass" { Some(Vec::new()) } else { configured_list(engine, names) };
        true
    }),
    Setting::new("mbstring.http_output", None).on_change(|engine, name| {
        deprecate(engine, "http_output");
        state(engine).output = (name == b"pass").then_some(None).or(Encoding::find(name).map(Some));
        name.is_empty() || state(engine).output.is_some()
    }),
    Setting::new("mbstring.http_output_conv_mimetypes", Some(r"^(text/|application/xhtml\+xml)")),
    Setting::new("mbstring.internal_encoding", None).on_change(|engine, name| {
        deprecate(engine, "internal_encoding");
        if !name.is_empty() && Encoding::find(name).is_none() {
            complain(engine, Level::WARNING, &text!["Unknown encoding \"", name, "\" in ini setting"]);
        }
        state(engine).internal = (!name.is_empty()).then(|| Encoding::find(name).unwrap_or(UTF8));
        true
    }),
    Setting::new("mbstring.regex_retry_limit", Some("1000000")),
    Setting::new("mbstring.regex_stack_limit", Some("100000")),
    Setting::new("mbstring.strict_detection", Some("0")),
    Setting::new("mbstring.substitute_character", None).on_change(|engine, value| {
        let number =
            Some(opline_runtime::parse_quantity(value)).filter(|_| value.first().is_some_and(u8::is_ascii_digit));
        state(engine).substitute = substitute_named(value, state(engine).substitute)
            .unwrap_or(Substitute::Character(number.map_or(b'?'.into(), |point| point as u32)));
        true
    }),
];

fn general_setting(engine: &Engine, name: &str) -> Option<Str> {
    engine.changed_setting(name).or_else(|| engine.changed_setting("default_charset"))
}

#[inline]
pub(crate) fn internal_encoding(engine: &mut Engine) -> &'static Encoding {
    state(engine).internal.or_else(|| Encoding::find(&general_setting(engine, "internal_encoding")?)).unwrap_or(UTF8)
}

pub(crate) fn output_encoding(engine: &mut Engine) -> Option<&'static Encoding> {
    state(engine)
        .output
        .unwrap_or_else(|| general_setting(engine, "output_encoding").map_or(Some(UTF8), |name| Encoding::find(&name)))
}

pub(crate) fn input_encodings(engine: &mut Engine) -> Vec<&'static Encoding> {
    let general = |engine: &mut Engine| {
        let names = general_setting(engine, "input_encoding")?;
        Encoding::parse_list(engine, split_names(&names)).ok()
    };
    state(engine).input.clone().or_else(|| general(engine)).unwrap_or_else(|| vec![UTF8])
}

pub(crate) fn detect_order(engine: &mut Engine) -> Vec<&'static Encoding> {
    let state = state(engine);
    state.detect_order.clone().unwrap_or_else(|| state.language.detect_order())
}

fn names_of(encodings: &[&'static Encoding]) -> Array {
    encodings.iter().map(|encoding| encoding.name).collect()
}

pub(crate) fn mb_language(engine: &mut Engine, name: Option<&Str>) -> PhpResult<Value> {
    match name {
        None => Ok(state(engine).language.names[0].into()),
        Some(name) if engine.change_setting(b"mbstring.language", name.clone()) => Ok(Value::TRUE),
        Some(name) => Err(engine.argument_value_error(1, text!["must be a valid language, \"", name, "\" given"])),
    }
}

pub(crate) fn mb_internal_encoding(engine: &mut Engine, name: Option<&[u8]>) -> PhpResult<Value> {
    let Some(name) = name else { return Ok(internal_encoding(engine).name.into()) };
    state(engine).internal = Some(Encoding::named(engine, 1, name)?);
    Ok(Value::TRUE)
}

pub(crate) fn mb_http_input(engine: &mut Engine, kind: Option<&[u8]>) -> PhpResult<Value> {
    let list = input_encodings(engine);
    Ok(match kind.map(<[u8]>::to_ascii_uppercase).as_deref() {
        None => state(engine).detected_input.map_or(Value::FALSE, |encoding| encoding.name.into()),
        Some(b"G" | b"P" | b"C" | b"S") => Value::FALSE,
        Some(b"I") => names_of(&list).into(),
        Some(b"L") => list.iter().map(|encoding| encoding.name).collect::<Vec<_>>().join(",").into(),
        Some(_) => return Err(engine.argument_value_error(1, r#"must be one of "G", "P", "C", "S", "I", or "L""#)),
    })
}

pub(crate) fn mb_http_output(engine: &mut Engine, name: Option<&[u8]>) -> PhpResult<Value> {
    let Some(name) = name else { return Ok(output_encoding(engine).map_or("pass", |encoding| encoding.name).into()) };
    state(engine).output = Some((name != b"pass").then(|| Encoding::named(engine, 1, name)).transpose()?);
    Ok(Value::TRUE)
}

pub(crate) fn mb_detect_order(engine: &mut Engine, names: Option<&Value>) -> PhpResult<Value> {
    let Some(names) = names else { return Ok(names_of(&detect_order(engine)).into()) };
    state(engine).detect_order = Some(Encoding::list(engine, 1, names)?);
    Ok(Value::TRUE)
}

pub(crate) fn mb_substitute_character(engine: &mut Engine, choice: Option<&Value>) -> PhpResult<Value> {
    let Some(choice) = choice else {
        return Ok(match state(engine).substitute {
            Substitute::Nothing => "none".into(),
            Substitute::Long(_) => "long".into(),
            Substitute::Entity(_) => "entity".into(),
            Substitute::Character(point) => point.into(),
        });
    };
    let substitute = match choice.as_string() {
        Some(name) => substitute_named(name, state(engine).substitute)
            .ok_or(r#"must be "none", "long", "entity" or a valid codepoint"#),
        None => choice
            .as_int()
            .and_then(|point| char::from_u32(point.try_into().ok()?))
            .map(|letter| Substitute::Character(letter.into()))
            .ok_or("is not a valid codepoint"),
    };
    state(engine).substitute = substitute.map_err(|complaint| engine.argument_value_error(1, complaint))?;
    Ok(Value::TRUE)
}

pub(crate) fn mb_preferred_mime_name(engine: &mut Engine, name: &[u8]) -> PhpResult<Option<&'static str>> {
    match Encoding::named(engine, 1, name)?.mime_name {
        "" => engine.function_warning(text!["No MIME preferred name corresponding to \"", name, "\""]).map(|()| None),
        mime_name => Ok(Some(mime_name)),
    }
}

pub(crate) fn mb_list_encodings() -> Array {
    ENCODINGS.iter().map(|encoding| encoding.name).collect()
}

pub(crate) fn mb_encoding_aliases(engine: &mut Engine, name: &[u8]) -> PhpResult<Array> {
    Ok(Encoding::chosen(engine, 1, Some(name))?.aliases.split_whitespace().collect())
}

pub(crate) fn mb_get_info(engine: &mut Engine, wanted: &[u8]) -> PhpResult<Value> {
    let switch = |engine: &Engine, name| if engine.setting_is_on(name) { "On" } else { "Off" }.into();
    let Language { names, mail, .. } = state(engine).language;
    let facts: [(_, Value); 13] = [
        ("internal_encoding", internal_encoding(engine).name.into()),
        ("http_input", state(engine).detected_input.map(|encoding| encoding.name).into()),
        ("http_output", mb_http_output(engine, None)?),
        ("http_output_conv_mimetypes", engine.setting("mbstring.http_output_conv_mimetypes").into()),
        ("mail_charset", mail[0].into()),
        ("mail_header_encoding", mail[1].into()),
        ("mail_body_encoding", mail[2].into()),
        ("illegal_chars", state(engine).substituted.into()),
        ("encoding_translation", switch(engine, "mbstring.encoding_translation")),
        ("language", names[0].into()),
        ("detect_order", mb_detect_order(engine, None)?),
        ("substitute_character", mb_substitute_character(engine, None)?),
        ("strict_detection", switch(engine, "mbstring.strict_detection")),
    ];
    if !wanted.eq_ignore_ascii_case(b"all") {
        let found = facts.into_iter().find(|(name, _)| wanted.eq_ignore_ascii_case(name.as_bytes()));
        return found.map_or_else(
            || engine.function_warning("argument #1 ($type) must be a valid type").map(|()| Value::FALSE),
            |(_, value)| Ok(value),
        );
    }
    let mut all = Array::new();
    facts.into_iter().filter(|(_, value)| !value.is_null()).for_each(|(name, value)| all.set_named(name, value));
    Ok(all.into())
}
