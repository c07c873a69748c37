package changes

import "context"

// Before returns the text that a changed file had at the base, or nil if it is new.
func (s *Set) Before(ctx context.Context, path string) ([]byte, error) {
	old := s.OldPath(path)
	if old == "" {
		return nil, nil
	}
	return s.readOld(ctx, old)
}
