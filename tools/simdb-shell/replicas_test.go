package main

import (
	"context"
	"io"
	"iter"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"example.com/simdb"
	"example.com/simdb/remote"
)

// A degraded database answers as a cluster does that has lost shard-1.
type degraded struct{ *simdb.DB }

func (c degraded) Do(ctx context.Context, r simdb.Request) iter.Seq2[simdb.Row, error] {
	return func(yield func(simdb.Row, error) bool) {
		if r.Stats {
			list := []simdb.ReplicaStats{{Shard: "shard-0", Node: "a", State: "serving"}, {Shard: "shard-0", Node: "b", State: "down"}, {Shard: "shard-1", Node: "b", State: "down"}}
			_ = yield(simdb.Row{Replicas: list}, nil) && yield(simdb.Row{}, simdb.ErrUnavailable)
			return
		}
		for row, err := range c.DB.Do(ctx, r) {
			if row.Result != nil {
				row.Result.Incomplete = true
			} else if row.Tally != nil {
				row.Tally.Incomplete = true
			}
			if !yield(row, err) {
				return
			}
		}
	}
}

func TestAPartialAnswerNamesTheShardThatIsDown(t *testing.T) {
	inScratchFolder(t)
	succeed(t, "db load drugs.tsv")
	db, err := simdb.Open("db", nil)
	must(t, err)
	defer db.Close()
	server := httptest.NewServer(remote.NewHandler(degraded{db}, nil))
	defer server.Close()
	for _, command := range []string{"search --smiles CCO", "match --smarts CCO"} {
		var stderr strings.Builder
		status := run(strings.Fields(server.URL+" "+command+" --partial"), strings.NewReader(""), io.Discard, &stderr)
		if notes := stderr.String(); status != 0 || !strings.Contains(notes, "shard-1 cannot serve: b down") || strings.Contains(notes, "shard-0") {
			t.Errorf("%s exits with %d, and says %q", command, status, notes)
		}
	}
}

func TestTheBackupOfAClusterIsToldFromOtherFolders(t *testing.T) {
	inScratchFolder(t)
	must(t, os.MkdirAll("saved/catalogue", 0o755))
	must(t, os.WriteFile("saved/catalogue/SHARDS", []byte("3\n"), 0o644))
	var stderr strings.Builder
	if run([]string{"saved", "stats"}, strings.NewReader(""), io.Discard, &stderr) == 0 || !strings.Contains(stderr.String(), "simdb-node import URL saved") {
		t.Errorf("it says %q", &stderr)
	}
}
