package lsp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"time"
	"unicode/utf8"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"assay/codeactions"
	"assay/internal/diagnostics"
	"assay/internal/save"
)

var byteOrderMark = []byte("\ufeff")

// mostOpened is as many files as an edit may have the editor open.
const mostOpened = 2

// apply makes the edits through the editor, so that one undo takes them back.
// What the editor cannot do is written to disk instead.
func (s *server) apply(ctx context.Context, edits []codeactions.Edit) error {
	at := s.state.Load()
	var sent, written []codeactions.Edit
	for _, edit := range edits {
		current, err := at.text(edit.Path)
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
		if !diagnostics.SameText(current, edit.Before) {
			return fmt.Errorf("%s changed while assay was working, so it was left alone; run the action again", edit.Path)
		}
		saved, err := os.ReadFile(edit.Path)
		isOpen := at.documents[edit.Path] != nil
		isTaken := (isOpen || len(edits) <= mostOpened && (err == nil || s.can.createsFiles())) && (edit.After != nil || isOpen && s.can.deletesFiles())
		switch {
		case s.can.Workspace.ApplyEdit && utf8.Valid(edit.After) && isTaken:
			sent = append(sent, edit)
		case isOpen && !diagnostics.SameText(saved, current):
			return fmt.Errorf("%s has unsaved changes and this editor takes no edits; save it and run the action again", edit.Path)
		default:
			edit.Before = saved // The editor's text may lack the file's byte-order mark.
			written = append(written, edit)
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := s.send(at, sent); err != nil {
		return err
	}
	if err := codeactions.Save(ctx, written); err != nil {
		return err
	}
	for _, edit := range edits {
		s.workspace.Touch(edit.Path)
	}
	s.publisher.wake(true)
	return nil
}

// send cannot be cancelled, so that no file is left half made.
func (s *server) send(at *snapshot, edits []codeactions.Edit) error {
	if len(edits) == 0 {
		return nil
	}
	var change protocol.WorkspaceEdit
	var created []codeactions.Edit
	for _, edit := range edits {
		target, open := uri.URI(at.uriOf(edit.Path)), at.documents[edit.Path]
		if edit.After == nil {
			change.DocumentChanges = append(change.DocumentChanges, &protocol.DeleteFile{Kind: "delete", URI: target})
			continue
		}
		if _, err := os.Stat(edit.Path); err != nil && open == nil {
			created = append(created, edit)
			// With ignoreIfExists, Neovim would make neither the file nor its folder.
			change.DocumentChanges = append(change.DocumentChanges, &protocol.CreateFile{Kind: "create", URI: target})
		}
		replacement := s.textEdit(at, edit)
		if !s.can.Workspace.WorkspaceEdit.DocumentChanges && !s.can.createsFiles() {
			if change.Changes == nil {
				change.Changes = map[uri.URI][]protocol.TextEdit{}
			}
			change.Changes[target] = []protocol.TextEdit{replacement}
			continue
		}
		id := protocol.OptionalVersionedTextDocumentIdentifier{TextDocumentIdentifier: protocol.TextDocumentIdentifier{URI: target}}
		if open != nil {
			id.Version = &open.version
		}
		change.DocumentChanges = append(change.DocumentChanges,
			&protocol.TextDocumentEdit{TextDocument: id, Edits: []protocol.TextDocumentEditElement{&replacement}})
	}
	var answer struct {
		Applied       bool
		FailureReason string
	}
	_, err := s.conn.Call(s.life, "workspace/applyEdit", &protocol.ApplyWorkspaceEditParams{Label: new("Generate tests"), Edit: change}, &answer)
	if err == nil && !answer.Applied {
		err = errors.New("it declined the edit. " + answer.FailureReason)
	}
	for _, edit := range created {
		fillOrRemove(edit, err == nil)
	}
	if err != nil {
		return fmt.Errorf("the editor did not write %s: %w", edits[0].Path, err)
	}
	return nil
}

// fillOrRemove deals with the empty file that an editor leaves on disk until its
// buffer is saved, and that fails a test run meanwhile.
func fillOrRemove(edit codeactions.Edit, applied bool) {
	info, err := os.Stat(edit.Path)
	switch {
	case err != nil || info.Size() > 0:
	case !applied:
		_ = os.Remove(edit.Path)
	case save.File(edit.Path, edit.After, nil) == nil:
		// With its time unchanged, saving the buffer raises no conflict.
		_ = os.Chtimes(edit.Path, time.Time{}, info.ModTime())
	}
}

// textEdit replaces only the lines between the first and the last change.
func (s *server) textEdit(at *snapshot, edit codeactions.Edit) protocol.TextEdit {
	before, after := bytes.TrimPrefix(edit.Before, byteOrderMark), bytes.TrimPrefix(edit.After, byteOrderMark)
	if open := at.documents[edit.Path]; open != nil && bytes.HasPrefix(open.text, byteOrderMark) {
		before, after = open.text, append(bytes.Clone(byteOrderMark), after...)
	}
	head, tail := sharedLines(before, after)
	// Neovim adds a blank line after text that ends a file, unless the edit
	// starts inside its buffer and ends past it.
	if s.can.isNeovim && head == len(before) && head > 0 {
		head = bytes.LastIndexByte(before[:head-1], '\n') + 1
	}
	replaced := newMapper(before, s.can.encoding()).between(head, len(before)-tail)
	if s.can.isNeovim && len(before) == 0 {
		replaced.End.Line = 1
	}
	return protocol.TextEdit{Range: replaced, NewText: string(after[head : len(after)-tail])}
}

// sharedLines measures, in bytes, the whole lines that start and end both texts.
func sharedLines(a, b []byte) (head, tail int) {
	shortest := min(len(a), len(b))
	for i := 0; i < shortest && a[i] == b[i]; i++ {
		if a[i] == '\n' {
			head = i + 1
		}
	}
	startsLine := func(text []byte, at int) bool { return at == head || text[at-1] == '\n' }
	for n := 1; n <= shortest-head && a[len(a)-n] == b[len(b)-n]; n++ {
		if startsLine(a, len(a)-n) && startsLine(b, len(b)-n) {
			tail = n
		}
	}
	return head, tail
}

// show opens an edited file at its new tests. If the editor cannot, the
// command's message still names the file.
func (s *server) show(ctx context.Context, edit codeactions.Edit) {
	if !s.can.Window.ShowDocument.Support {
		return
	}
	start := protocol.Position{Line: uint32(max(edit.Line, 1) - 1)}
	_, err := s.conn.Call(ctx, "window/showDocument", &protocol.ShowDocumentParams{
		URI:       uri.URI(s.state.Load().uriOf(edit.Path)),
		TakeFocus: new(true),
		Selection: &protocol.Range{Start: start, End: start},
	}, nil)
	if err != nil {
		s.log("show %s: %v", edit.Path, err)
	}
}
