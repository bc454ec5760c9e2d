package segment

import (
	"errors"
	"math"
)

// ErrMalformed says that a page is missing, or is not what it should be.
var ErrMalformed = errors.New("a page of the indexes is missing or malformed")

// A Source holds the pages of segments.
type Source interface {
	// Page passes a page to use, which must not keep it, and reports whether there is one.
	Page(segment, number uint64, use func(page []byte) error) (found bool, err error)
}

// A kind of page.
type kind uint64

const (
	keysPage kind = iota
	graphsPage
	embeddingsPage
	directoryPage
	boxesPage
	detailsPage
	fingerprintsPage
	summariesPage
)

// An address names a block, a group or a root.
type address struct {
	segment      uint64
	group, block uint32
}

const rootGroup = math.MaxUint32

// number returns that of a page. Pages are written in rising order.
func (a address) number(k kind) uint64 { return uint64(a.group)<<32 | uint64(k)<<24 | uint64(a.block) }

// A Reader reads pages, and keeps them in its cache unless that is nil. It is
// safe for concurrent use if its source is.
type Reader struct {
	Source Source
	Cache  *Cache
}

// load returns the page in a slot, which it first reads and decodes if need be.
func load[P page](r Reader, s *slot[P], at address, k kind, decode func([]byte) (*P, bool)) (*P, error) {
	if p := s.get(); p != nil {
		return p, nil
	}
	var p *P
	var size int
	sound := false
	_, err := r.Source.Page(at.segment, at.number(k), func(data []byte) error {
		p, sound = decode(data)
		size = len(data)
		return nil
	})
	if err == nil && !sound {
		err = ErrMalformed
	}
	if err != nil {
		return nil, err
	}
	if r.Cache != nil && s.page.CompareAndSwap(nil, p) {
		r.Cache.admit(s, size+(*p).overhead())
	}
	return p, nil
}
