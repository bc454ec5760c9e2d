package measure

import (
	"errors"
	"os"
	"strings"
	"testing"
)

func TestChoose(t *testing.T) {
	experiments := []Experiment{{Name: "a", Group: "g"}, {Name: "b", Group: "g", Needs: "peer"}, {Name: "c", Needs: "python"}}
	for names, want := range map[string]string{
		"": "ac", "c a": "ac", "g": "a", "b": "b needs --peer", "d": `there is no experiment "d": see --help`,
	} {
		chosen, err := choose(experiments, strings.Fields(names), func(flag string) bool { return flag == "python" })
		got := ""
		for _, e := range chosen {
			got += e.Name
		}
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%q chose %q, want %q", names, got, want)
		}
	}
}

func TestAgainTakesResultsOnceAndKeepsTheRest(t *testing.T) {
	work, takes := t.TempDir(), 0
	take := func() (int, error) { takes++; return takes, nil }
	for i, run := range []struct {
		again        bool
		kept, result int
	}{{false, 1, 2}, {false, 1, 2}, {true, 1, 3}, {false, 1, 3}} {
		r := &Runner{Work: work, again: run.again}
		for range 2 {
			kept, err1 := Kept(r, "kept", take)
			result, err2 := Result(r, "result", take)
			if err := errors.Join(err1, err2); err != nil || kept != run.kept || result != run.result {
				t.Errorf("run %d got %d, %d and %v, want %+v", i, kept, result, err, run)
			}
		}
	}
}

func TestMadeNeverKeepsAnUnfinishedFile(t *testing.T) {
	r := &Runner{Work: t.TempDir()}
	write := func(text string, err error) func(string) error {
		return func(path string) error { return errors.Join(os.WriteFile(path, []byte(text), 0o644), err) }
	}
	if _, err := r.Made("file", write("half", os.ErrClosed)); !errors.Is(err, os.ErrClosed) {
		t.Fatalf("got the error %v", err)
	}
	for _, text := range []string{"first", "second"} {
		path, err := r.Made("file", write(text, nil))
		if got, _ := os.ReadFile(path); err != nil || string(got) != "first" {
			t.Errorf("got %q and %v, want the first whole file", got, err)
		}
	}
}
