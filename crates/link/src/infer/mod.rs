//! Name resolution and type inference, as questions that the binder asks itself.
//!
//! | module | question |
//! | --- | --- |
//! | `names` | What does this name mean, through aliases? |
//! | `exports` | What does this module offer under that name? |
//! | `globals` | What does a name mean that no scope declares, and what merges with it? |
//! | `scopes` | What does it mean in the types and packages around it? |
//! | `levels`, `receivers` | And where receivers go unnamed, and extensions are in scope? |
//! | `views` | Which member does this value get by being converted unasked? |
//! | `singletons` | Which object does this class's name stand for? |
//! | `constants`, `open_classes` | The same, and which method runs, where any file may add to a class? |
//! | `extensions` | Which members does this type get from elsewhere? |
//! | `detached`, `implementations` | Which extension methods and blankets apply to this receiver? |
//! | `prototypes` | Which definition goes with this prototype? |
//! | `likeness` | Do these two functions take and give the same? |
//! | `shared_names` | Does this name mean the class, its companion or a function here? |
//! | `open_types` | Which extension fits, where any file may add to any type? |
//! | `libraries` | What does a module with parts see, and what does it offer? |
//! | `labels` | Which parameter takes this labelled argument? |
//! | `overload_sets` | Which functions compete for this call? |
//! | `function_references` | Which of them does this reference mean? |
//! | `overloads` | Which overload do these arguments convert to best? |
//! | `conversions` | What does it cost to pass this type for that one? |
//! | `constness` | Is this value read-only, where overloads differ in nothing else? |
//! | `members`, `search` | Which declaration is this member of this type? |
//! | `ancestry` | What does this type inherit from, and in which order? |
//! | `written` | What type does this annotation mean? |
//! | `computed` | What does this conditional, mapped or indexed type come to? |
//! | `declared` | What type has this variable, parameter or function? |
//! | `values`, `branches` | What type has this expression? |
//! | `protocols` | What does looping over, awaiting or indexing this type give? |
//! | `flow`, `narrowing` | What do the assignments and tests on the way here say? |
//! | `calls`, `candidates` | Which signatures has this callee, and which does the call use? |
//! | `instantiation` | What does that call give? |
//! | `generics`, `unify` | What stands for each type parameter? |
//! | `expected` | What does the place of this lambda or object want of it? |
//! | `fits` | Could a value of this type be passed for that one? |

mod ancestry;
mod branches;
mod calls;
mod candidates;
mod computed;
mod constants;
mod constness;
mod conversions;
mod declared;
mod detached;
mod expected;
mod exports;
mod extensions;
mod fits;
mod flow;
mod function_references;
mod generics;
mod globals;
mod implementations;
mod instantiation;
mod labels;
mod levels;
mod libraries;
mod likeness;
mod members;
mod names;
mod narrowing;
mod open_classes;
mod open_types;
mod overload_sets;
mod overloads;
mod protocols;
mod prototypes;
mod receivers;
mod scopes;
mod search;
mod shared_names;
mod singletons;
mod unify;
mod values;
mod views;
mod written;

pub use calls::Signature;
pub use flow::FlowScratch;
pub use levels::accessor_name;
pub use members::Wanted;
pub use names::Meaning;
pub use overloads::Choice;
