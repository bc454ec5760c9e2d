package main

import (
	"archive/tar"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/remote"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func command(t *testing.T, args ...string) (status int, output string) {
	var out strings.Builder
	status = (&process{t.Context(), nil, &out, &out}).run(args)
	return status, out.String()
}

// startAlone returns the URL of a cluster of one node.
func startAlone(t *testing.T, dir string) (url string, stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	from, to := io.Pipe()
	ended := make(chan int)
	go func() {
		defer to.Close()
		ended <- (&process{ctx, nil, to, t.Output()}).run([]string{"--dir", dir, "--listen", "127.0.0.1:0", "--cluster", "127.0.0.1:0", "--shards", "2", "--quiet"})
	}()
	var ready struct{ URL string }
	must(t, json.NewDecoder(from).Decode(&ready))
	return ready.URL, func() {
		if cancel(); <-ended != 0 {
			t.Error("the node has failed")
		}
	}
}

// contents returns the records, the pairs and the options of a database.
func contents(t *testing.T, s simdb.Searcher) map[string]bool {
	lines := make(map[string]bool)
	for _, r := range []simdb.Request{{Scan: new(simdb.ScanOptions)}, {Pairs: true}, {ReadOptions: true}} {
		must(t, each(t.Context(), s, r, func(row simdb.Row) error {
			if row.Record != nil {
				lines[row.Record.ID+string(simdb.VersionOf(*row.Record))] = true
			} else {
				lines[fmt.Sprint(row.Pair, row.ReadOptions)] = true
			}
			return nil
		}))
	}
	return lines
}

func TestADatabaseIsBroughtInWhole(t *testing.T) {
	path := filepath.Join(t.TempDir(), "drugs.db")
	db, err := simdb.Open(path, nil)
	must(t, err)
	_, err = db.Load(t.Context(), "../simdb-shell/internal/sample/drugs.tsv", &simdb.LoadOptions{Options: graphio.Options{Parent: true}})
	must(t, cmp.Or(err, db.PutPairs(t.Context(), graph.Pair{A: "aspirin", B: "caffeine", Lower: 9, Upper: 12})))
	want := contents(t, db)
	must(t, db.Close())

	url, stop := startAlone(t, t.TempDir())
	defer stop()
	health, err := http.Get(url + "/healthz")
	must(t, err)
	if health.Body.Close(); health.StatusCode != http.StatusOK {
		t.Errorf("a node that is ready answers %s", health.Status)
	}
	for _, stored := range []int{len(want) - 2, 0} {
		if status, out := command(t, "import", url, path); status != 0 || !strings.Contains(out, fmt.Sprintf(": %d records stored", stored)) {
			t.Errorf("the import ended in %d: %s", status, out)
		}
	}
	client, err := remote.NewClient(url, nil)
	must(t, err)
	defer client.Close()
	if got := contents(t, client); !maps.Equal(got, want) {
		t.Errorf("the cluster has\n%v\nand the database\n%v", got, want)
	}

	backup := t.TempDir()
	var archive bytes.Buffer
	must(t, each(t.Context(), client, simdb.Request{Backup: true}, func(row simdb.Row) error { archive.Write(row.Bytes); return nil }))
	for files := tar.NewReader(&archive); ; {
		file, err := files.Next()
		if err == io.EOF {
			break
		}
		must(t, err)
		content, err := io.ReadAll(files)
		path := filepath.Join(backup, file.Name)
		must(t, cmp.Or(err, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644)))
	}
	if status, out := command(t, "import", url, backup); status != 0 || !strings.Contains(out, fmt.Sprintf("%d unchanged, 1 pairs", len(want)-2)) {
		t.Errorf("the import of a backup ended in %d: %s", status, out)
	}
	must(t, os.RemoveAll(filepath.Join(backup, "shard-1")))
	other, err := simdb.Open(path+".other", nil)
	must(t, err)
	_, err = other.LoadReader(t.Context(), strings.NewReader("CCO ethanol"), "a.smi", nil)
	must(t, cmp.Or(err, other.Close()))
	for want, path := range map[string]string{"shard-1": backup, "other options": path + ".other"} {
		if status, out := command(t, "import", url, path); status != 1 || !strings.Contains(out, want) {
			t.Errorf("an import that should fail for %s ended in %d: %s", want, status, out)
		}
	}
	if status, out := command(t, "retire", url, "nobody"); status != 1 || !strings.Contains(out, "no node has the name") {
		t.Errorf("retiring nobody ended in %d: %s", status, out)
	}
}

func TestBadFlags(t *testing.T) {
	for want, args := range map[string]string{
		"either --cluster": "", "or --nats": "--cluster 127.0.0.1:0 --nats nats://127.0.0.1:0", "go together": "--cluster 127.0.0.1:0 --tls-cert c.pem",
		"cannot have -1 shards": "--cluster 127.0.0.1:0 --shards=-1", "a host and a port": "--cluster nowhere --peers 127.0.0.1:0",
	} {
		status, out := command(t, append([]string{"--dir", t.TempDir(), "--listen", "127.0.0.1:0"}, strings.Fields(args)...)...)
		if status == 0 || !strings.Contains(out, want) {
			t.Errorf("%s ended in %d: %s", args, status, out)
		}
	}
}
