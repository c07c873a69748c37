package lsp

import (
	"encoding/json"
	"slices"

	"go.lsp.dev/protocol"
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
	Window struct {
		WorkDoneProgress bool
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

type folderParam struct{ URI string }

func (s *server) initialize(data []byte) (any, error) {
	var params struct {
		RootURI, RootPath     string
		WorkspaceFolders      []folderParam
		Capabilities          capabilities
		InitializationOptions json.RawMessage
	}
	if err := decodeLeniently(data, &params); err != nil {
		return nil, invalidParams("%v", err)
	}
	s.can, s.phase = params.Capabilities, serving
	folders := params.WorkspaceFolders
	if len(folders) == 0 && params.RootURI != "" {
		folders = []folderParam{{params.RootURI}}
	} else if len(folders) == 0 && params.RootPath != "" {
		folders = []folderParam{{fileURI(params.RootPath)}}
	}
	s.update(func(next *snapshot) { next.changeFolders(folders, nil) })
	s.startupSettings = params.InitializationOptions
	s.configure(nil)

	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "assay", Version: protocol.NewOptional(s.options.Version)},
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

func (s *server) initialized(struct{}) error {
	s.fetchSettings()
	return nil
}

func (s *server) shutdown() (any, error) {
	s.phase = stopping
	s.cancels.Range(func(key, _ any) bool {
		s.cancel(key)
		return true
	})
	return nil, nil
}

func (s *server) didChangeFolders(params struct {
	Event struct{ Added, Removed []folderParam }
},
) error {
	s.update(func(next *snapshot) { next.changeFolders(params.Event.Added, params.Event.Removed) })
	return nil
}
