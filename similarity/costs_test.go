package similarity

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestCostsHaveOneText(t *testing.T) {
	for text, want := range map[string]string{
		" unit ":                                 "unit",
		"chem":                                   "chem",
		`{"preset": "chem"}`:                     "chem",
		"{}":                                     "unit",
		"node-insert=1.0,node-vector=0":          "unit",
		"edge-delete = .825, node-relabel=55e-1": "node-relabel=5.5,edge-delete=0.825",
		`{"node-vector": 2, "node-insert": 0}`:   "node-insert=0,node-vector=2",
		`{"node-delete": 2, "node-delete-by-label": {"C": 2}, "edge-relabel-by-label": {"a": {"a": 0, "b": 1}}}`: "node-delete=2",
		`{"node-relabel-by-label": {"Cl": {"I": 1, "Br": 0.25}}, "edge-insert": 1, "edge-delete": 0}`:            `{"edge-delete":0,"node-relabel-by-label":{"Cl":{"Br":0.25}}}`,
	} {
		c, err := ParseCosts(text)
		if err != nil || c.String() != want {
			t.Errorf("%s: got %v, %v, want %s", text, c, err, want)
		}
		if again, err := ParseCosts(want); err != nil || again.String() != want {
			t.Errorf("%s is read back as %v, %v", want, again, err)
		}
		var back Costs
		if data, err := json.Marshal(c); err != nil || json.Unmarshal(data, &back) != nil || !reflect.DeepEqual(c, back) {
			t.Errorf("%s became %s in JSON, and then %v", text, data, back)
		}
	}
}

func TestBadCostsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"":                                           "not unit, chem or",
		"chem,node-insert=2":                         "chem sets every cost",
		`{"preset": "chem", "edge-delete": 2}`:       "chem sets every cost",
		`{"preset": "bio"}`:                          `unknown preset "bio"`,
		`{"node-delete-by-label": {"H": null}}`:      `"H" is null`,
		`{"node-relabel": null}`:                     `"node-relabel" is null`,
		"uniform":                                    `"uniform"`,
		"node-insrt=1":                               `unknown key "node-insrt"`,
		"node-insert=one":                            "not a number",
		"node-insert=-1":                             "node-insert is -1",
		"edge-delete=NaN":                            "edge-delete is NaN",
		"node-vector=1e999":                          "node-vector is +Inf",
		"edge-relabel=1e7":                           "from 0 to 1000000",
		"node-delete=1,node-delete=2":                "twice",
		`{"node_insert": 1}`:                         `unknown key "node_insert"`,
		`{"node-insert": "1"}`:                       "node-insert cannot hold a JSON string",
		"{\n\"node-insert\": 1,}":                    "line 2",
		`{"edge-insert-by-label": {"x": -2}}`:        `edge-insert of "x" is -2`,
		`{"node-relabel-by-label": {"a": {"a": 1}}}`: `"a" to itself`,
	} {
		if _, err := ParseCosts(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an error with %s", text, err, want)
		}
	}
}

func TestReadCostsAsEditorsSaveThem(t *testing.T) {
	const file = "{\r\n\t\"node-insert-by-label\": {\"é\": 2}\r\n}\r\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(file)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{file, "\ufeff" + file, wide} {
		if c, err := ReadCosts(strings.NewReader(text)); err != nil || c.NodeInsertByLabel["é"] != 2 {
			t.Errorf("%q: got %v, %v", text, c, err)
		}
	}
}
