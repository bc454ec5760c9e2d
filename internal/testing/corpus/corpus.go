// Package corpus finds the public data sets that tests and benchmarks read.
// They are not part of the project: they lie in the folder that SIMDB_CORPUS
// names, or else in "shared" beside the checkout.
package corpus

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Dir returns the folder of the corpus, which may not exist.
func Dir() string {
	if dir := os.Getenv("SIMDB_CORPUS"); dir != "" {
		return dir
	}
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..", "..", "shared")
}

// Path returns the path of a file of the corpus, such as "formats/sdf". It
// skips the test if the file is absent or the run is short.
func Path(t testing.TB, name string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("a short run leaves out the public data")
	}
	path := filepath.Join(Dir(), filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		t.Skipf("the public data is absent: %v", err)
	}
	return path
}

// Unpacked returns a temporary folder with the contents of an archive of the
// corpus, such as "data/ged/linux.tar.gz". It skips the test as Path does.
func Unpacked(t testing.TB, name string) string {
	t.Helper()
	archive, dir := Path(t, name), t.TempDir()
	if err := Unpack(archive, dir); err != nil {
		t.Fatal(err)
	}
	return dir
}

// Unpack writes the regular files of a .tar.gz archive below dir.
func Unpack(archive, dir string) error {
	f, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer f.Close()
	z, err := gzip.NewReader(f)
	if err != nil {
		return fmt.Errorf("%s: %w", archive, err)
	}
	for files := tar.NewReader(z); ; {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("%s: %w", archive, err)
		}
		if header.Typeflag != tar.TypeReg || !filepath.IsLocal(header.Name) {
			continue
		}
		data, err := io.ReadAll(files)
		if err != nil {
			return fmt.Errorf("%s: %w", archive, err)
		}
		path := filepath.Join(dir, header.Name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, 0o644)); err != nil {
			return err
		}
	}
}
