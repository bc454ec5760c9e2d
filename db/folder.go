package db

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"syscall"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/gofrs/flock"

	"example.com/simdb/db/internal/fuse"
)

const (
	markerName = "SIMDB"
	draftName  = "SIMDB.new"
	backupName = "SIMDB.backup"
	lockName   = "LOCK"
	markerLine = "simdb format %d\n"
)

var pebbleFile = regexp.MustCompile(`^(\d+\.(log|sst)|(MANIFEST|OPTIONS)-\d+|marker\..+|.+\.dbtmp)$`)

// A folder is the place of a database.
type folder struct {
	fs   vfs.FS
	path string
	lock func(shared bool) (io.Closer, error)

	backup bool // what is being made is a copy, which must never pass for an empty database
}

// locate returns the folder at a path. Tests replace it to mount other disks.
var locate = func(path string) folder {
	f := folder{fs: vfs.Default, path: path}
	f.lock = func(shared bool) (io.Closer, error) { return lockFile(f.join(lockName), shared) }
	return f
}

// lockFile takes a lock that, unlike Pebble's, readers can share.
func lockFile(path string, shared bool) (io.Closer, error) {
	lock := flock.New(path, flock.SetPermissions(0o644))
	try, advice := lock.TryLock, "another program has it open, and writing needs it alone; close that first"
	if shared {
		try, advice = lock.TryRLock, "another program has it open for writing; close that first"
	}
	switch ok, err := try(); {
	case err != nil:
		return nil, classify(err)
	case !ok:
		return nil, fmt.Errorf("%w: %s", ErrLocked, advice)
	}
	return lock, nil
}

func (f folder) join(name string) string { return f.fs.PathJoin(f.path, name) }

// inspect reports whether the folder holds a database that this version reads,
// or else is free for a new one. It changes nothing.
func (f folder) inspect() (exists bool, err error) {
	switch info, err := f.fs.Stat(f.path); {
	case errors.Is(err, os.ErrNotExist):
		return false, nil
	case err != nil:
		return false, classify(err)
	case !info.IsDir():
		return false, fmt.Errorf("%w: it is a file, and a database is a folder", ErrNotDatabase)
	}
	names, err := f.fs.List(f.path)
	switch {
	case err != nil:
		return false, classify(err)
	case slices.Contains(names, markerName):
		return true, f.checkVersion()
	case slices.Contains(names, backupName) && !f.backup:
		return false, fmt.Errorf("%w: it is a backup that was never finished", ErrNotDatabase)
	case slices.Contains(names, draftName), slices.Contains(names, backupName), len(names) == 0, slices.Equal(names, []string{lockName}):
		return false, nil
	}
	return false, fmt.Errorf("%w: the folder holds other files; name a new or empty one", ErrNotDatabase)
}

func (f folder) checkVersion() error {
	marker, err := f.fs.Open(f.join(markerName))
	if err != nil {
		return classify(err)
	}
	defer marker.Close()
	line, err := io.ReadAll(io.LimitReader(marker, 100))
	if err != nil {
		return classify(err)
	}
	var version int
	if _, err := fmt.Sscanf(string(line), markerLine, &version); err != nil || version < 1 {
		return fmt.Errorf("%w: its file %s names no format", ErrNotDatabase, markerName)
	}
	if version > formatVersion {
		return fmt.Errorf("%w: it has format %d, and this version reads up to format %d", ErrNewerFormat, version, formatVersion)
	}
	return nil
}

// makeAll makes the folder and its parents, durably. The first one that is
// there already is synced too, since an interrupted attempt may have made it.
func (f folder) makeAll() error {
	path := f.fs.PathJoin(f.path) // without a trailing slash
	parent := folder{fs: f.fs, path: f.fs.PathDir(path)}
	switch _, err := f.fs.Stat(path); {
	case parent.path == path:
		return err
	case err == nil:
		err = parent.sync()
		if errors.Is(err, os.ErrPermission) || errors.Is(err, syscall.EINVAL) || errors.Is(err, syscall.EROFS) {
			return nil // a private or read-only parent, in which we made nothing
		}
		return err
	case !errors.Is(err, os.ErrNotExist):
		return err
	}
	if err := parent.makeAll(); err != nil {
		return err
	}
	if err := f.fs.MkdirAll(path, 0o755); err != nil {
		return err
	}
	return parent.sync()
}

// draft claims a free folder for a new database, and clears away what an
// interrupted attempt left there.
func (f folder) draft() error {
	names, err := f.fs.List(f.path)
	if err != nil {
		return err
	}
	for _, name := range names {
		if pebbleFile.MatchString(name) {
			if err := f.fs.Remove(f.join(name)); err != nil {
				return err
			}
		}
	}
	if err := f.sync(); err != nil {
		return err
	}
	marker, err := f.fs.Create(f.draftPath(), vfs.WriteCategoryUnspecified)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(marker, markerLine, formatVersion)
	return errors.Join(err, marker.Sync(), marker.Close(), f.sync())
}

func (f folder) draftPath() string {
	if f.backup {
		return f.join(backupName)
	}
	return f.join(draftName)
}

// publish turns a draft into a database.
func (f folder) publish() error {
	if err := f.fs.Rename(f.draftPath(), f.join(markerName)); err != nil {
		return err
	}
	return f.sync()
}

func (f folder) sync() error { return fuse.SyncDir(f.fs, f.path) }
