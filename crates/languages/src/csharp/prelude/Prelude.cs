class Object {
  string ToString(); bool Equals(object other); int GetHashCode(); Type GetType();
  object MemberwiseClone(); static bool Equals(object a, object b); static bool ReferenceEquals(object a, object b);
}
struct Boolean {} struct Char {} struct SByte {} struct Byte {} struct Int16 {} struct UInt16 {}
struct Int32 { static int MaxValue; } struct UInt32 {} struct Int64 {} struct UInt64 {}
struct Single {} struct Double {} struct Decimal {}
struct DateTime {} struct DateTimeOffset { DateTime DateTime; DateTime UtcDateTime; TimeSpan Offset; }
struct TimeSpan {} struct Guid {}
struct Nullable<T> { T _wrapped(); T Value; bool HasValue; T GetValueOrDefault(); T GetValueOrDefault(T otherwise); }
class Delegate {}
class Enum { string ToString(params object[] format); bool HasFlag(object flag); }
class String : IEnumerable<char> {
  static string Empty; int Length; char this[int index] { get; }
  static string Format(params object[] parts); static string Join(params object[] parts);
  string Substring(params int[] bounds); string Trim(params char[] marks); string Replace(object a, object b);
  string[] Split(params object[] marks); char[] ToCharArray(); string ToString(params object[] format);
    int IndexOf(params object[] what); int LastIndexOf(params object[] what); bool Contains(params object[] what);
    bool StartsWith(params object[] what); bool EndsWith(params object[] what);
    string ToLower(params object[] culture); string ToUpper(params object[] culture);
    string ToLowerInvariant(); string ToUpperInvariant(); string TrimEnd(params char[] marks); string TrimStart(params char[] marks);
    string PadLeft(params object[] width); string PadRight(params object[] width);
    static string Concat(params object[] parts); static bool IsNullOrEmpty(string text);
}
class StringBuilder { StringBuilder Append(params object[] parts); int Length; }
class Exception { string Message; Exception InnerException; }
class MemberInfo { string Name; Type DeclaringType; bool IsDefined(Type attribute, bool inherit); object[] GetCustomAttributes(params object[] which); }
class Type : MemberInfo {
    string FullName; Type BaseType; Type[] GetGenericArguments(); Type GetElementType();
    Type GetGenericTypeDefinition(); Type MakeGenericType(params Type[] arguments); Type[] GetInterfaces();
    MethodInfo GetMethod(params object[] which); PropertyInfo GetProperty(params object[] which);
    FieldInfo GetField(params object[] which); bool IsAssignableFrom(Type other);
}
class FieldInfo : MemberInfo { Type FieldType; }
class PropertyInfo : MemberInfo { Type PropertyType; MethodInfo GetGetMethod(bool all = false); MethodInfo GetSetMethod(bool all = false); }
class MethodBase : MemberInfo {}
class MethodInfo : MethodBase { Type ReturnType; }
class ConstructorInfo : MethodBase {}
class Convert {
  static bool ToBoolean(params object[] it); static char ToChar(params object[] it);
  static int ToInt32(params object[] it); static long ToInt64(params object[] it);
  static float ToSingle(params object[] it); static double ToDouble(params object[] it);
  static decimal ToDecimal(params object[] it); static string ToString(params object[] it);
  static DateTime ToDateTime(params object[] it); static byte[] FromBase64String(string text);
}

delegate void Action();
delegate void Action<A>(A a);
delegate void Action<A, B>(A a, B b);
delegate void Action<A, B, C>(A a, B b, C c);
delegate R Func<R>();
delegate R Func<A, R>(A a);
delegate R Func<A, B, R>(A a, B b);
delegate R Func<A, B, C, R>(A a, B b, C c);
delegate bool Predicate<T>(T value);
delegate int Comparison<T>(T a, T b);
class Lazy<T> { T Value; }
class Task<T> { T Result; Task<T> ConfigureAwait(bool resume); }
class Task { static Task<T> FromResult<T>(T value); static Task<T> Run<T>(Func<T> work); }
struct ValueTask<T> : Task<T> {}

interface IEnumerable<T> : IEnumerable { IEnumerator<T> GetEnumerator(); }
interface IEnumerable {}
interface IAsyncEnumerable<T> : IEnumerable<T> {}
interface IQueryable<T> : IEnumerable<T> {}
interface IEnumerator<T> { T Current { get; } }
interface ICollection<T> : IEnumerable<T> { int Count { get; } void Add(T item); bool Remove(T item); bool Contains(T item); void Clear(); }
interface IReadOnlyCollection<T> : IEnumerable<T> { int Count { get; } }
interface IReadOnlyList<T> : IReadOnlyCollection<T> { T this[int index] { get; } }
interface IList<T> : ICollection<T> { T this[int index] { get; } int IndexOf(T item); void Insert(int index, T item); void RemoveAt(int index); }
interface ISet<T> : ICollection<T> {}
class _array<T> : IList<T>, IReadOnlyList<T> { int Length; }
class List<T> : IList<T>, IReadOnlyList<T> {
  T Find(Predicate<T> test); void ForEach(Action<T> action); int RemoveAll(Predicate<T> test);
  void Sort(Comparison<T> order); void Sort(); T[] ToArray(); void AddRange(IEnumerable<T> items);
}
class Collection<T> : IList<T> { IList<T> Items; }
class ReadOnlyCollection<T> : IList<T> {}
class KeyedCollection<K, T> : Collection<T> { T this[K key] { get; } IDictionary<K, T> Dictionary; bool Contains(K key); }
class HashSet<T> : ISet<T> {}
class Stack<T> : IReadOnlyCollection<T> { T Pop(); T Peek(); }
class Queue<T> : IReadOnlyCollection<T> { T Dequeue(); T Peek(); }
struct KeyValuePair<K, V> { K Key; V Value; }
interface IDictionary<K, V> : ICollection<KeyValuePair<K, V>> {
  V this[K key] { get; } ICollection<K> Keys { get; } ICollection<V> Values { get; }
  bool TryGetValue(K key, out V value); void Add(K key, V value); bool Remove(K key); bool ContainsKey(K key);
}
interface IReadOnlyDictionary<K, V> : IDictionary<K, V> {}
class Dictionary<K, V> : IDictionary<K, V> {}
class ConcurrentDictionary<K, V> : IDictionary<K, V> { V GetOrAdd(K key, Func<K, V> make); }
interface IGrouping<K, T> : IEnumerable<T> { K Key { get; } }

static class Enumerable {
  static IEnumerable<T> Where<T>(this IEnumerable<T> all, Func<T, bool> test);
  static IEnumerable<R> Select<T, R>(this IEnumerable<T> all, Func<T, R> change);
  static IEnumerable<R> SelectMany<T, R>(this IEnumerable<T> all, Func<T, IEnumerable<R>> change);
  static IEnumerable<T> OrderBy<T, K>(this IEnumerable<T> all, Func<T, K> key);
  static IEnumerable<T> OrderByDescending<T, K>(this IEnumerable<T> all, Func<T, K> key);
  static IEnumerable<T> ThenBy<T, K>(this IEnumerable<T> all, Func<T, K> key);
  static IEnumerable<IGrouping<K, T>> GroupBy<T, K>(this IEnumerable<T> all, Func<T, K> key);
  static IEnumerable<T> Distinct<T>(this IEnumerable<T> all);
  static IEnumerable<T> Reverse<T>(this IEnumerable<T> all);
  static IEnumerable<T> Skip<T>(this IEnumerable<T> all, int count);
  static IEnumerable<T> Take<T>(this IEnumerable<T> all, int count);
  static IEnumerable<T> Concat<T>(this IEnumerable<T> all, IEnumerable<T> more);
  static IEnumerable<R> Cast<R>(this IEnumerable all);
  static IEnumerable<R> OfType<R>(this IEnumerable all);
  static List<T> ToList<T>(this IEnumerable<T> all);
  static T[] ToArray<T>(this IEnumerable<T> all);
  static Dictionary<K, T> ToDictionary<T, K>(this IEnumerable<T> all, Func<T, K> key);
  static Dictionary<K, V> ToDictionary<T, K, V>(this IEnumerable<T> all, Func<T, K> key, Func<T, V> value);
  static bool Any<T>(this IEnumerable<T> all, Func<T, bool> test = null);
  static bool All<T>(this IEnumerable<T> all, Func<T, bool> test);
  static int Count<T>(this IEnumerable<T> all, Func<T, bool> test = null);
  static R Sum<T, R>(this IEnumerable<T> all, Func<T, R> value);
  static T First<T>(this IEnumerable<T> all, Func<T, bool> test = null);
  static T FirstOrDefault<T>(this IEnumerable<T> all, Func<T, bool> test = null);
  static T Last<T>(this IEnumerable<T> all, Func<T, bool> test = null);
  static T LastOrDefault<T>(this IEnumerable<T> all, Func<T, bool> test = null);
  static T Single<T>(this IEnumerable<T> all, Func<T, bool> test = null);
  static T SingleOrDefault<T>(this IEnumerable<T> all, Func<T, bool> test = null);
  static T ElementAt<T>(this IEnumerable<T> all, int index);
}
