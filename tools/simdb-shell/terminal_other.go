//go:build !(linux || solaris || darwin || freebsd || netbsd || openbsd)

package main

import "os"

// disableSignalKeys leaves the terminal to the editor. A Ctrl-C that comes before
// the editor is ready is then a signal, which the prompt holds.
func disableSignalKeys(*os.File) error { return nil }
