//go:build linux || solaris || darwin || freebsd || netbsd || openbsd

package main

import (
	"os"

	"golang.org/x/sys/unix"
)

// disableSignalKeys makes a terminal pass on Ctrl-C as a key.
func disableSignalKeys(terminal *os.File) error {
	mode, err := unix.IoctlGetTermios(int(terminal.Fd()), getTermios)
	if err != nil {
		return err
	}
	mode.Lflag &^= unix.ISIG
	return unix.IoctlSetTermios(int(terminal.Fd()), setTermios, mode)
}
