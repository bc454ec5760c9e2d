package main

import (
	"fmt"
	"io"
	"time"

	"github.com/schollz/progressbar/v3"

	"example.com/simdb"
)

// A progressBar shows the current stage of a long command, on a terminal only.
type progressBar struct {
	out   io.Writer
	bar   *progressbar.ProgressBar
	stage string
	total int
}

func (b *progressBar) update(p simdb.Progress) {
	if terminalWidth(b.out) == 0 {
		return
	}
	training := p.Loss != 0
	if b.bar == nil || p.Stage != b.stage {
		b.clear()
		limit := p.Total
		if limit == 0 {
			limit = -1 // a spinner
		}
		options := []progressbar.Option{
			progressbar.OptionSetWriter(b.out), progressbar.OptionSetWidth(16), progressbar.OptionThrottle(100 * time.Millisecond),
			progressbar.OptionSetDescription(p.Stage), progressbar.OptionSetPredictTime(!training), progressbar.OptionSetElapsedTime(!training),
			progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionClearOnFinish(),
		}
		if !training {
			options = append(options, progressbar.OptionShowCount())
		}
		b.bar, b.stage, b.total = progressbar.NewOptions(limit, options...), p.Stage, p.Total
	}
	if p.Total > 0 && p.Total != b.total {
		b.total = p.Total
		b.bar.ChangeMax(p.Total)
	}
	if training {
		b.bar.Describe(fmt.Sprintf("%s: loss %.3g, validation %.3g, %v left", p.Stage, p.Loss, p.ValidationLoss, p.Remaining.Round(time.Second)))
	}
	_ = b.bar.Set(p.Done) // a bar that cannot be drawn stops no work
}

// clear takes the bar off the screen, until the next update.
func (b *progressBar) clear() {
	if b.bar != nil {
		_ = b.bar.Clear()
		b.bar = nil
	}
}
