package main

import (
	"bufio"
	"context"
	_ "embed"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"

	"example.com/simdb/graph"
	"example.com/simdb/graph/graphio"
	"example.com/simdb/internal/testing/cputime"
	"example.com/simdb/tools/internal/measure"
	"example.com/simdb/wl"
)

//go:embed peer.py
var peerScript string

const (
	rounds  = 3
	repeats = 5
)

// A cost is the median CPU time of a Gram matrix, from graphs in memory, and the
// peak resident memory of the whole process, which Linux reports.
type cost struct {
	name               string
	seconds, megabytes float64
}

func (b *bench) gram(ctx context.Context) error {
	// GraKeL ignores edge labels, so the matrices can agree only without them.
	path := measure.Data("molecules/molecules-100k.sdf.gz")
	graphs, _, err := read(ctx, path, &graphio.Options{EdgeLabel: "none"}, b.graphs)
	if err != nil {
		return err
	}
	// Peak memory never falls, so the leaner run comes first.
	streamed, _, err := timeKernel(ctx, "simdb, row by row", graphs, false)
	if err != nil {
		return err
	}
	kept, matrix, err := timeKernel(ctx, "simdb, keeping the matrix", graphs, true)
	if err != nil {
		return err
	}

	theirs := filepath.Join(b.Scratch, "matrix")
	peer, err := timePeer(ctx, b.python, graphs, filepath.Join(b.Scratch, "graphs.json"), theirs)
	if err != nil {
		return err
	}
	if err := agree(matrix, theirs); err != nil {
		return err
	}

	fmt.Println("| | CPU, s | Times less | Peak memory, MB | Times less |\n|---|--:|--:|--:|--:|")
	for _, row := range []cost{peer, streamed, kept} {
		fmt.Printf("| %s | %.3f | %.1f | %.0f | %.1f |\n", row.name, row.seconds, peer.seconds/row.seconds, row.megabytes, peer.megabytes/row.megabytes)
	}
	fmt.Printf("\nAll %d × %[1]d values are equal.\n", len(graphs))
	return nil
}

func timeKernel(ctx context.Context, name string, graphs []*graph.Graph, keep bool) (cost, [][]float64, error) {
	var matrix [][]float64
	var seconds []float64
	for range repeats {
		matrix = nil
		runtime.GC()
		start := cputime.Now()
		kernel, err := wl.NewKernel(ctx, graphs, &wl.KernelOptions{Rounds: rounds})
		if err != nil {
			return cost{}, nil, err
		}
		for _, row := range kernel.Rows(ctx) {
			if keep {
				matrix = append(matrix, slices.Clone(row))
			}
		}
		seconds = append(seconds, (cputime.Now() - start).Seconds())
	}
	if err := ctx.Err(); err != nil {
		return cost{}, nil, err
	}
	slices.Sort(seconds)
	peak, err := measure.PeakMemory()
	return cost{name, seconds[repeats/2], peak / 1e6}, matrix, err
}

// timePeer hands the graphs to GraKeL in the file source, and has it write its
// matrix to target.
func timePeer(ctx context.Context, python string, graphs []*graph.Graph, source, target string) (cost, error) {
	lists := make([]struct {
		Labels    []string
		Neighbors [][]int
	}, len(graphs))
	for i, g := range graphs {
		lists[i].Labels = g.Labels()
		for v := range g.NumNodes() {
			around := []int{}
			for w := range g.Neighbors(v) {
				around = append(around, w)
			}
			lists[i].Neighbors = append(lists[i].Neighbors, around)
		}
	}
	data, err := json.Marshal(lists)
	if err != nil {
		return cost{}, err
	}
	if err := os.WriteFile(source, data, 0o644); err != nil {
		return cost{}, err
	}
	out, err := run(ctx, python, "-c", peerScript, source, strconv.Itoa(rounds), strconv.Itoa(repeats), target)
	if err != nil {
		return cost{}, err
	}
	var c cost
	if _, err := fmt.Sscan(out, &c.name, &c.seconds); err != nil {
		return cost{}, fmt.Errorf("GraKeL reported no time: %q", out)
	}
	c.name = "GraKeL " + c.name
	peak, err := measure.PeakMemoryIn(out)
	c.megabytes = peak / 1e6
	return c, err
}

// agree returns an error unless the file at path holds matrix, as raw float64.
func agree(matrix [][]float64, path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	r, theirs := bufio.NewReader(f), make([]float64, len(matrix))
	for a, row := range matrix {
		if err := binary.Read(r, binary.LittleEndian, theirs); err != nil {
			return fmt.Errorf("row %d of GraKeL's matrix: %w", a, err)
		}
		for b, value := range row {
			if value != theirs[b] {
				return fmt.Errorf("k(%d, %d) is %v, but GraKeL has %v", a, b, value, theirs[b])
			}
		}
	}
	return nil
}
