//! The words of Scala.

use crate::Dialect;

pub const DIALECT: Dialect = Dialect {
    name: "scala",
    keywords: "_ abstract case catch class def do else enum export extends false final finally for \
        forSome given if implicit import lazy match new null object override package private \
        protected return sealed super then this throw trait true try type val var while with yield",
    hooks: "apply applyDynamic canEqual/1 clone/0 equals/1 filter flatMap foreach hashCode main/1 \
        map readResolve selectDynamic toString unapply unapplySeq update updateDynamic withFilter \
        writeReplace",
    overridable: "call close compare compareTo get hasNext isDefinedAt isEmpty iterator length \
        next receive run size",
    markers: "Any AnyRef AnyVal Product Serializable",
    inert: "SerialVersionUID deprecated inline nowarn specialized tailrec throws transient volatile",
    ..Dialect::PLAIN
};
