package naming

import "testing"

func TestConditionsInWords(t *testing.T) {
	for _, c := range []struct {
		source string
		holds  bool
		want   string
	}{
		{`text.startsWith("0x")`, true, `text starts with "0x"`},
		{`!strings.HasPrefix(v, "v")`, true, `v does not start with "v"`},
		{`len(self._items) == 0`, true, "items is empty"},
		{`this.#lines.length !== 0`, true, "lines is not empty"},
		{`weight < 2`, false, "weight is at least 2"},
		{`user is not None`, false, "user is None"},
		{`"@" not in email`, true, `email lacks "@"`},
		{`name == "a is not b"`, true, `name is "a is not b"`},
		{`not (total <= 0)`, false, "total is not positive"},
		{`isWellKnown(port)`, true, "port is well known"},
		{`price == "$1"`, true, `price is "$1"`},
		{`a && b`, true, ""},
		{`(a) == (b)`, true, ""},
	} {
		if got, _ := inWords(c.source, c.holds); got.text != c.want {
			t.Errorf("%s being %v = %q, want %q", c.source, c.holds, got.text, c.want)
		}
	}
}
