package runner

import (
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"assay/internal/tests"
)

func (r *run) vitest(c call) (launch, error) {
	argv, err := r.program(c, "vitest")
	argv = append(argv, "run")
	dropped := "--run -w --watch --ui --open --coverage --reporter --outputFile --bail -u --update --cache --no-cache --allowOnly"
	// Tests of types write into node_modules, which confinement forbids.
	if r.Start != nil {
		dropped, argv = dropped+" --typecheck", append(argv, "--typecheck.enabled=false")
	}
	argv = append(argv, c.flags(dropped, "-t --testNamePattern --changed --shard")...)
	argv = append(argv, "--reporter=json", "--reporter=dot", "--outputFile.json="+c.reportFile, "--no-cache", "--bail=0", "--allowOnly")
	if c.filter != "" {
		argv = append(argv, "--testNamePattern="+c.filter)
		// Names that are read from the text, before it runs, miss the rows of a table.
		if r.Project.Settings.Get("test.experimental.preParse") != "" {
			argv = append(argv, "--experimental.preParse=false")
		}
	}
	if r.Coverage {
		argv = append(argv, "--coverage.enabled", "--coverage.reportOnFailure", "--coverage.reporter=lcovonly", "--coverage.reportsDirectory="+c.coverageDir,
			"--coverage.provider="+strings.TrimPrefix(r.coverageTool, "@vitest/coverage-"))
	} else {
		argv = append(argv, "--coverage.enabled=false")
	}
	// Under CI, vitest writes no snapshot into the project.
	return launch{argv: append(argv, r.targets(c)...), env: []string{"CI=1"}, read: r.readJestJSON}, err
}

func (r *run) jest(c call) (launch, error) {
	argv, err := r.program(c, "jest")
	if c.Launcher != "" {
		argv = append(argv, "test")
	}
	// Paths come first, because a flag that takes a list would swallow them.
	argv = append(argv, r.targets(c)...)
	dropped := "--watch --watchAll --coverage --collectCoverage --coverageDirectory --coverageReporters --coverageThreshold --json --outputFile --reporters -b --bail -u --updateSnapshot --ci"
	if len(c.files) > 0 {
		dropped += " -w --maxWorkers -i --runInBand"
		argv = append(argv, "--runTestsByPath", "--runInBand")
	}
	argv = append(argv, c.flags(dropped, "-t --testNamePattern --testPathPattern --testPathPatterns -o --onlyChanged --changedSince --shard")...)
	argv = append(argv, "--json", "--outputFile="+c.reportFile, "--reporters=default", "--testLocationInResults", "--ci", "--bail=0", "--watchAll=false", "--watchman=false")
	if r.Mirror != nil || r.Start != nil {
		argv = append(argv, "--cacheDirectory="+filepath.Join(r.Scratch, "jest-cache"))
	}
	if c.filter != "" {
		argv = append(argv, "--testNamePattern="+c.filter)
	}
	if r.Coverage {
		argv = append(argv, "--coverage", "--coverageReporters=lcovonly", "--coverageDirectory="+c.coverageDir, "--coverageThreshold={}")
	} else {
		argv = append(argv, "--coverage=false")
	}
	return launch{argv: argv, read: r.readJestJSON}, err
}

var globSpecial = regexp.MustCompile(`[][{}()!*+@,|]`)

func (r *run) mocha(c call) (launch, error) {
	argv, err := r.program(c, "mocha")
	argv = append(argv, c.flags("-w --watch -R --reporter -O --reporter-option --reporter-options -b --bail -p --parallel", "-g --grep -f --fgrep -i --invert --spec")...)
	argv = append(argv, "--reporter", filepath.Join(r.reporters(), "mocha.cjs"), "--no-bail", "--no-parallel", "--no-watch")
	if c.filter != "" {
		argv = append(argv, "--grep", c.filter)
	}
	if len(c.files) == 0 {
		argv = append(argv, c.Paths...)
	} else {
		// mocha adds the config's spec to the files given, so ignore all but these.
		var only []string
		for _, file := range c.files {
			only = append(only, globSpecial.ReplaceAllString(filepath.ToSlash(file), "?"))
		}
		argv = slices.Concat(argv, []string{"--ignore", "!{" + strings.Join(only, ",") + ",}"}, c.files)
	}
	return launch{argv: r.underCoverageTool(c, argv), env: []string{"ASSAY_REPORT=" + c.reportFile}, read: r.readRecords}, err
}

// underCoverageTool wraps a command in c8 or nyc.
func (r *run) underCoverageTool(c call, argv []string) []string {
	if !r.Coverage {
		return argv
	}
	temp := map[string]string{"c8": "--temp-directory=", "nyc": "--temp-dir="}[r.coverageTool]
	return append([]string{
		r.Project.Runtime, r.inMirror(r.Project.Script(r.coverageTool)), "--reporter=lcovonly", "--check-coverage=false",
		"--report-dir=" + c.coverageDir, temp + c.coverageDir + "-raw",
	}, argv...)
}

func (r *run) nodeTest(c call) (_ launch, err error) {
	argv := []string{r.Project.Runtime}
	if c.Launcher != "" {
		argv, err = r.program(c, "")
	}
	if err != nil {
		return launch{}, err
	}
	argv = append(argv, c.flags("--test --watch --test-reporter --test-reporter-destination --experimental-test-coverage --test-update-snapshots "+
		"--test-coverage-lines --test-coverage-branches --test-coverage-functions", "--test-name-pattern --test-skip-pattern --test-only --test-shard")...)
	reporter := filepath.Join(r.reporters(), "node.mjs")
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(reporter), "/")}
	argv = append(argv, "--test", "--test-reporter="+address.String(), "--test-reporter-destination=stdout")
	if c.filter != "" {
		argv = append(argv, "--test-name-pattern="+c.filter)
		// Node 20 matches a test's own title, not the path to it.
		for _, name := range r.Names {
			for _, rest, ok := strings.Cut(name, tests.InBlock); ok; _, rest, ok = strings.Cut(rest, tests.InBlock) {
				argv = append(argv, "--test-name-pattern=^"+quoteForJS(rest)+"$")
			}
		}
	}
	if r.coverageTool == "c8" {
		argv = r.underCoverageTool(c, argv)
	} else if r.Coverage {
		err = os.MkdirAll(c.coverageDir, 0o700)
		argv = append(argv, "--experimental-test-coverage", "--enable-source-maps", "--test-reporter=lcov", "--test-reporter-destination="+filepath.Join(c.coverageDir, "lcov.info"))
	}
	return launch{argv: append(argv, r.targets(c)...), env: []string{"ASSAY_REPORT=" + c.reportFile}, read: r.readRecords}, err
}

func (r *run) bun(c call) (launch, error) {
	argv := []string{r.Project.Runtime, "test"}
	argv = append(argv, c.flags("--watch --hot --coverage --coverage-reporter --coverage-dir --reporter --reporter-outfile --bail -u --update-snapshots", "-t --test-name-pattern --only --changed --shard")...)
	argv = append(argv, "--reporter=junit", "--reporter-outfile="+c.reportFile, "--coverage-dir="+c.coverageDir)
	if c.filter != "" {
		argv = append(argv, "--test-name-pattern="+c.filter)
	}
	if r.Coverage {
		argv = append(argv, "--coverage", "--coverage-reporter=lcov")
	}
	return launch{argv: append(argv, r.targets(c)...), read: r.readBunJUnit}, nil
}
