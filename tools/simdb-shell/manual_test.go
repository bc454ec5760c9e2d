package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/simdb/tools/simdb-shell/internal/sample"
)

var (
	codeBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	link      = regexp.MustCompile(`\]\(([^)#]*)(?:#([^)]*))?\)`)
)

var blockFiles = map[string]string{"csv": "pairs.csv", "tsv": "assay.tsv", "dot": "functions.dot", "smarts": "pains.smarts"}

func manual(t *testing.T) map[string]string {
	pages := make(map[string]string)
	root, err := filepath.Abs("../..")
	must(t, err)
	paths, _ := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	for _, path := range append(paths, filepath.Join(root, "README.md")) {
		text, err := os.ReadFile(path)
		must(t, err)
		pages[path] = strings.ReplaceAll(string(text), "\r\n", "\n")
	}
	return pages
}

// Each page's commands run in turn, in a folder that has the sample where a
// clone does. In a block of "sh" they must succeed. In one of "console" they
// must also print what follows them, up to any "...". A block of data becomes
// the file that blockFiles names.
func TestManualCommands(t *testing.T) {
	ran := 0
	for path, text := range manual(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Chdir(t.TempDir())
			const samplePath = "tools/simdb-shell/internal/sample/drugs.tsv"
			must(t, os.MkdirAll(filepath.Dir(samplePath), 0o755))
			must(t, os.WriteFile(samplePath, []byte(sample.Drugs), 0o644))
			for _, block := range codeBlock.FindAllStringSubmatch(text, -1) {
				switch kind, body := block[1], "\n"+block[2]; kind {
				case "csv", "tsv", "dot", "smarts":
					must(t, os.WriteFile(blockFiles[kind], []byte(block[2]), 0o644))
				case "sh", "console":
					prompt := map[string]string{"sh": "\nsimdb-shell ", "console": "\n$ simdb-shell "}[kind]
					for _, step := range strings.Split(body, prompt)[1:] {
						line, want, _ := strings.Cut(step, "\n")
						want, _, _ = strings.Cut(want, "...")
						if got := succeed(t, line); !strings.HasPrefix(got, want) {
							t.Errorf("%s prints\n%s\nand not\n%s", line, got, want)
						}
						ran++
					}
				}
			}
		})
	}
	if ran < 20 {
		t.Errorf("only %d commands were found", ran)
	}
}

func TestManualLinks(t *testing.T) {
	pages := manual(t)
	for path, text := range pages {
		for _, l := range link.FindAllStringSubmatch(codeBlock.ReplaceAllString(text, ""), -1) {
			target := path
			if l[1] != "" {
				target = filepath.Join(filepath.Dir(path), l[1])
			}
			heading := "# " + strings.ReplaceAll(l[2], "-", " ") + "\n"
			page := strings.ReplaceAll(strings.ToLower(pages[target]), ":", "")
			if _, err := os.Stat(target); err != nil || l[2] != "" && !strings.Contains(page, heading) {
				t.Errorf("%s has the broken link %s", filepath.Base(path), l[0])
			}
		}
	}
}
