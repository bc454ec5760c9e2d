package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.com/simdb/internal/db/scavenge"
)

// A SalvageReport has the fields of simdb.SalvageReport, which explains them.
type SalvageReport struct {
	Graphs, Pairs           int
	Model                   bool
	LostGraphs, LostPairs   int
	LostIDs                 []string
	LostCommits             int
	LostModel, LostSettings bool
	Doubtful                []string
	DoubtfulPairs           int
	Problems                []string
}

// An Embedder computes the embeddings of salvaged records.
type Embedder interface {
	// UseModel is given the stored model, if there is one, before any records.
	// It returns [ErrCorrupt] if the model is damaged, to go on without one.
	UseModel(model []byte) error
	// Embed returns the embedding of each record.
	Embed(ctx context.Context, records []Stored) ([][]byte, error)
}

// Salvage copies what can be read of the store at from into a new one at to,
// which must be absent or an empty folder. It reads the files themselves, and so
// works where Open does not. It changes nothing at from.
func Salvage(ctx context.Context, from, to string, opts Options, embedder Embedder) (*SalvageReport, error) {
	f, err := locate(from)
	if err != nil {
		return nil, err
	}
	if f.hasLock() {
		lock, err := f.lock(true)
		if err != nil {
			return nil, err
		}
		defer lock.Close()
	}
	s := &salvager{ctx: ctx, opts: opts, embedder: embedder}
	if err := s.open(f); err != nil {
		return nil, err
	}
	defer s.files.Close()
	for _, step := range []func() error{s.readHistory, s.readHeader, s.readIDs} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	if err := createCopy(to, formatNewest, s.fill); err != nil {
		return nil, err
	}
	return &s.SalvageReport, nil
}

// A salvager is one run of Salvage.
type salvager struct {
	SalvageReport
	ctx      context.Context
	opts     Options
	embedder Embedder

	files   *scavenge.Folder
	sound   bool  // the store opens
	reached *mark // the high-water mark, if it can be read
	header  Meta  // the latest that can be read
	final   mark  // what it held in the end, as far as that is known
	counted bool  // and whether it is
	ids     map[string]*idEntry
	saved   map[uint64]string // ids, by serial number

	batch *Batch // of the copy
}

func (s *salvager) problem(format string, args ...any) {
	s.Problems = append(s.Problems, fmt.Sprintf(format, args...))
}

func (s *salvager) open(f folder) error {
	version, err := f.inspect()
	switch {
	case errors.Is(err, ErrCorrupt):
		s.problem("the file %s is damaged or missing", markerName)
	case err != nil:
		return err
	case version == 0:
		return errNothingLoaded
	}
	if version != formatFirst {
		if m, err := readHighWater(f); err == nil {
			s.reached = &m
		} else if version != 0 {
			s.problem("the file %s is damaged or missing, so a loss of the last commits would not show", highWaterName)
		}
	}
	if version != 0 {
		_, _, err := verify(f, version, s.opts)
		if errors.Is(err, ErrNewerFormat) {
			return err
		}
		if s.sound = err == nil; !s.sound {
			s.problem("it does not open: %s", withoutAdvice(err))
		}
	}
	manifest := scavenge.ReadManifest(f.path, newStore(f, version, s.opts).pebbleOptions(true))
	if s.files, err = scavenge.Read(s.ctx, f.fs, f.path, manifest, s.sound); err != nil {
		return cmp.Or(s.ctx.Err(), classify(err))
	}
	s.Problems = append(s.Problems, s.files.Problems...)
	return nil
}

// each passes the newest version of every key of a family to use.
func (s *salvager) each(family byte, use func(scavenge.Version) error) error {
	c := s.files.Scan(key(family), key(family+1))
	for v := range c.All {
		if err := cmp.Or(s.ctx.Err(), use(v)); err != nil {
			return err
		}
	}
	return classify(c.Err())
}

// readHistory finds the commits that are lost whole, from the keys that
// commit.go describes. Any of them may have changed anything older.
func (s *salvager) readHistory() error {
	if s.sound && s.reached != nil {
		return nil
	}
	var last scavenge.Version // the latest commit key
	lost := slices.Clone(s.files.LogHoles)
	err := s.each(metaFamily, func(v scavenge.Version) error {
		if !isCommitKey(v.Key) {
			return nil
		}
		// A key that no commit has deleted is followed by the deletion of one that none set.
		before, n := lastNumber(last.Key), lastNumber(v.Key)
		undeleted := before > 0 && !last.Deleted && !last.Doubted
		noOrigin := last.Key == nil && n > 0 && !s.files.Doubted(commitKey(0), 0)
		if undeleted || noOrigin {
			s.LostCommits, lost = s.LostCommits+int(n-before), append(lost, v.Seq)
		}
		last = v
		return nil
	})
	s.LostCommits = max(s.LostCommits, len(s.files.LogHoles))
	switch n := lastNumber(last.Key); {
	case s.reached == nil && s.files.TornLog:
		s.LostCommits, lost = s.LostCommits+1, append(lost, scavenge.Latest)
	case s.reached != nil && n < s.reached.commit && (s.files.TornLog || !s.files.Doubted(commitKey(s.reached.commit), last.Seq)):
		s.LostCommits, lost = s.LostCommits+int(s.reached.commit-n), append(lost, scavenge.Latest)
	}
	for _, seq := range lost {
		s.files.DoubtBefore(seq)
	}
	return err
}

func (s *salvager) readHeader() error {
	c := s.files.Scan(key(metaFamily), commitKey(0))
	v, _ := c.Next()
	err := s.header.decode(v.Value)
	if errors.Is(err, ErrCorrupt) {
		s.header, s.LostSettings, err = Meta{}, true, nil
		s.problem("the header cannot be read, so the label options are not known")
	}
	s.final, s.counted = newMark(0, s.header), !v.Doubted && !s.LostSettings
	if !s.counted && s.reached != nil {
		s.final, s.counted = *s.reached, true
	}
	return cmp.Or(classify(c.Err()), err, s.opts.admit(s.header.Settings))
}

// fill writes the copy. Records keep their serial numbers.
func (s *salvager) fill(to *Store) error {
	s.batch = to.NewBatch()
	defer func() { s.batch.Close() }()
	s.batch.meta.Settings, s.batch.meta.OwnPairs = s.header.Settings, s.header.OwnPairs
	s.batch.meta.NextSerial = 1
	s.batch.SetManifest(Manifest{})
	for _, step := range []func() error{s.copyModel, s.copyRecords, s.copyPairs} {
		if err := step(); err != nil {
			return err
		}
	}
	m := &s.batch.meta
	if m.Graphs > 0 && m.Settings.WLFormat == 0 {
		m.Settings.NormalForm, m.Settings.WLFormat = s.opts.NormalForm, s.opts.WLFormat
	}
	s.Graphs, s.Pairs = m.Graphs, m.Pairs
	s.countLosses()
	if err := s.ctx.Err(); err != nil {
		return err
	}
	return s.batch.Commit()
}

// commitIfFull keeps the batches of the copy small.
func (s *salvager) commitIfFull() error {
	if s.batch.Err() != nil || s.batch.pebble.Len() < copyBatchBytes {
		return s.batch.Err()
	}
	err := s.batch.Commit()
	s.batch = s.batch.store.NewBatch()
	return err
}

func (s *salvager) copyModel() error {
	var model []byte
	doubted := false
	err := s.each(modelFamily, func(v scavenge.Version) error {
		if !v.Deleted {
			model, doubted = append(model, v.Value...), doubted || v.Doubted
		}
		return nil
	})
	if err != nil || model == nil && s.final.generation == 0 {
		return err
	}
	if err := s.embedder.UseModel(model); errors.Is(err, ErrCorrupt) {
		s.LostModel = true
		s.problem("the model cannot be read; train or import another")
		return nil
	} else if err != nil {
		return err
	}
	if s.LostModel = doubted && (!s.counted || s.final.generation != s.header.Generation); s.LostModel {
		s.problem("the model may have been replaced by a write that was lost")
	}
	var heldOut []uint64
	err = s.each(heldOutFamily, func(v scavenge.Version) error {
		if !v.Deleted {
			heldOut = append(heldOut, lastNumber(v.Key))
		}
		return nil
	})
	s.Model, s.batch.meta.Generation = true, max(s.final.generation, 1)-1
	s.batch.SwitchModel(model, heldOut)
	return err
}

func (s *salvager) copyPairs() error {
	return s.each(pairFamily, func(v scavenge.Version) error {
		p := pairOfKey(v.Key)
		if v.Deleted || s.saved[p.A] == "" || s.saved[p.B] == "" || p.decode(v.Value) != nil {
			return nil
		}
		if s.batch.PutPair(p); v.Doubted {
			s.DoubtfulPairs++
		}
		return s.commitIfFull()
	})
}

// countLosses compares the copy with the best account of the original.
func (s *salvager) countLosses() {
	graphs, pairs := s.final.graphs, s.final.pairs
	if !s.counted {
		graphs, pairs = s.Graphs, s.Pairs
		s.problem("how many graphs and pairs it had is not known")
	}
	for id, e := range s.ids {
		switch {
		case e.fate == doubtful:
			s.Doubtful = append(s.Doubtful, id)
		case e.fate == unseen && e.Serial != 0:
			s.LostIDs = append(s.LostIDs, id)
		}
	}
	if surplus := s.Graphs - graphs; surplus > len(s.Doubtful) {
		s.problem("%d of the records had been deleted, and which is not known", surplus)
		s.Doubtful = slices.AppendSeq(s.Doubtful[:0], maps.Values(s.saved))
	}
	if s.Pairs-pairs > s.DoubtfulPairs {
		s.DoubtfulPairs = s.Pairs
	}
	slices.Sort(s.Doubtful)
	slices.Sort(s.LostIDs)
	s.LostGraphs, s.LostPairs = max(graphs-s.Graphs, 0), max(pairs-s.Pairs, 0)
	if !s.counted || len(s.Doubtful) > 0 {
		s.LostGraphs = max(s.LostGraphs, len(s.LostIDs))
	}
}
