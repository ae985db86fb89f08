// A pointer or a reference has the type of what it points to, but `char *` is `_text`.

struct _any {};
struct _bool {}; struct _char {}; struct _int {}; struct _unsigned {}; struct _long {}; struct _double {};
struct _text { char operator[](int); char operator*(); };

struct string {
  string(const char*);
  const char* c_str(); const char* data(); size_t size(); size_t length();
  string substr(...); string append(...); string operator+(...); char operator[](int);
};
string to_string(...);

template <class T> struct _iterator { T operator*(); T operator->(); };
template <class T> struct _range {
  typedef _iterator<T> iterator;
  typedef _iterator<T> const_iterator;
  typedef _iterator<T> reverse_iterator;
  typedef T value_type;
  iterator begin(); iterator end(); iterator rbegin(); iterator cbegin(); iterator erase(...);
  iterator find(...); iterator lower_bound(...); iterator upper_bound(...);
  size_t size(); bool empty();
};
template <class T> struct _sequence : _range<T> {
  T operator[](int); T at(int); T front(); T back(); T top(); T data(); T emplace_back(...);
};
template <class T> struct vector : _sequence<T> {};
template <class T> struct deque : _sequence<T> {};
template <class T> struct list : _sequence<T> {};
template <class T> struct array : _sequence<T> {};
template <class T> struct span : _sequence<T> {};
template <class T> struct queue : _sequence<T> {};
template <class T> struct stack : _sequence<T> {};
template <class T> struct priority_queue : _sequence<T> {};
template <class T> struct set : _range<T> {};
template <class T> struct unordered_set : _range<T> {};

template <class A, class B> struct pair { A first; B second; };
template <class A, class B> pair<A, B> make_pair(A, B);
template <class K, class V> struct map : _range<pair<K, V>> { V operator[](K); V at(K); };
template <class K, class V> struct unordered_map : map<K, V> {};
template <class K, class V> struct multimap : map<K, V> {};

template <class T> struct unique_ptr : _iterator<T> { T get(); T release(); void reset(...); };
template <class T> struct shared_ptr : unique_ptr<T> {};
template <class T> struct weak_ptr { shared_ptr<T> lock(); };
template <class T> struct optional : _iterator<T> { T value(); T value_or(T); bool has_value(); };
template <class T> struct atomic { T load(...); T exchange(...); };
template <class T> unique_ptr<T> make_unique(...);
template <class T> shared_ptr<T> make_shared(...);
template <class T> T move(T);
template <class T> T forward(T);
template <class T> T min(T, T);
template <class T> T max(T, T);
