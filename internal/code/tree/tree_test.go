package tree

import "testing"

func TestAJavaScriptStringHasTheValueThatItsRuntimeGivesIt(t *testing.T) {
	for source, want := range map[string]string{
		`"a\tb\x41"`:         "a\tbA",
		`"matches \d"`:       "matches d",
		`"\u{1F600}"`:        "😀",
		`"\uD83D\uDE00"`:     "😀",
		"String.raw`\\d\\n`": `\d\n`,
	} {
		root, err := Parse(t.Context(), "a.js", []byte(source))
		if err != nil {
			t.Fatal(err)
		}
		value := root.Kids[0]
		if value.Kind == Call {
			value = value.Kids[1]
		}
		if got, _ := value.AsString(); got != want {
			t.Errorf("%s is %q, want %q", source, got, want)
		}
	}
}
