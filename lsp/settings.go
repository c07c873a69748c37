package lsp

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/protocol"

	"assay/codeactions"
	"assay/internal/workspace/config"
)

// settings are what the user has set in the editor.
type settings struct {
	codeactions.Settings
	allowRun, codeLens bool
	debounce           time.Duration
	// severity maps a diagnostic's code to one of severities.
	severity      map[string]string
	coverageFiles []string

	loopAgent, loopWorker, loopJudge string
}

// setting declares one setting. The manual is checked against these.
type setting struct {
	name string
	// initial is the default, as JSON.
	initial string
	doc     string
	set     func(*settings, json.RawMessage) error
}

// severities are in the protocol's order, after "off".
var severities = []string{"off", "error", "warning", "information", "hint"}

var allSettings = []setting{
	{"allowRun", "true", "When false, no command runs any code. Marks, lenses and hovers still work. Set it for a folder that you do not trust.",
		value("true or false", func(s *settings, v bool) bool { s.allowRun = v; return true })},
	{"framework", `""`, "The test framework to use in place of the detected one.",
		value(`"" or one of `+strings.Join(config.Frameworks, ", "), func(s *settings, v string) bool {
			s.Framework = v
			return v == "" || slices.Contains(config.Frameworks, v)
		})},
	{"budgetSeconds", "0", "The time for the search in one file. 0 gives each function 10 s, and more than that searches deeper.",
		duration(time.Second, func(s *settings) *time.Duration { return &s.Budget })},
	{"unconfined", "false", "Generate tests without the operating system's confinement.",
		value("true or false", func(s *settings, v bool) bool { s.Unconfined = v; return true })},
	{"severity.untestedApi", `"information"`, "How `untested-api` is shown: `error`, `warning`, `information`, `hint` or `off`.", severity("untested-api")},
	{"severity.coverageGap", `"information"`, "The same for `coverage-gap`.", severity("coverage-gap")},
	{"severity.failingTest", `"error"`, "The same for `failing-test`.", severity("failing-test")},
	{"severity.suspectedBug", `"warning"`, "The same for `suspected-bug`.", severity("suspected-bug")},
	{"severity.gateViolation", `"warning"`, "The same for `gate-violation`.", severity("gate-violation")},
	{"severity.weakTest", `"warning"`, "The same for `weak-test`.", severity("weak-test")},
	{"severity.changedResult", `"information"`, "The same for `changed-result`.", severity("changed-result")},
	{"coverageFiles", "[]", "Coverage reports to read besides those that are found, as paths from the workspace folder.",
		value("a list of paths", func(s *settings, v []string) bool { s.coverageFiles = v; return true })},
	{"loop.agent", `""`, "The agent for `assay.runLoop`: `claude`, `codex`, `letta` or `aider`.",
		value("text", func(s *settings, v string) bool { s.loopAgent = v; return true })},
	{"loop.worker", `""`, "A shell command to be the loop's worker, in place of the agent.",
		value("text", func(s *settings, v string) bool { s.loopWorker = v; return true })},
	{"loop.judge", `""`, "A shell command to be the loop's judge, in place of the agent.",
		value("text", func(s *settings, v string) bool { s.loopJudge = v; return true })},
	{"codeLens", "true", "Show each public function's tests and coverage above it.",
		value("true or false", func(s *settings, v bool) bool { s.codeLens = v; return true })},
	{"debounceMilliseconds", "150", "How long typing must pause before marks are worked out again.",
		duration(time.Millisecond, func(s *settings) *time.Duration { return &s.debounce })},
}

func value[T any](expected string, store func(*settings, T) bool) func(*settings, json.RawMessage) error {
	return func(s *settings, raw json.RawMessage) error {
		var v T
		if changed := *s; json.Unmarshal(raw, &v) == nil && store(&changed, v) {
			*s = changed
			return nil
		}
		return fmt.Errorf("is %s, but must be %s", raw, expected)
	}
}

func duration(unit time.Duration, field func(*settings) *time.Duration) func(*settings, json.RawMessage) error {
	const most = 100_000
	return value(fmt.Sprintf("a number from 0 to %d", most), func(s *settings, v float64) bool {
		*field(s) = time.Duration(v * float64(unit))
		return v >= 0 && v <= most
	})
}

func severity(code string) func(*settings, json.RawMessage) error {
	return value("one of "+strings.Join(severities, ", "), func(s *settings, v string) bool {
		if slices.Contains(severities, v) {
			s.severity[code] = v
		}
		return s.severity[code] == v
	})
}

func defaultSettings() settings {
	s, _ := readSettings()
	return s
}

// readSettings lays each layer over the defaults. A layer may be nested under
// "assay", and may spell a name with dots or with nested objects.
func readSettings(layers ...json.RawMessage) (settings, []string) {
	s := settings{severity: map[string]string{}}
	var mistakes []string
	for _, declared := range allSettings {
		_ = declared.set(&s, json.RawMessage(declared.initial))
	}
	for i, layer := range layers {
		values := map[string]json.RawMessage{}
		flatten("", layer, values)
		allowed := s.allowRun
		for _, declared := range allSettings {
			if raw, ok := values[declared.name]; ok {
				if err := declared.set(&s, raw); err != nil {
					mistakes = append(mistakes, fmt.Sprintf("The setting assay.%s %v.", declared.name, err))
				}
			}
		}
		// A folder's own settings must not lift a ban made at start-up.
		s.allowRun = s.allowRun && (allowed || i == 0)
	}
	return s, mistakes
}

func flatten(name string, raw json.RawMessage, into map[string]json.RawMessage) {
	var members map[string]json.RawMessage
	if json.Unmarshal(raw, &members) != nil {
		into[strings.TrimPrefix(strings.TrimPrefix(name, "."), "assay.")] = raw
	}
	for key, member := range members {
		flatten(name+"."+key, member, into)
	}
}

// configure applies the editor's settings over those given at start-up.
func (s *server) configure(current json.RawMessage) {
	read, mistakes := readSettings(s.startupSettings, current)
	s.update(func(next *snapshot) { next.settings = read })
	s.syncWorkspace()
	for _, mistake := range mistakes {
		if _, said := s.warned.LoadOrStore(mistake, true); !said {
			s.say(protocol.MessageTypeWarning, mistake)
		}
	}
}

func (s *server) didChangeConfiguration(params struct{ Settings json.RawMessage }) {
	var sent map[string]json.RawMessage
	if _ = json.Unmarshal(params.Settings, &sent); len(sent) > 0 {
		s.settingsAsked.Add(1)
		s.configure(params.Settings)
	} else {
		s.fetchSettings()
	}
}

// fetchSettings asks a client that does not send its settings unasked.
func (s *server) fetchSettings() {
	if !s.can.Workspace.Configuration {
		return
	}
	asked := s.settingsAsked.Add(1)
	s.background("workspace/configuration", func(ctx context.Context) {
		var answers []json.RawMessage
		params := &protocol.ConfigurationParams{Items: []protocol.ConfigurationItem{{Section: new("assay")}}}
		_, err := s.conn.Call(ctx, "workspace/configuration", params, &answers)
		if err == nil && len(answers) == 1 && present(answers[0]) && s.settingsAsked.Load() == asked {
			s.configure(answers[0])
		}
	})
}
