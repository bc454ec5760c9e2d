//go:build !linux

package main

import (
	"errors"
	"os"
)

func evict(*os.File) error { return errors.New("a cold cache needs Linux") }

func bytesRead(*os.ProcessState) float64 { return 0 }
