package main

import (
	"errors"
	"io"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"

	"example.com/simdb/encoder"
)

func plotFormat(path string) (string, error) {
	switch ending := strings.ToLower(filepath.Ext(path)); ending {
	case ".svg", ".png", ".pdf":
		return ending[1:], nil
	}
	return "", errors.New("the name of a plot must end in .svg, .png or .pdf")
}

// plotLoss draws the training and validation loss of both networks.
func plotLoss(w io.Writer, path string, curve []encoder.Progress) error {
	format, err := plotFormat(path)
	if err != nil {
		return err
	}
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text, p.Legend.Top = "step", "loss", true
	for i, stage := range []string{"teacher", "student"} {
		for dashes, name := range []string{"training", "validation"} {
			var points plotter.XYs
			for _, at := range curve {
				if loss := [...]float64{at.Loss, at.ValidationLoss}[dashes]; at.Stage == stage && loss > 0 {
					points = append(points, plotter.XY{X: float64(at.Step), Y: loss})
				}
			}
			line, err := plotter.NewLine(points)
			if err != nil {
				return err
			}
			line.Color, line.Dashes = plotutil.Color(2*i), plotutil.Dashes(dashes)
			p.Add(line)
			p.Legend.Add(stage+", "+name, line)
		}
	}
	if p.Y.Min > 0 && p.Y.Max > 10*p.Y.Min {
		p.Y.Scale, p.Y.Tick.Marker = plot.LogScale{}, plot.LogTicks{Prec: -1}
	}
	picture, err := p.WriterTo(16*vg.Centimeter, 10*vg.Centimeter, format)
	if err == nil {
		_, err = picture.WriteTo(w)
	}
	return err
}
