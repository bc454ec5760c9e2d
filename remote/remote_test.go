package remote_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"net/http"
	"strings"
	"testing"

	"example.com/simdb"
	"example.com/simdb/internal/remote/wire"
	"example.com/simdb/remote"
)

const molecules = `smiles,name,bp
CC(=O)Oc1ccccc1C(=O)O,aspirin,140
OC(=O)c1ccccc1O,salicylic acid,211
CCO,ethanol,78.4
OCC,=alcohol,78
C[C@H](N)C(=O)O,alanine,
C/C=C/C[N+](C)(C)[13CH3],<b>ion</b>,high
`

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openMolecules(t testing.TB) *simdb.DB {
	db, err := simdb.Open(t.TempDir(), nil)
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	options := new(simdb.LoadOptions)
	options.IDField = "name"
	_, err = db.LoadReader(t.Context(), strings.NewReader(molecules), "molecules.csv", options)
	must(t, err)
	return db
}

// fetch returns the response to a request with some headers, as names and values, and its body.
func fetch(t *testing.T, method, url, body string, headers ...string) (*http.Response, string) {
	t.Helper()
	r, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	must(t, err)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	r.Host = r.Header.Get("Host")
	response, err := http.DefaultClient.Do(r)
	must(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	must(t, err)
	return response, string(text)
}

// A record is one as a client in another language sees it.
type record struct {
	ID            string
	Props, Fields map[string]string
	Graph, Layout json.RawMessage
	SVG           string
	Point         []float64
	Distance      float64
}

// A row has the members that the tests look at.
type row struct {
	Result *struct {
		Query record
		Hits  []record
	}
	Record, Match  *record
	Records        []record
	Count          *int
	Interim, End   bool
	SVG, Projected string
	Job            *wire.Job
	Rejected       *simdb.Failure
	Progress, Load json.RawMessage
	Error          *struct {
		Message string
		Kinds   []string
		Status  int
	}
}

func parseRows(t *testing.T, text string) (rows []row) {
	t.Helper()
	for line := range strings.Lines(text) {
		var r row
		must(t, json.Unmarshal([]byte(line), &r))
		if r.Progress == nil {
			rows = append(rows, r)
		}
	}
	return rows
}

// ask returns the rows of a request that must succeed, without its progress and its end.
func ask(t *testing.T, url, request string) []row {
	t.Helper()
	_, text := fetch(t, "POST", url+"/v1/do", request)
	rows := parseRows(t, text)
	if len(rows) == 0 || !rows[len(rows)-1].End {
		t.Fatalf("%s has the answer %s", request, text)
	}
	return rows[:len(rows)-1]
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

func wantError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("got the error %v, want %v", got, want)
	}
}

func reach(t *testing.T, url string, opts *remote.ClientOptions) *remote.Client {
	client, err := remote.NewClient(url, opts)
	must(t, err)
	return client
}

// finish reads an answer to its end, and returns its error.
func finish(t *testing.T, s simdb.Searcher, r simdb.Request) (err error) {
	for _, err = range s.Do(t.Context(), r) {
	}
	return err
}

// A script is a Searcher that has one answer to every request.
type script func(ctx context.Context, send func(simdb.Row) bool) error

func (s script) Do(ctx context.Context, _ simdb.Request) iter.Seq2[simdb.Row, error] {
	return func(yield func(simdb.Row, error) bool) {
		wanted := true
		err := s(ctx, func(row simdb.Row) bool { wanted = wanted && yield(row, nil); return wanted })
		if err != nil && wanted {
			yield(simdb.Row{}, err)
		}
	}
}
