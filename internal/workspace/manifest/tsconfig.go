package manifest

import (
	"encoding/json"

	"github.com/tailscale/hujson"
)

// TSConfig is one tsconfig.json or jsconfig.json, without what it extends.
type TSConfig struct {
	Extends         any
	References      []struct{ Path string }
	CompilerOptions struct {
		BaseURL, OutDir, RootDir string
		Paths                    map[string][]string
	}
}

// TSConfig reads a file that may have comments and trailing commas, and reports
// whether there is a sound one.
func (v View) TSConfig(path string) (config TSConfig, ok bool) {
	text, _ := v.Text(path)
	plain, err := hujson.Standardize([]byte(text + "\n"))
	if err != nil {
		return config, false
	}
	_ = json.Unmarshal(plain, &config) // A field of an unexpected type is left empty.
	return config, true
}
