// Package warm keeps costly things, such as loaded workers, from one request of
// a long-running program to the next. It travels in a context, so that the
// public functions between the two need not know of it.
package warm

import (
	"context"
	"slices"
	"sync"
	"time"

	"assay/internal/fault"
)

// Thing holds processes or files until it is closed.
type Thing interface{ Close() }

// Shelf holds the last few things that were put on it, each for a while.
type Shelf struct {
	most     int
	lifetime time.Duration

	// mu is held while a thing closes, so that Close leaves nothing running.
	mu     sync.Mutex
	items  []*item
	closed bool
}

type item struct {
	key    string
	thing  Thing
	expiry *time.Timer
}

// NewShelf returns a shelf that its owner must close.
func NewShelf(most int, lifetime time.Duration) *Shelf {
	return &Shelf{most: most, lifetime: lifetime}
}

type shelfKey struct{}

// With returns a context that carries a shelf.
func With(ctx context.Context, s *Shelf) context.Context {
	return context.WithValue(ctx, shelfKey{}, s)
}

// From returns the context's shelf, or nil.
func From(ctx context.Context) *Shelf {
	s, _ := ctx.Value(shelfKey{}).(*Shelf)
	return s
}

// Take removes the thing under a key, which the caller then owns. It may return nil.
func (s *Shelf) Take(key string) Thing {
	s.mu.Lock()
	defer s.mu.Unlock()
	if at := slices.IndexFunc(s.items, func(i *item) bool { return i.key == key }); at >= 0 {
		return s.remove(at)
	}
	return nil
}

// Put hands a thing to the shelf, which closes the oldest to make room.
func (s *Shelf) Put(key string, thing Thing) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		thing.Close()
		return
	}
	added := &item{key: key, thing: thing}
	added.expiry = time.AfterFunc(s.lifetime, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if at := slices.Index(s.items, added); at >= 0 {
			// No request is there to hear of a fault, which must not end the server.
			_ = fault.Try(func() { s.remove(at).Close() })
		}
	})
	if s.items = append(s.items, added); len(s.items) > s.most {
		s.remove(0).Close()
	}
}

// Close closes all that the shelf holds, and whatever is put on it later.
func (s *Shelf) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.closed = true; len(s.items) > 0; {
		s.remove(0).Close()
	}
}

func (s *Shelf) remove(at int) Thing {
	removed := s.items[at]
	removed.expiry.Stop()
	s.items = slices.Delete(s.items, at, at+1)
	return removed.thing
}
