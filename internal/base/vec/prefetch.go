package vec

import "unsafe"

// Prefetch asks the processor to start fetching s into its cache, or the first
// kilobyte of a longer slice. It changes nothing, and its portable twin is empty.
func Prefetch[T ~byte | ~uint32](s []T) {
	prefetch(unsafe.Pointer(unsafe.SliceData(s)), min(len(s)*int(unsafe.Sizeof(T(0))), 1024))
}

// PrefetchText is [Prefetch] for a string.
func PrefetchText(s string) { Prefetch(unsafe.Slice(unsafe.StringData(s), len(s))) }
