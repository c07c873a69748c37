package printer

import "testing"

func TestShouldTakesThePlainVerb(t *testing.T) {
	for outcome, want := range map[string]string{
		"returns 3": "should return 3", "succeeds": "should succeed", "does not call save": "should not call save",
		"passes it on": "should pass it on", "replies 404": "should reply 404", "is empty": "should be empty", "writes a file": "should write a file",
	} {
		if got := withShould(outcome); got != want {
			t.Errorf("withShould(%q) = %q, want %q", outcome, got, want)
		}
	}
}
