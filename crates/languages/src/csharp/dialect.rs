//! The words of C#.

use crate::Dialect;

pub const DIALECT: Dialect = Dialect {
    name: "csharp",
    keywords: "abstract as base bool break byte case catch char checked class const continue \
        decimal default delegate do double else enum event explicit extern false finally fixed \
        float for foreach goto if implicit in int interface internal is lock long namespace new \
        null object operator out override params private protected public readonly ref return sbyte \
        sealed short sizeof stackalloc static string struct switch this throw true try typeof uint \
        ulong unchecked unsafe ushort using virtual void volatile while",
    hooks: "Deconstruct GetAwaiter/0 GetEnumerator/0 Main",
    overridable: "Add Clear Clone Compare CompareTo Contains ContainsKey CopyTo Count Current \
        Dispose DisposeAsync Equals GetHashCode GetObjectData GetResult IndexOf Insert \
        IsCompleted IsReadOnly Keys MoveNext Remove RemoveAt Reset ToString TryGetValue Values",
    markers: "Attribute object",
    inert: "DebuggerStepThrough Flags MethodImpl Obsolete Pure Serializable",
    ..Dialect::PLAIN
};
