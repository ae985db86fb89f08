//! `map --save`. It is a flag of the command line alone, so that as a tool `map` never writes.

use clap::{Arg, ArgMatches, Command};
use codefathom_operations::{Answer, Format};

use crate::{Overview, WriteNote};

/// The command that has the flag.
pub const COMMAND: &str = "map";

pub fn with_save_flag(command: Command) -> Command {
    let save = Arg::new("save")
        .long("save")
        .value_name("NOTE")
        .num_args(0..=1)
        .require_equals(true)
        .default_missing_value(COMMAND)
        .help_heading(None)
        .help("Also keep it as the note `map`, or as this one");
    command.arg(save)
}

/// The name of the note to keep, if the flags ask for one.
pub fn note_name(flags: &ArgMatches) -> Option<&String> {
    flags.get_one("save")
}

/// The request that keeps `overview` as a note.
pub fn as_note(name: &str, overview: &Overview) -> WriteNote {
    let map = overview.to_output(Format::Text { colour: false });
    let lines: String =
        map.lines().map(|line| format!("    {line}").trim_end().to_owned() + "\n").collect();
    WriteNote::new(
        name,
        format!("# Project brief\n\n`fathom map --save` replaces this text.\n\n{lines}"),
    )
}
