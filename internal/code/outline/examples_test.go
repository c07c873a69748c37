package outline

import (
	"testing"
)

func TestAnExampleIsATestOnlyIfItsLastCommentIsItsOutput(t *testing.T) {
	for ending, want := range map[string]bool{"": true, "\n\t// A remark.\n": false} {
		text := "package a\n\nfunc ExampleAdd() {\n\tfmt.Println(Add(1, 2))\n\t// Output: 3\n" + ending + "}\n"
		file, err := Parse(t.Context(), "a_test.go", []byte(text), Options{Tests: true})
		if err != nil {
			t.Fatal(err)
		}
		if file.HasTests() != want {
			t.Errorf("that this is a test is %v, want %v:\n%s", !want, want, text)
		}
	}
}
