//! `crypt`, whose salt chooses the method.
#![allow(deprecated, reason = "old hashes must stay verifiable")]

use pwhash::{bcrypt, bsdi_crypt, md5_crypt, sha256_crypt, sha512_crypt, unix_crypt};

/// The length of `$2y$10$` and a salt.
const BCRYPT_SETTING: usize = 29;

fn until_nul(text: &[u8]) -> &[u8] {
    text.split(|&byte| byte == 0).next().unwrap_or_default()
}

/// For the methods whose salt ends at `$` or is cut to a length.
fn salted(setting: &str, longest: usize) -> Option<String> {
    let (method, mut rest) = setting.split_at(3);
    let mut head = method.to_owned();
    if let Some((rounds, salt)) =
        rest.strip_prefix("rounds=").and_then(|rest| rest.split_once('$')).filter(|_| longest > 8)
    {
        rounds.parse::<u32>().ok().filter(|rounds| (1000..1_000_000_000).contains(rounds))?;
        (head, rest) = (format!("{method}rounds={rounds}$"), salt);
    }
    Some(head + &rest.chars().take_while(|&letter| letter != '$').take(longest).collect::<String>() + "$")
}

pub(crate) fn hash_with_setting(password: &[u8], setting: &[u8]) -> Option<String> {
    let (password, setting) =
        (until_nul(password), str::from_utf8(until_nul(setting)).ok().filter(|text| text.is_ascii())?);
    match setting.as_bytes() {
        [b'$', b'1', b'$', ..] => md5_crypt::hash_with(&*salted(setting, 8)?, password),
        [b'$', b'5', b'$', ..] => sha256_crypt::hash_with(&*salted(setting, 16)?, password),
        [b'$', b'6', b'$', ..] => sha512_crypt::hash_with(&*salted(setting, 16)?, password),
        [b'$', b'2', _, b'$', _, _, b'$', ..] => bcrypt::hash_with(setting.get(..BCRYPT_SETTING)?, password),
        [b'_', ..] => bsdi_crypt::hash_with(setting.get(..9)?, password),
        _ => unix_crypt::hash_with(setting.get(..2)?, password),
    }
    .ok()
}

pub(crate) fn crypt(password: &[u8], setting: &[u8]) -> String {
    // A failure never equals the setting, so that it cannot pass for a match.
    hash_with_setting(password, setting).unwrap_or_else(|| if setting.starts_with(b"*0") { "*1" } else { "*0" }.into())
}
