package contrast

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/simdb/internal/graph/colour"
	"example.com/simdb/internal/graph/fields"
)

const (
	maxClasses = 100
	// Whole numbers of no more than so many values are taken for classes.
	maxCodes = 10
)

// An Outcome is a field's values as classes.
type Outcome struct {
	Classes []string
	Sizes   []int

	// These have a place for each value that counts.
	Rows   []int32 // its place among those that were read
	Class  []uint8
	Values []float64 // nil unless there is a Split

	Split      *float64 // numbers above it are of the class "high", and the others "low"
	Missing    int      // the values that are blank
	NotNumbers int      // those that are text, among numbers
}

// ReadOutcome makes classes of some values. If more than half of them are numbers, and are not
// just a few codes, it splits them at the median. A split that is not nil takes the place of that,
// and asClasses makes each value a class. Its errors go on from the name of the field.
func ReadOutcome(values []string, asClasses bool, split *float64) (*Outcome, error) {
	o := new(Outcome)
	var ambiguous string
	for i, value := range values {
		if x, other, ok := fields.Readings(value); ok {
			if o.Rows, o.Values = append(o.Rows, int32(i)), append(o.Values, x); x != other {
				ambiguous = value
			}
		} else if strings.TrimSpace(value) == "" {
			o.Missing++
		} else {
			o.NotNumbers++
		}
	}
	switch {
	case o.Missing == len(values):
		return nil, errors.New("has no value in any of the graphs")
	case split != nil && o.Rows == nil:
		return nil, errors.New("has no numbers to split")
	case split == nil && (asClasses || o.NotNumbers >= len(o.Rows)):
		return o, o.byText(values)
	case ambiguous != "":
		return nil, fmt.Errorf("has the value %q, whose comma may be a decimal mark or may group thousands; store the numbers with a point", ambiguous)
	}
	return o, o.byNumber(split)
}

func (o *Outcome) byText(values []string) error {
	o.Rows, o.Values, o.NotNumbers = nil, nil, 0
	distinct := make(map[string]bool)
	for i, value := range values {
		if value = strings.TrimSpace(value); value != "" {
			o.Rows, distinct[value] = append(o.Rows, int32(i)), true
		}
	}
	switch n := len(distinct); {
	case n > 1 && n == len(o.Rows):
		return fmt.Errorf("has a different value in each of the %d graphs, so there are no classes to compare", n)
	case n > maxClasses:
		return fmt.Errorf("has %d different values, and at most %d classes can be compared; choose some with a filter", n, maxClasses)
	}
	o.Classes = slices.Sorted(maps.Keys(distinct))
	return o.classify(func(place int) int {
		class, _ := slices.BinarySearch(o.Classes, strings.TrimSpace(values[o.Rows[place]]))
		return class
	})
}

func (o *Outcome) byNumber(split *float64) error {
	values, sorted := o.Values, slices.Sorted(slices.Values(o.Values))
	if split == nil {
		codes := slices.Compact(slices.Clone(sorted))
		if len(codes) <= 2 || len(codes) <= maxCodes && 2*len(codes) <= len(values) && !slices.ContainsFunc(codes, fractional) {
			for _, code := range codes {
				o.Classes = append(o.Classes, strconv.FormatFloat(code, 'f', -1, 64))
			}
			o.Values = nil
			return o.classify(func(place int) int { return slices.Index(codes, values[place]) })
		}
		split = new(evenSplit(sorted))
	}
	if least, most := sorted[0], sorted[len(sorted)-1]; !(least <= *split && *split < most) {
		return fmt.Errorf("runs from %g to %g, so a split at %g leaves one class", least, most, *split)
	}
	o.Classes, o.Split = []string{"low", "high"}, new(*split)
	return o.classify(func(place int) int { return max(0, cmp.Compare(values[place], *split)) })
}

func fractional(x float64) bool { return x != math.Trunc(x) }

// evenSplit returns the median of sorted values that are not all one; or the value below
// it, if the halves are more even with those that tie at the median in the upper.
func evenSplit(sorted []float64) float64 {
	median := sorted[(len(sorted)-1)/2]
	below, _ := slices.BinarySearch(sorted, median)
	upTo, _ := slices.BinarySearch(sorted, math.Nextafter(median, math.Inf(1)))
	if below > len(sorted)-upTo {
		return sorted[below-1]
	}
	return median
}

func (o *Outcome) classify(classOf func(place int) int) error {
	if len(o.Classes) == 1 {
		return fmt.Errorf("has only the value %.100q, so there is nothing to tell apart", o.Classes[0])
	}
	o.Sizes = make([]int, len(o.Classes))
	for place := range o.Rows {
		class := classOf(place)
		o.Class = append(o.Class, uint8(class))
		o.Sizes[class]++
	}
	return nil
}

// Sample returns the outcome of about one row in n, chosen without regard to its class.
func (o *Outcome) Sample(n uint64) *Outcome {
	if n == 1 {
		return o
	}
	sample := *o
	sample.Rows, sample.Class, sample.Values, sample.Sizes = nil, nil, nil, make([]int, len(o.Sizes))
	for place, row := range o.Rows {
		if colour.Mix(uint64(place))%n != 0 {
			continue
		}
		sample.Rows, sample.Class = append(sample.Rows, row), append(sample.Class, o.Class[place])
		if sample.Sizes[o.Class[place]]++; o.Values != nil {
			sample.Values = append(sample.Values, o.Values[place])
		}
	}
	return &sample
}
