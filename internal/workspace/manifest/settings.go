package manifest

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// Settings are the literal values of a settings file by dotted key, such as
// "test.globals" or "asyncio_mode". A list has several values. Whatever a
// JavaScript config computes at run time is absent.
type Settings map[string][]string

// Get returns a key's first value, or "".
func (s Settings) Get(key string) string {
	if values := s[key]; len(values) > 0 {
		return values[0]
	}
	return ""
}

// Words returns a setting that is a list, or words in a string.
func (s Settings) Words(key string) []string { return strings.Fields(strings.Join(s[key], " ")) }

// Under returns the settings inside a table, and whether there is such a table.
func (s Settings) Under(table string) (Settings, bool) {
	inner := Settings{}
	_, found := s[table]
	for key, values := range s {
		if rest, ok := strings.CutPrefix(key, table+"."); ok {
			inner[rest], found = values, true
		}
	}
	return inner, found
}

// Settings reads a TOML, INI, YAML, JSON or JavaScript file. It follows no import: see Script.
func (v View) Settings(path string) Settings {
	text, exists := v.Text(path)
	settings := Settings{}
	if !exists {
		return settings
	}
	switch filepath.Ext(path) {
	case ".toml":
		var document map[string]any
		if toml.Unmarshal([]byte(text), &document) == nil {
			settings.flatten("", document)
		}
	case ".ini", ".cfg", ".flake8", ".yml", ".yaml":
		settings.readLines(text)
	default:
		return v.Script(path, nil).Settings()
	}
	return settings
}

func (s Settings) flatten(key string, value any) {
	switch value := value.(type) {
	case map[string]any:
		s[key] = nil
		for name, inner := range value {
			s.flatten(strings.TrimPrefix(key+"."+name, "."), inner)
		}
	case []any:
		for _, item := range value {
			s.flatten(key, item)
		}
	default:
		s[key] = append(s[key], fmt.Sprint(value))
	}
}

var (
	keyLine  = regexp.MustCompile(`^([\w.-]+)\s*[=:]\s*(.*)$`)
	listItem = regexp.MustCompile(`"[^"]*"|'[^']*'|[^,\s]+`)
)

// readLines reads INI files and flat YAML: a key, then values on its line or on
// the indented lines below it.
func (s Settings) readLines(text string) {
	section, key := "", ""
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(strings.TrimRight(line, " \t\n"), " #")
		value := strings.TrimSpace(line)
		switch match := keyLine.FindStringSubmatch(line); {
		case value == "" || value[0] == '#' || value[0] == ';':
			continue
		case line[0] == '[':
			section, key = strings.Trim(value, "[]"), ""
			s[section] = nil
			continue
		case match != nil:
			key, value = strings.TrimPrefix(section+"."+match[1], "."), match[2]
		}
		values := []string{strings.TrimPrefix(value, "- ")}
		if strings.HasPrefix(value, "[") && strings.HasSuffix(value, "]") {
			values = listItem.FindAllString(value[1:len(value)-1], -1)
		}
		for _, value := range values {
			if key != "" && value != "" {
				s[key] = append(s[key], unquote(value))
			}
		}
	}
}

func unquote(text string) string {
	if n := len(text); n >= 2 && strings.ContainsRune("\"'`", rune(text[0])) && text[n-1] == text[0] {
		return text[1 : n-1]
	}
	return text
}
