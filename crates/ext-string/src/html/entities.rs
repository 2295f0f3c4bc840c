//! Named character references.
//!
//! Each line of `entities.txt` is a name, a mark, and one or two code points in hexadecimal. The mark is `4` for the
//! list of HTML 4.01. The others are the list of the WHATWG's HTML standard, with `5` on the names that PHP writes.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use foldhash::HashMap;

/// A code point, and a second one or zero.
pub(super) type Codes = (u32, u32);

#[derive(Default)]
pub(super) struct Entities {
    pub(super) by_name: HashMap<&'static [u8], Codes>,
    pub(super) by_codes: BTreeMap<Codes, &'static str>,
}

pub(super) static HTML4: LazyLock<Entities> = LazyLock::new(|| read(false));
pub(super) static HTML5: LazyLock<Entities> = LazyLock::new(|| read(true));

fn read(is_html5: bool) -> Entities {
    let mut entities = Entities::default();
    for line in include_str!("entities.txt").lines() {
        let mut fields = line.split(' ');
        let [name, mark, first, second] = [(); 4].map(|()| fields.next().unwrap_or("0"));
        if (mark != "4") == is_html5 {
            let codes =
                [first, second].map(|code| u32::from_str_radix(code, 16).expect("the list is well formed")).into();
            entities.by_name.insert(name.as_bytes(), codes);
            if mark != "-" {
                entities.by_codes.insert(codes, name);
            }
        }
    }
    entities
}

pub fn html4_entity_name(point: u32) -> Option<&'static str> {
    HTML4.by_codes.get(&(point, 0)).copied()
}

pub fn html4_entity_point(name: &[u8]) -> Option<u32> {
    HTML4.by_name.get(name).map(|codes| codes.0)
}
