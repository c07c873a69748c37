package manifest

import "testing"

func TestANewTestFileIsBuiltOnlyWhereItsSourceIs(t *testing.T) {
	for _, c := range []struct{ source, text, test, want string }{
		{"poll.go", "package p\n//go:build late", "poll_test.go", ""},
		{"linux.go", "package p", "linux_integration_test.go", ""},
		{"poll_linux.go", "package p", "poll_linux_test.go", ""},
		{"poll_linux.go", "package p", "poll_linux_integration_test.go", "//go:build linux"},
		{"poll_linux_arm64.go", "//go:build a || b\n\npackage p", "other_test.go", "//go:build linux && arm64 && (a || b)"},
		{"poll.go", "// +build linux darwin\r\n// +build cgo\r\n\r\npackage p", "poll_test.go", "//go:build (linux || darwin) && cgo"},
	} {
		if got := TestConstraint(c.source, []byte(c.text), c.test); got != c.want {
			t.Errorf("%s needs %q for %s, want %q", c.test, got, c.source, c.want)
		}
	}
}
