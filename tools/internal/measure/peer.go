package measure

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"

	"example.com/simdb/graph"
)

// Output returns what a program prints. If it fails, the error has its complaints.
func Output(cmd *exec.Cmd) (string, error) {
	var complaints strings.Builder
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", cmd.Path, err, &complaints)
	}
	return string(out), nil
}

// Answer runs a program that prints one JSON value.
func Answer[Value any](cmd *exec.Cmd) (v Value, err error) {
	out, err := Output(cmd)
	if err == nil {
		err = json.Unmarshal([]byte(out), &v)
	}
	return v, err
}

// PeerText returns graphs as the "t # / v / e" text that AStar-BMao reads.
func PeerText(graphs []*graph.Graph) []byte {
	var text []byte
	for i, g := range graphs {
		text = fmt.Appendf(text, "t # %d\n", i)
		for v, label := range g.Labels() {
			text = fmt.Appendf(text, "v %d %s\n", v, label)
		}
		for e := range g.Edges() {
			text = fmt.Appendf(text, "e %d %d %s\n", e.U, e.V, e.Label)
		}
	}
	return text
}
