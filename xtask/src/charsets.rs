//! Records where a PHP's East Asian encodings differ from those of `encoding_rs`.
//!
//! `crates/ext-mbstring/src/codec/double_byte.rs` describes the format, and reads it.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use encoding_rs::{BIG5, EUC_JP, EUC_KR, Encoding, GBK, SHIFT_JIS};

use crate::workspace;

/// Each with the library's nearest encoding, if it has one.
const CHARSETS: [(&str, Option<&Encoding>); 19] = [
    ("EUC-JP", Some(EUC_JP)),
    ("eucJP-win", Some(EUC_JP)),
    ("EUC-JP-2004", Some(EUC_JP)),
    ("CP51932", Some(EUC_JP)),
    ("SJIS", Some(SHIFT_JIS)),
    ("SJIS-win", Some(SHIFT_JIS)),
    ("CP932", Some(SHIFT_JIS)),
    ("SJIS-2004", Some(SHIFT_JIS)),
    ("SJIS-mac", Some(SHIFT_JIS)),
    ("SJIS-DOCOMO", Some(SHIFT_JIS)),
    ("SJIS-KDDI", Some(SHIFT_JIS)),
    ("SJIS-SOFTBANK", Some(SHIFT_JIS)),
    ("EUC-CN", Some(GBK)),
    ("CP936", Some(GBK)),
    ("BIG-5", Some(BIG5)),
    ("CP950", Some(BIG5)),
    ("EUC-KR", Some(EUC_KR)),
    ("UHC", Some(EUC_KR)),
    ("EUC-TW", None),
];

/// Prints the lengths, then each valid code with its code points, then each text that can be written with its code.
const PROBE: &str = r#"
    $name = $argv[1];
    mb_substitute_character('none');
    $read = fn ($bytes) => mb_convert_encoding($bytes, 'UTF-32BE', $name);
    $codes = range("\x00", "\xff");
    foreach (range(0x8100, 0xffff) as $code) {
        $codes[] = pack('n', $code);
        foreach ($code >= 0xa1a1 ? ["\x8f", "\x8e\xa1", "\x8e\xa2", "\x8e\xae"] : [] as $start) $codes[] = $start . pack('n', $code);
    }
    $lengths = [];
    foreach (range("\x00", "\xff") as $byte) $lengths[] = ord($byte) < 0x80 ? 1 : 4 - intdiv(strlen(mb_convert_encoding("$byte   ", 'UTF-32BE', $name)) - strlen($read($byte)), 4);
    $texts = [];
    foreach ($codes as $code) {
        $first = ord($code[0]);
        if (!mb_check_encoding($code, $name) || strlen($code) > 1 && (mb_check_encoding($code[0], $name) || mb_check_encoding(substr($code, 0, 2), $name) && strlen($code) > 2)) continue;
        $lengths[$first] = strlen($code);
        $texts[$read($code)] = true;
        echo 'read ', bin2hex($code), ' ', implode(',', str_split(bin2hex($read($code)), 8)), "\n";
    }
    foreach (range(0, 0x1ffff) as $point) $texts[pack('N', $point)] = true;
    foreach ($texts as $text => $_) {
        $code = mb_convert_encoding($text, $name, 'UTF-32BE');
        if ($code !== '' && strlen($code) == $lengths[ord($code[0])]) echo 'write ', bin2hex($code), ' ', implode(',', str_split(bin2hex($text), 8)), "\n";
    }
    echo 'lengths ', implode('', array_slice($lengths, 128)), "\n";
"#;

#[derive(clap::Args)]
pub struct Options {
    /// The PHP to ask.
    php: PathBuf,
}

type Text = Vec<u32>;

fn show(text: Option<&Text>) -> String {
    text.map_or("-".into(), |text| text.iter().map(|point| format!("{point:x}")).collect::<Vec<_>>().join(","))
}

fn in_library(library: Option<&'static Encoding>, code: u32) -> Option<Text> {
    let bytes = &code.to_be_bytes()[(code.leading_zeros() as usize / 8).min(3)..];
    let letter = library
        .unwrap_or(encoding_rs::UTF_8)
        .decode_without_bom_handling_and_without_replacement(bytes)?
        .parse::<char>()
        .ok()?;
    (library.is_some() || code < 0x80).then(|| vec![letter.into()])
}

fn differences(php: &Path, name: &str, library: Option<&'static Encoding>) -> Result<String> {
    let answers = String::from_utf8(workspace::output_of(Command::new(php).args([
        "-n",
        "-d",
        "memory_limit=1G",
        "-r",
        PROBE,
        name,
    ]))?)?;
    let (mut read, mut written, mut record) = (BTreeMap::new(), BTreeMap::new(), String::new());
    let number = |digits| u32::from_str_radix(digits, 16).context("PHP printed something other than a number");
    for line in answers.lines() {
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["read", code, text] => {
                drop(read.insert(number(code)?, text.split(',').map(number).collect::<Result<Text>>()?))
            }
            ["write", code, text] => {
                _ = written.insert(text.split(',').map(number).collect::<Result<Text>>()?, number(code)?)
            }
            _ => record.push_str(line),
        }
    }
    let codes = (0..0x100).chain(0x8100..0x1_0000).chain(0x8f_a1a1..0x90_0000).chain(0x8ea1_a1a1..0x8eaf_0000);
    let mut previous = None;
    for code in codes.filter(|&code| read.get(&code) != in_library(library, code).as_ref()) {
        if previous.replace(code) != code.checked_sub(1) || code == 0 {
            write!(record, "\nread {code:x}")?;
        }
        write!(record, " {}", show(read.get(&code)))?;
    }
    let lowest: HashMap<_, _> = read.iter().rev().map(|(code, text)| (text, *code)).collect();
    let texts: std::collections::BTreeSet<_> = written.keys().chain(read.values()).collect();
    for text in texts.into_iter().filter(|text| written.get(*text) != lowest.get(text)) {
        write!(
            record,
            "\nwrite {} {}",
            show(Some(text)),
            written.get(text).map_or("-".into(), |code| format!("{code:x}"))
        )?;
    }
    Ok(record + "\n")
}

pub fn run(options: &Options) -> Result<()> {
    CHARSETS.into_iter().try_for_each(|(name, library)| {
        let path = workspace::root().join(format!("crates/ext-mbstring/charsets/{name}.txt"));
        workspace::write_atomically(&path, &differences(&options.php, name, library)?)
    })
}
