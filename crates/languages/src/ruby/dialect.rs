//! The words of Ruby.

use crate::Dialect;

pub const DIALECT: Dialect = Dialect {
    name: "ruby",
    keywords: "BEGIN END alias and begin break case class def defined? do else elsif end ensure \
        false for if in module next nil not or redo rescue retry return self super then true undef \
        unless until when while yield",
    hooks: "ClassMethods append_features as_json call coerce const_missing deconstruct \
        deconstruct_keys each encode_with eql? extended hash included inherited init_with \
        initialize_clone initialize_copy initialize_dup inspect marshal_dump marshal_load \
        method_added method_missing new prepended pretty_print respond_to? respond_to_missing? succ \
        to_a to_ary to_h to_hash to_int to_io to_json to_param to_partial_path to_path to_proc to_s \
        to_str",
    overridable: "backtrace close flush length message name perform read rewind size write",
    markers: "BasicObject Comparable Enumerable Object Singleton Struct",
    is_dynamic: true,
    suffixes: "?!",
    may_override_unmarked: |it| it.kind.is_function(),
    ..Dialect::PLAIN
};
