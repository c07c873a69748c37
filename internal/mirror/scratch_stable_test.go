package mirror

import (
	"os"
	"testing"
)

func TestStableScratchKeepsItsPathAndIsNeverShared(t *testing.T) {
	key := t.TempDir()
	take := func() (string, func()) {
		dir, remove, err := StableScratch("stable", key)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(remove)
		return dir, remove
	}
	first, remove := take()
	if second, _ := take(); second == first {
		t.Errorf("two holders share %s", first)
	}
	remove()
	if _, err := os.Stat(first); err == nil {
		t.Errorf("%s is still there", first)
	}
	if again, _ := take(); again != first {
		t.Errorf("the path went from %s to %s", first, again)
	}
}
