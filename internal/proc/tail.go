package proc

import (
	"sync"
	"unicode/utf8"
)

// Tail is a writer that keeps only the end of its input, so that a program
// that prints without end costs fixed memory. It is safe for concurrent use.
type Tail struct {
	mu    sync.Mutex
	limit int
	buf   []byte
	total int64
}

// NewTail returns a Tail that keeps the last n bytes.
func NewTail(n int) *Tail { return &Tail{limit: max(n, 0)} }

// Write never fails.
func (t *Tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.total += int64(len(p))
	t.buf = append(t.buf, t.end(p)...)
	if len(t.buf) > 2*t.limit {
		t.buf = append(t.buf[:0], t.end(t.buf)...)
	}
	return len(p), nil
}

// String returns the kept bytes, less a first character that was cut in two.
func (t *Tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	kept := t.end(t.buf)
	if t.total > int64(len(kept)) {
		for i := 1; i < utf8.UTFMax && len(kept) > 0 && !utf8.RuneStart(kept[0]); i++ {
			kept = kept[1:]
		}
	}
	return string(kept)
}

// Total counts every byte written, kept or not.
func (t *Tail) Total() int64 {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.total
}

func (t *Tail) end(p []byte) []byte { return p[max(len(p)-t.limit, 0):] }
