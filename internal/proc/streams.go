package proc

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"reflect"
	"sync"
	"time"
)

// streams carries a program's input and output. os/exec would wait until every
// holder of a pipe has closed it, which a daemon never does.
type streams struct {
	childEnds []*os.File
	input     *os.File
	outputs   []*os.File
	copying   sync.WaitGroup
}

func (s *streams) attach(cmd *exec.Cmd, c Cmd) (err error) {
	cmd.Stdin = c.Stdin
	if _, isFile := c.Stdin.(*os.File); c.Stdin != nil && !isFile {
		r, w, err := os.Pipe()
		if err != nil {
			return err
		}
		cmd.Stdin, s.input, s.childEnds = r, w, append(s.childEnds, r)
	}
	if cmd.Stdout, err = s.output(c.Stdout); err != nil {
		return err
	}
	if reflect.ValueOf(c.Stdout).IsValid() && reflect.ValueOf(c.Stdout).Comparable() && c.Stdout == c.Stderr {
		cmd.Stderr = cmd.Stdout
		return nil
	}
	cmd.Stderr, err = s.output(c.Stderr)
	return err
}

func (s *streams) output(to io.Writer) (io.Writer, error) {
	if _, isFile := to.(*os.File); to == nil || isFile {
		return to, nil
	}
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	s.outputs, s.childEnds = append(s.outputs, r), append(s.childEnds, w)
	s.copying.Go(func() {
		if _, err := io.Copy(to, r); errors.Is(err, os.ErrDeadlineExceeded) {
			drain(to, r)
		}
		_ = r.Close()
	})
	return w, nil
}

// feed is never waited for, because a read from the caller's reader cannot be interrupted.
func (s *streams) feed(from io.Reader) {
	if s.input == nil {
		return
	}
	go func() {
		_, _ = io.Copy(s.input, from) // A program need not read all its input.
		_ = s.input.Close()
	}()
}

// finish delivers what the pipes hold now, and waits for no more.
func (s *streams) finish() {
	if s.input != nil {
		_ = s.input.Close()
	}
	for _, r := range s.outputs {
		_ = r.SetReadDeadline(time.Now())
	}
	s.copying.Wait()
}

func closeAll(files []*os.File) {
	for _, f := range files {
		_ = f.Close()
	}
}
