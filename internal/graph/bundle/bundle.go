// Package bundle tells when an open file stands for several: a folder for all that is in and
// below it, and the NAME_A.txt of a TU set for the other files of that set.
package bundle

import (
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Of returns the path of r, if that stands for several files when it is read in a format,
// which is empty unless the user has chosen one.
func Of(r io.Reader, format string) (path string, ok bool) {
	f, ok := r.(*os.File)
	if !ok {
		return "", false
	}
	_, isSet := setOf(f.Name())
	info, err := f.Stat()
	return f.Name(), err == nil && (info.IsDir() || isSet && format == "")
}

func setOf(path string) (name string, ok bool) {
	name = filepath.Base(path)
	if ending := filepath.Ext(name); slices.Contains([]string{".gz", ".bz2", ".zst"}, strings.ToLower(ending)) {
		name = strings.TrimSuffix(name, ending)
	}
	return strings.CutSuffix(name, "_A.txt")
}

// Files returns the folder of the files that a path stands for, and yields their names in it,
// with slashes. Like a load, it follows no link to a folder, and enters no hidden one.
func Files(path string) (folder string, names iter.Seq2[string, error]) {
	folder, wanted := path, func(string) bool { return true }
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		set, _ := setOf(path)
		folder, wanted = filepath.Dir(path), func(name string) bool {
			return slices.ContainsFunc([]string{"_A.txt", "_graph_", "_node_", "_edge_"}, func(part string) bool { return strings.HasPrefix(name, set+part) })
		}
	}
	return folder, func(yield func(string, error) bool) {
		err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil || name == ".":
				return err
			case entry.IsDir() && (folder != path || strings.HasPrefix(entry.Name(), ".")):
				return fs.SkipDir
			}
			info, err := os.Stat(filepath.Join(folder, name))
			if wanted(name) && (err != nil || info.Mode().IsRegular()) && !yield(name, nil) {
				return fs.SkipAll
			}
			return nil
		})
		if err != nil {
			yield("", err)
		}
	}
}
