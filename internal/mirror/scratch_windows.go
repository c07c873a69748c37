package mirror

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

func hold(string) (release func()) { return func() {} }

// abandoned reports whether the folder's maker is dead.
func abandoned(_ string, pid int) bool {
	process, err := os.FindProcess(pid)
	if err == nil {
		_ = process.Release()
	}
	return errors.Is(err, windows.ERROR_INVALID_PARAMETER)
}
