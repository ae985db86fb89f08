//! An operation's text, which on the command line may also come from a file or standard input.

use std::{
    fs,
    io::{self, IsTerminal, Read},
    path::PathBuf,
};

use clap::{Arg, ArgMatches, Command, parser::ValueSource};
use codefathom_index::decode;
use codefathom_operations::failure;

use crate::Error;

/// Adds `--file` to a command that has the argument `text`.
pub fn with_file_flag(command: Command) -> Command {
    let file = Arg::new("file")
        .long("file")
        .value_name("FILE")
        .value_parser(clap::value_parser!(PathBuf))
        .conflicts_with("text")
        .help("Take the text from this file. With neither, it is read from standard input");
    command.arg(file)
}

/// The text, from wherever the flags say.
pub fn text(flags: &ArgMatches) -> Result<String, Error> {
    let is_given = flags.value_source("text") == Some(ValueSource::CommandLine);
    let given = flags.get_one::<String>("text").filter(|_| is_given);
    let (source, bytes) = match (given, flags.get_one::<PathBuf>("file")) {
        (Some(text), _) if text != "-" => return Ok(text.clone()),
        (_, Some(file)) if file.as_os_str() != "-" => (file.display().to_string(), fs::read(file)),
        (None, None) if io::stdin().is_terminal() => {
            let message = "there is no text: pass it, name a file with --file, or pipe it in";
            return Err(failure("invalid_request", message));
        }
        _ => {
            let mut bytes = Vec::new();
            ("standard input".to_owned(), io::stdin().read_to_end(&mut bytes).map(|_| bytes))
        }
    };
    let bytes = bytes.map_err(|it| failure("io", format_args!("cannot read {source}: {it}")))?;
    let not_text = || failure("invalid_request", format_args!("{source} is not text"));
    Ok(decode(&bytes).ok_or_else(not_text)?.into_owned())
}
