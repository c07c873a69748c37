package lsp

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/uri"

	"assay/internal/diagnostics"
	"assay/internal/workspace/project"
)

// snapshot is all that the client has told the server, at one moment. It is
// never changed once stored. Paths in it are real: free of symbolic links.
type snapshot struct {
	documents map[string]*document
	folders   []folder
	settings  settings
}

// document is an open file. Its uri is spelled as the client spells it.
type document struct {
	uri, path string
	version   int32
	text      []byte
}

// folder is a workspace folder. shown is its path as the client knows it.
type folder struct{ uri, path, shown string }

// update stores a changed copy of the snapshot.
func (s *server) update(change func(next *snapshot)) {
	s.stateMu.Lock()
	defer s.stateMu.Unlock()
	next := *s.state.Load()
	next.documents = maps.Clone(next.documents)
	change(&next)
	s.state.Store(&next)
}

func fileURI(path string) string { return string(uri.File(path)) }

// shownPath returns the path that a file URI spells, or "" for another scheme.
func shownPath(text string) string {
	parsed, err := uri.Parse(text)
	if err != nil || !strings.HasPrefix(strings.ToLower(text), "file:") {
		return ""
	}
	return filepath.Clean(parsed.FsPath())
}

// pathOf returns the real path of a file URI, or "" for another scheme.
func pathOf(uri string) string {
	if shown := shownPath(uri); shown != "" {
		return project.RealPath(shown)
	}
	return ""
}

func (at *snapshot) changeFolders(added, removed []folderParam) {
	at.folders = slices.Clone(at.folders)
	for _, gone := range slices.Concat(removed, added) {
		at.folders = slices.DeleteFunc(at.folders, func(f folder) bool { return f.path == pathOf(gone.URI) })
	}
	for _, f := range added {
		if path := pathOf(f.URI); path != "" {
			at.folders = append(at.folders, folder{strings.TrimSuffix(f.URI, "/"), path, shownPath(f.URI)})
		}
	}
}

// folderOf returns the deepest workspace folder that holds path.
func (at *snapshot) folderOf(path string) (deepest folder, ok bool) {
	for _, f := range at.folders {
		if project.Within(f.path, path) && len(f.path) > len(deepest.path) {
			deepest, ok = f, true
		}
	}
	return deepest, ok
}

// dirOf returns the folder that work on a file starts from.
func (at *snapshot) dirOf(path string) string {
	if f, ok := at.folderOf(path); ok {
		return f.path
	}
	if p, err := project.Locate(path, project.Options{}); err == nil {
		return p.Root
	}
	return filepath.Dir(path)
}

// uriOf returns the URI by which the client knows a real path, so that a
// project opened through a link does not open a second time.
func (at *snapshot) uriOf(path string) string {
	if d := at.documents[path]; d != nil {
		return d.uri
	}
	if f, ok := at.folderOf(path); ok {
		rel, _ := filepath.Rel(f.path, path)
		return f.uri + strings.TrimPrefix(fileURI(filepath.Join(f.shown, rel)), strings.TrimSuffix(fileURI(f.shown), "/"))
	}
	return fileURI(path)
}

// text returns a file as the user sees it, saved or not.
func (at *snapshot) text(path string) ([]byte, error) {
	if d := at.documents[path]; d != nil {
		return d.text, nil
	}
	return os.ReadFile(path)
}

// unsaved returns the open files that differ from the disk.
func (at *snapshot) unsaved() map[string][]byte {
	overlay := map[string][]byte{}
	for path, d := range at.documents {
		if saved, err := os.ReadFile(path); err != nil || !diagnostics.SameText(saved, d.text) {
			overlay[path] = d.text
		}
	}
	return overlay
}
