package skills

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"assay/internal/testkit"
)

// shell runs a script in dir, with the built assay on its PATH.
func shell(t *testing.T, dir, script string) (output string, status int) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "PATH="+filepath.Dir(testkit.Assay(t))+string(os.PathListSeparator)+os.Getenv("PATH"))
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

var (
	frontMatter = regexp.MustCompile(`^---\nname: ([a-z-]+)\ndescription: ([^\n:#]+)\n---\n`)
	// block matches a block of code, and the prose before it.
	block      = regexp.MustCompile("(?s)(.*?)```(\\w+)(?: file=(\\S+))?( committed)?\n(.*?)```")
	statedExit = regexp.MustCompile(`exits (\d)`)
)

// A skill's example is a script: a block with file= is written, a sh block is
// run, and a text block lists lines of the output, after the status that it exits with.
func TestEachInstalledSkillsExampleRuns(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	if output, status := shell(t, home, "assay skill install"); status != 0 {
		t.Fatal(output)
	}
	for _, name := range []string{"test-generator", "tdd"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			text := testkit.Read(t, home, ".agents/skills/"+name+"/SKILL.md")
			if front := frontMatter.FindStringSubmatch(text); front == nil || front[1] != name || len(front[2]) > 1024 {
				t.Errorf("bad front matter: %q", front)
			}
			dir := testkit.Project(t, "bun", map[string]string{"src/version.ts": "export const VERSION = 1;\n"})
			testkit.Commit(t, dir)
			output, status, checked := "", 0, 0
			for _, b := range block.FindAllStringSubmatch(text, -1) {
				switch prose, language, file, body := b[1], b[2], b[3], b[5]; {
				case file != "":
					if testkit.Write(t, dir, map[string]string{file: body}); b[4] != "" {
						testkit.Commit(t, dir)
					}
				case language == "sh":
					output, status = shell(t, dir, body)
				default:
					checked++
					if stated := statedExit.FindStringSubmatch(prose); stated == nil || stated[1] != strconv.Itoa(status) {
						t.Errorf("it exits %d, but the skill says %q\n%s", status, prose, output)
					}
					for line := range strings.Lines(body) {
						if !strings.Contains(output, strings.TrimSpace(line)) {
							t.Errorf("the output lacks %s%s", line, output)
						}
					}
				}
			}
			if checked == 0 {
				t.Error("the skill has no worked example")
			}
		})
	}
}

func TestInstallKeepsAnEditedSkill(t *testing.T) {
	t.Parallel()
	dir := testkit.Dir(t, map[string]string{"my skills/tdd/SKILL.md": "mine"})
	output, status := shell(t, dir, "assay skill install --dir 'my skills'")
	if _, err := os.Stat(filepath.Join(dir, "my skills/test-generator")); status != 2 || err == nil || testkit.Read(t, dir, "my skills/tdd/SKILL.md") != "mine" {
		t.Errorf("want exit 2 and nothing written, got %d: %s", status, output)
	}
	output, status = shell(t, dir, "assay skill install --dir 'my skills' --force; assay skill install --dir 'my skills'")
	if status != 0 || testkit.Read(t, dir, "my skills/tdd/SKILL.md") != tdd {
		t.Errorf("want it replaced, and then left as it is, got %d: %s", status, output)
	}
}
