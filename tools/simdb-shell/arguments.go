package main

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"strconv"
	"sync"

	"github.com/alecthomas/kong"
	"github.com/google/shlex"
	"golang.org/x/text/encoding/charmap"
)

// newParser returns a parser of the grammar that reads values as they were
// written. Left to itself, kong replaces bytes that are not UTF-8, which gives
// different paths one name, and takes 010 for 8.
func newParser[Grammar invocation | commands | settings](grammar *Grammar, options ...kong.Option) *kong.Kong {
	options = append(options, kong.Name("simdb-shell"), kong.NoDefaultHelp(),
		kong.KindMapper(reflect.String, kong.MapperFunc(decodeString)),
		kong.TypeMapper(reflect.TypeFor[[]string](), kong.MapperFunc(decodeStrings)),
		kong.TypeMapper(reflect.TypeFor[distance](), kong.MapperFunc(decodeDistance)))
	for kind := reflect.Int; kind <= reflect.Uint64; kind++ {
		options = append(options, kong.KindMapper(kind, kong.MapperFunc(decodeInteger)))
	}
	return kong.Must(grammar, options...)
}

func decodeString(ctx *kong.DecodeContext, target reflect.Value) error {
	token, err := ctx.Scan.PopValue("string")
	if err == nil {
		target.SetString(token.String())
	}
	return err
}

// decodeStrings appends the remaining arguments, or the items of a flag's value.
func decodeStrings(ctx *kong.DecodeContext, target reflect.Value) error {
	var items []string
	if ctx.Value.Flag == nil {
		for _, token := range ctx.Scan.PopWhile(kong.Token.IsValue) {
			items = append(items, token.String())
		}
	} else if token := ctx.Scan.Pop(); token.IsEOL() {
		return errors.New("missing value")
	} else {
		items = narrow(kong.SplitEscaped(widen(token.String()), ctx.Value.Tag.Sep))
	}
	target.Set(reflect.AppendSlice(target, reflect.ValueOf(items)))
	return nil
}

var (
	standardMappers = sync.OnceValue(func() *kong.Registry { return kong.NewRegistry().RegisterDefaults() })
	zeroPadded      = regexp.MustCompile(`^([+-]?)0[0_]*([0-9][0-9_]*)$`)
)

// decodeInteger takes leading zeros for padding. What can mean only one number,
// such as 1_000 or 0xff, is that number.
func decodeInteger(ctx *kong.DecodeContext, target reflect.Value) error {
	token, err := ctx.Scan.PopValue("int")
	if err != nil {
		return err
	}
	unpadded := kong.ScanAsType(kong.FlagValueToken, zeroPadded.ReplaceAllString(token.String(), "$1$2"))
	return standardMappers().ForValue(target).Decode(ctx.WithScanner(unpadded), target)
}

// A distance is a finite number, with a fraction or written as any integer may be.
type distance float64

func decodeDistance(ctx *kong.DecodeContext, target reflect.Value) error {
	token, err := ctx.Scan.PopValue("number")
	if err != nil {
		return err
	}
	x, err := strconv.ParseFloat(token.String(), 64)
	if whole, notWhole := strconv.ParseInt(zeroPadded.ReplaceAllString(token.String(), "$1$2"), 0, 64); notWhole == nil {
		x = float64(whole)
	} else if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		return fmt.Errorf("expected a number such as 2 or 0.5, but got %q", token)
	}
	target.SetFloat(x)
	return nil
}

// splitWords splits a line whose words are quoted as in a Unix shell.
func splitWords(line string) ([]string, error) {
	words, err := shlex.Split(widen(line))
	return narrow(words), err
}

// widen makes a character of each byte, and narrow undoes that. Between the two,
// any bytes pass unharmed through a function that splits UTF-8 at ASCII marks.
func widen(s string) string {
	s, _ = charmap.ISO8859_1.NewDecoder().String(s) // every byte has a character
	return s
}

func narrow(words []string) []string {
	for i, word := range words {
		words[i], _ = charmap.ISO8859_1.NewEncoder().String(word)
	}
	return words
}
