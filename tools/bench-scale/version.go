package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/zeebo/xxh3"

	"example.com/simdb/tools/bench-scale/internal/job"
	"example.com/simdb/tools/internal/measure"
)

// A version is a checkout of simdb. Both versions are measured alike, through
// their shells and through one driver, so neither runs in this process.
type version struct {
	name     string
	checkout string // empty for this one
	built    map[string]program
}

// A program is an executable, with a checksum under which its results are kept.
type program struct{ path, checksum string }

const (
	shellPackage  = "tools/simdb-shell"
	driverPackage = "tools/bench-scale/internal/driver"
)

// build compiles a package of a version, without cgo, as releases are.
func (b *bench) build(ctx context.Context, v *version, pkg string) (program, error) {
	if p, ok := v.built[pkg]; ok {
		return p, nil
	}
	p := program{path: b.Path(v.name + "-" + filepath.Base(pkg))}
	cmd := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-o", p.path)
	if v.checkout != "" && pkg == driverPackage {
		overlay, err := b.driverOverlay(ctx, v.checkout)
		if err != nil {
			return p, err
		}
		cmd.Args = append(cmd.Args, "-overlay", overlay)
	}
	cmd.Args, cmd.Dir, cmd.Env = append(cmd.Args, "example.com/simdb/"+pkg), v.checkout, append(os.Environ(), "CGO_ENABLED=0")
	_, err := measure.Output(cmd)
	if err != nil {
		return p, err
	}
	if p.checksum, err = checksumOf(p.path); err != nil {
		return p, err
	}
	if v.built == nil {
		v.built = make(map[string]program)
	}
	v.built[pkg] = p
	return p, nil
}

// driverOverlay returns a file for go build that adds the driver's source to
// another checkout, without writing to it.
func (b *bench) driverOverlay(ctx context.Context, checkout string) (string, error) {
	root, err := measure.Output(exec.CommandContext(ctx, "go", "list", "-m", "-f", "{{.Dir}}"))
	if err != nil {
		return "", err
	}
	root = strings.TrimSpace(root)
	if checkout, err = filepath.Abs(checkout); err != nil {
		return "", err
	}
	overlay := struct{ Replace map[string]string }{make(map[string]string)}
	for _, pkg := range []string{driverPackage, "tools/bench-scale/internal/job", "internal/testing/cputime"} {
		files, err := os.ReadDir(filepath.Join(root, pkg))
		if err != nil {
			return "", err
		}
		for _, f := range files {
			overlay.Replace[filepath.Join(checkout, pkg, f.Name())] = filepath.Join(root, pkg, f.Name())
		}
	}
	path := filepath.Join(b.Scratch, "overlay.json")
	return path, os.WriteFile(path, encode(overlay), 0o644)
}

// drive runs a job in a process of its own. One that only searches gets one core.
func (b *bench) drive(ctx context.Context, v *version, j job.Job) (job.Report, error) {
	driver, err := b.build(ctx, v, driverPackage)
	if err != nil {
		return job.Report{}, err
	}
	cmd := exec.CommandContext(ctx, driver.path)
	cmd.Stdin = bytes.NewReader(encode(j))
	if j.Load == "" && j.Queries != nil {
		cmd.Env = append(os.Environ(), "GOMAXPROCS=1")
	}
	return measure.Answer[job.Report](cmd)
}

// timed returns a measurement of a version. It is taken anew if the version's
// program pkg has changed, or the inputs have.
func timed[Inputs, Value any](ctx context.Context, b *bench, v *version, pkg, name string, inputs Inputs, take func() (Value, error)) (value Value, err error) {
	p, err := b.build(ctx, v, pkg)
	if err != nil {
		return value, err
	}
	return measure.Result(&b.Runner, fmt.Sprintf("%s-%s-%s-%s", v.name, name, p.checksum, checksum(encode(inputs))), take)
}

func encode[Value any](v Value) []byte {
	data, _ := json.Marshal(v) // only text and numbers
	return data
}

func checksum(data []byte) string { return fmt.Sprintf("%012x", xxh3.Hash(data)>>16) }

func checksumOf(path string) (string, error) {
	data, err := os.ReadFile(path)
	return checksum(data), err
}
