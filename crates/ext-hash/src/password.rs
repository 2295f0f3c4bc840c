//! The `password_*` functions, with bcrypt and Argon2.

use argon2::{Argon2, Params, PasswordVerifier, Version};
use base64::Engine as _;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use opline_runtime::{Array, Engine, PhpResult, Value, View, text};

use crate::crypt::hash_with_setting;

#[derive(Clone, Copy, PartialEq)]
enum Method {
    Bcrypt,
    Argon2i,
    Argon2id,
}

impl Method {
    const ALL: [Self; 3] = [Self::Bcrypt, Self::Argon2i, Self::Argon2id];

    fn identifier(self) -> &'static str {
        ["2y", "argon2i", "argon2id"][self as usize]
    }

    /// Each with its default.
    fn options(self) -> &'static [(&'static str, i64)] {
        match self {
            Self::Bcrypt => &[("cost", 12)],
            _ => &[("memory_cost", 65536), ("time_cost", 4), ("threads", 1)],
        }
    }

    fn chosen(choice: &Value) -> Option<Self> {
        match choice.view() {
            View::String(name) => Self::ALL.into_iter().find(|method| **name == *method.identifier().as_bytes()),
            View::Int(number @ 1..=3) => Some(Self::ALL[number as usize - 1]),
            View::Int(number) if number != 0 => None,
            _ => Some(Self::Bcrypt),
        }
    }

    fn costs(self, engine: &mut Engine, options: &Array) -> PhpResult<Vec<i64>> {
        let cost =
            |&(name, default)| options.get_named(name).map_or(Ok(default), |cost| engine.to_int(&cost.dereferenced()));
        self.options().iter().map(cost).collect()
    }

    /// The method and costs that made a hash.
    fn of_hash(hash: &[u8]) -> Option<(Self, Vec<i64>)> {
        let mut fields = hash.strip_prefix(b"$")?.split(|&byte| byte == b'$');
        let method =
            Self::chosen(&fields.next()?.into()).filter(|&method| method != Self::Bcrypt || hash.len() == 60)?;
        let costs = fields.find(|field| !field.starts_with(b"v="))?.split(|&byte| byte == b',');
        let costs = costs.filter_map(|cost| cost.rsplit(|&byte| byte == b'=').next()).map(opline_scalar::string_to_int);
        Some((method, costs.collect()))
    }
}

fn hash_with_argon2(
    engine: &mut Engine,
    method: Method,
    password: &[u8],
    salt: &[u8],
    costs: &[i64],
) -> PhpResult<String> {
    let limits = [
        (8..=i64::from(u32::MAX), "Memory cost is outside of allowed memory range"),
        (1..=i64::from(u32::MAX), "Time cost is outside of allowed time range"),
        (1..=0xff_ffff, "Invalid number of threads"),
    ];
    if let Some((_, (_, complaint))) = costs.iter().zip(limits).find(|(cost, (range, _))| !range.contains(cost)) {
        return Err(engine.value_error(complaint));
    }
    let [memory, time, threads] = [0, 1, 2].map(|index| costs[index] as u32);
    let algorithm = if method == Method::Argon2i { argon2::Algorithm::Argon2i } else { argon2::Algorithm::Argon2id };
    let mut hash = [0; 32];
    Params::new(memory, time, threads, None)
        .and_then(|costs| Argon2::new(algorithm, Version::V0x13, costs).hash_password_into(password, salt, &mut hash))
        .map_err(|error| engine.value_error(error.to_string()))?;
    let (salt, hash) = (STANDARD_NO_PAD.encode(salt), STANDARD_NO_PAD.encode(hash));
    Ok(format!("${}$v=19$m={memory},t={time},p={threads}${salt}${hash}", method.identifier()))
}

pub(crate) fn password_hash(
    engine: &mut Engine,
    password: &[u8],
    method: &Value,
    options: &Array,
) -> PhpResult<String> {
    let method = Method::chosen(method)
        .ok_or_else(|| engine.argument_value_error(2, "must be a valid password hashing algorithm"))?;
    let (costs, mut salt) = (method.costs(engine, options)?, [0; 16]);
    getrandom::fill(&mut salt).map_err(|_| engine.value_error("Unable to generate salt"))?;
    if options.get_named("salt").is_some() {
        engine.function_warning(
            "The \"salt\" option has been ignored, since providing a custom salt is no longer supported",
        )?;
    }
    if method != Method::Bcrypt {
        return hash_with_argon2(engine, method, password, &salt, &costs);
    }
    if password.contains(&0) {
        return Err(engine.value_error("Bcrypt password must not contain null character"));
    }
    let salt = base64::engine::GeneralPurpose::new(&base64::alphabet::BCRYPT, base64::engine::general_purpose::NO_PAD)
        .encode(salt);
    let setting = (4..32).contains(&costs[0]).then(|| format!("$2y${:02}${salt}", costs[0]));
    let hash = setting.and_then(|setting| hash_with_setting(password, setting.as_bytes()));
    hash.ok_or_else(|| engine.value_error(text!["Invalid bcrypt cost parameter specified: ", costs[0]]))
}

pub(crate) fn password_verify(password: &[u8], hash: &[u8]) -> bool {
    if hash.starts_with(b"$argon2") {
        let parsed = str::from_utf8(hash).ok().and_then(|hash| argon2::PasswordHash::new(hash).ok());
        return parsed.is_some_and(|hash| Argon2::default().verify_password(password, &hash).is_ok());
    }
    hash_with_setting(password, hash).is_some_and(|again| constant_time_eq::constant_time_eq(again.as_bytes(), hash))
}

pub(crate) fn password_needs_rehash(
    engine: &mut Engine,
    hash: &[u8],
    choice: &Value,
    options: &Array,
) -> PhpResult<bool> {
    let Some(method) = Method::chosen(choice) else {
        let choice = engine.to_string(choice)?;
        return engine.function_warning(text!["Unknown password hashing algorithm: ", choice]).map(|()| false);
    };
    Ok(Method::of_hash(hash) != Some((method, method.costs(engine, options)?)))
}

pub(crate) fn password_get_info(hash: &[u8]) -> Array {
    let (method, costs) = Method::of_hash(hash).unzip();
    let (mut info, mut options) = (Array::new(), Array::new());
    for ((name, _), cost) in method.into_iter().flat_map(Method::options).zip(costs.unwrap_or_default()) {
        options.set_named(name, cost);
    }
    info.set_named("algo", method.map(Method::identifier));
    info.set_named("algoName", method.map_or("unknown", |method| ["bcrypt", "argon2i", "argon2id"][method as usize]));
    info.set_named("options", options);
    info
}

pub(crate) fn password_algos() -> Array {
    Method::ALL.into_iter().map(Method::identifier).collect()
}
