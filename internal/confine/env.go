package confine

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// inherited lists the variables that runtimes need to start. It names each one
// in full, because a prefix such as NPM_ or MISE_ would let tokens through.
var inherited = strings.Fields(`
	PATH LANG LANGUAGE LC_ALL LC_CTYPE LOCALE_ARCHIVE TZDIR
	LD_LIBRARY_PATH DYLD_LIBRARY_PATH DYLD_FALLBACK_LIBRARY_PATH NIX_LD NIX_LD_LIBRARY_PATH
	VIRTUAL_ENV CONDA_PREFIX PYTHONHOME PYTHONPATH PYTHONUSERBASE PYENV_ROOT PYENV_VERSION
	NODE_PATH NVM_DIR FNM_DIR VOLTA_HOME NODENV_ROOT NODENV_VERSION BUN_INSTALL
	ASDF_DIR ASDF_DATA_DIR ASDF_NODEJS_VERSION ASDF_PYTHON_VERSION ASDF_GOLANG_VERSION
	MISE_DATA_DIR MISE_CONFIG_DIR
	GOROOT GOPATH GOMODCACHE GOFLAGS GOTOOLCHAIN GOEXPERIMENT CGO_ENABLED
	SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT`)

// homeDefaults are the places that tools look for under the user's home. They
// are spelled out for the program, whose HOME is elsewhere.
var homeDefaults = [][2]string{
	{"PYENV_ROOT", ".pyenv"},
	{"PYTHONUSERBASE", ".local"},
	{"NODENV_ROOT", ".nodenv"},
	{"VOLTA_HOME", ".volta"},
	{"ASDF_DATA_DIR", ".asdf"},
	{"MISE_DATA_DIR", ".local/share/mise"},
	{"MISE_CONFIG_DIR", ".config/mise"},
	{"GOPATH", "go"},
}

// homeVariables all name the program's own scratch folder.
var homeVariables = []string{"HOME", "TMPDIR", "USERPROFILE", "TEMP", "TMP"}

// Variables names all that a program may find in its environment, apart from those of its command.
func Variables() []string { return slices.Concat(inherited, homeVariables) }

// scrubbed returns a program's environment. A later entry overrides an earlier one.
func scrubbed(environ []string, home string) []string {
	var env []string
	if userHome, err := os.UserHomeDir(); err == nil {
		for _, entry := range homeDefaults {
			dir := filepath.Join(userHome, entry[1])
			if _, err := os.Stat(dir); err == nil {
				env = append(env, entry[0]+"="+dir)
			}
		}
	}
	for _, entry := range environ {
		if name, _, _ := strings.Cut(entry, "="); slices.Contains(inherited, strings.ToUpper(name)) {
			env = append(env, entry)
		}
	}
	for _, name := range homeVariables {
		env = append(env, name+"="+home)
	}
	return env
}
