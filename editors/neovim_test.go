package editors

import (
	"os"
	"path/filepath"
	"testing"

	"assay/internal/testkit"
)

var neovims = map[string]string{"0.11": "nvim-0.11", "0.12": "nvim"}

// inNeovim installs the plugin from a git URL in each version of Neovim, and
// plays a script of neovim/e2e on a project of testdata. path is Neovim's PATH.
func inNeovim(t *testing.T, script, archive, path string, after func(t *testing.T, dir string)) {
	t.Helper()
	scripts := filepath.Join(testkit.Repo(t), "editors", "neovim", "e2e")
	for version, tool := range neovims {
		// Each version plays the stories that show what differs between them.
		if script == "web.lua" && version == "0.11" {
			continue
		}
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			home, env := newHome(t)
			config := filepath.Join(home, "config", "nvim", "init.lua")
			if version == "0.11" { // It has no vim.pack.
				git(t, home, "clone", gitURL(t), filepath.Join(home, "data", "nvim", "site", "pack", "git", "start", "assay"))
				testkit.Write(t, filepath.Dir(config), map[string]string{"init.lua": ""})
			} else {
				testkit.Write(t, filepath.Dir(config), map[string]string{"init.lua": "vim.pack.add({ [[" + gitURL(t) + "]] }, { confirm = false })\n"})
			}
			dir := application(t, archive, "pytest", "sample")
			env = append(env, path, "LUA_PATH="+filepath.Join(scripts, "?.lua")+";;")
			t.Log(run(t, dir, env, testkit.Tool(t, tool), "--headless", "-n", "--cmd", "set loadplugins", "-u", config, "-l", filepath.Join(scripts, script)))
			after(t, dir)
		})
	}
}

func TestNeovimStory(t *testing.T) {
	t.Parallel()
	inNeovim(t, "story.lua", "pytest", pathWith(testkit.Assay(t)), func(t *testing.T, dir string) {
		expectGreen(t, dir, "pytest")
	})
}

func TestNeovimOnAWebApplication(t *testing.T) {
	t.Parallel()
	inNeovim(t, "web.lua", "flask", pathWith(testkit.Assay(t)), func(t *testing.T, dir string) {
		expectGreen(t, dir, "pytest")
	})
}

func TestNeovimExplainsMistakes(t *testing.T) {
	t.Parallel()
	inNeovim(t, "mistakes.lua", "pytest", "PATH="+os.Getenv("PATH"), func(*testing.T, string) {})
}

// Plugin managers index only the help at a repository's root, so ours is committed.
func TestNeovimHelpTagsAreCurrent(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{"assay.txt": testkit.Read(t, "neovim", "doc/assay.txt")})
	run(t, dir, nil, testkit.Tool(t, "nvim"), "--clean", "--headless", "-c", "helptags .", "-c", "quit")
	if testkit.Read(t, dir, "tags") != testkit.Read(t, "neovim", "doc/tags") {
		t.Error("the tags are stale: run :helptags editors/neovim/doc")
	}
}
