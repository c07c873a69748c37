// Package save writes the user's files, so that a failure or an interruption loses nothing.
package save

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// writing is held while a file is incomplete.
var writing sync.Mutex

// Halt waits for the write under way, and lets no other begin. It is for a
// program that is about to exit.
func Halt() { writing.Lock() }

// File gives a file new content, provided that it still holds previous. A
// missing file holds nothing.
//
// An existing file is changed in place, and not replaced by another. So it keeps
// its owner, mode, attributes and links.
func File(path string, content, previous []byte) error {
	writing.Lock()
	defer writing.Unlock()
	current, err := os.ReadFile(path)
	isNew := errors.Is(err, fs.ErrNotExist)
	switch {
	case err != nil && !isNew:
		return err
	case !isNew && bytes.Equal(current, content):
		return nil
	case !bytes.Equal(current, previous):
		return changed(path)
	case isNew:
		err = create(path, content)
	default:
		err = rewrite(path, content, current)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

// Remove deletes a file, provided that it still holds previous.
func Remove(path string, previous []byte) error {
	current, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if !bytes.Equal(current, previous) {
		return changed(path)
	}
	return os.Remove(path)
}

func changed(path string) error {
	return fmt.Errorf("%s changed while assay was at work, and was left alone; run again", path)
}

func create(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	return fill(file, content)
}

// fill writes and closes a new file, and removes it if that fails.
func fill(file *os.File, content []byte) error {
	err := errors.Join(overwrite(file, content), file.Close())
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}

func rewrite(path string, content, current []byte) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	// The system would let root write all the same.
	if info.Mode().Perm()&0o222 == 0 {
		return errors.New("it is read-only, and was left alone; make it writable and run again")
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // overwrite has synced it.
	backup, err := backUp(path, current)
	if err != nil {
		return fmt.Errorf("making a backup first: %w", err)
	}
	err = overwrite(file, content)
	if err != nil && overwrite(file, current) != nil {
		return fmt.Errorf("%w; its former text is in %s", err, backup)
	}
	_ = os.Remove(backup)
	return err
}

// backUp keeps a file's text beside it, where its owner would find it after a power cut.
func backUp(path string, text []byte) (string, error) {
	name := filepath.Base(path) + ".assay-backup-*"
	file, err := os.CreateTemp(filepath.Dir(path), name)
	if err != nil { // A writable file may lie in a folder that is not.
		file, err = os.CreateTemp("", name)
	}
	if err != nil {
		return "", err
	}
	return file.Name(), fill(file, text)
}

// overwrite cuts the file last, so that the space of its former text stays its own until then.
func overwrite(file *os.File, content []byte) error {
	if _, err := file.WriteAt(content, 0); err != nil {
		return err
	}
	if err := file.Truncate(int64(len(content))); err != nil {
		return err
	}
	return file.Sync()
}
