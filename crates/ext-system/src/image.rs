//! The types and sizes of images, from their headers.

use opline_runtime::{Array, Engine, Level, PhpResult, Reference, text};

/// By the number of the type.
const TYPES: [(&str, &str); 22] = [
    ("", UNKNOWN),
    ("gif", "image/gif"),
    ("jpeg", "image/jpeg"),
    ("png", "image/png"),
    ("swf", "application/x-shockwave-flash"),
    ("psd", "image/psd"),
    ("bmp", "image/bmp"),
    ("tiff", "image/tiff"),
    ("tiff", "image/tiff"),
    ("jpc", UNKNOWN),
    ("jp2", "image/jp2"),
    ("jpx", UNKNOWN),
    ("jb2", UNKNOWN),
    ("swf", "application/x-shockwave-flash"),
    ("iff", "image/iff"),
    ("bmp", "image/vnd.wap.wbmp"),
    ("xbm", "image/xbm"),
    ("ico", "image/vnd.microsoft.icon"),
    ("webp", "image/webp"),
    ("avif", "image/avif"),
    ("heif", "image/heif"),
    ("svg", "image/svg+xml"),
];
const UNKNOWN: &str = "application/octet-stream";
const SHORTEST_HEADER: usize = 12;

pub(crate) fn image_type_to_mime_type(number: i64) -> &'static str {
    TYPES.get(number as usize).map_or(UNKNOWN, |(_, media_type)| media_type)
}

pub(crate) fn image_type_to_extension(number: i64, with_dot: bool) -> Option<Vec<u8>> {
    TYPES
        .get(number as usize)
        .filter(|_| number > 0)
        .map(|(extension, _)| text![if with_dot { "." } else { "" }, extension])
}

fn big(bytes: &[u8], at: usize, length: usize) -> Option<i64> {
    Some(bytes.get(at..at + length)?.iter().fold(0, |number, &byte| number << 8 | i64::from(byte)))
}

fn little(bytes: &[u8], at: usize, length: usize) -> Option<i64> {
    Some(bytes.get(at..at + length)?.iter().rfold(0, |number, &byte| number << 8 | i64::from(byte)))
}

/// Width, height, bits and channels. Zero is not known.
type Size = [i64; 4];

fn jpeg(bytes: &[u8], segments: &mut Array) -> Option<Size> {
    let (mut at, mut size) = (2, None);
    while let Some(&[first, marker, high, low]) = bytes.get(at..at + 4) {
        if first != 0xff || marker == 0xff {
            at += 1;
            continue;
        }
        let end = at + 2 + usize::from(u16::from_be_bytes([high, low]));
        match (marker, bytes.get(at + 4..end)) {
            (0xd9 | 0xda, _) | (_, None) => break,
            (0xc4 | 0xc8 | 0xcc, _) => {}
            (0xc0..=0xcf, Some(frame)) => {
                size = size.or(Some([big(frame, 3, 2)?, big(frame, 1, 2)?, big(frame, 0, 1)?, big(frame, 5, 1)?]))
            }
            (0xe0..=0xef, Some(data)) if segments.get_named(format!("APP{}", marker & 15)).is_none() => {
                segments.set_named(format!("APP{}", marker & 15), data)
            }
            _ => {}
        }
        at = end;
    }
    size
}

fn tiff(bytes: &[u8], read: fn(&[u8], usize, usize) -> Option<i64>) -> Option<Size> {
    let folder = read(bytes, 4, 4)? as usize;
    let entries = (0..read(bytes, folder, 2)? as usize).map(|index| folder + 2 + 12 * index);
    let field = |tag| {
        let entry = entries.clone().find(|&entry| read(bytes, entry, 2) == Some(tag))?;
        read(bytes, entry + 8, if read(bytes, entry + 2, 2)? == 3 { 2 } else { 4 })
    };
    Some([field(256)?, field(257)?, 0, 0])
}

fn webp(bytes: &[u8]) -> Option<Size> {
    Some(match bytes.get(12..16)? {
        b"VP8 " => [little(bytes, 26, 2)? & 0x3fff, little(bytes, 28, 2)? & 0x3fff, 8, 0],
        b"VP8L" => little(bytes, 21, 4).map(|both| [(both & 0x3fff) + 1, (both >> 14 & 0x3fff) + 1, 8, 0])?,
        b"VP8X" => [little(bytes, 24, 3)? + 1, little(bytes, 27, 3)? + 1, 8, 0],
        _ => return None,
    })
}

fn icon(bytes: &[u8]) -> Option<Size> {
    let entries = bytes[6..].chunks_exact(16).take(little(bytes, 4, 2)? as usize);
    let side = |byte: u8| if byte == 0 { 256 } else { byte.into() };
    entries.map(|entry| [side(entry[0]), side(entry[1]), entry[6].into(), 0]).max_by_key(|size| size[2])
}

fn avif(bytes: &[u8]) -> Option<Size> {
    let [extent, pixels] = [b"ispe", b"pixi"].map(|name| memchr::memmem::find(bytes, name));
    let depth = |offset| pixels.and_then(|at| big(bytes, at + offset, 1)).unwrap_or(0);
    Some([big(bytes, extent? + 8, 4)?, big(bytes, extent? + 12, 4)?, depth(9), depth(8)])
}

fn measure(bytes: &[u8], segments: &mut Array) -> Option<(i64, Size)> {
    Some(match bytes {
        [b'G', b'I', b'F', ..] => (1, [little(bytes, 6, 2)?, little(bytes, 8, 2)?, (big(bytes, 10, 1)? & 7) + 1, 3]),
        [0xff, 0xd8, 0xff, ..] => (2, jpeg(bytes, segments)?),
        _ if bytes.starts_with(b"\x89PNG\r\n\x1a\n") => {
            (3, [big(bytes, 16, 4)?, big(bytes, 20, 4)?, big(bytes, 24, 1)?, 0])
        }
        [b'8', b'B', b'P', ..] => (5, [big(bytes, 18, 4)?, big(bytes, 14, 4)?, 0, 0]),
        [b'B', b'M', ..] if little(bytes, 14, 4)? == 12 => {
            (6, [little(bytes, 18, 2)?, little(bytes, 20, 2)?, little(bytes, 24, 2)?, 0])
        }
        [b'B', b'M', ..] => {
            (6, [little(bytes, 18, 4)?, i64::from(little(bytes, 22, 4)? as i32).abs(), little(bytes, 28, 2)?, 0])
        }
        [b'I', b'I', 42, 0, ..] => (7, tiff(bytes, little)?),
        [b'M', b'M', 0, 42, ..] => (8, tiff(bytes, big)?),
        [0, 0, 1, 0, _, _, ..] => (17, icon(bytes)?),
        [b'R', b'I', b'F', b'F', ..] => (18, webp(bytes)?),
        _ if matches!(bytes.get(4..12)?, b"ftypavif" | b"ftypavis") => (19, avif(bytes)?),
        _ => return None,
    })
}

fn describe(engine: &mut Engine, name: &[u8], bytes: &[u8], segments: Option<&Reference>) -> PhpResult<Option<Array>> {
    let mut found = Array::new();
    let measured = measure(bytes, &mut found);
    segments.map(|segments| engine.assign_reference(segments, found)).transpose()?;
    let Some((kind, [width, height, bits, channels])) = measured else {
        if bytes.len() < SHORTEST_HEADER {
            engine.raise_in_function(Level::NOTICE, b"", &text!["Error reading from ", name, "!"])?;
        }
        return Ok(None);
    };
    let mut facts = Array::from_iter([width, height, kind]);
    facts.push(format!("width=\"{width}\" height=\"{height}\""));
    [("bits", bits), ("channels", channels)]
        .into_iter()
        .filter(|(_, count)| *count != 0)
        .for_each(|(name, count)| facts.set_named(name, count));
    facts.set_named("mime", image_type_to_mime_type(kind));
    ["width_unit", "height_unit"].into_iter().for_each(|name| facts.set_named(name, "px"));
    Ok(Some(facts))
}

pub(crate) fn getimagesize(engine: &mut Engine, path: &[u8], segments: Option<&Reference>) -> PhpResult<Option<Array>> {
    opline_ext_file::read_file(engine, path, false)?.map_or(Ok(None), |bytes| describe(engine, path, &bytes, segments))
}

pub(crate) fn getimagesizefromstring(
    engine: &mut Engine,
    bytes: &[u8],
    segments: Option<&Reference>,
) -> PhpResult<Option<Array>> {
    describe(engine, b"input data", bytes, segments)
}
