package segment

import (
	"sync"
	"sync/atomic"
)

// A Cache limits the memory of the pages that readers keep, by the CLOCK
// algorithm (Corbató, 1968). A page hangs from the block or the group that it belongs to,
// so a hit takes no lock and no look-up. One that is evicted while a search uses
// it is freed when the search ends.
type Cache struct {
	mu       sync.Mutex
	capacity int64
	size     int64
	queue    []resident // the hand is at its start
}

type resident struct {
	slot interface{ evict() bool }
	size int
}

// NewCache returns a cache of so many bytes.
func NewCache(capacity int64) *Cache { return &Cache{capacity: capacity} }

// Grow raises the capacity to so many bytes, unless it is above that.
func (c *Cache) Grow(capacity int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.capacity = max(c.capacity, capacity)
}

// Size returns the bytes of the pages that are in the cache.
func (c *Cache) Size() int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.size
}

func (c *Cache) admit(slot interface{ evict() bool }, size int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.queue, c.size = append(c.queue, resident{slot, size}), c.size+int64(size)
	for c.size > c.capacity {
		first := c.queue[0]
		c.queue[0], c.queue = resident{}, c.queue[1:]
		if first.slot.evict() {
			c.size -= int64(first.size)
		} else {
			c.queue = append(c.queue, first)
		}
	}
}

// A page is one in memory.
type page interface {
	// overhead returns about how many bytes it takes beyond its stored form.
	overhead() int
}

// A slot holds a page while that is in the cache.
type slot[P page] struct {
	page atomic.Pointer[P]
	used atomic.Bool // since the hand last passed
}

func (s *slot[P]) get() *P {
	p := s.page.Load()
	if p != nil && !s.used.Load() {
		s.used.Store(true)
	}
	return p
}

// evict empties the slot, unless it has been used since the last call.
func (s *slot[P]) evict() bool {
	if s.used.Swap(false) {
		return false
	}
	s.page.Store(nil)
	return true
}
