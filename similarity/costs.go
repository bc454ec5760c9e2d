package similarity

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/simdb/internal/similarity/cost"
)

// Costs say what each edit costs when a first graph is turned into a second. The
// zero value is unit costs. A cost is a number from 0 to 1,000,000, of which eight
// decimals count, or six if any is above 10,000.
//
// Deleting a node does not pay for its edges. An edge between mapped nodes is
// relabelled, or deleted and inserted if that is cheaper.
type Costs struct {
	// Preset is "" or "chem": costs for molecules, under which like elements swap
	// cheaply and rings are dear to open. It goes with no other field.
	Preset string `json:"preset,omitempty"`

	// Each is 1 if it is nil. Write, for example, NodeRelabel: new(5.5).
	NodeInsert  *float64 `json:"node-insert,omitempty"`
	NodeDelete  *float64 `json:"node-delete,omitempty"`
	NodeRelabel *float64 `json:"node-relabel,omitempty"`
	EdgeInsert  *float64 `json:"edge-insert,omitempty"`
	EdgeDelete  *float64 `json:"edge-delete,omitempty"`
	EdgeRelabel *float64 `json:"edge-relabel,omitempty"`

	// NodeVector times the Euclidean distance of their vectors is added to the
	// cost of mapping one node to another.
	NodeVector float64 `json:"node-vector,omitempty"`

	// These take the place of the costs above for single labels, and for ordered
	// pairs: NodeRelabelByLabel["Cl"]["Br"] turns Cl into Br, and not Br into Cl.
	NodeInsertByLabel  map[string]float64            `json:"node-insert-by-label,omitempty"`
	NodeDeleteByLabel  map[string]float64            `json:"node-delete-by-label,omitempty"`
	NodeRelabelByLabel map[string]map[string]float64 `json:"node-relabel-by-label,omitempty"`
	EdgeInsertByLabel  map[string]float64            `json:"edge-insert-by-label,omitempty"`
	EdgeDeleteByLabel  map[string]float64            `json:"edge-delete-by-label,omitempty"`
	EdgeRelabelByLabel map[string]map[string]float64 `json:"edge-relabel-by-label,omitempty"`
}

// editKeys name the fields that edits returns.
var editKeys = [...]string{"node-insert", "node-delete", "node-relabel", "edge-insert", "edge-delete", "edge-relabel"}

const vectorKey = "node-vector"

func (c *Costs) edits() [len(editKeys)]**float64 {
	return [...]**float64{&c.NodeInsert, &c.NodeDelete, &c.NodeRelabel, &c.EdgeInsert, &c.EdgeDelete, &c.EdgeRelabel}
}

// ParseCosts reads "unit", "chem", a list such as "node-relabel=5.5,edge-delete=0.825", or
// a JSON object. The keys are those of the JSON form of [Costs].
func ParseCosts(text string) (Costs, error) {
	var c Costs
	if text = strings.TrimSpace(text); text == "unit" {
		return c, nil
	} else if text == cost.ChemName {
		return Costs{Preset: text}, nil
	} else if strings.HasPrefix(text, "{") {
		return ReadCosts(strings.NewReader(text))
	}
	given := map[string]bool{}
	for item := range strings.SplitSeq(text, ",") {
		key, number, ok := strings.Cut(item, "=")
		if key, number = strings.TrimSpace(key), strings.TrimSpace(number); !ok && key == cost.ChemName {
			return Costs{}, fmt.Errorf("costs: %s sets every cost, so give either it or other keys", key)
		} else if !ok {
			return Costs{}, fmt.Errorf("costs: %q is not unit, chem or a key with its cost, such as node-relabel=0.5", key)
		}
		value, err := strconv.ParseFloat(number, 64)
		switch i := slices.Index(editKeys[:], key); {
		case i < 0 && key != vectorKey:
			return Costs{}, fmt.Errorf("costs: unknown key %q; a list takes %s and %s", key, strings.Join(editKeys[:], ", "), vectorKey)
		case err != nil && !errors.Is(err, strconv.ErrRange):
			return Costs{}, fmt.Errorf("costs: %s is %q, which is not a number", key, number)
		case given[key]:
			return Costs{}, fmt.Errorf("costs: %s is given twice", key)
		case i < 0:
			c.NodeVector = value
		default:
			*c.edits()[i] = &value
		}
		given[key] = true
	}
	if err := c.Validate(); err != nil {
		return Costs{}, err
	}
	return c, nil
}

// ReadCosts reads a JSON file of costs, of up to 16 MiB.
func ReadCosts(r io.Reader) (Costs, error) {
	const limit = 16 << 20
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), limit+1))
	if err != nil {
		return Costs{}, fmt.Errorf("costs: %w", err)
	} else if len(data) > limit {
		return Costs{}, errors.New("costs: the file is larger than 16 MiB")
	}
	var c Costs
	err = json.Unmarshal(data, &c)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		err = fmt.Errorf("costs: line %d is not JSON: %w", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
	}
	return c, err
}

// UnmarshalJSON refuses unknown keys, and costs that are not valid.
func (c *Costs) UnmarshalJSON(data []byte) error {
	type fields Costs // without this method
	var read fields
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&read)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if wrong.Field == "" {
			return fmt.Errorf(`costs: expected an object such as {"node-relabel": 0.5}, not a JSON %s`, wrong.Value)
		}
		return fmt.Errorf("costs: %s cannot hold a JSON %s there", wrong.Field, wrong.Value)
	} else if err != nil {
		return fmt.Errorf("costs: %s", strings.Replace(err.Error(), "json: unknown field", "unknown key", 1))
	}
	if key, found := nullKey(data); found {
		return fmt.Errorf("costs: %q is null; give it a value, or leave it out", key)
	}
	if err = Costs(read).Validate(); err == nil {
		*c = Costs(read)
	}
	return err
}

// nullKey finds a key or a label whose value is null, which would pass for a default or for 0.
func nullKey(data []byte) (key string, found bool) {
	for decoder := json.NewDecoder(bytes.NewReader(data)); ; {
		token, err := decoder.Token()
		if err != nil || token == nil {
			return key, err == nil && found
		}
		key, found = token.(string)
	}
}

// Validate returns an error that names the first cost which is out of range.
func (c Costs) Validate() error { return cost.Table(c).Validate() }

// String returns the canonical text of the costs, which [ParseCosts] reads. It leaves
// out all that restates a default, so two spellings of the same costs have one text:
// "unit", a preset, a list, or JSON if some labels have costs of their own.
func (c Costs) String() string {
	if c.Preset != "" && c.Validate() == nil {
		return c.Preset
	} else if c.Preset != "" {
		return "invalid costs"
	}
	var list []string
	var general [len(editKeys)]float64
	for i, field := range c.edits() {
		if general[i] = 1; *field == nil || **field == 1 {
			*field = nil
			continue
		}
		general[i] = **field
		*field, list = &general[i], append(list, editKeys[i]+"="+strconv.FormatFloat(general[i], 'f', -1, 64))
	}
	if c.NodeVector != 0 {
		list = append(list, vectorKey+"="+strconv.FormatFloat(c.NodeVector, 'f', -1, 64))
	}
	c.NodeInsertByLabel, c.NodeDeleteByLabel = exceptions(c.NodeInsertByLabel, general[0]), exceptions(c.NodeDeleteByLabel, general[1])
	c.EdgeInsertByLabel, c.EdgeDeleteByLabel = exceptions(c.EdgeInsertByLabel, general[3]), exceptions(c.EdgeDeleteByLabel, general[4])
	c.NodeRelabelByLabel, c.EdgeRelabelByLabel = pairExceptions(c.NodeRelabelByLabel, general[2]), pairExceptions(c.EdgeRelabelByLabel, general[5])
	if len(c.NodeInsertByLabel)+len(c.NodeDeleteByLabel)+len(c.NodeRelabelByLabel)+
		len(c.EdgeInsertByLabel)+len(c.EdgeDeleteByLabel)+len(c.EdgeRelabelByLabel) > 0 {
		text, err := json.Marshal(c)
		if err != nil {
			return "invalid costs"
		}
		return string(text)
	}
	if len(list) == 0 {
		return "unit"
	}
	return strings.Join(list, ",")
}

// exceptions returns the costs that differ from the general one.
func exceptions(costs map[string]float64, general float64) map[string]float64 {
	costs = maps.Clone(costs)
	maps.DeleteFunc(costs, func(_ string, cost float64) bool { return cost == general })
	return costs
}

func pairExceptions(pairs map[string]map[string]float64, general float64) map[string]map[string]float64 {
	kept := map[string]map[string]float64{}
	for from, costs := range pairs {
		costs = exceptions(costs, general)
		if delete(costs, from); len(costs) > 0 {
			kept[from] = costs
		}
	}
	return kept
}
