interface Object {
  constructor; toString(): string; toLocaleString; valueOf; hasOwnProperty; isPrototypeOf;
  propertyIsEnumerable;
}
declare var Object: {
  keys(o): string[];
  values<T>(o: { [key: string]: T }): T[];
  entries<T>(o: { [key: string]: T }): [string, T][];
  fromEntries<T>(entries: Iterable<[any, T]>): { [key: string]: T };
  assign<T, U>(target: T, source: U): T & U;
  assign<T, U, V>(target: T, a: U, b: V, ...rest): T & U & V;
  create<T>(prototype: T, properties?): T;
  freeze<T>(o: T): T;
  seal<T>(o: T): T;
};

interface Function {
  call<R>(this: (...args) => R, ...args): R;
  apply<R>(this: (...args) => R, ...args): R;
  bind(...args): this;
  name: string; length: number;
}

interface Boolean {}
interface Number { toFixed(digits?): string }
interface String extends Iterable<string> {
  length: number;
  split(...args): string[];
  match(pattern): string[];
  slice(...args): string; substring(...args): string; charAt(index): string;
  replace(pattern, by): string; replaceAll(pattern, by): string; repeat(count): string;
  trim(): string; trimStart(): string; trimEnd(): string; concat(...args): string;
  toLowerCase(): string; toUpperCase(): string; padStart(...args): string; padEnd(...args): string;
  [index: number]: string;
}
interface RegExp { exec(text): string[]; test; source: string }
declare var String: { (value?): string };
declare var Number: { (value?): number };
declare var RegExp: { new (...args): RegExp };
declare var JSON: { stringify(...args): string };

declare class Error {
  constructor(...args);
  static captureStackTrace;
  name: string; message: string; stack: string; cause;
}

// A class, so that the collections can extend it.
declare class Iterable<T> { [Symbol.iterator](): IterableIterator<T> }
interface IterableIterator<T> extends Iterable<T> {
  next(value?): IteratorResult<T>;
  return?; throw?;
}
interface IteratorResult<T> { done?: boolean; value: T }
interface Generator<T> extends IterableIterator<T> {}
type Iterator<T> = IterableIterator<T>;
// A loop gets the same from these as from their plain twins.
type AsyncIterable<T> = Iterable<T>;
type AsyncIterator<T> = IterableIterator<T>;
type AsyncIterableIterator<T> = IterableIterator<T>;
type AsyncGenerator<T> = Generator<T>;

interface ArrayLike<T> { length: number; [index: number]: T }
type Visitor<T, R> = (item: T, index: number, all: T[]) => R;
type ReadonlyArray<T> = T[];

declare class Array<T> extends Iterable<T> {
  constructor(...items);
  static isArray(value): value is any[];
  static of<U>(...items: U[]): U[];
  static from<U>(items: Iterable<U>): U[];
  static from<U, R>(items: Iterable<U>, map: Visitor<U, R>): R[];
  [index: number]: T;
  length: number;
  at(index): T; pop(): T; shift(): T;
  push(...items: T[]): number; unshift(...items: T[]): number;
  concat<U>(...items: (U | U[])[]): (T | U)[];
  slice(...args): T[]; splice(start, count?, ...items: T[]): T[]; fill(...args): T[];
  reverse(): T[]; toReversed(): T[];
  sort(compare?: (a: T, b: T) => any): T[]; toSorted(compare?: (a: T, b: T) => any): T[];
  forEach(visit: Visitor<T, any>, self?);
  some(test: Visitor<T, any>): boolean; every(test: Visitor<T, any>): boolean;
  findIndex(test: Visitor<T, any>): number; findLastIndex(test: Visitor<T, any>): number;
  filter<S>(test: (item: T, index: number) => item is S): S[];
  filter(test: Visitor<T, any>): T[];
  find<S>(test: (item: T, index: number) => item is S): S;
  find(test: Visitor<T, any>): T;
  findLast(test: Visitor<T, any>): T;
  map<R>(map: Visitor<T, R>, self?): R[];
  flatMap<R>(map: Visitor<T, R | R[]>): R[];
  flat(depth?): (T extends (infer U)[] ? U : T)[];
  reduce(step: (sum: T, item: T, index: number) => T): T;
  reduce<R>(step: (sum: R, item: T, index: number) => R, first: R): R;
  reduceRight<R>(step: (sum: R, item: T, index: number) => R, first: R): R;
  join(separator?): string;
  keys(): IterableIterator<number>; values(): IterableIterator<T>;
  entries(): IterableIterator<[number, T]>;
  includes; indexOf; lastIndexOf;
}

declare class Set<T> extends Iterable<T> {
  constructor(items?: Iterable<T>);
  add(item: T): this;
  forEach(visit: (item: T, again: T, all: Set<T>) => any, self?);
  keys(): IterableIterator<T>; values(): IterableIterator<T>;
  entries(): IterableIterator<[T, T]>;
  has; delete; clear; size: number;
}
declare class Map<K, V> extends Iterable<[K, V]> {
  constructor(entries?: Iterable<[K, V]>);
  get(key): V;
  set(key: K, value: V): this;
  forEach(visit: (value: V, key: K, all: Map<K, V>) => any, self?);
  keys(): IterableIterator<K>; values(): IterableIterator<V>; entries(): IterableIterator<[K, V]>;
  has; delete; clear; size: number;
}
declare class WeakMap<K, V> { get(key): V; set(key: K, value: V): this; has; delete }
declare class WeakSet<T> { add(item: T): this; has; delete }
declare class WeakRef<T> { constructor(target: T); deref(): T }
type ReadonlySet<T> = Set<T>;
type ReadonlyMap<K, V> = Map<K, V>;
declare var Proxy: { new <T>(target: T, handler): T };

declare class Promise<T> {
  constructor(run: (resolve: (value: T) => void, reject: (reason) => void) => void);
  static resolve<U>(value?: U | Promise<U>): Promise<U>;
  static all<A, B>(all: [A, B]): Promise<[Awaited<A>, Awaited<B>]>;
  static all<A, B, C>(all: [A, B, C]): Promise<[Awaited<A>, Awaited<B>, Awaited<C>]>;
  static all<U>(all: Iterable<U>): Promise<Awaited<U>[]>;
  static race<U>(all: Iterable<U>): Promise<Awaited<U>>;
  then<R>(fulfilled?: (value: T) => R | Promise<R>, rejected?: (reason) => any): Promise<R>;
  catch?(rejected: (reason) => any): Promise<T>;
  finally?(settled: () => any): Promise<T>;
}
type PromiseLike<T> = Promise<T>;
declare function structuredClone<T>(value: T): T;

// Modifiers make no difference to what a name means.
type Partial<T> = T;
type Required<T> = T;
type Readonly<T> = T;
type NonNullable<T> = T;
type NoInfer<T> = T;
type Record<K, V> = { [key: string]: V };
type Pick<T, K> = { [P in keyof T]: P extends K ? T[P] : never };
type Omit<T, K> = { [P in keyof T]: P extends K ? never : T[P] };
type Exclude<T, U> = T extends U ? never : T;
type Extract<T, U> = T extends U ? T : never;
type Awaited<T> = T extends Promise<infer U> ? U : T;
type ReturnType<F> = F extends (...args) => infer R ? R : any;
type InstanceType<C> = C extends new (...args) => infer R ? R : any;
