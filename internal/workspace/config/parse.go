package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Parse reads settings from text. The path names the file in errors, and its
// folder is where patterns start. A mistake is returned as an *Error.
func Parse(path string, data []byte) (*Config, error) {
	if len(data) > maxSize {
		return nil, &Error{Path: path, Cause: "is larger than 1 MB, so it cannot be a settings file"}
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, &Error{Path: path, Cause: err.Error()}
	}
	data = []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)))
	var document map[string]any
	if err := toml.Unmarshal(data, &document); err != nil {
		return nil, syntaxError(path, data, err)
	}
	values := map[string]any{}
	for key, value := range document {
		table, ok := value.(map[string]any)
		if !ok || key != "test" && key != "gate" {
			values[key] = value
			continue
		}
		for inner, value := range table {
			values[key+"."+inner] = value
		}
	}

	lines := keyLines(data)
	lineOf := func(key string) int {
		table, _, _ := strings.Cut(key, ".")
		return cmp.Or(lines[key], lines[table])
	}
	keys := slices.Sorted(maps.Keys(values))
	slices.SortStableFunc(keys, func(a, b string) int { return lineOf(a) - lineOf(b) })

	c := Default(filepath.Dir(path))
	c.Path = path
	for _, key := range keys {
		set, known := setters[key]
		if !known {
			return nil, &Error{path, lineOf(key), unknownKey(key)}
		}
		if err := set(c, values[key]); err != nil {
			return nil, &Error{path, lineOf(key), key + " " + err.Error()}
		}
	}
	return c, nil
}

var backslashInQuotes = regexp.MustCompile(`"[^"]*\\`)

func syntaxError(path string, data []byte, err error) error {
	result := &Error{Path: path, Cause: "is not valid TOML: " + strings.TrimPrefix(err.Error(), "toml: ")}
	if decode, ok := errors.AsType[*toml.DecodeError](err); ok {
		result.Line, _ = decode.Position()
		if lines := bytes.Split(data, []byte("\n")); result.Line >= 1 && result.Line <= len(lines) && backslashInQuotes.Match(lines[result.Line-1]) {
			result.Cause += "; " + backslashRemedy
		}
	}
	return result
}

// keyLines returns the first line of each dotted key and table in a valid document.
func keyLines(data []byte) map[string]int {
	lines := map[string]int{}
	var parser unstable.Parser
	parser.Reset(data)
	var table []string
	line, offset := 1, 0
	for parser.NextExpression() {
		node := parser.Expression()
		var key []string
		if node.Kind == unstable.KeyValue {
			key = slices.Clone(table)
		}
		for parts := node.Key(); parts.Next(); {
			key = append(key, string(parts.Node().Data))
			next := max(offset, int(parts.Node().Raw.Offset))
			line, offset = line+bytes.Count(data[offset:next], []byte("\n")), next
			if name := strings.Join(key, "."); lines[name] == 0 {
				lines[name] = line
			}
		}
		if node.Kind != unstable.KeyValue {
			table = key
		}
	}
	return lines
}

func unknownKey(key string) string {
	if key == "test" || key == "gate" {
		return fmt.Sprintf("%s must be a table: write [%s] on a line of its own", key, key)
	}
	known := slices.Sorted(maps.Keys(setters))
	last := func(key string) string { return strings.ToLower(key[strings.LastIndexAny(key, "._-")+1:]) }
	for _, name := range known {
		if last(name) != last(key) {
			continue
		}
		if table, inner, nested := strings.Cut(name, "."); nested {
			return fmt.Sprintf("unknown key %q: write %s under [%s]", key, inner, table)
		}
		return fmt.Sprintf("unknown key %q: write %s at the top, above any table", key, name)
	}
	return fmt.Sprintf("unknown key %q: the keys are %s", key, strings.Join(known, ", "))
}
