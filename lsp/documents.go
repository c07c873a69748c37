package lsp

import (
	"errors"
	"slices"
)

type documentID struct {
	URI     string
	Version int32
}

// documentParams is the start of every message about one file.
type documentParams struct{ TextDocument documentID }

type didOpenParams struct {
	TextDocument struct {
		documentID
		Text string
	}
}

type didChangeParams struct {
	documentParams
	ContentChanges []contentChange
}

// contentChange replaces the whole text when Range is absent or null.
type contentChange struct {
	Range *struct{ Start, End *position }
	Text  string
}

func (s *server) didOpen(params didOpenParams) {
	opened := params.TextDocument
	if path := pathOf(opened.URI); path != "" {
		s.setDocument(path, &document{opened.URI, path, opened.Version, []byte(opened.Text)})
	}
}

func (s *server) didChange(params didChangeParams) {
	old := s.state.Load().documents[pathOf(params.TextDocument.URI)]
	if old == nil {
		return
	}
	changed := *old
	changed.version = params.TextDocument.Version
	for _, change := range params.ContentChanges {
		var err error
		if changed.text, err = change.apply(changed.text, s.can.encoding()); err != nil {
			s.log("%s: the edit was dropped: %v", old.uri, err)
			return
		}
	}
	s.setDocument(old.path, &changed)
}

func (c contentChange) apply(text []byte, e encoding) ([]byte, error) {
	if c.Range == nil {
		return []byte(c.Text), nil
	}
	if c.Range.Start == nil || c.Range.End == nil {
		return nil, errors.New("its range lacks a start or an end")
	}
	m := newMapper(text, e)
	start, end := m.offset(*c.Range.Start), m.offset(*c.Range.End)
	return slices.Concat(text[:min(start, end)], []byte(c.Text), text[max(start, end):]), nil
}

func (s *server) didClose(params documentParams) {
	if path := pathOf(params.TextDocument.URI); path != "" {
		s.setDocument(path, nil)
	}
}

// setDocument stores an open file's new state, or nil once it is closed.
func (s *server) setDocument(path string, d *document) {
	typed := d != nil && s.state.Load().documents[path] != nil
	s.update(func(next *snapshot) {
		if next.documents[path] = d; d == nil {
			delete(next.documents, path)
		}
	})
	if d == nil {
		s.workspace.CloseText(path)
	} else {
		s.workspace.SetText(path, d.text)
	}
	s.publisher.edited(path, typed)
}

func (s *server) didSave(params documentParams) {
	s.touch(params.TextDocument.URI)
}

func (s *server) didChangeFiles(params struct{ Changes []struct{ URI string } }) {
	for _, change := range params.Changes {
		s.touch(change.URI)
	}
}

func (s *server) touch(uri string) {
	if path := pathOf(uri); path != "" {
		s.workspace.Touch(path)
		s.publisher.wake(true)
	}
}
