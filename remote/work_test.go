package remote_test

import (
	"context"
	"errors"
	"io"
	"iter"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"example.com/simdb"
	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/testing/overhttp"
	"example.com/simdb/remote"
)

// waiting returns a Searcher that sends one row and then works until it is cancelled, which it tells of.
func waiting() (simdb.Searcher, chan error) {
	ended := make(chan error, 16)
	return script(func(ctx context.Context, send func(simdb.Row) bool) error {
		send(simdb.Row{Progress: &simdb.Progress{Stage: "teacher", Done: 1, Total: 9}})
		<-ctx.Done()
		ended <- ctx.Err()
		return ctx.Err()
	}), ended
}

// start returns the rest of an answer whose first row has come.
func start(t *testing.T, s simdb.Searcher, r simdb.Request) (next func() (simdb.Row, error, bool), leave func()) {
	t.Helper()
	next, leave = iter.Pull2(s.Do(t.Context(), r))
	t.Cleanup(leave)
	_, err, _ := next()
	must(t, err)
	return next, leave
}

func TestAClientThatLeavesCancelsItsWork(t *testing.T) {
	s, ended := waiting()
	far := overhttp.Reach(t, s)
	for _, r := range []simdb.Request{{Stats: true}, {Train: new(simdb.TrainOptions)}, {Load: new(simdb.LoadRequest), Upload: io.LimitReader(endless{}, 1<<20)}} {
		_, leave := start(t, far, r)
		leave()
		wantError(t, <-ended, context.Canceled)
	}
}

func TestWorkPastALimitIsRefused(t *testing.T) {
	s, _ := waiting()
	url := overhttp.Serve(t, s, &remote.Options{MaxRequests: 2, MaxJobs: 1})
	far, train := reach(t, url, nil), simdb.Request{Train: new(simdb.TrainOptions)}
	start(t, far, train)
	wantError(t, finish(t, far, train), remote.ErrBusy)
	start(t, far, simdb.Request{Stats: true})
	if response, text := fetch(t, "POST", url+"/v1/do", stats); response.StatusCode != 429 || response.Header.Get("Retry-After") == "" {
		t.Errorf("a third request has %s and %s", response.Status, text)
	}
	if _, text := fetch(t, "GET", url+"/v1/jobs", ""); !strings.Contains(text, `"running"`) {
		t.Errorf("a busy server lists the jobs %s", text)
	}

	far = reach(t, overhttp.Serve(t, s, &remote.Options{MaxTime: 20 * time.Millisecond}), nil)
	if err := finish(t, far, simdb.Request{Stats: true}); !errors.Is(err, remote.ErrLimit) || errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a long request has the error %v", err) // which must not pass for the end of its own timeout
	}
}

func TestJobsCanBeFollowedAndCancelled(t *testing.T) {
	s, ended := waiting()
	url := overhttp.Serve(t, s, nil)
	id := ask(t, url, `{"train":{},"detach":true}`)[0].Job.ID
	response, err := http.Get(url + "/v1/jobs/" + id + "/rows")
	must(t, err)
	defer response.Body.Close()
	if len(ended) > 0 {
		t.Error("the job has ended with the request that started it")
	}
	if _, text := fetch(t, "DELETE", url+"/v1/jobs/"+id, ""); parseRows(t, text)[0].Job.State != "canceled" || !strings.Contains(text, `"stage":"teacher"`) {
		t.Errorf("cancelling has the answer %s", text)
	}
	followed, err := io.ReadAll(response.Body)
	must(t, err)
	if rows := parseRows(t, string(followed)); rows[0].Job.State != "running" || rows[1].Error.Status != 499 || !strings.Contains(string(followed), "\n{\"progress\"") {
		t.Errorf("the job has the rows %s", followed)
	}
	if response, _ := fetch(t, "GET", url+"/v1/jobs/none", ""); response.StatusCode != 404 {
		t.Errorf("an unknown job has %s", response.Status)
	}
}

func TestADetachedLoadKeepsItsRows(t *testing.T) {
	url := overhttp.Serve(t, openMolecules(t), nil)
	part := func(header, text string) string {
		return "--B\r\nContent-Disposition: form-data; " + header + "\r\n\r\n" + text + "\r\n"
	}
	body := part(`name="request"`, `{"load":{},"detach":true}`) + part(`name="folder"; filename="in/a.smi"`, "CCCC\nC1C") + part(`name="folder"; filename="b.smi"`, "CCCN") + "--B--"
	response, text := fetch(t, "POST", url+"/v1/do", body, "Content-Type", "multipart/form-data; boundary=B")
	_, text = fetch(t, "GET", url+"/v1/jobs/"+parseRows(t, text)[0].Job.ID+"/rows", "")
	if rows := parseRows(t, text); response.StatusCode != 202 || len(rows) != 4 || !strings.HasSuffix(rows[1].Rejected.File, "a.smi") || !strings.Contains(string(rows[2].Load), `"stored":2`) {
		t.Errorf("the load has %s, and the rows %s", response.Status, text)
	}
	if _, text := fetch(t, "GET", url+"/metrics", ""); !strings.Contains(text, `simdb_requests_total{kind="load",status="202"} 1`) || !strings.Contains(text, `simdb_stored{what="graphs"} 8`) {
		t.Errorf("the metrics are %s", text)
	}
}

func TestCloseEndsAllWork(t *testing.T) {
	s, ended := waiting()
	var log strings.Builder
	handler := remote.NewHandler(s, &remote.Options{Logger: slog.New(slog.NewTextHandler(&log, nil))})
	server := httptest.NewServer(handler)
	defer server.Close()
	far := reach(t, server.URL, nil)
	ask(t, server.URL, `{"train":{},"detach":true}`)
	next, _ := start(t, far, simdb.Request{Stats: true})

	silent, upload := io.Pipe()
	failed := make(chan error)
	go func() { failed <- finish(t, far, simdb.Request{Load: new(simdb.LoadRequest), Upload: silent}) }()
	_, err := io.CopyN(upload, endless{}, 1<<20)
	must(t, err)

	if must(t, handler.Close()); len(ended) != 2 {
		t.Errorf("%d of 2 had ended", len(ended))
	}
	_, err, _ = next()
	wantError(t, err, simdb.ErrClosed)
	if upload.Close(); <-failed == nil {
		t.Error("the upload has no error")
	}
	if response, _ := fetch(t, "GET", server.URL+"/healthz", ""); response.StatusCode != 503 {
		t.Errorf("a closed handler has the health %s", response.Status)
	}
	if server.Close(); !strings.Contains(log.String(), "kind=train state=canceled") {
		t.Errorf("the log is\n%s", &log)
	}
}

func TestAnAnswerThatIsCutShortNeverLooksWhole(t *testing.T) {
	g, err := graph.New([]string{strings.Repeat("x", 200<<10)}, nil)
	must(t, err)
	url := overhttp.Serve(t, script(func(_ context.Context, send func(simdb.Row) bool) error {
		send(simdb.Row{ReadOptions: new(graphio.Options), Record: &graph.Record{ID: "long", Graph: g}})
		return simdb.ErrIO
	}), nil)
	wantError(t, finish(t, reach(t, url, nil), simdb.Request{Pairs: true}), simdb.ErrIO)
	response, err := http.Post(url+"/v1/do", "", strings.NewReader(`{"scan":{},"export":"jsonl"}`))
	must(t, err)
	defer response.Body.Close()
	_, err = io.ReadAll(response.Body)
	wantError(t, err, io.ErrUnexpectedEOF)

	for body, want := range map[string]string{`{"name":"a"}` + "\n": "broke off", `{"name":"a`: "broke off", "<html>": "no simdb server"} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if body[0] == '{' {
				w.Header().Set("Content-Type", "application/x-ndjson")
			}
			io.WriteString(w, body)
		}))
		if err := finish(t, reach(t, server.URL, nil), simdb.Request{Pairs: true}); err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, io.EOF) {
			t.Errorf("the answer %q has the error %v", body, err)
		}
		server.Close()
	}
}

func TestIDsThatAreNotUTF8ArriveUnchanged(t *testing.T) {
	db := openMolecules(t)
	far := overhttp.Reach(t, db)
	must(t, finish(t, far, simdb.Request{Put: []graph.Record{{ID: "caf\xe9", Graph: new(graph.Graph)}}}))
	_, err := db.Get(t.Context(), "caf\xe9")
	must(t, err)
	next, leave := iter.Pull2(far.Do(t.Context(), simdb.Request{IDs: new("caf")}))
	defer leave()
	if row, err, _ := next(); err != nil || row.Name != "caf\xe9" {
		t.Errorf("got %q, %v", row.Name, err)
	}
}
