package store

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"

	"github.com/cockroachdb/pebble/v2"

	"example.com/simdb/internal/db/fuse"
)

// Open opens the store in a folder, and upgrades its format unless it is only
// to be read. It changes nothing in a folder that it refuses.
func Open(path string, opts Options) (*Store, error) {
	f, err := locate(path)
	if err != nil {
		return nil, err
	}
	version, err := f.inspect()
	switch {
	case err != nil:
	case version == 0 && (opts.ReadOnly || opts.MustExist):
		err = errNothingLoaded
	case version == 0:
		err = classify(f.makeAll())
	case !f.hasLock(): // taking it would add its file to a folder that may be refused
		if _, _, refusal := verify(f, version, opts); !f.hasLock() {
			err = refusal
		}
	}
	if err != nil {
		return nil, err
	}
	return withLock(f, opts, func(s *Store) error { return s.start(opts) })
}

func (s *Store) start(opts Options) error {
	switch {
	case s.format == 0 && (opts.ReadOnly || opts.MustExist):
		return errNothingLoaded
	case s.format == 0:
		return s.create(formatNewest, func(s *Store) error {
			b := s.NewBatch()
			b.meta.NextSerial = 1
			return b.Commit()
		})
	case opts.ReadOnly:
		return s.openToRead(opts)
	}
	return s.openToWrite(opts)
}

var errNothingLoaded = fmt.Errorf("%w: nothing has been loaded there", ErrNotDatabase)

// createCopy makes and closes a store, at a path that must be free for one.
func createCopy(path string, version format, fill func(*Store) error) error {
	errTaken := errors.New("there is a database there already")
	f, err := locate(path)
	if err != nil {
		return err
	}
	f.backup = true
	if existing, err := f.inspect(); existing != 0 || err != nil {
		return cmp.Or(err, errTaken)
	}
	if err := f.makeAll(); err != nil {
		return classify(err)
	}
	s, err := withLock(f, Options{}, func(s *Store) error {
		if s.format != 0 {
			return errTaken
		}
		return s.create(version, fill)
	})
	if err != nil {
		return err
	}
	return s.Close()
}

func newStore(f folder, version format, opts Options) *Store {
	s := &Store{folder: f, format: version, fuse: fuse.New(f.fs), readOnly: opts.ReadOnly}
	s.scheduler, s.log = s.fuse.Scheduler(), cmp.Or(opts.Logger, slog.New(slog.DiscardHandler))
	return s
}

// withLock locks a folder, learns its format now that nobody else can change
// it, and has start open the store.
func withLock(f folder, opts Options, start func(*Store) error) (_ *Store, err error) {
	s := newStore(f, 0, opts)
	if s.lock, err = f.lock(opts.ReadOnly); err != nil {
		return nil, err
	}
	if s.format, err = f.inspect(); err == nil {
		err = start(s)
	}
	if err != nil {
		_ = s.release() // the first error says more
		return nil, err
	}
	return s, nil
}

func (s *Store) openPebble(exists bool) (err error) {
	s.pebble, err = pebble.Open(s.folder.path, s.pebbleOptions(exists))
	return cmp.Or(s.failure(), classifyOpen(err))
}

// create starts a store in a free folder. That becomes a database only once
// what fill writes is durable.
func (s *Store) create(version format, fill func(*Store) error) (err error) {
	if err := s.folder.draft(version); err != nil {
		return classify(err)
	}
	if err := s.openPebble(false); err != nil {
		return err
	}
	if s.format = version; version >= formatNumbered {
		if s.highWater, err = createHighWater(s.folder, mark{}); err != nil {
			return classify(err)
		}
	}
	s.scheduler.Start()
	if err := fill(s); err != nil {
		return err
	}
	return classify(s.folder.publish(s.folder.draftName()))
}

// openToRead opens a store for reading. Every reason to refuse one is found here.
func (s *Store) openToRead(opts Options) (err error) {
	if err := s.openPebble(true); err != nil {
		return err
	}
	if err := s.verifyHistory(); err != nil {
		return err
	}
	if s.meta, err = readMeta(s.pebble); err != nil {
		return err
	}
	return opts.admit(s.meta.Settings)
}

func (o Options) admit(s Settings) error {
	if o.NormalForm != 0 && s.NormalForm > o.NormalForm || o.WLFormat != 0 && s.WLFormat > o.WLFormat {
		return fmt.Errorf("%w: it has molecule normal form %d and WL format %d, and this version has %d and %d",
			ErrNewerFormat, s.NormalForm, s.WLFormat, o.NormalForm, o.WLFormat)
	}
	return nil
}

// verify opens a store for reading and closes it again, and returns its header
// and the number of its last commit.
func verify(f folder, version format, opts Options) (Meta, uint64, error) {
	opts.ReadOnly = true
	s := newStore(f, version, opts)
	err := s.openToRead(opts)
	return s.meta, s.commits, cmp.Or(err, classify(s.release()))
}

// openToWrite opens a store for writing. Pebble then deletes the files that it has
// no use for, so the store must first have proved to be whole.
func (s *Store) openToWrite(opts Options) (err error) {
	if s.meta, s.commits, err = verify(s.folder, s.format, opts); err != nil {
		return err
	}
	if err := s.openPebble(true); err != nil { // which makes all that it recovers durable
		return err
	}
	if s.format >= formatNumbered {
		if s.highWater, err = openHighWater(s.folder, newMark(s.commits, s.meta)); err != nil {
			return classify(err)
		}
	}
	if err := s.upgrade(); err != nil {
		return err
	}
	s.scheduler.Start() // not sooner, since a compaction that met damage would fail the open
	return nil
}
