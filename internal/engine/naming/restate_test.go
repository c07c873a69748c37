package naming

import "testing"

func TestRestateKeepsANameTrue(t *testing.T) {
	for _, c := range []struct{ name, before, after, want string }{
		{"returns 5 for 1", "5", "6", "returns 6 for 1"},
		{"returns -3 for 1", "-3", "1.5", "returns 1.5 for 1"},
		{"returns 3.5 for 3", "3", "4", "returns 3.5 for 3"},
		{`"returns \"a b\" for 1"`, `"a b"`, `"c"`, `"returns \"c\" for 1"`},
		{`TestF/returns_"a_b"_for_1`, `"a b"`, `"c d"`, `TestF/returns_"c_d"_for_1`},
		{`returns "a" for 1`, `"a"`, "null", "returns the expected value for 1"},
		{`returns "a" for 1`, `"a"`, `"it's 100%"`, "returns the expected value for 1"},
		{"test_f_returns_minus_3_for_1", "minus_3", "", "test_f_returns_the_expected_value_for_1"},
		{`returns ["a", 2] for 1`, `["a", 2]`, "[]", "returns the expected value for 1"},
		{"charges for 5 items", "5", "6", "charges for 5 items"},
	} {
		got := c.name
		if edit, ok := Restate(c.name, c.before, c.after); ok {
			got = got[:edit.Start] + edit.Text + got[edit.End:]
		}
		if got != c.want {
			t.Errorf("%s with %s for %s = %s, want %s", c.name, c.after, c.before, got, c.want)
		}
	}
}
