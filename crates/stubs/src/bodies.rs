//! The items that a crate offers as bodies: those at the top of a module that the whole crate can see.

use std::path::Path;

use anyhow::Result;
use regex_lite::Regex;

pub struct Body {
    pub module: String,
    pub name: String,
    pub is_function: bool,
    /// Names and types. Types have no spaces, paths or lifetimes.
    pub parameters: Vec<(String, String)>,
    pub result: String,
}

impl Body {
    pub fn path(&self) -> String {
        format!("{}::{}", self.module, self.name)
    }
}

pub struct Bodies(Vec<Body>);

impl Bodies {
    pub fn of_crate(folder: &Path) -> Result<Self> {
        let item = Regex::new(r"(?m)^pub(?:\(crate\))? (?:const )?(fn|const|static) ([\w#]+)(?:<[^(]*>)?[(:]")?;
        let signature = Regex::new(r"^([^{]*?)\)\s*(?:->([^{]*))?\{")?;
        let noise = Regex::new(r"'\w+|\w+::|\s")?;
        let mut bodies = Vec::new();
        for (module, source) in crate::modules_in(&folder.join("src"), "rs")? {
            for found in item.captures_iter(&source) {
                let is_function = &found[1] == "fn";
                let rest = &source[found.get(0).map_or(0, |whole| whole.end())..];
                let signature = is_function.then(|| signature.captures(rest)).flatten();
                let part =
                    |index| signature.as_ref().and_then(|parts| parts.get(index)).map_or("", |part| part.as_str());
                let parameters = part(1).split(',').filter_map(|parameter| parameter.split_once(':'));
                let parameters =
                    parameters.map(|(name, kind)| (name.trim().into(), noise.replace_all(kind, "").into()));
                let (name, result) = (found[2].to_owned(), noise.replace_all(part(2), "").into());
                bodies.push(Body {
                    module: module.clone(),
                    name,
                    is_function,
                    parameters: parameters.collect(),
                    result,
                });
            }
        }
        Ok(Self(bodies))
    }

    /// Case and underscores do not matter. `module` and those inside it are searched before the rest of the crate.
    pub fn find(&self, name: &str, module: &str) -> Option<&Body> {
        self.find_within(name, module).or_else(|| self.find_within(name, "crate"))
    }

    pub fn find_within(&self, name: &str, module: &str) -> Option<&Body> {
        let letters = |name: &str| name.trim_start_matches("r#").replace('_', "").to_ascii_lowercase();
        let (wanted, prefix) = (letters(name), format!("{module}::"));
        let inside = self.0.iter().filter(|body| body.module == module || body.module.starts_with(&prefix));
        inside
            .filter(|body| letters(&body.name) == wanted)
            .min_by_key(|body| (body.name != name, body.module != module))
    }
}
