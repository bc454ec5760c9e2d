package main

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/alecthomas/kong"
)

// commands is the grammar of one command line. Help, completion and the
// listing of the API are all derived from it.
type commands struct {
	settings

	Load     loadCommand     `cmd:"" help:"Store the graphs of files or folders." example:"load drugs.sdf.gz --id-field NAME"`
	List     listCommand     `cmd:"" help:"List the stored graphs." example:"list --where 'SOL < -7' --show SOL"`
	Show     showCommand     `cmd:"" help:"Show one graph with its properties." example:"show aspirin"`
	Update   updateCommand   `cmd:"" help:"Set or remove properties, all or none." example:"update aspirin price=7.50 --remove stock"`
	Delete   deleteCommand   `cmd:"" help:"Delete graphs and their labelled pairs." example:"delete aspirin caffeine"`
	Stats    statsCommand    `cmd:"" help:"Describe the database." example:"stats"`
	Search   searchCommand   `cmd:"" help:"Find the graphs nearest to a query." example:"search --smiles 'CC(=O)Oc1ccccc1C(=O)O' -k 5"`
	Match    matchCommand    `cmd:"" help:"Find the graphs that contain a query." example:"match --smarts 'c[OH]' --limit 5"`
	Diff     diffCommand     `cmd:"" help:"Show the edits that turn one graph into another." example:"diff aspirin query.mol --svg edits.svg"`
	Common   commonCommand   `cmd:"" help:"Find the subgraph with the most edges that two graphs share." example:"common aspirin paracetamol --connected --svg both.svg"`
	Dedupe   dedupeCommand   `cmd:"" help:"Find groups of identical or near graphs." example:"dedupe --within 1"`
	Join     joinCommand     `cmd:"" help:"List the near pairs, in this database or across two." example:"join --within 2 --change --difference pIC50"`
	Cluster  clusterCommand  `cmd:"" help:"Put each graph in a cluster around a centre." example:"cluster --within 4"`
	Pick     pickCommand     `cmd:"" help:"Choose a diverse subset." example:"pick 100 --avoid stock.db"`
	Label    labelCommand    `cmd:"" help:"Store labelled pairs to train on." example:"label --file pairs.csv"`
	Train    trainCommand    `cmd:"" help:"Train the teacher and the student." example:"train --budget 2m --plot loss.svg"`
	Eval     evalCommand     `cmd:"" help:"Measure the model's accuracy, or the recall of searches." example:"eval --queries test --truth ged.csv"`
	Model    modelCommand    `cmd:"" help:"Export, import or remove the model, or install the one for molecules." example:"model export drugs.model"`
	Gram     gramCommand     `cmd:"" help:"Print the WL kernel of every pair of graphs." example:"gram --rounds 3 --normalize"`
	Patterns patternsCommand `cmd:"" help:"List the subtree patterns of two graphs, or with --by those that tell classes apart." example:"patterns aspirin paracetamol --rounds 1"`
	Export   exportCommand   `cmd:"" help:"Write graphs or embeddings to a file." example:"export all.jsonl.gz"`
	Backup   backupCommand   `cmd:"" help:"Copy the database to a new folder." example:"backup copy.db"`
	Check    checkCommand    `cmd:"" help:"Verify graphs, pairs and indexes." example:"check --rebuild"`
	Salvage  salvageCommand  `cmd:"" help:"Copy what can be read of a damaged database to a new folder." example:"salvage saved.db"`
	Serve    serveCommand    `cmd:"" help:"Serve the database, and its web page, over HTTP." example:"serve --listen 127.0.0.1:8080"`
	Set      setCommand      `cmd:"" help:"Change a setting for the commands that follow." example:"set timer on"`
	Read     readCommand     `cmd:"" help:"Run the commands in a file." example:"read nightly.txt"`
	Help     helpCommand     `cmd:"" help:"List the commands, or explain one." example:"help search"`
	Quit     quitCommand     `cmd:"" aliases:"exit" help:"Leave the shell." example:"quit"`
}

var grammar = sync.OnceValue(func() *kong.Node { return newParser(new(commands)).Model.Node })

// subcommand returns the command of a name below node, or nil.
func subcommand(node *kong.Node, name string) *kong.Node {
	for _, child := range node.Children {
		if child.Name == name || slices.Contains(child.Aliases, name) {
			return child
		}
	}
	return nil
}

func isCommand(name string) bool { return subcommand(grammar(), name) != nil }

var errHelp = errors.New("help was asked for")

// parserFor returns a parser of the lines that start with a word. If that names a
// command, the parser knows no other: the whole grammar takes longer to build than
// a search does to run.
func parserFor(line *commands, word string) *kong.Kong {
	hyphens := kong.WithHyphenPrefixedParameters(true)
	for field, command := range reflect.ValueOf(line).Elem().Fields() {
		if field.IsExported() && strings.ToLower(field.Name) == word {
			return newParser(&line.settings, hyphens, kong.DynamicCommand(word, "", "", command.Addr().Interface()))
		}
	}
	return newParser(line, hyphens)
}

func parse(line *commands, words []string) (*kong.Context, error) {
	if slices.Contains(words, "--help") || slices.Contains(words, "-h") {
		return nil, errHelp
	}
	parsed, err := parserFor(line, words[0]).Parse(words)
	if err == nil {
		return parsed, nil
	}
	message := plainWords.Replace(err.Error())
	switch {
	case !isCommand(words[0]):
		return nil, usagef("%s (see: help)", strings.Replace(message, "unexpected argument", "unknown command", 1))
	case strings.HasPrefix(message, "unexpected argument") && slices.Contains(words, "--where"):
		message += "; put the whole filter in quotes"
	case strings.HasPrefix(message, "unexpected argument") && words[0] == "search":
		message += "; a query follows --id, --smiles or --file"
	}
	return nil, usagef("%s (see: help %s)", message, words[0])
}

var plainWords = strings.NewReplacer(
	"a valid 64 bit int", "a whole number", "a valid 64 bit uint", "a whole number, 0 or more,",
	"a valid 32 bit uint", "a whole number, 0 or more,", "a valid 16 bit uint", "a whole number from 0 to 65535",
	"expected duration", "expected a time such as 5s or 2m",
)

type quitCommand struct{}

func (quitCommand) Run(*job) error { return errQuit }
