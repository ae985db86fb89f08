//! Go.

mod extract;
mod modules;

use codefathom_link::{Protocol, Semantics};
use codefathom_model::Builtin;
pub use extract::extract;
pub use modules::modules;

use crate::{
    key,
    prelude::{Globals, prelude},
    static_rules::StaticRules,
};

pub static RULES: StaticRules = StaticRules {
    semantics: Semantics { promotes_shallowest: true, ..Semantics::NONE },
    library: ["std"],
    prelude: prelude!("builtin.go"),
    extract,
    globals: Globals::new(
        "any byte cap clear close comparable complex complex64 complex128 copy delete float32 float64 \
         imag int8 int16 int32 int64 len make max min new panic print println real recover rune uint \
         uint8 uint16 uint32 uint64 uintptr",
    ),
    has_implicit_types: false,
    protocol: |protocol| (protocol == Protocol::Index).then_some(key!("_at")),
    builtin: |builtin| match builtin {
        Builtin::Boolean => key!("bool"),
        Builtin::Number => key!("int"),
        Builtin::String => key!("string"),
        Builtin::List | Builtin::Tuple => key!("_slice"),
        Builtin::Dictionary => key!("_map"),
        Builtin::Generator => key!("_channel"),
        Builtin::Iterable => key!("_ranged"),
        _ => key!("_any"),
    },
    stand_ins: &[],
    widenings: &[],
    narrows_numbers: false,
    boxes: &[],
    closed: &[],
    generic_cost: 0,
};
