package tfeval

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unique"

	"github.com/zclconf/go-cty/cty"

	"tglint/internal/diag"
	"tglint/internal/eval"
	"tglint/internal/tfconfig"
)

// maxCloudObjects bounds the lookups, and the named objects, that are kept of one unit.
const maxCloudObjects = 512

// LookupLimit is the message of the one limit that leaves no value of the plan unknown.
var LookupLimit = fmt.Sprintf("lookups are matched only up to the limit of %d named objects, and as many lookups, in one unit", maxCloudObjects)

// CloudObjects are what a module creates and looks up by name, which ties it to other units with no edge.
type CloudObjects struct {
	Lookups []Lookup
	Created []CloudObject
	// AsksWith holds the reads of other units whose values a provider may ask its server about.
	AsksWith []*eval.Origin
}

// CloudObject is an instance of a resource, or what a data source asks for.
type CloudObject struct {
	// Block is the address of the block within its module.
	Block unique.Handle[Block]
	Place unique.Handle[Place]
	// Names hold the type of the resource and either its name or one of its tags. A lookup finds an object that has all of its names.
	Names []unique.Handle[string]
	// Parent is nil if the object has none that can be told, or the lookup does not ask for one.
	Parent *Parent
}

// Block is a resource or a data source of the code. The units of one module share it.
type Block struct {
	Address string
	// NamedAt is the argument that gives the name or the tags. It may be zero.
	Span, NamedAt diag.Span
}

// Lookup is a data source that asks by name or by tags.
type Lookup struct {
	CloudObject
	// ByTags is set if several objects may match.
	ByTags bool
	// MayBeEmpty is set if it succeeds with an empty list where nothing matches. Otherwise it fails.
	MayBeEmpty bool
	// IsSecret is set if a name may not be shown.
	IsSecret bool
}

// Matches reports whether an object has all of the names that are asked for, whatever its place and its parent.
func (l *Lookup) Matches(object *CloudObject) bool {
	return containsAll(object.Names, l.Names)
}

// Criteria writes what is asked for, as in `name "logs"`.
func (l *Lookup) Criteria() string {
	if l.IsSecret {
		return diag.Masked
	}
	criteria := make([]string, len(l.Names))
	for i, name := range l.Names {
		_, criteria[i], _ = strings.Cut(name.Value(), " ")
	}
	return strings.Join(criteria, ", ")
}

// narrowingArguments make a data source pass over objects that have the right name or tags.
var narrowingArguments = []string{"id", "arn", "vpc_id", "zone_id", "registry_id", "filter", "tags", "path_prefix", "types", "self_link"}

// tagArguments are those of a lookup by tags that are understood, or that every new object satisfies.
var tagArguments = []string{"tags", "instance_tags", "filter", "region", "state", "timeouts"}

// unreliable holds the flags of a value that is not what the cloud will hold.
const unreliable = eval.Failed | eval.Mock | eval.Fallback

func (e *evaluation) describeCloudObjects() {
	imported := importedResources(e.plan.root.Module)
	for _, r := range e.instances {
		isData := r.Address.Resource.Mode == tfconfig.Data
		facts := resourceTypes[r.Address.Resource.Type]
		switch {
		case !isData && len(finders[r.Address.Resource.Type]) == 0, isData && facts.lookedUpBy == "" && !facts.isTagged:
		case r.expansion(r.Block).cause.Has(unsure) || r.isInUnsureCall():
		case isData:
			r.addLookup(facts)
		case r.Address.Resource.Mode == tfconfig.Managed && !imported[withoutKeys(r.Address).String()]:
			r.addCreated()
		}
	}
	e.noteAskedValues()
}

// finders lists, for each type of resource, the data sources that find it by name or by tags.
var finders = func() map[string][]typeFacts {
	byType := map[string][]typeFacts{}
	for name, facts := range resourceTypes {
		if facts.lookedUpBy != "" || facts.isTagged {
			found := cmp.Or(facts.finds, name)
			byType[found] = append(byType[found], facts)
		}
	}
	return byType
}()

func (r *resourceScope) addLookup(facts typeFacts) {
	criteria, byTags := r.askedCriteria(facts)
	parent, asksForParent := r.parentBy(facts.within)
	if len(criteria) == 0 || asksForParent && parent == nil || !r.hasRoomAfter(len(r.lookups)) {
		return
	}
	r.lookups, r.result.Lookups = append(r.lookups, r), append(r.result.Lookups, Lookup{
		CloudObject: r.cloudObject(cmp.Or(facts.finds, r.Address.Resource.Type), criteria, parent),
		ByTags:      byTags, MayBeEmpty: facts.ifAbsent == isEmpty, IsSecret: r.Arguments.Provenance().Has(eval.Secret),
	})
}

func (e *evaluation) hasRoomAfter(kept int) bool {
	if kept == maxCloudObjects {
		e.noteLimit(diag.LargeValue, LookupLimit)
	}
	return kept < maxCloudObjects
}

// askedCriteria returns all that a data source asks for, or nil if some of that is not understood.
func (r *resourceScope) askedCriteria(facts typeFacts) (criteria []string, byTags bool) {
	narrows := func(argument string) bool { return argument != facts.within && r.sets(argument) }
	if name, isNamed := r.objectName(facts.lookedUpBy); isNamed && !slices.ContainsFunc(narrowingArguments, narrows) {
		return []string{name}, false
	}
	if !facts.isTagged {
		return nil, false
	}
	return r.askedTags(facts.within), true
}

func (r *resourceScope) addCreated() {
	resourceType := r.Address.Resource.Type
	if criteria := r.offeredCriteria(); len(criteria) > 0 && r.hasRoomAfter(len(r.created)) {
		parent, _ := r.parentBy(resourceTypes[resourceType].within)
		r.created, r.result.Created = append(r.created, r), append(r.result.Created, r.cloudObject(resourceType, criteria, parent))
	}
}

// offeredCriteria returns all that a resource can be found by.
func (r *resourceScope) offeredCriteria() (criteria []string) {
	resourceType := r.Address.Resource.Type
	for _, facts := range finders[resourceType] {
		if name, isNamed := r.objectName(facts.lookedUpBy); isNamed {
			criteria = append(criteria, name)
		}
	}
	if resourceTypes[resourceType].isTagged {
		criteria = append(criteria, r.tags()...)
	}
	return criteria
}

func (r *resourceScope) cloudObject(resourceType string, criteria []string, parent *Parent) CloudObject {
	return CloudObject{
		Block: unique.Make(Block{r.Address.Resource.String(), r.Locate(r.Block.Header), r.namedAt()}),
		Place: unique.Make(r.place(resourceTypes[resourceType].uniqueIn)),
		Names: namesOf(resourceType, criteria), Parent: parent,
	}
}

func namesOf(resourceType string, criteria []string) (all []unique.Handle[string]) {
	slices.Sort(criteria)
	for _, criterion := range slices.Compact(criteria) {
		all = append(all, unique.Make(resourceType+" "+criterion))
	}
	return all
}

func (r *resourceScope) namedAt() diag.Span {
	for _, pair := range append(resourceTypes[r.Address.Resource.Type].lookedUpBy.list(), "tags") {
		asked, _, _ := strings.Cut(pair, "=")
		if a := r.Block.Attribute(asked); a != nil {
			return r.Locate(a.Range)
		}
	}
	if filter := r.Block.Block("filter"); filter != nil {
		return r.Locate(filter.Header)
	}
	return diag.Span{}
}

// sets reports whether an argument has a value, which may be unknown. An empty list of blocks is none.
func (r *resourceScope) sets(name string) bool {
	v, isSet := r.Arguments.Attribute(name)
	return isSet && isGiven(v)
}

func isGiven(v eval.Value) bool {
	isEmpty := v.IsKnown() && !v.IsNull() && v.Shape().IsCollection() && v.Len() == 0
	return !v.IsNull() && !isEmpty && !v.Raw().RawEquals(cty.StringVal("")) && !v.Raw().RawEquals(cty.False)
}

// objectName gives the same text for a data source and for the resource that it finds.
func (r *resourceScope) objectName(arguments names) (string, bool) {
	var parts []string
	for _, pair := range arguments.list() {
		asked, own, _ := strings.Cut(pair, "=")
		own = cmp.Or(own, asked)
		argument := own
		if r.Address.Resource.Mode == tfconfig.Data {
			argument = asked
		}
		value, isSet := r.Arguments.Attribute(argument)
		if isSet {
			r.noteComputed(value)
		}
		// A zone is private if it has a vpc block.
		if asked == "private_zone" {
			if isSet && !value.IsKnown() {
				return "", false
			}
			if r.sets(argument) {
				parts = append(parts, "private")
			}
			continue
		}
		text, isKnown := reliableText(r.argument(argument))
		if !isKnown || text == "" {
			return "", false
		}
		// The name of a zone may end in a dot.
		parts = append(parts, own+" "+strconv.Quote(strings.TrimSuffix(text, ".")))
	}
	return strings.Join(parts, ", "), len(parts) > 0
}

func reliableText(v eval.Value) (string, bool) {
	text, isKnown := v.AsString()
	return text, isKnown && !v.Provenance().Has(unreliable)
}

func tagCriterion(key, value string) string { return "tag " + key + " = " + strconv.Quote(value) }

// tags lists those of a resource that are known, with the default tags of its provider.
func (r *resourceScope) tags() (criteria []string) {
	own := r.argument("tags")
	r.noteComputed(own)
	all := map[string]eval.Value{}
	if defaults, isSet := r.providerConfig().setting("default_tags.tags"); isSet && (own.IsKnown() || !r.sets("tags")) {
		all = defaults.Attributes()
	}
	for key, value := range own.Attributes() {
		if all == nil {
			all = map[string]eval.Value{}
		}
		all[key] = value
	}
	for key, value := range all {
		if text, isKnown := reliableText(value); isKnown {
			criteria = append(criteria, tagCriterion(key, text))
		}
	}
	return criteria
}

// askedTags lists the tags that a data source asks for. It is nil if anything but those and the parent narrows the search,
// or if one is unknown.
func (r *resourceScope) askedTags(within string) (criteria []string) {
	isUnderstood := true
	add := func(key string, value eval.Value) {
		text, isKnown := reliableText(value)
		isUnderstood = isUnderstood && isKnown && !strings.ContainsAny(text, "*?")
		criteria = append(criteria, tagCriterion(key, text))
	}
	for name, argument := range r.Arguments.Attributes() {
		switch {
		case !isGiven(argument) || name == within:
		case !slices.Contains(tagArguments, name) || !argument.IsKnown():
			return nil
		case name == "filter":
			filters, _ := argument.Elements()
			for _, filter := range filters {
				name, value, isPlain := plainFilter(filter)
				if key, isTag := strings.CutPrefix(name, "tag:"); isPlain && isTag {
					add(key, value)
				} else if !isPlain || !isFilterOn(name, within) {
					return nil
				}
			}
		case strings.HasSuffix(name, "tags"):
			for key, value := range argument.Attributes() {
				add(key, value)
			}
		}
	}
	if !isUnderstood {
		return nil
	}
	return criteria
}

// plainFilter reads a filter block that has a known name and one value.
func plainFilter(filter eval.Value) (name string, value eval.Value, isPlain bool) {
	written, hasName := filter.Attribute("name")
	list, hasValues := filter.Attribute("values")
	if !hasName || !hasValues {
		return "", unknown, false
	}
	name, isKnown := reliableText(written)
	values, _ := list.Elements()
	if !isKnown || len(values) != 1 {
		return "", unknown, false
	}
	return name, values[0], true
}
