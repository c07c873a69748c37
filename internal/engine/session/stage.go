package session

import (
	"path/filepath"
	"sync"

	"assay/internal/confine"
	"assay/internal/engine/lang"
	"assay/internal/engine/worker"
	"assay/internal/mirror"
	"assay/internal/runner"
)

// stagesFolder holds all that workers may change, apart from their homes.
const stagesFolder = "s"

// stage is the lang.Stage of one opening of the source.
type stage struct {
	session *Session
	folder  string
	copied  copier
}

func (s *Session) newStage(src lang.Source, name string) (lang.Stage, error) {
	folder, err := s.folder(filepath.Join(stagesFolder, name))
	copied := sync.OnceValues(func() (*mirror.Mirror, error) {
		copied, err := mirror.New(s.life, src.Project.Workspace, filepath.Join(folder, "copy"), src.Overlay)
		if err != nil {
			return nil, err
		}
		return copied, s.takeOut(copied, s.secrets.Missing())
	})
	return stage{s, folder, copied}, err
}

func (s stage) Copy() (*mirror.Mirror, error) { return s.copied() }

func (s stage) Runner(testFile string) (worker.Spec, error) {
	copied, err := s.copied()
	if err != nil {
		return worker.Spec{}, err
	}
	command, err := runner.Command(s.session.life, runner.Request{
		Project: s.session.Source.Project, Files: []string{testFile}, Mirror: copied, Scratch: filepath.Join(s.folder, "runner"),
		BypassSetUp: true, Start: confine.Policy{}.Start,
	})
	return worker.Spec{Argv: command.Argv, Env: command.Env, Dir: command.Dir}, err
}
