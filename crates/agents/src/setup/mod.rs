//! `setup`: registering the server with MCP clients.
//!
//! Every file is changed as a [`Draft`] first, so one that does not parse stops the whole command.

mod clients;
mod draft;
mod instructions;
mod json;
mod launch;
mod lines;
mod syntax;
mod toml;

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use codefathom_operations::{Error, failure};
use serde_json::Value;

use self::{
    clients::Client,
    draft::Draft,
    json::Json,
    launch::Launch,
    syntax::{Parsed, Syntax, lookup},
    toml::Toml,
};
use crate::changes::{Action, Change, Changes};

/// What clients call the server.
const SERVER: &str = "fathom";

/// Register the MCP server with coding agents and editors
#[derive(Debug, clap::Args)]
pub struct Setup {
    /// The clients to set up [default: those that the project or your home has settings for]
    #[arg(value_name = "CLIENT")]
    clients: Vec<Client>,
    /// Register it for all your projects, instead of in this one
    #[arg(long)]
    user: bool,
    /// Have the server list these profiles or tools, as `fathom mcp --tools` does
    #[arg(long, value_name = "LIST", value_delimiter = ',', conflicts_with = "remove")]
    pub tools: Vec<String>,
    /// Also tell agents when to use fathom, in a marked block of the project's AGENTS.md
    #[arg(long)]
    agents_md: bool,
    /// Take out what setup puts in
    #[arg(long)]
    remove: bool,
    /// Show what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
}

/// The changes so far.
#[derive(Default)]
struct Plan {
    drafts: Vec<Draft>,
    changes: Changes,
}

impl Setup {
    /// Arguments that show its use.
    pub const EXAMPLES: &[&str] =
        &["claude-code --agents-md", "codex cursor --user --tools all", "--remove --dry-run"];

    /// Changes the clients' files. With `--user` it works anywhere, so `root` may fail unasked.
    pub fn run(&self, root: impl Fn() -> Result<PathBuf, Error>) -> Result<Changes, Error> {
        let project = (!self.user).then(&root).transpose()?;
        let mut plan = Plan::default();
        for client in self.chosen(project.as_deref())? {
            self.plan_client(client, project.as_deref(), &mut plan)?;
        }
        if self.agents_md || (self.removes_all() && !self.user) {
            self.plan_instructions(&root()?, &mut plan)?;
        }
        plan.drafts.iter().try_for_each(Draft::check)?;
        if !self.dry_run {
            plan.drafts.iter().try_for_each(Draft::save)?;
        }
        Ok(self.conclude(plan.changes))
    }

    fn removes_all(&self) -> bool {
        self.remove && self.clients.is_empty()
    }

    fn chosen(&self, project: Option<&Path>) -> Result<Vec<Client>, Error> {
        let all = Client::value_variants();
        let is_chosen = |client: &Client| match project {
            _ if !self.clients.is_empty() => self.clients.contains(client),
            // A file of the user's is not touched unasked.
            Some(root) if client.project_file(root).is_none() => false,
            _ if self.remove => true,
            Some(root) => client.is_used_in(root) || client.is_installed(),
            None => client.is_installed(),
        };
        let chosen: Vec<_> = all.iter().copied().filter(is_chosen).collect();
        if chosen.is_empty() && !self.agents_md {
            let names = Vec::from_iter(all.iter().map(|it| it.name())).join(", ");
            let message = format!("no client was found; name one of {names}");
            return Err(failure("invalid_request", message));
        }
        Ok(chosen)
    }

    fn plan_client(
        &self,
        client: Client,
        project: Option<&Path>,
        plan: &mut Plan,
    ) -> Result<(), Error> {
        let tools = (!self.tools.is_empty()).then(|| ("--tools", self.tools.join(",")));
        let mut flags = Vec::from_iter(tools);
        let (draft, program) = match project.and_then(|it| Some((it, client.project_file(it)?))) {
            // This file is shared, so it cannot say where one machine has the program.
            Some((root, file)) => (Draft::of_project(root, &file)?, None),
            None => {
                flags.extend(project.map(|root| ("--root", root.to_string_lossy().into_owned())));
                let homeless = || failure("io", "cannot find your home folder");
                (Draft::of_user(&client.user_file().ok_or_else(homeless)?)?, launch::own_path())
            }
        };
        let launch = |old: Option<&Value>| {
            let usual = Launch::new(program.as_deref().unwrap_or("fathom"));
            let mut launch = match old.map(Launch::of) {
                None => usual,
                Some(Some(old)) if old.is_broken() => Launch { program: usual.program, ..old },
                Some(old) => old?,
            };
            flags.iter().for_each(|(flag, value)| launch.set(flag, value));
            Some(launch)
        };
        let mut is_foreign = false;
        plan.change(draft, Some(client), |text| {
            edit(client, text, |old| match launch(old) {
                _ if self.remove => None,
                Some(launch) => Some(client.entry(&launch.program, &launch.arguments)),
                None => {
                    is_foreign = true;
                    old.cloned()
                }
            })
        })?;
        if is_foreign {
            plan.changes.notes.push(format!(
                "The `{SERVER}` that {} has does not run `fathom mcp`, and was left as it is. \
                 To replace it, use --remove first.",
                client.name()
            ));
        }
        Ok(())
    }

    fn plan_instructions(&self, root: &Path, plan: &mut Plan) -> Result<(), Error> {
        plan.change(Draft::of_project(root, &root.join(instructions::FILE))?, None, |text| {
            let new =
                if self.remove { instructions::remove(text) } else { instructions::add(text) }?;
            let (before, after) = (instructions::find(text)?, instructions::find(&new)?);
            let action = Action::between(before.map(|it| &text[it]), after.map(|it| &new[it]));
            *text = new;
            Ok((action, (!self.remove).then(instructions::block)))
        })
    }

    fn conclude(&self, mut changes: Changes) -> Changes {
        changes.dry_run = self.dry_run;
        if self.removes_all() {
            changes.results.retain(|change| change.action != Action::Unchanged);
        }
        if changes.results.is_empty() {
            changes.notes.push("There is nothing to remove.".into());
        }
        let is_run_by_name =
            |change: &Change| change.client.is_some() && Path::new(&change.file).is_relative();
        if !self.remove && changes.results.iter().any(is_run_by_name) && launch::on_path().is_none()
        {
            changes
                .notes
                .push("`fathom` is not on your PATH, where clients will look for it.".into());
        }
        changes
    }
}

impl Plan {
    /// Has `edit` change a file's text. Two clients may share a file.
    fn change(
        &mut self,
        draft: Draft,
        client: Option<Client>,
        edit: impl FnOnce(&mut String) -> Parsed<(Action, Option<String>)>,
    ) -> Result<(), Error> {
        let file = draft.name.clone();
        let known = self.drafts.iter().position(|it| it.is_same_file(&draft));
        let mut draft = known.map_or(draft, |position| self.drafts.remove(position));
        let (action, text) = edit(&mut draft.text).map_err(|cause| {
            failure("bad_settings", format!("cannot edit {file}: {cause}; nothing was written"))
        })?;
        self.drafts.push(draft);
        self.changes.results.push(Change { file, action, client: client.map(Client::name), text });
        Ok(())
    }
}

/// Gives the server's entry in `text` the keys that `wanted` makes of it, or removes it.
fn edit(
    client: Client,
    text: &mut String,
    wanted: impl FnOnce(Option<&Value>) -> Option<Value>,
) -> Parsed<(Action, Option<String>)> {
    let syntax: &dyn Syntax = if client == Client::Codex { &Toml } else { &Json };
    let before = syntax.read(text)?;
    let path = [client.servers(&before), &[SERVER]].concat();
    let old = lookup(&before, &path);
    let wanted = wanted(old);
    match (old, &wanted) {
        (_, None) => *text = syntax.remove(text, &path)?,
        (None, Some(entry)) => *text = syntax.set(text, &path, entry)?,
        (Some(old), Some(entry)) => {
            for (key, value) in entry.as_object().into_iter().flatten() {
                // Anything but the command may have been chosen by the user.
                let is_ours = matches!(&**key, "command" | "args");
                if old.get(key).is_none_or(|old| is_ours && old != value) {
                    *text = syntax.set(text, &[&path[..], &[key]].concat(), value)?;
                }
            }
        }
    }
    let action = Action::between(old, lookup(&syntax.read(text)?, &path));
    let shown = wanted.filter(|_| action != Action::Unchanged);
    Ok((action, shown.map(|entry| syntax.sample(&path, &entry)).transpose()?))
}
