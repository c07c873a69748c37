// Package links is a URL shortener.
package links

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// ErrNotFound means that no link has the code.
var ErrNotFound = errors.New("link not found")

// Link is a short code and where it leads.
type Link struct {
	Code    string    `json:"code"`
	Target  string    `json:"target"`
	Visits  int       `json:"visits"`
	Expires time.Time `json:"expires"`
}

// FileStore keeps each link in a JSON file.
type FileStore struct {
	dir string
}

// OpenFileStore creates dir if need be.
func OpenFileStore(dir string) (*FileStore, error) {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return nil, fmt.Errorf("open store: %w", err)
	}
	return &FileStore{dir: dir}, nil
}

// Put saves the link, replacing any with the same code.
func (s *FileStore) Put(ctx context.Context, link Link) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if link.Code == "" || strings.ContainsAny(link.Code, `/\.`) {
		return fmt.Errorf("invalid code %q", link.Code)
	}
	data, err := json.Marshal(link)
	if err != nil {
		return err
	}
	return os.WriteFile(s.path(link.Code), data, 0o600)
}

// Get returns the link, or ErrNotFound.
func (s *FileStore) Get(_ context.Context, code string) (Link, error) {
	var link Link
	data, err := os.ReadFile(s.path(code))
	if errors.Is(err, fs.ErrNotExist) {
		return link, ErrNotFound
	}
	if err != nil {
		return link, err
	}
	if err := json.Unmarshal(data, &link); err != nil {
		return link, fmt.Errorf("link %s is corrupt: %w", code, err)
	}
	return link, nil
}

// Purge removes the expired links, and returns how many they were.
func (s *FileStore) Purge(ctx context.Context) (int, error) {
	entries, err := os.ReadDir(s.dir)
	if err != nil {
		return 0, err
	}
	removed := 0
	for _, entry := range entries {
		link, err := s.Get(ctx, strings.TrimSuffix(entry.Name(), ".json"))
		if err != nil || link.Expires.After(time.Now()) {
			continue
		}
		if err := os.Remove(s.path(link.Code)); err != nil {
			return removed, err
		}
		removed++
	}
	return removed, nil
}

func (s *FileStore) path(code string) string {
	return filepath.Join(s.dir, filepath.Base(code)+".json")
}
