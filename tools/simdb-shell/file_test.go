//go:build unix

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// files returns the content of each regular file in the working folder, and the
// type of everything else.
func files(t *testing.T) map[string]string {
	entries, err := os.ReadDir(".")
	must(t, err)
	found := make(map[string]string)
	for _, e := range entries {
		if found[e.Name()] = e.Type().String(); e.Type().IsRegular() {
			data, err := os.ReadFile(e.Name())
			must(t, err)
			found[e.Name()] = string(data)
		}
	}
	return found
}

func wantUnchanged(t *testing.T, before map[string]string, cause string) {
	t.Helper()
	after := files(t)
	if !maps.Equal(before, after) {
		maps.DeleteFunc(after, func(name, content string) bool { return before[name] == content })
		t.Fatalf("%s removed a file, or left %.40q", cause, after)
	}
}

func TestAnUnfinishedWriteChangesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("old", []byte("precious"), 0o644))
	must(t, os.Symlink("old", "link"))
	must(t, os.Symlink("absent", "dangling"))
	before := files(t)
	whole := func(w io.Writer) error { _, err := w.Write(make([]byte, 1<<20)); return err }
	for _, interrupt := range []bool{false, true} {
		for _, name := range []string{"new", "new.gz", "old", "link", "dangling", "folder"} {
			ctx, cancel := context.WithCancel(t.Context())
			spoiled := func(w io.Writer) error {
				if err := whole(w); !interrupt {
					return errors.Join(err, errors.New("a bad record"))
				}
				cancel()
				return nil
			}
			var err error
			if j := (&job{ctx: ctx}); name == "folder" {
				err = j.writeFolder(name, func(add func(output) error) error {
					return errors.Join(add(output{"a", whole}), add(output{"b", spoiled}))
				})
			} else {
				err = j.writeFiles(output{"companion", whole}, output{name, spoiled})
			}
			if cancel(); err == nil {
				t.Errorf("%s was written", name)
			}
			wantUnchanged(t, before, name)
		}
	}
}

func TestAReplacedFileKeepsItsLinksAndPermissions(t *testing.T) {
	inScratchFolder(t)
	succeed(t, "db load drugs.tsv")
	must(t, os.MkdirAll("deep/er", 0o755))
	must(t, os.Symlink("deep/er", "folder"))
	must(t, os.Symlink("../real.sdf", "folder/link.sdf"))
	must(t, os.Symlink("folder/link.sdf", "link.sdf"))
	succeed(t, "db export link.sdf --where 'id = aspirin'")
	for _, mode := range []os.FileMode{0o600, 0o666, 0o444} {
		must(t, os.Chmod("deep/real.sdf", mode))
		succeed(t, "db export link.sdf")
		info, err := os.Stat("deep/real.sdf")
		must(t, err)
		if size := len(succeed(t, "db export - --as sdf")); info.Mode() != mode || info.Size() != int64(size) {
			t.Errorf("got %v and %d bytes, want %v and %d", info.Mode(), info.Size(), mode, size)
		}
	}

	must(t, os.Symlink("loop.sdf", "loop.sdf"))
	must(t, os.Symlink("db/SIMDB", "marker.sdf"))
	for name, want := range map[string]string{"loop.sdf": "too many levels", "marker.sdf": "inside the database"} {
		if _, stderr, _ := invoke(t, "db export "+name, ""); !strings.Contains(stderr, want) {
			t.Errorf("%s: got %q, want %q", name, stderr, want)
		}
	}
}

func TestAnOpenDescriptorIsWrittenInPlace(t *testing.T) {
	inScratchFolder(t)
	succeed(t, "db load drugs.tsv")
	f, err := os.Create("held")
	must(t, err)
	defer f.Close()
	succeed(t, fmt.Sprintf("db export /dev/fd/%d --as sdf", f.Fd()))
	if info, err := f.Stat(); err != nil || info.Size() == 0 {
		t.Errorf("the descriptor's file is empty: %v", err)
	}
}

// The matrix is a pipe that nobody reads, which stops the export while its ids
// are a draft.
func TestSignalsLeaveNoDraft(t *testing.T) {
	inScratchFolder(t)
	succeed(t, "db load drugs.tsv")
	succeed(t, "db train --budget 1us")
	must(t, syscall.Mkfifo("e.npy", 0o644))
	must(t, os.WriteFile("e.ids.csv", []byte("precious"), 0o644))
	before := files(t)
	for _, signal := range append(terminations(), os.Interrupt) {
		cmd := process(t, "db", "export", "e.npy")
		var stderr strings.Builder
		cmd.Stderr = &stderr
		must(t, cmd.Start())
		ended := make(chan error)
		go func() { ended <- cmd.Wait() }()
		for drafts := []string(nil); drafts == nil; drafts, _ = filepath.Glob(".*.tmp") {
			select {
			case err := <-ended:
				t.Fatalf("the export ended by itself: %v: %s", err, &stderr)
			case <-time.After(time.Millisecond):
			}
		}
		must(t, cmd.Process.Signal(signal))
		if err := <-ended; cmd.ProcessState.ExitCode() != exitFailed || stderr.String() != "error: interrupted\n" {
			t.Errorf("%v: %v: %s", signal, err, &stderr)
		}
		wantUnchanged(t, before, signal.String())
	}
}

func TestNoCommandWritesAfterAnInterrupt(t *testing.T) {
	inScratchFolder(t)
	succeed(t, "db load drugs.tsv")
	must(t, os.WriteFile("script", []byte("help\nhelp\n"), 0o644))
	before := files(t)
	for _, line := range []string{
		"search --id aspirin --html a.html", "search --id aspirin --export a.gexf", "diff aspirin caffeine --svg a.svg", "read script",
	} {
		ctx, cancel := context.WithCancel(t.Context())
		sh := newShell(nil, interrupter(cancel), io.Discard)
		sh.path = "db"
		if err := sh.line(ctx, line); !errors.Is(err, errInterrupted) {
			t.Errorf("%s: got %v", line, err)
		}
		must(t, sh.close())
		wantUnchanged(t, before, line)
	}
}
