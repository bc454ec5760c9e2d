package main

import (
	"errors"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// evict drops one file from the system's cache.
func evict(f *os.File) error {
	return errors.Join(f.Sync(), unix.Fadvise(int(f.Fd()), 0, 0, unix.FADV_DONTNEED))
}

// bytesRead returns how much a process read from the disk.
func bytesRead(p *os.ProcessState) float64 {
	return 512 * float64(p.SysUsage().(*syscall.Rusage).Inblock)
}
