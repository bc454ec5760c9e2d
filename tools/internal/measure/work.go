package measure

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"example.com/simdb/internal/testing/corpus"
)

// Data returns the path of a file of the public data, such as "tu/DD.tar.gz".
func Data(name string) string { return filepath.Join(corpus.Dir(), "data", filepath.FromSlash(name)) }

// Path returns the path of a file in the work folder.
func (r *Runner) Path(name string) string { return filepath.Join(r.Work, name) }

// Made returns the path of a file or folder in the work folder. If it is missing,
// write makes it under another name first, so that an interrupted one is never used.
func (r *Runner) Made(name string, write func(path string) error) (string, error) {
	path, draft := r.Path(name), r.Path("draft-"+name)
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	log.Print("making ", name)
	if err := os.RemoveAll(draft); err != nil {
		return "", err
	}
	if err := write(draft); err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	return path, os.Rename(draft, path)
}

// Unpacked returns a folder with the contents of an archive of the public data.
func (r *Runner) Unpacked(archive string) (string, error) {
	name := strings.TrimSuffix(filepath.Base(archive), ".tar.gz")
	return r.Made(name, func(dir string) error { return corpus.Unpack(Data(archive), dir) })
}

// Kept returns the value that the work folder keeps under a name, or else takes
// it and keeps it there. The name must tell all that the value depends on.
func Kept[Value any](r *Runner, name string, take func() (Value, error)) (v Value, err error) {
	if v, ok := Known[Value](r, name); ok {
		return v, nil
	}
	return Take(r, name, take)
}

// Known returns the value that the work folder keeps under a name, if it has one.
func Known[Value any](r *Runner, name string) (v Value, ok bool) {
	data, err := os.ReadFile(r.Path(name + ".json"))
	ok = err == nil && json.Unmarshal(data, &v) == nil
	return v, ok
}

// Result is Kept for a measurement, which --again takes anew, once in a run.
func Result[Value any](r *Runner, name string, take func() (Value, error)) (Value, error) {
	if r.again && !r.taken[name] {
		return Take(r, name, take)
	}
	return Kept(r, name, take)
}

// Take takes a value, and keeps it in place of any that has its name.
func Take[Value any](r *Runner, name string, take func() (Value, error)) (v Value, err error) {
	log.Print("measuring ", name)
	if v, err = take(); err != nil {
		return v, fmt.Errorf("%s: %w", name, err)
	}
	data, err := json.Marshal(v)
	if err != nil {
		return v, err
	}
	if r.taken == nil {
		r.taken = make(map[string]bool)
	}
	r.taken[name] = true
	return v, os.WriteFile(r.Path(name+".json"), data, 0o644)
}

// Row prints a Result that is a row of a table.
func (r *Runner) Row(name string, take func() (string, error)) error {
	row, err := Result(r, name, take)
	if err == nil {
		fmt.Println(row)
	}
	return err
}
