package safety

import (
	"slices"
	"time"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/extension"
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
	ext.inFlight = d.answers(ext.InFlight, pointer+"/in-flight", inFlightStatuses)
	ext.applied = d.answers(ext.Applied, pointer+"/applied", appliedStatuses)
	ext.conclusive = d.answers(ext.Conclusive, pointer+"/conclusive", conclusiveStatuses)
	return s
}

// tellsOfConduct reports whether ext, which may be nil, says what the server
// does with a repeated key. A grammar or a scope does not show that it does anything.
func (ext *keyExtension) tellsOfConduct() bool {
	return ext != nil && (ext.lifetime > 0 || len(ext.inFlight)+len(ext.applied)+len(ext.conclusive) > 0)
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
