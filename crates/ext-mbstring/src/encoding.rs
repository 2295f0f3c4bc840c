//! The encodings, by PHP's names.

use opline_runtime::{Engine, Level, PhpResult, Value, text};

use crate::codec::double_byte::{self as double, Charset};
use crate::codec::single_byte::Page;
use crate::codec::wide::{Form, Order};
use crate::codec::{Codec, escaped::Escaped, transfer::Transfer};
use crate::settings;

pub(crate) struct Encoding {
    pub name: &'static str,
    /// Empty if it has none.
    pub mime_name: &'static str,
    /// Separated by spaces.
    pub aliases: &'static str,
    pub codec: Codec,
}

const fn known(name: &'static str, mime_name: &'static str, aliases: &'static str, codec: Codec) -> Encoding {
    Encoding { name, mime_name, aliases, codec }
}

const fn plain(name: &'static str, aliases: &'static str, codec: Codec) -> Encoding {
    known(name, name, aliases, codec)
}

const fn wide(name: &'static str, aliases: &'static str, form: Form, order: Order) -> Encoding {
    plain(name, aliases, Codec::Wide(form, order))
}

const fn page(name: &'static str, aliases: &'static str, page: Page) -> Encoding {
    plain(name, aliases, Codec::SingleByte(page))
}

const fn double(
    name: &'static str,
    mime_name: &'static str,
    aliases: &'static str,
    charset: &'static Charset,
) -> Encoding {
    known(name, mime_name, aliases, Codec::DoubleByte(charset))
}

const ASCII_ALIASES: &str =
    "ANSI_X3.4-1968 iso-ir-6 ANSI_X3.4-1986 ISO_646.irv:1991 US-ASCII ISO646-US us IBM367 IBM-367 cp367 csASCII";

pub(crate) static UTF8: &Encoding = &ENCODINGS[18];
pub(crate) static ENCODINGS: &[Encoding] = &[
    plain("BASE64", "", Codec::Transfer(Transfer::Base64)),
    known("UUENCODE", "x-uuencode", "", Codec::Transfer(Transfer::Uuencode)),
    plain("HTML-ENTITIES", "HTML html", Codec::Transfer(Transfer::Html)),
    plain("Quoted-Printable", "qprint", Codec::Transfer(Transfer::QuotedPrintable)),
    page("7bit", "", Page::Ascii),
    page("8bit", "binary", Page::Latin1),
    wide("UCS-4", "ISO-10646-UCS-4 UCS4", Form::Ucs4, Order::Marked),
    wide("UCS-4BE", "byte4be", Form::Ucs4, Order::Big),
    wide("UCS-4LE", "byte4le", Form::Ucs4, Order::Little),
    wide("UCS-2", "ISO-10646-UCS-2 UCS2 UNICODE", Form::Ucs2, Order::Marked),
    wide("UCS-2BE", "byte2be", Form::Ucs2, Order::Big),
    wide("UCS-2LE", "byte2le", Form::Ucs2, Order::Little),
    wide("UTF-32", "utf32", Form::Utf32, Order::Marked),
    wide("UTF-32BE", "", Form::Utf32, Order::Big),
    wide("UTF-32LE", "", Form::Utf32, Order::Little),
    wide("UTF-16", "utf16", Form::Utf16, Order::Marked),
    wide("UTF-16BE", "", Form::Utf16, Order::Big),
    wide("UTF-16LE", "", Form::Utf16, Order::Little),
    plain("UTF-8", "utf8", Codec::Utf8),
    plain("UTF-7", "utf7", Codec::Utf7 { is_imap: false }),
    known("UTF7-IMAP", "", "mUTF-7", Codec::Utf7 { is_imap: true }),
    known("ASCII", "US-ASCII", ASCII_ALIASES, Codec::SingleByte(Page::Ascii)),
    double("EUC-JP", "EUC-JP", "EUC EUC_JP eucJP x-euc-jp", &double::EUC_JP),
    double("SJIS", "Shift_JIS", "x-sjis SHIFT-JIS", &double::SHIFT_JIS),
    double("eucJP-win", "EUC-JP", "eucJP-open eucJP-ms", &double::EUC_JP_WINDOWS),
    double("EUC-JP-2004", "EUC-JP", "EUC_JP-2004", &double::EUC_JP_2004),
    double("SJIS-Mobile#DOCOMO", "Shift_JIS", "SJIS-DOCOMO shift_jis-imode x-sjis-emoji-docomo", &double::DOCOMO),
    double("SJIS-Mobile#KDDI", "Shift_JIS", "SJIS-KDDI shift_jis-kddi x-sjis-emoji-kddi", &double::KDDI),
    double(
        "SJIS-Mobile#SOFTBANK",
        "Shift_JIS",
        "SJIS-SOFTBANK shift_jis-softbank x-sjis-emoji-softbank",
        &double::SOFTBANK,
    ),
    double("SJIS-mac", "Shift_JIS", "MacJapanese x-Mac-Japanese", &double::SHIFT_JIS_MAC),
    double("SJIS-2004", "Shift_JIS", "SJIS2004 Shift_JIS-2004", &double::SHIFT_JIS_2004),
    double("CP932", "Shift_JIS", "MS932 Windows-31J MS_Kanji", &double::CP932),
    double("SJIS-win", "Shift_JIS", "SJIS-ms SJIS-open", &double::SHIFT_JIS_WINDOWS),
    double("CP51932", "CP51932", "cp51932", &double::CP51932),
    known("JIS", "ISO-2022-JP", "", Codec::Escaped(Escaped::Jis)),
    plain("ISO-2022-JP", "", Codec::Escaped(Escaped::Japanese)),
    plain("GB18030", "gb-18030 gb-18030-2000", Codec::Gb18030),
    plain("GB18030-2022", "", Codec::Gb18030),
    page("Windows-1252", "cp1252", Page::Library(encoding_rs::WINDOWS_1252)),
    page("Windows-1254", "CP1254 CP-1254 WINDOWS-1254", Page::Windows(encoding_rs::WINDOWS_1254)),
    page("ISO-8859-1", "ISO8859-1 latin1", Page::Latin1),
    page("ISO-8859-2", "ISO8859-2 latin2", Page::Iso(encoding_rs::ISO_8859_2)),
    page("ISO-8859-3", "ISO8859-3 latin3", Page::Iso(encoding_rs::ISO_8859_3)),
    page("ISO-8859-4", "ISO8859-4 latin4", Page::Iso(encoding_rs::ISO_8859_4)),
    page("ISO-8859-5", "ISO8859-5 cyrillic", Page::Iso(encoding_rs::ISO_8859_5)),
    page("ISO-8859-6", "ISO8859-6 arabic", Page::Iso(encoding_rs::ISO_8859_6)),
    page("ISO-8859-7", "ISO8859-7 greek", Page::Iso(encoding_rs::ISO_8859_7)),
    page("ISO-8859-8", "ISO8859-8 hebrew", Page::Iso(encoding_rs::ISO_8859_8)),
    page("ISO-8859-9", "ISO8859-9 latin5", Page::Iso(encoding_rs::WINDOWS_1254)),
    page("ISO-8859-10", "ISO8859-10 latin6", Page::Iso(encoding_rs::ISO_8859_10)),
    page("ISO-8859-13", "ISO8859-13", Page::Iso(encoding_rs::ISO_8859_13)),
    page("ISO-8859-14", "ISO8859-14 latin8", Page::Iso(encoding_rs::ISO_8859_14)),
    page("ISO-8859-15", "ISO8859-15", Page::Iso(encoding_rs::ISO_8859_15)),
    page("ISO-8859-16", "ISO8859-16", Page::Iso(encoding_rs::ISO_8859_16)),
    double("EUC-CN", "CN-GB", "CN-GB EUC_CN eucCN x-euc-cn gb2312", &double::EUC_CN),
    double("CP936", "CP936", "CP-936 GBK", &double::CP936),
    known("HZ", "HZ-GB-2312", "", Codec::Escaped(Escaped::Hz)),
    double("EUC-TW", "EUC-TW", "EUC_TW eucTW x-euc-tw", &double::EUC_TW),
    double("BIG-5", "BIG5", "CN-BIG5 BIG-FIVE BIGFIVE", &double::BIG5),
    double("CP950", "BIG5", "", &double::CP950),
    double("EUC-KR", "EUC-KR", "EUC_KR eucKR x-euc-kr", &double::EUC_KR),
    double("UHC", "UHC", "CP949", &double::UHC),
    plain("ISO-2022-KR", "", Codec::Escaped(Escaped::Korean)),
    page("Windows-1251", "CP1251 CP-1251 WINDOWS-1251", Page::Windows(encoding_rs::WINDOWS_1251)),
    page("CP866", "CP-866 IBM866 IBM-866", Page::Library(encoding_rs::IBM866)),
    page("KOI8-R", "KOI8R", Page::Library(encoding_rs::KOI8_R)),
    page("KOI8-U", "KOI8U", Page::Ukrainian),
    page("ArmSCII-8", "ArmSCII8 ARMSCII-8 ARMSCII8", Page::Armenian),
    page("CP850", "CP-850 IBM850 IBM-850", Page::Dos850),
];

impl Encoding {
    #[inline]
    pub fn find(name: &[u8]) -> Option<&'static Self> {
        if name.eq_ignore_ascii_case(b"UTF-8") { Some(UTF8) } else { Self::search(name) }
    }

    fn search(name: &[u8]) -> Option<&'static Self> {
        let is_it = |known: &str| !name.is_empty() && name.eq_ignore_ascii_case(known.as_bytes());
        let by = |test: &dyn Fn(&Self) -> bool| ENCODINGS.iter().find(|encoding| test(encoding));
        by(&|encoding| is_it(encoding.name))
            .or_else(|| by(&|encoding| is_it(encoding.mime_name)))
            .or_else(|| by(&|encoding| encoding.aliases.split(' ').any(is_it)))
    }

    pub fn is_utf8(&self) -> bool {
        matches!(self.codec, Codec::Utf8)
    }

    /// The running function's argument `number`.
    pub fn named(engine: &mut Engine, number: u32, name: &[u8]) -> PhpResult<&'static Self> {
        Self::find(name)
            .ok_or_else(|| engine.argument_value_error(number, text!["must be a valid encoding, \"", name, "\" given"]))
    }

    /// For an argument whose default is the internal encoding.
    #[inline]
    pub fn chosen(engine: &mut Engine, number: u32, name: Option<&[u8]>) -> PhpResult<&'static Self> {
        let Some(name) = name else { return Ok(settings::internal_encoding(engine)) };
        let encoding = Self::named(engine, number, name)?;
        if !encoding.is_utf8() {
            encoding.note_use(engine)?;
        }
        Ok(encoding)
    }

    /// PHP deprecates a transfer encoding only when the encoding before it was another.
    pub fn note_use(&'static self, engine: &mut Engine) -> PhpResult<()> {
        let earlier = settings::state(engine).last_named.replace(self);
        match self.codec {
            Codec::Transfer(transfer) if earlier.is_none_or(|earlier| earlier.name != self.name) => {
                engine.raise_in_function(Level::DEPRECATED, b"", transfer.deprecation().as_bytes())
            }
            _ => Ok(()),
        }
    }

    /// Names separated by commas. The error is a name that is not known.
    pub fn parse_list<'a>(
        engine: &mut Engine,
        names: impl Iterator<Item = &'a [u8]>,
    ) -> Result<Vec<&'static Self>, &'a [u8]> {
        let (mut list, mut has_auto) = (Vec::new(), false);
        for name in names {
            if !name.eq_ignore_ascii_case(b"auto") {
                list.push(Self::find(name).ok_or(name)?);
            } else if !std::mem::replace(&mut has_auto, true) {
                list.extend(settings::state(engine).language.detect_order());
            }
        }
        Ok(list)
    }

    /// For an argument that is an array of names, or names separated by commas.
    pub fn list(engine: &mut Engine, number: u32, names: &Value) -> PhpResult<Vec<&'static Self>> {
        let names: Vec<_> = match names.as_array() {
            Some(names) => {
                names.values().map(|name| engine.to_string(&name.dereferenced())).collect::<PhpResult<_>>()?
            }
            None => split_names(&engine.to_string(names)?).map(Into::into).collect(),
        };
        match Self::parse_list(engine, names.iter().map(|name| name.as_bytes())) {
            Ok(list) if list.is_empty() => {
                Err(engine.argument_value_error(number, "must specify at least one encoding"))
            }
            Ok(list) => Ok(list),
            Err(name) => Err(engine.argument_value_error(number, text!["contains invalid encoding \"", name, "\""])),
        }
    }
}

pub(crate) fn split_names(names: &[u8]) -> impl Iterator<Item = &[u8]> {
    let names = names.strip_prefix(b"\"").and_then(|names| names.strip_suffix(b"\"")).unwrap_or(names);
    names.split(|&byte| byte == b',').filter(|_| !names.is_empty()).map(<[u8]>::trim_ascii)
}
