package harness

import "assay/internal/engine/golang/worker/probe"

// These mirror the JSON form of package plan, which a worker cannot import.

type value struct {
	Kind   string  `json:"k"`
	Text   string  `json:"t,omitempty"`
	Name   string  `json:"n,omitempty"`
	Items  []value `json:"i,omitempty"`
	Fields []field `json:"f,omitempty"`
}

type field struct {
	Name  string `json:"n"`
	Value value  `json:"v"`
}

type step struct {
	Call     string  `json:"call"`
	Receiver *value  `json:"recv"`
	Args     []value `json:"args"`
}

type request struct {
	Steps  []step  `json:"steps"`
	Focus  int     `json:"focus"`
	Mocks  []field `json:"mocks"`
	Mutant int     `json:"mutant"`
	Trace  bool    `json:"trace"`

	// repeated says that the plan has run once already, and finished some loading.
	repeated bool
}

type outcome struct {
	Status   string         `json:"status,omitempty"`
	Detail   string         `json:"detail,omitempty"`
	Steps    []stepResult   `json:"steps,omitempty"`
	Hits     []int          `json:"hits,omitempty"`
	Around   []int          `json:"around,omitempty"`
	Infected []int          `json:"infected,omitempty"`
	Compares []comparison   `json:"compares,omitempty"`
	Calls    []fakeCall     `json:"calls,omitempty"`
	Used     []string       `json:"used,omitempty"`
	Effects  []probe.Effect `json:"effects,omitempty"`
	Files    []field        `json:"files,omitempty"`
	Printed  string         `json:"printed,omitempty"`
}

type stepResult struct {
	Value   *value  `json:"value,omitempty"`
	Thrown  *thrown `json:"thrown,omitempty"`
	Changed []field `json:"changed,omitempty"`
}

type thrown struct {
	Value value  `json:"value"`
	Cause string `json:"cause"`
	Line  int    `json:"line,omitempty"`
	Site  string `json:"site,omitempty"`
}

type comparison struct {
	Site  int    `json:"site"`
	Op    string `json:"op"`
	Left  value  `json:"l"`
	Right value  `json:"r"`
}

type fakeCall struct {
	Label string  `json:"label"`
	Args  []value `json:"args,omitempty"`
}

// The kinds of value.
const (
	kindNull   = "null"
	kindBool   = "bool"
	kindInt    = "int"
	kindFloat  = "float"
	kindString = "str"
	kindBytes  = "bytes"
	kindList   = "list"
	kindTuple  = "tuple"
	kindMap    = "map"
	kindRecord = "record"
	kindRef    = "ref"
	kindMake   = "make"
	kindTime   = "time"
	kindRegex  = "regex"
	kindError  = "error"
	kindOmit   = "omit"
	kindVar    = "var"
	kindFunc   = "func"
	kindThrow  = "throw"
	kindEcho   = "echo"
	kindStub   = "stub"
	kindPath   = "path"
	kindObject = "object"
	kindYields = "yields"
	kindOpaque = "opaque"
)

const (
	tempFolder     = "\uE000tmp\uE000"
	variadicPrefix = "..."
)

var (
	null   = value{Kind: kindNull}
	opaque = value{Kind: kindOpaque}
)

func binary(data string) value {
	runes := make([]rune, len(data))
	for i := range len(data) {
		runes[i] = rune(data[i])
	}
	return value{Kind: kindBytes, Text: string(runes)}
}

// data returns the content of a string or bytes value.
func (v value) data() string {
	if v.Kind != kindBytes {
		return v.Text
	}
	data := make([]byte, 0, len(v.Text))
	for _, r := range v.Text {
		data = append(data, byte(r))
	}
	return string(data)
}
