package libraries

import "regexp"

var (
	mockServer = regexp.MustCompile(`["']msw/node["']`)
	refusal    = regexp.MustCompile(`onUnhandledRequest:\s*["']error["']`)
	httpClient = regexp.MustCompile(`^(fetch|axios|ky|ofetch)\b`)
)

// AnswersRequests reports whether a file of a project's set-up starts a mock server for its tests.
func AnswersRequests(text string) bool { return mockServer.MatchString(text) }

// CutsOffRequests reports whether it has that server refuse each request for which it has no answer.
func CutsOffRequests(text string) bool { return refusal.MatchString(text) }

// IsRequest reports whether such a server gets the calls of an API.
func IsRequest(via string) bool { return httpClient.MatchString(via) }
