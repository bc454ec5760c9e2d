package subgraph

import (
	"context"
	"errors"
	"math"

	"example.com/simdb/internal/base/parallel"
	"example.com/simdb/internal/graph/detail"
	"example.com/simdb/internal/graph/molecule"
)

// A Matcher tries patterns on one graph at a time. It is the working memory of one goroutine.
type Matcher struct {
	packed, details string
	depict          func() (*molecule.Depiction, error)
	forms           [2]target // the graph, and the normal form if that is another
	target          *target

	frames []*frame // by the depth of recursion
	depth  int
	memo   []int8 // of each recursive pattern at each node: 1 if it matches, -1 if not

	ctx  context.Context
	err  error
	work struct{ done, poll, limit int } // steps: so far, when the context is next asked, and when the search gives up
}

// A frame is the search for one pattern.
type frame struct {
	pattern *Pattern
	steps   []step
	image   []int32 // of each atom that is placed
	used    []bool  // of each node; all false between searches
}

const stepsAtATime = 1 << 14

// Load sets the graph: its packed form, its details, and what gives its stereo, or
// nil if it is no molecule. That is called only if a match depends on it.
func (m *Matcher) Load(packed, details string, depict func() (*molecule.Depiction, error)) {
	m.packed, m.details, m.depict = packed, details, depict
	m.forms[0].ready, m.forms[1].ready = false, false
}

// ErrOverrun says that a match would take more steps than it was allowed.
var ErrOverrun = errors.New("the pattern has used up its steps")

// Match reports whether the graph contains a pattern. It ends soon after ctx does.
func (m *Matcher) Match(ctx context.Context, p *Pattern) (bool, error) {
	return m.MatchWithin(ctx, p, new(Unlimited))
}

// Unlimited is more steps than any search lives to take.
const Unlimited = math.MaxInt / 2

// MatchWithin is Match that takes its steps from an allowance, and fails with [ErrOverrun] if that is too small.
func (m *Matcher) MatchWithin(ctx context.Context, p *Pattern, allowance *int) (bool, error) {
	packed := m.packed
	if m.target = &m.forms[0]; p.Normal {
		if normal := detail.Normal(m.details); normal != "" {
			m.target, packed = &m.forms[1], normal
		}
	}
	t := m.target
	if !t.ready {
		if err := t.set(packed, m.details); err != nil {
			return false, err
		}
	}
	if len(p.Atoms) > len(t.traits) || len(p.Bonds) > len(t.graph.Edges) {
		return false, nil
	}
	if m.ctx, m.err = ctx, nil; p.memos > 0 {
		m.memo = zeroed(m.memo, p.memos*len(t.traits))
	}
	m.work.done, m.work.poll, m.work.limit = 0, min(m.work.poll-m.work.done, *allowance), *allowance
	start := p.start
	if start < 0 {
		start = m.rarest(p)
	}
	found := start >= 0 && m.extend(m.frame(p, start), 0)
	if *allowance -= m.work.done; m.err != nil {
		t.ready = false // its rings may be half counted
		return false, m.err
	}
	return found, nil
}

// Mapping returns the node on which each node of the query landed in the last match, or Hydrogen.
func (m *Matcher) Mapping() []int {
	f := m.frames[0]
	mapping := make([]int, len(f.pattern.Nodes))
	for i, v := range f.pattern.Nodes {
		if mapping[i] = v; v != Hydrogen {
			mapping[i] = int(f.image[v])
		}
	}
	return mapping
}

// rarest returns the atom with the fewest places in the target, or -1 if one has none.
func (m *Matcher) rarest(p *Pattern) (start int) {
	fewest := math.MaxInt
	for v, allowed := range p.allowed {
		places := 0
		for node := 0; node < len(m.target.traits) && places < fewest; node++ {
			if m.target.traits[node]&^allowed == 0 && (p.rest[v] == nil || m.meets(p.rest[v], int32(node), 0)) {
				places++
			}
		}
		if places == 0 || m.spend(len(m.target.traits)) {
			return -1
		} else if places < fewest {
			start, fewest = v, places
		}
	}
	return start
}

func (m *Matcher) frame(p *Pattern, start int) *frame {
	if m.depth == len(m.frames) {
		m.frames = append(m.frames, new(frame))
	}
	f := m.frames[m.depth]
	if f.pattern, f.steps = p, p.order(start); len(f.image) < len(p.Atoms) {
		f.image = make([]int32, len(p.Atoms))
	}
	if n := len(m.target.traits); len(f.used) < n {
		f.used = make([]bool, 2*n)
	}
	return f
}

// spend reports whether the search has failed. Every step then succeeds, so that it unwinds.
func (m *Matcher) spend(work int) bool {
	m.work.done += work
	return m.work.done > m.work.poll && m.poll()
}

func (m *Matcher) poll() bool {
	if m.err != nil || parallel.Ended(m.ctx) {
		return m.fail(m.ctx.Err())
	} else if m.work.done > m.work.limit {
		return m.fail(ErrOverrun)
	}
	m.work.poll = min(m.work.done+stepsAtATime, m.work.limit)
	return false
}

func (m *Matcher) fail(err error) bool {
	if m.work.poll = -1; m.err == nil {
		m.err = err
	}
	return true
}

// extend reports whether the atoms from a step on can be placed.
func (m *Matcher) extend(f *frame, i int) bool {
	if i == len(f.steps) {
		return !f.pattern.Stereo || m.agrees(f)
	}
	t, s := m.target, &f.steps[i]
	if s.loose {
		if m.spend(len(t.traits)) {
			return true
		}
		for v, traits := range t.traits {
			if traits&s.forbidden == 0 && !f.used[v] && m.place(f, i, int32(v), s.links) {
				return true
			}
		}
		return false
	}
	l := &s.links[0]
	arcs := t.arcsOf(f.image[l.from])
	if m.spend(len(arcs)) {
		return true
	}
	for _, a := range arcs {
		if a.order&l.orders != 0 && t.traits[a.to]&s.forbidden == 0 && !f.used[a.to] &&
			(l.rest == nil || t.carries(a, l.rest)) && m.place(f, i, a.to, s.links[1:]) {
			return true
		}
	}
	return false
}

// place puts the atom of a step on a node that has its traits, and goes on if all else holds.
func (m *Matcher) place(f *frame, i int, v int32, links []link) bool {
	t, s := m.target, &f.steps[i]
	f.image[s.atom] = v
	for j := range links {
		if l := &links[j]; !t.joined(f.image[l.from], v, l) {
			return false
		}
	}
	if s.rest != nil && !m.meets(s.rest, v, 0) {
		return false
	}
	for j := 0; s.part != 0 && j < i; j++ {
		if other := &f.steps[j]; other.part != 0 && (other.part == s.part) != (t.component(f.image[other.atom]) == t.component(v)) {
			return false
		}
	}
	f.used[v] = true
	found := m.extend(f, i+1)
	f.used[v] = false
	return found
}

// meets reports whether a node, whose ligands wind in one of some ways, meets a condition.
func (m *Matcher) meets(e *Expr, v int32, winding int) bool {
	switch e.Op {
	case And, Or:
		for _, arg := range e.Args {
			if m.meets(arg, v, winding) == (e.Op == Or) {
				return e.Op == Or
			}
		}
		return e.Op == And
	case Not:
		return !m.meets(e.Args[0], v, winding)
	case Label:
		return m.target.graph.NodeLabels[m.target.graph.Nodes[v]] == e.Text
	case Winding:
		return winding&e.Low != 0
	case Recursive:
		return m.target.traits[v]&^e.Pattern.allowed[0] == 0 && m.startsAt(e.Pattern, v)
	}
	value := m.property(e.Op, v)
	return e.Low <= value && value <= e.High
}

// startsAt reports whether a recursive pattern matches with its first atom on a node.
func (m *Matcher) startsAt(p *Pattern, v int32) bool {
	known := &m.memo[(p.Memo-1)*len(m.target.traits)+int(v)]
	if *known == 0 {
		m.depth++
		if *known = -1; m.place(m.frame(p, 0), 0, v, nil) {
			*known = 1
		}
		m.depth--
	}
	return *known > 0
}

func (m *Matcher) property(op Op, v int32) int {
	t, a := m.target, &m.target.Atoms[v]
	switch op {
	case Element:
		return int(a.Element)
	case Aromatic:
		if a.Aromatic() {
			return 1
		}
		return 0
	case Degree:
		return len(t.arcsOf(v))
	case Hydrogens:
		return int(a.Hydrogens)
	case Connectivity:
		return len(t.arcsOf(v)) + int(a.Hydrogens)
	case Valence:
		return a.Valence()
	case Charge:
		return int(a.Charge)
	case Isotope:
		return int(a.Isotope)
	case Deuterium:
		return int(a.Deuterium)
	case Tritium:
		return int(a.Tritium)
	case RingBonds:
		return t.ringBonds(v)
	}
	count, least := t.smallestRings(v, m)
	if op == Rings {
		return count
	}
	return least
}
