// Package wire turns the parts of a plan's request into what is sent, for the worker and the printer alike.
package wire

import (
	"encoding/json"
	"net/url"
	"strings"

	"assay/internal/engine/plan"
)

// Request is ready to be made.
type Request struct {
	Target, Body string
	// ContentType is empty if there is no body.
	ContentType string
	Headers     [][2]string
}

// The types of body.
const (
	JSONType = "application/json"
	FormType = "application/x-www-form-urlencoded"
)

// Of returns the request to an address that has some parts, under their names in plan.
func Of(address string, names []string, parts ...plan.Value) Request {
	r, query := Request{Target: address}, ""
	for i, part := range parts {
		switch names[i] {
		case plan.InPath:
			for _, f := range part.Fields {
				r.Target = strings.ReplaceAll(r.Target, "{"+f.Name+"}", url.PathEscape(f.Value.Text))
			}
		case plan.InQuery:
			query = encoded(part)
		case plan.InForm:
			r.Body, r.ContentType = encoded(part), FormType
		case plan.InJSON:
			r.Body, r.ContentType = JSON(part), JSONType
			if part.Kind == plan.String {
				r.Body = part.Text
			}
		case plan.InHeaders:
			for _, f := range part.Fields {
				if f.Value.Kind != plan.Omit {
					r.Headers = append(r.Headers, [2]string{f.Name, f.Value.Text})
				}
			}
		}
	}
	if query != "" {
		r.Target += "?" + query
	}
	return r
}

// encoded keeps the order of the fields, which url.Values would not.
func encoded(form plan.Value) string {
	var pairs []string
	for _, f := range form.Fields {
		values := []plan.Value{f.Value}
		if f.Value.Kind == plan.List || f.Value.Kind == plan.Omit {
			values = f.Value.Items
		}
		for _, v := range values {
			pairs = append(pairs, url.QueryEscape(f.Name)+"="+url.QueryEscape(v.Text))
		}
	}
	return strings.Join(pairs, "&")
}

// JSON writes data, less the fields that are left out or that hold what no test may assert.
func JSON(v plan.Value) string {
	var parts []string
	switch v.Kind {
	case plan.String:
		var text strings.Builder
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(v.Text) // Any string can be encoded.
		return strings.TrimSpace(text.String())
	case plan.Bool, plan.Int, plan.Float:
		return v.Text
	case plan.List:
		for _, item := range v.Items {
			parts = append(parts, JSON(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case plan.Map:
		for i := 0; i+1 < len(v.Items); i += 2 {
			parts = append(parts, JSON(v.Items[i])+": "+JSON(v.Items[i+1]))
		}
	case plan.Record, plan.Object:
		for _, f := range v.Fields {
			if IsWritten(f.Value) {
				parts = append(parts, JSON(plan.Str(f.Name))+": "+JSON(f.Value))
			}
		}
	default:
		return "null"
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// IsWritten reports whether JSON can write a value.
func IsWritten(v plan.Value) bool {
	for _, item := range v.Items {
		if !IsWritten(item) {
			return false
		}
	}
	return v.Kind != plan.Omit && v.Kind != plan.Opaque
}

// Words returns a command line. Each value has its flag, or "" if it is an operand.
func Words(flags []string, values ...plan.Value) []string {
	words := []string{}
	for i, v := range values {
		switch {
		case v.Kind == plan.Omit:
		case flags[i] == "":
			words = append(words, v.Text)
		case v.Text == "true" && v.Kind == plan.Bool:
			words = append(words, flags[i])
		default:
			words = append(words, flags[i]+"="+v.Text)
		}
	}
	return words
}
