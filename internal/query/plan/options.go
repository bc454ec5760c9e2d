package plan

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/simdb/encoder"
	"example.com/simdb/graph"
	"example.com/simdb/internal/index/scan"
)

// A Mode chooses the stages of a search. Package simdb describes them.
type Mode string

// The modes, from the quickest to the surest.
const (
	WL      Mode = "wl"
	Fast    Mode = "fast"
	Refined Mode = "refined"
	Exact   Mode = "exact"
)

// ErrNoModel is returned by work that needs a trained model when there is none.
var ErrNoModel = errors.New("no model has been trained")

// Options describe a search. The zero value asks for the ten nearest graphs.
type Options struct {
	Mode   Mode     // by default Refined, or Fast if the model learned a similarity that is not edit distance
	K      int      // the most hits: by default 10, or with Within no limit
	Within *float64 // their greatest distance, unless it is nil
	Effort float64  // scales the candidates and the solver's budget; by default 1

	scan.Selection     // of the rows that may be hits
	Workers        int // the goroutines that the search may use; the hits do not depend on it

	// Shards, unless it is nil, have the rows in place of the index. The mode must be Refined, and
	// fewer than K hits say nothing of what else lies within a radius.
	Shards *Shards

	// Study has a student with a calibration, if only a prior one, try all that the limits
	// of a refined search allow, and report the cases to fit a better one to.
	Study bool
}

const maxEffort = 10000

// An OptionError names the field of [Options] that is wrong.
type OptionError struct {
	Option string
	Err    error
}

func (e *OptionError) Error() string { return e.Err.Error() }
func (e *OptionError) Unwrap() error { return e.Err }

// Complete checks the options of a search with a model, which may be nil, and fills in the defaults.
func (o *Options) Complete(model *encoder.Model) error {
	if o.Mode == "" {
		o.Mode = Refined
		if model != nil && !estimatesDistance(model) && o.Within == nil {
			o.Mode = Fast
		}
	}
	switch {
	case !slices.Contains([]Mode{WL, Fast, Refined, Exact}, o.Mode):
		return &OptionError{"Mode", fmt.Errorf("unknown mode %q: use wl, fast, refined or exact", o.Mode)}
	case o.K < 0:
		return &OptionError{"K", fmt.Errorf("k is %d: ask for at least 1 hit", o.K)}
	case !(o.Effort >= 0 && o.Effort <= maxEffort):
		return &OptionError{"Effort", fmt.Errorf("the effort is %g: it must be above 0 and at most %d", o.Effort, maxEffort)}
	case o.Within != nil && !(*o.Within >= 0):
		return &OptionError{"Within", fmt.Errorf("the distance %g is negative", *o.Within)}
	case o.Mode == Fast && model == nil:
		return &OptionError{"Mode", fmt.Errorf("%w: run train before a fast search, or for molecules `model builtin`, or use another mode", ErrNoModel)}
	case o.Within != nil && (o.Mode == WL || o.Mode == Fast && !estimatesDistance(model)):
		return &OptionError{"Within", fmt.Errorf("a %s search has no distances to limit here: use refined or exact", o.Mode)}
	}
	if o.K == 0 {
		o.K = 10
		if o.Within != nil {
			o.K = math.MaxInt32
		}
	}
	o.Effort, o.Workers = cmp.Or(o.Effort, 1), max(o.Workers, 1)
	return nil
}

func estimatesDistance(model *encoder.Model) bool {
	return model != nil && model.Kind() == graph.Distance
}
