package diff

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/explain"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// hints are the settings of a list that a program which lacks them does without.
var hints = []string{"back", "more", "done", "total", "total-pages"}

// bindings compares the settings of a transfer, list, stream or wait: by the names of its
// extension, and if those agree field by field, so that no setting is overlooked.
func (c *comparison) bindings(say note, was, now *explain.ExtraMethod) {
	changes := c.changedSettings(was.Binding, now.Binding)
	if changes == nil {
		changes = c.changedSettings(fieldsOf(was.Settings), fieldsOf(now.Settings))
	}
	for _, change := range changes {
		name, before, after := change[0], change[1], change[2]
		switch {
		case was.Kind == "download", was.Kind == "upload":
			say(Safety, "transfer-changed", "the %s's %s is now %s, not %s; try it against the server, and finish transfers under way before you deploy", was.Kind, name, after, before)
		case was.Kind == "pages" && (before == "unset" && slices.Contains(hints, name) || name == "next" && strings.HasPrefix(after, before+" or ")):
			say(Compatible, "pages-changed", "the setting %s is now %s, not %s", name, after, before)
			continue
		}
		say(Deployed, was.Kind+"-changed", "programs have the setting %s as %s, which is now %s", name, before, after)
	}
	if was.Yields != nil && now.Yields != nil {
		c.wireType(say, read, "what it yields", was.Yields, now.Yields)
	}
}

var (
	pathPlace   = regexp.MustCompile(`\$request\.path\.(.*)`)
	headerPlace = regexp.MustCompile(`\$re(quest|sponse)\.header\.[^ }]*`)
)

// changedSettings returns the name, old value and new value of each setting that differs.
func (c *comparison) changedSettings(was, now contract.Binding) (changes [][3]string) {
	names := slices.AppendSeq(slices.Collect(maps.Keys(was)), maps.Keys(now))
	slices.Sort(names)
	matched := func(name string) bool { // a name may hold a place too
		for _, other := range names {
			if was[name] != "" && c.sameSetting(name, other) && c.sameSetting(was[name], now[other]) ||
				now[name] != "" && c.sameSetting(other, name) && c.sameSetting(was[other], now[name]) {
				return true
			}
		}
		return false
	}
	for _, name := range slices.Compact(slices.Clone(names)) {
		if was[name] != now[name] && !matched(name) && (!strings.HasSuffix(name, "operation") || !c.sameOperation(was[name], now[name])) {
			changes = append(changes, [3]string{name, cmp.Or(was[name], "unset"), cmp.Or(now[name], "unset")})
		}
	}
	return changes
}

// sameSetting overlooks the order of a list, the case of a header, and the new name of a path's variable.
func (c *comparison) sameSetting(was, now string) bool {
	if before, after := pathPlace.FindStringSubmatch(was), pathPlace.FindStringSubmatch(now); before != nil && after != nil && c.pathNames[[2]string{before[1], after[1]}] {
		was = strings.TrimSuffix(was, before[1]) + after[1]
	}
	items := func(setting string) []string {
		return slices.Sorted(strings.SplitSeq(headerPlace.ReplaceAllStringFunc(setting, strings.ToLower), ", "))
	}
	return slices.Equal(items(was), items(now))
}

func (c *comparison) sameOperation(wasID, nowID string) bool {
	return slices.ContainsFunc(c.before.Operations, func(op *contract.Operation) bool {
		return op.ID == wasID && c.heirs[op] != nil && c.heirs[op].ID == nowID
	})
}

// derived names the fields of settings that only Go sees, or that follow from parameters and types, which are compared themselves.
var derived = map[string]bool{
	"Download.Method": true, "Upload.Method": true, "Pages.Method": true, "Events.Method": true, "Wait.Method": true,
	"Step.Shared": true, "Step.Fixed": true,
	"Pages.Required": true, "Pages.Optional": true, "Pages.Size": true, "Stream.Failures": true,
}

// fieldsOf lists every value within settings by its path.
func fieldsOf(settings any) contract.Binding {
	fields := contract.Binding{}
	var walk func(path string, v reflect.Value)
	walk = func(path string, v reflect.Value) {
		if !v.IsValid() || v.IsZero() {
			return
		}
		switch value := v.Interface().(type) {
		case *contract.Type:
			return
		case *contract.Operation:
			fields[path] = value.ID
			return
		case []string:
			fields[path] = strings.Join(value, ", ")
			return
		case descriptor.Place:
			fields[path] = contract.Expression("request", value)
			return
		}
		switch v.Kind() {
		case reflect.Pointer:
			walk(path, v.Elem())
		case reflect.Slice:
			for i := range v.Len() {
				walk(fmt.Sprint(path, ".", i), v.Index(i))
			}
		case reflect.Struct:
			for field, value := range v.Fields() {
				if field.Anonymous {
					walk(path, value)
				} else if field.IsExported() && !derived[v.Type().Name()+"."+field.Name] {
					walk(strings.TrimPrefix(path+"."+strings.ToLower(field.Name), "."), value)
				}
			}
		default:
			fields[path] = fmt.Sprint(v)
		}
	}
	walk("", reflect.ValueOf(settings))
	return fields
}
