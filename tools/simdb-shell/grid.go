package main

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"example.com/simdb"
	"example.com/simdb/internal/picture"
)

// gridFlag is shared by the commands that can draw the graphs of their rows.
type gridFlag struct {
	SVG string `placeholder:"FILE" complete:"path" help:"Draw the first 500 graphs as a grid, with the fields of --show."`
}

const maxTiles = 500

func checkSVGName(path string) error {
	if ending := strings.ToLower(filepath.Ext(path)); ending != "" && ending != ".svg" {
		return errors.New("--svg writes SVG, so the name should end in .svg")
	}
	return nil
}

// A grid collects the graphs of a picture. Without --svg it does nothing.
type grid struct {
	path   string
	fields []string
	tiles  []picture.Tile
	added  int
}

// grid returns an empty grid that shows some fields. It fails if the file could not be written.
func (f gridFlag) grid(j *job, fields []string) (*grid, error) {
	if err := checkSVGName(f.SVG); err != nil {
		return nil, usagef("%v", err)
	}
	return &grid{path: f.SVG, fields: fields}, j.checkOutputs("", f.SVG)
}

// wants reports whether the next tile would be drawn.
func (g *grid) wants() bool { return g.path != "" && len(g.tiles) < maxTiles }

// add takes the next tile, and puts its fields below its notes.
func (g *grid) add(t picture.Tile) {
	if g.added++; !g.wants() {
		return
	}
	t.Notes = slices.Clip(t.Notes)
	for _, name := range g.fields {
		if value, ok := simdb.Field(t.Record, name); ok {
			t.Notes = append(t.Notes, name+": "+value)
		}
	}
	g.tiles = append(g.tiles, t)
}

// addHits takes those of a search.
func (g *grid) addHits(r *simdb.Result) {
	for i, hit := range r.Hits {
		t := picture.Tile{Record: hit.Record}
		if g.wants() {
			t.Notes = []string{fmt.Sprintf("hit %d for %s", r.Offset+i+1, r.Query.ID), fmt.Sprintf("similarity %.3f", hit.Similarity)}
			if r.HasDistance {
				t.Notes[1] = "distance " + distanceText(r, hit)
			}
		}
		g.add(t)
	}
}

func (g *grid) write(j *job) error {
	if g.path == "" {
		return nil
	}
	return j.writeGrid(g.path, "graph", len(g.tiles), g.added, func(w io.Writer) error { return picture.Grid(w, g.tiles) })
}

// writeGrid writes a picture of the first of some things, and says how many it shows.
func (j *job) writeGrid(path, noun string, drawn, all int, draw func(io.Writer) error) error {
	if err := j.writePicture(path, draw); err != nil {
		return err
	}
	if all > drawn {
		j.notef("Drew the first %d of %s in %s.", drawn, count(all, noun), path)
	} else {
		j.notef("Drew %s in %s.", count(all, noun), path)
	}
	return nil
}
