package contract

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// detectPages finds paging from the names and descriptions that APIs have in
// common. Where they leave doubt there is no iterator: a wrong one loses items.
func (b *builder) detectPages(op *operation) *Pages {
	l := b.listingOf(op)
	if l.body == nil || op.IfMatch != nil && op.IfMatch.Required || op.IsWrite() && op.Method != http.MethodPost {
		return nil
	}
	p := &Pages{}
	var found bool
	if p.Items, p.Item, found = l.items(); !found {
		return nil
	}
	p.More = named(l.outputs(), isFlag, "hasmore", "hasnext", "hasnextpage", "more", "moreresults", "moreavailable", "nextpage", "istruncated").at
	p.Done = named(l.outputs(), isFlag, "done", "islast", "islastpage", "lastpage").at
	switch {
	case l.byCursor(p):
	case op.IsWrite() && !l.size().exists(), l.isResource(p.Items):
		return nil
	case l.byURL(p):
	case op.IsWrite():
		return nil
	case l.byLinkHeader(p), l.byLastItem(p), b.byNumber(l, p), b.byUnlistedCursor(l, p):
	default:
		return nil
	}
	return p
}

// cursorInputs are the names of parameters that take a cursor, the plainest first.
var cursorInputs = []string{
	"cursor", "pagecursor", "pagetoken", "nextpagetoken", "nexttoken", "nextcursor", "startcursor", "continuationtoken", "continuation",
	"paginationtoken", "paginationkey", "skiptoken", "continue", "iterator", "marker", "nextpage", "next",
	"startingafter", "startafter", "pageafter", "after", "page", "offset", "start",
}

var (
	nextCursor = regexp.MustCompile(`^(next(page)?(cursor|token|marker|offset|key)?|next(continuation|pagination)token|endcursor)$`)
	nextURL    = regexp.MustCompile(`^(odata)?next(page)?(ur[il]|link|href)$`)
	saysURL    = regexp.MustCompile(`(?i)\b(ur[il]|link|path)\b`)
	saysCursor = regexp.MustCompile(`(?i)\b(cursor|token|marker)\b`)
	saysEcho   = regexp.MustCompile(`(?i)\b(current (page|cursor|request)|(was|were) (used|sent|given|provided|supplied)|echo)`)
	saysAlone  = regexp.MustCompile(`(?i)\bno other (query )?param`)
)

func isURL(s slot) bool {
	switch {
	case !s.is(String):
		return false
	case s.name == "next", s.name == "nextpage":
		return s.parent == "links" || saysURL.MatchString(s.doc) && !saysCursor.MatchString(s.doc)
	}
	return nextURL.MatchString(s.name) || strings.HasPrefix(s.parent, "next") && slices.Contains([]string{"href", "url", "uri", "link"}, s.name)
}

func isCursorInput(s slot) bool { return s.is(String, Int, Uint, Float) }

var saysSwitched = regexp.MustCompile("(?i)\\brequires `?(\\w+)`? to be (set|true)")

// isSwitchedOff reports whether a parameter is ignored until another is set.
func (l listing) isSwitchedOff(in slot) bool {
	match := saysSwitched.FindStringSubmatch(in.doc)
	return match != nil && named(l.inputs, slot.exists, squash(match[1])).exists()
}

// byCursor looks for a value of the response that one parameter takes back.
func (l listing) byCursor(p *Pages) bool {
	pairings := []func(out, in slot) bool{
		func(out, in slot) bool {
			return out.name == "next"+in.name || out.name == in.name && strings.HasPrefix(out.parent, "next")
		},
		func(out, in slot) bool {
			return out.is(String) && (nextCursor.MatchString(out.name) || strings.HasPrefix(out.parent, "next") && saysCursor.MatchString(out.name))
		},
		func(out, in slot) bool {
			// These names in a response mostly repeat what the request said.
			echoes := slices.Contains([]string{"page", "offset", "start", "marker", "startcursor", "startafter", "startingafter", "pageafter"}, in.name) ||
				in.name == "after" && out.parent == ""
			return out.name == in.name && !echoes && !saysEcho.MatchString(out.doc)
		},
	}
	for _, paired := range pairings {
		for _, name := range cursorInputs {
			in := named(l.inputs, isCursorInput, name)
			if !in.exists() || l.isSwitchedOff(in) {
				continue
			}
			for _, out := range l.outputs() {
				if (out.is(String) && in.is(String) || out.isInteger() && in.isInteger()) && !isURL(out) && paired(out, in) {
					p.By, p.Next, p.Into, p.Alone = descriptor.ByCursor, []descriptor.Place{out.at}, in.at, saysAlone.MatchString(in.doc)
					return true
				}
			}
		}
	}
	return false
}

func (l listing) hasPagingInput() bool {
	return l.size().exists() || named(l.inputs, isCursorInput, cursorInputs...).exists()
}

// byURL looks for the address of the next page in the response.
func (l listing) byURL(p *Pages) bool {
	// A text that no parameter can take back is of use only as a link.
	implied := l.hasPagingInput()
	for _, out := range l.outputs() {
		bare := out.is(String) && (out.name == "next" || out.name == "nextpage") && !saysCursor.MatchString(out.doc)
		if isURL(out) || bare && implied {
			p.By, p.Next = descriptor.ByLink, []descriptor.Place{out.at}
			return true
		}
	}
	return false
}

var saysLinkHeader = regexp.MustCompile("(?i)\\blink[`'\"]? (response )?header")

func (l listing) byLinkHeader(p *Pages) bool {
	described := named(l.inputs, func(s slot) bool { return saysLinkHeader.MatchString(s.doc) }, cursorInputs...).exists()
	if !described && (!l.declares(linkHeader) || p.Items != "" && !l.hasPagingInput() && !l.isBare(p.Items)) {
		return false
	}
	p.By = descriptor.ByLink
	return true
}

// isBare reports whether the response holds nothing but the list and facts about it.
func (l listing) isBare(items string) bool {
	return !slices.ContainsFunc(l.members, func(s slot) bool { return s.depth == 1 && s.at.Name != items && !aboutTheList.MatchString(s.name) })
}

var saysID = regexp.MustCompile(`(?i)\b(id|identifier)\b`)

// byLastItem looks for a parameter that takes the id of the last item seen.
func (l listing) byLastItem(p *Pages) bool {
	in := named(l.inputs, isCursorInput, "startingafter", "startafter", "pageafter", "afterid", "after")
	last := named(l.members, isCursorInput, "lastid")
	// Without a flag, "after" may be a filter on a list that runs newest first.
	pages := p.More.In != 0 || in.name != "after" && in.name != "afterid"
	takesID := saysID.MatchString(in.doc) || in.name == "afterid" || p.More.In != 0 && (in.name == "startingafter" || saysCursor.MatchString(in.doc))
	id := p.Item.At("/id")
	switch {
	case !in.exists():
		return false
	case !last.exists() && pages && named(properties(p.Item, 1), isCursorInput, "cursor").at.Name == "/cursor":
		p.ItemID = "/cursor"
	case id != nil && (last.exists() || pages && takesID):
		p.ItemID = "/id"
		p.Back = named(l.inputs, isCursorInput, "endingbefore", "endbefore", "pagebefore", "beforeid", "before").at
	case !last.exists():
		return false
	}
	if p.By, p.Into = descriptor.ByCursor, in.at; last.exists() {
		p.Next = []descriptor.Place{last.at}
	}
	return true
}

var countsPages = regexp.MustCompile(`(?i)\b(page number|number of pages|pages to skip)`)

// byNumber needs to know where the count starts: a guess would skip or repeat a page.
func (b *builder) byNumber(l listing, p *Pages) bool {
	page := named(l.inputs, slot.isInteger, "page", "pagenumber", "pagenum", "pageno", "pageindex")
	offset := named(l.inputs, slot.isInteger, "offset", "pageoffset", "skip", "startat", "startindex", "start")
	firstPage, pageKnown := b.firstNumber(l.op, page.at)
	firstItem, itemKnown := b.firstNumber(l.op, offset.at)
	switch {
	case pageKnown:
		p.By, p.Into, p.First = descriptor.ByPage, page.at, firstPage
		p.TotalPages = named(l.outputs(), slot.isInteger, "totalpages", "pagecount", "lastpage").at
	case offset.exists() && l.size().exists() && !countsPages.MatchString(offset.doc) && (itemKnown || !strings.HasPrefix(offset.name, "start")):
		p.By, p.Into, p.First = descriptor.ByOffset, offset.at, firstItem
	default:
		return false
	}
	counts := func(s slot) bool { return s.isInteger() && (s.name != "total" || s.is(Int, Uint)) }
	p.Total = named(l.outputs(), counts, "totalcount", "totalitems", "totalresults", "totalrecords", "totalelements", "total").at
	return true
}

var firstNumbers = [...]*regexp.Regexp{
	regexp.MustCompile(`(?i)\b((0|zero)[- ](based|indexed)|(start(s|ing)?|counted|numbered) (at|from|with) (0|zero)|first page is 0)\b`),
	regexp.MustCompile(`(?i)\b((1|one)[- ](based|indexed)|(start(s|ing)?|counted|numbered) (at|from|with) (1|one)|first page is 1|page=1)\b`),
}

// firstNumber returns the 0 or 1 that a parameter counts from, if the document says.
func (b *builder) firstNumber(op *operation, at descriptor.Place) (first int64, known bool) {
	p := op.parameter(at)
	if p == nil {
		return 0, false
	}
	for first, says := range firstNumbers {
		if says.MatchString(p.Description) || says.MatchString(b.shape(p.node).doc) {
			return int64(first), true
		}
	}
	if schema := p.node.schema; schema != nil {
		if number, ok := map[string]int64{"0": 0, "1": 1}[fmt.Sprint(schema.Default)]; ok {
			return number, true
		}
		if schema.Min != nil && *schema.Min == 1 {
			return 1, true
		}
	}
	return 0, false
}

var (
	saysReturned = regexp.MustCompile(`(?i)\b(returned|previous (response|request|call|page))`)
	quotedNext   = regexp.MustCompile("`(next\\w*)`")
)

// byUnlistedCursor serves documents whose schemas leave out the cursor, while
// their prose names the one member that holds it.
func (b *builder) byUnlistedCursor(l listing, p *Pages) bool {
	returned := func(s slot) bool {
		return s.is(String) && saysCursor.MatchString(s.doc) && saysReturned.MatchString(s.doc)
	}
	in := named(l.inputs, returned, cursorInputs...)
	if !in.exists() || p.Items == "" || in.at.In != descriptor.InQuery {
		return false
	}
	if b.nextInProse == nil {
		b.nextInProse = []string{}
		for _, op := range b.operations {
			for _, match := range quotedNext.FindAllStringSubmatch(op.spec.Description, -1) {
				b.nextInProse = appendNew(b.nextInProse, match[1])
			}
		}
	}
	if len(b.nextInProse) != 1 || !nextCursor.MatchString(squash(b.nextInProse[0])) {
		return false
	}
	member := below("", b.nextInProse[0])
	p.By, p.Into, p.Size = descriptor.ByCursor, in.at, l.size().at
	p.Next = []descriptor.Place{{In: descriptor.InBody, Name: below(member, in.at.Name)}, {In: descriptor.InBody, Name: member}}
	return true
}
