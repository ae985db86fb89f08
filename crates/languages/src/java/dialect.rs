//! The words of Java.

use crate::Dialect;

pub const DIALECT: Dialect = Dialect {
    name: "java",
    keywords: "_ abstract assert boolean break byte case catch char class const continue default do \
        double else enum extends false final finally float for goto if implements import instanceof \
        int interface long native new null package private protected public return short static \
        strictfp super switch synchronized this throw throws transient true try void volatile while",
    hooks: "clone/0 equals/1 finalize/0 hashCode/0 main/1 readObject/1 readResolve/0 \
        serialVersionUID toString/0 writeObject/1 writeReplace/0",
    overridable: "accept add append apply call charAt clear close compare compareTo contains \
        entrySet flush get getCause getKey getMessage getValue hasNext isEmpty iterator length next \
        put read remove reset run set setValue size test write",
    markers: "Cloneable Object RandomAccess Serializable",
    inert: "Deprecated FunctionalInterface NonNull Nonnull NotNull Nullable Override SafeVarargs \
        SuppressWarnings",
    signs: "$",
    ..Dialect::PLAIN
};
