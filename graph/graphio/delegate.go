package graphio

import (
	"context"
	"fmt"
	"io"
	"iter"

	"example.com/simdb/graph/graphio/internal/format"
	"example.com/simdb/internal/base/hook"
	"example.com/simdb/internal/graph/parsing"
)

// delegation is how a cluster spreads the parsing of a load. Package internal/cluster/engine documents its methods.
type delegation struct{}

func init() { hook.Parsing = delegation{} }

func (delegation) Read(ctx context.Context, path string, o Options, jobs int, d parsing.Delegate) iter.Seq2[Entry, error] {
	return entries(ctx, o, jobs, func(p planner) { p.delegate = d; p.path(path) })
}

func (delegation) ReadStream(ctx context.Context, r io.Reader, name string, o Options, jobs int, d parsing.Delegate) iter.Seq2[Entry, error] {
	return entries(ctx, o, jobs, func(p planner) { p.delegate = d; p.upload(r, name) })
}

func (delegation) Parse(piece *parsing.Piece, o Options) []parsing.Result {
	s := syntaxNamed(piece.Syntax)
	if s == nil || s.parse == nil {
		return format.Fail(fmt.Errorf("the format %q has no pieces", piece.Syntax))()
	}
	results := s.parse(piece, o.forReader())
	for i := range results {
		takeID(&results[i].Record, o.IDField)
	}
	return results
}

// delegateOf returns that of a file. Its first records stay here, if they must show that it has the field for ids.
func (p planner) delegateOf(f *file, s *syntax) parsing.Delegate {
	return func(piece *parsing.Piece) func() []parsing.Result {
		if p.IDField != "" && !f.sawField {
			return nil
		}
		piece.Syntax = s.names[0]
		return p.delegate(piece)
	}
}
