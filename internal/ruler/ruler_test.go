package ruler

import (
	"strings"
	"testing"
)

func TestEveryColumnOfALongLineIsRightAndCostsTheSame(t *testing.T) {
	// The piece has 12 bytes, one of them no character, and is 7 units wide.
	const piece, pieceWidth, pieces = "aé€😀\xffb", 7, 2000
	text, calls := "first line\n"+strings.Repeat(piece, pieces), 0
	r := New([]byte(text), func(char rune, size int) int {
		calls++
		return UTF16(char, size)
	})
	start := strings.Index(text, piece)
	for i := range pieces + 1 {
		if got := r.Width(start, start+i*len(piece)); got != i*pieceWidth {
			t.Fatalf("%d pieces are %d wide, want %d", i, got, i*pieceWidth)
		}
	}
	if most := len(text) + pieces*2*stride; calls > most {
		t.Errorf("it measured %d characters, want at most %d", calls, most)
	}
}
