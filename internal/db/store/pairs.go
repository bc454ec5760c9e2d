package store

// PutPair stores a pair of two different stored graphs, in place of any that
// they have, except that a computed pair never replaces a user's. It reports
// whether that changed anything.
func (b *Batch) PutPair(p Pair) bool {
	old := b.findPair(p.A, p.B)
	switch {
	case old == nil:
		b.meta.Pairs++
	case p.Computed && !old.Computed, p == Pair{p.A, p.B, old.Kind, old.Lower, old.Upper, old.Computed}:
		return false
	}
	b.notePair(p.A, p.B, &p)
	b.partners[p.A] = append(b.partners[p.A], p.B)
	b.partners[p.B] = append(b.partners[p.B], p.A)
	b.set(key(pairFamily, p.A, p.B), p.encode())
	b.set(key(pairFamily, p.B, p.A), nil)
	return true
}

// ClearPairs removes every pair.
func (b *Batch) ClearPairs() {
	b.meta.Pairs, b.cleared, b.pairs, b.partners = 0, true, nil, nil
	b.clear(key(pairFamily), key(pairFamily+1))
}

func (b *Batch) deletePair(x, y uint64) {
	if b.findPair(x, y) == nil {
		return
	}
	b.meta.Pairs--
	b.notePair(x, y, nil)
	b.delete(key(pairFamily, x, y))
	b.delete(key(pairFamily, y, x))
}

func (b *Batch) notePair(x, y uint64, p *Pair) {
	if b.pairs == nil {
		b.pairs, b.partners = make(map[[2]uint64]*Pair), make(map[uint64][]uint64)
	}
	b.pairs[[2]uint64{min(x, y), max(x, y)}] = p
}

func (b *Batch) findPair(x, y uint64) *Pair {
	p, known := b.pairs[[2]uint64{min(x, y), max(x, y)}]
	if known || b.cleared || b.store.meta.Pairs == 0 {
		return p
	}
	for _, pair := range [...]Pair{{A: x, B: y}, {A: y, B: x}} {
		value, found := b.lookUp(key(pairFamily, pair.A, pair.B))
		if !found {
			break
		}
		if len(value) > 0 {
			b.keep(pair.decode(value))
			return &pair
		}
	}
	return nil
}

func (b *Batch) deletePairsOf(serial uint64) {
	if b.meta.Pairs == 0 {
		return
	}
	for _, partner := range b.partners[serial] {
		b.deletePair(serial, partner)
	}
	b.keep(scan(b.store.pebble, key(pairFamily, serial), key(pairFamily, serial+1), func(k, _ []byte) error {
		b.deletePair(serial, lastNumber(k))
		return nil
	}))
}
