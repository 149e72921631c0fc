package safety

import (
	"slices"
	"time"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/extension"
	"github.com/tenaz-go/tenaz/generator/decide/operations"
	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// keyExtension is x-tenaz-key.
type keyExtension struct {
	Header     string          `json:"header"`
	Query      string          `json:"query"`
	Body       string          `json:"body"`
	MinLength  *uint16         `json:"minLength"`
	MaxLength  *uint16         `json:"maxLength"`
	Pattern    *string         `json:"pattern"`
	Format     *string         `json:"format"`
	Quoted     *bool           `json:"quoted"`
	Lifetime   string          `json:"lifetime"`
	Scope      *string         `json:"scope"`
	InFlight   runtime.RawJSON `json:"in-flight"`
	Applied    runtime.RawJSON `json:"applied"`
	Conclusive runtime.RawJSON `json:"conclusive"`

	// What readKeyExtension makes of the fields above.
	lifetime                      time.Duration
	inFlight, applied, conclusive []descriptor.Answer
}

var (
	inFlightStatuses   = statuses{least: 400, most: 599, because: "an in-flight answer is an error, from 400 to 599"}
	appliedStatuses    = statuses{least: 300, most: 599, because: "an applied answer is one that is no success by itself, from 300 to 599"}
	conclusiveStatuses = statuses{least: 400, most: 499, but: 408, because: "a conclusive answer is a refusal, which is a 4xx other than 408"}
)

// readKeyExtension reads x-tenaz-key, and checks what needs no operation.
func (d *Decider) readKeyExtension(declared map[string]any, owner string) extension.Setting[keyExtension] {
	s := extension.Read[keyExtension](d.ext, declared, owner, "x-tenaz-key")
	ext, pointer := s.Value, s.Pointer
	if ext == nil {
		return s
	}
	if ext.Format != nil && !slices.Contains([]string{"", "uuid", "uuid7"}, *ext.Format) {
		d.doc.Fail(pointer+"/format", "extension", "format must be uuid or uuid7")
		ext.Format = nil
	}
	if ext.Lifetime != "" {
		var err error
		if ext.lifetime, err = time.ParseDuration(ext.Lifetime); err != nil || ext.lifetime <= 0 {
			d.doc.Fail(pointer+"/lifetime", "extension", "lifetime must be a duration in h, m or s, such as 24h")
		}
	}
	if ext.Scope != nil && *ext.Scope != "account" && *ext.Scope != "credential" {
		d.doc.Fail(pointer+"/scope", "extension", "scope must be account or credential")
	}
	answers := answerReader{d.doc, d.ext}
	ext.inFlight = answers.list(ext.InFlight, pointer+"/in-flight", inFlightStatuses)
	ext.applied = answers.list(ext.Applied, pointer+"/applied", appliedStatuses)
	ext.conclusive = answers.list(ext.Conclusive, pointer+"/conclusive", conclusiveStatuses)
	return s
}

// lists gives the answers of ext, which may be nil, by the names of their fields.
func (ext *keyExtension) lists() map[string][]descriptor.Answer {
	if ext == nil {
		return nil
	}
	return map[string][]descriptor.Answer{"in-flight": ext.inFlight, "applied": ext.applied, "conclusive": ext.conclusive}
}

// noteKeyAnswers gives noteAnswers each list that holds for op.
func (d *Decider) noteKeyAnswers(op *operations.Operation, own, general extension.Setting[keyExtension]) {
	for _, field := range []string{"in-flight", "applied", "conclusive"} {
		s := own
		if s.Value.lists()[field] == nil {
			s = general
		}
		list := s.Value.lists()[field]
		if d.noteAnswers(op, list, s.Pointer+"/"+field); len(list) > 0 && field != "in-flight" {
			op.Record(field, "x-tenaz-key", s.Pointer+"/"+field)
		}
	}
}

// tellsOfConduct reports whether an operation's extension says what the server
// does with a repeated key. A grammar or a scope does not show that it does
// anything, and a profile says it of all operations, not of this one.
func (d *Decider) tellsOfConduct(own extension.Setting[keyExtension]) bool {
	for field, list := range own.Value.lists() {
		if len(list) > 0 && !d.doc.FromProfile(own.Pointer+"/"+field) {
			return true
		}
	}
	return own.Value != nil && own.Value.lifetime > 0 && !d.doc.FromProfile(own.Pointer+"/lifetime")
}

// withinDocument returns an operation's extension without the fields of a profile
// that would loosen or contradict what the document says of the key.
func (d *Decider) withinDocument(own extension.Setting[keyExtension], declared *contract.Key, prose keyProse) extension.Setting[keyExtension] {
	if own.Value == nil || d.doc.Profile == "" {
		return own
	}
	ext := *own.Value
	own.Value = &ext
	profiles := func(field string) bool { return d.doc.FromProfile(own.Pointer + "/" + field) }
	if profiles("lifetime") && prose.lifetime > 0 {
		ext.lifetime = min(ext.lifetime, prose.lifetime)
	}
	tried := *declared
	d.defaultKey.Value.adjust(&tried)
	ext.adjust(&tried)
	recipe, err := d.recipe(tried.Grammar())
	contradicts := err != nil || recipe.Bits < strongKeyBits
	if ext.MaxLength != nil && profiles("maxLength") && (contradicts || declared.Max > 0 && declared.Max <= int(*ext.MaxLength)) {
		ext.MaxLength = nil
	}
	if ext.Format != nil && profiles("format") && (contradicts || declared.Format != "") {
		ext.Format = nil
	}
	return own
}

// adjust overrides what is known of a key, field by field. ext may be nil.
func (ext *keyExtension) adjust(key *contract.Key) {
	if ext == nil {
		return
	}
	if ext.MinLength != nil {
		key.Min = int(*ext.MinLength)
	}
	if ext.MaxLength != nil {
		key.Max = int(*ext.MaxLength)
	}
	if ext.Pattern != nil {
		key.Patterns = slices.DeleteFunc([]string{*ext.Pattern}, func(pattern string) bool { return pattern == "" })
	}
	if ext.Format != nil {
		key.Format = *ext.Format
	}
	if ext.Quoted != nil {
		key.Quoted = *ext.Quoted
	}
	if ext.lifetime > 0 {
		key.Lifetime = ext.lifetime
	}
	if ext.Scope != nil {
		key.AccountScope = *ext.Scope == "account"
	}
	if ext.inFlight != nil {
		key.InFlight = ext.inFlight
	}
	if ext.applied != nil {
		key.Applied = ext.applied
	}
	if ext.conclusive != nil {
		key.Conclusive = ext.conclusive
	}
}
