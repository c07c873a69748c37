package generator

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ParseInput reads a TestGeneratorInput from JSON. It refuses what it does not
// know, and its error gives the position or the field.
func ParseInput(data []byte) (TestGeneratorInput, error) {
	var in TestGeneratorInput
	// PowerShell writes UTF-16, and some editors a byte-order mark.
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return in, fmt.Errorf("the request cannot be decoded; save it as UTF-8: %w", err)
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return in, errors.New(`the request is empty; it needs at least {"modification": {"files": [...]}}`)
	}
	if !utf8.Valid(data) {
		return in, errors.New("the request is not UTF-8; save it as UTF-8")
	}
	var malformed *json.SyntaxError
	if err := json.Unmarshal(data, new(json.RawMessage)); errors.As(err, &malformed) {
		before := data[:max(malformed.Offset-1, 0)]
		line, column := bytes.Count(before, []byte("\n"))+1, utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])+1
		return in, fmt.Errorf("malformed JSON at line %d, column %d: %w", line, column, err)
	}
	m, o := &in.Modification, &in.Options
	return in, decodeField("", bytes.TrimSpace(data), fields{
		"modification": fields{
			"target": &m.Target, "files": &m.Files, "description": &m.Description, "newFunctions": &m.NewFunctions, "newClasses": &m.NewClasses,
		},
		"options": fields{"testTypes": &o.TestTypes, "coverageTarget": &o.CoverageTarget, "generateFixtures": &o.GenerateFixtures},
	})
}

// fields says where each member of an object goes. The standard decoder will
// not do: it ignores case, lets a repeated key win, and gives no path.
type fields map[string]any

func decodeField(path string, raw json.RawMessage, into any) error {
	want := "a string"
	switch into := into.(type) {
	case fields:
		want = "an object"
		if raw[0] == '{' {
			return into.decode(path, raw)
		}
	case *[]string:
		var items []json.RawMessage
		want = "a list of strings"
		if json.Unmarshal(raw, &items) == nil {
			*into = make([]string, len(items))
			for i, item := range items {
				if err := decodeField(fmt.Sprintf("%s[%d]", path, i), item, &(*into)[i]); err != nil {
					return err
				}
			}
			return nil
		}
	case **float64:
		want = "a number"
	case **bool:
		want = "true or false"
	}
	if _, isObject := into.(fields); !isObject && string(raw) != "null" && json.Unmarshal(raw, into) == nil {
		return nil
	}
	if path == "" {
		path = "the request"
	}
	return fmt.Errorf("%s: must be %s, not %.40s", path, want, strings.Join(strings.Fields(string(raw)), " "))
}

func (f fields) decode(path string, object json.RawMessage) error {
	decoder, seen := json.NewDecoder(bytes.NewReader(object)), map[string]bool{}
	if _, err := decoder.Token(); err != nil {
		return err
	}
	for decoder.More() {
		token, err := decoder.Token()
		var value json.RawMessage
		if err = errors.Join(err, decoder.Decode(&value)); err != nil {
			return err
		}
		key := fmt.Sprint(token)
		field := strings.TrimPrefix(path+"."+key, ".")
		switch {
		case f[key] == nil:
			return fmt.Errorf("unknown field %q; the fields here are %s", field, strings.Join(slices.Sorted(maps.Keys(f)), ", "))
		case seen[key]:
			return fmt.Errorf("%s: given twice; keep one", field)
		case string(value) != "null":
			if err := decodeField(field, value, f[key]); err != nil {
				return err
			}
		}
		seen[key] = true
	}
	return nil
}
