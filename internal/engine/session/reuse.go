package session

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"assay/internal/engine/lang"
	"assay/internal/engine/trace"
	"assay/internal/mirror"
	"assay/internal/warm"
)

// shelving is what a session needs to serve a later request.
type shelving struct {
	shelf *warm.Shelf
	key   string
	// stamp stands for the project as it was loaded, apart from the test file.
	stamp string
	// tests are the texts of the test file that hold nothing new to the session.
	tests []string
}

// Resume is Open, but takes over an earlier request's session if the context's
// shelf has one and the project has not changed since. End it with Suspend or Close.
func Resume(ctx context.Context, open lang.Open, src lang.Source, options Options) (*Session, error) {
	shelf := warm.From(ctx)
	if shelf == nil {
		return Open(ctx, open, src, options)
	}
	stamp, err := stampOf(ctx, src)
	if err != nil {
		return nil, err
	}
	key := fmt.Sprintf("%q %q %s %t", src.Path, src.TestPath, src.Project.Framework, options.Unconfined)
	tests, _ := src.Read(src.TestPath) // A missing file is an empty one.
	if s, ok := shelf.Take(key).(*Session); ok {
		if s.shelving.stamp == stamp && slices.Contains(s.shelving.tests, string(tests)) {
			trace.Printf("resumed the workers of %s", src.Path)
			s.Source.Overlay = src.Overlay
			s.serve(ctx)
			return s, nil
		}
		s.Close()
	}
	s, err := Open(ctx, open, src, options)
	if err == nil {
		s.shelving = shelving{shelf, key, stamp, []string{string(tests)}}
	}
	return s, err
}

// Suspend leaves the session for Resume, or closes it if there is no shelf.
// offered is the test file as this request would have it.
func (s *Session) Suspend(offered string) {
	if s.shelving.shelf == nil || !s.detach() {
		s.Close()
		return
	}
	s.shelving.tests = append(s.shelving.tests, offered)
	s.replayer.dismiss()
	s.shelving.shelf.Put(s.shelving.key, s)
}

func stampOf(ctx context.Context, src lang.Source) (string, error) {
	stamp, err := mirror.Stamp(ctx, src.Project.Workspace, src.TestPath)
	for _, path := range slices.Sorted(maps.Keys(src.Overlay)) {
		if path != src.TestPath {
			stamp += fmt.Sprintf("%q %x", path, sha256.Sum256(src.Overlay[path]))
		}
	}
	return stamp, err
}
