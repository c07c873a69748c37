package harness

import (
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/plan"
)

// Response is what a handler answered. It has no type of net/http, which not every worker links.
type Response struct {
	Status int
	Body   string
	// Header gets one of its headers, and Named lists those that a test asserts.
	Header func(string) string
	Named  []string
}

// Exit is how a command ended.
type Exit struct {
	Err    error
	Output string
}

func (x *execution) encodeExit(e Exit) plan.Value {
	status, text := plan.Integer(0), e.Output
	if e.Err != nil {
		status, text = plan.Integer(1), e.Err.Error()
	}
	answer := plan.Value{Kind: plan.Answer, Fields: []plan.Field{{Name: plan.ExitPart, Value: status}}}
	if text != "" {
		answer.Fields = append(answer.Fields, plan.Field{Name: plan.BodyPart, Value: x.encodeString(text)})
	}
	return answer
}

var (
	exitType     = reflect.TypeFor[Exit]()
	responseType = reflect.TypeFor[Response]()
	valueType    = reflect.TypeFor[plan.Value]()
)

const (
	// longestBody is the length beyond which a text is searched, and not compared whole.
	longestBody = 240
	// fewMembers is the size beyond which a test says nothing of an object's blank members.
	fewMembers = 8
	// plainText is the type that net/http gives a body by itself.
	plainText = "text/plain; charset=utf-8"
)

func (x *execution) encodeResponse(r Response) plan.Value {
	answer := plan.Value{Kind: plan.Answer, Fields: []plan.Field{{Name: plan.StatusPart, Value: plan.Integer(int64(r.Status))}}}
	add := func(name string, v plan.Value) {
		answer.Fields = append(answer.Fields, plan.Field{Name: name, Value: v})
	}
	if location := r.Header("Location"); location != "" {
		add(plan.LocationPart, x.encodeString(location))
		if r.Status/100 == 3 {
			return answer
		}
	}
	for _, name := range r.Named {
		if value := r.Header(name); value != "" && (name != "Content-Type" || r.Body != "" && value != plainText) {
			add(plan.HeaderPart+name, x.encodeString(value))
		}
	}
	switch body := strings.TrimSpace(r.Body); {
	case body == "":
	case strings.ContainsAny(body[:1], "{[") && json.Valid([]byte(body)):
		decoder := json.NewDecoder(strings.NewReader(body))
		decoder.UseNumber()
		add(plan.BodyPart, x.encodeJSON(decoder))
	case len(body) > longestBody:
		add(plan.BodyPart, pageOf(r.Body))
		if found := complaint.FindStringSubmatch(r.Body); found != nil {
			add("complaint", pageOf(found[1]))
		}
	default:
		add(plan.BodyPart, x.encodeString(r.Body))
	}
	return answer
}

// encodeJSON reads one value of a valid document. An object keeps the order of its members, and a test asserts only those that it has.
func (x *execution) encodeJSON(decoder *json.Decoder) plan.Value {
	token, _ := decoder.Token()
	switch token := token.(type) {
	case string:
		return x.encodeString(token)
	case bool:
		return plan.Boolean(token)
	case json.Number:
		if strings.ContainsAny(token.String(), ".eE") {
			return plan.Value{Kind: plan.Float, Text: token.String()}
		}
		return plan.Value{Kind: plan.Int, Text: token.String()}
	case nil:
		return null
	}
	v := plan.Value{Kind: plan.List}
	if token == json.Delim('{') {
		v.Kind = plan.Object
	}
	for decoder.More() {
		if item := x.encodeJSON(decoder); v.Kind == plan.List {
			v.Items = append(v.Items, item)
		} else {
			v.Fields = append(v.Fields, plan.Field{Name: item.Text, Value: x.encodeJSON(decoder)})
		}
	}
	_, _ = decoder.Token()
	if len(v.Fields) > fewMembers {
		v.Fields = slices.DeleteFunc(v.Fields, func(f plan.Field) bool { return isBlank(f.Value) })
	}
	return v
}

func isBlank(v plan.Value) bool {
	return !v.Any(func(part plan.Value) bool {
		return !slices.Contains([]string{"", "0", "false", "0001-01-01T00:00:00Z"}, part.Text)
	})
}

var (
	unseen  = regexp.MustCompile(`(?is)<(script|style|svg|template)\b.*?</(script|style|svg|template)>`)
	heading = regexp.MustCompile(`(?is)<h1\b[^>]*>\s*([^<]*[^<\s])`)
	// complaint matches what a form says of its input.
	complaint = regexp.MustCompile(`(?i)\bclass="[^"]*(?:error|danger|invalid)[^"]*"[^>]*>\s*(\pL+ [^<]*[^<\s])`)
	attribute = regexp.MustCompile(`="([^"<>]*)"`)
	markup    = regexp.MustCompile(`(?s)<[^>]*?\bvalue="([^"]*)"[^>]*>|<[^>]*>`)
)

// pageOf finds the lines that a reader sees in a long text, with what its inputs hold.
func pageOf(text string) plan.Value {
	page, seen := plan.Value{Kind: plan.Page, Text: text}, unseen.ReplaceAllString(text, "")
	if found := heading.FindStringSubmatch(seen); found != nil {
		page.Items = append(page.Items, plan.Str(found[1]))
	}
	if strings.HasPrefix(text, "<?xml") {
		// Its attributes are as much its content as its texts are.
		for _, found := range attribute.FindAllStringSubmatch(seen, -1) {
			seen += "\n" + found[1]
		}
	}
	for _, line := range strings.Split(markup.ReplaceAllString(seen, "\n$1\n"), "\n") {
		if line = strings.TrimSpace(line); line != "" {
			page.Items = append(page.Items, plan.Str(line))
		}
	}
	if len(page.Items) == 0 {
		return opaque
	}
	return page
}
