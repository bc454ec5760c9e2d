package remote

import (
	"encoding/json"
	"net/http"
	"strings"
	"sync"

	"example.com/simdb/internal/remote/wire"
)

// These are the parts of OpenAPI 3.1 that the description uses.
type (
	description struct {
		OpenAPI    string                          `json:"openapi"`
		Info       map[string]string               `json:"info"`
		Paths      map[string]map[string]operation `json:"paths"`
		Security   []map[string][]string           `json:"security"`
		Components components                      `json:"components"`
	}
	components struct {
		Schemas  map[string]*wire.Schema      `json:"schemas"`
		Security map[string]map[string]string `json:"securitySchemes"`
	}
	operation struct {
		ID         string             `json:"operationId"`
		Summary    string             `json:"summary"`
		Parameters []parameter        `json:"parameters,omitzero"`
		Body       *content           `json:"requestBody,omitzero"`
		Responses  map[string]content `json:"responses"`
	}
	parameter struct {
		Name     string       `json:"name"`
		In       string       `json:"in"`
		Required bool         `json:"required"`
		Schema   *wire.Schema `json:"schema"`
	}
	content struct {
		Description string           `json:"description"`
		Types       map[string]media `json:"content"`
	}
	media struct {
		Schema *wire.Schema `json:"schema,omitzero"`
	}
)

var openAPI = sync.OnceValue(func() []byte {
	text, request, row := &wire.Schema{Type: "string"}, wire.Refer("Request"), wire.Refer("Row")
	d := description{
		OpenAPI: "3.1.0", Info: map[string]string{"title": "simdb", "version": "1"},
		Paths: make(map[string]map[string]operation), Security: []map[string][]string{{"token": {}}, {}},
		Components: components{wire.Schemas(), map[string]map[string]string{"token": {"type": "http", "scheme": "bearer"}}},
	}
	for _, r := range routes {
		op := operation{ID: r.name, Summary: r.summary, Responses: map[string]content{
			"2XX":     {"A row on each line. The last has end or error.", map[string]media{rowsType: {row}}},
			"default": {"One row, with the error.", map[string]media{rowsType: {row}}},
		}}
		switch {
		case strings.Contains(r.path, "{id}"):
			op.Parameters = []parameter{{"id", "path", true, text}}
		case r.name == "metrics":
			op.Responses["2XX"] = content{"The text format of Prometheus.", map[string]media{"text/plain": {text}}}
		case r.name == "do":
			parts := map[string]*wire.Schema{requestPart: request, filePart: text, folderPart: {Type: "array", Items: text}, unreadablePart: {Type: "array", Items: text}}
			op.Body = &content{"A request; or that, and then the file or the files of a folder that it reads.", map[string]media{
				"application/json": {request}, "multipart/form-data": {&wire.Schema{Type: "object", Properties: parts, Required: []string{requestPart}}},
			}}
			op.Responses["2XX"].Types["application/octet-stream"] = media{}
		}
		if d.Paths[r.path] == nil {
			d.Paths[r.path] = make(map[string]operation)
		}
		d.Paths[r.path][strings.ToLower(r.method)] = op
	}
	document, _ := json.MarshalIndent(d, "", " ") // of plain values, which cannot fail
	return document
})

func serveOpenAPI(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(openAPI()) // a client that has left needs no more
}
