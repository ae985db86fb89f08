class _boolean {} class _byte {} class _short {} class _char {}
class _int {} class _long {} class _float {} class _double {}
class _array<T> implements Iterable<T> { int length; T _at(); T[] clone(); }

class Object {
  String toString(); boolean equals(Object other); int hashCode(); Class<?> getClass();
  Object clone(); void wait(long... time); void notify(); void notifyAll();
}
interface Annotation { Class<Annotation> annotationType(); }
interface AnnotatedElement {
  <A> A getAnnotation(Class<A> type); <A> A getDeclaredAnnotation(Class<A> type);
  Annotation[] getAnnotations(); Annotation[] getDeclaredAnnotations();
}
interface Type {}
interface Member { String getName(); int getModifiers(); Class<?> getDeclaringClass(); }
class Class<T> implements AnnotatedElement, Type {
  T cast(Object value); String getName(); String getSimpleName(); int getModifiers();
  Class<?> getSuperclass(); Class<?> getEnclosingClass(); Class<?> getComponentType(); Class<?>[] getInterfaces();
  Method[] getMethods(); Method[] getDeclaredMethods(); Field[] getFields(); Field[] getDeclaredFields();
}
class AccessibleObject implements AnnotatedElement {}
class Field extends AccessibleObject implements Member { Class<?> getType(); }
class Executable extends AccessibleObject implements Member { Class<?>[] getParameterTypes(); Parameter[] getParameters(); }
class Method extends Executable { Class<?> getReturnType(); }
class Constructor<T> extends Executable { T newInstance(Object... arguments); }
class Parameter implements AnnotatedElement { Class<?> getType(); }
class Enum<E> {
  String name(); int ordinal(); int compareTo(E other);
  static E[] values(); static E valueOf(String name);
}
class Integer { static int MAX_VALUE; static int parseInt(String text, int... radix); static String toString(int value); }
class Math { static <T> T max(T a, T b); static <T> T min(T a, T b); static <T> T abs(T a); }
class Objects { static <T> T requireNonNull(T value, Object... message); }
class Throwable { Throwable getCause(); String getMessage(); void addSuppressed(Throwable other); }
class Exception extends Throwable {}
class RuntimeException extends Exception {}
class IOException extends Exception {}

interface CharSequence { int length(); char charAt(int index); }
interface Appendable { Appendable append(Object... parts); }
interface Serializable {}
class String implements CharSequence, Serializable {
  static String format(Object... parts); static String valueOf(Object... parts);
  String substring(int... bounds); String trim(); String replace(Object a, Object b);
  String replaceAll(String a, String b); String replaceFirst(String a, String b);
  String toLowerCase(Object... locale); String toUpperCase(Object... locale);
  String[] split(Object... pattern); char[] toCharArray(); byte[] getBytes(Object... charset);
  int indexOf(Object... what); boolean isEmpty(); boolean contains(Object part);
}
class StringBuilder implements CharSequence, Appendable { StringBuilder append(Object... parts); }

interface Runnable { void run(); }
interface Callable<R> { R call(); }
interface Supplier<R> { R get(); }
interface BooleanSupplier { boolean getAsBoolean(); }
interface Consumer<T> { void accept(T value); }
interface BiConsumer<T, U> { void accept(T one, U other); }
interface Function<T, R> { R apply(T value); }
interface BiFunction<T, U, R> { R apply(T one, U other); }
interface UnaryOperator<T> extends Function<T, T> {}
interface Predicate<T> { boolean test(T value); }
interface BiPredicate<T, U> { boolean test(T one, U other); }
interface Comparator<T> { int compare(T one, T other); }

interface Iterator<T> { T next(); boolean hasNext(); }
interface ListIterator<T> extends Iterator<T> { T previous(); }
interface Iterable<T> { Iterator<T> iterator(); default void forEach(Consumer<T> action) {} }
interface Collection<T> extends Iterable<T> {
  int size(); boolean isEmpty(); boolean add(T item); boolean addAll(Collection<T> items);
  boolean contains(Object item); void clear(); boolean removeIf(Predicate<T> test);
  Stream<T> stream(); <A> A toArray(A into);
}
interface List<T> extends Collection<T> {
  static <U> List<U> of(U... items); static <U> List<U> copyOf(Collection<U> items);
  T get(int index); T set(int index, T item); T remove(Object which); void add(int index, T item);
  List<T> subList(int from, int to); ListIterator<T> listIterator(); void sort(Comparator<T> order);
}
interface Set<T> extends Collection<T> {
  static <U> Set<U> of(U... items); static <U> Set<U> copyOf(Collection<U> items);
}
interface Queue<T> extends Collection<T> { T poll(); T peek(); T take(); T remove(); T element(); }
interface Deque<T> extends Queue<T> {
  T pop(); T getFirst(); T getLast(); T peekFirst(); T peekLast(); T pollFirst(); T pollLast();
  T removeFirst(); T removeLast(); Iterator<T> descendingIterator();
}
interface BlockingQueue<T> extends Queue<T> {}
class AbstractList<T> implements List<T> {}
class ArrayList<T> extends AbstractList<T> {}
class CopyOnWriteArrayList<T> implements List<T> {}
class LinkedList<T> implements List<T>, Deque<T> {}
class Stack<T> implements List<T>, Deque<T> {}
class ArrayDeque<T> implements Deque<T> {}
class PriorityQueue<T> implements Queue<T> {}
class ConcurrentLinkedQueue<T> implements Queue<T> {}
class ConcurrentLinkedDeque<T> implements Deque<T> {}
class HashSet<T> implements Set<T> {}
class LinkedHashSet<T> implements Set<T> {}
class TreeSet<T> implements Set<T> { T first(); T last(); T pollFirst(); }

interface Map<K, V> {
  interface Entry<A, B> { A getKey(); B getValue(); }
  V get(Object key); V getOrDefault(Object key, V otherwise); V put(K key, V value);
  V putIfAbsent(K key, V value); V remove(Object key); int size();
  V computeIfAbsent(K key, Function<K, V> make); V compute(K key, BiFunction<K, V, V> change);
  Set<K> keySet(); Collection<V> values(); Set<Entry<K, V>> entrySet();
  void forEach(BiConsumer<K, V> action);
}
interface Entry<A, B> extends Map.Entry<A, B> {}
interface ConcurrentMap<K, V> extends Map<K, V> {}
class HashMap<K, V> implements Map<K, V> {}
class LinkedHashMap<K, V> extends HashMap<K, V> {}
class IdentityHashMap<K, V> implements Map<K, V> {}
class TreeMap<K, V> implements Map<K, V> {}
class EnumMap<K, V> implements Map<K, V> {}
class ConcurrentHashMap<K, V> implements ConcurrentMap<K, V> {}

class Arrays { static <T> List<T> asList(T... items); static <T> Stream<T> stream(T[] items); static <A> A copyOf(A items, int length); }
class Collections {
  static <T> List<T> singletonList(T item); static <T> List<T> emptyList();
  static <T> List<T> unmodifiableList(List<T> items); static <T> Set<T> unmodifiableSet(Set<T> items);
  static <T> void sort(List<T> items, Comparator<T> order);
}
class Optional<T> {
  static <U> Optional<U> of(U value); static <U> Optional<U> ofNullable(U value);
  T get(); T orElse(T other); T orElseGet(Supplier<T> other); T orElseThrow(Object... error);
  Optional<T> filter(Predicate<T> test); void ifPresent(Consumer<T> action); boolean isPresent();
  <R> Optional<R> map(Function<T, R> change); <R> Optional<R> flatMap(Function<T, Optional<R>> change);
}
interface Stream<T> {
  static <U> Stream<U> of(U... items);
  Stream<T> filter(Predicate<T> test); Stream<T> peek(Consumer<T> action); Stream<T> distinct();
  Stream<T> sorted(); Stream<T> sorted(Comparator<T> order); Stream<T> limit(long count);
  <R> Stream<R> map(Function<T, R> change); <R> Stream<R> flatMap(Function<T, Stream<R>> change);
  Stream<Object> mapToInt(Function<T, Object> change); Stream<Object> mapToLong(Function<T, Object> change);
  void forEach(Consumer<T> action); boolean anyMatch(Predicate<T> test); boolean allMatch(Predicate<T> test);
  boolean noneMatch(Predicate<T> test); Optional<T> findFirst(); Optional<T> findAny(); List<T> toList();
}

class Reference<T> { T get(); }
class WeakReference<T> extends Reference<T> {}
class SoftReference<T> extends Reference<T> {}
class ThreadLocal<T> { T get(); }
class AtomicReference<T> { T get(); T getAndSet(T value); }
interface Future<T> { T get(); }
interface CompletionStage<T> {
  <R> CompletableFuture<R> thenApply(Function<T, R> change);
  <R> CompletableFuture<R> thenApplyAsync(Function<T, R> change, Object... executor);
  <R> CompletableFuture<R> thenCompose(Function<T, CompletionStage<R>> next);
  <R> CompletableFuture<R> thenComposeAsync(Function<T, CompletionStage<R>> next, Object... executor);
  <R> CompletableFuture<R> handle(BiFunction<T, Throwable, R> change);
  <R> CompletableFuture<R> handleAsync(BiFunction<T, Throwable, R> change, Object... executor);
  CompletableFuture<Object> thenAccept(Consumer<T> action);
  CompletableFuture<T> whenComplete(BiConsumer<T, Throwable> action);
  CompletableFuture<T> whenCompleteAsync(BiConsumer<T, Throwable> action, Object... executor);
  CompletableFuture<T> exceptionally(Function<Throwable, T> recover);
  CompletableFuture<T> toCompletableFuture();
}
class CompletableFuture<T> implements Future<T>, CompletionStage<T> {
  static <U> CompletableFuture<U> completedFuture(U value);
  static <U> CompletableFuture<U> supplyAsync(Supplier<U> make, Object... executor);
  T join(); T getNow(T otherwise);
}
