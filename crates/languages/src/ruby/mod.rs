//! Ruby.

mod dialect;
mod extract;
mod modules;
mod rules;

use crate::{Kin, Language};

pub static LANGUAGE: Language = Language {
    title: "Ruby",
    extensions: &["rb", "rake", "gemspec", "ru", "jbuilder"],
    file_names: &["Capfile", "Gemfile", "Guardfile", "Rakefile"],
    interpreters: &["jruby", "ruby", "truffleruby"],
    line_comment: "#",
    follows: "Constants by nesting and ancestors, without a `require`; reopened classes, mixins \
        and concerns, singleton classes; `attr_*`, `alias`, `delegate`, `Struct`; Active Record's \
        associations, scopes and callbacks; RSpec's `let`.",
    gaps: "Parameters have no types, as RBS, Sorbet and YARD are not read. `method_missing`, \
        refinements, computed names, templates; a mixin's calls of its host are only possible.",
    dialect: &dialect::DIALECT,
    ..Language::new("ruby", &KIN, extract::extract)
};

static KIN: Kin = Kin { rules: &rules::RubyRules, modules: modules::modules };
