package observer

import (
	"encoding/json"
	"hash/fnv"
	"reflect"
	"sync"

	"assay/internal/engine/golang/worker/record"
	"assay/internal/engine/plan"
)

const (
	// mostKept is how many different calls of one function are recorded. The search runs each.
	mostKept = 64
	// mostRead is how many of its calls are looked at, so that a hot function stays fast.
	mostRead = 2_000
)

// calls records the different calls that arrive at each scope.
type calls struct {
	write func(record.Line)

	mu         sync.Mutex
	read, kept map[int]int
	seen       map[uint64]bool
	// history holds the digest of the last call on a pointer. It keeps the object, so that no other gets its address.
	history map[any]uint64
}

func newCalls(write func(record.Line)) *calls {
	return &calls{write: write, read: map[int]int{}, kept: map[int]int{}, seen: map[uint64]bool{}, history: map[any]uint64{}}
}

func (c *calls) add(scope int, receiver any, args ...any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.read[scope]++
	if c.read[scope] > mostRead || c.kept[scope] == mostKept {
		return
	}
	call := record.Call{Scope: scope, Receiver: encode(receiver)}
	for _, arg := range args {
		call.Args = append(call.Args, encode(arg))
	}
	hidesState := reflect.ValueOf(receiver).Kind() == reflect.Pointer && call.Receiver.Has(plan.Opaque)
	if hidesState {
		call.History = c.history[receiver]
	}
	digest := digestOf(call)
	if hidesState {
		c.history[receiver] = digest
	}
	if !c.seen[digest] {
		c.seen[digest] = true
		c.kept[scope]++
		c.write(record.Line{Call: &call})
	}
}

func digestOf(data any) uint64 {
	hash := fnv.New64a()
	_ = json.NewEncoder(hash).Encode(data) // It is given only text and whole numbers.
	return hash.Sum64()
}
