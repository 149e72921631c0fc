package keywording

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

var (
	wordPattern = regexp.MustCompile(`\d+(\.\d+)?\pL*\b|[\pL\pN\pM_]+|[,:()?\x02\x03\p{So}≠—–]|~~| - `)
	// spellings are replaced in this order, before a sentence is cut into words.
	spellings = []struct {
		pattern *regexp.Regexp
		with    string
	}{
		{regexp.MustCompile(`(?i)\b[\da-f]{8}(-[\da-z]{4}){3}-[\da-z]{12}\b|<(key|uuid)>`), "uuid"},
		{regexp.MustCompile(`(?i)\b(x[-_])?(idempoten(cy|ce)[-_]?(key|token|id)|paypal-request-id|line-retry-key|repeatability-request-id)(s?)\b`), "idempotency key"},
		{regexp.MustCompile(`(?i)\b(x-)?idempoten(t|cy)-replay(ed)?(: ?true)?`), "replay"},
		{regexp.MustCompile(`\^\S+\$|\[\S*(a-z|A-Z|0-9)\S*\]\S*|\b(a-[zf]|A-[ZF]|0-9)\b`), "characters"},
		{regexp.MustCompile(`(?i)\buuid[-_ ]?\(?v?\d\b|\b(v|version )[1-8] uuids?\b`), "uuid"},
		{regexp.MustCompile(`(?i)\b(can|won)['’]t\b|\bcannot\b`), "can not"},
		{regexp.MustCompile(`(?i)n['’]t\b`), " not"},
		{regexp.MustCompile(`(?i)['’](s|re|ve|ll)\b|\(s\)|\b[ld]['’]`), " "},
		{regexp.MustCompile(`(?i)\b(re|de)-(\pL)`), "$1$2"},
		{regexp.MustCompile(`(?i)\b(base-?(32|64)(url)?|sha-?\d+|utf-?8|url-safe|double quotes?)\b`), "format"},
		{regexp.MustCompile(`(\d),(\d{3})`), "$1$2"},
	}
	numberPattern = regexp.MustCompile(`^(\d+(?:\.\d+)?)(\pL*)$`)
	statusPattern = regexp.MustCompile(`^[245]\d\d$|^[245]xx$`)
	namePattern   = regexp.MustCompile(`\p{Ll}\p{Lu}|[\pL\pN]_[\pL\pN]|\pL\d|\d\pL`)

	methods = []string{"GET", "HEAD", "OPTIONS", "POST", "PUT", "PATCH", "DELETE"}
	numbers = map[string]float64{
		"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10, "twelve": 12,
		"fifteen": 15, "twenty": 20, "thirty": 30, "forty": 40, "sixty": 60, "ninety": 90, "a": 1, "an": 1,
	}
	units = map[time.Duration][]string{
		time.Millisecond: {"ms", "millisecond"},
		time.Second:      {"s", "sec", "second", "segundo", "seconde", "sekunde", "sekunden"},
		time.Minute:      {"m", "min", "minute", "minuto", "minuten"},
		time.Hour:        {"h", "hr", "hour", "hora", "heure", "stunde", "stunden"},
		// Longer times are all beyond any default.
		24 * time.Hour: {"d", "day", "week", "month", "year", "dia", "día", "jour", "tag", "tage"},
	}
)

// parse cuts a sentence into tokens, and notes the shortest time in it.
func (r *Reader) parse(text, method string) *phrase {
	p := &phrase{sentence: strings.NewReplacer(linkOpen, "", linkClose, "").Replace(text)}
	for _, s := range spellings {
		text = s.pattern.ReplaceAllString(text, s.with)
	}
	words, linked := wordPattern.FindAllString(text, -1), false
	for i := 0; i < len(words); {
		if words[i] == linkOpen || words[i] == linkClose {
			linked, i = words[i] == linkOpen, i+1
			continue
		}
		class, taken := "DURATION", 1
		if length, n := duration(words[i:]); n == 0 {
			class = r.classOf(words[i], method, linked)
		} else if taken = n; length <= 0 {
			class = "ALARM"
		} else if !isWait(words[:i]) && (p.lifetime == 0 || length < p.lifetime) {
			p.lifetime = length
		}
		p.tokens = append(p.tokens, token{grammar().symbol[class], strings.Join(words[i:i+taken], " ")})
		i += taken
	}
	return p
}

// classOf returns the entry of the vocabulary that a word stands for.
func (r *Reader) classOf(word, method string, linked bool) string {
	switch capitals := strings.TrimSuffix(word, "s"); {
	case capitals == method:
		return "OWN"
	case slices.Contains(methods, capitals):
		return "METHOD"
	case strings.ContainsAny(word, ",:()—– "):
		return ","
	}
	lower := strings.ToLower(strings.Trim(word, "_"))
	for _, stem := range stems(lower) {
		if _, known := grammar().symbol[stem]; known {
			return stem
		}
	}
	switch _, err := strconv.ParseFloat(lower, 64); {
	case statusPattern.MatchString(lower) && (lower[0] != '2' || lower[1] == '0' || lower[1] == 'x'):
		return "STATUS"
	case err == nil && lower[0] <= '9', numbers[lower] > 2, lower == "":
		return "NUMBER"
	case r.names[word] && word != lower:
		return "SERVER"
	case namePattern.MatchString(word):
		return "NAME"
	case linked:
		return "LINKED"
	}
	return "UNKNOWN"
}

// stems returns a word, and what it would be without each English ending that it has.
func stems(word string) []string {
	list := []string{word}
	for _, ending := range [][2]string{
		{"s", ""}, {"es", ""}, {"ies", "y"}, {"ied", "y"}, {"ed", "e"}, {"ed", ""}, {"ing", "e"}, {"ing", ""},
		{"tted", "t"}, {"tting", "t"}, {"pped", "p"}, {"pping", "p"}, {"nning", "n"}, {"gged", "g"}, {"gging", "g"},
	} {
		if stem, found := strings.CutSuffix(word, ending[0]); found && len(stem+ending[1]) > 2 {
			list = append(list, stem+ending[1])
		}
	}
	return list
}

// duration reads a time such as "24h", "ninety seconds" or "30 to 60 seconds"
// from the start of words. It returns the least time and how many words it takes.
func duration(words []string) (length time.Duration, taken int) {
	least := -1.0
	for i, word := range words[:min(len(words), 5)] {
		word = strings.ToLower(word)
		amount, isNumber := numbers[word]
		if parts := numberPattern.FindStringSubmatch(word); parts != nil {
			amount, _ = strconv.ParseFloat(parts[1], 64)
			isNumber, word = true, parts[2]
		} else if isNumber {
			word = ""
		}
		if isNumber && (least < 0 || amount < least) {
			least = amount
		}
		if least < 0 {
			break
		}
		if word == "" || slices.Contains([]string{"to", "and", "or", "–", " - "}, word) {
			continue
		}
		// "A second charge" and "8 min" are no times.
		if isArticle := strings.EqualFold(words[0], "a"); word == "second" && isArticle && len(words) > i+1 || word == "min" && slices.Contains(words, "characters") {
			break
		}
		for unit, names := range units {
			if slices.Contains(names, word) || slices.Contains(names, strings.TrimSuffix(word, "s")) && word != "ms" {
				return time.Duration(min(least, 1e5) * float64(unit)), i + 1
			}
		}
		break
	}
	return 0, 0
}

// isWait reports whether a time after these words is one to wait before a retry.
func isWait(before []string) bool {
	last := strings.ToLower(strings.Join(before[max(0, len(before)-2):], " "))
	return last == "please wait" || last == "wait" || last == "wait for"
}
