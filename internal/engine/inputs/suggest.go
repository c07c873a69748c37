package inputs

import "slices"

// Suggested returns the realistic values that a parameter's name calls to mind.
func Suggested(name string) (texts []string, numbers []float64) {
	for _, word := range slices.Backward(Words(name)) {
		if i, ok := hintByWord[word]; ok {
			return hints[i].strings, hints[i].numbers
		}
	}
	return nil, nil
}
