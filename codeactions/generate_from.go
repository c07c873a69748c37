package codeactions

import (
	"context"
	"fmt"

	"assay/generator"
)

// Input is an agent's request for tests, in JSON.
type Input struct {
	// Name says where it came from, for errors.
	Name string
	Data []byte
}

// GenerateFrom is Generate for the targets and options of an input. The rest come from base.
func (s Session) GenerateFrom(ctx context.Context, input Input, base generator.Request) (*generator.Result, Outcome, error) {
	base.Dir = s.Dir
	parsed, err := generator.ParseInput(input.Data)
	if err == nil {
		base, err = parsed.Request(ctx, base)
	}
	if err != nil {
		return nil, Outcome{}, fmt.Errorf("%s: %w", input.Name, err)
	}
	return s.Generate(ctx, base)
}
