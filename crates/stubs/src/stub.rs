//! Splitting a stub file into one outline for each thing that it declares.

use anyhow::{Result, anyhow, ensure};
use opline_bytecode::{Annotations, FunctionDecl, FunctionFlags, FunctionId, Outline, Text};
use opline_compiler::Options;
use regex_lite::Regex;

/// Gets functions that a program may not declare past the compiler.
const DISGUISE: &str = "__reserved";

pub fn text(name: &Text) -> String {
    String::from_utf8_lossy(name).into_owned()
}

/// The word that follows a tag such as `@alias`.
pub fn tag_value<'a>(comment: &'a str, tag: &str) -> Option<&'a str> {
    comment.split_once(tag)?.1.split_whitespace().next()
}

/// Constants, then classes, then functions. A class's methods are its outline's functions from 1 on.
pub fn outlines(source: &str) -> Result<Vec<Outline>> {
    let reserved = Regex::new(r"(?m)^(\S.* |)function (exit|die|clone|assert)\(")?;
    let source = reserved.replace_all(source, format!("${{1}}function ${{2}}{DISGUISE}("));
    let unit = opline_compiler::compile(source.as_bytes(), &Options::default()).map_err(|errors| {
        let line = source[..errors[0].span().start].lines().count();
        anyhow!("line {line}: {}", String::from_utf8_lossy(&errors[0].message))
    })?;
    let Outline { functions, hoisted_functions, classes, constants, .. } = unit.outline;
    let function = |id: &FunctionId| functions[id.0 as usize].clone();
    let mut outlines = Vec::new();
    outlines.extend(constants.into_iter().map(|constant| Outline { constants: vec![constant], ..Outline::default() }));
    for mut class in classes {
        let has_hooks = class.properties.iter().any(|property| property.get_hook.or(property.set_hook).is_some());
        ensure!(!has_hooks, "{} has property hooks, which a stub cannot declare", text(&class.name));
        let functions = [FunctionDecl::default()].into_iter().chain(class.methods.iter().map(function)).collect();
        class.methods = (1..=class.methods.len() as u32).map(FunctionId).collect();
        outlines.push(Outline { functions, classes: vec![class], ..Outline::default() });
    }
    for mut declared in hoisted_functions.iter().map(function) {
        declared.name = text(&declared.name).trim_end_matches(DISGUISE).into();
        outlines.push(Outline { functions: vec![declared], ..Outline::default() });
    }
    Ok(outlines)
}

/// Removes lines and comments, which built-ins do not have. The marks on parameters stay, for calls to read.
pub fn strip(outline: &mut Outline) {
    fn strip_annotations(annotations: &mut Annotations) {
        annotations
            .doc_comment
            .take_if(|comment| !matches!(&**comment, b"/** @prefer-ref */" | b"/** @named */" | b"/** @unchecked */"));
        annotations.attributes.iter_mut().for_each(|attribute| attribute.line = 0);
    }
    for function in &mut outline.functions {
        if function.annotations.doc_comment.iter().any(|comment| text(comment).contains("@tentative-return-type")) {
            function.flags |= FunctionFlags::TENTATIVE_RETURN_TYPE;
        }
        (function.start_line, function.end_line) = (0, 0);
        strip_annotations(&mut function.annotations);
        for parameter in &mut function.parameters {
            parameter.line = 0;
            strip_annotations(&mut parameter.annotations);
        }
    }
    for class in &mut outline.classes {
        (class.start_line, class.end_line) = (0, 0);
        strip_annotations(&mut class.annotations);
        for property in &mut class.properties {
            if property.annotations.doc_comment.iter().any(|comment| text(comment).contains("@virtual")) {
                property.modifiers |= opline_bytecode::Modifiers::VIRTUAL;
            }
        }
        let constants = class.constants.iter_mut().map(|constant| (&mut constant.line, &mut constant.annotations));
        let properties = class.properties.iter_mut().map(|property| (&mut property.line, &mut property.annotations));
        for (line, annotations) in constants.chain(properties) {
            *line = 0;
            strip_annotations(annotations);
        }
    }
    outline.constants.iter_mut().for_each(|constant| strip_annotations(&mut constant.annotations));
}
