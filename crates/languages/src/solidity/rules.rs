//! Solidity's choices, and its elementary types. The language can't declare those, as it has no
//! generics, so the prelude is built here.

use std::sync::LazyLock;

use codefathom_link::{Protocol, Rules, Semantics};
use codefathom_model::{Builtin, DeclId, DeclKind, Expr, Facts, Flags, Key, Span};
use rustc_hash::FxHashMap;

use crate::{builder::Builder, key, prelude::Globals};

/// The member under which a contract keeps its constructor. The name is a keyword.
const CONSTRUCTOR: Key = key!("constructor");

const PLAIN_TYPES: [&str; 8] =
    ["_address", "_bool", "_bytes", "_number", "_object", "_quoted", "_string", "_type"];

static GLOBALS: Globals = Globals::new(
    "abi addmod assert blobhash block blockhash ecrecover erc7201 gasleft keccak256 msg mulmod now \
     require revert ripemd160 selfdestruct sha256 sha3 suicide tx",
);

/// The types that come in each width from one byte to 32.
#[derive(Clone, Copy, PartialEq)]
enum Series {
    Unsigned,
    Signed,
    Bytes,
}

fn sized_types() -> impl Iterator<Item = (String, (Series, u32))> {
    (1..=32).flat_map(|width| {
        [
            (format!("_uint{}", 8 * width), (Series::Unsigned, width)),
            (format!("_int{}", 8 * width), (Series::Signed, width)),
            (format!("_bytes{width}"), (Series::Bytes, width)),
        ]
    })
}

static SIZES: LazyLock<FxHashMap<Key, (Series, u32)>> =
    LazyLock::new(|| sized_types().map(|(name, size)| (Key::of(&name), size)).collect());

static PRELUDE: LazyLock<Facts> = LazyLock::new(|| {
    let mut out = Builder::for_static_types("");
    let sized = sized_types().map(|it| it.0);
    for name in PLAIN_TYPES.map(str::to_owned).into_iter().chain(sized) {
        declare(&mut out, DeclKind::Class, &name);
    }
    declare_generic(&mut out, "_pair", ["_first", "_rest"]);
    // A mapping is an array to the binder, which needs only the type of its values.
    let [item] = declare_generic(&mut out, "_array", ["_item"]);
    declare_method(&mut out, "_at", Expr::Decl(item));
    let [wrapped] = declare_generic(&mut out, "_valueType", ["_wrapped"]);
    let within = out.owner;
    declare_method(&mut out, "wrap", Expr::This { within, flow: None });
    declare_method(&mut out, "unwrap", Expr::Decl(wrapped));
    out.owner = DeclId::MODULE;
    out.finish().unwrap_or_default()
});

fn declare(out: &mut Builder, kind: DeclKind, name: &str) -> DeclId {
    let name = out.named(name, 0);
    let decl = out.add(kind, name, Span::default(), Flags::EXPORTED);
    out.add_member(out.owner, decl, false);
    decl
}

/// Gives its type parameters, and leaves it as the owner of what is declared next.
fn declare_generic<const N: usize>(
    out: &mut Builder,
    name: &str,
    parameters: [&str; N],
) -> [DeclId; N] {
    out.owner = DeclId::MODULE;
    out.owner = declare(out, DeclKind::Class, name);
    let parameters = parameters.map(|it| declare(out, DeclKind::TypeParameter, it));
    out.shape(out.owner).type_parameters = out.decl_list(&parameters);
    parameters
}

/// One that takes any one argument.
fn declare_method(out: &mut Builder, name: &str, result: Expr) {
    let method = declare(out, DeclKind::Method, name);
    let parameter = out.add_anonymous(DeclKind::Parameter, Span::default());
    out.decl(parameter).parent = Some(method);
    out.shape(method).parameters = out.decl_list(&[parameter]);
    out.definition(method).written = Some(out.node(Span::default(), result));
}

pub struct SolidityRules;

impl Rules for SolidityRules {
    fn semantics(&self) -> Semantics {
        Semantics {
            is_static: true,
            members_in_scope: true,
            overloads: true,
            inherits_from_interfaces: true,
            extends_where_named: true,
            ..Semantics::NONE
        }
    }

    fn protocol(&self, protocol: Protocol) -> Option<Key> {
        match protocol {
            Protocol::Construct => Some(CONSTRUCTOR),
            Protocol::Index => Some(key!("_at")),
            _ => None,
        }
    }

    fn prelude_modules(&self) -> &[&'static str] {
        &["solidity"]
    }

    fn prelude(&self, _module: usize) -> &Facts {
        &PRELUDE
    }

    fn is_global(&self, key: Key) -> bool {
        GLOBALS.contains(key)
    }

    fn builtin(&self, builtin: Builtin) -> (usize, Key) {
        let name = match builtin {
            Builtin::Boolean => key!("_bool"),
            Builtin::Number => key!("_number"),
            Builtin::String => key!("_quoted"),
            Builtin::List => key!("_array"),
            _ => key!("_object"),
        };
        (0, name)
    }

    fn glob_takes(&self, _name: &str) -> bool {
        true
    }

    /// A call compiles only if one overload fits. So a literal that is offered several widths fits
    /// the widest alone.
    fn conversion(&self, from: Key, to: Key) -> Option<u32> {
        let is_quoted = from == key!("_quoted");
        let Some(&(series, width)) = SIZES.get(&to) else {
            return (is_quoted && [key!("_string"), key!("_bytes")].contains(&to)).then_some(0);
        };
        match (SIZES.get(&from), series) {
            (Some(&(own, narrower)), _) => {
                width.checked_sub(narrower).filter(|_| own == series).map(|it| it.min(20))
            }
            (None, Series::Bytes) => (is_quoted || from == key!("_number")).then_some(3),
            (None, _) if from != key!("_number") => None,
            (None, _) => Some(u32::from(width < 32) + u32::from(series == Series::Signed)),
        }
    }

    fn is_closed(&self, name: Key) -> bool {
        self.is_scalar(name) || [key!("_array"), key!("_pair")].contains(&name)
    }

    fn is_scalar(&self, name: Key) -> bool {
        SIZES.contains_key(&name) || PLAIN_TYPES.iter().any(|it| Key::of(it) == name)
    }

    fn arithmetic(&self, left: Option<Key>, right: Option<Key>) -> Option<Key> {
        let (left, right) = (left?, right.or(left)?);
        Some(if self.conversion(left, right).is_some() { right } else { left })
    }
}
