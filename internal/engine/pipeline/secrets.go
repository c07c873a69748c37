package pipeline

import (
	"context"
	"io/fs"
	"slices"

	"assay/internal/secrets"
)

// findSecrets gives each job the private files around its project.
func (r *run) findSecrets(ctx context.Context) (err error) {
	for _, j := range r.jobs {
		if j.err != nil {
			continue
		}
		if j.secrets, err = r.secretsAround(ctx, j.project.Workspace); err != nil {
			return err
		}
	}
	return nil
}

// secretsAround is secrets.Find, once for each folder. It is for the planning of jobs, which is not concurrent.
func (r *run) secretsAround(ctx context.Context, dir string) (*secrets.Set, error) {
	if found, known := r.secretsByDir[dir]; known {
		return found, nil
	}
	found, err := secrets.Find(ctx, dir, r.Overlay)
	if err == nil {
		r.secretsByDir[dir] = found
	}
	return found, err
}

// readerOfPublicFiles returns a reader to which private files are missing, apart
// from the jobs' own. A prompt then keeps a placeholder for what it takes from one.
func (r *run) readerOfPublicFiles(ctx context.Context, jobs []*job) func(path string) ([]byte, error) {
	return func(path string) ([]byte, error) {
		text, err := r.read(path)
		if err != nil || slices.ContainsFunc(jobs, func(j *job) bool { return j.path == path }) {
			return text, err
		}
		private, err := r.secretsAround(ctx, r.rootOf(path))
		if err != nil {
			return nil, err
		}
		if _, hidden := private.Decoys()[path]; hidden {
			return nil, fs.ErrNotExist
		}
		return text, nil
	}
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
