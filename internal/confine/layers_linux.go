//go:build linux && (amd64 || arm64)

package confine

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// pathList names the file, in a folder of layers, that lists the paths to cover.
const pathList = "paths"

// layers covers paths with overlays, in the trampoline's own mount namespace.
type layers struct {
	dir string
	// mounts is the text of mountinfo.
	mounts string
	// views holds where each folder's overlay is mounted.
	views map[string]string
}

func mountLayers(dir string) error {
	list, errList := os.ReadFile(filepath.Join(dir, pathList))
	mounts, errMounts := os.ReadFile("/proc/self/mountinfo")
	workDir, errDir := unix.Getwd()
	if err := errors.Join(errList, errMounts, errDir); err != nil {
		return err
	}
	// No mount made here may spread to the rest of the machine.
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_SLAVE, ""); err != nil {
		return err
	}
	l := layers{dir: dir, mounts: string(mounts), views: map[string]string{}}
	for path := range strings.SplitSeq(string(list), "\x00") {
		if l.cover(path) == nil {
			continue
		}
		// Not every file system can be part of an overlay.
		if err := bindReadOnly(path); err != nil {
			return &os.PathError{Op: "protect", Path: path, Err: err}
		}
	}
	// The working folder still refers to what a mount may now cover.
	return unix.Chdir(workDir)
}

var mountinfoEscapes = strings.NewReplacer(" ", `\040`, "\t", `\011`, "\n", `\012`, `\`, `\134`)

func (l layers) cover(path string) error {
	if strings.Contains(l.mounts, " "+mountinfoEscapes.Replace(path)+"/") {
		return errors.New("an overlay would hide the mounts inside")
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	// Only a folder can be overlaid, so a file is taken from its folder's overlay.
	folder, name := path, ""
	if !info.IsDir() {
		folder, name = filepath.Split(path)
	}
	if l.views[folder] == "" {
		if l.views[folder], err = l.overlay(folder); err != nil {
			return err
		}
	}
	return unix.Mount(filepath.Join(l.views[folder], name), path, "", unix.MS_BIND, "")
}

var optionEscapes = strings.NewReplacer(`\`, `\\`, ",", `\,`, ":", `\:`)

// overlay mounts a view of folder whose changes go to scratch space.
func (l layers) overlay(folder string) (view string, err error) {
	own, err := os.MkdirTemp(l.dir, "")
	if err != nil {
		return "", err
	}
	changes, work, view := filepath.Join(own, "changes"), filepath.Join(own, "work"), filepath.Join(own, "view")
	if err := errors.Join(os.Mkdir(changes, 0o755), os.Mkdir(work, 0o700), os.Mkdir(view, 0o700)); err != nil {
		return "", err
	}
	// Without volatile, the program's end would wait for the whole disk to be synced.
	options := fmt.Sprintf("lowerdir=%s,upperdir=%s,workdir=%s,userxattr,volatile",
		optionEscapes.Replace(folder), optionEscapes.Replace(changes), optionEscapes.Replace(work))
	if err := unix.Mount("overlay", view, "overlay", 0, options); err != nil {
		return "", err
	}
	return view, nil
}

func bindReadOnly(path string) error {
	if err := unix.Mount(path, path, "", unix.MS_BIND|unix.MS_REC, ""); err != nil {
		return err
	}
	return unix.MountSetattr(unix.AT_FDCWD, path, unix.AT_RECURSIVE, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY})
}
