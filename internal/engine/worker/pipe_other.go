//go:build !unix

package worker

import (
	"errors"
	"os"
)

func namedPipe(string) (reader, writer *os.File, err error) {
	return nil, nil, errors.New("a test runner cannot host a worker on this system")
}
