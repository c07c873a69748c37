package project

import "testing"

func TestWhatIsWatchedAndWhatIsConfig(t *testing.T) {
	for name, want := range map[string]struct{ watched, config bool }{
		"pytest.ini": {true, true}, "vitest.config.ts": {true, true}, "tsconfig.base.json": {true, true}, ".mocharc.yml": {true, true},
		".gitignore": {true, false}, "bun.lock": {true, false}, ".babelrc.json": {false, true}, "data.json": {false, false},
	} {
		if IsWatched(name) != want.watched || isNamed(name, WatchedNames()) != want.watched {
			t.Errorf("%s: the server watches it: %v; an editor: %v", name, IsWatched(name), isNamed(name, WatchedNames()))
		}
		if IsConfig(name) != want.config {
			t.Errorf("%s: IsConfig = %v", name, !want.config)
		}
	}
}
