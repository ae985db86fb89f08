//! The reference of flags, which is made from the command line's own definition.

use std::fmt::Write;

use super::keep_current;

fn add_reference(command: &clap::Command, name: &str, page: &mut String) {
    let about = command.get_about().map(ToString::to_string).unwrap_or_default();
    writeln!(page, "\n## {name}\n\n{about}.").unwrap();
    let shown = command.get_arguments().filter(|it| !it.is_hide_set());
    for (number, argument) in shown.enumerate() {
        let value = argument.get_value_names().and_then(|it| it.first()).map(ToString::to_string);
        let value = value.filter(|_| argument.get_action().takes_values());
        let (short, long) = (argument.get_short(), argument.get_long());
        let is_optional = argument.get_num_args().is_some_and(|it| it.min_values() == 0);
        let value = value.map(|it| match (argument.is_require_equals_set(), is_optional) {
            (true, _) => format!("[={it}]"),
            (false, true) if long.is_some() => format!("[{it}]"),
            _ => it,
        });
        let words = [short.map(|it| format!("-{it},")), long.map(|it| format!("--{it}")), value];
        let words = Vec::from_iter(words.into_iter().flatten()).join(" ");
        let words = words.replace(" [=", "[=").replace('|', "\\|");
        let mut help = argument.get_help().map(ToString::to_string).unwrap_or_default();
        let choices = argument.get_possible_values();
        if argument.get_action().takes_values() && !choices.is_empty() {
            let choices = Vec::from_iter(choices.iter().map(|it| format!("`{}`", it.get_name())));
            help = format!("{help}: {}", choices.join(", "));
        }
        let head = if number == 0 { "\n| argument | meaning |\n| --- | --- |\n" } else { "" };
        writeln!(page, "{head}| `{words}` | {} |", help.replace('|', "\\|")).unwrap();
    }
    for member in command.get_subcommands() {
        add_reference(member, &format!("{name} {}", member.get_name()), page);
    }
}

#[test]
fn the_reference_has_every_flag() {
    const MARKER: &str = "<!-- The rest is generated: UPDATE_DOCS=1 cargo test manual -->\n";
    keep_current("docs/flags.md", |old| {
        let mut page = format!("{}{MARKER}", old.split_once(MARKER).unwrap().0);
        add_reference(&codefathom::cli::commands(), "fathom", &mut page);
        page
    });
}
