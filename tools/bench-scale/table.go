package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"example.com/simdb/tools/bench-scale/internal/job"
	"example.com/simdb/tools/internal/measure"
)

// A pair holds a measurement of each version, or nil for one that was left out.
type pair[Value any] struct{ release, now *Value }

// both measures this version, after the release if that is to hold so many graphs.
func both[Value any](b *bench, graphs int, take func(*version) (Value, error)) (p pair[Value], err error) {
	if b.release.checkout != "" && graphs <= b.releaseLimit {
		release, err := take(&b.release)
		if err != nil {
			return p, err
		}
		p.release = &release
	}
	now, err := take(&b.now)
	p.now = &now
	return p, err
}

// each returns one figure of each measurement.
func each[Value any](p pair[Value], figure func(Value) float64) (figures pair[float64]) {
	if p.release != nil {
		figures.release = new(figure(*p.release))
	}
	figures.now = new(figure(*p.now))
	return figures
}

// ratio divides the figures of each version.
func ratio(p, by pair[float64]) (ratios pair[float64]) {
	if p.release != nil && by.release != nil {
		ratios.release = new(*p.release / *by.release)
	}
	ratios.now = new(*p.now / *by.now)
	return ratios
}

// cost prints a row of the engine's table in which less is better.
func (b *bench) cost(title string, p pair[float64]) {
	var gain *float64
	if p.release != nil {
		gain = new(*p.release / *p.now)
	}
	b.row(title, number(p.release), number(p.now), number(gain))
}

// figure prints a row whose versions are not to be divided, such as one of ratios.
func (b *bench) figure(title string, p pair[float64]) {
	b.row(title, number(p.release), number(p.now), "")
}

func (b *bench) row(title, release, now, gain string) {
	if !b.started {
		fmt.Println("| | Release | Now | Times less |\n|---|--:|--:|--:|")
		b.started = true
	}
	fmt.Printf("| %s | %s | %s | %s |\n", title, release, now, gain)
}

// number formats a figure to three significant digits, or as a whole number.
func number(x *float64) string {
	switch {
	case x == nil:
		return ""
	case *x >= 100 || *x == math.Round(*x):
		return count(int(math.Round(*x)))
	}
	return strconv.FormatFloat(*x, 'f', 2-int(math.Floor(math.Log10(*x))), 64)
}

func count(n int) string { return message.NewPrinter(language.English).Sprint(n) }

const mebibyte = 1 << 20

func heap(r job.Report) float64 { return float64(r.Heap) / mebibyte }

// resident returns the peak resident mebibytes of each version's process.
func resident(p pair[job.Report]) (figures pair[float64], err error) {
	figures = each(p, func(r job.Report) (bytes float64) {
		bytes, err = measure.PeakMemoryIn(r.Status)
		return bytes / mebibyte
	})
	return figures, err
}

func cpu(a job.Answer) time.Duration  { return a.CPU }
func wall(a job.Answer) time.Duration { return a.Wall }

// meanCPU returns the milliseconds of CPU that a search takes.
func meanCPU(r job.Report) float64 {
	var sum time.Duration
	for _, a := range r.Answers {
		sum += a.CPU
	}
	return measure.Milliseconds(sum) / float64(len(r.Answers))
}

// percentile returns the figure that is the p-th percentile of the searches' times,
// in milliseconds, by nearest rank.
func percentile(p int, of func(job.Answer) time.Duration) func(job.Report) float64 {
	return func(r job.Report) float64 {
		var times []time.Duration
		for _, a := range r.Answers {
			times = append(times, of(a))
		}
		slices.Sort(times)
		return measure.Milliseconds(times[(len(times)*p+99)/100-1])
	}
}
