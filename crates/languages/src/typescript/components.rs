//! The languages of components, whose code is TypeScript or JavaScript.

use super::{KIN, dialect::DIALECT, extract::component::extract};
use crate::{Language, language::Extract, markup::Flavor};

#[cfg(feature = "vue")]
pub static VUE: Language = Language {
    title: "Vue",
    extensions: &["vue"],
    follows: "Scripts as TypeScript or JavaScript; the component, named after its file; the \
        template's expressions, handlers, tags, loops and slots; props; the Options API with \
        `this` and `extends`; Nuxt's `~` and `@`.",
    gaps: "Components that are registered globally or imported automatically; mixins; what a \
        `ref` holds; templates in Pug; attributes as uses of props.",
    ..component("vue", |path, text| extract(Flavor::Vue, path, text))
};

#[cfg(feature = "svelte")]
pub static SVELTE: Language = Language {
    title: "Svelte",
    extensions: &["svelte"],
    follows: "Scripts, the component and its template, as in Vue; blocks, snippets and \
        directives; props, runes, `$:` and `$store`; `$lib` and the aliases of `svelte.config`.",
    gaps: "What a store holds; a component's exports, reached through `bind:this`.",
    ..component("svelte", |path, text| extract(Flavor::Svelte, path, text))
};

#[cfg(feature = "astro")]
pub static ASTRO: Language = Language {
    title: "Astro",
    extensions: &["astro"],
    follows: "The front matter, the component and its template, as in Vue; markup inside \
        expressions; the page's scripts.",
    gaps: "The types of `Astro.props` and of content collections.",
    ..component("astro", |path, text| extract(Flavor::Astro, path, text))
};

const fn component(name: &'static str, extract: Extract) -> Language {
    Language { base: "typescript", dialect: &DIALECT, ..Language::new(name, &KIN, extract) }
}
