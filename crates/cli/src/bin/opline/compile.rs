//! `opline compile`

use std::ffi::OsString;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use globset::{GlobSet, GlobSetBuilder};
use opline::{Failure, parse_setting};
use opline_bytecode::file::Writer;
use opline_diagnostics::printable;
use rayon::prelude::*;

use crate::folder::{Content, Listing, Selection, matches};
use crate::progress::Progress;

fn command() -> Command {
    let path = |name: &'static str| Arg::new(name).value_parser(value_parser!(PathBuf));
    let globs = |name: &'static str| Arg::new(name).long(name).value_name("GLOB").action(ArgAction::Append);
    Command::new("opline compile")
        .bin_name("opline compile")
        .about("Compiles a file or a folder to one bytecode file")
        .args([
            path("SOURCE").required(true).help("A PHP file, or a folder"),
            path("output").short('o').long("output").value_name("OUT.opc").required(true).help("The file to write"),
            path("entry").long("entry").value_name("PATH").help("The script to start, relative to the folder"),
            globs("exclude").help("Leaves out these files and folders"),
            globs("include").help("Embeds these too: data, dotfiles or configuration"),
            globs("keep-source")
                .num_args(0..=1)
                .require_equals(true)
                .default_missing_value("**")
                .help("Embeds the source text of these scripts, or of all"),
            Arg::new("exe").long("exe").action(ArgAction::SetTrue).help("Writes an executable that runs the program"),
            settings_argument(),
        ])
}

pub fn settings_argument() -> Arg {
    Arg::new("define")
        .short('d')
        .value_name("NAME=VALUE")
        .action(ArgAction::Append)
        .help("A setting, such as short_open_tag=0")
}

pub fn settings_from(arguments: &ArgMatches) -> Vec<(Vec<u8>, Vec<u8>)> {
    arguments.get_many::<String>("define").into_iter().flatten().map(|text| parse_setting(text.as_bytes())).collect()
}

pub fn options_from(arguments: &ArgMatches) -> opline_compiler::Options {
    compiler_options(&settings_from(arguments))
}

pub fn compiler_options(settings: &[(Vec<u8>, Vec<u8>)]) -> opline_compiler::Options {
    let setting = settings.iter().rev().find(|(name, _)| name == b"short_open_tag");
    let short_open_tag = setting.is_none_or(|(_, value)| opline_runtime::parse_switch(value));
    opline_compiler::Options { short_open_tag, eval: false, skip_shebang: true }
}

pub fn patterns(arguments: &ArgMatches, name: &str) -> Result<GlobSet, Failure> {
    let mut set = GlobSetBuilder::new();
    for pattern in arguments.get_many::<String>(name).into_iter().flatten() {
        set.add(pattern.trim_start_matches("./").trim_end_matches('/').parse().map_err(Failure::usage)?);
    }
    set.build().map_err(Failure::usage)
}

fn bytes(path: &Path) -> &[u8] {
    path.as_os_str().as_encoded_bytes()
}

fn select(arguments: &ArgMatches, source: &Path) -> Result<(Selection, Listing), Failure> {
    let real = source.canonicalize().map_err(|error| Failure::about(source, error))?;
    let (include, exclude) = (patterns(arguments, "include")?, patterns(arguments, "exclude")?);
    let written_entry = arguments.get_one::<PathBuf>("entry");
    let Some((folder, name)) = real.parent().zip(real.file_name()).filter(|_| !real.is_dir()) else {
        let inside = |entry: &PathBuf| {
            let resolved =
                real.join(entry).canonicalize().map_err(|error| Failure::about(source.join(entry), error))?;
            Ok(resolved.strip_prefix(&real).map_or_else(|_| entry.components().collect(), Path::to_path_buf))
        };
        let selection = Selection {
            entry: written_entry.map(inside).transpose()?,
            root: real,
            include,
            exclude,
            withholds_state: true,
        };
        let listing = selection.list()?;
        return match selection.entry.as_ref().filter(|entry| !listing.files.iter().any(|(path, _)| path == *entry)) {
            Some(entry) => Err(Failure::about(entry, "the entry is excluded, or is not a file in the folder")),
            None => Ok((selection, listing)),
        };
    };
    if written_entry.is_some() {
        return Err(Failure::usage("--entry is for compiling a folder"));
    }
    let listing = Listing { files: vec![(name.into(), Content::Script)], ..Listing::default() };
    Ok((Selection { root: folder.into(), entry: Some(name.into()), include, exclude, withholds_state: true }, listing))
}

/// Replaces the file in one step, so that a failure leaves what was there.
pub fn write_atomically(path: &Path, contents: &[u8], mode: u32) -> std::io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut file = tempfile::Builder::new().permissions(PermissionsExt::from_mode(mode)).tempfile_in(folder)?;
    file.write_all(contents)?;
    file.as_file().sync_all()?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}

fn summarise(listing: &Listing, output: &Path, size: usize) {
    let scripts = listing.files.iter().filter(|(_, content)| matches!(content, Content::Script)).count();
    let (output, embedded) = (printable(bytes(output)), listing.files.len() - scripts);
    eprintln!(
        "{output}: {size} bytes, {scripts} scripts, {embedded} data files and links; {} other files left out",
        listing.others
    );
    let notes = [
        ("left out unless named by --include", &listing.withheld),
        ("followed out of the folder", &listing.followed),
        ("warning: skipped dangling links", &listing.dangling),
    ];
    for (note, paths) in notes.into_iter().filter(|(_, paths)| !paths.is_empty()) {
        eprintln!("{note}: {}", paths.iter().map(|path| printable(bytes(path))).collect::<Vec<_>>().join(", "));
    }
}

pub fn main(arguments: Vec<OsString>) -> Result<ExitCode, Failure> {
    let arguments = command().get_matches_from(arguments);
    let [source, output] = ["SOURCE", "output"].map(|name| arguments.get_one::<PathBuf>(name).expect("it is required"));
    let (options, keep_source) = (options_from(&arguments), patterns(&arguments, "keep-source")?);
    let (selection, listing) = select(&arguments, source)?;
    let is_executable = arguments.get_flag("exe");
    if is_executable && selection.entry.is_none() {
        return Err(Failure::usage("--exe needs --entry, to know which script to start"));
    }
    let real_output = output.canonicalize().ok();
    if listing.files.iter().any(|(path, content)| {
        matches!(content, Content::Script) && real_output.as_ref() == Some(&selection.root.join(path))
    }) {
        return Err(Failure::about(output, "is one of the sources, and would be overwritten"));
    }

    // The inner error is a report on the file's code.
    let encode = |(path, content): &(PathBuf, Content)| -> Result<Result<Writer, String>, Failure> {
        let shown = if source.is_dir() { source.join(path) } else { source.clone() };
        let read = || std::fs::read(selection.root.join(path)).map_err(|error| Failure::about(&shown, error));
        let mut writer = Writer::new();
        let added = match content {
            Content::Link(target) => writer.add_link(bytes(path), bytes(target)),
            Content::Data => writer.add_data(bytes(path), &read()?),
            Content::Script => {
                let text = read()?;
                match opline_compiler::compile(&text, &options) {
                    Ok(unit) => writer.add_unit(bytes(path), &unit, matches(&keep_source, path).then_some(&text)),
                    Err(diagnostics) => {
                        return Ok(Err(opline::rich::render(&diagnostics, &shown.to_string_lossy(), &text)));
                    }
                }
            }
        };
        added.map(|()| Ok(writer)).map_err(|error| Failure::about(&shown, error))
    };
    let (mut image, mut broken) = (Writer::new(), 0);
    let progress = Progress::new("Compiled", listing.files.len());
    let all: Vec<_> = listing.files.par_iter().map(encode).inspect(|_| progress.advance()).collect();
    drop(progress);
    for encoded in all {
        match encoded? {
            Ok(writer) => image.append(writer).map_err(|error| Failure::about(output, error))?,
            Err(report) => {
                eprint!("{report}");
                broken += 1;
            }
        }
    }
    if broken > 0 {
        let advice = if source.is_dir() { " Leave out a file that is never run with --exclude PATH." } else { "" };
        eprintln!("Nothing was written: {broken} of {} files did not compile.{advice}", listing.files.len());
        return Ok(ExitCode::FAILURE);
    }
    let mut contents = image.finish(selection.entry.as_deref().map(bytes));
    if is_executable {
        contents = crate::executable::with_bytecode(&contents).map_err(|error| Failure::about(output, error))?;
    }
    write_atomically(output, &contents, if is_executable { 0o777 } else { 0o666 })
        .map_err(|error| Failure::about(output, error))?;
    if source.is_dir() {
        summarise(&listing, output, contents.len());
    }
    Ok(ExitCode::SUCCESS)
}
