package keygrammar_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tenaz-go/tenaz/generator/keygrammar"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/impl"
)

type spec = keygrammar.Spec

func patterns(sources ...string) spec { return spec{Patterns: sources} }

// draw makes keys the way a generated client does.
func draw(s spec, recipe keygrammar.Recipe, count int) []string {
	key := &descriptor.Key{Min: s.Min, Max: s.Max, Must: recipe.Must, MustNot: recipe.MustNot, Format: s.Format}
	for _, run := range recipe.Shape {
		key.Shape = append(key.Shape, descriptor.KeyRun(run))
	}
	api := &descriptor.API{Keyed: []*descriptor.Operation{{ID: "op", Key: key}}}
	keys := make([]string, count)
	for i := range keys {
		keys[i] = impl.NewKey(api, "op")
	}
	return keys
}

// admitter checks length and patterns as the recipe says.
func admitter(s spec, recipe keygrammar.Recipe) func(key string) bool {
	var exprs []*regexp.Regexp
	for _, expr := range slices.Concat(recipe.Must, recipe.MustNot) {
		exprs = append(exprs, regexp.MustCompile(expr))
	}
	return func(key string) bool {
		for i, re := range exprs {
			if re.MatchString(key) != (i < len(recipe.Must)) {
				return false
			}
		}
		length := utf8.RuneCountInString(key)
		return length >= max(s.Min, 1) && (s.Max == 0 || length <= s.Max)
	}
}

func compile(t *testing.T, s spec) keygrammar.Recipe {
	t.Helper()
	recipe, err := keygrammar.Compile(s)
	if err != nil {
		t.Fatal(err)
	}
	return recipe
}

func TestKeyIsAUUIDWhereverOneFits(t *testing.T) {
	for _, s := range []spec{
		{},
		{Min: 36, Max: 36},
		{Format: "uuid"},
		{Format: "uuid7"},
		{Min: 16, Max: 128, Patterns: []string{`^[A-Za-z0-9._:-]+$`}},
		{Min: 16, Max: 200, Patterns: []string{`^\S+$`}},
		patterns(`\S`),
		patterns(`^(?!\s*$)`),
		patterns(`^.{1,2048}$`),
		patterns(`^(?=.*-)[\w-.]*$`),
		patterns(`/^[0-9A-F-]{36}$/i`),
	} {
		if recipe := compile(t, s); len(recipe.Shape) > 0 {
			t.Errorf("%v: shape %v, want a UUID", s, recipe.Shape)
		}
	}
}

func TestDerivedKeysAreShortPlainAndRandomEnough(t *testing.T) {
	const anyUUID = `[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`
	for _, c := range []struct {
		spec spec
		want string
		bits int
	}{
		{spec{Max: 32}, `[[:alnum:]]{21}`, 122},
		{spec{Min: 64}, `[[:alnum:]]{64}`, 122},
		{spec{Max: 20}, `[^ ",;\\]{19}`, 122},
		{spec{Max: 10}, `[!-~]{10}`, 65},
		{patterns(`^[0-9a-f]{32}$`), `[0-9a-f]{32}`, 128},
		{patterns(`^\d{1,18}$`), `\d{18}`, 59},
		{patterns(`^[01]+$`), `[01]{122}`, 122},
		{patterns(`[a-z]{8}`), `[a-z]{8}`, 37},
		{spec{Min: 20, Patterns: []string{`^ord_`}}, `ord_[[:alnum:]]{21}`, 122},
		{patterns(`^ord_`), `ord_[[:alnum:]]{21}`, 122},
		{patterns(`^(ab|cd){70}$`), `(ab|cd){70}`, 70},
		{patterns(`^k-(red|tan|sky|ink)+$`), `k-(red|tan|sky|ink)+`, 122},
		{patterns(`_v1$`), `[[:alnum:]]{21}_v1`, 122},
		{patterns(`^[a-z]+$`, `^k`, `^.{30}$`), `k[a-z]{29}`, 122},
		{patterns(`^[a-z]{40}$`, `^[a-m]{12}`), `[a-m]{12}[a-z]{28}`, 122},
		{patterns(`^(?:\d{6}|[a-z]{30})$`), `[a-z]{30}`, 122},
		{patterns(`^(?:[a-m]x|[n-z]x){30}$`), `([a-z]x){30}`, 141},
		{patterns(`^ ?[a-z]{15} [a-z]{15} ?$`), `[a-z]{15} [a-z]{15}`, 122},
		{patterns(`^[\u4e00-\u9fff]+$`), `\p{Han}{21}`, 122},
		{patterns(`^\p{L}+$`), `[A-Za-z]{22}`, 122},
		{patterns(`^.*a.{30}$`), `a[[:alnum:]]{30}`, 122},
		{patterns(`^(?!` + anyUUID + `$)[a-z][a-z0-9-]*$`), `[a-z][a-z0-9]{23}`, 122},
		{patterns(`^id-(?!0)\d{40}$`), `id-[1-9]\d{39}`, 122},
		{patterns(`^(?=.*\d)(?=.*!)[a-z\d!]+$`), `[a-z\d!]{24,26}`, 122},
		{patterns(`^[0-9A-F-]{36}$`), `[\dA-F]{8}-[\dA-F]{4}-4[\dA-F]{3}-[89AB][\dA-F]{3}-[\dA-F]{12}`, 122},
		{patterns(`^.{14}7[0-9a-f-]{21}$`), `[\da-f]{8}-[\da-f]{4}-7[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}`, 122},
		{spec{Format: "uuid", Patterns: []string{`^0`}}, `0[[:xdigit:]]{7}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`, 122},
	} {
		recipe := compile(t, c.spec)
		if int(recipe.Bits) < c.bits {
			t.Errorf("%v: %.1f bits, want %d", c.spec, recipe.Bits, c.bits)
		}
		want, admits := regexp.MustCompile("^"+c.want+"$"), admitter(c.spec, recipe)
		for _, key := range draw(c.spec, recipe, 20) {
			if !want.MatchString(key) || !admits(key) {
				t.Errorf("%v: drew %q (admitted: %t), want %s", c.spec, key, admits(key), want)
				break
			}
		}
	}
}

func TestPatternsHoldAsInECMAScriptOverTheWholeKey(t *testing.T) {
	for _, c := range []struct{ pattern, good, bad string }{
		{`[a-z]{8}`, "abcdefgh", "abcdefghi"},
		{`[a-z]+|\d+`, "12", "a1"},
		{`^\S+$`, "é", "a\u00a0b"},
		{`^[^\s]+$`, "a\u200bb", "a\ufeffb"},
		{`^.+$`, "a\tb", "a\u2028b"},
		{`^a[^]+$`, "a\n", "a"},
		{`^\u0041\x42\u{43}\uD83D\uDE00?$`, "ABC😀", "ABc"},
		{`^(?<prefix>ab)\/[\w-.]+?$`, "ab/-.", "ab/,"},
		{`^[[a]{2}{x}$`, "[a{x}", "[a"},
		{`/^ab$/i`, "Ab", "/ab/"},
		{`\A[[:alpha:]]\p{Digit}\z`, "a1", "Aa1z"},
		{`^a{1001,2500}$`, strings.Repeat("a", 2500), strings.Repeat("a", 1000)},
		{`^(?:ab|cd)(?!x)\w+$`, "cdyx", "cdxy"},
		{`^(?=(?!0)\d)\w+$`, "1a", "0a"},
		{`^(?:(?!ax)a\w+|b\w+)$`, "bx", "ax"},
		{`^(?:(?=.*1)\w+|none)$`, "none", "other"},
	} {
		s := patterns(c.pattern)
		if admits := admitter(s, compile(t, s)); !admits(c.good) || admits(c.bad) {
			t.Errorf("%s: %.20q is %t and %.20q is %t", c.pattern, c.good, admits(c.good), c.bad, admits(c.bad))
		}
	}
}

func TestUnusableGrammarSaysWhy(t *testing.T) {
	for _, c := range []struct {
		spec spec
		want string
	}{
		{spec{Min: 5, Max: 3}, "(minLength 5, maxLength 3) admits no key"},
		{spec{Max: 32, Format: "uuid"}, "admits no key"},
		{spec{Min: 1 << 30}, "admits no key of 4096 characters or fewer"},
		{spec{Min: 9, Patterns: []string{`^[a-z]{8}$`}}, "admits no key"},
		{spec{Format: "ulid"}, "neither uuid nor uuid7"},
		{patterns(`^\d+$`, `^[a-z]+$`), "admits no key"},
		{patterns(`^(?=.*a)[b-z]+$`), "admits no key"},
		{patterns(`^a\nb$`), "admits no key"},
		{patterns(`^\w+ $`), "admits no key"},
		{patterns(`^(\w)\1+$`), "backreference is beyond RE2"},
		{patterns(`^\w+(?<!_)$`), "lookbehind is beyond RE2"},
		{patterns(`^\w+(?=x).$`), "fixed offset"},
		{patterns(`^(?:(?!--).)+$`), "fixed offset"},
		{patterns(`^(?:(?!a)\w+|\w{3})$`), "alternatives that overlap"},
		{patterns(`^\w++$`), "possessive"},
		{patterns(`^((a{900}){900}){900}$`), "beyond RE2"},
		{patterns(`^\p{Nope}+$`), "Nope"},
		{patterns(`^[a-z`), "never closed"},
		{patterns(`^[z-a]$`), "backwards"},
		{patterns(`*`), "nothing stands before"},
		{patterns(strings.Repeat("(", 5000)), "nested groups"},
		{patterns(`^[ab]*a[ab]{40}$`, `^[ab]*b[ab]{40}$`), "too complex"},
	} {
		if _, err := keygrammar.Compile(c.spec); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.60v: error %.200v, want %q", c.spec, err, c.want)
		}
	}
}

func TestTightensOnlyWhereAnOldKeyMayBeRefused(t *testing.T) {
	for _, c := range []struct {
		old, new       spec
		forth, andBack bool
	}{
		{spec{Max: 128}, spec{Max: 64}, true, false},
		{spec{}, spec{Max: 255}, true, false},
		{spec{Min: 8}, spec{Min: 16}, true, false},
		{spec{}, spec{Min: 1}, false, false},
		{spec{Format: "uuid"}, spec{Format: "uuid7"}, true, false},
		{spec{Min: 36, Max: 36}, spec{Format: "uuid"}, true, false},
		{patterns(`^\w+$`), patterns(`^[a-z]+$`), true, false},
		{patterns(`^\w+$`), patterns(`^(?!_)\w+$`), true, false},
		{patterns(`^\p{L}+$`), patterns(`^[A-Za-z]+$`), true, false},
		{patterns(`^\d+$`), patterns(`^[a-z]+$`), true, true},
		{patterns(`^\d{16,32}$`), spec{Min: 16, Max: 32, Patterns: []string{`[0-9]+`}}, false, false},
		{spec{}, patterns(`^(a)\1$`), true, true},
	} {
		if forth, back := keygrammar.Tightens(c.old, c.new), keygrammar.Tightens(c.new, c.old); forth != c.forth || back != c.andBack {
			t.Errorf("%v to %v: %t, and back %t", c.old, c.new, forth, back)
		}
	}
}

func TestTranslateAnchorsAndRefusesLookaround(t *testing.T) {
	expr, err := keygrammar.Translate(`W\/"\d+"|\*`)
	if err != nil {
		t.Fatal(err)
	}
	for tag, want := range map[string]bool{`W/"12"`: true, `*`: true, `W/"12"x`: false, `x*`: false} {
		if regexp.MustCompile(expr).MatchString(tag) != want {
			t.Errorf("%s on %s: want %t", expr, tag, want)
		}
	}
	if expr, err := keygrammar.Translate(`^(?!W)\S+$`); err == nil {
		t.Errorf("lookahead gave %s", expr)
	}
}
