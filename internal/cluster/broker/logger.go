package broker

import (
	"errors"
	"fmt"
	"maps"
	"strings"
	"sync"
	"time"
)

// A logger passes on what a server says. Its warnings are mostly of peers that come and go.
type logger struct {
	Options
	fatal chan error

	mu   sync.Mutex
	told map[string]time.Time // by the kind of error
}

func (l *logger) Tracef(string, ...any) {}
func (l *logger) Debugf(string, ...any) {}
func (l *logger) Noticef(format string, v ...any) {
	l.Logger.Debug("nats", "says", fmt.Sprintf(format, v...))
}
func (l *logger) Warnf(format string, v ...any) { l.Noticef(format, v...) }

// Errorf warns of each kind of error twice a minute at most, since a server tries a peer many times a second.
func (l *logger) Errorf(format string, v ...any) {
	text := fmt.Sprintf(format, v...)
	if strings.HasSuffix(text, fmt.Sprintf("duplicate name: %q", l.Name)) { // which the server tells in no other way
		l.Namesake()
	}
	parts := strings.Split(text, " - ") // the connection comes first
	kind := parts[len(parts)-1]
	if details := strings.IndexAny(kind, ":("); details > 0 {
		kind = kind[:details]
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	maps.DeleteFunc(l.told, func(_ string, at time.Time) bool { return time.Since(at) > 30*time.Second })
	if _, told := l.told[kind]; told {
		l.Noticef(format, v...)
		return
	}
	l.told[kind] = time.Now()
	l.Logger.Warn("nats", "says", text)
}

func (l *logger) Fatalf(format string, v ...any) {
	err := errors.New("nats: " + fmt.Sprintf(format, v...))
	l.Logger.Error("nats has failed", "error", err)
	select {
	case l.fatal <- err:
	default:
	}
}
