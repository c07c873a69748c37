package config

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
)

const backslashRemedy = "write a Windows path with / or in single quotes"

// setters has every key. An error continues a sentence that starts with the key.
var setters = map[string]func(c *Config, value any) error{
	"runtime":   setRuntime,
	"framework": setFramework,
	"ignore": func(c *Config, value any) (err error) {
		c.Ignore, err = patterns(value)
		return err
	},
	"test.command": func(c *Config, value any) (err error) {
		c.Test.Command, err = text(value)
		return err
	},
	"test.patterns": func(c *Config, value any) (err error) {
		c.Test.Patterns, err = patterns(value)
		return err
	},
	"test.location": setLocation,
	"gate.coverage": func(c *Config, value any) error { return setShare(&c.Gate.Coverage, value) },
	"gate.mutation": func(c *Config, value any) error { return setShare(&c.Gate.Mutation, value) },
	"gate.critical": func(c *Config, value any) (err error) {
		c.Gate.Critical, err = patterns(value)
		return err
	},
	"gate.timeout": setTimeout,
}

func setRuntime(c *Config, value any) error {
	program, err := slashed(value)
	if err != nil {
		return err
	}
	if rest, ok := strings.CutPrefix(program, "~/"); ok {
		home, err := os.UserHomeDir()
		if err != nil {
			return fmt.Errorf("starts with ~, but %w", err)
		}
		program = filepath.Join(home, rest)
	} else if strings.Contains(program, "/") && !filepath.IsAbs(program) {
		program = filepath.Join(c.Dir, program)
	}
	c.Runtime = filepath.FromSlash(program)
	return nil
}

func setFramework(c *Config, value any) error {
	name, err := text(value)
	if err != nil {
		return err
	}
	c.Framework = strings.ToLower(name)
	if !slices.Contains(Frameworks, c.Framework) {
		return fmt.Errorf("is %q, but must be one of %s", name, strings.Join(Frameworks, ", "))
	}
	return nil
}

func setLocation(c *Config, value any) error {
	location, err := slashed(value)
	if err != nil {
		return err
	}
	if !filepath.IsLocal(location) {
		return fmt.Errorf("is %q, but must be %q or a folder inside the project", location, Beside)
	}
	c.Test.Location = path.Clean(location)
	return nil
}

func setShare(setting *float64, value any) error {
	if whole, ok := value.(int64); ok {
		value = float64(whole)
	}
	share, ok := value.(float64)
	if ok && share >= 0 && share <= 1 {
		*setting = share
		return nil
	}
	return fmt.Errorf("is %#v, but must be a number from 0 to 1, such as 0.8 for 80%%", value)
}

func setTimeout(c *Config, value any) error {
	spelled := fmt.Sprintf("%vs", value)
	if text, ok := value.(string); ok {
		spelled = strings.ReplaceAll(text, " ", "")
	}
	limit, err := time.ParseDuration(spelled)
	if err != nil || limit <= 0 {
		return fmt.Errorf(`is %#v, but must be a number of seconds or a duration such as "90s" or "10m"`, value)
	}
	c.Gate.Timeout = limit
	return nil
}

func text(value any) (string, error) {
	s, ok := value.(string)
	if !ok {
		return "", errors.New("must be text in quotes")
	}
	if s = strings.TrimSpace(s); s == "" {
		return "", errors.New("is empty: give it a value or remove it")
	}
	return s, nil
}

func slashed(value any) (string, error) {
	// "src\billing" is valid TOML, and holds a backspace.
	if s, ok := value.(string); ok && strings.ContainsFunc(s, unicode.IsControl) {
		return "", fmt.Errorf("has a control character in %q: %s", s, backslashRemedy)
	}
	s, err := text(value)
	return strings.ReplaceAll(s, `\`, "/"), err
}

// patterns takes one pattern or a list of them.
func patterns(value any) ([]string, error) {
	items, ok := value.([]any)
	if !ok {
		items = []any{value}
	}
	var list []string
	for _, item := range items {
		pattern, err := slashed(item)
		if err != nil {
			return nil, err
		}
		switch {
		case !doublestar.ValidatePattern(pattern):
			return nil, fmt.Errorf("has the pattern %q, with a bracket or brace that is not closed", pattern)
		case strings.HasPrefix(pattern, "!"):
			return nil, fmt.Errorf("has the pattern %q, but patterns cannot be negated", pattern)
		case strings.HasPrefix(pattern, "../") || strings.Index(pattern, ":/") == 1:
			return nil, fmt.Errorf("has the pattern %q, but patterns start from the folder of %s and stay inside it", pattern, FileName)
		case strings.HasPrefix(pattern, "./"):
			pattern = pattern[1:]
		}
		if pattern = strings.TrimSuffix(pattern, "/"); pattern == "" || pattern == "." {
			pattern = "**"
		}
		list = append(list, pattern)
	}
	return list, nil
}
