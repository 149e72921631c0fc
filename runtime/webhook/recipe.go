package webhook

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"slices"
	"strings"
)

const (
	hexMark    = "{hex}"
	base64Mark = "{base64}"
	timeMark   = "{time}"
	idMark     = "{id}"
	bodyMark   = "{body}"
)

// A recipe is an [HMAC] with its templates read.
type recipe struct {
	keys            [][]byte
	hash            func() hash.Hash
	separator       string
	signature, time item
	signed          []string // texts and marks
}

// An item of the signature header is a mark between two texts.
type item struct {
	before, mark, after string
	position            int
}

func (h HMAC) recipe() (*recipe, error) {
	r := &recipe{hash: h.Hash, separator: h.Separator, signed: pieces(cmp.Or(h.Signed, bodyMark))}
	if r.hash == nil {
		r.hash = sha256.New
	}
	if err := cmp.Or(r.readSecrets(h.Secrets, h.SecretForm), r.readForm(h.Form)); err != nil {
		return nil, err
	}
	isStray := func(piece string) bool {
		return isMark(piece) && piece != bodyMark && piece != timeMark && piece != idMark
	}
	switch hasTime := r.time.mark != "" || h.TimeHeader != ""; {
	case h.Header == "":
		return nil, errors.New("HMAC.Header is empty")
	case !slices.Contains(r.signed, bodyMark), slices.ContainsFunc(r.signed, isStray):
		return nil, errors.New("HMAC.Signed needs {body}, and takes only {time} and {id} beside it")
	case hasTime != slices.Contains(r.signed, timeMark):
		return nil, errors.New("a time must be both in HMAC.Signed, and in Form or TimeHeader")
	case h.IDHeader == "" && slices.Contains(r.signed, idMark):
		return nil, errors.New("HMAC.Signed has {id}, so IDHeader is needed")
	case h.IDPointer != "" && h.IDPointer[0] != '/':
		return nil, errors.New("HMAC.IDPointer is a JSON pointer, such as /id")
	}
	return r, nil
}

func (r *recipe) readSecrets(secrets []string, form string) error {
	if len(secrets) == 0 {
		return errors.New("there is no secret")
	}
	if form != "" && form != hexMark && form != base64Mark {
		return errors.New("HMAC.SecretForm is {hex}, {base64} or empty")
	}
	for i, secret := range secrets {
		// A secret that is read from a file often ends in a line break, though a random one may too.
		line := strings.TrimRight(secret, "\r\n")
		key, err := decode(form, line)
		if form == "" && line != secret {
			r.keys = append(r.keys, []byte(secret))
		}
		switch {
		case err != nil: // which may quote the secret
			return fmt.Errorf("secret %d is not in %s", i+1, strings.Trim(form, "{}"))
		case len(key) == 0, strings.TrimSpace(secret) == "":
			return fmt.Errorf("secret %d is empty", i+1)
		}
		r.keys = append(r.keys, key)
	}
	return nil
}

func (r *recipe) readForm(form string) error {
	sound := true
	for position, text := range r.items(form) {
		parts := pieces(text)
		if len(parts) == 1 {
			continue
		}
		slot := &r.signature
		if parts[1] == timeMark {
			slot = &r.time
		}
		sound = sound && len(parts) == 3 && slot.mark == ""
		*slot = item{parts[0], parts[1], parts[2], position}
	}
	if !sound || r.signature.mark != hexMark && r.signature.mark != base64Mark {
		return errors.New("HMAC.Form needs one {hex} or {base64}, and takes one {time} beyond a Separator")
	}
	return nil
}

func (r *recipe) items(text string) []string {
	if r.separator == "" {
		return []string{text}
	}
	return strings.Split(text, r.separator)
}

// pieces splits a template into texts, perhaps empty, with a mark between each two.
func pieces(template string) (all []string) {
	for {
		before, rest, _ := strings.Cut(template, "{")
		name, after, closed := strings.Cut(rest, "}")
		if !closed {
			return append(all, template)
		}
		all, template = append(all, before, "{"+name+"}"), after
	}
}

func isMark(piece string) bool { return strings.HasPrefix(piece, "{") && strings.HasSuffix(piece, "}") }

// read returns the signatures and the first time in the lines of a header.
func (r *recipe) read(lines []string) (signatures [][]byte, stamp string) {
	if r.separator == "" && !strings.Contains(r.signature.before+r.signature.after, ",") {
		lines = strings.Split(strings.Join(lines, ","), ",") // a proxy may have joined some
	}
	for _, line := range lines {
		for position, text := range r.items(line) {
			// A time with no text around it is known only by its position.
			if value, ok := r.time.within(text); ok && (r.time.before+r.time.after != "" || position == r.time.position) {
				stamp = cmp.Or(stamp, value)
			} else if value, ok := r.signature.within(text); ok {
				if signature, err := decode(r.signature.mark, value); err == nil && len(signature) > 0 {
					signatures = append(signatures, signature)
				}
			}
		}
	}
	return signatures, stamp
}

func (i item) within(text string) (value string, ok bool) {
	value, opens := strings.CutPrefix(strings.TrimSpace(text), strings.TrimLeft(i.before, " "))
	value, closes := strings.CutSuffix(value, i.after)
	return value, i.mark != "" && opens && closes
}

func (r *recipe) sum(key []byte, id, stamp string, body []byte) []byte {
	mac := hmac.New(r.hash, key)
	for _, piece := range r.signed {
		switch piece {
		case bodyMark:
			mac.Write(body)
		case idMark:
			mac.Write([]byte(id))
		case timeMark:
			mac.Write([]byte(stamp))
		default:
			mac.Write([]byte(piece))
		}
	}
	return mac.Sum(nil)
}

func decode(mark, text string) ([]byte, error) {
	switch mark {
	case hexMark:
		return hex.DecodeString(text)
	case base64Mark:
		return base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "=\r\n"))
	}
	return []byte(text), nil
}

func encode(mark string, data []byte) string {
	if mark == hexMark {
		return hex.EncodeToString(data)
	}
	return base64.StdEncoding.EncodeToString(data)
}
