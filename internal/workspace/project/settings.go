package project

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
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

// under returns the settings inside a table, and whether there is such a table.
func (s Settings) under(table string) (Settings, bool) {
	inner := Settings{}
	_, found := s[table]
	for key, values := range s {
		if rest, ok := strings.CutPrefix(key, table+"."); ok {
			inner[rest], found = values, true
		}
	}
	return inner, found
}

// readSettings reads what it can. Mistakes are for the file's own tool to report.
func readSettings(path string) Settings {
	text, settings := readText(path), Settings{}
	switch filepath.Ext(path) {
	case ".toml":
		var document map[string]any
		if toml.Unmarshal([]byte(text), &document) == nil {
			settings.flatten("", document)
		}
	case ".ini", ".cfg", ".yml", ".yaml":
		settings.readLines(text)
	default:
		settings.readScript(text)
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

// scriptToken matches a comment, a string, a regular expression where a value
// can start, a word, or one other character.
var scriptToken = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|` + "`(?:[^`\\\\]|\\\\.)*`" +
	`|/(?:[^/\\\n\[ ]|\\.|\[[^\]\n]*\])+/|[\w$]+|\S`)

var escaped = regexp.MustCompile(`\\(.)`)

// readScript reads JSON and the object literals of a JavaScript config, without
// running it. Calls and arrays around a value are looked through, and so is a
// variable that holds literals.
func (s Settings) readScript(text string) {
	tokens := slices.DeleteFunc(scriptToken.FindAllString(text, -1), func(token string) bool {
		return strings.HasPrefix(token, "//") || strings.HasPrefix(token, "/*")
	})
	tokens = append(tokens, "", "")
	variables, variable := Settings{}, ""
	var keys []string // the current key of each open brace
	record := func(values ...string) {
		if key := strings.Join(slices.DeleteFunc(slices.Clone(keys), func(k string) bool { return k == "" }), "."); key != "" {
			s[key] = append(s[key], values...)
		} else if variable != "" {
			variables[variable] = append(variables[variable], values...)
		}
	}
	previous := ""
	for i, token := range tokens[:len(tokens)-2] {
		next := tokens[i+1]
		switch {
		case token == "{":
			record()
			keys = append(keys, "")
		case token == "}" && len(keys) > 0:
			keys = keys[:len(keys)-1]
		case token == "const" || token == "let" || token == "var":
			variable = next
		case token == ";" || token == "export" || token == "import":
			variable = ""
		case len(keys) > 0 && (previous == "{" || previous == ",") && next == ":":
			keys[len(keys)-1] = unquote(token)
		case token == "true" || token == "false":
			record(token)
		case unquote(token) != token && !strings.Contains(token, "${"):
			record(escaped.ReplaceAllString(unquote(token), "$1"))
		case strings.HasPrefix(token, "default") && token != "default":
			record(frameworkDefaults)
		case previous == "." && (token == "include" || token == "testMatch"):
			record(frameworkDefaults)
		case token != variable && len(variables[token]) > 0:
			if len(keys) > 0 && (previous == "{" || previous == ",") && (next == "}" || next == ",") {
				keys[len(keys)-1] = token
			}
			record(variables[token]...)
		}
		previous = token
	}
}

// frameworkDefaults stands for a spread such as ...configDefaults.include.
const frameworkDefaults = "<defaults>"
