use opline_bytecode::file::{EntryKind, FileError, Image, VERSION, Writer};
use opline_bytecode::*;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::{RETURN, generate, script};

fn saved(unit: &Unit) -> Vec<u8> {
    let mut writer = Writer::new();
    writer.add_unit(b"main.php", unit, Some(b"<?php")).unwrap();
    writer.add_data(b"data/empty", b"").unwrap();
    writer.finish(Some(b"main.php"))
}

fn read_everything(bytes: Vec<u8>) -> Result<Vec<Unit>, FileError> {
    let image = Image::open(Box::new(bytes))?;
    image.children(b"");
    image.entries().try_for_each(|id| image.contents(id).map(drop))?;
    image.entries().filter(|&id| image.kind(id) == EntryKind::Unit).map(|id| image.unit(id)).collect()
}

#[test]
fn entries_form_folders() {
    let unit = script(vec![RETURN], Vec::new());
    let mut writer = Writer::new();
    for path in ["src/b/c.php", "src/b.php", "src/b/d/e.php", "src.php", "src0"] {
        writer.add_unit(path.as_bytes(), &unit, None).unwrap();
    }
    writer.add_link(b"src/link", b"b.php").unwrap();
    assert_eq!(writer.add_data(b"../up", b""), Err(FileError::InvalidPath));
    let image = Image::open(Box::new(writer.finish(Some(b"src.php")))).unwrap();

    assert_eq!(image.entry(), Some(&b"src.php"[..]));
    assert_eq!(image.children(b"").join(&b' '), b"src src.php src0");
    assert_eq!(image.children(b"src").join(&b' '), b"b b.php link");
    assert_eq!(["", "src/b", "sr", "src0"].map(|path| image.is_folder(path.as_bytes())), [true, true, false, false]);
    assert_eq!(image.find(b"src/b"), None);
    let (code, link) = (image.find(b"src/b.php").unwrap(), image.find(b"src/link").unwrap());
    assert_eq!(image.contents(code), Ok(None));
    assert_eq!(image.body(code, FunctionId::SCRIPT).as_ref(), Ok(&unit.bodies[0]));
    assert_eq!(image.body(code, FunctionId(1)), Err(FileError::NoSuchCode));
    assert_eq!((image.kind(link), image.contents(link)), (EntryKind::Link, Ok(Some(&b"b.php"[..]))));
    assert_eq!(image.outline(link), Err(FileError::NoSuchCode));
}

#[test]
fn the_order_of_adding_does_not_show() {
    let write = |paths: [&[u8]; 2]| {
        let mut writer = Writer::new();
        paths.iter().for_each(|path| writer.add_data(path, path).unwrap());
        writer.finish(None)
    };
    assert_eq!(write([b"a", b"b"]), write([b"b", b"a"]));
}

#[test]
fn only_the_part_that_is_read_is_checked() {
    let mut bytes = saved(&script(vec![RETURN], Vec::new()));
    *bytes.last_mut().unwrap() ^= 1;
    let image = Image::open(Box::new(bytes)).unwrap();
    let id = image.find(b"main.php").unwrap();
    assert!(image.unit(id).is_ok());
    assert!(matches!(image.contents(id), Err(FileError::Damaged(_))));
}

#[test]
fn foreign_and_newer_files_are_told_apart() {
    assert_eq!(read_everything(b"<?php".to_vec()), Err(FileError::NotBytecode));
    let mut bytes = Writer::new().finish(None);
    bytes[8] += 1;
    assert_eq!(read_everything(bytes), Err(FileError::Newer { version: VERSION + 1 }));
}

#[test]
fn a_wrong_index_with_a_right_checksum_is_survived() {
    let bytes = saved(&script(vec![RETURN], Vec::new()));
    let records = 16..40 + 2 * 9;
    let index = records.start..records.end + b"main.phpdata/emptymain.php".len();
    for (position, change) in records.flat_map(|position| [1, 2, 128].map(|change| (position, change))) {
        let mut bytes = bytes.clone();
        bytes[position] ^= change;
        let checksum = crc32fast::hash(&bytes[index.clone()]);
        bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
        assert!(matches!(read_everything(bytes), Ok(_) | Err(FileError::Damaged(_))));
    }
}

proptest! {
    #![proptest_config(generate::seeded())]

    #[test]
    fn property_bytecode_round_trips(unit in generate::unit()) {
        prop_assert_eq!(read_everything(saved(&unit)), Ok(vec![unit]));
    }

    #[test]
    fn property_damage_is_refused(unit in generate::unit(), place: Index, change in 1..=u8::MAX) {
        let mut bytes = saved(&unit);
        let position = place.index(bytes.len());
        prop_assert!(read_everything(bytes[..position].to_vec()).is_err());
        prop_assert!(read_everything([&bytes[..], &[change]].concat()).is_err());
        bytes[position] ^= change;
        prop_assert!(read_everything(bytes).is_err());
    }
}
