package store_test

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"example.com/simdb"
	"example.com/simdb/internal/db/store"
)

func TestUnknownFreeSpaceDoesNoHarm(t *testing.T) {
	w := newWorld()
	db := open(t, store.Mount(t, errorfs.Wrap(vfs.NewMem(), errorfs.InjectorFunc(func(op errorfs.Op) error {
		if op.Kind == errorfs.OpGetDiskUsage {
			return syscall.EIO
		}
		return nil
	}))))
	must(t, db.Put(t.Context(), w.add()))
	must(t, db.Close())
}

func TestRelativePathsSurviveChdir(t *testing.T) {
	home, elsewhere, w := t.TempDir(), t.TempDir(), newWorld()
	models() // are read by a relative path
	t.Chdir(home)
	db := open(t, "db")
	t.Chdir(elsewhere)
	must(t, db.Put(t.Context(), w.add()))
	must(t, db.Backup(t.Context(), "backup"))
	must(t, db.Close())
	_, err := simdb.Salvage(t.Context(), "backup", "saved", &simdb.SalvageOptions{Progress: func(simdb.Progress) { t.Chdir(home) }})
	must(t, err)
	for _, path := range []string{filepath.Join(home, "db"), filepath.Join(elsewhere, "backup"), filepath.Join(elsewhere, "saved")} {
		verify(t, readOnly(t, path), w)
	}
}

func TestSalvageRefuses(t *testing.T) {
	from, to := t.TempDir(), filepath.Join(t.TempDir(), "saved")
	if _, err := simdb.Salvage(t.Context(), from, to, nil); !errors.Is(err, simdb.ErrNotDatabase) {
		t.Errorf("an empty folder: got %v", err)
	}
	db := open(t, from)
	if _, err := simdb.Salvage(t.Context(), from, to, nil); !errors.Is(err, simdb.ErrLocked) {
		t.Errorf("a database that is being written: got %v", err)
	}
	must(t, db.Close())
	inside, taken := filepath.Join(from, "a", "b"), t.TempDir()
	must(t, open(t, taken).Close())
	for _, bad := range []string{"", from, inside, taken} {
		if _, err := simdb.Salvage(t.Context(), from, bad, nil); err == nil {
			t.Errorf("a salvage went to %q", bad)
		}
	}
	for _, path := range []string{to, filepath.Dir(inside)} {
		if _, err := os.Stat(path); err == nil {
			t.Errorf("%s was made", path)
		}
	}
}
