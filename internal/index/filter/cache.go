package filter

import (
	"slices"
	"sync"

	"example.com/simdb/internal/base/bitset"
)

// A Cache keeps the results of the last few conditions on one snapshot, for the
// next page or query. Each takes a bit for each serial number. The zero Cache is
// empty, and it is safe for concurrent use.
type Cache struct {
	mu      sync.Mutex
	results []result // the least recently used first
}

type result struct {
	key string
	met bitset.Set
}

const cachedResults = 4

// Get returns a copy of the set that is kept under key, or else of what compute returns.
func (c *Cache) Get(key string, compute func() (bitset.Set, error)) (met bitset.Set, err error) {
	hasKey := func(r result) bool { return r.key == key }
	c.mu.Lock()
	if i := slices.IndexFunc(c.results, hasKey); i >= 0 {
		met = c.results[i].met
	}
	c.mu.Unlock()
	if met == nil {
		if met, err = compute(); err != nil {
			return nil, err
		}
	}
	c.mu.Lock()
	if c.results = append(slices.DeleteFunc(c.results, hasKey), result{key, met}); len(c.results) > cachedResults {
		c.results = slices.Delete(c.results, 0, 1)
	}
	c.mu.Unlock()
	return slices.Clone(met), nil
}
