package vitest

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"assay/internal/engine/js/adapters/framework"
	"assay/internal/engine/worker"
	"assay/internal/mirror"
)

// A hook that a module sets as the worker loads it comes too late for the runner, and is kept here.
const test = `import { test as $assayTest } from "vitest";
$assayTest("assay", async (context) => {
  const { vi: runner, TestRunner } = await import("vitest");
  const suites = "vitest/suite";
  const inner = TestRunner ?? await import(/* @vite-ignore */ suites).catch(() => ({}));
  const late = [];
  Object.assign(inner.getCurrentSuite?.() ?? {}, { on: (kind, hook) => late.push([kind, hook]) });
  const early = (kind) => (inner.getSuiteHooks ?? inner.getHooks)?.(context.task.file)?.[kind] ?? [];
  const hooks = (kind) => [...early(kind), ...late.filter(([own]) => own === kind).map(([, hook]) => hook)].map((hook) => () => hook(context, context.task.file));
  const { extend } = $assayTest;
  $assayTest.extend = (...args) => Object.assign(extend.apply($assayTest, args), { $assayFixtures: args[0] });
  await $assay.serve({ import: (specifier) => import(/* @vite-ignore */ specifier), forget: () => runner.resetModules(), hooks });
}, ` + framework.NoTimeLimit + `);`

var inert = framework.Inert{
	Module: "vitest",
	Options: regexp.MustCompile(`^(test\.|--)(include|includeSource|exclude|dir|globals|coverage|typecheck|reporters?|outputFile|run|watch|silent|passWithNoTests|` +
		`testTimeout|hookTimeout|clearMocks|restoreMocks|mockReset|pool|maxWorkers|fileParallelism|retry|bail|name)\b|^test(=|\.environment=node)$|^resolve(=$|\.alias\b)`),
	Absent: regexp.MustCompile(`^\.env(\.test)?(\.local)?$|^vitest\.(workspace|projects)\.`),
}

func (a adapter) Hosting() framework.Hosting {
	return framework.Hosting{
		Test: test, Adjust: a.moveConfig, IsPlain: inert.Covers(a.project, a.command),
		Documents: []framework.Document{
			{Package: "jsdom", Directive: "// @vitest-environment jsdom"}, {Package: "happy-dom", Directive: "// @vitest-environment happy-dom"},
		},
		Loaders: []string{"/node_modules/vitest/", "/node_modules/vite-node/", "/node_modules/vite/"},
	}
}

// moveConfig has vite 5 and earlier read the config through a link, as they write a file beside it.
func (a adapter) moveConfig(copied *mirror.Mirror, spec *worker.Spec, _ string) error {
	config := a.project.FrameworkConfig
	workspaces, _ := filepath.Glob(filepath.Join(a.project.Root, "vitest.workspace.*"))
	switch {
	case config == "" || framework.MajorVersion(a.project, "vite") > 5 || framework.MajorVersion(a.project, "vitest") > 3:
		return nil
	case len(workspaces) > 0 || len(a.command.Values("--config", "-c")) > 0:
		return nil // Those are found from the config's own place.
	}
	link := filepath.Join(copied.Path(a.project.Root), "node_modules", ".assay", filepath.Base(config))
	if err := os.MkdirAll(filepath.Dir(link), 0o700); err != nil {
		return err
	}
	spec.Argv = append(slices.Clip(spec.Argv), "--config="+link)
	return os.Symlink(copied.Path(config), link)
}
