//go:build !purego

package vec

import "unsafe"

//go:noescape
func prefetch(start unsafe.Pointer, bytes int)
