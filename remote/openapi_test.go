package remote_test

import (
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"example.com/simdb/internal/testing/overhttp"
)

// closeObjects makes the schemas in a document refuse the members that they do not list.
func closeObjects(document any) {
	if object, ok := document.(map[string]any); ok {
		for _, value := range object {
			closeObjects(value)
		}
		if object["properties"] != nil {
			object["additionalProperties"] = false
		}
	}
}

func TestOpenAPIDescribesRealRequestsAndRows(t *testing.T) {
	url := overhttp.Serve(t, openMolecules(t), nil)
	_, text := fetch(t, "GET", url+"/v1/openapi.json", "")
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	must(t, err)
	closeObjects(document)
	compiler := jsonschema.NewCompiler()
	must(t, compiler.AddResource("urn:openapi", document))
	validate := func(name, text string) error {
		schema, err := compiler.Compile("urn:openapi#/components/schemas/" + name)
		must(t, err)
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		must(t, err)
		return schema.Validate(value)
	}
	if validate("Row", `{"result":{"hits":[{"id":7}]}}`) == nil || validate("Request", `{"search":{"mode":"best"}}`) == nil {
		t.Fatal("the schemas allow anything")
	}

	const show = `,"show":{"fields":["smiles"],"graph":true,"layout":true,"svg":"pair","embedding":true,"point":true,"grid":true}}`
	const pair = `{"a":{"id":"aspirin"},"b":{"smiles":"C[C@H](N)O"},"timeout":30}`
	for _, request := range []string{
		`{"label":{"n":10}}`, `{"train":{"budget":0.001,"costs":"unit"}}`, `{"stats":true}`, `{"read_options":true}`, `{"pairs":true}`, `{"fields":true}`,
		`{"search":{"queries":[{"id":"alanine"},{"id":"none"},{"text":"CC\nC1C\n","format":"smiles"}],"within":9.5,"costs":{"node-relabel":0.5}}` + show,
		`{"match":{"patterns":[{"smarts":"C=O"}]}` + show, `{"scan":{"limit":2}` + show, `{"diff":` + pair + show, `{"common":` + pair + show,
		`{"dedupe":{"same":"molecule"}` + show, `{"join":{"k":1}` + show, `{"cluster":{"within":9}` + show, `{"pick":{"n":2}` + show,
		`{"embed":[{"nodes":["C","O"],"edges":[[0,1,"single"]]}]}`, `{"check":{}}`, `{"recall":{"queries":1,"k":1}}`, `{"export_model":true}`,
		`{"check":{"rebuild":true},"detach":true}`,
	} {
		_, rows := fetch(t, "POST", url+"/v1/do", request)
		if err := validate("Request", request); err != nil || strings.Count(rows, "\n") < 2 || !strings.HasSuffix(rows, `{"end":true}`+"\n") {
			t.Errorf("%s has the answer %.300s: %v", request, rows, err)
		}
		for line := range strings.Lines(rows) {
			if err := validate("Row", line); err != nil {
				t.Errorf("%s has the row %.300s: %v", request, line, err)
			}
		}
	}
	_, refusal := fetch(t, "POST", url+"/v1/do", `{"scan":{"where":"bp =< 3"}}`)
	must(t, validate("Row", refusal))
}
