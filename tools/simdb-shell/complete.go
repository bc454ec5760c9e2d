package main

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"example.com/simdb"
	"example.com/simdb/tools/simdb-shell/internal/table"
)

const mostCompletions = 200

// complete lists the ways to finish the word before the cursor. The grammar's
// "complete" tags say what kind of word an argument takes.
func (sh *shell) complete(line string, cursor int) (head string, completions []string, tail string) {
	before := string([]rune(line)[:cursor])
	start := lastWord(before)
	words, _ := splitWords(before[:start])
	prefix := before[start:]
	if unquoted, err := splitWords(prefix); err == nil && len(unquoted) == 1 {
		prefix = unquoted[0]
	}
	for _, word := range sh.candidates(words, prefix) {
		if !strings.HasPrefix(word, prefix) || table.Printable(word) != word {
			continue
		}
		if word = escaper.Replace(word); !strings.HasSuffix(word, "/") {
			word += " "
		}
		completions = append(completions, word)
	}
	slices.Sort(completions)
	return before[:start], slices.Compact(completions), line[len(before):]
}

var escaper = strings.NewReplacer(`\`, `\\`, " ", `\ `, `'`, `\'`, `"`, `\"`)

// lastWord returns where the last word of s starts.
func lastWord(s string) (start int) {
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case ' ':
			start = i + 1
		}
	}
	return start
}

func (sh *shell) candidates(words []string, prefix string) []string {
	node := grammar()
	for len(words) > 0 && subcommand(node, words[0]) != nil {
		node, words = subcommand(node, words[0]), words[1:]
	}
	if !node.Leaf() {
		return names(node.Children)
	}
	var flags []string
	for _, flag := range slices.Concat(node.Flags, grammar().Flags) {
		if len(words) > 0 && words[len(words)-1] == flagName(flag) && !flag.IsBool() {
			return sh.values(flag.Value, prefix)
		}
		flags = append(flags, flagName(flag))
	}
	if strings.HasPrefix(prefix, "-") || len(node.Positional) == 0 {
		return flags
	}
	return sh.values(node.Positional[min(len(words), len(node.Positional)-1)], prefix)
}

func names(commands []*kong.Node) (list []string) {
	for _, c := range commands {
		list = append(list, c.Name)
	}
	return list
}

func (sh *shell) values(v *kong.Value, prefix string) (list []string) {
	if v.Enum != "" {
		return v.EnumSlice()
	}
	for kind := range strings.SplitSeq(v.Tag.Get("complete"), ",") {
		switch kind {
		case "command":
			list = append(list, names(grammar().Children)...)
		case "path":
			list = append(list, paths(prefix)...)
		case "id":
			list = append(list, sh.ids(prefix)...)
		}
	}
	return list
}

func paths(prefix string) (list []string) {
	dir, base := filepath.Split(prefix)
	entries, _ := os.ReadDir(dir + ".")
	for _, e := range entries {
		if name := e.Name(); strings.HasPrefix(name, base) && (base != "" || name[0] != '.') {
			if e.IsDir() {
				name += "/"
			}
			list = append(list, dir+name)
		}
	}
	return list
}

func (sh *shell) ids(prefix string) (list []string) {
	db, err := (&job{shell: sh, ctx: context.Background()}).connect(reading)
	if err != nil {
		return nil
	}
	for id, err := range db.names(simdb.Request{IDs: &prefix}) {
		if err != nil {
			return nil
		}
		// With too many to list, the prefix itself keeps Tab from guessing more.
		if list = append(list, id); len(list) == mostCompletions {
			return append(list, prefix)
		}
	}
	return list
}
