package remote_test

import (
	"archive/zip"
	"context"
	"encoding/xml"
	"fmt"
	"iter"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/simdb"
	"example.com/simdb/internal/testing/overhttp"
)

func TestEveryFormOfAQueryIsOneMolecule(t *testing.T) {
	url := overhttp.Serve(t, openMolecules(t), nil)
	for _, id := range []string{"aspirin", "alanine", "<b>ion</b>"} {
		stored := ask(t, url, `{"get":[`+quote(id)+`],"show":{"layout":true,"graph":true,"fields":["smiles"]}}`)[0].Record
		smiles := stored.Fields["smiles"]
		_, molfile := fetch(t, "POST", url+"/v1/do", `{"get":[`+quote(id)+`],"export":"sdf"}`)
		for _, form := range []string{`"smiles":` + quote(smiles), `"text":` + quote(molfile), `"layout":` + string(stored.Layout), `"graph":` + string(stored.Graph)} {
			r := ask(t, url, `{"search":{"queries":[{`+form+`}],"k":1},"show":{"fields":["smiles"],"props":[]}}`)[0].Result
			if hit := r.Hits[0]; hit.ID != id || hit.Distance != 0 || len(hit.Props) > 0 || hit.Graph != nil {
				t.Errorf("%s finds %+v", form, hit)
			}
			if got := r.Query.Fields["smiles"]; got != smiles && !strings.HasPrefix(form, `"graph"`) {
				t.Errorf("%s is read as %s, want %s", form, got, smiles)
			}
		}
	}
	edited := strings.Replace(string(ask(t, url, `{"get":["ethanol"],"show":{"layout":true}}`)[0].Record.Layout), `"O"`, `"N"`, 1)
	if got := ask(t, url, `{"read":[{"layout":`+edited+`}],"show":{"fields":["formula"]}}`)[0].Record.Fields["formula"]; got != "C2H7N" {
		t.Errorf("the edited molecule is %s", got)
	}
	rows := ask(t, url, `{"read":[{"text":"CC one\nC1C bad\nCCC two\n","format":"smiles"},{"id":"ethanol"}]}`)
	if len(rows) != 4 || rows[0].Rejected.Line != 2 || rows[1].Record.ID != "one" || rows[2].Record.ID != "two" || rows[3].Record.Props["bp"] != "78.4" {
		t.Errorf("a file with a bad record has the rows %+v", rows)
	}
}

func TestPicturesAreMarkedAndKeepTextAsText(t *testing.T) {
	url := overhttp.Serve(t, openMolecules(t), nil)
	hit := func(rows []row) string { return rows[0].Result.Hits[0].SVG }
	last := func(rows []row) string { return rows[len(rows)-1].SVG }
	const ion = `{"smiles":"C/C=C/C[N+](C)(C)N"}`
	var seen []string
	for _, c := range []struct {
		request string
		svg     func([]row) string
	}{
		{`{"search":{"queries":[` + ion + `]},"show":{"svg":"plain"}}`, hit},
		{`{"search":{"queries":[` + ion + `],"mode":"wl"},"show":{"svg":"marked"}}`, hit},
		{`{"search":{"queries":[` + ion + `]},"show":{"svg":"pair"}}`, hit},
		{`{"match":{"patterns":[{"smarts":"[N+]C"}]},"show":{"svg":"marked"}}`, func(rows []row) string { return rows[0].Match.SVG }},
		{`{"diff":{"a":` + ion + `,"b":{"id":"<b>ion</b>"},"costs":"chem"},"show":{"svg":"pair"}}`, last},
		{`{"common":{"a":` + ion + `,"b":{"id":"<b>ion</b>"}},"show":{"svg":"pair"}}`, last},
		{`{"join":{"within":0},"show":{"svg":"pair"}}`, last},
		{`{"cluster":{"within":1},"show":{"grid":true,"fields":["bp"]}}`, last},
	} {
		svg := c.svg(ask(t, url, c.request))
		if err := xml.Unmarshal([]byte(svg), new(struct{})); err != nil || strings.Contains(svg, "<b>") || slices.Contains(seen, svg) {
			t.Errorf("%s draws %.300s: %v", c.request, svg, err)
		}
		seen = append(seen, svg)
	}
}

func TestAnyGraphCanBeShown(t *testing.T) {
	url := overhttp.Serve(t, openMolecules(t), nil)
	_, text := fetch(t, "POST", url+"/v1/do", `{"get":["alanine"],"show":{"graph":true}}`)
	source := regexp.MustCompile(`"source":"[^"]*"`).FindString(text)
	for _, given := range []string{
		`"graph":{"nodes":[]}`, `"graph":{"nodes":["a","<b>"],"edges":[[0,0],[0,1,"x"],[0,1,"x"]],"directed":true}`,
		`"graph":{"nodes":["",""],"vectors":[[1e308,0],[-1e308,0]]}`, `"graph":{"nodes":["C","C","N","C","O","O"],"edges":[[0,5,"single"]]},` + source,
		`"graph":{"nodes":["C"]},"source":"AwMD"`, `"layout":{"molecule":true}`,
	} {
		const show = `"show":{"svg":"pair","layout":true,"grid":true,"point":true,"fields":["smiles"]}}`
		r := ask(t, url, `{"read":[{`+given+`}],`+show)[1].Record
		if !strings.HasPrefix(r.SVG, "<svg") || r.Layout == nil || strings.Contains(r.Fields["smiles"], "@") {
			t.Errorf("%s is shown as %+v", given, r)
		}
		ask(t, url, `{"diff":{"a":{`+given+`},"b":{"layout":`+string(r.Layout)+`}},`+show)
	}
}

func TestBrowsingInterimResultsAndMaps(t *testing.T) {
	url := overhttp.Serve(t, openMolecules(t), nil)
	rows := ask(t, url, `{"scan":{"sort":"bp","descending":true,"offset":1,"limit":2}}`)
	if len(rows) != 3 || *rows[0].Count != 6 || rows[1].Record.ID != "salicylic acid" || rows[2].Record.ID != "aspirin" {
		t.Errorf("a page has the rows %+v", rows)
	}
	rows = ask(t, url, `{"search":{"queries":[{"id":"aspirin"}],"mode":"exact","k":1},"interim":true,"limit":1}`)
	if len(rows) != 3 || !rows[0].Interim || !rows[1].Interim || rows[2].Interim || rows[2].Result.Hits[0].ID != "salicylic acid" {
		t.Errorf("a search that sharpens has the rows %+v", rows)
	}
	if rows = ask(t, url, `{"dedupe":{},"limit":1,"show":{"fields":["formula"]}}`); len(rows) != 1 || len(rows[0].Records) != 2 || rows[0].Records[1].Fields["formula"] != "C2H6O" {
		t.Errorf("a group has the rows %+v", rows)
	}
	rows = ask(t, url, `{"scan":{"sample":100},"show":{"point":true}}`)
	apart := func(i, j int) float64 {
		a, b := rows[1+i].Record.Point, rows[1+j].Record.Point
		return math.Hypot(a[0]-b[0], a[1]-b[1])
	}
	if rows[0].Projected != "sketches" || apart(2, 3) > 1e-6 || apart(0, 1) >= apart(0, 2) {
		t.Errorf("a map has the rows %+v", rows)
	}
}

func TestExports(t *testing.T) {
	url := overhttp.Serve(t, openMolecules(t), nil)
	for request, want := range map[string]string{
		`{"get":["ethanol"],"export":"smiles"}`:                                                         "CCO\tethanol\n",
		`{"scan":{"where":"nodes > 99"},"export":"csv","show":{"props":["bp"]}}`:                        "id,smiles,bp\n",
		`{"search":{"queries":[{"id":"ethanol"}],"within":0.5},"export":"csv","show":{"props":["bp"]}}`: "id,query,rank,similarity,distance,exact,incomplete,smiles,bp\n'=alcohol,ethanol,1,1,0,true,false,CCO,78\n",
		`{"get":["ethanol","nothing"],"export":"sdf"}`:                                                  `{"error":{"message":"graph \"nothing\": not found"`,
	} {
		response, got := fetch(t, "POST", url+"/v1/do", request)
		if isFile := response.Header.Get("Content-Disposition") != ""; !strings.HasPrefix(got, want) || isFile != (response.StatusCode == 200) {
			t.Errorf("%s gives %s and %q, want %q", request, response.Status, got, want)
		}
	}
	_, text := fetch(t, "POST", url+"/v1/do", `{"scan":{},"export":"gexf"}`)
	archive, err := zip.NewReader(strings.NewReader(text), int64(len(text)))
	must(t, err)
	if got := fmt.Sprint(len(archive.File), " ", archive.File[5].Name); got != "6 6-%3Cb%3Eion%3C%2Fb%3E.gexf" {
		t.Errorf("the zip has %s", got)
	}
}

func TestAFieldThatNoRecordHasIsAnError(t *testing.T) {
	url := overhttp.Serve(t, openMolecules(t), nil)
	for request, fails := range map[string]bool{
		`{"scan":{},"show":{"fields":["bp","wieght"]}}`:                                    true,
		`{"scan":{},"limit":1,"show":{"fields":["wieght"]}}`:                               true,
		`{"scan":{},"export":"csv","show":{"fields":["wieght"]}}`:                          true,
		`{"read":[{"smiles":"C"}],"show":{"fields":["bp"]}}`:                               false,
		`{"read":[{"smiles":"C","props":{"wieght":"1"}}],"show":{"fields":["wieght"]}}`:    false,
		`{"update":[{"id":"ethanol","set":{"note":"made"}}],"show":{"fields":["wieght"]}}`: false,
	} {
		_, text := fetch(t, "POST", url+"/v1/do", request)
		if strings.Contains(text, `no graph has the field \"wieght\"; the fields are [\"bp\"`) != fails || strings.Contains(text, `"end"`) == fails {
			t.Errorf("%s has the answer %s", request, text)
		}
	}
}

// sizer has the size of each graph to embed for its embedding.
type sizer struct{ simdb.Searcher }

func (s sizer) Do(ctx context.Context, r simdb.Request) iter.Seq2[simdb.Row, error] {
	if r.Embed == nil {
		return s.Searcher.Do(ctx, r)
	}
	var sizes []float32
	for _, g := range r.Embed {
		sizes = append(sizes, float32(g.NumNodes()))
	}
	return func(yield func(simdb.Row, error) bool) { yield(simdb.Row{Embedding: sizes}, nil) }
}

func TestEmbedTakesRecords(t *testing.T) {
	url := overhttp.Serve(t, sizer{openMolecules(t)}, nil)
	for request, want := range map[string]string{
		`{"embed":[{"smiles":"CCO"},{"nodes":["C"]},{"text":"CC\nCCCC\n","format":"smiles"},{"graph":{"nodes":["N"]}}]}`: `[3,1,2,4,1]`,
		`{"embed":[{"id":"ethanol"}]}`: "for a stored record",
		`{"embed":[{"smiles":"C(("}]}`: "is not closed",
	} {
		if _, text := fetch(t, "POST", url+"/v1/do", request); !strings.Contains(text, want) {
			t.Errorf("%s has the answer %s", request, text)
		}
	}
}
