package lsp

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"assay/internal/workspace/project"
)

type phase int

const (
	starting phase = iota
	serving
	stopping
)

// capabilities is the part of the client's that assay asks about. Each has a
// fallback.
type capabilities struct {
	isNeovim bool

	General   struct{ PositionEncodings []string }
	Workspace struct {
		ApplyEdit, Configuration bool
		WorkspaceEdit            struct {
			DocumentChanges    bool
			ResourceOperations []string
		}
		DidChangeWatchedFiles struct{ DynamicRegistration bool }
		CodeLens, Diagnostics struct{ RefreshSupport bool }
	}
	TextDocument struct {
		CodeAction struct{ CodeActionLiteralSupport json.RawMessage }
		Hover      struct{ ContentFormat []string }
		Diagnostic json.RawMessage
	}
	Experimental struct{ AssayCoverage, AssayViews bool }
	Window       struct {
		WorkDoneProgress bool
		ShowMessage      json.RawMessage
		ShowDocument     struct{ Support bool }
	}
}

func present(capability json.RawMessage) bool {
	return len(capability) > 0 && string(capability) != "null"
}

// encoding picks the client's first choice among those that assay knows.
func (c capabilities) encoding() encoding {
	for _, name := range c.General.PositionEncodings {
		if e := encoding(name); e == inUTF8 || e == inUTF16 || e == inUTF32 {
			return e
		}
	}
	return inUTF16
}

func (c capabilities) createsFiles() bool {
	return c.Workspace.ApplyEdit && slices.Contains(c.Workspace.WorkspaceEdit.ResourceOperations, "create")
}

func (c capabilities) deletesFiles() bool {
	return c.createsFiles() && slices.Contains(c.Workspace.WorkspaceEdit.ResourceOperations, "delete")
}

type (
	folderParam  struct{ URI string }
	folderChange struct{ Added, Removed []folderParam }
)

func (s *server) initialize(data []byte) (any, error) {
	var params struct {
		RootURI, RootPath     string
		ClientInfo            struct{ Name string }
		WorkspaceFolders      []folderParam
		Capabilities          capabilities
		InitializationOptions json.RawMessage
	}
	if err := decodeLeniently(data, &params); err != nil {
		return nil, invalidParams("%v", err)
	}
	s.can, s.phase = params.Capabilities, serving
	s.can.isNeovim = params.ClientInfo.Name == "Neovim"
	folders := params.WorkspaceFolders
	if len(folders) == 0 && params.RootURI != "" {
		folders = []folderParam{{params.RootURI}}
	} else if len(folders) == 0 && params.RootPath != "" {
		folders = []folderParam{{fileURI(params.RootPath)}}
	}
	s.update(func(next *snapshot) { next.changeFolders(folders, nil) })
	s.startupSettings = params.InitializationOptions
	_ = decodeLeniently(s.startupSettings, &s.can.Experimental)
	s.configure(nil)

	// Neovim pulls only after an edit, so until it can be asked to pull again it
	// would keep a mark that a new test has cleared.
	var pull protocol.DiagnosticProvider
	if present(s.can.TextDocument.Diagnostic) && (s.can.Workspace.Diagnostics.RefreshSupport || !s.can.isNeovim) {
		pull = &protocol.DiagnosticOptions{Identifier: new("assay"), InterFileDependencies: true}
	}
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "assay", Version: protocol.NewOptional(s.version)},
		Capabilities: protocol.ServerCapabilities{
			PositionEncoding: protocol.PositionEncodingKind(s.can.encoding()),
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true),
				Change:    new(protocol.TextDocumentSyncKindIncremental),
				Save:      protocol.Boolean(true),
			},
			CodeActionProvider: &protocol.CodeActionOptions{
				CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix, testActionKind},
			},
			CodeLensProvider:   &protocol.CodeLensOptions{ResolveProvider: new(false)},
			HoverProvider:      protocol.Boolean(true),
			DiagnosticProvider: pull,
			ExecuteCommandProvider: protocol.ExecuteCommandOptions{
				WorkDoneProgressOptions: protocol.WorkDoneProgressOptions{WorkDoneProgress: new(true)},
				Commands:                commandNames(),
			},
			Workspace: &protocol.WorkspaceOptions{WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{
				Supported: new(true), ChangeNotifications: protocol.Boolean(true),
			}},
		},
	}, nil
}

func (s *server) initialized(struct{}) {
	s.fetchSettings()
	s.background("diagnostics", s.publisher.run)
	if s.can.Workspace.DidChangeWatchedFiles.DynamicRegistration {
		s.background("client/registerCapability", s.askToWatch)
	}
}

// askToWatch backs up the server's own watching, which a system limit can cut short.
func (s *server) askToWatch(ctx context.Context) {
	var globs []map[string]string
	for _, name := range project.WatchedNames() {
		globs = append(globs, map[string]string{"globPattern": "**/" + name})
	}
	watchers, _ := json.Marshal(map[string]any{"watchers": globs}) // Strings always encode.
	err := s.client.RegisterCapability(ctx, &protocol.RegistrationParams{Registrations: []protocol.Registration{
		{ID: "assay.files", Method: "workspace/didChangeWatchedFiles", RegisterOptions: protocol.LSPAny(watchers)},
	}})
	if err != nil {
		s.log("the editor will not watch files: %v", err)
	}
}

func (s *server) shutdown() {
	s.phase = stopping
	s.cancels.Range(func(key, _ any) bool {
		s.cancel(key)
		return true
	})
}

func (s *server) didChangeFolders(params struct{ Event folderChange }) {
	s.update(func(next *snapshot) { next.changeFolders(params.Event.Added, params.Event.Removed) })
	s.syncWorkspace()
}

// syncWorkspace passes on the folders and the settings that bear on marks.
func (s *server) syncWorkspace() {
	s.stateMu.Lock()
	defer s.stateMu.Unlock()
	at := s.state.Load()
	var folders, reports []string
	for _, f := range at.folders {
		folders = append(folders, f.path)
		for _, report := range at.settings.coverageFiles {
			if !filepath.IsAbs(report) {
				report = filepath.Join(f.path, strings.ReplaceAll(report, `\`, "/"))
			}
			reports = append(reports, report)
		}
	}
	s.workspace.SetFolders(folders)
	s.workspace.SetExtraReports(reports)
	s.publisher.wake(true)
}
