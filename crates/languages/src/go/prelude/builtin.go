package builtin

type _any struct{}
type bool struct{}
type int struct{}
type string struct{}
type error interface{ Error() string }

// The second variable of a range loop gets a V, and the first the field _key.
type _ranged[V any] struct{}

type _slice[V any] struct {
	_ranged[V]
	_key int
	_at  func() V
}

type _map[K any, V any] struct {
	_ranged[V]
	_key K
	_at  func() V
}

type _channel[V any] struct{ _key V }

func append[S any](slice S, items ...any) S

// The interfaces that others most often embed.
type Reader interface{ Read(p []byte) (int, error) }
type Writer interface{ Write(p []byte) (int, error) }
type Closer interface{ Close() error }
type Stringer interface{ String() string }
type ReadCloser interface{ Reader; Closer }
type WriteCloser interface{ Writer; Closer }
type ReadWriter interface{ Reader; Writer }
type ReadWriteCloser interface{ Reader; Writer; Closer }
