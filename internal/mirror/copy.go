package mirror

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"assay/internal/disk"
	"assay/internal/fault"
)

// copier walks the original. Each folder is a task, since a file system
// serialises the creation of files within one folder.
type copier struct {
	*Mirror
	rules rules
	slots chan struct{}
	tasks sync.WaitGroup
	fail  context.CancelCauseFunc
}

func (m *Mirror) copyFolder(ctx context.Context, from, to string, rules rules) error {
	if _, err := os.ReadDir(from); err != nil {
		return err
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	c := &copier{
		Mirror: m, rules: rules,
		slots: make(chan struct{}, min(runtime.NumCPU(), 8)), fail: fail,
	}
	c.spawn(ctx, from, to)
	c.tasks.Wait()
	return context.Cause(ctx)
}

func (c *copier) spawn(ctx context.Context, from, to string) {
	c.tasks.Go(func() {
		c.slots <- struct{}{}
		defer func() { <-c.slots }()
		err := fault.Guard(func() error { return c.folder(ctx, from, to) })
		if err != nil {
			c.fail(err)
		}
	})
}

func (c *copier) folder(ctx context.Context, from, to string) error {
	if err := os.MkdirAll(to, 0o750); err != nil {
		return err
	}
	entries, err := os.ReadDir(from)
	if err != nil {
		return unlessUnreadable(err)
	}
	for _, entry := range entries {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err := c.entry(ctx, entry, filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}

func (c *copier) entry(ctx context.Context, entry fs.DirEntry, from, to string) error {
	switch {
	case leftOut[entry.Name()]:
	case from == c.dest || from == c.root: // The copy may lie inside the project.
	case entry.Name() == nodeModules && disk.IsFolder(from):
		return c.linkPackages(from, to)
	case entry.Type()&fs.ModeSymlink != 0:
		return c.relink(from, to)
	case entry.IsDir() && c.rules.linksFolder(from):
		return c.link(from, to)
	case entry.IsDir():
		c.spawn(ctx, from, to)
	case entry.Type().IsRegular():
		return c.file(from, to)
	}
	return nil
}

func (c *copier) file(from, to string) error {
	src, err := os.Open(from)
	if err != nil {
		return unlessUnreadable(err)
	}
	defer func() { _ = src.Close() }()
	info, err := src.Stat()
	if err != nil {
		return err
	}
	if info.Size() > c.rules.largestFile {
		return c.link(from, to)
	}
	dst, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm()|0o600)
	if err != nil {
		return err
	}
	_, err = io.CopyN(dst, src, info.Size())
	if errors.Is(err, io.EOF) { // It shrank meanwhile.
		err = nil
	}
	return errors.Join(err, dst.Close())
}

// unlessUnreadable drops errors for files that the user's tests could not read either.
func unlessUnreadable(err error) error {
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
