package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"assay/generator"
)

// saveResult writes the result's files, and goes on past one that fails.
func saveResult(result *generator.Result) error {
	var failures []error
	for _, file := range result.Fixtures {
		failures = append(failures, saveFile(file.Path, file.Content, nil))
	}
	for _, file := range result.Tests {
		failures = append(failures, saveFile(file.Path, file.Content, file.Previous))
	}
	return errors.Join(failures...)
}

// saveFile replaces a file in one step, and only if it still holds previous.
func saveFile(path, content string, previous []byte) error {
	// The path is relative to the real working folder, and may itself be a link.
	target := filepath.FromSlash(path)
	if resolved, err := filepath.EvalSymlinks(target); err == nil {
		target = resolved
	}
	current, err := os.ReadFile(target)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return err
	case string(current) == content:
		return nil
	case !bytes.Equal(current, previous):
		return fmt.Errorf("%s changed while assay was at work, and was left alone; run again", path)
	}
	if err := replaceFile(target, content); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func replaceFile(path, content string) error {
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), ".assay-*")
	if err != nil {
		return err
	}
	_, err = temp.WriteString(content)
	if err = errors.Join(err, temp.Close(), os.Chmod(temp.Name(), mode)); err == nil {
		err = os.Rename(temp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
	}
	return err
}
