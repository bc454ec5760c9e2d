package store

import (
	"bytes"
	"errors"
	"math/rand"
	"reflect"
	"testing"
	"testing/quick"
)

func TestEverySettingIsStored(t *testing.T) {
	err := quick.Check(func(want Meta) bool {
		var got Meta
		return got.decode(want.encode()) == nil && reflect.DeepEqual(got, want)
	}, &quick.Config{Rand: rand.New(rand.NewSource(1))})
	if err != nil {
		t.Error(err)
	}
}

func TestHeaderOfFormat1(t *testing.T) {
	var got Meta
	err := got.decode([]byte("\x9c\x01\x02\x03\x04\x05\x06\xc3\x07\x08\xa1n\xa1e\xc3"))
	want := Meta{1, 2, 3, 4, 5, 6, true, Settings{NormalForm: 7, WLFormat: 8, NodeLabel: "n", EdgeLabel: "e", AsDrawn: true}, false}
	if err != nil || got != want {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestUnknownSettingIsANewerFormat(t *testing.T) {
	header := (&Meta{Settings: Settings{Parent: true}}).encode()
	if err := new(Meta).decode(bytes.Replace(header, []byte("parent"), []byte("future"), 1)); !errors.Is(err, ErrNewerFormat) {
		t.Errorf("got %v", err)
	}
}
