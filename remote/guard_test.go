package remote_test

import (
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/base64"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"example.com/simdb"
	"example.com/simdb/internal/testing/overhttp"
	"example.com/simdb/remote"
)

const stats = `{"stats":true}`

func TestWhoMayAsk(t *testing.T) {
	t.Setenv("SIMDB_TOKEN", "")
	db := openMolecules(t)
	var log bytes.Buffer
	open := remote.NewHandler(db, &remote.Options{Hosts: []string{"proxy.test"}})
	locked := remote.NewHandler(db, &remote.Options{Token: "s3cret", Logger: slog.New(slog.NewTextHandler(&log, nil))})
	form := "request=" + url.QueryEscape(stats)
	for _, c := range []struct {
		handler *remote.Handler
		line    string
		body    string
		headers []string // and Peer, for the address of the client
		status  int
	}{
		{open, "POST /v1/do", stats, nil, 200},
		{open, "POST /v1/do", stats, []string{"Host", "[::1]:7411"}, 200},
		{open, "POST /v1/do", stats, []string{"Host", "proxy.test", "Peer", "192.0.2.1:1"}, 200},
		{open, "POST /v1/do", stats, []string{"Origin", "http://localhost:7411"}, 200},
		{open, "POST /v1/do", stats, []string{"Peer", "192.0.2.1:1"}, 403},
		{open, "POST /v1/do", stats, []string{"Host", "rebound.test", "Origin", "http://rebound.test", "Sec-Fetch-Site", "same-origin"}, 403},
		{open, "POST /v1/do", stats, []string{"Host", "localhost.rebound.test"}, 403},
		{open, "POST /v1/do", stats, []string{"Origin", "http://localhost:8888"}, 403},
		{open, "POST /v1/do", stats, []string{"Origin", "null"}, 403},
		{open, "GET /v1/jobs", "", []string{"Sec-Fetch-Site", "same-site"}, 403},
		{open, "GET /metrics", "", []string{"Host", "rebound.test"}, 403},
		{locked, "POST /v1/do", stats, nil, 401},
		{locked, "POST /v1/do", stats, []string{"Authorization", "Bearer s3cre"}, 401},
		{locked, "POST /v1/do?token=s3cret", stats, nil, 401},
		{locked, "GET /metrics", "", nil, 401},
		{locked, "DELETE /v1/jobs/1", "", nil, 401},
		{locked, "POST /v1/do", stats, []string{"Authorization", "Bearer s3cret", "Host", "far.test", "Peer", "192.0.2.1:1"}, 200},
		{locked, "POST /v1/do", stats, []string{"Authorization", "Bearer s3cret", "Origin", "http://other.test"}, 403},
		{locked, "POST /v1/do", "token=s3cret&" + form, []string{"Content-Type", "application/x-www-form-urlencoded"}, 200},
		{locked, "POST /v1/do", "token=wrong&" + form, []string{"Content-Type", "application/x-www-form-urlencoded"}, 401},
		{open, "GET /v1/do", "", nil, 405},
		{locked, "GET /healthz", "", nil, 200},
		{locked, "GET /", "", nil, 200},
	} {
		method, path, _ := strings.Cut(c.line, " ")
		r, w := httptest.NewRequest(method, path, strings.NewReader(c.body)), httptest.NewRecorder()
		r.Header = http.Header{"Host": {"localhost:7411"}, "Peer": {"127.0.0.1:1"}}
		for i := 0; i < len(c.headers); i += 2 {
			r.Header.Set(c.headers[i], c.headers[i+1])
		}
		r.Host, r.RemoteAddr = r.Header.Get("Host"), r.Header.Get("Peer")
		c.handler.ServeHTTP(w, r)
		if w.Code != c.status || strings.Contains(w.Body.String(), `"graphs":6`) != (c.status == 200 && method == "POST") {
			t.Errorf("%s with %q has %d and %.100s, want %d", c.line, c.headers, w.Code, w.Body, c.status)
		}
		if sent := r.Header.Get("Authorization") != "" || strings.HasPrefix(c.body, "token="); c.status == 401 && strings.Contains(w.Body.String(), "is wrong") != sent {
			t.Errorf("%s with %q is told %s", c.line, c.headers, w.Body)
		}
		if policy := w.Header().Get("Content-Security-Policy"); path == "/" && !strings.HasPrefix(policy, "default-src 'none'") {
			t.Errorf("the page has the policy %q", policy)
		}
	}
	if text := log.String(); strings.Contains(text, "s3cre") || !strings.Contains(text, "kind=stats status=200") || !strings.Contains(text, "status=401") {
		t.Errorf("the log is\n%s", text)
	}
}

func TestClientsTakeTheirTokenFromTheEnvironment(t *testing.T) {
	t.Setenv("SIMDB_TOKEN", "s3cret")
	url := overhttp.Serve(t, openMolecules(t), nil)
	must(t, finish(t, reach(t, url, nil), simdb.Request{Stats: true}))
	wantError(t, finish(t, reach(t, url, &remote.ClientOptions{Token: "other"}), simdb.Request{Load: new(simdb.LoadRequest), Upload: endless{}}), remote.ErrDenied)
}

// A new kind of request must be listed here if it only reads, or else have its effect in a tag.
func TestReadOnlyRefusesEveryWrite(t *testing.T) {
	const reads = "Search Match Get Scan IDs Fields Pairs Embed Dedupe Join Cluster Pick Stats ReadOptions Eval Recall Check Diff Common Contrast ExportModel Backup"
	asked := 0
	far := reach(t, overhttp.Serve(t, script(func(context.Context, func(simdb.Row) bool) error { asked++; return nil }), &remote.Options{ReadOnly: true}), nil)
	for field := range reflect.TypeFor[simdb.Request]().Fields() {
		var r simdb.Request
		switch v := reflect.ValueOf(&r).Elem().FieldByIndex(field.Index); v.Kind() {
		case reflect.Interface:
			continue
		case reflect.Bool:
			v.SetBool(true)
		case reflect.String:
			v.SetString("a")
		case reflect.Slice:
			v.Set(reflect.MakeSlice(field.Type, 0, 0))
		default:
			v.Set(reflect.New(field.Type.Elem()))
		}
		before, writes := asked, !slices.Contains(strings.Fields(reads), field.Name)
		if err := finish(t, far, r); errors.Is(err, simdb.ErrReadOnly) != writes || (asked == before) != writes {
			t.Errorf("%s has the error %v", field.Name, err)
		}
	}
	wantError(t, finish(t, far, simdb.Request{Check: &simdb.CheckOptions{Rebuild: true}}), simdb.ErrReadOnly)

	url := overhttp.Serve(t, openMolecules(t), &remote.Options{ReadOnly: true})
	if response, text := fetch(t, "POST", url+"/v1/do", `{"get":["ethanol"],"delete":["ethanol"]}`); response.StatusCode < 400 || ask(t, url, `{"get":["ethanol"]}`)[0].Record == nil {
		t.Errorf("a write beside a read has the answer %s", text)
	}
}

func TestANameIsNoPath(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("own.smi", []byte("CCCC secret\n"), 0o644))
	db := openMolecules(t)
	url := overhttp.Serve(t, db, nil)
	for _, request := range []string{`{"load":{"name":"own.smi"}}`, `{"read":[{"name":"own.smi"}]}`, `{"search":{"costs":"own.smi"}}`} {
		if response, text := fetch(t, "POST", url+"/v1/do", request); response.StatusCode != 400 || strings.Contains(text, "secret") {
			t.Errorf("%s has the answer %s", request, text)
		}
	}
	must(t, finish(t, reach(t, url, nil), simdb.Request{Load: &simdb.LoadRequest{Name: "own.smi"}, Upload: strings.NewReader("CCN sent\n")}))
	_, err := db.Get(t.Context(), "secret")
	wantError(t, err, simdb.ErrNotFound)
}

// An endless reader has a molecule on each line.
type endless struct{}

func (endless) Read(p []byte) (int, error) {
	return copy(p, strings.Repeat("CCCCCCC\n", len(p)/8+1)), nil
}

func TestSizesPastALimitStoreNothing(t *testing.T) {
	db := openMolecules(t)
	url := overhttp.Serve(t, db, &remote.Options{MaxBody: 4 << 10, MaxUpload: 64 << 10, MaxHits: 3})
	var packed, zipped bytes.Buffer
	gz, archive := gzip.NewWriter(&packed), zip.NewWriter(&zipped)
	_, err := io.CopyN(gz, endless{}, 40<<10)
	must(t, cmp.Or(err, gz.Close()))
	for _, name := range []string{"a.smi.gz", "b.smi.gz"} {
		member, err := archive.Create(name)
		must(t, err)
		_, err = member.Write(packed.Bytes())
		must(t, err)
	}
	must(t, archive.Close())

	for _, request := range []string{
		`{"get":["` + strings.Repeat("x", 4<<10) + `"]}`, `{"put":[{"bytes":"` + base64.StdEncoding.EncodeToString(packed.Bytes()) + `"}]}`,
		`{"search":{"queries":[{"id":"ethanol"}],"k":4}}`, `{"search":{"queries":[{"id":"ethanol"}],"within":99}}`, `{"join":{"k":4}}`,
	} {
		if response, text := fetch(t, "POST", url+"/v1/do", request); response.StatusCode != 413 || !strings.Contains(text, "--max-body") && !strings.Contains(text, "--max-hits") {
			t.Errorf("%.60s has %s and %.200s", request, response.Status, text)
		}
	}
	far := reach(t, url, nil)
	for _, upload := range []io.Reader{endless{}, &zipped, strings.NewReader(packed.String() + packed.String())} {
		err := finish(t, far, simdb.Request{Load: &simdb.LoadRequest{Name: "many.smi"}, Upload: upload})
		if wantError(t, err, remote.ErrLimit); !strings.Contains(err.Error(), "--max-upload") {
			t.Errorf("%v names no flag", err)
		}
	}
	broken := errors.New("the pipe broke")
	wantError(t, finish(t, far, simdb.Request{Load: &simdb.LoadRequest{Name: "cut.smi"}, Upload: io.MultiReader(io.LimitReader(endless{}, 50<<10), iotest.ErrReader(broken))}), broken)
	if s, err := db.Stats(t.Context()); err != nil || s.Graphs != 6 {
		t.Errorf("the database has %+v: %v", s, err)
	}
	ask(t, url, `{"search":{"queries":[{"id":"ethanol"}],"k":3}}`)
}
