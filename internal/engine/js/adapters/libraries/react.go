package libraries

import (
	"regexp"
)

var hookCall = regexp.MustCompile(`\buse(State|Effect|Ref|Memo|Callback|Context|Reducer|LayoutEffect|Id)\s*[(<]`)

func reactHooks(body string) string {
	if !hookCall.MatchString(body) {
		return ""
	}
	return "it calls React hooks, which need a renderer. Move its logic into a plain function"
}
