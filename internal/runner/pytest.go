package runner

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"assay/internal/proc"
	"assay/internal/workspace/manifest"
)

// pytestNoTests is pytest's exit status when it collects nothing.
const pytestNoTests = 5

func (r *run) pytestReport() string { return filepath.Join(r.work, "report") }

func (r *run) pytestCommand() (proc.Cmd, error) {
	env, err := r.installPlugin(r.pytestReport())
	if err != nil {
		return proc.Cmd{}, err
	}
	var flags arguments
	flags.add("-p", "assay_pytest", "--tb=short", "--maxfail=0", "--continue-on-collection-errors", "-o", "cache_dir="+filepath.Join(r.work, "cache"))
	if r.Bails {
		flags.add("--maxfail=1")
	}
	if line := r.configuredCommand(); line != "" {
		if runtime.GOOS != "windows" {
			line = manifest.ExtendSetting(line, "PYTHONPATH", ":"+r.reporters())
			line = manifest.ExtendSetting(line, "PYTEST_ADDOPTS", " "+manifest.Line(flags))
		}
		return proc.Cmd{Argv: proc.Shell(line), Env: append(env, "PYTEST_ADDOPTS="+os.Getenv("PYTEST_ADDOPTS")+" "+manifest.Line(flags))}, nil
	}
	command := r.Project.Commands[0]
	if len(r.Files) > 0 {
		command = r.Project.Command(r.Files[0])
	}
	var argv arguments
	argv.add(r.Project.Runtime, "-m", "pytest")
	argv.keep(keptFlags(command, "-k -m --deselect --lf --last-failed --junitxml"))
	argv.keep(flags)
	argv.add(r.files...)
	return r.asScripted(command, r.root, argv, env), nil
}

func (r *run) pytest(ctx context.Context) error {
	command, err := r.pytestCommand()
	if err != nil {
		return err
	}
	code, err := r.exec(ctx, command)
	if err != nil {
		return err
	}
	reportFile := r.pytestReport()
	if len(readReport(reportFile)) == 0 {
		return fmt.Errorf("pytest did not start, or the test command does not pass PYTEST_ADDOPTS, PYTHONPATH and ASSAY_PYTEST on to it: %s", tidy(r.output.String()))
	}
	if !r.readRecords(reportFile) || code != 0 && code != pytestNoTests && len(r.report.Tests)+len(r.report.LoadErrors) == 0 && r.configuredCommand() == "" {
		r.unexplained("ended before it had reported", code)
	}
	r.checkExit(code)

	entries, err := os.ReadDir(r.work)
	for _, entry := range entries {
		if err == nil && filepath.Ext(entry.Name()) == ".lcov" {
			err = r.addLcov(filepath.Join(r.work, entry.Name()))
		}
	}
	return err
}

// installPlugin writes the plugin's request, and returns the environment that
// makes pytest find both.
func (r *run) installPlugin(reportFile string) ([]string, error) {
	roots := []string{}
	for _, root := range r.Project.ImportRoots {
		roots = append(roots, r.inMirror(root))
	}
	request := map[string]any{"report": reportFile, "root": r.root, "import_roots": roots, "names": r.Names, "coverage": "", "copy": "", "bypass": r.BypassSetUp}
	// The plugin measures, picks tests and redirects imports only in the process that it starts in.
	request["one_process"] = r.Coverage || r.Mirror != nil || !r.wholeSuite() || len(r.Names) > 0
	if r.Coverage {
		request["coverage"] = r.work
	}
	if r.Mirror != nil {
		request["copy"], request["original"] = r.Mirror.Root(), r.Mirror.Original(r.Mirror.Root())
	}
	text, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	requestFile := filepath.Join(r.work, "request.json")

	inherited := os.Getenv("PYTHONPATH")
	for _, setting := range r.Project.Env() {
		if value, ok := strings.CutPrefix(setting, "PYTHONPATH="); ok {
			inherited = value
		}
	}
	path := filepath.SplitList(inherited)
	for i := range path {
		path[i] = r.inMirror(path[i])
	}
	return []string{
		"PYTHONPATH=" + strings.Join(append(path, r.reporters()), string(os.PathListSeparator)),
		"ASSAY_PYTEST=" + requestFile,
		"PYTHONDONTWRITEBYTECODE=1",
	}, os.WriteFile(requestFile, text, 0o600)
}
