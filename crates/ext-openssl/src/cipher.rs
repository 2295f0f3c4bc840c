//! Symmetric ciphers.

use aes::cipher::{BlockDecrypt, BlockEncrypt, KeyInit};
use aes::{Aes128, Aes192, Aes256, Block};
use opline_ext_string::{base64_decode, base64_encode};
use opline_runtime::{Array, Engine, PhpResult, Reference, Str, text};
use ring::aead::{self, Aad, LessSafeKey, Nonce, UnboundKey};

use crate::noted;

const RAW_DATA: i64 = 1;
const NO_PADDING: i64 = 2;
const KEEP_SHORT_KEY: i64 = 4;
const BLOCK: usize = 16;

#[derive(Clone, Copy)]
enum Mode {
    Ecb,
    Cbc,
    Cfb,
    Ofb,
    Ctr,
    Authenticated(&'static aead::Algorithm),
}

#[derive(Clone, Copy)]
struct Cipher {
    key_length: usize,
    mode: Mode,
}

fn ciphers() -> impl Iterator<Item = (String, Cipher)> {
    let modes = [("cbc", Mode::Cbc), ("cfb", Mode::Cfb), ("ctr", Mode::Ctr), ("ecb", Mode::Ecb), ("ofb", Mode::Ofb)];
    let plain = [16, 24, 32].into_iter().flat_map(move |key_length| {
        modes.map(|(name, mode)| (format!("aes-{}-{name}", key_length * 8), Cipher { key_length, mode }))
    });
    let authenticated = [
        ("aes-128-gcm", &aead::AES_128_GCM),
        ("aes-256-gcm", &aead::AES_256_GCM),
        ("chacha20-poly1305", &aead::CHACHA20_POLY1305),
    ];
    plain.chain(authenticated.map(|(name, algorithm)| {
        (name.into(), Cipher { key_length: algorithm.key_len(), mode: Mode::Authenticated(algorithm) })
    }))
}

fn block_function(key: &[u8], decrypts: bool) -> Box<dyn Fn(&mut Block)> {
    fn with<C: BlockEncrypt<BlockSize = aes::cipher::consts::U16> + BlockDecrypt + KeyInit + 'static>(
        key: &[u8],
        decrypts: bool,
    ) -> Box<dyn Fn(&mut Block)> {
        let cipher = C::new(key.into());
        Box::new(move |block| if decrypts { cipher.decrypt_block(block) } else { cipher.encrypt_block(block) })
    }
    match key.len() {
        16 => with::<Aes128>(key, decrypts),
        24 => with::<Aes192>(key, decrypts),
        _ => with::<Aes256>(key, decrypts),
    }
}

fn mix(target: &mut [u8], other: &[u8]) {
    target.iter_mut().zip(other).for_each(|(byte, other)| *byte ^= other);
}

/// A cipher with its key and IV at their proper lengths.
struct Keyed {
    mode: Mode,
    key: Vec<u8>,
    iv: Vec<u8>,
    pads: bool,
}

impl Cipher {
    /// `None` follows a warning.
    fn named(engine: &mut Engine, name: &[u8]) -> PhpResult<Option<Self>> {
        let name = String::from_utf8_lossy(name).to_lowercase();
        let found = ciphers().find(|(known, _)| {
            *known == name || known.strip_suffix("-cbc").is_some_and(|short| short.replace('-', "") == name)
        });
        found.map_or_else(
            || engine.function_warning("Unknown cipher algorithm").map(|()| None),
            |(_, cipher)| Ok(Some(cipher)),
        )
    }

    fn iv_length(self) -> usize {
        match self.mode {
            Mode::Ecb => 0,
            Mode::Authenticated(_) => aead::NONCE_LEN,
            _ => BLOCK,
        }
    }

    /// `None` follows a warning.
    fn keyed(
        self,
        engine: &mut Engine,
        key: &[u8],
        iv: &[u8],
        options: i64,
        encrypts: bool,
    ) -> PhpResult<Option<Keyed>> {
        let (given, wanted) = (iv.len(), self.iv_length());
        if given != wanted {
            if let Mode::Authenticated(_) = self.mode {
                return engine.function_warning("Setting of IV length for AEAD mode failed").map(|()| None);
            } else if given > wanted {
                engine.function_warning(text![
                    "IV passed is ",
                    given,
                    " bytes long which is longer than the ",
                    wanted,
                    " expected by selected cipher, truncating"
                ])?;
            } else if given > 0 {
                engine.function_warning(text![
                    "IV passed is only ",
                    given,
                    " bytes long, cipher expects an IV of precisely ",
                    wanted,
                    " bytes, padding with \\0"
                ])?;
            } else if encrypts {
                engine.function_warning(
                    "Using an empty Initialization Vector (iv) is potentially insecure and not recommended",
                )?;
            }
        }
        if key.len() < self.key_length && options & KEEP_SHORT_KEY != 0 {
            return engine.function_warning("Key length cannot be set for the cipher algorithm").map(|()| None);
        }
        let fit = |bytes: &[u8], length| bytes.iter().copied().chain(std::iter::repeat(0)).take(length).collect();
        let pads = options & NO_PADDING == 0 && matches!(self.mode, Mode::Ecb | Mode::Cbc);
        Ok(Some(Keyed { mode: self.mode, key: fit(key, self.key_length), iv: fit(iv, BLOCK), pads }))
    }
}

impl Keyed {
    fn authenticated(&self) -> Option<(LessSafeKey, Nonce)> {
        let Mode::Authenticated(algorithm) = self.mode else { return None };
        Some((
            LessSafeKey::new(UnboundKey::new(algorithm, &self.key).ok()?),
            Nonce::try_assume_unique_for_key(&self.iv[..aead::NONCE_LEN]).ok()?,
        ))
    }

    fn apply(&self, data: &mut [u8], decrypts: bool) -> Result<(), &'static str> {
        let works_on_blocks = matches!(self.mode, Mode::Ecb | Mode::Cbc);
        if works_on_blocks && !data.len().is_multiple_of(BLOCK) {
            return Err("wrong final block length");
        }
        let (transform, mut register) =
            (block_function(&self.key, decrypts && works_on_blocks), Block::clone_from_slice(&self.iv));
        for piece in data.chunks_mut(BLOCK) {
            let (mut input, mut stream) = (Block::default(), register);
            input[..piece.len()].copy_from_slice(piece);
            if works_on_blocks {
                let is_chained = matches!(self.mode, Mode::Cbc);
                mix(piece, if is_chained && !decrypts { &register } else { &[] });
                transform(piece.into());
                mix(piece, if is_chained && decrypts { &register } else { &[] });
            } else {
                transform(&mut stream);
                mix(piece, &stream);
            }
            match self.mode {
                Mode::Ofb => register = stream,
                Mode::Ctr => register = u128::from_be_bytes(register.into()).wrapping_add(1).to_be_bytes().into(),
                _ if decrypts => register = input,
                _ => register[..piece.len()].copy_from_slice(piece),
            }
        }
        Ok(())
    }

    /// Returns the tag, if the mode has one.
    fn encrypt(&self, data: &mut Vec<u8>, associated: &[u8]) -> Result<Option<aead::Tag>, &'static str> {
        if let Some((key, nonce)) = self.authenticated() {
            return key
                .seal_in_place_separate_tag(nonce, Aad::from(associated), data)
                .map(Some)
                .map_err(|_| "data too long");
        }
        let padding = if self.pads { BLOCK - data.len() % BLOCK } else { 0 };
        data.resize(data.len() + padding, padding as u8);
        self.apply(data, false).map(|()| None)
    }

    fn decrypt(&self, mut data: Vec<u8>, tag: &[u8], associated: &[u8]) -> Result<Vec<u8>, &'static str> {
        if let Some((key, nonce)) = self.authenticated() {
            let tag = aead::Tag::try_from(tag).map_err(|_| "only a tag of 16 bytes is accepted")?;
            return key
                .open_in_place_separate_tag(nonce, Aad::from(associated), tag, &mut data, 0..)
                .map(|plain| plain.to_vec())
                .map_err(|_| "bad decrypt");
        }
        self.apply(&mut data, true)?;
        if self.pads {
            let padding =
                data.last().copied().filter(|padding| (1..=BLOCK as u8).contains(padding)).ok_or("bad decrypt")?;
            let removed = data.split_off(data.len() - usize::from(padding));
            (removed.iter().fold(0, |difference, byte| difference | byte ^ padding) == 0)
                .then_some(())
                .ok_or("bad decrypt")?;
        }
        Ok(data)
    }
}

#[allow(clippy::too_many_arguments, reason = "PHP's signature")]
pub(crate) fn openssl_encrypt(
    engine: &mut Engine,
    data: &[u8],
    name: &[u8],
    key: &[u8],
    options: i64,
    iv: &[u8],
    tag: Option<&Reference>,
    associated: &[u8],
    tag_length: i64,
) -> PhpResult<Option<Str>> {
    let Some(cipher) = Cipher::named(engine, name)? else { return Ok(None) };
    let Some(keyed) = cipher.keyed(engine, key, iv, options, true)? else { return Ok(None) };
    let mut data = data.to_vec();
    let Some(made) = noted(engine, keyed.encrypt(&mut data, associated)) else { return Ok(None) };
    match (made.as_ref().map(|made| made.as_ref().get(..tag_length as usize).filter(|cut| !cut.is_empty())), tag) {
        (Some(_), None) => {
            return engine.function_warning("A tag should be provided when using AEAD mode").map(|()| None);
        }
        (Some(None), _) => return engine.function_warning("Retrieving verification tag failed").map(|()| None),
        (made, tag) => tag.map(|tag| engine.assign_reference(tag, made.flatten())).transpose()?,
    };
    Ok(Some(if options & RAW_DATA != 0 { data.into() } else { base64_encode(&data) }))
}

#[allow(clippy::too_many_arguments, reason = "PHP's signature")]
pub(crate) fn openssl_decrypt(
    engine: &mut Engine,
    data: &[u8],
    name: &[u8],
    key: &[u8],
    options: i64,
    iv: &[u8],
    tag: Option<&[u8]>,
    associated: &[u8],
) -> PhpResult<Option<Vec<u8>>> {
    let Some(cipher) = Cipher::named(engine, name)? else { return Ok(None) };
    let Some(keyed) = cipher.keyed(engine, key, iv, options, false)? else { return Ok(None) };
    let data = if options & RAW_DATA != 0 { data.to_vec() } else { base64_decode(data, false).unwrap_or_default() };
    Ok(noted(engine, keyed.decrypt(data, tag.unwrap_or_default(), associated)))
}

pub(crate) fn openssl_cipher_iv_length(engine: &mut Engine, name: &[u8]) -> PhpResult<Option<usize>> {
    Ok(Cipher::named(engine, name)?.map(Cipher::iv_length))
}

pub(crate) fn openssl_cipher_key_length(engine: &mut Engine, name: &[u8]) -> PhpResult<Option<usize>> {
    Ok(Cipher::named(engine, name)?.map(|cipher| cipher.key_length))
}

pub(crate) fn openssl_get_cipher_methods(_aliases: bool) -> Array {
    ciphers().map(|(name, _)| name).collect()
}
