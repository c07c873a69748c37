package generator

import (
	"context"

	"assay/internal/secrets"
)

// findSecrets gives each job the private files around its project.
func (r *run) findSecrets(ctx context.Context) error {
	found := map[string]*secrets.Set{}
	for _, j := range r.jobs {
		if j.err != nil {
			continue
		}
		dir := j.project.Workspace
		if _, known := found[dir]; !known {
			var err error
			if found[dir], err = secrets.Find(ctx, dir, r.Overlay); err != nil {
				return err
			}
		}
		j.secrets = found[dir]
	}
	return nil
}

// maskSecrets blots the decoys out of a job's messages, where they would pass for the real values.
func (j *job) maskSecrets() {
	if j.secrets == nil {
		return
	}
	var texts []*string
	for i := range j.targets {
		texts = append(texts, j.targets[i].Skipped)
		for n := range j.targets[i].Unreached {
			texts = append(texts, &j.targets[i].Unreached[n].Reason)
		}
	}
	for i := range j.findings {
		texts = append(texts, &j.findings[i].Message)
	}
	for i := range j.differences {
		texts = append(texts, &j.differences[i].Before, &j.differences[i].After)
	}
	for i := range j.recommendations {
		texts = append(texts, &j.recommendations[i])
	}
	for _, text := range texts {
		if text != nil {
			*text = j.secrets.Mask(*text)
		}
	}
	if j.err != nil {
		j.err = fileError{j.secrets.Mask(j.err.Error()), j.err}
	}
}
