//! Locales. Only C and C.UTF-8 exist, whatever the system has, so a program behaves alike everywhere.

use opline_runtime::{Array, Engine, PhpResult, Str, Value};

use crate::split_once;

const ALL: i64 = 6;
/// By number.
const CATEGORIES: [&str; 13] = [
    "LC_CTYPE",
    "LC_NUMERIC",
    "LC_TIME",
    "LC_COLLATE",
    "LC_MONETARY",
    "LC_MESSAGES",
    "LC_ALL",
    "LC_PAPER",
    "LC_NAME",
    "LC_ADDRESS",
    "LC_TELEPHONE",
    "LC_MEASUREMENT",
    "LC_IDENTIFICATION",
];

#[derive(Clone)]
struct Locales([&'static str; CATEGORIES.len()]);

impl Default for Locales {
    fn default() -> Self {
        Self(std::array::from_fn(|category| if category == 0 { "C.UTF-8" } else { "C" }))
    }
}

fn members(category: i64) -> impl Iterator<Item = usize> + Clone {
    (0..CATEGORIES.len()).filter(move |&member| member as i64 != ALL && (category == ALL || category == member as i64))
}

impl Locales {
    fn describe(&self, category: i64) -> Option<String> {
        let first = self.0[members(category).next()?];
        if members(category).all(|member| self.0[member] == first) {
            return Some(first.into());
        }
        Some(
            members(category)
                .map(|member| format!("{}={}", CATEGORIES[member], self.0[member]))
                .collect::<Vec<_>>()
                .join(";"),
        )
    }

    fn changed(mut self, category: i64, request: &[u8]) -> Option<Self> {
        for member in members(category) {
            let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
            let inherited =
                || ["LC_ALL", CATEGORIES[member], "LANG"].into_iter().find_map(variable).unwrap_or("C".into());
            let mut parts = request.split(|&byte| byte == b';').map(|part| split_once(part, b'='));
            let name = match parts.find(|(name, _)| *name == CATEGORIES[member].as_bytes()) {
                Some((_, name)) => name?.to_vec(),
                None if request.is_empty() => inherited().into(),
                None => request.to_vec(),
            };
            let known = ["C", "C.UTF-8", "C.utf8"].into_iter().find(|known| known.as_bytes() == name);
            self.0[member] = known.or((name == b"POSIX").then_some("C"))?;
        }
        Some(self)
    }
}

pub(crate) fn setlocale(
    engine: &mut Engine,
    category: i64,
    locales: &Value,
    rest: &[Value],
) -> PhpResult<Option<String>> {
    for (argument, number) in [locales].into_iter().chain(rest).zip(2..) {
        let requests = argument.as_array().cloned().unwrap_or_else(|| Array::from_iter([argument]));
        for request in requests.values() {
            let request: Str = match argument.as_array() {
                None if !request.is_null() => {
                    let is_strict = engine
                        .frame
                        .and_then(|frame| frame.caller())
                        .is_some_and(|caller| caller.function().unit.outline.strict_types);
                    let coerced = engine.coerce_scalar(opline_runtime::TypeMask::STRING, request, is_strict)?;
                    let string = request.as_string().cloned().or_else(|| coerced?.into_string().ok());
                    string.ok_or_else(|| engine.argument_type_mismatch(number, "array|string|null", request))?
                }
                _ => engine.to_string(request)?,
            };
            if request.len() >= 255 {
                engine.function_warning("Specified locale name is too long")?;
            }
            let current = engine.state::<Locales>();
            if let Some(changed) =
                if *request == *b"0" { Some(current.clone()) } else { current.clone().changed(category, &request) }
            {
                *current = changed;
                return Ok(current.describe(category));
            }
        }
    }
    Ok(None)
}

pub(crate) fn localeconv() -> Array {
    const CHAR_MAX: i64 = 127;
    let texts =
        "thousands_sep int_curr_symbol currency_symbol mon_decimal_point mon_thousands_sep positive_sign negative_sign";
    let numbers =
        "int_frac_digits frac_digits p_cs_precedes p_sep_by_space n_cs_precedes n_sep_by_space p_sign_posn n_sign_posn";
    let mut conventions = Array::new();
    conventions.set_named("decimal_point", ".");
    texts.split(' ').for_each(|name| conventions.set_named(name, ""));
    numbers.split(' ').for_each(|name| conventions.set_named(name, CHAR_MAX));
    ["grouping", "mon_grouping"].into_iter().for_each(|name| conventions.set_named(name, Array::new()));
    conventions
}
