package manifest_test

import (
	"testing"

	"assay/internal/workspace/manifest"
)

func TestIsBuiltEverywhere(t *testing.T) {
	for file, want := range map[[2]string]bool{
		{"a_test.go", ""}: true, {"a_windows_test.go", ""}: false, {"a_linux_test.go", ""}: false, {"a_test.go", "//go:build !pro\n\n"}: false,
	} {
		if got := manifest.IsBuiltEverywhere(file[0], []byte(file[1]+"package a\n")); got != want {
			t.Errorf("%q: got %v", file, got)
		}
	}
}
