//go:build !amd64 || purego

package vec

func tuned() []kernelSet { return nil }
