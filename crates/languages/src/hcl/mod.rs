//! HCL, as Terraform and OpenTofu read it.
//!
//! A folder is a module, and each prefix of an address (`var`, `aws_instance`, `data.aws_ami`) is a
//! package within it.

mod blocks;
mod expressions;
mod mending;
mod modules;

use codefathom_model::Space;

use crate::{Depth, Dialect, Kin, Language, prelude::Globals, scoped_rules::ScopedRules};

pub static LANGUAGE: Language = Language {
    title: "HCL",
    extensions: &["tf", "tfvars", "tofu", "hcl"],
    depth: Depth::Scopes,
    line_comment: "#",
    follows: "Terraform's addresses within a folder: variables, locals, resources, data sources and \
        modules. A module with a local `source` leads to that folder's variables and outputs.",
    gaps: "The attributes of resources; providers' aliases; `.tf.json`; a `.tfvars` file outside \
        its module's folder. One that is no template is a [secret](files.md#secrets), and is not read.",
    dialect: &Dialect { name: "hcl", joins: "-", ..Dialect::PLAIN },
    ..Language::new("hcl", &KIN, blocks::extract)
};

static KIN: Kin = Kin { rules: &RULES, modules: modules::modules };

static RULES: ScopedRules = ScopedRules {
    binds_names: true,
    library: ["terraform"],
    globals: Globals::new(""),
    looks_global: |_| false,
    open: &[Space::Function],
};
