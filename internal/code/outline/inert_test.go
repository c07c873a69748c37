package outline_test

import (
	"testing"

	"assay/internal/code/outline"
)

func TestATestThatMayRunIsKept(t *testing.T) {
	for _, c := range []struct {
		path, text string
		anyClass   bool
	}{
		{path: "a.test.js", text: "function shared() { it('a', () => {}); }\ndescribe('A', function () { shared.call(this); });"},
		{path: "a.test.js", text: "function shared() { it('a', () => {}); }\ndescribe('A', shared.bind(null));"},
		{path: "a.test.js", text: "export function shared() { it('a', () => {}); }"},
		{path: "test_a.py", text: "def test_a(reader):\n    reader.skip(2)\n    assert f(reader)\n"},
		{path: "test_a.py", text: "class WhenAdding(Base):\n    def test_a(self):\n        assert f()\n"},
		{path: "test_a.py", text: "class DescribeF:\n    def test_a(self):\n        assert f()\n", anyClass: true},
	} {
		file, err := outline.Parse(t.Context(), c.path, []byte(c.text), outline.Options{Tests: true, AnyClass: c.anyClass})
		if err != nil || !file.HasTests() {
			t.Errorf("no test is found, with %v, in:\n%s", err, c.text)
		}
	}
}
