// Package bitset has a dense set of small numbers, such as serial numbers. It
// imports no other package of simdb.
package bitset

import (
	"iter"
	"math/bits"
	"slices"
)

// A Set holds n if bit n%64 of its word n/64 is set. A nil Set is empty, and
// grows as needed.
type Set []uint64

// New returns an empty set with room for the numbers below n. It is never nil.
func New(n uint64) Set { return make(Set, (n+63)/64) }

// Has reports whether n is in s.
func (s Set) Has(n uint64) bool { return n/64 < uint64(len(s)) && s[n/64]>>(n%64)&1 != 0 }

// Add puts n into s.
func (s *Set) Add(n uint64) {
	if missing := int(n/64) + 1 - len(*s); missing > 0 {
		*s = append(*s, make(Set, missing)...)
	}
	(*s)[n/64] |= 1 << (n % 64)
}

// Remove takes n out of s.
func (s Set) Remove(n uint64) {
	if n/64 < uint64(len(s)) {
		s[n/64] &^= 1 << (n % 64)
	}
}

// AndNot takes the members of other out of s.
func (s Set) AndNot(other Set) {
	for i := range min(len(s), len(other)) {
		s[i] &^= other[i]
	}
}

// Clone returns a copy of s, which is nil only if s is.
func (s Set) Clone() Set { return slices.Clone(s) }

// Count returns the number of members.
func (s Set) Count() (n int) {
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

// CountBelow returns the number of members that are less than n.
func (s Set) CountBelow(n uint64) int {
	if n/64 >= uint64(len(s)) {
		return s.Count()
	}
	return s[:n/64].Count() + bits.OnesCount64(s[n/64]&(1<<(n%64)-1))
}

// All yields the members, rising. The loop may remove the one that it is given.
func (s Set) All() iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(uint64(64*i + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}
