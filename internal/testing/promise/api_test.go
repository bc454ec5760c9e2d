package promise

import (
	"fmt"
	"go/constant"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/simdb/internal/testing/listing"
)

// Plumbing is exported only because it once was. It stays, and gains nothing. What
// package simdb shares with it is API like the rest.
var (
	isPlumbing = regexp.MustCompile(`^(db|index|query)\.|^encoder\.(Candidate|Scorer|Model\.NewScorer)\b`)
	isShared   = regexp.MustCompile(`^query\.(Mode|Stage|WL|Fast|Refined|Exact|ErrNoModel)\b`)
)

func TestExportedAPI(t *testing.T) {
	var paths []string
	for _, name := range public {
		paths = append(paths, path.Join(module, name))
	}
	exports := make(map[string]string)
	for _, line := range goList(t, "{{.ImportPath}} {{.Export}}", append([]string{"-export"}, paths...)...) {
		exports[line[0]] = line[1]
	}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	var lines []string
	for _, path := range paths {
		p, err := packages.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range p.Scope().Names() {
			if object := p.Scope().Lookup(name); object.Exported() {
				lines = append(lines, describe(t, object)...)
			}
		}
	}
	var api, plumbing []string
	for _, line := range lines {
		if isPlumbing.MatchString(line) && !isShared.MatchString(line) {
			plumbing = append(plumbing, line)
		} else {
			api = append(api, line)
		}
	}
	listing.Check(t, "testdata/api.txt", api)
	listing.CheckClosed(t, "testdata/plumbing.txt", plumbing)
}

// describe returns a line for each thing about object that a program can rely on.
func describe(t *testing.T, object types.Object) []string {
	spell := func(typ types.Type) string {
		return types.TypeString(anonymous(typ), func(p *types.Package) string {
			if path := p.Path(); strings.Contains(path, "pebble") || strings.Contains(path, "msgpack") || strings.Contains(path, "/internal") {
				t.Errorf("%s exposes %s", object, path)
			}
			return p.Name()
		})
	}
	name := object.Pkg().Name() + "." + object.Name()
	switch object := object.(type) {
	case *types.Const: // a plain number, such as that of a format, may change
		if _, isNamed := object.Type().(*types.Named); isNamed || object.Val().Kind() == constant.String {
			return []string{fmt.Sprint(name, " const ", spell(object.Type()), " = ", object.Val())}
		}
		return []string{name + " const " + spell(object.Type())}
	case *types.Var, *types.Func:
		return []string{name + " " + spell(object.Type())}
	}
	named, ok := object.Type().(*types.Named)
	if !ok {
		return []string{name + " = " + spell(types.Unalias(object.Type()))}
	}
	var lines []string
	if structure, ok := named.Underlying().(*types.Struct); ok {
		lines = append(lines, name+" struct")
		if isValue(structure) {
			lines = append(lines, name+" comparable")
		}
		for field := range structure.Fields() {
			if field.Exported() {
				lines = append(lines, name+"."+field.Name()+" "+spell(field.Type()))
			}
		}
	} else {
		lines = append(lines, name+" type "+spell(named.Underlying()))
	}
	for method := range named.Methods() {
		if method.Exported() {
			lines = append(lines, name+"."+method.Name()+" method "+spell(method.Type()))
		}
	}
	return lines
}

// isValue reports whether a program can fill in a struct, and compare it with == or use it as a key.
func isValue(structure *types.Struct) bool {
	return types.Comparable(structure) && slices.ContainsFunc(slices.Collect(structure.Fields()), (*types.Var).Exported)
}

// anonymous drops the names of a function's parameters, which may change freely.
func anonymous(typ types.Type) types.Type {
	signature, ok := typ.(*types.Signature)
	if !ok {
		return typ
	}
	unnamed := func(tuple *types.Tuple) *types.Tuple {
		var list []*types.Var
		for v := range tuple.Variables() {
			list = append(list, types.NewParam(token.NoPos, nil, "", anonymous(v.Type())))
		}
		return types.NewTuple(list...)
	}
	return types.NewSignatureType(nil, nil, nil, unnamed(signature.Params()), unnamed(signature.Results()), signature.Variadic())
}
