// Package asmtest shows that a routine runs its assembly, which its results cannot,
// since they are those of its portable twin.
package asmtest

import (
	"runtime"
	"strings"
	"testing"
)

// MustFaultInAssembly makes a call that passes a nil pointer to a routine, and fails
// the test unless it is assembly that follows the pointer.
func MustFaultInAssembly(t *testing.T, call func()) {
	t.Helper()
	if file := faultingFile(call); !strings.HasSuffix(file, "_"+runtime.GOARCH+".s") {
		t.Errorf("the pointer was followed in %q, and not in assembly", file)
	}
}

func faultingFile(call func()) (file string) {
	defer func() {
		if recover() == nil {
			return
		}
		for depth := 1; ; depth++ {
			pc, name, _, ok := runtime.Caller(depth)
			if !ok || !strings.HasPrefix(runtime.FuncForPC(pc).Name(), "runtime.") {
				file = name
				return
			}
		}
	}()
	call()
	return ""
}
