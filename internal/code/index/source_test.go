package index

import (
	"errors"
	"path/filepath"
	"sync/atomic"
	"testing"

	"assay/internal/fault"
	"assay/internal/testkit"
)

func TestAFaultCostsOneFile(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{"a.py": "", "bad.py": "", "c.py": ""})
	paths, _ := filepath.Glob(filepath.Join(dir, "*.py"))
	var problem error
	var read atomic.Int32
	reader := &Reader{Problem: func(err error) { problem = err }}
	err := reader.ReadAll(t.Context(), paths, func(source *Source) {
		if source.Path == paths[1] {
			panic("planted")
		}
		read.Add(1)
	})
	refusal, _ := errors.AsType[*Refusal](problem)
	if err != nil || read.Load() != 2 || refusal == nil || refusal.Path != paths[1] || !errors.As(problem, new(*fault.Error)) {
		t.Errorf("read %d files with %v, and the problem %v", read.Load(), err, problem)
	}
}
