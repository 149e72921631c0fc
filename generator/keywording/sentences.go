package keywording

import (
	"html"
	"regexp"
	"strings"
)

type sentence struct {
	text string
	// opens is set on the first sentence of a paragraph.
	opens bool
}

// The marks around a link's text. They are control characters, which no description needs.
const linkOpen, linkClose = "\x02", "\x03"

// markup is replaced in this order.
var markup = []struct {
	pattern *regexp.Regexp
	with    string
}{
	{regexp.MustCompile("[\x02\x03\r]"), ""},
	{regexp.MustCompile(`\[([^\[\]]*)\]\([^()]*\)`), linkOpen + "$1" + linkClose},
	{regexp.MustCompile(`(?is)<a\s[^<>]*>([^<>]*)</a>`), linkOpen + "$1" + linkClose},
	{regexp.MustCompile(`(?i)</?(p|li|ul|ol|div|h\d|table|tbody|tr|td|th)\b[^<>]*>|<br ?/?>`), "\n\n"},
	{regexp.MustCompile(`(?i)</?(a|b|i|u|em|strong|code|span|font|tt)\b[^<>]*>`), ""},
	{regexp.MustCompile(`https?://[^\s<>]*[^\s<>.,;)]`), "link"},
	{regexp.MustCompile(`(?i)\b(e\.g|i\.e|eg|ex)\.`), "example"},
	{regexp.MustCompile(`(?i)\b(max|min|etc)\.( +[\da-z])`), "$1$2"},
	{regexp.MustCompile(`(?m)^ *#+ (.*)$`), "\n$1\n"},
}

var (
	paragraphEnd = regexp.MustCompile(`\n\s*\n`)
	sentenceEnd  = regexp.MustCompile(`[.;!]\**(\s+|$)|。|\n\s*([*+-]|\d+\.)\s`)
)

func sentences(text string) (list []sentence) {
	text = html.UnescapeString(text)
	for _, m := range markup {
		text = m.pattern.ReplaceAllString(text, m.with)
	}
	for _, paragraph := range paragraphEnd.Split(text, -1) {
		opens := true
		for _, text := range sentenceEnd.Split(paragraph, -1) {
			if text = strings.Join(strings.Fields(text), " "); text != "" {
				list, opens = append(list, sentence{text, opens}), false
			}
		}
	}
	return list
}

var (
	namesKeys = regexp.MustCompile(`(?i)idempot|retry.key|paypal.request.id|repeatability|\bde-?dup|duplicate (detect|prevent|protect|check|suppress)|(replay|retry) protection|[冪幂]等|멱등|идемпотент`)
	// A sentence with both of these tells what a repeat does.
	namesRepeat   = regexp.MustCompile(`(?i)\b(retry|retries|retried|retrying|repeat(ed|ing|s)?|resen(d|ding|t)|resubmit\w*|(each|every|duplicate) (call|request)s?|same request|(calling|sending|submitting) (it|this))\b`)
	namesEffect   = regexp.MustCompile(`(?i)\b(duplicates?|twice|double|a second|another|(creates?|makes?|starts?) a new|as a new|unsafe|not safe|(charge|process|execute|bill)\w* (\w+ ){0,2}again)\b`)
	deniesPlainly = regexp.MustCompile(`(?i)\b(the|this) (key|header) (is|has) (\w+ )?(ignored|no effect|unused|a no-?op|not (used|honou?red|enforced|supported))|` +
		`\bduplicate(s| requests| calls| submissions) (are|will) (not|never)|(not|n't|never) (detect|prevent|check for) duplicate(s| requests| calls)|` +
		`(not|n't|never) (be )?(retry|retried|repeat|repeated|resend)( (this|the|it))?( (request|call|operation|endpoint))?\W*$`)
	// What the API sends to the user's own code is another matter, unless the key is named.
	namesReceiver = regexp.MustCompile(`(?i)\b(handlers?|consumers?|listeners?|receivers?|your (endpoint|server)|webhook (deliver|event)\w*|(events|webhooks) (may|can|might))\b`)
	namesTheKey   = regexp.MustCompile(`(?i)idempoten\w*.key`)
	// These go on from a sentence about keys.
	refersBack = regexp.MustCompile(`(?i)^\W*((it|they|however|but|only|not|currently|ignored|available|supported|requires)\b|(this|that) (is|has|does|only|works|applies|requires)\b)`)
	namesItToo = regexp.MustCompile(`(?i)(^\W*keys|\b(the|this|that|these) (keys?|header|feature))\b`)
	codeSample = regexp.MustCompile("^```|\\bcurl ")
)

// mayBeAboutKeys spares most descriptions the search for sentences.
func mayBeAboutKeys(text string) bool {
	text = strings.ToLower(text)
	for _, part := range []string{"idempot", "key", "header", "retr", "request", "repeat", "dup", "resen", "resubmit", "replay", "call", "sending", "submitting", "等", "멱등", "идемпотент"} {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

// aboutKeys picks from a wider description the sentences that speak of keys or repeats.
func aboutKeys(all []sentence) (about []sentence) {
	var follows, inParagraph, underHeading bool
	for _, s := range all {
		if s.opens {
			follows, inParagraph = underHeading, underHeading
		}
		if namesReceiver.MatchString(s.text) && !namesTheKey.MatchString(s.text) {
			follows = false
			continue
		}
		named := namesKeys.MatchString(s.text)
		follows = named || underHeading || follows && refersBack.MatchString(s.text) || inParagraph && namesItToo.MatchString(s.text) ||
			namesRepeat.MatchString(s.text) && namesEffect.MatchString(s.text) || deniesPlainly.MatchString(s.text)
		inParagraph, underHeading = inParagraph || named, named && s.opens && strings.Count(s.text, " ") < 2
		if follows && !codeSample.MatchString(s.text) {
			about = append(about, s)
		}
	}
	return about
}
