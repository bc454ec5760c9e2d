package main

import (
	"fmt"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"

	"example.com/simdb"
)

// plotRecall draws recall on the drawn queries against time, a line for each mode.
func plotRecall(points []point, path string) error {
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text = "CPU a query, ms", "recall@10"
	p.X.Scale = plot.LogScale{}
	var ticks plot.ConstantTicks
	for _, ms := range []float64{0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50} {
		ticks = append(ticks, plot.Tick{Value: ms, Label: fmt.Sprint(ms)})
	}
	p.X.Tick.Marker = ticks
	p.Legend.Top, p.Legend.Left = true, true
	p.Add(plotter.NewGrid())
	for i, series := range []struct {
		name    string
		mode    simdb.Mode
		student bool
	}{
		{"refined", simdb.Refined, true}, {"refined, without the student", simdb.Refined, false}, {"fast", simdb.Fast, true}, {"wl", simdb.WL, false},
	} {
		var xys plotter.XYs
		for _, at := range points {
			if at.Mode == series.mode && at.Student == series.student {
				xys = append(xys, plotter.XY{X: at.Milliseconds, Y: at.Drawn})
			}
		}
		line, marks, err := plotter.NewLinePoints(xys)
		if err != nil {
			return err
		}
		line.Color, marks.Color, marks.Shape = plotutil.DarkColors[i], plotutil.DarkColors[i], plotutil.Shape(i)
		p.Add(line, marks)
		p.Legend.Add(series.name, line, marks)
	}
	p.Y.Min, p.Y.Max = p.Y.Min-0.02, 1
	return p.Save(16*vg.Centimeter, 10*vg.Centimeter, path)
}
