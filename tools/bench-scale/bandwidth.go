package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"time"

	"example.com/simdb/tools/internal/measure"
)

// A speed is the gigabytes that something reads in a second, on one core.
type speed struct {
	Name string
	Rate float64
}

func (b *bench) bandwidth(ctx context.Context) error {
	speeds, err := timed(ctx, b, &b.now, driverPackage, "bandwidth", []string{b.scanPackage, b.scanBenchmark}, func() ([]speed, error) {
		out, err := measure.Output(exec.CommandContext(ctx, "go", "test", "-run", "^$", "-bench", b.scanBenchmark, "-cpu", "1", b.scanPackage))
		if err != nil {
			return nil, err
		}
		scans := speedsIn(out)
		if len(scans) == 0 {
			return nil, fmt.Errorf("no benchmark %s of %s reports MB/s", b.scanBenchmark, b.scanPackage)
		}
		memory, err := memoryBandwidth()
		return append([]speed{memory}, scans...), err
	})
	if err != nil {
		return err
	}
	for i, s := range speeds {
		b.figure(s.Name+" on one core, GB/s", pair[float64]{now: &s.Rate})
		if i > 0 {
			b.figure("… as a share of memory's", pair[float64]{now: new(s.Rate / speeds[0].Rate)})
		}
	}
	return nil
}

var benchmarkLine = regexp.MustCompile(`(?m)^Benchmark(\S+).*\s([\d.]+) MB/s`)

// speedsIn returns the speeds in the output of go test.
func speedsIn(output string) (speeds []speed) {
	for _, found := range benchmarkLine.FindAllStringSubmatch(output, -1) {
		if rate, err := strconv.ParseFloat(found[2], 64); err == nil {
			speeds = append(speeds, speed{found[1], rate / 1000})
		}
	}
	return speeds
}

// memoryBandwidth is the best of five vectorised passes over more memory than any
// cache holds. It goes by the clock, as Go's benchmarks do.
func memoryBandwidth() (speed, error) {
	memory, best := bytes.Repeat([]byte{1}, 1<<30), speed{Name: "Reading memory"}
	for range 5 {
		start := time.Now()
		if bytes.IndexByte(memory, 0) >= 0 {
			return best, errors.New("the pass ended early")
		}
		best.Rate = max(best.Rate, float64(len(memory))/1e9/time.Since(start).Seconds())
	}
	return best, nil
}
