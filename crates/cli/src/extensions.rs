//! Every extension that a program can use.

use opline_runtime::builtin::Extension;

pub static EXTENSIONS: &[&Extension] = &[
    &opline_ext_array::EXTENSION,
    &opline_ext_bcmath::EXTENSION,
    &opline_ext_core::EXTENSION,
    &opline_ext_ctype::EXTENSION,
    &opline_ext_date::EXTENSION,
    &opline_ext_file::EXTENSION,
    &opline_ext_filter::EXTENSION,
    &opline_ext_iconv::EXTENSION,
    &opline_ext_hash::EXTENSION,
    &opline_ext_json::EXTENSION,
    &opline_ext_math::EXTENSION,
    &opline_ext_mbstring::EXTENSION,
    &opline_ext_pcre::EXTENSION,
    &opline_ext_pdo::EXTENSION,
    &opline_ext_random::EXTENSION,
    &opline_ext_reflection::EXTENSION,
    &opline_ext_spl::EXTENSION,
    &opline_ext_string::EXTENSION,
    &opline_ext_system::EXTENSION,
    &opline_ext_tokenizer::EXTENSION,
    &opline_ext_uri::EXTENSION,
    &opline_ext_xml::EXTENSION,
    &opline_vm::EXTENSION,
    &crate::environment::EXTENSION,
];
