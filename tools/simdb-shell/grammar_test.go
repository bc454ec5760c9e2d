package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"example.com/simdb/internal/testing/listing"
)

func TestCommandsAndFlagsStay(t *testing.T) {
	var lines []string
	var list func(prefix string, node *kong.Node)
	list = func(prefix string, node *kong.Node) {
		lines = append(lines, prefix)
		for _, alias := range node.Aliases {
			lines = append(lines, prefix+" is also "+alias)
		}
		value := func(name string, v *kong.Value) {
			lines = append(lines, prefix+" "+name)
			for choice := range strings.FieldsFuncSeq(v.Enum, func(r rune) bool { return r == ',' }) {
				lines = append(lines, prefix+" "+name+" "+choice)
			}
		}
		for i, arg := range node.Positional {
			value(fmt.Sprint("argument ", i+1), arg)
		}
		for _, flag := range node.Flags {
			value(flagName(flag), flag.Value)
		}
		for _, child := range node.Children {
			list(prefix+" "+child.Name, child)
		}
	}
	list("simdb-shell", kong.Must(new(invocation), kong.NoDefaultHelp()).Model.Node)
	list("simdb>", grammar())
	listing.Check(t, "api.txt", lines)
}

func TestEveryCommandHasAValidExample(t *testing.T) {
	for _, command := range grammar().Children {
		example := command.Tag.Get("example")
		words, err := splitWords(example)
		if err == nil && len(words) > 0 {
			_, err = parse(new(commands), words)
		}
		if help := succeed(t, "help "+command.Name); err != nil || !strings.HasPrefix(example, command.Name) || !strings.Contains(help, example) {
			t.Errorf("%s has the example %q: %v", command.Name, example, err)
		}
	}
}
