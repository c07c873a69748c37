package warm_test

import (
	"testing"
	"testing/synctest"
	"time"

	"assay/internal/warm"
)

type thing struct{ closed int }

func (t *thing) Close() { t.closed++ }

func TestEachThingIsClosedOnceUnlessItIsTaken(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shelf := warm.NewShelf(2, time.Minute)
		var crowded, taken, expired, left, late thing
		shelf.Put("crowded", &crowded)
		shelf.Put("taken", &taken)
		shelf.Put("expired", &expired)
		if got := shelf.Take("taken"); got != &taken || shelf.Take("taken") != nil || shelf.Take("crowded") != nil {
			t.Errorf("Take gave %v, or gave a thing that should be gone", got)
		}
		time.Sleep(2 * time.Minute)
		if shelf.Take("expired") != nil {
			t.Error("a thing outlived its time")
		}
		shelf.Put("left", &left)
		shelf.Close()
		shelf.Put("late", &late)
		if got := [...]int{crowded.closed, taken.closed, expired.closed, left.closed, late.closed}; got != [...]int{1, 0, 1, 1, 1} {
			t.Errorf("times closed = %v", got)
		}
	})
}
