package check

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/model"
	"tglint/internal/simulate"
	"tglint/internal/tgconfig"
)

// maxTrackedDepth reaches a key of a map within a nested block of a resource.
const maxTrackedDepth = 7

// readTracker gives each part of a unit an origin of its own, so that the provenance of a result says which were read.
type readTracker struct {
	unit       *simulate.Unit
	evaluation *tgconfig.Evaluation
	model      *model.Unit
	parts      map[*eval.Origin]part
}

// part is a value within the unit, with the keys and indexes that lead to it.
type part struct {
	path     []string
	value    eval.Value
	isSecret bool
}

func (p part) isWithin(other part) bool {
	return len(p.path) > len(other.path) && slices.Equal(p.path[:len(other.path)], other.path)
}

func (t *readTracker) track(v eval.Value, path []string) eval.Value {
	if len(path) == 2 && (path[0] == "inputs" || path[0] == "outputs") {
		v = v.Bounded()
	}
	tracked, isLeaf := t.trackChildren(v, path)
	if len(path) == 0 {
		return tracked
	}
	origin := &eval.Origin{}
	t.parts[origin] = part{path, v, v.OwnProvenance().Has(eval.Secret) || isLeaf && v.Provenance().Has(eval.Secret)}
	return tracked.With(eval.From(origin))
}

func (t *readTracker) trackChildren(v eval.Value, path []string) (tracked eval.Value, isLeaf bool) {
	elements, isSequence := v.Elements()
	keys := v.Keys()
	// A key that is secret must not show in a path, and a set has no stable positions.
	if len(path) == maxTrackedDepth || len(elements)+len(keys) == 0 || v.IsSet() || slices.ContainsFunc(keys, v.HasSecretKey) && len(path) > 1 {
		return v, true
	}
	if isSequence {
		for i, element := range elements {
			elements[i] = t.track(element, append(slices.Clip(path), strconv.Itoa(i)))
		}
		return eval.Tuple(elements).With(v.OwnProvenance()).Converted(v.Raw()), false
	}
	attributes := v.Attributes()
	for _, key := range keys {
		attributes[key] = t.track(attributes[key], append(slices.Clip(path), key))
	}
	if v.IsOpen() {
		return eval.OpenObject(attributes, eval.Provenance{}).With(v.OwnProvenance()), false
	}
	return eval.Object(attributes).With(v.OwnProvenance()).Converted(v.Raw()), false
}

// isSecret also holds where a secret has only picked the value, since enough such choices would give it away.
func (t *readTracker) isSecret(provenance eval.Provenance) bool {
	return provenance.Has(eval.Secret) || slices.ContainsFunc(provenance.Taints(), func(taint eval.Taint) bool { return t.parts[taint.Origin].isSecret })
}

// partsRead returns the innermost parts that a result depends on. A map of which every entry was read counts as one.
func (t *readTracker) partsRead(provenance eval.Provenance) (read []part) {
	var all []part
	for _, taint := range provenance.Taints() {
		if p, isOwn := t.parts[taint.Origin]; isOwn {
			all = append(all, p)
		}
	}
	slices.SortFunc(all, func(a, b part) int { return slices.Compare(a.path, b.path) })
	for i := 0; i < len(all); i++ {
		p, within, children := all[i], 0, 0
		for i+1+within < len(all) && all[i+1+within].isWithin(p) {
			if len(all[i+1+within].path) == len(p.path)+1 {
				children++
			}
			within++
		}
		isReadWhole := children > 1 && children == len(p.value.Keys()) && (len(p.path) > 2 || p.path[0] == "inputs" && len(p.path) == 2)
		if within == 0 || isReadWhole {
			read, i = append(read, p), i+within
		}
	}
	return read
}

// labels returns the lines that set what a result depends on, and a text that is equal for the units that share all of them.
func (t *readTracker) labels(provenance eval.Provenance) (labels []diag.Label, cause string) {
	var causes []string
	add := func(label diag.Label) {
		isOnLine := func(other diag.Label) bool {
			return other.Span.Filename == label.Span.Filename && other.Span.Start.Line == label.Span.Start.Line
		}
		if isInFile(label.Span) && len(labels) < maxRelated && !slices.ContainsFunc(labels, isOnLine) {
			labels = append(labels, label)
		}
	}
	for _, p := range t.partsRead(provenance) {
		found := t.placesOf(p)
		for _, label := range found.causes {
			add(label)
			causes = append(causes, fmt.Sprint(label.Span.Filename, ":", label.Span.Start.Line, ":", label.Span.Start.Column))
		}
		for _, label := range found.others {
			add(label)
		}
	}
	for _, taint := range provenance.Taints() {
		if _, isOwn := t.parts[taint.Origin]; !isOwn && !taint.Origin.Undecided {
			add(diag.Label{Span: taint.Origin.Span, Message: taint.Origin.Text})
		}
	}
	slices.Sort(causes)
	return labels, strings.Join(slices.Compact(causes), "\n")
}

// name writes a path as a condition would.
func (p part) name() string {
	name := "unit"
	for _, key := range p.path {
		switch _, err := strconv.Atoi(key); {
		case err == nil:
			name += "[" + key + "]"
		case hclsyntax.ValidIdentifier(key):
			name += "." + key
		default:
			name += "[" + strconv.Quote(key) + "]"
		}
	}
	return name
}

// markPlaces marks where an entry of units has its source and its state, which can be told without a trace.
func markPlaces(attributes map[string]eval.Value, u *simulate.Unit, name string) {
	mark := func(part string, at diag.Span) {
		if v, isRead := attributes[part]; isRead {
			attributes[part] = v.With(eval.From(&eval.Origin{Span: at, Text: fmt.Sprintf("the %s of %s", part, name)}))
		}
	}
	mark("source", u.SourceSpan)
	if u.State != nil {
		mark("state", u.State.Span)
	}
}
