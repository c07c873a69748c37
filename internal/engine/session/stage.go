package session

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"assay/internal/confine"
	"assay/internal/engine/lang"
	"assay/internal/engine/worker"
	"assay/internal/mirror"
	"assay/internal/runner"
)

const (
	stagesFolder = "s"
	copyFolder   = "copy"
)

// stage is the lang.Stage of one opening of the source.
type stage struct {
	session *Session
	folder  string
	copied  copier
}

func (s *Session) newStage(src lang.Source, name string) (stage, error) {
	folder, err := s.folder(filepath.Join(stagesFolder, name))
	copied := sync.OnceValues(func() (*mirror.Mirror, error) {
		copied, err := mirror.New(s.life, src.Project.Workspace, filepath.Join(folder, copyFolder), src.Overlay)
		if err != nil {
			return nil, err
		}
		return copied, s.takeOut(copied, s.secrets.Missing())
	})
	return stage{s, folder, copied}, err
}

// inProject spells the paths in a runner's words as the project does.
func (s stage) inProject(err error) error {
	if !errors.Is(err, worker.ErrHostEnded) {
		return err
	}
	copied, _ := s.copied() // A runner has started there.
	words := strings.TrimPrefix(err.Error(), worker.ErrHostEnded.Error())
	return fmt.Errorf("%w%s", worker.ErrHostEnded, strings.ReplaceAll(words, copied.Root(), copied.Original(copied.Root())))
}

func (s stage) Copy() (*mirror.Mirror, error) { return s.copied() }

func (s stage) Runner(testFiles ...string) (worker.Spec, error) {
	copied, err := s.copied()
	if err != nil {
		return worker.Spec{}, err
	}
	own := filepath.Join(s.folder, "runner")
	command, err := runner.Command(s.session.life, runner.Request{
		Project: s.session.Source.Project, Files: testFiles, Mirror: copied, Scratch: own,
		BypassSetUp: true, Start: confine.Policy{}.Start,
	})
	return worker.Spec{Argv: command.Argv, Env: command.Env, Dir: command.Dir, Hosted: true, Writable: []string{own, filepath.Join(s.folder, copyFolder)}}, err
}

// stageForTests returns a new stage with decoys, for the project's own tests.
func (s *Session) stageForTests() (stage, error) {
	s.started++
	src := s.Source
	src.Overlay = s.withDecoys(src.Overlay, s.secrets.Decoys())
	return s.newStage(src, "o"+strconv.Itoa(s.started))
}

// policy confines the project's own tests to a stage, with a private network where the machine can give one.
func (s stage) policy() confine.Policy {
	unconfined := s.session.unconfined
	return confine.Policy{
		Home: filepath.Join(s.folder, "home"), Writable: []string{s.folder},
		Loopback: !unconfined && confine.Probe().Loopback, Unconfined: unconfined,
	}
}
