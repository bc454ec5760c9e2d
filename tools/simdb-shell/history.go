package main

import (
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/peterh/liner"
)

// A history keeps the lines of the prompt in a file. Each is appended in one
// write before it runs, and the file is never rewritten, so neither a kill nor
// another shell can lose one. A history that cannot be kept is not worth an error.
type history struct {
	editor  *liner.State
	path    string
	last    string
	unended bool // the file's last line has no line feed
}

// readHistory gives the editor the lines of earlier prompts.
func readHistory(editor *liner.State) *history {
	path, set := os.LookupEnv("SIMDB_HISTORY")
	if home, err := os.UserHomeDir(); !set && err == nil {
		path = filepath.Join(home, ".simdb_history")
	}
	h := &history{editor: editor, path: path}
	text, _ := os.ReadFile(path)
	for line := range strings.Lines(string(text)) {
		h.unended = !strings.HasSuffix(line, "\n")
		if line = strings.TrimRight(line, "\r\n"); utf8.ValidString(line) { // the editor would change any other
			editor.AppendHistory(line)
		}
	}
	return h
}

func (h *history) add(line string) {
	if strings.TrimSpace(line) == "" || line == h.last {
		return
	}
	h.editor.AppendHistory(line)
	if h.last = line; h.unended {
		line, h.unended = "\n"+line, false
	}
	if f, err := os.OpenFile(h.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err == nil {
		_, _ = f.WriteString(line + "\n")
		f.Close()
	}
}
