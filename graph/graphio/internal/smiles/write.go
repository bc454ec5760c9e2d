package smiles

import (
	"fmt"
	"strings"

	"example.com/simdb/graph"
	"example.com/simdb/internal/graph/source"
)

// Append appends a line with the canonical SMILES of a record, a tab and its id.
func Append(b []byte, r graph.Record) ([]byte, error) {
	m, err := source.MoleculeOf(r)
	if err != nil {
		return nil, fmt.Errorf("SMILES holds only molecules, but %w: write JSON Lines or GEXF instead", err)
	}
	text, err := m.SMILES()
	if err != nil {
		return nil, err
	}
	id := r.ID
	if strings.HasPrefix(id, "|") && !strings.HasSuffix(text, "|") {
		text += " ||" // or the id would pass for the extension
	}
	if strings.ContainsAny(id, "\t\r\n") || strings.HasPrefix(id, `"`) || strings.HasPrefix(id, "|") || id != strings.TrimSpace(id) {
		id = `"` + strings.ReplaceAll(id, `"`, `""`) + `"`
	}
	return fmt.Appendf(b, "%s\t%s\n", text, id), nil
}
