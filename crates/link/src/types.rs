//! Types, interned so that they are small and compare by id.
//!
//! Ids depend on what a binder has seen before, so nothing may be ordered by them. There is no
//! type for null: no member is looked up on it, so unions simply leave it out.

use std::{hash::BuildHasher, ops::Index};

use codefathom_model::{FileId, Key, NodeId, Symbol};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

/// Types that expand without end are cut off at this depth.
const DEEPEST_TYPE: u8 = 16;
/// A wider union keeps its first members and an unknown one.
const WIDEST_UNION: usize = 128;

pub type Tys = SmallVec<[Ty; 8]>;

/// An interned [`Type`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Ty(u32);

impl Ty {
    pub const UNKNOWN: Self = Self(0);
    pub const NOTHING: Self = Self(1);

    /// Whether it says anything about a value.
    pub fn is_known(self) -> bool {
        self != Self::UNKNOWN && self != Self::NOTHING
    }
}

/// An interned list of types.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct TyList(u32);

impl TyList {
    pub const EMPTY: Self = Self(0);
}

/// What stands for type parameters: a list in which each parameter is followed by its argument.
pub type Env = TyList;

/// An interned name of a library or of a package that is only a folder.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place(pub u32);

/// A node anywhere in the project.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct At {
    pub file: FileId,
    pub node: NodeId,
}

impl At {
    /// Another node of the same file.
    #[inline]
    pub fn to(self, node: NodeId) -> Self {
        Self { file: self.file, node }
    }

    #[inline]
    pub fn within(symbol: Symbol, node: NodeId) -> Self {
        Self { file: symbol.file, node }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Type {
    Unknown,
    /// Null, no value at all, or the start of a cycle.
    Nothing,
    /// Something from a library, or an instance of something from it, with its type's name if
    /// that is written.
    External(Place, Option<Key>),
    /// A module or a namespace.
    Module(Symbol),
    /// A package that is only a folder.
    Folder(Place),
    /// An instance of a class, interface, enum or structural type, or an object literal.
    Instance(Symbol, Env),
    /// The class whose instances have this type.
    Class(Ty),
    /// A function, with the receiver that it was read from.
    Function {
        function: Symbol,
        env: Env,
        receiver: Option<Ty>,
    },
    Parameter(Symbol),
    /// The receiver inside this class: an instance of it or of a subclass.
    This(Symbol),
    /// That receiver, with look-ups starting after the class.
    Super {
        class: Symbol,
        on_class: bool,
    },
    /// One value of the type `base`.
    Literal {
        key: Key,
        base: Ty,
    },
    /// A sequence of these types, which is also a `base`.
    Tuple {
        items: TyList,
        base: Ty,
    },
    Union(TyList),
    Intersection(TyList),
    KeyOf(Ty),
    /// `object[index]`, not yet looked up.
    Indexed {
        object: Ty,
        index: Ty,
    },
    /// A conditional or mapped type, not yet evaluated.
    Computed(At, Env),
}

#[derive(Clone, Copy, Default)]
struct Traits {
    /// Whether substitution may change it.
    is_open: bool,
    depth: u8,
}

impl Traits {
    const OPEN: Self = Self { is_open: true, depth: 0 };

    fn and(self, other: Self) -> Self {
        Self { is_open: self.is_open || other.is_open, depth: self.depth.max(other.depth) }
    }
}

pub struct Types {
    types: Vec<(Type, Traits)>,
    type_ids: HashTable<Ty>,
    pool: Vec<Ty>,
    lists: Vec<(u32, u32, Traits)>,
    list_ids: HashTable<TyList>,
}

impl Default for Types {
    fn default() -> Self {
        let mut types = Self {
            types: Vec::with_capacity(4096),
            type_ids: HashTable::with_capacity(4096),
            pool: Vec::new(),
            lists: vec![(0, 0, Traits::default())],
            list_ids: HashTable::new(),
        };
        types.intern(Type::Unknown);
        types.intern(Type::Nothing);
        types
    }
}

impl Types {
    pub fn intern(&mut self, kind: Type) -> Ty {
        self.intern_as(kind, false)
    }

    /// Interns a type that may mention the type parameters around its declaration.
    pub fn intern_open(&mut self, kind: Type) -> Ty {
        self.intern_as(kind, true)
    }

    fn intern_as(&mut self, kind: Type, is_open: bool) -> Ty {
        let hash = FxBuildHasher.hash_one(kind);
        if let Some(&ty) = self.type_ids.find(hash, |&ty| self[ty] == kind) {
            return ty;
        }
        let inner = self.traits_of(kind);
        if inner.depth >= DEEPEST_TYPE {
            // Without its arguments an instance still has its members.
            return match kind {
                Type::Instance(class, _) => {
                    self.intern_as(Type::Instance(class, Env::EMPTY), is_open)
                }
                _ => Ty::UNKNOWN,
            };
        }
        let ty = Ty(self.types.len() as u32);
        self.types
            .push((kind, Traits { is_open: is_open || inner.is_open, depth: inner.depth + 1 }));
        let types = &self.types;
        self.type_ids.insert_unique(hash, ty, |ty| FxBuildHasher.hash_one(types[ty.0 as usize].0));
        ty
    }

    fn traits_of(&self, kind: Type) -> Traits {
        let of = |ty: Ty| self.types[ty.0 as usize].1;
        let of_list = |list: TyList| self.lists[list.0 as usize].2;
        match kind {
            // The parameters in an environment are only its keys.
            Type::Instance(_, env) => {
                self.pairs(env).map(|(_, it)| of(it)).fold(Traits::default(), Traits::and)
            }
            Type::Union(list) | Type::Intersection(list) | Type::Tuple { items: list, .. } => {
                of_list(list)
            }
            Type::Class(inner) | Type::KeyOf(inner) => of(inner),
            Type::Indexed { object, index } => of(object).and(of(index)),
            Type::Function { env, receiver, .. } => {
                of_list(env).and(of(receiver.unwrap_or(Ty::UNKNOWN))).and(Traits::OPEN)
            }
            Type::Computed(_, env) => of_list(env).and(Traits::OPEN),
            Type::Parameter(_) | Type::This(_) => Traits::OPEN,
            _ => Traits::default(),
        }
    }

    /// Whether substitution may change `ty`.
    #[inline]
    pub fn is_open(&self, ty: Ty) -> bool {
        self.types[ty.0 as usize].1.is_open
    }

    pub fn list(&mut self, items: &[Ty]) -> TyList {
        if items.is_empty() {
            return TyList::EMPTY;
        }
        let hash = FxBuildHasher.hash_one(items);
        if let Some(&list) = self.list_ids.find(hash, |&list| self[list] == *items) {
            return list;
        }
        let traits =
            items.iter().map(|ty| self.types[ty.0 as usize].1).fold(Traits::default(), Traits::and);
        let list = TyList(self.lists.len() as u32);
        self.lists.push((self.pool.len() as u32, items.len() as u32, traits));
        self.pool.extend_from_slice(items);
        let (lists, pool) = (&self.lists, &self.pool);
        self.list_ids.insert_unique(hash, list, |list| {
            let (start, len, _) = lists[list.0 as usize];
            FxBuildHasher.hash_one(&pool[start as usize..][..len as usize])
        });
        list
    }

    /// A copy of a list, to walk while more types are interned.
    #[inline]
    pub fn items(&self, list: TyList) -> Tys {
        Tys::from_slice(&self[list])
    }

    /// The parameters of an environment, each with its argument.
    pub fn pairs(&self, env: Env) -> impl Iterator<Item = (Ty, Ty)> {
        self[env].chunks_exact(2).map(|pair| (pair[0], pair[1]))
    }

    /// The members of a union, or else the type itself.
    #[inline]
    pub fn alternatives(&self, ty: Ty) -> Tys {
        match self[ty] {
            Type::Union(list) => self.items(list),
            Type::Nothing => Tys::new(),
            _ => Tys::from_slice(&[ty]),
        }
    }

    /// The union of `members`, in their order.
    pub fn union(&mut self, members: &[Ty]) -> Ty {
        if let [only] = *members {
            return only;
        }
        let mut flat = Tys::new();
        for member in members.iter().flat_map(|&member| self.alternatives(member)) {
            let member = if flat.len() < WIDEST_UNION { member } else { Ty::UNKNOWN };
            if !flat.contains(&member) {
                flat.push(member);
            }
        }
        match *flat {
            [] => Ty::NOTHING,
            [only] => only,
            _ => {
                let list = self.list(&flat);
                self.intern(Type::Union(list))
            }
        }
    }

    pub fn intersection(&mut self, members: &[Ty]) -> Ty {
        if members.contains(&Ty::NOTHING) {
            return Ty::NOTHING;
        }
        let mut flat = Tys::new();
        for &member in members {
            let parts = match &self[member] {
                Type::Intersection(list) => &self[*list],
                _ => std::slice::from_ref(&member),
            };
            for part in parts {
                flat.extend(Some(*part).filter(|it| !flat.contains(it)));
            }
        }
        if let [only] = *flat {
            return only;
        }
        let list = self.list(&flat);
        self.intern(Type::Intersection(list))
    }

    /// `ty` with each literal replaced by the type that it is a value of.
    pub fn widened(&mut self, ty: Ty) -> Ty {
        match self[ty] {
            Type::Literal { base, .. } => base,
            Type::Union(list) => {
                let members: Tys =
                    self.items(list).into_iter().map(|it| self.widened(it)).collect();
                self.union(&members)
            }
            _ => ty,
        }
    }
}

/// The argument that `env`, as a flat slice, has for `parameter`.
#[inline]
pub fn argument_for(env: &[Ty], parameter: Ty) -> Option<Ty> {
    env.chunks_exact(2).find(|pair| pair[0] == parameter).map(|pair| pair[1])
}

impl Index<Ty> for Types {
    type Output = Type;

    #[inline]
    fn index(&self, ty: Ty) -> &Type {
        &self.types[ty.0 as usize].0
    }
}

impl Index<TyList> for Types {
    type Output = [Ty];

    #[inline]
    fn index(&self, list: TyList) -> &[Ty] {
        let (start, len, _) = self.lists[list.0 as usize];
        &self.pool[start as usize..][..len as usize]
    }
}
