package format

import (
	"path/filepath"
	"strings"
)

// CompressedEndings are those that the compression of a file adds to its name.
var CompressedEndings = []string{".gz", ".bz2", ".zst"}

// Uncompressed returns a file's name without the ending of its compression.
func Uncompressed(name string) string {
	ending := filepath.Ext(name)
	for _, known := range CompressedEndings {
		if strings.EqualFold(ending, known) {
			return strings.TrimSuffix(name, ending)
		}
	}
	return name
}
