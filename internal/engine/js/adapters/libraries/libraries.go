// Package libraries holds what is known of well-known packages. One that is only
// known by name is a word in a list, and any other has a file.
package libraries

import (
	"strings"
)

// Pure are the packages that give the same answers on every machine.
var Pure = strings.Fields("lodash lodash-es ramda remeda es-toolkit immer tslib @babel/runtime zod valibot yup joi ajv semver yaml js-yaml ms rxjs")

// obstacles each say why a function that uses their library cannot be called alone, or return "".
var obstacles = []func(body string) string{reactHooks}

// Obstacle says why a function cannot be tested without some library's help, or returns "".
func Obstacle(body string) string {
	for _, obstacle := range obstacles {
		if why := obstacle(body); why != "" {
			return why
		}
	}
	return ""
}
